"""What a GM can overrule: the numbers for `/set`, and a complication's effect."""

import re
from functools import partial

from shenk import Effect, Score, Table, World
from shenk_freeform.clocks import Clock
from shenk_freeform.sheet import Hero


def scores(table: Table, new: str) -> list[Score]:
    """The clocks, and the traits that are numbers."""
    traits = table.one(Hero).traits

    def put(name: str, value: int) -> None:
        traits[name] = str(value)

    numbers = {name: int(text) for name, text in traits.items() if re.fullmatch(r"\d{1,6}", text)}
    return [
        *(Score(name, n, partial(put, name), most=10**6) for name, n in numbers.items()),
        *(
            Score(c.name, c.ticks, partial(setattr, c, "ticks"), most=c.size)
            for c in table.all(Clock)
        ),
    ]


def effect(world: World, kind: str) -> Effect:
    """A complication about time or being seen ticks a threat. Others are left to the rulebook."""
    if kind in ("time", "seen") and (threats := world.where(Clock, threat=True)):
        return Effect(f"The clock “{threats[0].name}” ticks.", f"{threats[0].name} +1")
    return Effect()
