"""Haunters' dice: stepping one up or down the ladder, rolling it, and its odds."""

from fractions import Fraction
from functools import cache
from operator import itemgetter

from shenk import Die, Illegal, Pool, Roll, Table, World, chances, fold, listing
from shenk_haunters.rules.dials import SUCCESS_ON

LADDER = (4, 6, 8, 10, 12, 16, 20)
CLEAN, STRONG = 5, 10
BANDS = ("cost", "clean", "strong")


@cache
def d(sides: int) -> Die:
    faces = range(1, sides + 1)
    return Die(f"d{sides}", {n: {"points": n} for n in faces})


def band(number: int) -> int:
    """0, 1 or 2: how well a roll went, and how many steps a Tag gives."""
    return (number >= CLEAN) + (number >= STRONG)


def step(sides: int, steps: int) -> int:
    return LADDER[max(0, min(len(LADDER) - 1, LADDER.index(sides) + steps))]


def roll(table: Table, name: str, sides: int, who: str, label: str) -> Roll:
    """Roll one die. House rules identify the roll by `name`."""
    return table.roll(name, Pool(1, d(sides), name, who), label)


def trait(sides: int, who: str) -> Pool:
    return Pool(1, d(sides), "trait", who)


def odds(world: World, sides: int, who: str) -> dict[str, Fraction]:
    """The chances of a cost, a clean success and a 10+ on somebody's Trait roll."""
    clean, bands = SUCCESS_ON.read(world, who), dict.fromkeys(BANDS, Fraction())
    pool = world.pool(trait(sides, who))
    for points, chance in chances(pool, score=itemgetter("points")).items():
        bands[BANDS[(points >= clean) + (points >= STRONG)]] += chance
    return bands


def parse(text: str) -> int:
    """Read `d12`, `1D12` or `12` as a number of sides."""
    names = {f"{count}{sides}": sides for sides in LADDER for count in ("", "d", "1d")}
    if (sides := names.get(fold(text))) is None:
        raise Illegal(f"The dice of Haunters are {listing(f'd{sides}' for sides in LADDER)}.")
    return sides
