"""A past that can be changed. A Change is a forward entry: facts are superseded, never deleted."""

from collections.abc import Iterable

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
    """Adds, supersedes and erases facts on behalf of the latest Change to the past."""

    def __init__(self, world: World) -> None:
        self._world = world

    @property
    def number(self) -> int:
        """The current present's number: how many Changes there have been."""
        return self._world.count(Present)

    def change(self, present: Present) -> None:
        """Begin a new present. What earlier Changes nailed down is loose again."""
        self._world.add(present)

    def add(self, fact: Fact) -> Fact:
        """Make something true in this present."""
        fact.since = self.number
        return self._world.add(fact)

    def loose(self, among: Iterable[Fact] | None = None) -> list[Fact]:
        """List the facts that the latest Change may supersede: in its reach, and older than it."""
        number = self.number
        year = self._world.get(Present, str(number)).year
        true = facts(self._world) if among is None else (f for f in among if f.until is None)
        return [fact for fact in true if _reaches(year, fact) and fact.since < number]

    def supersede(self, old: Fact, new: Fact) -> Fact:
        """Put a new fact in an old one's place, and unsettle all that followed from the old."""
        if not self.loose(filter(None, [self._world.find(Fact, old.id)])):
            raise Illegal(f"{quote(old.text)} is nailed down, or out of this Change's reach.")
        new.causes = new.causes or list(old.causes)
        self.add(new)
        old.until, old.replaced_by, old.unsettled = new.since, new.id, 0
        affected = [old.id]
        for cause in affected:
            for fact in self.loose(self._world.where(Fact, causes=cause)):
                if fact.id not in affected:
                    fact.unsettled = new.since
                    affected.append(fact.id)
        for fact in self._world.where(Fact, causes=old.id, until=None):
            fact.causes = [new.id if cause == old.id else cause for cause in fact.causes]
        return new

    def erase(self, old: Fact) -> None:
        """Make a fact untrue, with nothing in its place."""
        if not self.loose([old]):
            raise Illegal(f"{quote(old.text)} is nailed down, or out of this Change's reach.")
        old.until, old.unsettled = self.number, 0

    def was(self, fact: Fact) -> Fact | None:
        """Return the fact that this one superseded, if any."""
        return next(iter(self._world.where(Fact, replaced_by=fact.id)), None)


def _reaches(year: int, fact: Fact) -> bool:
    return not (fact.event and (fact.year or 0) < year)
