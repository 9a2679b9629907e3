"""Reading tables from Markdown: a bullet list, a pipe table or cards under each `##` heading."""

import re
from functools import cache
from pathlib import Path

from shenk import ShenkError

Tables = dict[str, list[dict[str, str]]]

_WRAP = re.compile(r"[ ]{2,}[^\s|-]")


@cache
def read_tables(*paths: Path) -> Tables:
    """Every table in these files, by name. A list item or a card's heading is the column `text`."""
    tables: Tables = {}
    for path in paths:
        rows: list[dict[str, str]] = []
        columns: list[str] = []
        card: dict[str, str] | None = None
        for number, line in _unwrapped(path.read_text("utf-8-sig")):
            if line.startswith("## "):
                rows, columns, card = tables.setdefault(line[3:].strip(), []), [], None
            elif line.startswith("### "):
                rows.append(card := {"text": line[4:].strip()})
            elif card is not None:
                field, colon, text = line.partition(":")
                if not colon or field in card:
                    raise ShenkError(f"{path}, line {number}: a card needs a new “field: text”.")
                card[field] = text.strip()
            elif line.startswith("- "):
                rows.append({"text": line[2:].strip()})
            elif line.startswith("|") and not re.fullmatch(r"[-|: ]+", line):
                cells = [cell.strip() for cell in line.strip("|").split("|")]
                if not columns:
                    columns = cells
                elif len(cells) == len(columns):
                    rows.append(dict(zip(columns, cells, strict=True)))
                else:
                    raise ShenkError(
                        f"{path}, line {number}: {len(cells)} cells under {len(columns)} columns."
                    )
    return tables


def _unwrapped(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, by number. An indented line carries on the one above."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if lines and _WRAP.match(line):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line.strip()}"
        elif line.strip():
            lines.append((number, line.strip()))
    return lines
