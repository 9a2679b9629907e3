"""What can be told, with no model, from the words in which a GM describes a situation."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from shenk import fold
from shenk_tables.decks import DeckRow, Decks

MATCH, OWN_PART, STORY, UNASKED, MISMATCH = 250, 3, 2, 0.02, 1e-6
"""How much likelier a row is for its `when`, and for a slot that the situation or story fills."""
PARTS = frozenset({"who", "thing", "where", "aim"})

_OWNERS = {"my", "our", "their", "his", "her", "your"}
_ARTICLES = {"the", "a", "an", "some", "this", "two", "three", "four", "several"} | _OWNERS
_ENDINGS = (("(s|d|ing)$", ""), ("(es|ed)$", ""), ("ing$", "e"), (r"(.)\1(ed|ing)$", r"\1"))
_PLURALS = (("s$", ""), ("es$", ""), ("ie[sd]$", "y"), ("ves$", "f"), ("men$", "man"))
_AT_PEOPLE = {"talk", "bribe", "threat", "lie", "violence", "care", "captive", "tail", "pursue"}
_TOWARDS = {"to", "with", "past", "at", "on", "from", "against", "down", "off", "up"}
_WITHIN = {"in", "at", "inside", "into", "through", "across", "around", "outside"}
_SUFFERED = dict.fromkeys(("talk", "bribe", "threat", "lie"), "pressed") | {"captive": "held"}
_SUFFERED |= dict.fromkeys(("pursue", "tail", "watch", "wait", "seek"), "flee")
_SUFFERED |= dict.fromkeys(("theft", "steal"), "robbed")
"""What a kind of situation becomes when it is done to the players."""
_EITHER_WAY = {"violence", "chase", "danger", "disaster", "trapped", "uncanny", "astray", "held"}
_WE, _BEING = r"\b(they|we|i|party|players|pcs)\b", r"(\b(are|is|am|being|been|gets?|got)|'re|'m)$"
_US = r"(?:us|me|them|the (?:party|players|pcs|group|crew|team))\b"
_SILENT = r"\b(dead|late|drowned|murdered|slain|unconscious|sleeping|missing|bound|tied|gagged)\b"
_ASIDES = r"^(?:after|while|having|as|when)\b[^,]*,| (?:while|who|which|because|before|until) .*"
_AIM_ENDS = r"[,.;:!?]| (?:and|but|so|after|when|as|without|that|to|for|in|at|on|with) "


class Phrase(NamedTuple):
    """A noun with the words before it. `end` is the noun's own place in the situation."""

    text: str = ""
    noun: str = ""
    end: int = 0


class SituationWords:
    def __init__(self, slots: Mapping[str, str], decks: Decks) -> None:
        self._decks, self._slots = decks, slots
        text = re.sub(r"\b(Dr|Mr|Mrs|Ms|Prof|Sgt|St)\.", r"\1", slots["situation"][:2000])
        self._text = re.sub(_ASIDES, "", text, flags=re.IGNORECASE).strip() or text
        self._typed = re.findall(r"\w[\w'’-]*|[.,;:!?]", self._text)
        self._words = [fold(word) for word in self._typed]

    @cached_property
    def parts(self) -> dict[str, str]:
        """Those of `PARTS` that it has. `who` and `thing` are what the first cue is aimed at."""
        target = self._phrase(self._target)
        found = {
            "who": "" if re.search(_SILENT, fold(target.text)) else self._who(target),
            "thing": target.text if self._is("things", target.noun) else "",
            "where": self._where(),
            "aim": self._aim(),
        }
        return {part: words for part, words in found.items() if words}

    def suits(self, card: DeckRow) -> float:
        """`offered`, among the slots, has the kinds of row that have been given already."""
        is_repeat = card.cells.get("kind") in self._slots.get("offered", "").split()
        if is_repeat or (self._words and card.slots & PARTS - self.parts.keys()):
            return MISMATCH
        weight: float = OWN_PART ** len(card.slots & self.parts.keys())
        weight *= STORY if card.slots & self._slots.keys() - PARTS else 1
        if not (when := set(card.cells.get("when", "").replace(",", " ").split())):
            return weight
        return weight * (MATCH if when & self._kinds else MISMATCH if self._words else UNASKED)

    def _who(self, target: Phrase) -> str:
        if role := self._is("people", target.noun):
            is_ours = self._words[self._target] in _OWNERS
            text = target.text.replace("the", "your", 1) if is_ours else target.text
            return text if role == target.noun else f"one of {text}"
        rest, named = " ".join(self._typed[self._target :]), self._slots.get("who", "")
        if named and f"{fold(rest)} ".startswith(f"{fold(named)} "):
            return named
        name = re.match(r"(?:[A-Z][\w-]+(?:['’][A-Z]\w+)?(?: |$))+(?![A-Z]\w)", rest)
        is_person = self._kinds & _AT_PEOPLE and not self._is("places", target.noun)
        return name[0].strip() if name and is_person else ""

    def _where(self) -> str:
        starts = (at + 1 for at, word in enumerate(self._words) if word in _WITHIN)
        phrases = map(self._phrase, (self._target, *starts))
        return next((one.text for one in phrases if self._is("places", one.noun)), "")

    def _aim(self) -> str:
        """What the players are doing, as it would follow "to"."""
        trying = re.search(r"\b(?:try|tries|trying) to (.+)", self._text)
        doing = re.match(r"(?i:they|we|i) (.+)", self._text) if self._cue[0] == 1 else None
        if not (said := trying or doing):
            return ""
        words = re.split(_AIM_ENDS, said[1])[0].split()
        if not 2 < len(words) < 9 or {"him", "his", "her", "them", "it", "us", "me"} & set(words):
            return ""
        is_verb = words[1] in _ARTICLES and not re.search("([^s]s|ed|ing)$", words[0])
        is_verb = is_verb and words[0] not in self._lists["joints"]
        return " ".join("your" if word in _OWNERS else word for word in words) if is_verb else ""

    def _phrase(self, start: int) -> Phrase:
        """The one that starts there. With no article, it has to be a plural or somebody's own."""
        first = start + (self._word(start) in _ARTICLES)
        end = first
        while end < first + 4 and self._carries_on(end, self._word(end - 1) * (end > first)):
            end += 1
        text, noun = " ".join(self._typed[first:end]), self._word(end - 1)
        if re.match(r"[A-Z]\w+['’]s ", text) and first == start:
            return Phrase(text, noun, end - 1)
        is_whole = text and (first > start or noun.endswith(("s", "men")))
        return Phrase(f"the {text}", noun, end - 1) if is_whole else Phrase()

    def _carries_on(self, at: int, before: str) -> bool:
        word = self._word(at)
        if not word[:1].isalnum() or word in self._lists["joints"] or word in _ARTICLES:
            return False
        if not (self._is("nouns", before) or re.fullmatch(_WE, before)):
            return True
        return not word.endswith(("ed", "ing", "ly", "s")) or self._is_noun(at)

    def _is_noun(self, at: int) -> bool:
        """For a word that follows a noun, as in "the palace guards" or "the thief guards it"."""
        word = self._word(at)
        return word.endswith("'s") or (at > 2 and bool(self._is("nouns", word)))

    @cached_property
    def _cue(self) -> tuple[int, set[str]]:
        """The place and kinds of the first, which is most often the verb. The longest is taken."""
        found = list(self._cues_in_turn())
        doing = (cue for cue in found if not self._may_be_a_noun(cue[0]))
        return next(doing, found[0] if found else (len(self._words), set()))

    def _may_be_a_noun(self, at: int) -> bool:
        """As in "wagon train" and "for opening day", where a verb elsewhere says more."""
        word, before = self._word(at), self._word(at - 1)
        if word.endswith("ing"):
            return before in ("for", "of") and self._carries_on(at + 1, "")
        is_bare = not word.endswith(("s", "ed"))
        is_after_a_noun = self._carries_on(at - 1, "") and self._typed[at - 1].islower()
        return bool(at) and is_bare and is_after_a_noun and not re.fullmatch(_WE, before)

    def _cues_in_turn(self) -> Iterator[tuple[int, set[str]]]:
        at = 0
        while at < len(self._words):
            before = self._word(at - 1)
            if self._words[at] in _ARTICLES and (phrase := self._phrase(at)).text:
                is_topic = before in ("of", "about", "for", "from", "after")
                at = phrase.end + bool(is_topic or self._is("nouns", phrase.noun))
                continue
            tails = ("-".join(["", *self._words[at + 1 : at + size]]) for size in (3, 2, 1))
            kinds = next(filter(None, (self._cued(at, tail) for tail in tails)), None)
            if kinds and not {before, self._word(at - 2)} & {"not", "without", "avoid"}:
                yield at, kinds
            at += 1

    @cached_property
    def _target(self) -> int:
        at, second = self._cue[0], self._word(self._cue[0] + 1)
        at += 1 + (second not in _ARTICLES and bool(self._cued(at, f"-{second}")))
        at += self._word(at) in _TOWARDS
        return at + 2 * (self._words[at : at + 2] == ["one", "of"])

    @cached_property
    def _kinds(self) -> set[str]:
        """With somebody else as the subject, most kinds are turned round or no longer hold."""
        at, kinds = self._cue
        before, after = " ".join(self._words[:at]), " ".join(self._words[self._target :])
        subject, is_ours = self._phrase(0), re.search(_WE, before)
        role = "" if is_ours or subject.end >= at else self._is("people", subject.noun)
        is_passive = re.search(_BEING, before) and self._word(at).endswith(("ed", "en"))
        is_at_us = before and not is_ours and re.match(_US, after)
        is_extra = role and (self._words[0] in ("a", "an") or before.endswith(" are"))
        if is_at_us or (is_passive and not role):
            return {_SUFFERED.get(kind, kind) for kind in kinds}
        return kinds & _EITHER_WAY if is_passive or is_extra else kinds

    def _cued(self, at: int, tail: str) -> set[str]:
        word = self._word(at)
        stems = {word, *(re.sub(*ending, word) for ending in _ENDINGS + _PLURALS)}
        return {kind for stem in stems for kind in self._cues.get(stem + tail, ())}

    @cached_property
    def _cues(self) -> dict[str, list[str]]:
        cues: dict[str, list[str]] = {}
        for card in self._decks.deck("cue"):
            for word in card.cells["words"].split():
                cues.setdefault(word, []).extend(card.cells["when"].split())
        return cues

    @cached_property
    def _lists(self) -> dict[str, set[str]]:
        lists = {
            name: {w for card in self._decks.deck(f"cue/{name}") for w in card.row.text.split()}
            for name in ("people", "places", "things", "joints")
        }
        return lists | {"nouns": lists["people"] | lists["places"] | lists["things"]}

    def _is(self, name: str, word: str) -> str:
        """The word in the singular, if it is in that list."""
        forms = (word, *(re.sub(*ending, word) for ending in _PLURALS))
        return next((form for form in forms if form in self._lists[name]), "")

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else ""
