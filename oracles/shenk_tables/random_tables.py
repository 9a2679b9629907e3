"""A random table, whatever format it came in."""

from collections.abc import Callable, Sequence

from msgspec import Struct

RESULTS = ("text", "result", "results", "entry", "outcome")

Report = Callable[[int, str], None]
"""Takes a line's number, and what is wrong there."""


class Row(Struct, array_like=True):
    """It comes up on `low` to `high`. `then` names tables to roll as well, with "" for its own."""

    line: int
    low: int
    high: int
    cells: dict[str, str]
    then: list[str] = []
    then_dice: str = ""  # in place of those tables' own
    distinct: bool = False  # no row of theirs may come up twice
    is_plain: bool = False  # its words call for nothing, whatever they say

    @property
    def column(self) -> str:
        """The one that holds the result."""
        return next((key for key in self.cells if key.lower() in RESULTS), next(iter(self.cells)))

    @property
    def text(self) -> str:
        return self.cells[self.column]

    def aligned(self, columns: Sequence[str]) -> dict[str, str]:
        """This row under a built-in table's columns. A plain list can stand for text or names."""
        given = {column.lower(): text for column, text in self.cells.items()}
        given.setdefault("text" if "text" in columns or not columns else "name", self.text)
        if "short" in columns and "name" in given:
            given["short"] = given.get("short") or given["name"].rpartition(" ")[2]
        if "description" in given and "description" not in columns and "text" in given:
            given["text"] = f"{given['text']} {given.pop('description')}".strip()
        return {column: given.get(column.lower(), "") for column in columns} or given


class RandomTable(Struct, omit_defaults=True):
    name: str
    dice: str
    rows: list[Row]
    about: str = ""
    ids: list[str] = []  # by which links reach it
    optional: list[str] = []  # columns
    stacks: bool = False  # where rows overlap all are drawn, and not just the first


class Problem(Struct, order=True):
    line: int
    message: str

    def told(self, file: str) -> str:
        return f"{file}, line {self.line}: {self.message}"


class TableFile(Struct, omit_defaults=True):
    """One file's tables, and what was amiss in reading them."""

    name: str
    tables: list[RandomTable]
    problems: list[Problem] = []
