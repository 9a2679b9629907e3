"""Lines, veils and the X-card: what the players do not want in the story."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from shenk.core.state import Singleton
from shenk.core.text import fold, keywords, restates, sentences

FADE = "[The story looks away.]"
_FILLER = {
    *("a", "about", "against", "an", "any", "anything", "at", "being", "by", "depictions"),
    *("descriptions", "detailed", "explicit", "for", "graphic", "in", "involving", "no", "of"),
    *("on", "the", "to", "towards", "with"),
}


class Safety(Singleton):
    """A line never comes up. A veil happens only out of sight. `struck` is what was X-carded."""

    collection = "_safety"
    lines: list[str] = []
    veils: list[str] = []
    struck: list[str] = []

    @property
    def any(self) -> bool:
        return bool(self.lines or self.veils or self.struck)

    def crosses(self, sentence: str) -> bool:
        """Whether it is over a line, or says again what was struck."""
        return _touches(sentence, tuple(self.lines)) or self._is_struck(sentence)

    def _is_struck(self, sentence: str) -> bool:
        if sentence.strip() in self.struck:
            return True
        telling = self.struck and len(keywords(sentence)) > 2
        return bool(telling) and any(restates(struck, sentence) for struck in self.struck)

    def bars(self, sentence: str) -> bool:
        """The tables cannot be discreet, so they keep clear of the veils as well."""
        return self.crosses(sentence) or _touches(sentence, tuple(self.veils))

    def fade(self, text: str) -> str:
        """The text, with one mark for each run of sentences that is barred."""
        return _faded(text, self.bars) if self.any else text

    def without_struck(self, text: str) -> str:
        """The same for what was struck. A name or an id is no sentence, and is left alone."""
        is_prose = text.count(" ") > 4 or (" " in text and text.rstrip('"”’)')[-1:] in ".!?…")
        return _faded(text, self._is_struck) if is_prose or text in self.struck else text


def _faded(text: str, is_barred: Callable[[str], bool]) -> str:
    kept: list[str] = []
    for sentence in sentences(text):
        if not is_barred(sentence):
            kept.append(sentence)
        elif not (kept and kept[-1].endswith(FADE)):
            kept.append(sentence.removesuffix(sentence.lstrip()) + FADE)
    return "".join(kept)


@lru_cache(maxsize=20_000)
def _touches(sentence: str, topics: tuple[str, ...]) -> bool:
    folded = fold(sentence) if topics else ""
    return any(all(part.search(folded) for part in _parts(topic)) for topic in topics)


@cache
def _parts(topic: str) -> list[re.Pattern[str]]:
    """What must all be in one sentence: for "harm to children", a harm and a child."""
    words = [word for word in re.findall(r"[\w-]+", fold(topic)) if word not in _FILLER]
    whole = [phrase for phrase in (fold(topic), " ".join(words)) if _kin(phrase)]
    return [
        re.compile("|".join(map(_inflected, sorted(_bases(word) | _kin(word)))))
        for word in whole[:1] or words or [fold(topic)]
    ]


def _kin(word: str) -> set[str]:
    return {kin for names, words in _topics() if names & _bases(word) for kin in names | words}


def _bases(word: str) -> set[str]:
    endings = {"s": "", "ies": "y", "ing": "", "ed": ""}
    cut = (word[: -len(end)] + new for end, new in endings.items() if word.endswith(end))
    return {word, *(base for base in cut if len(base) > 2)}


def _inflected(word: str) -> str:
    if not word.isascii():  # some scripts put no space between words
        return re.escape(word)
    stem, last = re.escape(word[:-1]), re.escape(word[-1:])
    endings = {"e": "e|es|ed|ing", "y": "y|ys|ies|ied|yed|ying"}
    return rf"\b{stem}(?:{endings.get(last, f'{last}(?:e?s|{last}?(?:ed|ing|y))?')})\b"


@cache
def _topics() -> list[tuple[set[str], set[str]]]:
    def listed(text: str) -> set[str]:
        return {word.strip() for word in text.split(",")}

    lines = Path(__file__).with_name("topics.txt").read_text("utf-8").splitlines()
    rows = (line.partition(":") for line in lines if line and not line.startswith("#"))
    return [(listed(names), listed(words)) for names, _, words in rows]
