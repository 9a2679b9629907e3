"""The recap of a campaign for its player, and its summary as JSON."""

import re
from collections.abc import Sequence
from itertools import islice
from textwrap import shorten
from typing import Any

from shenk.core.errors import faults
from shenk.core.events import PROSE, Event
from shenk.core.game import Game
from shenk.core.notes import Summary
from shenk.core.rulings import rulings
from shenk.core.safety import Safety
from shenk.core.scenes import Spotlight
from shenk.core.stage import Stage
from shenk.core.state import World, public
from shenk.core.story import Thread
from shenk.core.style import Premise
from shenk.core.table import Flow
from shenk.core.text import listing
from shenk.journal.scenes import in_words
from shenk.plugins.house_rules import HouseRules, InForce
from shenk.saves.history import History

RECENT = 6  # how many earlier scenes, and open threads, are listed
SUMMARY_LENGTH = 200  # characters
DATE_SEARCH_LINES = 1000
OMITTED_KINDS = ("rule", "shenk", "noted", "notice")


def recap(
    house: HouseRules, history: History, pending: Sequence[Event] = (), *, sheet: bool = True
) -> list[Event]:
    """What has happened, the sheet, what is open, and the latest scene as it was shown.

    There is nothing for a campaign that has not begun.
    """
    scene = history.last_scenes(1, pending)
    story = [event for event in scene if event.kind not in OMITTED_KINDS and str(event)]
    if all(event.kind == "house" for event in story):
        return []
    if not sheet:
        return story
    world = house.world(history.state)
    with faults():
        heading = Event(
            "heading", f"{Premise.of(world).title or house.game.title}: the story so far"
        )
        if story[0].kind != "heading":
            return [heading, *story]
        happened = _earlier_scenes(world, history.last_scenes(1 + RECENT, pending)[: -len(scene)])
        sheets = house.game.sheet(world)
        whole = [heading, *_last_played(history), *happened, *sheets, *_open_threads(world, sheets)]
        whole += [*rulings(world), *story, *where(house.game, world)]
        return list(map(Safety.of(world).screened, whole))


def _last_played(history: History) -> list[Event]:
    days = (entry.day for entry in islice(history.backwards(), DATE_SEARCH_LINES) if entry.day)
    return [Event("aside", f"Last played on {in_words(day)}.") for day in islice(days, 1)]


def _earlier_scenes(world: World, events: Sequence[Event]) -> list[Event]:
    """A line for each earlier scene: the author's summary, or else its last words."""
    rows: list[list[str]] = []
    for event in events:
        if numbered := re.match(r"Scene (\d+)", event.text if event.kind == "heading" else ""):
            rows.append([numbered[1], ""])
        elif rows and event.kind in (*PROSE, "player") and event.text:
            rows[-1][1] = shorten(event.text, SUMMARY_LENGTH, placeholder="…")
    for row in rows:
        summary = world.find(Summary, row[0])
        row[1] = summary.text if summary else row[1]
    return [Event("view", "What has happened", rows)] if rows else []


def _open_threads(world: World, sheets: Sequence[Event]) -> list[Event]:
    listed = "\n".join(map(str, sheets))
    threads = [one.text for one in world.last(Thread, 10 * RECENT) if one.open and not one.secret]
    rows = [["·", text] for text in threads[-RECENT:] if text not in listed]
    return [Event("view", "What is open", rows)] if rows else []


def where(game: Game, world: World) -> list[Event]:
    stage = Stage.of(world)
    there = listing(one.name for one in game.everyone(world) if one.id in stage.present)
    where = f"Where we are: {stage.place}{', with ' if there else ''}{there}."
    return [Event("aside", where)] if stage.place else []


def summary(history: History) -> dict[str, Any]:
    """The campaign as of its last finished move, as JSON."""
    world = World(history.state)
    safety, state = Safety.of(world), public(history.state)
    ending = world.one(Flow).ending
    rules = list(InForce.of(history.state).rules)
    return {
        "game": history.log.header.game,
        "scene": world.one(Spotlight).scene,
        "ended": ending is not None,
        "ending": ending,
        **({"rules": rules} if rules else {}),
        "state": safety.masked_state(state) if safety.lines or safety.veils else state,
    }
