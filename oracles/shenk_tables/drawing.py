"""Drawing a row and filling its slots."""

import re
from collections.abc import Mapping
from itertools import chain

from shenk import Record, Safety, ShenkError, Table, sentences
from shenk_tables.markdown import Tables

_SLOT = re.compile(r"\{([\w/-]+)\}")
_NEW_SENTENCE = re.compile(r"""(?:[.!?]["”']?\s+["“']?|^["“']|\s["“])$""")


class Drawn(Record):
    """The rows that a table has given since it was last spent. The id is the table's name."""

    collection = "_drawn"
    rows: list[int] = []


class Draw:
    """One draw. A slot that is drawn for one column keeps its value in the others."""

    def __init__(self, tables: Tables, table: Table, slots: Mapping[str, str], scope: str) -> None:
        self._tables, self._table, self._slots, self._scope = tables, table, dict(slots), scope

    def row(self, name: str) -> dict[str, str] | None:
        if name not in self._tables:
            name = f"{self._scope}/{name}"
        if not (rows := self._tables.get(name)):
            return None
        drawn = self._table.find(Drawn, name) or self._table.add(Drawn(id=name))
        if len(drawn.rows) >= len(rows):
            drawn.rows = drawn.rows[-1:] if len(rows) > 1 else []  # never twice running
        index = self._table.random.choice([i for i in range(len(rows)) if i not in drawn.rows])
        drawn.rows.append(index)
        if (safety := Safety.of(self._table)).any and self._barred(rows[index], safety):
            # The next that is clear, which leaves every other draw as it would have been.
            others = [*range(index, len(rows)), *range(index)]
            index = min(others, key=lambda i: (self._barred(rows[i], safety), i in drawn.rows))
            drawn.rows += [index] * (index not in drawn.rows)
        return {column: self._fill(text) for column, text in rows[index].items()}

    def _barred(self, row: Mapping[str, str], safety: Safety) -> int:
        """How many of its sentences are barred, counting the tables under its `key`."""
        under = f"{row['key']}/" if "key" in row else None
        pages = (rows for name, rows in self._tables.items() if under and name.startswith(under))
        cells = (cell for one in chain([row], *pages) for cell in one.values())
        return sum(safety.bars(s) for cell in cells for s in sentences(_SLOT.sub("", cell)))

    def _fill(self, text: str) -> str:
        """One pass, so that braces in what a player typed are never read as slots."""

        def value(slot: re.Match[str]) -> str:
            words = self._value(slot[1])
            before = text[: slot.start()]
            # A cell with no full stop is a phrase, to go inside another sentence.
            opens = _NEW_SENTENCE.search(before) if before else text[-1] in ".!?\"”'}"
            return words[:1].upper() + words[1:] if opens else words

        return _SLOT.sub(value, text)

    def _value(self, slot: str) -> str:
        if slot not in self._slots:
            if (row := self.row(slot)) is None:
                raise ShenkError(f"A table uses {{{slot}}}, which is neither a slot nor a table.")
            self._slots[slot] = next(iter(row.values()))
        return self._slots[slot]
