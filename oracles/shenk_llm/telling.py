"""One passage of prose, screened and shown a sentence at a time, and the notes that follow it."""

import re
from collections.abc import Callable, Iterable, Iterator

from shenk import Note, Passage, ShenkError, fold, keywords, restates, sentences
from shenk_llm.screen import Screen

LONGEST_SPEECH, LONGEST_NOTES = 600, 1500
_KINDS = "person|place|fact|thread|settled|summary|close"
_NOTES = re.compile(rf"(?m)[\s*#_-]*\bNOTES\b|^\W*(?i:notes?\W*$|(notes?|{_KINDS})\W*:)")
_NOTE = re.compile(rf"(?im)^(?:\W|notes?\b)*({_KINDS})\W*:[ *]*(\S.*)$")
_LABEL = re.compile(r"(?i)\A\W*(retold|passage|narration|gm|game master|answer|reply)\W*:\W*?\s+")
_OVER = re.compile(
    r"(?i)\W*((so,? )?what (do|will|would) you( like to| want to)? (do|say)|(task|draft):)"
    r"|\s*(#|>|--)"
)
_FINISHED = re.compile(r"[.!?…—\u3002\uff01\uff1f\u0964\u061f][\"”’')*_»」』]*\s*\Z")


class Telling:
    """`told` has been shown, and stands. `notes` is the rest of the last reply."""

    def __init__(
        self, passage: Passage, screen: Screen, stream: Callable[[str], None], wanted: int
    ) -> None:
        self.passage, self.wanted, self.told, self.notes = passage, wanted, "", ""
        self.whole = False  # the prose is over, so nothing that fails now can spoil it
        self.screen, self._stream = screen, stream

    def hear(self, growing: Iterable[str], stopped: Callable[[], bool]) -> str:
        """Show a reply up to its first faulty sentence. Returns the fault, if there is one."""
        for heard, sentence in enumerate(self._sentences(growing, stopped), 1):
            if _OVER.match(sentence):
                if self.told:
                    break
            elif fault := self.screen.fault(sentence, first=not self.told):
                return fault
            elif not any(restates(told, sentence) for told in sentences(self.told)):
                self.show(sentence if sentence[0].isspace() else f" {sentence}")
            if heard > 1.3 * self.wanted + 1 and not self.whole:  # it has begun to ramble
                break
        return ""

    def show(self, text: str) -> None:
        text = re.sub(r"\s*\n\s*", "\n\n", text if self.told else text.lstrip())
        if text:
            self.told += text
            self._stream(text)

    def missed(self) -> str:
        """The paragraphs of the draft that a telling of the others has all but left out."""
        said, paragraphs = keywords(self.told), self.passage.suggestion.split("\n\n")
        missed = [p for p in paragraphs if 6 * len(keywords(p) & said) < len(keywords(p)) - 3]
        return "".join(f"\n\n{paragraph}" for paragraph in missed if missed != paragraphs)

    def proposals(self, last_scene: str) -> Iterator[Note]:
        """A note must be borne out by what was told, or it would put a guess on the record."""
        for kind, text in _NOTE.findall(self.notes):
            kind, text = kind.lower(), text.strip()
            name, *about = re.split(r" *[,:(—–] *| - ", text, maxsplit=1)
            if kind in ("person", "place"):
                if about and name in self.told and name != name.lower():
                    yield Note(kind, about[0].rstrip(".)"), name)
            elif kind == "close":
                yield from [Note(kind)] * (fold(text).startswith("yes") and self.passage.improvise)
            elif kind == "settled" or _borne_out(
                text, last_scene if kind == "summary" else self.told
            ):
                yield Note(kind, text)

    def _sentences(self, growing: Iterable[str], stopped: Callable[[], bool]) -> Iterator[str]:
        done, parts = 0, [""]
        for text in growing:
            if (
                re.match(r"\{|\[\s*[{\"]|```|<[!?a-zA-Z]{4}", text)
                and "<think"[: len(text)] != text[:6]
            ):
                raise ShenkError("The model sent data, not prose. Check that it is a chat model.")
            cut = _NOTES.search(text)
            if not cut and re.search(r"\n\W*(N|NO|NOT|NOTE)?\Z", text):
                continue  # the prose may be over
            self.whole, self.notes = bool(cut), text[cut.start() :] if cut else ""
            prose = _LABEL.sub("", text[: cut.start() if cut else None].replace("**", ""))
            parts = speeches(prose.rstrip()) or [""]
            if len(parts[-1]) > 2 * LONGEST_SPEECH:
                raise ShenkError("The model would not finish a sentence. Try another with /model.")
            ready = len(parts) - (not cut)
            yield from filter(str.strip, parts[done:ready])
            done = max(done, ready)
            lines = [line for line in self.notes.split("\n")[:-1] if line.strip()][1:]
            if len(self.notes) > LONGEST_NOTES or not all(map(_NOTE.match, lines)):
                self.notes = self.notes.rpartition("\n")[0]
                return
        if parts[done:] and not (_FINISHED.search(parts[-1]) or stopped()):
            raise ShenkError("The model's reply broke off. If that keeps on, check its server.")
        yield from filter(str.strip, parts[done:])


def speeches(text: str) -> list[str]:
    """Sentences, with a speech kept whole: who says it is often known only at its end."""
    parts: list[str] = []
    for sentence in sentences(text):
        last = parts[-1] if parts else ""
        unclosed = last.count('"') % 2 or last.count("“") > last.count("”")
        if unclosed and "\n" not in sentence and len(last) < LONGEST_SPEECH:
            parts[-1] += sentence
        else:
            parts.append(sentence)
    return parts


def _borne_out(note: str, text: str) -> bool:
    words = keywords(note)
    return len(words) > 1 and 2 * len(words & keywords(text)) >= len(words)
