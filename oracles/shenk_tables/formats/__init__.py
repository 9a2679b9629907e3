"""Reading a file of tables. The format is detected from the content, never the file name."""

import re
from collections import Counter
from pathlib import Path

from shenk import Illegal, decode
from shenk_tables.formats import grids, markdown, plain
from shenk_tables.random_tables import Problem, RandomTable, Report, TableFile

LARGEST_FILE = 20_000_000
MOST_LINES = 200_000  # not applied to JSON, which takes many lines for each row
LONGEST_LINE = 20_000
NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet, a word processor's file or a zip",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or a word processor's file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}


def read(path: Path) -> TableFile:
    """Read a file's tables. Raises `Illegal` only if no table can be read."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Illegal(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise Illegal(f"{path.name} is over the limit of {LARGEST_FILE // 1_000_000} MB.")
    kind = next((kind for start, kind in NOT_TEXT.items() if data.startswith(start)), "")
    if kind or (text := decode(data)) is None:
        raise Illegal(
            f"{path.name} is {kind or 'not text in an encoding that can be told'}. "
            "Save it as CSV or plain text, in UTF-8."
        )
    return parse(text, path.name)


def parse(text: str, name: str) -> TableFile:
    problems: list[Problem] = []
    text = re.sub("\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]", "\n", text).rstrip("\x1a\x00")
    try:
        found = _tables(text, lambda line, message: problems.append(Problem(line, message)))
    except Illegal as error:
        raise Illegal(f"{name}{',' if str(error).startswith('line') else ':'} {error}") from None
    if not (tables := [table for table in found if table.rows]):
        why = "".join(f" Line {one.line}: {one.message}" for one in problems[:1])
        why = (
            why or " That is a list, one entry a line, or a grid, or rows in Datasworn or Foundry."
        )
        raise Illegal(f"{name} holds no table.{why}" if text.strip() else f"{name} is empty.")
    seen: Counter[str] = Counter()
    for table in tables:
        seen[given := table.name or Path(name).stem] += 1
        table.name = f"{given} ({seen[given]})" if seen[given] > 1 else given
    return TableFile(name, tables, problems)


def _tables(text: str, report: Report) -> list[RandomTable]:
    from shenk_tables.formats import packages, perchance  # lazy: no built-in table needs them

    text = re.sub(r"(?m)^ *```.{0,20}$", "", text)  # code fences, as copied from a chat
    if packages.is_json(uncommented := re.sub(r"(?m)^[ \t]*//.*", "", text)):
        return packages.read(uncommented, report)
    if re.match(r"(?i)\s*<(!doctype|html|table|\?xml)", text):
        raise Illegal("it is HTML or XML. Copy the table from the page, and paste it into a file.")
    if text.rstrip().count("\n") >= MOST_LINES:
        raise Illegal(f"it is over the limit of {MOST_LINES:,} lines.")
    lines = list(enumerate(text.rstrip().split("\n"), 1))
    if number := next((n for n, line in lines if len(line) > LONGEST_LINE), 0):
        raise Illegal(f"line {number}: it is over the limit of {LONGEST_LINE:,} characters.")
    if perchance.is_perchance(text):
        return perchance.read(text, report)
    if markdown.is_markdown(text):
        return markdown.read(text, report)
    found = grids.delimited(text, [], report)
    return plain.read(lines, [], report) if found is None else found
