"""What can be told, with no model, from the words in which a GM describes a situation."""

import re
from collections.abc import Mapping
from functools import cached_property

from shenk import fold
from shenk_tables.shelf import Card, Shelf

MATCH, STORY, UNASKED, MISMATCH = 30, 8, 0.02, 1e-6
"""How much likelier a row is for its `when`, and for a slot that a campaign fills."""

_ARTICLES = {"the", "a", "an", "some", "two", "three", "my", "our", "their", "his", "her", "your"}
_JOINTS = {"and", "or", "but", "of", "to", "in", "on", "at", "with", "from", "for", "by", "past"}
_ENDINGS = ("s", "es", "d", "ed", "ing")
_PLURALS = (("s$", ""), ("es$", ""), ("ies$", "y"), ("ves$", "f"), ("men$", "man"))
_AT_PEOPLE = {"talk", "bribe", "threat", "lie", "violence"}


class Situation:
    def __init__(self, slots: Mapping[str, str], shelf: Shelf) -> None:
        self._shelf, self._story = shelf, slots.keys() - {"who"}
        text = re.sub(r"\b(Dr|Mr|Mrs|Ms|Prof|Sgt|St)\.", r"\1", slots["situation"])
        self._typed = re.findall(r"[^\W\d_][\w'’-]*|[.,;:!?]", text)
        self._words = [fold(word).removesuffix("'s") for word in self._typed]

    def suits(self, card: Card) -> float:
        weight = STORY if card.slots & self._story else 1
        if not (when := set(card.cells.get("when", "").replace(",", " ").split())):
            return weight
        if not self._kinds:
            return weight * UNASKED
        return weight * (MATCH * max(self._kinds.get(kind, 0) for kind in when) or MISMATCH)

    def who(self) -> str:
        """Whoever a telling verb is aimed at, or else the last person who is spoken of."""
        if not self._words:
            return ""
        people = {word for card in self._shelf.deck("cue/people") for word in card.row.text.split()}
        found = (self._name(at) or self._role(at, people) for at in range(len(self._words)))
        spoken_of = {at: who for at, who in enumerate(found) if who}
        aimed = [at for at, word in enumerate(self._words) if self._cued(word) & _AT_PEOPLE]
        after = [at for at in spoken_of if aimed and at > aimed[0]]
        return spoken_of.get(min(after, default=max(spoken_of, default=-1)), "")

    def _role(self, end: int, people: set[str]) -> str:
        """Such as "the night porter": back to the article, if there is one close by."""
        word, following, *_ = *self._words[end : end + 2], ""
        role = _one_of(people, word)
        if not role or _one_of(people, following):  # as in "the king's guard"
            return ""
        for start in range(end - 1, max(-1, end - 4), -1):
            if self._words[start] in _ARTICLES:
                the = "your" if self._words[start] in ("my", "our") else "the"
                words = [*self._typed[start + 1 : end], self._typed[end][0] + role[1:]]
                return " ".join([the if role == word else "the nearest", *words])
            if self._words[start] in _JOINTS or not self._words[start][0].isalpha():
                break
        return ""

    def _name(self, at: int) -> str:
        before = [word for word in self._words[max(0, at - 2) : at] if word not in ("to", "with")]
        if not (before and self._cued(before[-1]) & _AT_PEOPLE):
            return ""
        name = re.match(
            r"(?:[A-Z][\w-]+(?:['’][A-Z]\w+)?(?: |$))+", " ".join(self._typed[at : at + 3])
        )
        return name[0].strip() if name else ""

    @cached_property
    def _kinds(self) -> dict[str, float]:
        """The first kind that is spoken of counts most, since it is most often the verb."""
        found = dict.fromkeys(kind for word in self._words for kind in sorted(self._cued(word)))
        return {kind: 0.02 if rank else 1 for rank, kind in enumerate(found)}

    def _cued(self, word: str) -> set[str]:
        stems = {word, *(word.removesuffix(ending) for ending in _ENDINGS)}
        stems |= {re.sub(r"ing$", "e", word), re.sub(r"ie[sd]$", "y", word)}
        stems.add(re.sub(r"(.)\1(ed|ing)$", r"\1", word))
        return {kind for kind, words in self._cues if stems & words}

    @cached_property
    def _cues(self) -> list[tuple[str, set[str]]]:
        return [(c.cells["when"], set(c.cells["words"].split())) for c in self._shelf.deck("cue")]


def _one_of(people: set[str], word: str) -> str:
    """The word in the singular, if it is one for a person."""
    forms = (word, *(re.sub(*ending, word) for ending in _PLURALS))
    return next((form for form in forms if form in people), "")
