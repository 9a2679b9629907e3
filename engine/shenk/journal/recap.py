"""Where a campaign stands."""

from collections.abc import Sequence
from typing import Any

from shenk.campaign.history import History
from shenk.campaign.house import HouseRules, InForce
from shenk.core.errors import faults
from shenk.core.events import Event
from shenk.core.scenes import Spotlight
from shenk.core.state import World, public
from shenk.core.table import Flow

PASSING = ("rule", "shenk", "noted", "notice")


def recap(
    house: HouseRules, history: History, pending: Sequence[Event] = (), *, sheet: bool = True
) -> list[Event]:
    """The sheet, then the latest scene as it was shown. Nothing, for a campaign not yet begun."""
    scene = history.last_scenes(1, pending)
    story = [event for event in scene if event.kind not in PASSING and str(event)]
    if all(event.kind == "house" for event in story):
        return []
    if not sheet:
        return story
    begun = story[0].kind == "heading"
    with faults():
        characters = house.game.sheet(house.world(history.state)) if begun else []
    return [Event("heading", f"{house.game.title}: the story so far"), *characters, *story]


def summary(history: History) -> dict[str, Any]:
    """The campaign as of its last finished move, as JSON."""
    world = World(history.state)
    ending = world.one(Flow).ending
    rules = list(InForce.of(history.state).rules)
    return {
        "game": history.log.header.game,
        "scene": world.one(Spotlight).scene,
        "ended": ending is not None,
        "ending": ending,
        **({"rules": rules} if rules else {}),
        "state": public(history.state),
    }
