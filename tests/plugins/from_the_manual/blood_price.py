"""/bleed trades a point of Ability for Wrath, when that is enough to pay for a Change."""

from typing import Annotated

import msgspec

from shenk import Illegal, Move, Record, Step, hookimpl
from shenk_rats import Rat, Situation, price

GAMES = ["rats"]


class Options(Record):
    collection = "blood-price-options"
    wrath: Annotated[int, msgspec.Meta(ge=1, le=20, description="Wrath for one Ability")] = 3


def acting(world):
    return world.get(Rat, world.one(Situation).rat)


def check(world, text):
    rat, gain = acting(world), world.one(Options).wrath
    short = price(world, rat) - rat.wrath
    if not rat.changed or short <= 0:
        raise Illegal(f"{rat.short} can already afford a Change.")
    if rat.pools["ability"] < 1:
        raise Illegal(f"{rat.short} has no Ability left to bleed.")
    if short > gain:
        raise Illegal(f"A Change needs {short} more Wrath, and bleeding gives only {gain}.")


def bleed(table, text):
    rat = acting(table)
    rat.pools["ability"] -= 1
    rat.wrath += table.one(Options).wrath
    table.say("result", f"{rat.short} bleeds: Ability {rat.pools['ability']}, Wrath {rat.wrath}.")


@hookimpl
def shenk_amend(game):
    return game.plus(moves=[Move("bleed", bleed, "Trade a point of Ability for Wrath", check)])


@hookimpl
def shenk_decision(table, decision):
    """Suggest it in place of ending the scene, unless it would take the last Ability."""
    if decision.key != "turn" or decision.suggestion.move != "shenk":
        return None
    try:
        check(table, "")
    except Illegal:
        return None
    if acting(table).pools["ability"] < 2:
        return None
    return decision.suggesting(Step("bleed"), "bleed, to pay for a Change")
