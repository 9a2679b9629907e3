"""Parsing a GM's description of a situation by keywords, to choose rows that suit it."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from shenk import fold
from shenk_tables.decks import DeckRow, Decks

MATCH, MISMATCH, NO_SITUATION = 250, 1e-6, 0.02  # a row's weight, by whether its `when` fits
SITUATION_SLOT, STORY_SLOT = 3, 2  # and for using a slot that the situation or the story fills
PARTS = frozenset({"who", "thing", "where", "aim"})

_OWNERS = {"my", "our", "their", "his", "her", "your"}
_ARTICLES = {"the", "a", "an", "some", "this", "two", "three", "four", "several"} | _OWNERS
_ENDINGS = (("(s|d|ing)$", ""), ("(es|ed)$", ""), ("ing$", "e"), (r"(.)\1(ed|ing)$", r"\1"))
_PLURALS = (("s$", ""), ("es$", ""), ("ie[sd]$", "y"), ("ves$", "f"), ("men$", "man"))
_AT_PEOPLE = {"talk", "bribe", "threat", "lie", "violence", "care", "captive", "tail", "pursue"}
_BEFORE_OBJECT = {"to", "with", "past", "at", "on", "from", "against", "down", "off", "up"}
_BEFORE_PLACE = {"in", "at", "inside", "into", "through", "across", "around", "outside"}
_PASSIVE = dict.fromkeys(("talk", "bribe", "threat", "lie"), "pressed") | {"captive": "held"}
_PASSIVE |= dict.fromkeys(("pursue", "tail", "watch", "wait", "seek"), "flee")
_PASSIVE |= dict.fromkeys(("theft", "steal"), "robbed")
"""What a kind of situation becomes when it is done to the players."""
_ANY_SUBJECT = {"violence", "chase", "danger", "disaster", "trapped", "uncanny", "astray", "held"}
_WE = r"\b(they|we|i|party|players|pcs)\b"
_AUXILIARY = r"(\b(are|is|am|being|been|gets?|got)|'re|'m)$"
_US = r"(?:us|me|them|the (?:party|players|pcs|group|crew|team))\b"
_SILENT = r"\b(dead|late|drowned|murdered|slain|unconscious|sleeping|missing|bound|tied|gagged)\b"
_ASIDES = r"^(?:after|while|having|as|when)\b[^,]*,| (?:while|who|which|because|before|until) .*"
_AIM_ENDS = r"[,.;:!?]| (?:and|but|so|after|when|as|without|that|to|for|in|at|on|with) "


class Phrase(NamedTuple):
    """A noun phrase. `end` is the noun's index among the situation's words."""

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
        """The slots that the situation fills. `who` and `thing` are the main cue's object."""
        target = self._phrase(self._object_at)
        found = {
            "who": "" if re.search(_SILENT, fold(target.text)) else self._who(target),
            "thing": target.text if self._lookup("things", target.noun) else "",
            "where": self._where(),
            "aim": self._aim(),
        }
        return {part: words for part, words in found.items() if words}

    def weight_for(self, deck_row: DeckRow) -> float:
        """How well a row suits the situation. Kinds listed in the `offered` slot are avoided."""
        is_repeat = deck_row.cells.get("kind") in self._slots.get("offered", "").split()
        if is_repeat or (self._words and deck_row.slots & PARTS - self.parts.keys()):
            return MISMATCH
        weight: float = SITUATION_SLOT ** len(deck_row.slots & self.parts.keys())
        weight *= STORY_SLOT if deck_row.slots & self._slots.keys() - PARTS else 1
        if not (when := set(deck_row.cells.get("when", "").replace(",", " ").split())):
            return weight
        return weight * (MATCH if when & self._kinds else MISMATCH if self._words else NO_SITUATION)

    def _who(self, target: Phrase) -> str:
        if role := self._lookup("people", target.noun):
            is_ours = self._words[self._object_at] in _OWNERS
            text = target.text.replace("the", "your", 1) if is_ours else target.text
            return text if role == target.noun else f"one of {text}"
        rest, named = " ".join(self._typed[self._object_at :]), self._slots.get("who", "")
        if named and f"{fold(rest)} ".startswith(f"{fold(named)} "):
            return named
        name = re.match(r"(?:[A-Z][\w-]+(?:['’][A-Z]\w+)?(?: |$))+(?![A-Z]\w)", rest)
        is_person = self._kinds & _AT_PEOPLE and not self._lookup("places", target.noun)
        return name[0].strip() if name and is_person else ""

    def _where(self) -> str:
        starts = (at + 1 for at, word in enumerate(self._words) if word in _BEFORE_PLACE)
        phrases = map(self._phrase, (self._object_at, *starts))
        return next((one.text for one in phrases if self._lookup("places", one.noun)), "")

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
        """The noun phrase at `start`. Without an article it must be a plural or a possessive."""
        first = start + (self._word(start) in _ARTICLES)
        end = first
        while end < first + 4 and self._in_phrase(end, self._word(end - 1) if end > first else ""):
            end += 1
        text, noun = " ".join(self._typed[first:end]), self._word(end - 1)
        if re.match(r"[A-Z]\w+['’]s ", text) and first == start:
            return Phrase(text, noun, end - 1)
        is_whole = text and (first > start or noun.endswith(("s", "men")))
        return Phrase(f"the {text}", noun, end - 1) if is_whole else Phrase()

    def _in_phrase(self, at: int, before: str) -> bool:
        word = self._word(at)
        if not word[:1].isalnum() or word in self._lists["joints"] or word in _ARTICLES:
            return False
        if not (self._lookup("nouns", before) or re.fullmatch(_WE, before)):
            return True
        return not word.endswith(("ed", "ing", "ly", "s")) or self._is_noun(at)

    def _is_noun(self, at: int) -> bool:
        """Whether a word after a noun is one too: "the palace guards", not "he guards it"."""
        word = self._word(at)
        return word.endswith("'s") or (at > 2 and bool(self._lookup("nouns", word)))

    @cached_property
    def _cue(self) -> tuple[int, set[str]]:
        """The index and kinds of the main cue: the first that looks like a verb, if any does."""
        found = list(self._find_cues())
        doing = (cue for cue in found if not self._may_be_a_noun(cue[0]))
        return next(doing, found[0] if found else (len(self._words), set()))

    def _may_be_a_noun(self, at: int) -> bool:
        """Whether a cue word may be a noun here, as in "wagon train" or "for opening day"."""
        word, before = self._word(at), self._word(at - 1)
        if word.endswith("ing"):
            return before in ("for", "of") and self._in_phrase(at + 1, "")
        is_bare = not word.endswith(("s", "ed"))
        is_after_a_noun = self._in_phrase(at - 1, "") and self._typed[at - 1].islower()
        return bool(at) and is_bare and is_after_a_noun and not re.fullmatch(_WE, before)

    def _find_cues(self) -> Iterator[tuple[int, set[str]]]:
        at = 0
        while at < len(self._words):
            before = self._word(at - 1)
            if self._words[at] in _ARTICLES and (phrase := self._phrase(at)).text:
                is_topic = before in ("of", "about", "for", "from", "after")
                at = phrase.end + bool(is_topic or self._lookup("nouns", phrase.noun))
                continue
            tails = ("-".join(["", *self._words[at + 1 : at + size]]) for size in (3, 2, 1))
            kinds = next(filter(None, (self._kinds_at(at, tail) for tail in tails)), None)
            if kinds and not {before, self._word(at - 2)} & {"not", "without", "avoid"}:
                yield at, kinds
            at += 1

    @cached_property
    def _object_at(self) -> int:
        at, second = self._cue[0], self._word(self._cue[0] + 1)
        at += 1 + (second not in _ARTICLES and bool(self._kinds_at(at, f"-{second}")))
        at += self._word(at) in _BEFORE_OBJECT
        return at + 2 if self._words[at : at + 2] == ["one", "of"] else at

    @cached_property
    def _kinds(self) -> set[str]:
        """The main cue's kinds, reversed or dropped if the players are not the ones acting."""
        at, kinds = self._cue
        before, after = " ".join(self._words[:at]), " ".join(self._words[self._object_at :])
        subject, is_ours = self._phrase(0), re.search(_WE, before)
        role = "" if is_ours or subject.end >= at else self._lookup("people", subject.noun)
        is_passive = re.search(_AUXILIARY, before) and self._word(at).endswith(("ed", "en"))
        is_at_us = before and not is_ours and re.match(_US, after)
        is_bystander = role and (self._words[0] in ("a", "an") or before.endswith(" are"))
        if is_at_us or (is_passive and not role):
            return {_PASSIVE.get(kind, kind) for kind in kinds}
        return kinds & _ANY_SUBJECT if is_passive or is_bystander else kinds

    def _kinds_at(self, at: int, tail: str) -> set[str]:
        word = self._word(at)
        stems = {word, *(re.sub(*ending, word) for ending in _ENDINGS + _PLURALS)}
        return {kind for stem in stems for kind in self._kinds_by_cue.get(stem + tail, ())}

    @cached_property
    def _kinds_by_cue(self) -> dict[str, list[str]]:
        cues: dict[str, list[str]] = {}
        for one in self._decks.deck("cue"):
            for word in one.cells["words"].split():
                cues.setdefault(word, []).extend(one.cells["when"].split())
        return cues

    @cached_property
    def _lists(self) -> dict[str, set[str]]:
        lists = {
            name: {w for one in self._decks.deck(f"cue/{name}") for w in one.row.text.split()}
            for name in ("people", "places", "things", "joints")
        }
        return lists | {"nouns": lists["people"] | lists["places"] | lists["things"]}

    def _lookup(self, name: str, word: str) -> str:
        """The word's singular if it is in the word list `name`, or else ""."""
        forms = (word, *(re.sub(*ending, word) for ending in _PLURALS))
        return next((form for form in forms if form in self._lists[name]), "")

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else ""
