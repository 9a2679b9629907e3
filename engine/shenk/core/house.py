"""The interface through which house rules change dice, questions and dials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from shenk.core.decisions import Decision
from shenk.core.dice import Pool, Roll
from shenk.core.events import Rule

if TYPE_CHECKING:
    from shenk.core.moves import Move
    from shenk.core.state import World
    from shenk.core.table import Table

T = TypeVar("T")
Cite = Callable[[Rule, str], None]
"""A callback that is given each rule that changes something, and what it changed."""
Drafter = Callable[["Table", Any], Any]
"""A function that returns the table GM's suggestion for a decision."""


def unsaid(rule: Rule, change: str) -> None:
    """A `Cite` that does nothing, for previews of a change."""


class House:
    """The hooks that play calls for house rules. This base class changes nothing."""

    @property
    def moves(self) -> Sequence["Move"]:
        """The game's moves, as amended by the house rules."""
        return ()

    @property
    def drafts(self) -> Mapping[str, Drafter]:
        """The table GM's drafters, by the key of the question."""
        return {}

    def pool(self, world: "World", pool: Pool, cite: Cite = unsaid) -> Pool:
        return pool

    def dial(self, world: "World", dial: "Dial", value: int, who: str, cite: Cite = unsaid) -> int:
        return value

    def roll(self, table: "Table", pool: Pool, roll: Roll) -> Roll:
        return roll

    def result(self, table: "Table", pool: Pool, roll: Roll) -> None:
        """Called when a roll is final, after any reroll."""

    def decision(self, table: "Table", decision: Decision[T]) -> Decision[T]:
        return decision

    def expect(self, move: str) -> None:
        """Raise an error if there is no such move to fall due."""

    def scene(self, table: "Table", who: str) -> None:
        """Called when a scene has opened, before it is framed."""

    def after(self, table: "Table", move: str) -> None:
        """Called when a move has done its work, before it closes."""


@dataclass(frozen=True)
class Dial:
    """A price or a threshold, which an option can fix and a house rule can change.

    Either way it stays from `least` to `most`. `usual` is None if the game works it out each time.
    """

    name: str
    help: str
    usual: int | None = None
    least: int = 0
    most: int = 100

    def read(self, world: "World", who: str = "", usual: int | None = None) -> int:
        """Return the dial's current value, optionally for the character whose id is `who`."""
        return world.house.dial(world, self, self._usual(usual), who)

    def apply(self, table: "Table", who: str = "", usual: int | None = None) -> int:
        """Read the dial as it takes effect, so that `/why` names any rule that changed it."""
        return table.house.dial(table, self, self._usual(usual), who, table.cite)

    def _usual(self, given: int | None) -> int:
        return (self.usual or 0) if given is None else given
