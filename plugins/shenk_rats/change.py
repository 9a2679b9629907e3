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
)
from shenk_rats import rules
from shenk_rats.claims import Claims
from shenk_rats.dials import CHANGE_PRICE
from shenk_rats.dice import change_ruin
from shenk_rats.drafts import line
from shenk_rats.intent import Intent, ask_intent, touched
from shenk_rats.interference import Interference
from shenk_rats.reshaping import Reshaping, gm_succeeds
from shenk_rats.state import Rat, Situation, actor, living, price, usual_price

FIRST_TIME_RIPPLES = 4


def check(world: World, text: str) -> None:
    rat = actor(world)
    if rat.changed and rat.wrath < price(world, rat):
        raise Illegal(
            f"A Change costs {_working(world, rat)}, and {rat.short} has {rat.wrath}. "
            "Losing contests builds Wrath."
        )


def change(table: Table, text: str) -> None:
    rat = actor(table)
    if rat.changed:
        risk = change_ruin(table, rat, rat.hate)
        warning = f" {percent(risk)} that only letting go saves your Love." if risk else ""
        table.say("stakes", f"This costs {_working(table, rat)}.{warning}", rules=[rules.PRICE])
        table.teach(*[rules.LETTING_GO] * bool(risk))
    table.teach(rules.AGE)
    intent = ask_intent(table, rat, text)
    table.say("player", f"{rat.short}: {intent.year}, {intent.act}")
    table.narrate("journey", line(table, "scurry", rat, year=str(intent.year)), brief="")
    if rat.changed:
        rat.wrath -= CHANGE_PRICE.apply(table, rat.id, usual_price(table, rat))
        travel(table, intent)
        return
    rat.changed = True
    _open_present(table, intent)
    claims = Claims(table, intent, rat)
    claims.first_time()
    Reshaping(table, intent, claims).play(FIRST_TIME_RIPPLES)


def travel(table: Table, intent: Intent) -> None:
    """A rolled Change, by a player or a rival."""
    rat, hate = intent.rat, intent.rat.hate
    _open_present(table, intent)
    targets = touched(table, intent)
    others = {other.id: other.name for other in living(table) if other not in (rat, *targets)}
    more = Picks("targets", "GM, does this Change target anyone else?", [], others, seat=GM)
    targets += [table.get(Rat, id) for id in table.ask(more)]
    winner, succeeds = Interference(table, rat).fight(targets)
    claims = Claims(table, intent, winner or rat)
    claims.ask(succeeds, targets)
    Reshaping(table, intent, claims).play(gm_succeeds(table, hate))


def _open_present(table: Table, intent: Intent) -> None:
    scene = table.one(Spotlight).scene
    Timeline(table).change(Present(by=intent.rat.id, year=intent.year, act=intent.act, scene=scene))
    situation = table.one(Situation)
    situation.outcome, situation.obstacle, situation.others = "changed", None, []


def _working(world: World, rat: Rat) -> str:
    working = f"Love {rat.love} + {plural(len(living(world)), 'Rat')}"
    if price(world, rat) != usual_price(world, rat):
        working = f"by a house rule, in place of {working}"
    return f"{price(world, rat)} Wrath ({working})"
