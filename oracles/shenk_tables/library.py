"""The built-in tables: a game's own, and then those for any game. Each is read on demand."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from shenk import ShenkError
from shenk_tables.books import RandomTable
from shenk_tables.formats import markdown

GENERAL = tuple(sorted((Path(__file__).parent / "tables").glob("*.md")))


class Library:
    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self._read: dict[str, list[RandomTable]] = {}
        self._sections = _sections(GENERAL) | _sections(paths)

    def __contains__(self, name: str) -> bool:
        return name in self._sections

    @property
    def names(self) -> list[str]:
        return list(self._sections)

    @cached_property
    def slots(self) -> dict[str, str]:
        """Those that the game fills, each with what stands in for it, if anything does."""
        tables = [*_read(_sections(GENERAL)["slot"]), *self.tables("slot")]
        return {row.cells["name"]: row.cells["stand-in"] for table in tables for row in table.rows}

    def tables(self, name: str) -> list[RandomTable]:
        """All that stands under that heading, in however many files."""
        if name not in self._read:
            self._read[name] = _read(self._sections.get(name, []))
        return self._read[name]


@cache
def library(*paths: Path) -> Library:
    return Library(paths)


Section = tuple[Path, int, str]


def _sections(paths: Sequence[Path]) -> dict[str, list[Section]]:
    found: dict[str, list[Section]] = {}
    for path in paths:
        top, *sections = f"\n{path.read_text('utf-8-sig')}".split("\n## ")
        line = top.count("\n") + 1
        for text in sections:
            name = re.split("\n", text, maxsplit=1)[0].strip()
            found.setdefault(name, []).append((path, line, f"## {text}"))
            line += text.count("\n") + 1
    return found


def _read(sections: Sequence[Section]) -> list[RandomTable]:
    """A game's tables are part of its code, so any fault in one is an error."""

    def read(path: Path, first: int, text: str) -> list[RandomTable]:
        def report(line: int, message: str) -> None:
            raise ShenkError(f"{path}, line {line}: {message}")

        return markdown.read(text, report, first)

    return [table for section in sections for table in read(*section)]
