"""One dice term, such as `4d6ro1kh3`: parsing and rolling it with its modifiers."""

import operator
import re
from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from shenk.core.errors import Illegal
from shenk.core.text import quote

MOST_DICE = 1000
MOST_REPEATS = 100  # explosions or rerolls, of one die

_MODIFIER = r"(?:(?:k[hl]?|[dp][hl]|d(?=\d))\d*|m[ia]\d+|(?:!|e|r[ro]?)(?:[<>]?=?\d+)?|[<>]=?\d+)"
DICE = re.compile(rf"(\d*)d(\d+|%|f(?!loor))((?:;1?d\d+){{0,2}})({_MODIFIER}*)")
_NAMED_DICE: dict[str, Sequence[int]] = {"%": range(1, 101), "00": range(1, 101), "f": range(-1, 2)}
_TESTS = {"": operator.eq, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


class Thrown(NamedTuple):
    """A throw's result. `faces` are the dice that count, and `working` brackets dropped ones."""

    total: Any
    faces: list[int]
    working: str


class RealDice(Random):
    """A `Random` that has a person roll physical dice.

    `ask` is given the die's name, its faces, and how the program's own dice fell.
    """

    ask: Callable[[str, Sequence[int], list[int]], list[int]]


def fall(random: Random, name: str, faces: Sequence[int], count: int) -> list[int]:
    fallen = [random.choice(faces) for _ in range(count)]
    return random.ask(name, faces, fallen) if isinstance(random, RealDice) and count else fallen


class Dice:
    """A dice term. Its modifiers apply in order: reroll, explode, clamp, then keep or drop."""

    def __init__(self, text: str, expression: str) -> None:
        found, self._typed = DICE.fullmatch(text), quote(expression)
        assert found
        self.count = int(found[1] or 1)
        self._faces = self._faces_of(found[2], found[3])
        self._name = f"d{found[2]}{found[3]}".replace(";1d", ";d").replace("d6;d6", "d66")
        self._name = self._name.replace("df", "dF")
        self._rerolls, self._once, self.explodes = set[int](), set[int](), set[int]()
        self._least, self._most = self._faces[0], self._faces[-1]
        self._select, self._how_many = "", 0  # as in kh3: keep or drop (high or low), and how many
        self._succeeds: Callable[[int], bool] | None = None  # if successes are counted
        self._modifiers = "".join(map(self._add_modifier, re.findall(_MODIFIER, found[4])))
        if not 0 < self._counted <= self.count:
            raise Illegal(f"{self._typed} must keep from 1 to {self.count} of its dice.")

    def __str__(self) -> str:
        return f"{self.count if self.count > 1 else ''}{self._name}{self._modifiers}"

    def throw(self, random: Random) -> Thrown:
        fallen: list[tuple[list[int], int]] = []  # each die's rerolled faces, and its final face
        again = self.count
        for _ in range(1 + MOST_REPEATS):
            new = [self._reroll(random, face) for face in self._roll(random, again)]
            fallen += new
            if not (again := sum(face in self.explodes for _, face in new)):
                break
        values = [self._clamp(face) for _, face in fallen]
        ranked = sorted(range(len(values)), key=values.__getitem__, reverse="h" in self._select)
        kept = set(ranked[: self._how_many] if "k" in self._select else ranked[self._how_many :])
        shown = []
        for at, ((earlier, face), value) in enumerate(zip(fallen, values, strict=True)):
            last = f"{face}{'!' if face in self.explodes else ''}"
            last += f"→{value}" if value != face else ""
            shown += [*(f"({one})" for one in earlier), last if at in kept else f"({last})"]
        faces = [value for at, value in enumerate(values) if at in kept]
        total = sum(map(self._succeeds, faces)) if self._succeeds else sum(faces)
        return Thrown(total, faces, f"[{' '.join(shown)}]")

    def totals(self) -> Sequence[int]:
        faces, counted = self._faces, self._counted
        if self._succeeds:
            return range(counted + 1)
        if self._modifiers.strip("khldp!e0123456789<>="):
            faces = sorted({self._clamp(face) for face in faces if face not in self._rerolls})
        if faces[-1] - faces[0] + 1 == len(faces) or len(faces) ** counted > 250_000:
            return range(counted * faces[0], counted * faces[-1] + 1)
        return sorted(set(map(sum, product(faces, repeat=counted))))

    @property
    def _counted(self) -> int:
        return self._how_many if "k" in self._select else self.count - self._how_many

    def _roll(self, random: Random, count: int) -> list[int]:
        return fall(random, self._name, self._faces, count)

    def _reroll(self, random: Random, face: int) -> tuple[list[int], int]:
        earlier: list[int] = []
        while len(earlier) < MOST_REPEATS and (
            face in self._rerolls or (face in self._once and not earlier)
        ):
            earlier.append(face)
            (face,) = self._roll(random, 1)
        if face in self._rerolls:  # at the limit, pick a face that needs no reroll
            face = random.choice([one for one in self._faces if one not in self._rerolls])
        return earlier, face

    def _clamp(self, face: int) -> int:
        return max(self._least, min(self._most, face))

    def _faces_of(self, sides: str, more: str) -> Sequence[int]:
        digits = [int(digit) for digit in re.findall(r"d(\d+)", more)]
        if sides in ("66", "666"):
            sides, digits = "6", [6] * (len(sides) - 1)
        faces = _NAMED_DICE.get(sides) or range(1, int(sides) + 1)
        if not (self.count and faces and all(digits)):
            raise Illegal(f"{self._typed} needs at least one die, with at least one side.")
        if digits and len(faces) * prod(digits) > MOST_DICE:
            raise Illegal(f"{self._typed} is over the limit of {MOST_DICE:,} faces read as digits.")
        for digit in digits:
            place = 10 ** len(str(digit))
            faces = [face * place + unit for face in faces for unit in range(1, digit + 1)]
        return faces

    def _add_modifier(self, rule: str) -> str:
        """Record one modifier, such as `kh3`, and return it in an unambiguous form for display."""
        parts = re.fullmatch(r"([a-z!]*)([<>]?)(=?)(\d*)", rule)
        assert parts
        name, test, equal, number = parts.groups()
        if not name:  # as in Roll20, whose < and > include the number
            self._succeeds = lambda face: _TESTS[f"{test}="](face, int(number))
            return f"{test}={number}"
        if name in ("mi", "ma"):
            self._least = int(number) if name == "mi" else self._least
            self._most = int(number) if name == "ma" else self._most
            return rule
        if name[0] in "kdp":
            if self._select:
                raise Illegal(f"{self._typed} may keep or drop dice only once.")
            self._select = {"k": "kh", "d": "dl"}.get(name, name).replace("p", "d")
            self._how_many = int(number or 1)
            return rule
        # Only Roll20 has `r` and `!`, and its < and > include the number.
        test += "=" if test and (equal or name in ("r", "!")) else ""
        usual = self._faces[-1] if name in "!e" else self._faces[0]
        if len(self._faces) > MOST_DICE and (test or name[0] == "r"):
            raise Illegal(f"{self._typed} does that to a die of over {MOST_DICE:,} sides.")
        hit = {face for face in self._faces if _TESTS[test](face, int(number or usual))}
        those = {"ro": self._once, "r": self._rerolls, "rr": self._rerolls}.get(name, self.explodes)
        those |= hit
        is_endless = len(self._rerolls | self.explodes) == len(self._faces)
        if not hit or is_endless:
            does = "explode" if name in "!e" else "reroll"
            raise Illegal(f"{self._typed} would {does} {'always' if hit else 'never'}.")
        return f"{name}{test}{number}"
