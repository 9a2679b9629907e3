"""Looking at a campaign that is not being played, just as its player would see it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from shenk.campaign.invalid_values import tracing_invalid
from shenk.campaign.replay import MoveRun, Outdated
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.state import diff
from shenk.core.steps import TakeBack
from shenk.plugins.house_rules import HouseRules, house_of
from shenk.plugins.migrating import migrated
from shenk.plugins.registry import Plugins
from shenk.saves.history import History


@contextmanager
def as_it_stands(history: History, plugins: Plugins) -> Iterator[Sequence[Event]]:
    """Temporarily migrate the state and apply the open move's changes so far.

    Yields what that move has shown since the last answer.
    """
    house = plugins.run_skipping_broken(lambda: house_of(history, plugins))
    with tracing_invalid(history, house), history.with_patch(migrated(history, house.game).patch):
        run = _replay_open_move(history, house)
        with history.with_patch(diff(run.table) if run else []):
            yield run.shown if run else []


def _replay_open_move(history: History, house: HouseRules) -> MoveRun | None:
    """Replay the open move up to its question, or None if its game or rules no longer fit."""
    if house.maker and any(entry.key for entry in history.open_move()):
        with suppress(Outdated, TakeBack, ShenkError), faults():
            run = MoveRun(house, history, lambda decision, world: None)
            return None if run.play() else run
    return None
