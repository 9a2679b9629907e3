"""The model in the GM's seat. It only ever proposes: the engine checks each answer."""

import time
from contextlib import closing
from typing import Any

from shenk import Briefing, Decision, Fitting, GameMaster, Passage, Seating, ShenkError, Text
from shenk_llm import choosing, fitting
from shenk_llm.client import Client
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory
from shenk_llm.models import Unreachable
from shenk_llm.prompting import Prompt, clip

PATIENCE = 2
FIRST_REST, LONGEST_REST = 2, 32  # minutes


class ModelGM(GameMaster):
    def __init__(self, seating: Seating) -> None:
        self._seating, self._client = seating, Client(seating)
        self.name = f"model {self._client.name}"
        self.memory = Memory(seating.budget)
        self._misses = 0
        self._resting_until = self._deadline = 0.0

    def check(self) -> None:
        self._client.load()

    def is_away(self) -> bool:
        return time.monotonic() < self._resting_until

    def takes(self, decision: Decision[Any]) -> bool:
        return super().takes(decision) and bool(choosing.fields_of(decision)) and not self.is_away()

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        try:
            self._client.load()
            self._deadline = time.monotonic() + self._seating.timeout
            answer: Any
            if isinstance(decision, Fitting):
                answer = self._fit(decision, Knowledge(briefing))
            elif isinstance(decision, Text) and not decision.longest:
                answer = self._tell(_passage(decision), briefing)
            else:
                answer = self._choose(decision, Knowledge(briefing))
        except Unreachable as error:
            self._misses += 1
            if self._misses < PATIENCE:
                raise
            minutes = min(LONGEST_REST, FIRST_REST * 2 ** (self._misses - PATIENCE))
            self._resting_until = time.monotonic() + 60 * minutes
            raise Unreachable(f"{error} It is left alone for {minutes} minutes.") from None
        self._misses = self._resting_until = 0
        return answer

    def prompt(self, decision: Decision[Any], briefing: Briefing) -> str:
        return str(self._advising(decision, Knowledge(briefing)))

    def _fit(self, lines: Fitting, known: Knowledge) -> list[str]:
        prompt = self._advising(lines, known)
        with closing(self._client.reply(prompt, None, self._deadline)) as growing:
            return fitting.answer(lines, growing, known.safety)

    def _advising(self, lines: Decision[Any], known: Knowledge) -> Prompt:
        return self._prompt(known, "oracle", lines, draft=" ".join(lines.suggestion))

    def _choose(self, decision: Decision[Any], known: Knowledge) -> Any:
        questions = choosing.questions(decision)
        draft = " ".join(question.draft for question in questions if not decision.improvise)
        prompt = self._prompt(known, "choice", decision, draft=draft, questions=questions)
        schema = choosing.schema(decision)
        with closing(self._client.reply(prompt, schema, self._deadline)) as growing:
            return choosing.answer(decision, growing, known.safety)

    def _tell(self, passage: Passage, briefing: Briefing) -> str:
        """A faulty sentence gets one more try from there, and then the draft."""
        from shenk_llm.replies import Reply
        from shenk_llm.telling import Telling  # its patterns would hold up the first prompt

        known = Knowledge(briefing)
        telling = Telling(passage, known, briefing.stream)
        loose = [thread.text for thread in known.threads if thread.noted and passage.opens_scene]
        for _ in range(2):
            prompt = self._prompt(
                known,
                "prose" if telling.in_story else "ask",
                passage,
                draft=telling.untold.strip(),
                sentences=telling.owed,
                told=telling.told,
                fault=telling.fault,
                thread=loose[len(known.headings) % len(loose)] if loose else "",
            )
            with closing(self._client.reply(prompt, None, self._deadline)) as growing:
                telling.hear(Reply(growing, lambda: self._client.stopped))
            self._seating.used.update(["Sentences screened out"] * bool(telling.fault))
            if not (telling.fault and telling.owed):
                break
        telling.finish()
        for note in telling.proposals():
            briefing.note(note)
        return telling.told

    def _prompt(
        self, known: Knowledge, template: str, decision: Decision[Any], **values: Any
    ) -> Prompt:
        budget, used, cap = self._seating.budget, self._seating.used, self._seating.cap
        brief, said = clip(decision.brief, budget / 8), clip(known.said, budget / 12)
        cue = f"{brief} {values['draft']}"
        prompt = self.memory.prompt(
            known, template, cue, decision=decision, brief=brief, said=said, **values
        )
        if cap and used["in"] + used["out"] + prompt.size > cap:
            self._resting_until = float("inf")
            raise ShenkError(f"The cap of {cap:,} tokens is reached. /model cap N raises it.")
        return prompt


def _passage(text: Text) -> Passage:
    if isinstance(text, Passage):
        return text
    return Passage(text.key, text.prompt, text.suggestion, seat=text.seat, brief=text.brief)
