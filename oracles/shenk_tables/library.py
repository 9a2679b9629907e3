"""The built-in tables: a game's own, and then those for any game. Each is read on demand."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from shenk import Game, ShenkError, decode
from shenk_tables.formats import markdown
from shenk_tables.random_tables import RandomTable

GENERAL = tuple(sorted((Path(__file__).parent / "tables").glob("*.md")))


class Library:
    def __init__(self, paths: Sequence[Path], added: Sequence[Path] = ()) -> None:
        self.paths = paths
        self._parsed: dict[str, list[RandomTable]] = {}
        self._sections = _sections(GENERAL) | _sections(paths)
        self._added = _sections(added)

    def __contains__(self, name: str) -> bool:
        return name in self._sections or name in self._added

    @property
    def names(self) -> list[str]:
        return list(self._sections | self._added)

    @cached_property
    def slots(self) -> dict[str, str]:
        """The slots that the game fills, each with its stand-in text ("" if it has none)."""
        tables = [*_parse(_sections(GENERAL)["slot"]), *self.tables("slot")]
        return {row.cells["name"]: row.cells["stand-in"] for table in tables for row in table.rows}

    def tables(self, name: str) -> list[RandomTable]:
        """Every table under the heading `name`, across all the files."""
        if name not in self._parsed:
            own, added = (_parse(part.get(name, [])) for part in (self._sections, self._added))
            self._parsed[name] = own + [_aligned(table, own) for table in added]
        return self._parsed[name]


@cache
def library(*paths: Path) -> Library:
    return Library(paths)


def library_of(game: Game) -> Library:
    """The game's library. A house rule's tables are reread when edited, to help their author."""
    if not game.added_tables:
        return library(*game.tables)
    stamps = tuple((path, path.stat().st_mtime_ns) for path in game.added_tables)
    return _with_rules(tuple(game.tables), stamps)


@cache
def _with_rules(paths: tuple[Path, ...], added: tuple[tuple[Path, int], ...]) -> Library:
    return Library(paths, [path for path, _ in added])


def _aligned(table: RandomTable, own: Sequence[RandomTable]) -> RandomTable:
    """A copy of an added table, with the columns of the built-in table that it extends."""
    columns = list(own[0].rows[0].cells) if own else []
    rows = [replace(row, cells=row.aligned(columns)) for row in table.rows]
    return replace(table, rows=rows) if own else table


Section = tuple[Path, int, str]


def _sections(paths: Sequence[Path]) -> dict[str, list[Section]]:
    found: dict[str, list[Section]] = {}
    for path in paths:
        top, *sections = f"\n{_read_text(path)}".split("\n## ")
        line = top.count("\n") + 1
        for text in sections:
            name = re.split("\n", text, maxsplit=1)[0].strip()
            found.setdefault(name, []).append((path, line, f"## {text}"))
            line += text.count("\n") + 1
    return found


def _read_text(path: Path) -> str:
    if (text := decode(path.read_bytes())) is None:
        raise ShenkError(f"{path} is not text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parse(sections: Sequence[Section]) -> list[RandomTable]:
    """Parse built-in tables. They are part of a game's code, so any problem raises an error."""

    def read(path: Path, first: int, text: str) -> list[RandomTable]:
        def report(line: int, message: str) -> None:
            raise ShenkError(f"{path}, line {line}: {message}")

        return markdown.read(text, report, first)

    return [table for section in sections for table in read(*section)]
