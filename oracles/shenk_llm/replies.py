"""A reply in prose, taken apart as it arrives: its sentences, and the notes that follow them."""

import re
from collections.abc import Callable, Iterable, Iterator

from shenk import Note, ShenkError, sentences

LONGEST_SPEECH, LONGEST_NOTES = 600, 1500

_KINDS = "person|place|fact|thread|settled|summary|close"
_NOTES = re.compile(rf"(?m)(?:^\W*|(?<=[.!?\"”]) +)(?:NOTES\b|(?i:notes?\W*$|(?:{_KINDS})\W*:))")
_NOTES_BEGUN = re.compile(r"\n\W*(N|NO|NOT|NOTE)?\Z")
_NOTE = re.compile(rf"(?im)^(?:\W|notes?\b)*({_KINDS})\W*:[ *]*(\S.*)$")
_DATA = re.compile(r"\{|\[\s*[{\"]|```|<(?!thin)[!?a-zA-Z]{4}")
_LABEL = re.compile(r"(?i)\A\W*(retold|passage|narration|gm|game master|answer|reply)\W*:\W*?\s+")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+")
_FINISHED = re.compile(r"[.!?…—\u3002\uff01\uff1f\u0964\u061f][\"”’')_»」』]*\s*\Z")


class Reply:
    """`growing` gives the text so far. `stopped` says whether the server called it complete."""

    def __init__(self, growing: Iterable[str], stopped: Callable[[], bool]) -> None:
        self._growing, self._stopped = growing, stopped
        self._notes = ""
        self.whole = False  # the prose is over, so nothing that fails now can spoil it

    def __iter__(self) -> Iterator[str]:
        done, parts, notes = 0, [""], ""
        for text in self._growing:
            if _DATA.match(text):
                raise ShenkError("The model sent data, not prose. Check that it is a chat model.")
            cut = _NOTES.search(text)
            if not cut and _NOTES_BEGUN.search(text):
                continue
            prose, notes = (text[: cut.start()], text[cut.start() :]) if cut else (text, "")
            self.whole, self._notes = bool(cut), notes.rpartition("\n")[0]
            parts = speeches(_LABEL.sub("", _EMPHASIS.sub("", prose)).rstrip()) or [""]
            if len(parts[-1]) > 2 * LONGEST_SPEECH:
                raise ShenkError("The model would not finish a sentence. Try another with /model.")
            ready = len(parts) - (not cut)
            yield from filter(str.strip, parts[done:ready])
            done = max(done, ready)
            lines = list(filter(str.strip, self._notes.split("\n")))[1:]
            if len(notes) > LONGEST_NOTES or not all(map(_NOTE.match, lines)):  # it has run on
                return
        if parts[done:] and not (_FINISHED.search(parts[-1]) or self._stopped()):
            raise ShenkError("The model's reply broke off. If that keeps on, check its server.")
        self._notes = notes
        yield from filter(str.strip, parts[done:])

    def notes(self) -> Iterator[Note]:
        for kind, text in _NOTE.findall(self._notes):
            name, *about = re.split(r" *[,:(—–] *| - ", text.strip(), maxsplit=1)
            if (kind := kind.lower()) not in ("person", "place"):
                yield Note(kind, text.strip())
            elif about:
                yield Note(kind, about[0].rstrip(".)"), name.strip("*"))


def speeches(text: str) -> list[str]:
    """Sentences, with a speech kept whole: who says it is often known only at its end."""
    parts: list[str] = []
    for sentence in sentences(text):
        if parts and _is_open(parts[-1]) and "\n" not in sentence:
            parts[-1] += sentence
        else:
            parts.append(sentence)
    return parts


def _is_open(text: str) -> bool:
    opened = len(re.findall(r"“|(?<!\S)['‘](?=\w)", text))
    closed = len(re.findall(r"”|(?<=\S)['’](?!\w)", text))
    return len(text) < LONGEST_SPEECH and (text.count('"') % 2 == 1 or opened > closed)
