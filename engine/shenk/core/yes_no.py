"""The yes-or-no oracle: a d20 for the answer, a d6 for its shade and a d12 for an interruption."""

import re
from random import Random
from typing import NamedTuple

from shenk.core.errors import Illegal
from shenk.core.notation_dice import fall
from shenk.core.text import fold, identify, listing

ODDS = {
    "almost certain": 19,
    "very likely": 17,
    "likely": 14,
    "even": 10,
    "unlikely": 6,
    "very unlikely": 3,
    "almost impossible": 1,
}
"""The highest face of the d20 that says yes."""
SHADES = {1: "but", 2: "but", 6: "and"}
EVENT = 12

_OTHER_NAMES = {"certain": "almost certain", "impossible": "almost impossible"}
_OTHER_NAMES |= {"probably not": "unlikely", "probably": "likely"}
_OTHER_NAMES |= dict.fromkeys(("50/50", "50 50", "fifty fifty"), "even")
_NAMED = "|".join(name.replace(" ", "[ _-]") for name in (*ODDS, *_OTHER_NAMES))
_BEFORE = re.compile(rf"(?is)\(?(?P<odds>{_NAMED})(?:[):,]+\s*|\s+|$)(?P<question>.*)")
_AFTER = re.compile(rf"(?is)(?P<question>.*?(?:\?|(?=[(,])))[\s(,]{{1,4}}(?P<odds>{_NAMED})\)?")


class Verdict(NamedTuple):
    odds: str
    dice: tuple[int, int, int]

    @classmethod
    def roll(cls, odds: str, random: Random) -> "Verdict":
        answer, shade, event = (fall(random, f"d{n}", range(1, n + 1), 1)[0] for n in (20, 6, 12))
        return cls(odds, (answer, shade, event))

    @property
    def answer(self) -> str:
        return "yes" if self.dice[0] <= ODDS[self.odds] else "no"

    @property
    def shade(self) -> str:
        return SHADES.get(self.dice[1], "")

    @property
    def interrupted(self) -> bool:
        return self.dice[2] == EVENT

    def working(self) -> list[str]:
        answer, shade, event = self.dice
        return [
            f"The d20 shows {answer}, and at {self.odds} odds {ODDS[self.odds]} or less is yes.",
            f"The d6 shows {shade}: 1 or 2 adds a “but”, and 6 an “and”.",
            f"The d12 shows {event}: {EVENT} brings a random event.",
        ]


def named_odds(text: str) -> str:
    name = fold(re.sub(r"[_-]", " ", text))
    try:
        return _OTHER_NAMES.get(name) or identify(name, {odds: odds for odds in ODDS})
    except Illegal as error:
        raise Illegal(f"{error} The odds are {listing(ODDS, 'or')}.") from None


def split_odds(text: str) -> tuple[str, str]:
    """The question and its odds, from `likely: is it locked?` or `is it locked? likely`."""
    found = _BEFORE.fullmatch(text) or _AFTER.fullmatch(text)
    return (found["question"].strip(), named_odds(found["odds"])) if found else (text, "even")
