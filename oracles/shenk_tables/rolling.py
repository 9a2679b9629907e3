"""Rolling on a table with its own dice, and following the references in the row."""

import re
from collections.abc import Iterable
from random import Random

from shenk import Illegal, Notation, capital
from shenk_tables import references
from shenk_tables.decks import Siblings
from shenk_tables.random_tables import RESULTS, RandomTable, Row
from shenk_tables.references import Reference

DEEPEST, MOST_ROLLS, LONGEST_RESULT = 50, 1000, 100_000
MOST_REROLLS = 200
_NEW_SENTENCE = re.compile(r"""(?:[.!?]["”']?\s+["“']?|^["“']|\s["“])$""")


class TableRoll:
    """One roll, however many tables it runs through. `trail` says what each die showed."""

    def __init__(self, random: Random) -> None:
        self.random, self.trail = random, list[str]()
        self._depth = self._rolls = 0
        self._callers: list[tuple[Row, set[int]]] = []  # (row being filled, ids of rows it rolled)

    def on(self, table: RandomTable, siblings: Siblings, *, again: bool = False) -> dict[str, str]:
        """Roll on a table. A reroll (`again`) skips the rows that say to roll again."""
        rows = [row for row in table.rows if not (again and references.rolls_again(row))]
        if not rows:
            raise Illegal(f"Every row of {table.name} says to roll again.")
        caller, rolled = self._callers[-1] if self._callers else (None, set())
        if caller and caller.distinct:
            rows = [row for row in rows if id(row) not in rolled] or rows
        dice = Notation((caller and caller.then_dice) or table.dice)
        for _ in range(MOST_REROLLS):  # a total that falls in a gap is rolled again
            total = dice.throw(self.random).total
            if hits := [row for row in rows if row.low <= total <= row.high]:
                break
        else:
            total = (hits := [self.random.choice(rows)])[0].low
        self.trail.append(f"{table.name}, {dice}: {total}")
        hits = hits if table.stacks else hits[:1]
        rolled.update(map(id, hits))
        filled = [self.fill(row, row.cells, table, siblings) for row in hits]
        return {column: _joined(one.get(column, "") for one in filled) for column in filled[0]}

    def fill(
        self, row: Row, cells: dict[str, str], table: RandomTable, siblings: Siblings | None
    ) -> dict[str, str]:
        self._depth, self._rolls = self._depth + 1, self._rolls + 1
        if self._depth > DEEPEST or self._rolls > MOST_ROLLS:
            raise Illegal(
                f"{table.name}, line {row.line}: the roll has run through more than "
                f"{f'{DEEPEST} levels of' if self._depth > DEEPEST else f'{MOST_ROLLS:,}'} tables. "
                "`shenk table check` names the row that leads there."
            )
        self._callers.append((row, set()))
        filled = {
            column: references.shown(text) if row.is_plain else self._expand(text, table, siblings)
            for column, text in cells.items()
        }
        if row.then and (
            more := _joined(self.follow(one, table, siblings) for one in references.follow_ups(row))
        ):
            column = row.column if row.column in filled else next(iter(filled))
            filled[column] = f"{filled[column].rstrip('.')}: {more}"
        self._callers.pop()
        self._depth -= 1
        return filled

    def follow(self, one: Reference, table: RandomTable, siblings: Siblings | None) -> str:
        """The text that replaces a reference, or its label if the target does not exist."""
        if one.kind == "dice":
            thrown = Notation(one.target).throw(self.random)
            self.trail.append(f"{one.target}: {thrown.total}")
            return str(thrown.total)
        target = table if one.kind == "again" else sibling(one, siblings)
        if not target:
            return one.label
        rolls = (
            self.on(target, siblings or {}, again=one.kind == "again") for _ in range(one.times)
        )
        return _joined(cells.get(one.column) or result(cells) for cells in rolls)

    def _expand(self, text: str, table: RandomTable, siblings: Siblings | None) -> str:
        """Expand a cell's references in one pass, so that braces a player typed are not slots."""
        parts, expanded, again = references.parts(text), "", list[str]()
        for at, part in enumerate(parts):
            if isinstance(part, str):
                expanded += part
            elif part.kind == "again" and any(isinstance(p, str) and p.strip(" .!") for p in parts):
                expanded += part.label  # there is more to the instruction, so it is kept
                again.append(self.follow(part, table, siblings))
            else:
                before = parts[at - 1] if at else ""
                # A cell with no full stop is a phrase, to go inside another sentence.
                starts_sentence = (
                    _NEW_SENTENCE.search(before)
                    if at and isinstance(before, str)
                    else not at and text[-1] in ".!?\"”'}"
                )
                words = self.follow(part, table, siblings)
                expanded += capital(words) if starts_sentence and part.kind == "slot" else words
            if len(expanded) > LONGEST_RESULT:
                raise Illegal(
                    f"A roll on {table.name} is over the limit of {LONGEST_RESULT:,} characters."
                )
        return f"{expanded.rstrip('. ')}: {_joined(again)}" if again else expanded


def sibling(one: Reference, siblings: Siblings | None) -> RandomTable | None:
    """The table in the same file that a reference means."""
    keys = references.keys(one.target) if one.kind == "table" else [references.key(one.target)]
    return next((siblings[key] for key in keys if key in siblings), None) if siblings else None


def result(cells: dict[str, str]) -> str:
    """A row's result, or all its cells with their column names if the result has no words."""
    row = Row(0, 0, 0, cells)
    if len(cells) == 1 or row.column.lower() in RESULTS or re.search(r"[^\W\d]", row.text):
        return row.text
    return ", ".join(f"{column}: {text}" for column, text in cells.items() if text)


def _joined(texts: Iterable[str]) -> str:
    *most, last = list(filter(None, texts)) or [""]
    return "".join(text + (" " if text[-1] in ".!?" else "; ") for text in most) + last
