"""What Enter does between moves."""

from shenk import Step, Table, Turn
from shenk_rats.rules.dials import price
from shenk_rats.state import Situation, actor
from shenk_rats.table_gm.stakes import suggested_action


def turn(table: Table) -> Turn:
    scene, rat = table.one(Situation), actor(table)
    if scene.obstacle and not scene.outcome:
        step, why = Step(text=suggested_action(table, scene.obstacle)), ""
    elif scene.idea:
        step, why = Step(text=scene.idea), ""
    elif not rat.changed:
        step, why = Step("change"), "go back and change the past (free, the first time)"
    elif rat.wrath >= price(table, rat) and scene.outcome != "changed":
        step, why = Step("change"), f"make a Change, for {price(table, rat)} Wrath"
    else:
        step, why = Step("shenk"), "shenk, on to the next scene"
    return Turn("turn", f"What do you do, {rat.short}?", step, why, seat=rat.id)
