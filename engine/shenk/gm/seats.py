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
    """Which GM was requested, and its settings. It is never saved in a campaign.

    `budget` is the most tokens in a prompt, and `cap`, unless 0, the most in a session. `used` is
    where a GM counts its `calls`, its tokens `in`, `out` and `cached`, and anything else to show.
    If `author` is off a model only narrates; `narrator` names a second model to do the narrating.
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
    """Base class of GMs. Every decision arrives with a complete draft as its suggestion."""

    name: str

    def is_away(self) -> bool:
        """Whether this GM is unavailable for now, so that the table GM answers instead."""
        return False

    def takes(self, decision: Decision[Any]) -> bool:
        """Whether this GM wants to answer a decision. If not, the draft is used at once."""
        return bool(decision.brief)

    @abstractmethod
    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        """Return a legal answer. On a `ShenkError` the player is told, and the draft is used.

        After any error but `Illegal`, the GM is not asked again until the player has spoken.
        """

    def prompt(self, decision: Decision[Any], briefing: Briefing) -> str:
        """What a model would be sent for an oracle's `Fitting`, without sending it."""
        raise ShenkError(f"The GM called {self.name} has no prompt to show.")

    def check(self) -> None:  # noqa: B027
        """Raise a `ShenkError` if this GM clearly cannot answer."""


class Answer(NamedTuple):
    value: Any
    by: str
    notes: Sequence[Note] = ()
    aside: str = ""  # text that the GM streamed besides its answer


@dataclass(frozen=True)
class Seats:
    """Who answers for the GM and the dice. A person does if `gm` is None or dice are physical.

    `skips_routine` answers routine questions with their suggestion, for play at a terminal.
    `is_agent` means a chat agent is GM: it is consulted only for passages, and play waits for its
    other answers. Since it types for the player too, it cannot take back a roll or a scene.
    """

    gm: GameMaster | None
    physical_dice: bool = False
    seating: Seating = field(default_factory=Seating)
    skips_routine: bool = field(default=False, kw_only=True)
    is_agent: bool = field(default=False, kw_only=True)

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        """The automatic answer to a decision, or None if a person or the GM must be asked."""
        if decision.seat == DICE and not self.physical_dice:
            return Answer(decision.suggestion, DICE)
        if decision.seat == GM and self.gm and not self.gm.takes(decision):
            return Answer(decision.suggestion, TABLES)
        if decision.routine and self.skips_routine:
            return Answer(decision.suggestion, TABLES)
        return None
