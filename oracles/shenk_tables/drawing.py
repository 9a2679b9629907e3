"""Drawing for a game: a built-in table is a deck, whose rows have slots to fill."""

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

INTRUSION, INTRUDES = "intrusion", 1 / 3
"""What a game draws as a scene opens, and how often that is one of the player's complications."""
_SLOT = re.compile(r"\{[\w/-]+\}")


class Drawn(Record):
    """The rows that a table has given since it was last spent. The id is the table's name."""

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
        full = self._decks.built_in(name, self._scope)
        is_own_world = self._scope == "yours" or Premise.of(self._world).text
        if is_own_world and not (full and self._decks.added_to(full)):
            full = self._decks.for_any_world(name) or full
        if full and (deck := self._decks.deck(full)):
            card = self._deal(full, deck)
            row = self.fill(card.row, card.cells, card.table, card.siblings)
            return StockRow(row) if card.siblings is None else row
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
        """Each comes once. The built-in ones stay out: they answer a situation that a GM gives."""
        added = self._decks.added_to("oracle/complication")
        own = [card for card in added if not card.slots & self._lacking()]
        used = self._world.find(Drawn, INTRUSION)
        if len(used.rows if used else ()) >= len(own) or self.random.random() >= INTRUDES:
            return ""
        card = self._deal(INTRUSION, own)
        if self._barred(card, Safety.of(self._world)):
            return ""
        text = self.fill(card.row, card.cells, card.table, card.siblings)["text"]
        return capital(text) + "." * text[-1:].isalnum()

    def _deal(self, name: str, deck: Sequence[DeckRow]) -> DeckRow:
        drawn = self._world.find(Drawn, name) or self._world.add(Drawn(id=name))
        lacking = self._lacking()
        usable = [at for at, card in enumerate(deck) if lacking.isdisjoint(card.slots)]
        usable = usable or list(range(len(deck)))
        if (spent := set(drawn.rows)).issuperset(usable):
            # The latest stay out, so that no row comes twice in a short while.
            spent = set(drawn.rows[len(drawn.rows) - len(usable) // 2 :])
            drawn.rows = [at for at in drawn.rows if at in spent]
        left = [at for at in usable if at not in spent]
        weights = [deck[at].weight for at in left]
        if self._situation:
            weights = [deck[at].weight * self._situation.suits(deck[at]) for at in left]
        (index,) = self.random.choices(left, weights)
        drawn.rows.append(index)
        if (safety := Safety.of(self._world)).any and self._barred(deck[index], safety):
            # The next that is clear, which leaves every other draw as it would have been.
            others = sorted(usable, key=lambda at: at < index)
            index = min(others, key=lambda at: (self._barred(deck[at], safety), at in drawn.rows))
            drawn.rows += [index] * (index not in drawn.rows)
        return deck[index]

    def _lacking(self) -> set[str]:
        """The slots that were not given, and have no stand-in."""
        bare = {slot for slot, words in self._decks.library.slots.items() if not words}
        return bare - self._slots.keys()

    def _barred(self, card: DeckRow, safety: Safety) -> int:
        """How many of its sentences are barred, counting the tables under its `key`."""
        pages = self._decks.under(card.cells["key"]) if "key" in card.cells else ()
        cells = (
            references.shown(cell) for row in (card.row, *pages) for cell in row.cells.values()
        )
        return sum(safety.bars(s) for cell in cells for s in sentences(_SLOT.sub("", cell)))
