"""Lines, veils and the X-card: what the players do not want in the story."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from shenk.core.events import Event
from shenk.core.state import Singleton, World
from shenk.core.style import Style
from shenk.core.text import fold, keywords, restates, sentences

FADE = "[The story looks away.]"
MASK = "[…]"
_WORD = re.compile(r"[^\W\d_]+")
_NATIVE_NAMES = {
    "deutsch": "german", "francais": "french", "espanol": "spanish", "italiano": "italian",
    "portugues": "portuguese", "nederlands": "dutch", "svenska": "swedish", "dansk": "danish",
    "norsk": "norwegian", "suomi": "finnish", "polski": "polish", fold("русский"): "russian",
}  # fmt: skip
_FILLER = {
    *("a", "about", "against", "an", "any", "anything", "at", "being", "by", "depictions"),
    *("descriptions", "detailed", "explicit", "for", "graphic", "in", "involving", "no", "of"),
    *("on", "the", "to", "towards", "with"),
}


class Safety(Singleton):
    """The players' limits: `lines` never come up, `veils` stay unseen, `struck` was X-carded."""

    collection = "_safety"
    lines: list[str] = []
    veils: list[str] = []
    struck: list[str] = []
    language: str = ""  # the story's language, filled in by `of`

    @classmethod
    def of(cls, world: World) -> Self:
        """Return the campaign's limits, for reading only."""
        safety = super().of(world)
        if safety.lines or safety.veils:
            return replace(safety, language=Style.of(world).language)
        return safety

    @property
    def any(self) -> bool:
        """Whether there is any line, veil or struck text."""
        return bool(self.lines or self.veils or self.struck)

    def crosses(self, sentence: str) -> bool:
        """Whether a sentence touches a line, or repeats something that was struck."""
        return _touches_topic(sentence, (*self.lines,), self.language) or self._is_struck(sentence)

    def _is_struck(self, sentence: str) -> bool:
        if sentence.strip() in self.struck:
            return True
        is_comparable = self.struck and len(keywords(sentence)) > 2
        return bool(is_comparable) and any(restates(struck, sentence) for struck in self.struck)

    def bars(self, sentence: str) -> bool:
        """Whether a sentence `crosses` or touches a veil, which random tables must also avoid."""
        return self.crosses(sentence) or _touches_topic(sentence, (*self.veils,), self.language)

    def fade(self, text: str) -> str:
        """Replace each run of barred sentences with one `FADE` mark."""
        return _fade_sentences(text, self.bars) if self.any else text

    def mask(self, text: str) -> str:
        """Fade barred sentences, but mask only the barred words in names, headings and figures."""
        if not self.any:
            return text
        parts = (
            one if _is_sentence(one) and not re.search(r"\d", one) else _WORD.sub(self._masked, one)
            for one in sentences(text)
        )
        return self.fade("".join(parts))

    def screened(self, event: Event) -> Event:
        """Mask all the text of an event, unless it is the player's own words."""
        if not self.any or event.kind in ("player", "said", "note"):
            return event
        rows = [list(map(self.mask, row)) for row in event.rows]
        return Event(event.kind, self.mask(event.text), rows, list(map(self.mask, event.why)))

    def masked_state(self, value: Any, field: str = "") -> Any:
        """Mask the names and prose in saved data. Ids, which have no spaces, are left alone."""
        if isinstance(value, dict):
            return {key: self.masked_state(part, key) for key, part in value.items()}
        if isinstance(value, list):
            return [self.masked_state(part, field) for part in value]
        is_words = isinstance(value, str) and (" " in value or field in ("name", "aliases"))
        return self.mask(value) if is_words else value

    def _masked(self, word: re.Match[str]) -> str:
        return MASK if self.bars(word[0]) else word[0]

    def without_struck(self, text: str) -> str:
        """Fade the sentences that were struck. Names and ids are left alone."""
        is_prose = text.count(" ") > 4 or _is_sentence(text)
        return _fade_sentences(text, self._is_struck) if is_prose or text in self.struck else text


def _is_sentence(text: str) -> bool:
    return " " in text.strip() and text.rstrip('"”’) ')[-1:] in ".!?…"


def _fade_sentences(text: str, is_barred: Callable[[str], bool]) -> str:
    kept: list[str] = []
    for sentence in sentences(text):
        if not is_barred(sentence):
            kept.append(sentence)
        elif not (kept and kept[-1].endswith(FADE)):
            kept.append(sentence.removesuffix(sentence.lstrip()) + FADE)
    return "".join(kept)


@lru_cache(maxsize=20_000)
def _touches_topic(sentence: str, topics: tuple[str, ...], language: str) -> bool:
    folded = fold(sentence) if topics else ""
    if any(all(part.search(folded) for part in _topic_patterns(topic)) for topic in topics):
        return True
    if not (topics and language and (stem := _stemmer(language))):
        return False
    for form in (str.lower, fold):  # a stemmer needs the accents, and a player may leave them off
        stems = set(stem(_WORD.findall(form(sentence))))
        # The words between the first and the last are taken for "to", "gegen" and the like.
        wanted = (stem(_WORD.findall(form(topic))) for topic in topics)
        if any(words and {words[0], words[-1]} <= stems for words in wanted):
            return True
    return False


@cache
def _stemmer(language: str) -> Callable[[list[str]], list[str]] | None:
    """Find a stemmer by a language's English or native name. English itself needs none."""
    if "english" in (named := fold(language)):
        return None
    import snowballstemmer  # imported late, since most campaigns never need it

    names = {name: name for name in snowballstemmer.algorithms()} | _NATIVE_NAMES
    found = next((names[word] for word in _WORD.findall(named) if word in names), None)
    return snowballstemmer.stemmer(found).stemWords if found else None


@cache
def _topic_patterns(topic: str) -> list[re.Pattern[str]]:
    """The patterns that must all match one sentence: for "harm to children", harm and child."""
    words = [word for word in re.findall(r"[\w-]+", fold(topic)) if word not in _FILLER]
    whole = [phrase for phrase in (fold(topic), " ".join(words)) if _related(phrase)]
    return [
        re.compile("|".join(map(_inflections, sorted(_bases(word) | _related(word)))))
        for word in whole[:1] or words or [fold(topic)]
    ]


def _related(word: str) -> set[str]:
    return {kin for names, words in _topics() if names & _bases(word) for kin in names | words}


def _bases(word: str) -> set[str]:
    endings = {"s": "", "ies": "y", "ves": "f", "ives": "ife", "ing": "", "ed": ""}
    cut = (word[: -len(end)] + new for end, new in endings.items() if word.endswith(end))
    return {word, *(base for base in cut if len(base) > 2)}


def _inflections(word: str) -> str:
    if not word.isascii():  # some scripts put no space between words
        return re.escape(word)
    if found := re.fullmatch(r"(.{2,}[alio])fe?", word):  # wolf, knife
        return rf"\b(?:{re.escape(word)}(?:s|e?d|ing)?|{re.escape(found[1])}ves)\b"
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
