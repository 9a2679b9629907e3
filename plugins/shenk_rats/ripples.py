"""How a Change spreads along the web: which facts it reaches first, and what they might become."""

from collections.abc import Mapping

from shenk import NOTED, Fact, Present, Table, Timeline, known, listing
from shenk_rats import web
from shenk_rats.drafts import draw, new_home
from shenk_rats.state import Hatred, Link, Rat, kind_of
from shenk_rats.words import shorten

BEYOND_THE_GM = ("reason", "end", "death", "revival", "unwritten", "profession")
"""Facts that a Succeed of the GM's never rewrites."""


class Ripples:
    """The view from the hatreds that a Change `struck`, as one Rat feels it."""

    def __init__(self, table: Table, struck: list[str], felt_by: Rat) -> None:
        self._table, self.felt_by = table, felt_by
        self._distances = web.distances(table, struck)
        self._present = Timeline(table).number
        change = table.get(Present, str(self._present))
        self._slots = {"meddler": table.get(Rat, change.by).short, "year": str(change.year)}
        self._slots["cause"] = table.get(Hatred, struck[0]).name
        self.hows: dict[str, str] = {}  # how each draft would have come about

    def ranked(self) -> list[Fact]:
        """What may change: first what is unsettled, then outward along the web."""

        def rank(fact: Fact) -> tuple[bool, bool, bool, float]:
            link = self._table.find(Link, fact.subject)
            ends = link.ends if link else [fact.subject]
            far = sum(map(self._far, ends)) / len(ends)
            # What a hatred is comes before what hangs on it, and what was once nailed comes last.
            far += 0.4 * (fact.aspect != "standing") + 0.6 * self._table.random.random()
            last = fact.nailed or fact.aspect == NOTED  # the tables cannot tell what follows
            return last, fact.unsettled != self._present, not fact.unsettled, far

        table = self._table
        near = Timeline(table).loose(known(table, web.around(table, self._distances)))
        loose = (f for f in near if not ((rat := table.find(Rat, f.subject)) and rat.fate))
        return sorted((fact for fact in loose if fact.aspect not in BEYOND_THE_GM), key=rank)

    def owner(self, fact: Fact) -> Rat | None:
        """The Rat whose life a fact is part of. A link is nobody's."""
        if fact.subject in self.felt_by.hatreds or fact.aspect == NOTED:
            return self.felt_by
        hatred = self._table.find(Hatred, fact.subject)
        return self._table.find(Rat, hatred.rat if hatred else fact.subject)

    def draft(self, fact: Fact) -> str:
        """Another way that the same matter could stand."""
        row = self._draw(fact)
        return self._drafted(self._draw(fact) if row["text"] == fact.text else row)

    def twist(self) -> str:
        """A new complication in the Rat's life."""
        return self._drafted(self._row("life", self.felt_by))

    def explain(self, what: str, rat: Rat) -> str:
        """How a Rat comes to have another `home`, `profession` or `beloved`."""
        return self._row(what, rat)["text"]

    def caption(self, fact: Fact) -> str:
        """How the Change reached a fact, and what the fact is about."""
        table = self._table
        if fact.aspect == NOTED:
            return "It follows"
        if not (owner := self.owner(fact)):
            ends = table.get(Link, fact.subject).ends
            return f"Along the web: {listing(table.get(Hatred, end).name for end in ends)}"
        if not (hatred := table.find(Hatred, fact.subject)):
            return "Close to home" if owner is self.felt_by else f"In {owner.short}'s life"
        near = fact.unsettled == self._present or not self._far(hatred.id)
        way = "It follows" if near else "Along the web"
        if fact.aspect in ("won", "lost"):
            return f"{way}: a {'victory' if fact.aspect == 'won' else 'defeat'} is unwritten"
        if fact.aspect != "standing":
            return f"{way}: {owner.short} and {hatred.name}"
        whose = "" if owner is self.felt_by else f", which is {owner.short}'s concern"
        return f"{way}: what became of {hatred.name}{whose}"

    def _draw(self, fact: Fact) -> Mapping[str, str]:
        table = self._table
        if not (rat := self.owner(fact)):
            return self._link(table.get(Link, fact.subject))
        if fact.aspect in ("won", "lost"):
            return self._row("unwritten", rat)
        if hatred := table.find(Hatred, fact.subject):
            struck = not self._far(hatred.id)
            aspect = "hold" if fact.aspect != "standing" else "struck" if struck else "near"
            return self._row(f"{aspect}/{kind_of(table, hatred)}", rat, hatred=hatred.name)
        if fact.aspect == "home":
            return {"how": self.explain("home", rat), "text": new_home(table, rat)}
        return self._row(f"love/{rat.love_kind}" if fact.aspect == "love" else "life", rat)

    def _link(self, link: Link) -> Mapping[str, str]:
        ends = [self._table.get(Hatred, id) for id in link.ends]
        kinds = {end.id: kind_of(self._table, end) for end in ends}
        if "legacy" in kinds.values():
            return {"text": web.describe(self._table, link)}
        people = [end for end in ends if kinds[end.id] in ("person", "group")]
        a, b = sorted(ends, key=lambda end: end not in people)
        pair = ("things", "mixed", "people")[len(people)]
        return self._row(f"link/{pair}", None, a=a.name, b=b.name)

    def _row(self, name: str, rat: Rat | None, **slots: str) -> Mapping[str, str]:
        return draw(self._table, f"ripple/{name}", rat, **self._slots, **slots)

    def _drafted(self, row: Mapping[str, str]) -> str:
        text = shorten(self._table, row["text"])
        self.hows[text] = row.get("how", "")
        return text

    def _far(self, subject: str) -> int:
        """How many links lie between the Change and a subject. A Rat is off the web."""
        return self._distances.get(subject, 9)
