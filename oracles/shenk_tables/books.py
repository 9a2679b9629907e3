"""A random table, whatever format it came in."""

from collections.abc import Callable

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

    @property
    def column(self) -> str:
        """The one that holds the result."""
        return next((key for key in self.cells if key.lower() in RESULTS), next(iter(self.cells)))

    @property
    def text(self) -> str:
        return self.cells[self.column]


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


class Book(Struct, omit_defaults=True):
    """One file's tables, and what was amiss in reading them."""

    name: str
    tables: list[RandomTable]
    problems: list[Problem] = []
