"""A campaign as an export is handed it."""

from collections.abc import Sequence
from dataclasses import dataclass

from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.state import World


@dataclass(frozen=True, kw_only=True)
class Chronicle:
    """`events` are all that the branch has shown. `world` holds the secrets too.

    If the game is not installed, `game` has its name and nothing else.
    """

    name: str
    game: Game
    world: World
    events: Sequence[Event]
