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


class Situation:
    def __init__(self, slots: Mapping[str, str], shelf: Shelf) -> None:
        self._shelf, self._story = shelf, slots.keys() - {"who"}
        self._typed = re.findall(r"[^\W\d_][\w'’-]*|[.,;:!?]", slots["situation"])
        self._words = [fold(word).removesuffix("'s") for word in self._typed]

    def suits(self, card: Card) -> float:
        weight = STORY if card.slots & self._story else 1
        if not (when := set(card.cells.get("when", "").replace(",", " ").split())):
            return weight
        if not self._kinds:
            return weight * UNASKED
        return weight * (MATCH * max(self._kinds.get(kind, 0) for kind in when) or MISMATCH)

    def who(self) -> str:
        """The last person who is spoken of: "the night porter", or a name after a telling verb."""
        if not self._words:
            return ""
        people = {word for card in self._shelf.deck("cue/people") for word in card.row.text.split()}
        for at, word in reversed(list(enumerate(self._words))):
            several = word not in people and bool(
                {word[:-1], word[:-2], word[:-3] + "man"} & people
            )
            several &= word.endswith(("s", "men"))
            if (word in people or several) and (phrase := self._noun_phrase(at)):
                return f"one of the {phrase}" if several else f"the {phrase}"
            if name := self._name(at):
                return name
        return ""

    def _noun_phrase(self, end: int) -> str:
        """Back to the article, if there is one close by."""
        for start in range(end - 1, max(-1, end - 4), -1):
            if self._words[start] in _ARTICLES:
                return re.sub(r"['’]s$", "", " ".join(self._typed[start + 1 : end + 1]))
            if self._words[start] in _JOINTS or not self._words[start][0].isalpha():
                break
        return ""

    def _name(self, at: int) -> str:
        before = [word for word in self._words[max(0, at - 2) : at] if word not in ("to", "with")]
        kinds = self._cued(before[-1]) if before else set()
        if not kinds & {"talk", "bribe", "threat", "lie", "violence"}:
            return ""
        name = re.match(r"(?:[A-Z][\w-]+(?: |$))+", " ".join(self._typed[at : at + 3]))
        return name[0].strip() if name else ""

    @cached_property
    def _kinds(self) -> dict[str, float]:
        """The first kind that is spoken of counts most, since it is most often the verb."""
        found = dict.fromkeys(kind for word in self._words for kind in sorted(self._cued(word)))
        return {kind: 0.2 if rank else 1 for rank, kind in enumerate(found)}

    def _cued(self, word: str) -> set[str]:
        stems = {word, *(word.removesuffix(ending) for ending in _ENDINGS)}
        stems |= {re.sub(r"ing$", "e", word), re.sub(r"ie[sd]$", "y", word)}
        stems.add(re.sub(r"(.)\1(ed|ing)$", r"\1", word))
        return {kind for kind, words in self._cues if stems & words}

    @cached_property
    def _cues(self) -> list[tuple[str, set[str]]]:
        return [(c.cells["when"], set(c.cells["words"].split())) for c in self._shelf.deck("cue")]
