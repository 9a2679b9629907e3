"""What a GM can overrule: the numbers for `/set`, and a complication's effect."""

from functools import partial

from shenk import Effect, Score, Table, World
from shenk_rats.state import Ledger, Rat, Situation, living

CHALLENGE_BY_COMPLICATION = {"time": 2, "foe": 3, "seen": 2, "find": 1}


def scores(table: Table, new: str) -> list[Score]:
    ledger = table.one(Ledger)
    found = [Score("Challenge Points", ledger.challenge, partial(setattr, ledger, "challenge"))]
    for rat in living(table):
        found.append(Score("Wrath", rat.wrath, partial(setattr, rat, "wrath"), rat))
        for pool, points in rat.pools.items():
            found.append(Score(pool.title(), points, partial(rat.pools.__setitem__, pool), rat))
    return found


def effect(world: World, kind: str) -> Effect:
    """A complication's effect. It never takes away Love, which only the dice may do."""
    if points := CHALLENGE_BY_COMPLICATION.get(kind):
        return Effect(f"The GM's Challenge Points rise by {points}.", f"Challenge +{points}")
    rat = world.find(Rat, world.one(Situation).rat)
    who, whose = (rat.short, f"{rat.short} ") if rat else ("The Rat", "")
    if kind == "price":
        return Effect(f"{who} gains 1 Wrath, whichever way it goes.", f"{whose}Wrath +1")
    pool = "Ability" if kind == "harm" else "Profession"
    return Effect(f"{who} loses a point of {pool}.", f"{whose}{pool} -1")
