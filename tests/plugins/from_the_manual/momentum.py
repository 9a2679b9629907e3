"""Each total success banks a point of Momentum. Spend it to lift a roll clear of its cost.

A success that Momentum has bought banks nothing.
"""

from shenk import Record, hookimpl
from shenk_haunters import SUCCESS_ON, Haunter

GAMES = ["haunters"]


class Momentum(Record):
    collection = "momentum"
    held: dict[str, int] = {}  # by Haunter
    clean: dict[str, bool] = {}  # whether each one's latest roll in this move had no cost


@hookimpl
def shenk_roll(table, pool, roll):
    haunter = table.find(Haunter, pool.who)  # allies roll too
    if not haunter or pool.name != "trait":
        return None
    momentum = table.one(Momentum)
    held = momentum.held.get(haunter.id, 0)
    short = SUCCESS_ON.read(table, haunter.id) - roll["points"]
    momentum.clean[haunter.id] = short <= 0
    prompt = f"This roll would have a cost. Spend {short} of your {held} Momentum to avoid it?"
    if 0 < short <= held and table.confirm("momentum", prompt, seat=haunter.seat):
        momentum.held[haunter.id] = held - short
        table.say("result", f"Momentum {held} → {held - short}.")
        return roll.plus(points=short)
    return None


@hookimpl
def shenk_after(table):
    """Bank only now, since a Savage may reroll a total success away."""
    momentum = table.one(Momentum)
    for who, clean in momentum.clean.items():
        if clean:
            held = momentum.held.get(who, 0)
            momentum.held[who] = held + 1
            table.say("result", f"Momentum {held} → {held + 1}.")
    momentum.clean.clear()


@hookimpl
def shenk_sheet(world):
    held = world.one(Momentum).held
    return [["Momentum", f"{each.short} {held.get(each.id, 0)}"] for each in world.all(Haunter)]
