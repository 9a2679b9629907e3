"""One die at a time, stepped along the ladder."""

from fractions import Fraction
from functools import cache

from shenk import Die, Illegal, Pool, Table, chances, fold, listing, percent

LADDER = (4, 6, 8, 10, 12, 16, 20)
CLEAN, STRONG = 5, 10
BANDS = ("cost", "clean", "strong")


@cache
def d(sides: int) -> Die:
    faces = range(1, sides + 1)
    return Die(f"d{sides}", {n: {"points": n, BANDS[band(n)]: 1} for n in faces})


def band(number: int) -> int:
    """0, 1 or 2: how well a roll went, and how many steps a Tag gives."""
    return (number >= CLEAN) + (number >= STRONG)


def step(sides: int, steps: int) -> int:
    return LADDER[max(0, min(len(LADDER) - 1, LADDER.index(sides) + steps))]


def roll(table: Table, key: str, sides: int, label: str) -> int:
    return table.roll(key, Pool(1, d(sides)), label)["points"]


@cache
def odds(sides: int) -> dict[str, Fraction]:
    bands = chances(Pool(1, d(sides)), score=lambda face: band(face["points"]))
    return {name: bands.get(number, Fraction()) for number, name in enumerate(BANDS)}


def in_brief(sides: int) -> str:
    return f"no cost {percent(1 - odds(sides)['cost'])}"


def in_words(sides: int) -> str:
    return f"{in_brief(sides)} · at a cost {percent(odds(sides)['cost'])}"


def parse(text: str) -> int:
    """`d12`, `1D12` or `12`."""
    names = {f"{count}{sides}": sides for sides in LADDER for count in ("", "d", "1d")}
    if (sides := names.get(fold(text))) is None:
        raise Illegal(f"The dice of Haunters are {listing(f'd{sides}' for sides in LADDER)}.")
    return sides
