"""Simulated players. They take every suggestion, and differ in when they let go."""

from random import Random
from typing import Any

from shenk import Choice, Decision, Fact, Present, World
from shenk_rats.rules.hate import LET_GO
from shenk_rats.state import Rat


def never(decision: Decision[Any], random: Random) -> Any:
    if isinstance(decision, Choice) and decision.suggestion == LET_GO:
        return next(iter(decision.options))
    return decision.suggestion


def sometimes(decision: Decision[Any], random: Random) -> Any:
    """Let go on a coin toss whenever it is offered, even with Love at stake."""
    if isinstance(decision, Choice) and LET_GO in decision.options and random.random() < 0.5:
        return LET_GO
    return never(decision, random)


def to_survive(decision: Decision[Any], random: Random) -> Any:
    return decision.suggestion


TEMPERAMENTS = {
    "never lets go": never,
    "sometimes lets go": sometimes,
    "lets go to survive": to_survive,
}


def figures(world: World) -> dict[str, list[int]]:
    theirs = [rat for rat in world.all(Rat) if not rat.rival]
    changes = [present.by for present in world.all(Present)]
    marks = [fact.aspect for fact in world.all(Fact) if fact.aspect in ("won", "lost")]
    return {
        "contests won": [int(mark == "won") for mark in marks],
        "Changes a Rat": [changes.count(rat.id) for rat in theirs],
        "hatreds let go a Rat": [len(rat.released) for rat in theirs],
    }
