"""The model in the GM's seat, as author and as narrator. The engine checks each answer."""

import time
from contextlib import closing
from typing import Any

from shenk import (
    Briefing,
    Decision,
    Fitting,
    GameMaster,
    Illegal,
    Passage,
    Seating,
    Text,
    Turn,
)
from shenk_llm import author, fitting, lore, schemas
from shenk_llm.client import Client
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory
from shenk_llm.models import Unreachable
from shenk_llm.prompting import Prompt, clip

PATIENCE = 2
INSTRUCTIONS = 2000  # tokens, at most, for the standing ones and the outline of an answer
QUESTION_MARKS = "?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}"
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
        if self.is_away() or not (self._seating.author or _is_prose(decision)):
            return False
        return _can_wait(decision) or (
            super().takes(decision) and bool(schemas.fields_of(decision))
        )

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        if _can_wait(decision):
            return Passage.LATER  # so that a move takes one call
        try:
            self._client.load()
            self._deadline = time.monotonic() + self._seating.timeout
            answer: Any
            if isinstance(decision, Fitting):
                answer = self._fit(decision, Knowledge(briefing))
            elif isinstance(decision, Text) and _is_prose(decision):
                answer = self._narrate(_passage(decision), briefing)
            else:
                answer = self._author(decision, briefing)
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

    def _author(self, decision: Decision[Any], briefing: Briefing) -> Any:
        """A reply that is refused is asked for once more, with the reason."""
        known = Knowledge(briefing)
        decision = schemas.without_barred(decision, known.safety)
        schema, fault = schemas.reply_schema(decision), ""
        moves: list[str] = []
        for step in (one for one in schemas.fields_of(decision) if isinstance(one, Turn)):
            moves, known.said = list(step.moves), step.context or ""  # it is not in the story yet
        is_question = moves and any(mark in known.said for mark in QUESTION_MARKS)
        for _ in range(2):
            prompt = self._prompt(
                known,
                "author",
                decision,
                outline=schemas.outline(decision),
                promised=known.promised,
                secrets=lore.secrets(known, decision.brief, self.memory.budget / 12),
                truth=self._truth(decision, known),
                moves=moves,
                rules=self._rules(known) if is_question else [],
                fault=fault,
            )
            try:
                with closing(self._client.reply(prompt, schema, self._deadline)) as growing:
                    answer, notes = author.read(decision, growing, known.safety)
            except Illegal as error:
                fault = clip(known.cleared(str(error)), 120)
                self._seating.used["Answers refused"] += 1
                continue
            for note in notes:
                briefing.note(note)
            return answer
        # The reason may quote a secret, or what the player wants kept out.
        raise Illegal(
            "The model twice gave no legal answer. If it is small, try /model author off."
        )

    def _narrate(self, passage: Passage, briefing: Briefing) -> str:
        """A faulty sentence gets one more try from there."""
        from shenk_llm.narrator import Telling  # its patterns would hold up the first prompt
        from shenk_llm.replies import spoken

        known = Knowledge(briefing)
        telling = Telling(passage, known, briefing.stream)
        for _ in range(2):
            prompt = self._prompt(
                known,
                "prose" if telling.in_story else "ask",
                passage,
                draft="" if passage.improvise else passage.suggestion,
                sentences=telling.owed,
                told=telling.told,
                fault=telling.fault,
                rules=[] if telling.in_story else self._rules(known),
            )
            with closing(self._client.reply(prompt, None, self._deadline)) as growing:
                telling.hear(spoken(growing, lambda: self._client.stopped))
            if not telling.fault:
                return telling.told
            self._seating.used["Sentences screened out"] += 1
        if telling.told and (passage.improvise or telling.fault == "veil"):
            return telling.told
        raise Illegal("The model twice told what it should not.")

    def _truth(self, decision: Decision[Any], known: Knowledge) -> list[str]:
        """As many of the question's secrets as a quarter of the budget holds."""
        lines = "\n".join(filter(None, map(known.kept, decision.secrets)))
        return clip(lines, self._seating.budget / 4).splitlines()

    def _rules(self, known: Knowledge) -> list[str]:
        """As many as a quarter of the budget holds."""
        lines = "\n".join(f"{rule.name}: {rule.text}" for rule in known.game.rules)
        return clip(lines, self.memory.budget / 4).splitlines()

    def _prompt(
        self, known: Knowledge, template: str, decision: Decision[Any], **values: Any
    ) -> Prompt:
        budget = self.memory.budget
        room = max(budget / 8, min(budget / 2.5, budget - INSTRUCTIONS))
        brief = clip(known.cleared(decision.brief), room)
        said = clip(known.said, budget / 12)
        cue = f"{brief} {values.get('draft', '')}"
        values["offered"] = [clip(row, budget / 40) for row in decision.offered[:5]]
        return self.memory.prompt(
            known, template, cue, decision=decision, brief=brief, said=said, **values
        )


def _is_prose(decision: Decision[Any]) -> bool:
    return isinstance(decision, Text) and not decision.longest


def _can_wait(decision: Decision[Any]) -> bool:
    return isinstance(decision, Passage) and decision.leads_on


def _passage(text: Text) -> Passage:
    if isinstance(text, Passage):
        return text
    return Passage(text.key, text.prompt, text.suggestion, seat=text.seat, brief=text.brief)
