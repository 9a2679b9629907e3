"""Drawing for a game: built-in tables are dealt like decks, and each row's slots are filled."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from shenk import Premise, Record, Safety, ShenkError, StockRow, World, capital, sentences
from shenk_tables import references
from shenk_tables.decks import DeckRow, Decks, Siblings
from shenk_tables.random_tables import RandomTable
from shenk_tables.references import Reference
from shenk_tables.rolling import TableRoll, result, sibling
from shenk_tables.situations import SituationWords

INTRUSION, INTRUSION_CHANCE = "intrusion", 1 / 3
"""The name that a game draws as a scene opens, and the chance of a player-added complication."""
_SLOT = re.compile(r"\{[\w/-]+\}")


class Drawn(Record):
    """The rows dealt from a table since its last reshuffle. The id is the table's name."""

    collection = "_drawn"
    rows: list[int] = []


class Draw(TableRoll):
    """One draw. A slot that is drawn for one column keeps its value in the others."""

    def __init__(
        self, decks: Decks, world: World, random: Random, slots: Mapping[str, str], scope: str
    ) -> None:
        super().__init__(random)
        self._decks, self._world, self._slots, self._scope = decks, world, dict(slots), scope
        self._situation = SituationWords(slots, decks) if "situation" in slots else None
        if self._situation:
            self._slots |= self._situation.parts

    def row(self, name: str) -> dict[str, str] | None:
        if name == INTRUSION:
            return {"text": self._intrusion()}
        full_name = self._decks.built_in(name, self._scope)
        is_own_world = self._scope == "yours" or Premise.of(self._world).text
        if is_own_world and not (full_name and self._decks.added_to(full_name)):
            full_name = self._decks.for_any_world(name) or full_name
        if full_name and (deck := self._decks.deck(full_name)):
            deck_row = self._deal(full_name, deck)
            row = self.fill(deck_row.row, deck_row.cells, deck_row.table, deck_row.siblings)
            return StockRow(row) if deck_row.siblings is None else row
        if own := self._decks.own(name):
            return self.on(*own)
        oracle = f"oracle/{name.lower()}"
        return self.row(oracle) if oracle in self._decks.library else None

    def follow(self, one: Reference, table: RandomTable, siblings: Siblings | None) -> str:
        if one.kind == "slot" and one.target in self._slots:
            return self._slots[one.target]
        if one.kind in ("dice", "again") or sibling(one, siblings):
            return super().follow(one, table, siblings)
        if one.kind == "table":
            rows = [self.row(one.target.removeprefix("#")) for _ in range(one.times)]
            return "; ".join(result(row) for row in rows if row) or one.label
        if words := self._decks.library.slots.get(one.target):
            return words
        if row := self.row(one.target):
            return self._slots.setdefault(one.target, next(iter(row.values())))
        if siblings is None:
            raise ShenkError(f"A table uses {one.label}, which is neither a slot nor a table.")
        return one.label

    def _intrusion(self) -> str:
        """An unused player-added complication, or "". Built-in ones need a GM's situation."""
        added = self._decks.added_to("oracle/complication")
        own = [deck_row for deck_row in added if not deck_row.slots & self._missing_slots()]
        used = self._world.find(Drawn, INTRUSION)
        if len(used.rows if used else ()) >= len(own) or self.random.random() >= INTRUSION_CHANCE:
            return ""
        deck_row = self._deal(INTRUSION, own)
        if self._barred(deck_row, Safety.of(self._world)):
            return ""
        text = self.fill(deck_row.row, deck_row.cells, deck_row.table, deck_row.siblings)["text"]
        return capital(text) + ("." if text[-1:].isalnum() else "")

    def _deal(self, name: str, deck: Sequence[DeckRow]) -> DeckRow:
        drawn = self._world.find(Drawn, name) or self._world.add(Drawn(id=name))
        lacking = self._missing_slots()
        usable = [at for at, deck_row in enumerate(deck) if lacking.isdisjoint(deck_row.slots)]
        usable = usable or list(range(len(deck)))
        if (spent := set(drawn.rows)).issuperset(usable):
            # Reshuffle, but hold back the latest half so that no row repeats soon.
            spent = set(drawn.rows[len(drawn.rows) - len(usable) // 2 :])
            drawn.rows = [at for at in drawn.rows if at in spent]
        left = [at for at in usable if at not in spent]
        weights = [deck[at].weight for at in left]
        if self._situation:
            weights = [deck[at].weight * self._situation.weight_for(deck[at]) for at in left]
        (index,) = self.random.choices(left, weights)
        drawn.rows.append(index)
        if (safety := Safety.of(self._world)).any and self._barred(deck[index], safety):
            # Take the next row that is not barred. That uses no dice, so other draws are the same.
            others = sorted(usable, key=lambda at: at < index)
            index = min(others, key=lambda at: (self._barred(deck[at], safety), at in drawn.rows))
            if index not in drawn.rows:
                drawn.rows.append(index)
        return deck[index]

    def _missing_slots(self) -> set[str]:
        """The slots that were not given, and have no stand-in."""
        required = {slot for slot, words in self._decks.library.slots.items() if not words}
        return required - self._slots.keys()

    def _barred(self, deck_row: DeckRow, safety: Safety) -> int:
        """Count the row's sentences that a line or veil bars, including its `key`'s tables."""
        more = self._decks.rows_under(deck_row.cells["key"]) if "key" in deck_row.cells else ()
        cells = (
            references.shown(cell) for row in (deck_row.row, *more) for cell in row.cells.values()
        )
        return sum(safety.bars(s) for cell in cells for s in sentences(_SLOT.sub("", cell)))
