"""A past that can be changed. A Change is a forward entry: facts are superseded, never deleted."""

from shenk.core.errors import Illegal
from shenk.core.state import Record, World
from shenk.core.story import Fact, facts
from shenk.core.text import quote


class Present(Record):
    """The present that a Change made. The id counts from 1; the first present, 0, has no record."""

    collection = "presents"
    by: str
    year: int
    act: str
    scene: int


class Timeline:
    """The facts, as the latest Change sees them."""

    def __init__(self, world: World) -> None:
        self._world = world

    @property
    def number(self) -> int:
        """How many times the present has been remade."""
        return len(self._world.all(Present))

    def change(self, present: Present) -> None:
        """Begin a new present. What earlier Changes nailed down is loose again."""
        self._world.add(present)

    def add(self, fact: Fact) -> Fact:
        """Make something true in this present."""
        fact.since = self.number
        return self._world.add(fact)

    def within_reach(self, year: int) -> list[Fact]:
        """The facts that a Change to this year could alter."""
        return [f for f in facts(self._world) if not (f.event and (f.year or 0) < year)]

    def loose(self) -> list[Fact]:
        """What the latest Change may still supersede: in its reach, and not of its own making."""
        number = self.number
        year = self._world.get(Present, str(number)).year
        return [fact for fact in self.within_reach(year) if fact.since < number]

    def supersede(self, old: Fact, new: Fact) -> Fact:
        """Put a new fact in an old one's place, and unsettle all that followed from the old."""
        loose = {fact.id: fact for fact in self.loose()}
        if old.id not in loose:
            raise Illegal(f"{quote(old.text)} is nailed down, or out of this Change's reach.")
        new.causes = new.causes or list(old.causes)
        self.add(new)
        old.until, old.replaced_by, old.unsettled = new.since, new.id, 0
        shaken = [old.id]
        for cause in shaken:
            for fact in loose.values():
                if cause in fact.causes and fact.id not in shaken:
                    fact.unsettled = new.since
                    shaken.append(fact.id)
        for fact in facts(self._world):
            if old.id in fact.causes:
                fact.causes = [new.id if cause == old.id else cause for cause in fact.causes]
        return new

    def was(self, fact: Fact) -> Fact | None:
        """The fact whose place this one took."""
        return next((f for f in self._world.all(Fact) if f.replaced_by == fact.id), None)
