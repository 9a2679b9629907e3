"""The model in the GM's seat, as author and as narrator. The engine checks each answer."""

import time
from collections import deque
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from shenk import Briefing, Decision, Fitting, GameMaster, Illegal, Passage, Seating, Text
from shenk_llm import author, fitting, schemas, tasks
from shenk_llm.client import Client
from shenk_llm.client.models import Unreachable
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory


class ModelGM(GameMaster):
    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._author = self._narrator = self._latest = Client(seating)
        self.name = f"model {self._author.name}"
        if seating.narrator:
            own = replace(seating, model=seating.narrator, base_url=seating.narrator_url)
            self._narrator = Client(replace(own, from_command_line=False))
            self.name += f" and {self._narrator.name}"

    @property
    def memory(self) -> Memory:
        """The memory of the model that was called last."""
        return self._latest.memory

    def check(self) -> None:
        self._author.load()
        self._narrator.load()

    def is_away(self) -> bool:
        return self._narrator.is_resting and (self._author.is_resting or not self._seating.author)

    def takes(self, decision: Decision[Any]) -> bool:
        if _is_prose(decision):
            return not self._narrator.is_resting and (_can_wait(decision) or bool(decision.brief))
        is_available = self._seating.author and not self._author.is_resting
        return is_available and bool(decision.brief and schemas.fields_of(decision))

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        if _can_wait(decision):
            return Passage.LATER  # so that a move takes one call
        self._latest = client = self._narrator if _is_prose(decision) else self._author
        try:
            client.load()
            deadline = time.monotonic() + self._seating.timeout
            if isinstance(decision, Fitting):
                return self._fit(decision, Knowledge(briefing), deadline)
            if isinstance(decision, Text) and _is_prose(decision):
                return self._narrate(_passage(decision), briefing, deadline)
            return self._decide(decision, briefing, deadline)
        except Unreachable as error:
            raise client.count_failure(error) from None

    def prompt(self, decision: Decision[Any], briefing: Briefing) -> str:
        return str(tasks.advising(Knowledge(briefing), decision, self.memory))

    def _fit(self, lines: Fitting, known: Knowledge, deadline: float) -> list[str]:
        prompt = partial(tasks.advising, known, lines)
        with closing(self._author.reply(prompt, None, deadline)) as growing:
            return fitting.answer(lines, growing, known.safety)

    def _decide(self, decision: Decision[Any], briefing: Briefing, deadline: float) -> Any:
        """Ask the author for an answer. An illegal one is asked for once more, with the reason."""
        known = Knowledge(briefing)
        decision = schemas.without_barred(decision, known.safety)
        schema, fault = schemas.reply_schema(decision), ""
        for _ in range(2):
            prompt = partial(tasks.authoring, known, decision, fault=fault)
            reply = "".join(deque(self._author.reply(prompt, schema, deadline), maxlen=1))
            try:
                answer, notes = author.read(decision, reply, known.safety)
            except Illegal as error:
                fault = str(error)
                self._seating.used["Answers refused"] += 1
                continue
            for note in notes:
                briefing.note(note)
            return answer
        # The reason is not shown, as it may quote a secret or what the player wants kept out.
        raise Illegal(
            "The model twice gave no legal answer. If it is small, try /model author off."
        )

    def _narrate(self, passage: Passage, briefing: Briefing, deadline: float) -> str:
        """Stream a passage. After a faulty sentence, the model gets one try to go on from there."""
        from shenk_llm.narrator import Narration  # lazy, as its patterns are slow to compile
        from shenk_llm.replies import stream_sentences

        known = Knowledge(briefing)
        narration = Narration(passage, known, briefing.stream)
        for _ in range(2):
            prompt = partial(
                tasks.prompt,
                known,
                "prose" if narration.in_story else "ask",
                passage,
                draft="" if passage.improvise else passage.suggestion,
                sentences=narration.sentences_left,
                told=narration.told,
                fault=narration.fault,
            )
            with closing(self._narrator.reply(prompt, None, deadline)) as growing:
                narration.show_reply(stream_sentences(growing, lambda: self._narrator.stopped))
            if not narration.fault:
                return narration.told
            self._seating.used["Sentences screened out"] += 1
        if narration.told and (passage.improvise or narration.fault == "veil"):
            return narration.told
        raise Illegal("The model twice told what it should not.")


def _is_prose(decision: Decision[Any]) -> bool:
    return isinstance(decision, Text) and not decision.longest


def _can_wait(decision: Decision[Any]) -> bool:
    return isinstance(decision, Passage) and decision.leads_on


def _passage(text: Text) -> Passage:
    if isinstance(text, Passage):
        return text
    return Passage(text.key, text.prompt, text.suggestion, seat=text.seat, brief=text.brief)
