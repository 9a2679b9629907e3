"""The model in the GM's seat. It only ever proposes: the engine checks each answer."""

import re
import time
from contextlib import closing
from typing import Any

from shenk import (
    Briefing,
    Decision,
    GameMaster,
    Passage,
    Seating,
    ShenkError,
    Text,
    sentences,
)
from shenk_llm import choosing, screen
from shenk_llm.client import Client
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory
from shenk_llm.models import Unreachable
from shenk_llm.prompting import Prompt, clip
from shenk_llm.style import Style
from shenk_llm.telling import Telling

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

    @property
    def away(self) -> bool:
        return time.monotonic() < self._resting_until

    def takes(self, decision: Decision[Any]) -> bool:
        return super().takes(decision) and bool(choosing.fields_of(decision)) and not self.away

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        try:
            self._client.load()
            self._deadline = time.monotonic() + self._seating.timeout
            if isinstance(decision, Text) and not decision.longest:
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

    def _choose(self, decision: Decision[Any], known: Knowledge) -> Any:
        questions = choosing.questions(decision)
        draft = " ".join(question.draft for question in questions if not decision.improvise)
        prompt = self._prompt(known, "choice", decision, draft=draft, questions=questions)
        with closing(
            self._client.reply(prompt, choosing.schema(decision), self._deadline)
        ) as reply:
            return choosing.answer(decision, reply, known.safety)

    def _tell(self, passage: Passage, briefing: Briefing) -> str:
        """What has been shown stands. A fault gets one more try from there, and then the draft."""
        known, style = Knowledge(briefing), Style.of(briefing.world)
        aside = passage.key == "ask"
        wanted = 5 if aside else style.sentences(passage)
        telling = Telling(passage, _screen(passage, known, aside), briefing.stream, wanted)
        scene = len(known.headings)
        loose = [thread.text for thread in known.threads if thread.noted]
        fault = ""
        for _ in range(2):
            prompt = self._prompt(
                known,
                "ask" if aside else "prose",
                passage,
                draft=passage.untold(telling.told).strip(),
                sentences=max(1, wanted - len(sentences(telling.told))),
                told=telling.told,
                fault=fault,
                thread=loose[scene % len(loose)] if loose and passage.opens_scene else "",
            )
            if not (fault := self._hear(telling, prompt)):
                break
            self._seating.used["Sentences screened out"] += 1
            if telling.told and not passage.untold(telling.told):  # enough has been said
                break
        if fault or not telling.told:
            telling.show(passage.untold(telling.told))
        elif style.english and not passage.improvise and passage.key != "retell":
            telling.show(telling.missed())
        last = known.past[known.headings[-2] : known.headings[-1]] if scene > 1 else ()
        for note in () if fault else telling.proposals(" ".join(map(known.line, last))):
            if telling.screen.fault(note.text) != "numbers":
                briefing.note(note)
        return telling.told

    def _hear(self, telling: Telling, prompt: Prompt) -> str:
        try:
            with closing(self._client.reply(prompt, None, self._deadline)) as reply:
                return telling.hear(reply, lambda: self._client.stopped)
        except (ShenkError, KeyboardInterrupt):
            if not (telling.whole and telling.told):
                raise
        telling.notes = telling.notes.rpartition("\n")[0]
        return ""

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


def _screen(passage: Passage, known: Knowledge, aside: bool) -> screen.Screen:
    if aside:
        return screen.Screen(safety=known.safety, in_story=False)
    return screen.Screen(
        safety=known.safety,
        names=[name for one in known.characters for name in (one.name, one.short)],
        said=known.said * (not passage.opens_scene),
        draft=passage.suggestion,
        outcome=passage.outcome,
        averted=passage.averted,
        statistics=re.findall(r"([A-Z]\w+)[ -]\d", known.game.status(known.world)),
        english=Style.of(known.world).english,
    )
