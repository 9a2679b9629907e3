"""The view of a campaign that exporters receive."""

from collections.abc import Sequence
from dataclasses import dataclass

from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.state import World


@dataclass(frozen=True, kw_only=True)
class Chronicle:
    """A campaign to export: every event shown on its branch, and its `world`, secrets included.

    If the game is not installed, `game` has its name and nothing else.
    """

    name: str
    game: Game
    world: World
    events: Sequence[Event]
