"""Calling in a narrative Knack that was bought in Downtime."""

from shenk import Illegal, Table, World, identify, listing
from shenk_haunters.rulebook import KNACKS
from shenk_haunters.rules import citations, dice, tags, urge
from shenk_haunters.rules.knacks import FAVOURS
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import cases, outcomes, questions
from shenk_haunters.state import Haunter, Options, Scene, Tag, actor, current_case, haunters

ACCESS_LIMITS = (5, 10, 25)
"""The Threshold that Access passes, by how well it was rolled."""


def check(world: World, text: str) -> str:
    """Return the key of the Knack that `text` names. Raise if it cannot be used now."""
    haunter = actor(world)
    urge.check_not_in_urge_scene(world)
    if not haunter.favours:
        raise citations.FAVOURS.forbids(f"{haunter.short} has none in hand.")
    held = listing((KNACKS[key].name for key in haunter.favours), "or")
    if not text and len(haunter.favours) > 1:
        raise Illegal(f"Say which: {held}.")
    names = {key: KNACKS[key].name for key in FAVOURS}
    word = text.lower().removeprefix("wise ").split()[0] if text else next(iter(haunter.favours))
    if (key := identify(word, names)) not in haunter.favours:
        raise citations.FAVOURS.forbids(f"{haunter.short} has only {held} in hand.")
    if key == "access" and not can_use_access(world, haunter):
        raise citations.ACCESS.forbids(f"Yours, rolled at {haunter.favours[key]}, is no use here.")
    if key == "sanctuary" and world.one(Scene).kind == "downtime":
        raise citations.FAVOURS.forbids("You are safe already.")
    if key in ("counsel", "transportation") and world.one(Options).solo and not current_case(world):
        raise citations.FAVOURS.forbids(f"Keep {names[key]} for when there is a case.")
    return key


def can_use_access(world: World, haunter: Haunter) -> bool:
    scene, level = world.one(Scene), dice.band(haunter.favours.get("access", 0))
    if "access" not in haunter.favours or not scene.open or scene.kind not in ("clue", "trouble"):
        return False
    threshold = world.get(Tag, tags.PROGRESS).limit
    return threshold <= ACCESS_LIMITS[level] and (level == 2 or not scene.harm)


def use(table: Table, text: str) -> None:
    haunter, key, scene = actor(table), check(table, text), table.one(Scene)
    told = Cue(f"use/{key}", f"Their Bond gives {KNACKS[key].about}.", haunter)
    del haunter.favours[key]
    if key == "counsel":
        questions.ask(table, haunter, text if "?" in text else "", told)
        return
    tell(table, "favour", told, leads_on=True)
    if key == "access":
        with tags.shown(table):
            tags.shift(table, progress := table.get(Tag, tags.PROGRESS), progress.limit)
    elif key == "sanctuary":
        scene.outcome = scene.outcome or "left"
        with tags.shown(table):
            for sheltered in haunters(table):
                tags.fade(table, sheltered)
    elif current_case(table):
        cases.advance(table, tags.THREAT, -cases.FOREWARNED)
    outcomes.settle(table)
