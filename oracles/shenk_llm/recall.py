"""Keyword search for the facts and passages that are relevant to what was just said."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from shenk import Named, fold, mentioned, sentences
from shenk_llm.knowledge import Item

_STOP_WORDS = """
    about after again all and any are around ask asks back been before but can come could did does
    down each for from get give going got had has have her here him his how into its just know let
    like look make more much must near new nobody not nothing now off once one only other our out
    over own put say says see she some something somebody still such take tell than that the their
    them then there they think this through too try two under until upon very wait want was way
    were what when where which while who whom whose why will with would you your yours
"""
_IGNORED = set(_STOP_WORDS.split())
SUBJECT_BONUS = 3.0  # the score for an item about someone who was just named


@lru_cache(maxsize=100_000)
def terms(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]{3,}", fold(text))
    return frozenset(word.removesuffix("s")[:6] for word in words if word not in _IGNORED)


@lru_cache(maxsize=50_000)
def cached_sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in sentences(text)]


class Query:
    """What a prompt is about: every word of the player's, and the names in the GM's task."""

    def __init__(
        self, said: str, task: str, everyone: Sequence[Named], characters: Sequence[Named]
    ) -> None:
        others = [one for one in everyone if one not in characters]
        self._subjects = {one.id: 1.0 for one in mentioned(task, others)}
        self._subjects |= {one.id: 2.0 for one in mentioned(said, others)}
        self._weights = dict.fromkeys(terms(_names(task)), 1.0) | dict.fromkeys(terms(said), 1.5)
        self._weights |= dict.fromkeys(terms(_names(said)), 3.0)
        for term in terms(" ".join(one.name for one in characters)):
            self._weights.pop(term, None)

    def ranked(self, items: Iterable[Item]) -> list[Item]:
        """The relevant items, best first. A rare word counts for more than a common one."""
        items = list(dict.fromkeys(items))
        shared = [self._weights.keys() & terms(item.text) for item in items]
        counts = Counter(term for some in shared for term in some)
        scored = []
        for at, (item, some) in enumerate(zip(items, shared, strict=True)):
            rarity = sum(self._weights[t] * math.log(1 + len(items) / counts[t]) for t in some)
            if score := rarity + SUBJECT_BONUS * self._subjects.get(item.subject, 0):
                scored.append((score * (2 if item.noted else 1), at, item))
        scored.sort(reverse=True)
        return [item for score, _, item in scored if score >= scored[0][0] / 4]


def _names(text: str) -> str:
    """The capitalised words, apart from those that start a sentence."""
    return " ".join(re.findall(r"(?<=[\w,;] )[A-Z]\w+", text))
