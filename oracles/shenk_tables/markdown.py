"""Reading tables from Markdown: a bullet list or a pipe table under each `##` heading."""

import re
from functools import cache
from pathlib import Path

from shenk import ShenkError

Tables = dict[str, list[dict[str, str]]]


@cache
def read_tables(*paths: Path) -> Tables:
    """Every table in these files, by name. A list has one column, `text`."""
    tables: Tables = {}
    for path in paths:
        rows: list[dict[str, str]] = []
        columns: list[str] = []
        for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
            line = line.strip()
            if line.startswith("## "):
                rows, columns = tables.setdefault(line[3:].strip(), []), []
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
