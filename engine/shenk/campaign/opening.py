"""Opening a campaign outside play, for a plugin's own commands."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from shenk.core.game import Game
from shenk.core.state import World, diff
from shenk.plugins.house_rules import house_for_reading
from shenk.plugins.registry import Plugins
from shenk.saves import locations, log
from shenk.saves.history import History


def games() -> dict[str, Game]:
    """The installed games, by name."""
    return Plugins().games()


@contextmanager
def opened(campaign: Path) -> Iterator[tuple[Game, World]]:
    """Open a campaign by path or name. Changes are saved like a `lasting` command's."""
    path = locations.find(campaign)
    history = History(log.read(path))
    house = house_for_reading(history, Plugins())
    yield house.game, (world := house.world(history.state))
    if patch := diff(world):
        with closing(log.FileLog(path)) as file:
            History(file).save_setting(patch)
