"""Who answers a decision: a person, the dice, or a GM."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shenk.core.decisions import DICE, GM, Decision
from shenk.core.errors import ShenkError
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.notes import Note
from shenk.core.state import World
from shenk.saves.format import TABLES


@dataclass(frozen=True, kw_only=True)
class Seating:
    """Who was asked for in the GM's seat. It is never saved in a campaign.

    `budget` is the most tokens in a prompt, and `cap`, unless 0, the most in a sitting. A GM adds
    its `calls`, its tokens `in`, `out` and `cached`, and whatever else it would have shown, to
    `used`. Without `author` a model only narrates, and with `narrator` another does that.
    `from_command_line` says whether `base_url` was given there, and not by `/model`.
    """

    gm: str = TABLES
    model: str | None = None
    base_url: str | None = None
    narrator: str | None = None
    narrator_url: str | None = None
    timeout: float = 120
    budget: int = 7000
    cap: int = 1_000_000
    author: bool = True
    from_command_line: bool = True
    used: Counter[str] = field(default_factory=Counter, compare=False)


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What a GM knows. `past` is all that this branch has shown.

    `stream` shows prose as it comes, and the journal keeps it. `note` proposes
    something for the record, which is checked when the move closes.
    """

    game: Game
    world: World
    stream: Callable[[str], None]
    past: Sequence[Event]
    note: Callable[[Note], None] = lambda note: None


class GameMaster(ABC):
    """Sits in the GM's seat. Every decision arrives with a complete draft as its suggestion."""

    name: str

    def is_away(self) -> bool:
        """Whether the tables are standing in for now."""
        return False

    def takes(self, decision: Decision[Any]) -> bool:
        """Whether to be asked. Otherwise the draft stands, at once."""
        return bool(decision.brief)

    @abstractmethod
    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        """A legal answer. On a `ShenkError` the player is told, and the draft stands.

        Unless it is `Illegal`, the GM is not asked again until the player has spoken.
        """

    def prompt(self, decision: Decision[Any], briefing: Briefing) -> str:
        """What a model would be sent for an oracle's `Fitting`, without sending it."""
        raise ShenkError(f"The GM called {self.name} has no prompt to show.")

    def check(self) -> None:  # noqa: B027
        """Raise a `ShenkError` if it is plain already that this GM could not answer."""


class Answer(NamedTuple):
    value: Any
    by: str
    notes: Sequence[Note] = ()
    aside: str = ""  # what a GM has streamed that is not its answer


@dataclass(frozen=True)
class Seats:
    """With no `gm` a person sits there, and physical dice are a person in the dice seat.

    A script is asked every question. For someone at a terminal, play `skips_routine` ones.
    A GM that `is_agent` is asked only for passages. Play waits for its other answers, as for a
    person's, and since it types for the player too, it can take back no roll and no scene.
    """

    gm: GameMaster | None
    physical_dice: bool = False
    seating: Seating = field(default_factory=Seating)
    skips_routine: bool = field(default=False, kw_only=True)
    is_agent: bool = field(default=False, kw_only=True)

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        """The answer, unless somebody must be waited for."""
        if decision.seat == DICE and not self.physical_dice:
            return Answer(decision.suggestion, DICE)
        if decision.seat == GM and self.gm and not self.gm.takes(decision):
            return Answer(decision.suggestion, TABLES)
        if decision.routine and self.skips_routine:
            return Answer(decision.suggestion, TABLES)
        return None
