"""When a roll would have a cost, you may take Urge to roll it again. The second roll stands."""

from typing import Annotated

from msgspec import Meta

from shenk import Pool, Record, Roll, Table, hookimpl
from shenk_haunters import SUCCESS_ON, Haunter, Scene, feed_urge, urge_price

GAMES = ["haunters"]


class Options(Record):
    collection = "push-your-luck"
    urge: Annotated[int, Meta(ge=1, le=15, description="The Urge that a push costs")] = 2


@hookimpl
def shenk_roll(table: Table, pool: Pool, roll: Roll) -> Roll | None:
    haunter, urge = table.find(Haunter, pool.who), table.one(Options).urge
    if not haunter or pool.name != "trait" or roll["points"] >= SUCCESS_ON.read(table, pool.who):
        return None
    if table.one(Scene).kind == "urge":  # it has them already, so there is nothing to pay with
        return None
    prompt = f"{roll['points']} has a cost. Push, for {urge_price(table, haunter, urge)}?"
    if not table.confirm("push", prompt, seat=haunter.id, suggestion=haunter.urge + urge < 10):
        return None
    feed_urge(table, haunter, urge)
    return table.roll("push", pool, "The push")
