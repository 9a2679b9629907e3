"""Telling one passage: each sentence is screened and then shown, and what is shown stands."""

import re
from collections.abc import Callable, Iterator

from shenk import Note, Passage, ShenkError, fold, keywords, restates, sentences
from shenk_llm import telltales
from shenk_llm.knowledge import Knowledge
from shenk_llm.replies import Reply
from shenk_llm.screen import Screen
from shenk_llm.style import Style

SENTENCE = 110  # characters, in the usual run of prose


class Telling:
    def __init__(self, passage: Passage, known: Knowledge, stream: Callable[[str], None]) -> None:
        self.passage, self._known, self._stream = passage, known, stream
        self.in_story = passage.key != "ask"
        self._style = Style.of(known.world)
        self._wanted = self._style.sentences(passage) if self.in_story else 12
        self._screen = Screen(
            safety=known.safety,
            in_story=self.in_story,
            names=[name for one in known.characters for name in (one.name, one.short)],
            said=known.said * (not passage.opens_scene),
            draft=passage.suggestion,
            outcome=passage.outcome,
            averted=passage.averted,
            statistics=re.findall(r"([A-Z]\w+)[ -]\d", known.game.status(known.world)),
            english=self._style.english,
        )
        self.told = self.fault = ""
        self._notes: list[Note] = []

    @property
    def untold(self) -> str:
        return self.passage.untold(self.told)

    @property
    def owed(self) -> int:
        """How many more sentences are wanted."""
        return max(bool(self.untold), self._wanted - len(sentences(self.told)))

    def hear(self, reply: Reply) -> None:
        """Show a reply, up to its first faulty sentence."""
        try:
            self.fault = self._show_until_fault(reply)
        except (ShenkError, KeyboardInterrupt):
            if not (reply.whole and self.told):
                raise
            self.fault = ""
        self._notes = [] if self.fault else list(reply.notes())

    def finish(self) -> None:
        """Make up from the draft whatever the model has failed to tell."""
        if self.fault or not self.told:
            self._show(self.untold)
        elif self._style.english and not self.passage.improvise and self.passage.key != "retell":
            self._show(self._missed())

    def _missed(self) -> str:
        """A small model tends to pick at a draft and wander off, which would lose the plot."""
        said, draft = keywords(self.told), self.passage.suggestion
        if len(said & keywords(draft)) < 2:  # it has told something else, which is allowed
            return ""
        thin = (
            p for p in draft.split("\n\n") if 4 * len(keywords(p) & said) < len(keywords(p)) - 3
        )
        return "".join(f"\n\n{paragraph}" for paragraph in thin)

    def proposals(self) -> Iterator[Note]:
        """A note must be borne out by what was told, or it would put a guess on the record."""
        known = self._known
        last_scene = known.past[slice(*known.headings[-2:])] if len(known.headings) > 1 else ()
        for note in self._notes:
            match note.kind:
                case "person" | "place":
                    sound = note.name in self.told and not note.name.islower()
                case "close":
                    sound = fold(note.text).startswith("yes") and self.passage.improvise
                case "summary":
                    sound = _bears_out(" ".join(map(known.line, last_scene)), note)
                case _:
                    sound = note.kind == "settled" or _bears_out(self.told, note)
            if sound and self._screen.fault(note.text) != "numbers":
                yield note

    def _show_until_fault(self, reply: Reply) -> str:
        gap = " "  # between the end of one try and the start of the next
        for heard, sentence in enumerate(reply, 1):
            if self.in_story and telltales.NO_STORY.match(sentence):
                if self.told:
                    break
            elif fault := self._screen.fault(sentence, first=not self.told):
                return fault
            elif not (self.in_story and self._repeats(sentence)):
                self._show(gap * (not sentence[0].isspace()) + sentence)
                gap = ""
            many = len(sentences(self.told)) > 1.3 * self._wanted + 1
            long = many and len(self.told) > SENTENCE * self._wanted
            if (long or heard > 4 * self._wanted + 4) and not reply.whole:  # it is rambling
                break
        return ""

    def _repeats(self, sentence: str) -> bool:
        if len(keywords(sentence)) < 3:
            return fold(sentence) in map(fold, sentences(self.told))
        return any(restates(told, sentence) for told in sentences(self.told))

    def _show(self, text: str) -> None:
        if text := re.sub(r"\s*\n\s*\n\s*", "\n\n", text if self.told else text.lstrip()):
            self.told += text
            self._stream(text)


def _bears_out(text: str, note: Note) -> bool:
    words = keywords(note.text)
    return len(words) > 1 + (note.kind != "fact") and 2 * len(words & keywords(text)) >= len(words)
