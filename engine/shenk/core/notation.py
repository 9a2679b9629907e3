"""Dice as people write them: `2d6+1`, `d%`, `d66`, `4dF`, `4d6kh3`, `3d6!`, `(2d6ro1+3)/2`."""

import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil, floor, trunc
from random import Random
from typing import Any, NamedTuple

from shenk.core.errors import Illegal
from shenk.core.notation_dice import DICE, MOST_DICE, Dice, Thrown
from shenk.core.text import capital, quote

LARGEST, LONGEST = 1_000_000, 200
MOST_PAIRS = 250_000  # past this, every total between the least and the most is taken as possible

_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—−", "-") | {"×": "*", "÷": "/"})
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
}
_ROUNDINGS: dict[str, Callable[[Any], Any]] = {
    "": lambda value: value,
    "floor": floor,
    "ceil": ceil,
    "round": lambda value: floor(value + Fraction(1, 2)),
}
_TOKEN = re.compile(rf"{DICE.pattern}|\d+|//|[-+*/)]|(?:floor|ceil|round)?\(")
_LABEL = re.compile(r" ?#|(?<=\S) (?=[^\W\d_]{2,}(?:\W|$))")
_ADVANTAGE = re.compile(r"(?i) (adv|dis)(?:advantage|antage)?\b")


class _Number(NamedTuple):
    value: int

    def __str__(self) -> str:
        return str(self.value)

    def throw(self, random: Random) -> Thrown:
        return Thrown(self.value, [], str(self))

    def totals(self) -> Sequence[Any]:
        return [self.value]


@dataclass(frozen=True)
class _Operation:
    """Two operands and the operator between them. With no `left`, it negates `right`."""

    left: "_Node | None"
    sign: str
    right: "_Node"

    def __str__(self) -> str:
        return f"{self.left or ''}{self.sign}{self.right}"

    def throw(self, random: Random) -> Thrown:
        left = self.left.throw(random) if self.left else Thrown(0, [], "")
        right = self.right.throw(random)
        working = f"{left.working} {self.sign.replace('*', '×')} {right.working}".strip()
        total = _OPERATORS[self.sign](left.total, right.total)
        return Thrown(total, left.faces + right.faces, working)

    def totals(self) -> Sequence[Any]:
        how = _OPERATORS[self.sign]
        a, b = self.left.totals() if self.left else [0], self.right.totals()
        # Slicing, since `len` cannot measure a very long range.
        if len(a[:MOST_PAIRS]) * len(b[:MOST_PAIRS]) >= MOST_PAIRS:
            ends = [how(x, y) for x in (a[0], a[-1]) for y in (b[0], b[-1])]
            return range(floor(min(ends)), ceil(max(ends)) + 1)
        return sorted({how(x, y) for x, y in product(a, b)})


@dataclass(frozen=True)
class _Brackets:
    rounding: str
    inner: "_Node"

    def __str__(self) -> str:
        return f"{self.rounding}({self.inner})"

    def throw(self, random: Random) -> Thrown:
        total, faces, working = self.inner.throw(random)
        return Thrown(_ROUNDINGS[self.rounding](total), faces, f"{self.rounding}({working})")

    def totals(self) -> Sequence[Any]:
        return _rounded(self.inner.totals(), _ROUNDINGS[self.rounding])


_Node = Dice | _Number | _Operation | _Brackets


class Notation:
    """A parsed dice expression, such as `2d6+1`. Text that cannot be parsed raises `Illegal`.

    A fraction in the total is dropped.
    """

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise Illegal(f"That is {len(text):,} characters of dice, and the limit is {LONGEST}.")
        spaced = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)
        spaced = re.sub(r"\[[^\d\[\]][^\[\]]*\]", " ", spaced)  # a remark, as in 1d6[fire]
        if re.search(r"\d\s+\d", spaced):
            raise Illegal(f"{quote(text)} has two numbers with only a space between them.")
        self._text, self._rest = text, re.sub(r"[\s\u200b]", "", spaced).replace("x", "*")
        if any(int(number) > LARGEST for number in re.findall(r"\d+", self._rest)):
            raise Illegal(f"{quote(text)} has a number over the limit of {LARGEST:,}.")
        self._rest = self._rest.replace("+-", "-").removeprefix("+")
        self._dice: list[Dice] = []
        self._root = self._parse(("+", "-"))
        if self._rest:
            raise self._syntax_error()
        if not self._dice:
            raise Illegal(f"{quote(text)} has no dice in it. Try 2d6+1.")
        if sum(one.count for one in self._dice) > MOST_DICE:
            raise Illegal(f"{quote(text)} is over the limit of {MOST_DICE:,} dice.")
        self.explodes = any(one.explodes for one in self._dice)

    def __str__(self) -> str:
        return str(self._root)

    def throw(self, random: Random) -> Thrown:
        """Roll the dice, and return the total, the faces and the working."""
        thrown = self._root.throw(random)
        return thrown._replace(total=trunc(thrown.total))

    def told(self, thrown: Thrown) -> str:
        """Format a throw with its working, as in `2d6+1: [3 4] + 1 = 8`."""
        return f"{self}: {thrown.working} = {thrown.total}"

    def totals(self) -> Sequence[int]:
        """Every possible total, in ascending order, ignoring explosions."""
        return _rounded(self._root.totals(), trunc)

    def _parse(self, signs: Sequence[str]) -> _Node:
        """Parse operands joined by `signs`, which are the operators of one precedence level."""
        is_sum = "+" in signs

        def operand() -> _Node:
            return self._parse(("*", "/", "//")) if is_sum else self._atom()

        part = _Operation(None, "-", operand()) if is_sum and self._take_sign(("-",)) else operand()
        while sign := self._take_sign(signs):
            part = _Operation(part, sign, right := operand())
            if "/" in sign and (divisors := right.totals())[0] <= 0 <= divisors[-1]:
                raise Illegal(f"{quote(self._text)} could divide by nothing.")
        return part

    def _atom(self) -> _Node:
        if not (token := _TOKEN.match(self._rest)) or token[0] in (*_OPERATORS, ")"):
            raise self._syntax_error()
        self._rest = self._rest[token.end() :]
        if token[0].isdecimal():
            return _Number(int(token[0]))
        if not token[0].endswith("("):
            self._dice.append(Dice(token[0], self._text))
            return self._dice[-1]
        inner = self._parse(("+", "-"))
        if not self._take_sign((")",)):
            raise self._syntax_error()
        return _Brackets(token[0][:-1], inner)

    def _take_sign(self, signs: Sequence[str]) -> str:
        if not (token := _TOKEN.match(self._rest)) or token[0] not in signs:
            return ""
        self._rest = self._rest[token.end() :]
        return token[0]

    def _syntax_error(self) -> Illegal:
        where = f" at {quote(self._rest)}" if 0 < len(self._rest) < len(self._text) else ""
        return Illegal(
            f"{quote(self._text)} cannot be read as dice{where}. "
            "Try 2d6+1, d%, d66, 4dF, 4d6kh3, 3d6!, 2d6ro1 or (2d6+3)/2"
        )


def typed_rolls(text: str) -> tuple[list[Notation], str]:
    """Parse the argument of `roll`: dice, perhaps more after `vs` or a comma, and a label."""
    text = re.sub(r"^\[\[(.*)\]\]$", r"\1", re.sub(r"^[/!]r(?:oll)? ", "", text.strip()))
    if repeated := re.fullmatch(r"(?:(\d\d?)(?:x | ?# ?)|!?rr (\d\d?) )(\d*d\S.*)", text):
        rolls, label = typed_rolls(repeated[3])
        return rolls * max(1, int(repeated[1] or repeated[2])), label
    if edge := _ADVANTAGE.search(text):
        text = _ADVANTAGE.sub("", text, count=1)
        keep = "kh1" if edge[1].lower() == "adv" else "kl1"
        text, found = re.subn(r"(?i)(?<![\w])1?d20(?![\dk])", f"2d20{keep}", text, count=1)
        if not found:
            raise Illegal(f"{edge[0].strip()} needs a single d20. For other dice, write 2d6{keep}.")
    refusal = None
    # Take the longest prefix that parses, since `4d6 kh3` has a space before letters too.
    for end in (len(text), *reversed([one.start() for one in _LABEL.finditer(text[:LONGEST])])):
        try:
            rolls = [
                *map(Notation, re.split(r"(?i) (?:vs\.?|versus|against) |, (?=\d*d)", text[:end]))
            ]
        except Illegal as error:
            refusal = error
            continue
        label = text[end:].strip(" #")
        if re.search(r"(?i)(?<!\w)\d*d\d", label) and not text[end:].lstrip().startswith("#"):
            raise Illegal(
                f"The label {quote(label)} has dice in it. Put vs before them, or # first."
            )
        return rolls, label
    raise refusal or Illegal("There are no dice.")


def told_together(told: Sequence[str], label: str) -> str:
    """Join formatted rolls under a label: two with "vs", and more as a list."""
    words = (" vs " if len(told) == 2 else "; ").join(told)
    return f"{capital(label)}: {words}" if label else words


def _rounded(totals: Sequence[Any], how: Callable[[Any], Any]) -> Sequence[Any]:
    return totals if isinstance(totals, range) else sorted(set(map(how, totals)))
