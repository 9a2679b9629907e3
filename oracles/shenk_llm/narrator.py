"""Narrating one passage. Each sentence is checked before it is shown, and is never taken back."""

import re
from collections.abc import Callable, Iterable

from shenk import FADE, Passage, Style, fold, keywords, restates, sentences
from shenk_llm import honesty_patterns
from shenk_llm.honesty import HonestyCheck
from shenk_llm.knowledge import Knowledge
from shenk_llm.style import sentences_for

SENTENCE_LENGTH = 110  # characters, in typical prose
MOST_OVERRUN = 3  # cut off a reply at this many times the length asked for
RECENT_EVENTS = 30  # a sentence from one of these is not shown again


class Narration:
    def __init__(self, passage: Passage, known: Knowledge, stream: Callable[[str], None]) -> None:
        self._stream = stream
        self.in_story = passage.key != "ask"
        style = Style.of(known.world)
        self._wanted = sentences_for(passage, style) if self.in_story else 12
        self._honesty = HonestyCheck(
            safety=known.safety,
            in_story=self.in_story,
            names=[name for one in known.characters for name in (one.name, one.short)],
            said=known.said,
            draft=passage.brief if passage.improvise else f"{passage.suggestion} {passage.brief}",
            outcome=passage.outcome,
            averted=passage.averted,
            statistics=known.statistics,
            english=style.english,
        )
        recent = () if passage.key == "retell" else known.past[-RECENT_EVENTS:]
        told = (event.text for event in recent if event.kind in ("scene", "narration"))
        self._shown = {fold(one) for text in told for one in sentences(text)}
        self.told = self.fault = ""

    @property
    def sentences_left(self) -> int:
        """How many more sentences are wanted."""
        return max(2, self._wanted - len(sentences(self.told)))

    def show_reply(self, reply: Iterable[str]) -> None:
        """Show a reply's sentences, up to the first faulty one.

        The honesty check can be wrong, so a second try skips one doubtful sentence and goes on.
        """
        self.fault = self._show_until_fault(reply) or ("" if self.told else "nothing")

    def _show_until_fault(self, reply: Iterable[str]) -> str:
        gap = " "  # between the end of one try and the start of the next
        may_skip = bool(self.fault)
        for count, sentence in enumerate(reply, 1):
            if self.in_story and honesty_patterns.NOT_STORY.match(sentence):
                if self.told:
                    break
            elif fault := self._honesty.fault(sentence, first=not self.told):
                if fault == "veil" and not self.told.endswith(FADE):
                    self._show(f" {FADE}")
                if not (may_skip and fault in ("acts", "outcome")):
                    return fault
                may_skip = False
            elif not (self.in_story and self._repeats(sentence)):
                self._show(sentence if sentence[0].isspace() else gap + sentence)
                gap = ""
            most = MOST_OVERRUN * self._wanted
            if count > 2 * most or (count > most and len(self.told) > SENTENCE_LENGTH * most):
                break
        return ""

    def _repeats(self, sentence: str) -> bool:
        if len(keywords(sentence)) < 3:
            return len(sentence) > 8 and fold(sentence) in map(fold, sentences(self.told))
        return fold(sentence) in self._shown or any(
            restates(told, sentence) for told in sentences(self.told)
        )

    def _show(self, text: str) -> None:
        if text := re.sub(r"\s*\n\s*\n\s*", "\n\n", text if self.told else text.lstrip()):
            self.told += text
            self._stream(text)
