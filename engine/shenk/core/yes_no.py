"""The yes-or-no oracle: a d20 for the answer, a d6 for "and" or "but", a d12 for a random event."""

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

_SYNONYMS = {"certain": "almost certain", "impossible": "almost impossible"}
_SYNONYMS |= {"probably not": "unlikely", "probably": "likely"}
_SYNONYMS |= dict.fromkeys(("50/50", "50 50", "fifty fifty"), "even")
_ODDS = "|".join(name.replace(" ", "[ _-]") for name in (*ODDS, *_SYNONYMS))
_ODDS_FIRST = re.compile(rf"(?is)\(?(?P<odds>{_ODDS})(?:[):,]+\s*|\s+|$)(?P<question>.*)")
_ODDS_LAST = re.compile(rf"(?is)(?P<question>.*?(?:\?|(?=[(,])))[\s(,]{{1,4}}(?P<odds>{_ODDS})\)?")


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
        return _SYNONYMS.get(name) or identify(name, {odds: odds for odds in ODDS})
    except Illegal as error:
        raise Illegal(f"{error} The odds are {listing(ODDS, 'or')}.") from None


def split_odds(text: str) -> tuple[str, str]:
    """Split `likely: is it locked?` or `is it locked? likely` into the question and its odds."""
    found = _ODDS_FIRST.fullmatch(text) or _ODDS_LAST.fullmatch(text)
    return (found["question"].strip(), named_odds(found["odds"])) if found else (text, "even")
