"""A d12 that shows 12 is rolled again, and both faces count."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from shenk import Pool, Record, World, hookimpl

GAMES = ["rats", "haunters"]


class Options(Record):
    collection = "exploding-twelves"
    # A limit keeps the odds exact. One die in 20,736 would have gone on past three.
    times: Annotated[int, Meta(ge=1, le=10, description="How often one die may explode")] = 3


@hookimpl
def shenk_pool(world: World, pool: Pool) -> Pool | None:
    if max(pool.die.faces) != 12:
        return None
    return replace(pool, die=pool.die.exploding(on=12, times=world.one(Options).times))
