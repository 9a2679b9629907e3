"""Who answers a decision: a person, the dice, or a GM."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from shenk.core.decisions import DICE, GM, Decision
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.state import World

HUMAN = "human"
TABLES = "tables"


@dataclass(frozen=True, kw_only=True)
class Seating:
    """Who was asked for in the GM's seat. It is never saved in a campaign."""

    gm: str = TABLES
    model: str | None = None
    base_url: str | None = None
    timeout: float = 120


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What a GM knows. `stream` shows prose as it comes; the answer must then be that prose."""

    game: Game
    world: World
    story: Sequence[Event]
    stream: Callable[[str], None]


class GameMaster(ABC):
    """Sits in the GM's seat. Every decision arrives with a complete draft as its suggestion."""

    name: str

    def takes(self, decision: Decision[Any]) -> bool:
        """Whether to be asked. Otherwise the draft stands, at once."""
        return bool(decision.brief)

    @abstractmethod
    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        """A legal answer. On a `ShenkError` the player is told, and the draft stands."""


class Answer(NamedTuple):
    value: Any
    by: str


@dataclass(frozen=True)
class Seats:
    """With no `gm` a person sits there, and physical dice are a person in the dice seat."""

    gm: GameMaster | None
    physical_dice: bool = False

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        """The answer, unless somebody must be waited for."""
        if decision.seat == DICE and not self.physical_dice:
            return Answer(decision.suggestion, DICE)
        if decision.seat == GM and self.gm and not self.gm.takes(decision):
            return Answer(decision.suggestion, TABLES)
        return None
