"""The model in the GM's seat. It only ever proposes: the engine checks each answer."""

import time
from contextlib import closing
from typing import Any

from shenk import Briefing, Decision, GameMaster, Seating
from shenk_llm import prompting, replies
from shenk_llm.client import Client, Unreachable

PATIENCE = 2
REST_SECONDS = 120


class ModelGM(GameMaster):
    def __init__(self, seating: Seating) -> None:
        self._client = Client(seating)
        self.name = f"model {self._client.name}"
        self._misses = 0
        self._resting_until = 0.0

    def takes(self, decision: Decision[Any]) -> bool:
        return super().takes(decision) and time.monotonic() >= self._resting_until

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        try:
            answer = self._ask(decision, briefing)
        except Unreachable as error:
            self._misses += 1
            if self._misses < PATIENCE:
                raise
            self._resting_until = time.monotonic() + REST_SECONDS
            raise Unreachable(f"{error} It will be tried again in two minutes.") from None
        self._misses = 0
        return answer

    def _ask(self, decision: Decision[Any], briefing: Briefing) -> Any:
        is_prose = prompting.is_prose(decision)
        schema = None if is_prose else replies.schema(replies.fields_of(decision))
        system, prompt = prompting.system(briefing), prompting.prompt(decision, briefing)
        with closing(self._client.reply(system, prompt, schema)) as chunks:
            if not is_prose:
                return replies.answer(decision, chunks)
            said = ""
            for sentences in replies.prose(chunks, decision.suggestion):
                briefing.stream(sentences)
                said += sentences
            return said
