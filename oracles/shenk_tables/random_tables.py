"""A random table, whatever format it came in."""

from collections.abc import Callable, Sequence

from msgspec import Struct

RESULTS = ("text", "result", "results", "entry", "outcome")

Report = Callable[[int, str], None]
"""A callback for problems, which takes a line number and a message."""


class Row(Struct, array_like=True):
    """A row for totals `low` to `high`. `then` names more tables to roll on ("" for its own)."""

    line: int
    low: int
    high: int
    cells: dict[str, str]
    then: list[str] = []
    then_dice: str = ""  # overrides the dice of the `then` tables
    distinct: bool = False  # no row of a `then` table may come up twice
    is_plain: bool = False  # references in its text are shown, not followed

    @property
    def column(self) -> str:
        """The name of the column that holds the result."""
        return next((key for key in self.cells if key.lower() in RESULTS), next(iter(self.cells)))

    @property
    def text(self) -> str:
        return self.cells[self.column]

    def aligned(self, columns: Sequence[str]) -> dict[str, str]:
        """The cells, mapped to a built-in table's columns. The result fills `text` or `name`."""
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
    ids: list[str] = []  # other names that links may use for it
    optional: list[str] = []  # the columns that may be left empty
    stacks: bool = False  # draw every overlapping row, not just the first


class Problem(Struct, order=True):
    line: int
    message: str

    def told(self, file: str) -> str:
        return f"{file}, line {self.line}: {self.message}"


class TableFile(Struct, omit_defaults=True):
    """One file's tables, and the problems found while reading them."""

    name: str
    tables: list[RandomTable]
    problems: list[Problem] = []
