"""Scurrying between the walls: the First Time, and the Changes that are paid for."""

from shenk import (
    GM,
    Illegal,
    Picks,
    Present,
    Spotlight,
    Table,
    Timeline,
    World,
    percent,
    plural,
    set_stage,
)
from shenk_rats.rules import citations
from shenk_rats.rules.answers import Intent
from shenk_rats.rules.claims import Claims
from shenk_rats.rules.dials import CHANGE_PRICE, price, usual_price
from shenk_rats.rules.dice import change_ruin
from shenk_rats.rules.intent import ask_intent
from shenk_rats.rules.interference import Interference
from shenk_rats.rules.reshaping import Reshaping, gm_succeeds
from shenk_rats.state import Rat, Setting, Situation, actor, counted, living

FIRST_TIME_RIPPLES = 4


def check(world: World, text: str) -> None:
    rat = actor(world)
    if rat.changed and rat.wrath < price(world, rat):
        raise Illegal(
            f"A Change costs {_explain_price(world, rat)}, and {rat.short} has {rat.wrath}. "
            "Losing contests builds Wrath."
        )


def change(table: Table, text: str) -> None:
    rat = actor(table)
    if rat.changed:
        risk = change_ruin(table, rat, rat.hate)
        warning = f" The risk to your last point of Love is {percent(risk)}." if risk else ""
        cost = f"This costs {_explain_price(table, rat)}.{warning}"
        table.say("stakes", cost, rules=[citations.PRICE])
    intent = ask_intent(table, rat, text)
    table.say("player", f"{rat.short}: {table.one(Setting).date(intent.year)}, {intent.act}")
    table.narrate("journey", intent.journey, brief="")
    if rat.changed:
        rat.wrath -= CHANGE_PRICE.apply(table, rat.id, usual_price(table, rat))
        travel(table, rat, intent, felt_by=rat)
        return
    rat.changed = True
    _start_new_present(table, rat, intent)
    claims = Claims(table, intent, rat, rat)
    claims.first_time()
    Reshaping(table, claims, rat, rat.love).play(FIRST_TIME_RIPPLES)
    next_time = f"The next Change costs {_explain_price(table, rat)}."
    table.say("aside", f"{next_time} Losing a contest builds Wrath, and winning sheds it.")
    if len(counted(table)) < len(living(table)):
        table.teach(citations.UNSEEN)


def travel(table: Table, rat: Rat, intent: Intent, felt_by: Rat) -> None:
    """Play a rolled Change, by a player or a rival, narrated to the player's Rat `felt_by`."""
    hate, love = rat.hate, felt_by.love
    _start_new_present(table, rat, intent)
    others = [other for other in living(table) if other is not rat]
    targets = [other for other in others if other.id in intent.targets]
    rest = {other.id: other.name for other in others if other not in targets}
    more = Picks("targets", "GM, does this Change target anyone else?", [], rest, seat=GM)
    targets += [table.get(Rat, id) for id in table.ask(more)]
    fighting = [other for other in targets if other in counted(table)]
    winner, succeeds = (interference := Interference(table, rat)).fight(fighting)
    claims = Claims(table, intent, rat, winner or rat)
    claims.fought = len(interference.succeeds) > 1
    claims.ask(succeeds, targets)
    Reshaping(table, claims, felt_by, love).play(gm_succeeds(table, hate))


def _start_new_present(table: Table, rat: Rat, intent: Intent) -> None:
    scene = table.one(Spotlight).scene
    Timeline(table).change(Present(by=rat.id, year=intent.year, act=intent.act, scene=scene))
    situation = table.one(Situation)
    situation.outcome, situation.obstacle, situation.others = "changed", None, []
    situation.idea = ""
    if not intent.stock:  # the author will say where the new present finds them
        set_stage(table, "", [])


def _explain_price(world: World, rat: Rat) -> str:
    working = f"Love {rat.love} + {plural(len(counted(world)), 'Rat')}"
    if price(world, rat) != usual_price(world, rat):
        working = f"by a house rule, in place of {working}"
    return f"{price(world, rat)} Wrath ({working})"
