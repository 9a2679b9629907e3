"""Dice as people write them: `2d6+1`, `d%`, `d66`, `4dF`, `4d6kh3`, `3d6!`."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import product
from math import prod
from operator import add, mul
from random import Random
from typing import NamedTuple

from shenk.core.errors import Illegal
from shenk.core.text import quote

MOST_DICE, LARGEST, LONGEST = 1000, 1_000_000, 200
MOST_EXPLOSIONS = 100  # of one die
MOST_PAIRS = 250_000  # past this, every total between the least and the most is taken as possible

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—−", "-") | dict.fromkeys("x×", "*"))
_DICE = re.compile(
    r"(?P<count>\d*)d(?P<sides>\d+|%|f)(?P<digits>(?:;1?d\d+){0,2})"
    r"(?P<explode>!|e\d+)?(?:(?P<sort>k[hl]?|[dp][hl])(?P<some>\d*))?(?P<late>!|e\d+)?"
)
_NAMED: dict[str, Sequence[int]] = {"%": range(1, 101), "00": range(1, 101), "f": range(-1, 2)}


class Thrown(NamedTuple):
    """`faces` are the dice that count. In `working`, a dropped die is in round brackets."""

    total: int
    faces: list[int]
    working: str


@dataclass(frozen=True)
class _Dice:
    written: str
    count: int
    faces: Sequence[int]
    explodes: int | None = None
    sort: str = ""  # kh, kl, dh or dl
    some: int = 0

    def throw(self, random: Random) -> Thrown:
        fallen = []
        for _ in range(self.count):
            for _ in range(1 + MOST_EXPLOSIONS):
                fallen.append(random.choice(self.faces))
                if fallen[-1] != self.explodes:
                    break
        ranked = sorted(range(len(fallen)), key=fallen.__getitem__, reverse="h" in self.sort)
        kept = set(ranked[: self.some] if "k" in self.sort else ranked[self.some :])
        marked = (f"{face}{'!' * (face == self.explodes)}" for face in fallen)
        shown = " ".join(face if at in kept else f"({face})" for at, face in enumerate(marked))
        faces = [face for at, face in enumerate(fallen) if at in kept]
        return Thrown(sum(faces), faces, f"[{shown}]")

    def totals(self) -> Sequence[int]:
        counted = self.some if "k" in self.sort else self.count - self.some
        if isinstance(self.faces, range):
            return range(counted * self.faces[0], counted * self.faces[-1] + 1)
        return reduce(partial(_combined, add), [self.faces] * counted)


class Notation:
    """Dice and numbers, added, taken away and multiplied. Anything else is `Illegal`."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise Illegal(f"That is {len(text):,} characters of dice, and the limit is {LONGEST}.")
        spaced = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)
        if re.search(r"\d\s+\d", spaced):
            raise Illegal(f"{quote(text)} has two numbers with only a space between them.")
        signed = re.sub(r"^(?![+-])", "+", re.sub(r"[\s\u200b]", "", spaced).replace("+-", "-"))
        self._terms = [
            (sign, [_factor(factor, text) for factor in term.split("*")])
            for sign, term in re.findall(r"([+-])([^+-]*)", signed)
        ]
        dice = [one for _, factors in self._terms for one in factors if isinstance(one, _Dice)]
        if not dice:
            raise Illegal(f"{quote(text)} has no dice in it. Try 2d6+1.")
        if sum(one.count for one in dice) > MOST_DICE:
            raise Illegal(f"{quote(text)} is over the limit of {MOST_DICE:,} dice.")
        self.explodes = any(one.explodes is not None for one in dice)

    def __str__(self) -> str:
        def written(factor: int | _Dice) -> str:
            return factor.written if isinstance(factor, _Dice) else str(factor)

        terms = (sign + "*".join(map(written, factors)) for sign, factors in self._terms)
        return "".join(terms).removeprefix("+")

    def throw(self, random: Random) -> Thrown:
        total, faces, working = 0, [], ""
        for sign, factors in self._terms:
            thrown = [
                one.throw(random) if isinstance(one, _Dice) else Thrown(one, [], str(one))
                for one in factors
            ]
            total += int(f"{sign}1") * prod(one.total for one in thrown)
            faces += [face for one in thrown for face in one.faces]
            working += f" {sign} {' × '.join(one.working for one in thrown)}"
        return Thrown(total, faces, working.removeprefix(" + ").strip())

    def told(self, thrown: Thrown) -> str:
        """`2d6+1: [3 4] + 1 = 8`."""
        return f"{self}: {thrown.working} = {thrown.total}"

    def totals(self) -> Sequence[int]:
        """What it can come to without exploding, in order."""
        terms = []
        for sign, factors in self._terms:
            values = [one.totals() if isinstance(one, _Dice) else [one] for one in factors]
            terms.append(reduce(partial(_combined, mul), values + [[-1]] * (sign == "-")))
        return reduce(partial(_combined, add), terms)


def _factor(text: str, whole: str) -> int | _Dice:
    if any(int(number) > LARGEST for number in re.findall(r"\d+", text)):
        raise Illegal(f"{quote(whole)} has a number over the limit of {LARGEST:,}.")
    if text.isdecimal():
        return int(text)
    if not (found := _DICE.fullmatch(text)) or (found["explode"] and found["late"]):
        where = f" at {quote(text)}" if text and text != whole else ""
        raise Illegal(
            f"{quote(whole)} cannot be read as dice{where}. Try 2d6+1, d%, d66, 4dF, 4d6kh3 or 3d6!"
        )
    count, sides = int(found["count"] or 1), found["sides"]
    digits = [int(digit) for digit in re.findall(r"d(\d+)", found["digits"])]
    if sides in ("66", "666"):
        sides, digits = "6", [6] * (len(sides) - 1)
    faces = _NAMED.get(sides) or range(1, int(sides) + 1)
    if not (count and faces and all(digits)):
        raise Illegal(f"{quote(whole)} needs at least one die, with at least one side.")
    if digits and len(faces) * prod(digits) > MOST_DICE:
        raise Illegal(f"{quote(whole)} is over the limit of {MOST_DICE:,} faces read as digits.")
    for digit in digits:
        place = 10 ** len(str(digit))
        faces = [face * place + unit for face in faces for unit in range(1, digit + 1)]

    explodes = None
    if on := found["explode"] or found["late"]:
        explodes = faces[-1] if on == "!" else int(on[1:])
        if explodes not in faces or len(faces) == 1:
            raise Illegal(
                f"{quote(whole)} would explode {'always' if explodes in faces else 'never'}."
            )
    sort = {"k": "kh"}.get(found["sort"], found["sort"] or "").replace("p", "d")
    some = int(found["some"] or 1) if sort else 0
    if not 0 < (some if "k" in sort else count - some) <= count:
        raise Illegal(f"{quote(whole)} must keep from 1 to {count} of its dice.")
    written = re.sub(r"^1(?=d)", "", text.replace(";1d", ";d")).replace("d6;d6", "d66")
    return _Dice(written.replace("df", "dF"), count, faces, explodes, sort, some)


def _combined(how: Callable[[int, int], int], a: Sequence[int], b: Sequence[int]) -> Sequence[int]:
    ends = [how(x, y) for x in (a[0], a[-1]) for y in (b[0], b[-1])]
    # Slicing, since `len` cannot measure a very long range.
    if len(a[:MOST_PAIRS]) * len(b[:MOST_PAIRS]) >= MOST_PAIRS:
        return range(min(ends), max(ends) + 1)
    return sorted({how(x, y) for x, y in product(a, b)})
