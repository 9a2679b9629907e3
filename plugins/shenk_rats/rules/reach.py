"""How far a Change spreads along the web, and whose life each fact is part of."""

from shenk import NOTED, Fact, Person, Timeline, World, known, listing
from shenk_rats.rules import web
from shenk_rats.state import Hatred, Link, Rat

PROTECTED = ("death", "revival", "profession")
"""Aspects of facts that a ripple cannot replace, because each has a rule of its own."""
RECENT = 30


class Reach:
    """How a Change spreads from the hatreds that it `struck`, as seen by the Rat `felt_by`."""

    def __init__(self, world: World, struck: list[str], felt_by: Rat) -> None:
        self._world, self.struck, self.felt_by = world, struck, felt_by
        self._distances = web.distances(world, struck)
        self.present = Timeline(world).number

    def loose(self) -> list[Fact]:
        """The facts that the GM may overturn, oldest first."""
        world = self._world
        near = (*web.facts_around(world, self._distances), *world.last(Fact, RECENT))
        true = Timeline(world).loose(known(world, {f.id: f for f in near}.values()))
        kept = (f for f in true if not ((rat := world.find(Rat, f.subject)) and rat.fate))
        return [fact for fact in kept if fact.aspect not in PROTECTED]

    def distance(self, subject: str) -> float:
        """How many links lie between the Change and a subject. A Rat is off the web."""
        link = self._world.find(Link, subject)
        ends = link.ends if link else [subject]
        return sum(self._distances.get(end, 9) for end in ends) / len(ends)

    def owner(self, fact: Fact) -> Rat | None:
        """The Rat whose life a fact is part of. A link is nobody's."""
        world = self._world
        is_near = fact.subject in self.felt_by.hatreds or world.find(Person, fact.subject)
        if is_near or fact.aspect == NOTED:
            return self.felt_by
        if world.find(Link, fact.subject):
            return None
        hatred = world.find(Hatred, fact.subject)
        return world.find(Rat, hatred.rat if hatred else fact.subject) or self.felt_by

    def caption(self, fact: Fact) -> str:
        """How the Change reached a fact, and what the fact is about."""
        world = self._world
        if fact.aspect == NOTED:
            return "It follows"
        if not (owner := self.owner(fact)):
            ends = world.get(Link, fact.subject).ends
            return f"Along the web: {listing(world.get(Hatred, end).name for end in ends)}"
        if not (hatred := world.find(Hatred, fact.subject)):
            return "Close to home" if owner is self.felt_by else f"In {owner.short}'s life"
        near = fact.unsettled == self.present or not self.distance(hatred.id)
        way = "It follows" if near else "Along the web"
        if fact.aspect in ("won", "lost"):
            return f"{way}: a {'victory' if fact.aspect == 'won' else 'defeat'} is unwritten"
        if fact.aspect != "standing":
            return f"{way}: {owner.short} and {hatred.name}"
        whose = "" if owner is self.felt_by else f", which is {owner.short}'s concern"
        return f"{way}: what became of {hatred.name}{whose}"
