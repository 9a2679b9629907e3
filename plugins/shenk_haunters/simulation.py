"""Simulated players, who differ in how they treat the Urge, and what is measured of their play."""

from random import Random
from typing import Any

from shenk import Decision, Turn, World
from shenk_haunters.rulebook import KNACKS
from shenk_haunters.state import Case, Haunter, archetypes

URGE_MOVES = ("cast", "stretch", "indulge", "sense")


def careful(decision: Decision[Any], random: Random) -> Any:
    """Declines half of the Complications, and never indulges the Urge."""
    if decision.key == "accept" and random.random() < 0.5:
        return "no"
    if isinstance(decision, Turn) and decision.suggestion.move == "indulge":
        return next(iter(decision.ideas.values()))
    return decision.suggestion


def easy_going(decision: Decision[Any], random: Random) -> Any:
    return decision.suggestion


def reckless(decision: Decision[Any], random: Random) -> Any:
    """Often takes the power that costs Urge, and sometimes Fails for the XP."""
    if isinstance(decision, Turn) and random.random() < 0.3:
        costly = (step for step in decision.ideas.values() if step.move in URGE_MOVES)
        return next(costly, decision.suggestion)
    if decision.key == "outcome" and random.random() < 0.3:
        return "fail"
    return decision.suggestion


TEMPERAMENTS = {"careful": careful, "easy-going": easy_going, "reckless": reckless}


def figures(world: World) -> dict[str, list[int]]:
    closed, everyone = [case for case in world.all(Case) if case.outcome], world.all(Haunter)
    found = {
        "scenes a case": [case.scenes for case in closed],
        "cases won": [int(case.outcome == "won") for case in closed],
    }
    for archetype in archetypes(world):
        tallies = [haunter.tally for haunter in everyone if haunter.archetype == archetype]
        for what, words in (("overcome", "times taken over"), ("recovered", "recoveries")):
            found[f"{words}, {archetype.title()}"] = [tally.get(what, 0) for tally in tallies]
        found[f"scenes until taken over, {archetype.title()}"] = [
            tally["first overcome"] for tally in tallies if "first overcome" in tally
        ]
    for key, knack in KNACKS.items():
        found[f"{knack.name} bought"] = [h.tally.get(key, 0) for h in everyone if key in h.knacks]
    return found
