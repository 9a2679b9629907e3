"""One model: streamed replies within a deadline. Every failure is a `ShenkError`."""

import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from shenk import Illegal, Seating, ShenkError
from shenk_llm.client import faults, models
from shenk_llm.client.call import Call
from shenk_llm.client.endings import COMPLETE, CUT, FAILED, REFUSED
from shenk_llm.client.models import Unreachable
from shenk_llm.client.thoughts import Thoughts
from shenk_llm.memory import Memory, TooLong
from shenk_llm.prompting import Prompt

if TYPE_CHECKING:
    from shenk_llm.client.models import Model

FAILURES_BEFORE_REST = 2  # in a row
FIRST_REST, LONGEST_REST = 2, 32  # minutes
MOST_WAITS, LONGEST_WAIT = 2, 20  # retries after a rate limit, and seconds for each
PROMPT_SHARE = 0.8  # of a context. The reply needs the rest
LEAST_BUDGET = 2000


class Client:
    def __init__(self, seating: Seating) -> None:
        self.name, self._seating = models.name_in(seating), seating
        self.memory = Memory(seating.budget)
        self.stopped = False  # whether the server said that the last reply was complete
        self._found: tuple[Model, str] | None = None
        self._refused_parts: set[str] = set()  # the parts of a request that its server has refused
        self._thoughts = Thoughts()
        self._failures, self._resting_until = 0, 0.0

    def load(self) -> tuple["Model", str]:
        try:
            self._found = self._found or models.find(self._seating)
        except ShenkError:
            raise
        except Exception as error:
            raise Unreachable(faults.explain(faults.read(error), self._seating)) from None
        return self._found

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def count_failure(self, error: Unreachable) -> Unreachable:
        """Count a failure to get any reply. After a few, the model is not called for a while."""
        self._failures += 1
        if self._failures < FAILURES_BEFORE_REST:
            return error
        minutes = min(LONGEST_REST, FIRST_REST * 2 ** (self._failures - FAILURES_BEFORE_REST))
        self._resting_until = time.monotonic() + 60 * minutes
        return Unreachable(f"{error} It is left alone for {minutes} minutes.")

    def reply(
        self, build: Callable[[Memory], Prompt], schema: dict[str, Any] | None, deadline: float
    ) -> Generator[str]:
        """The reply so far, each time that it grows, without thoughts or terminal escapes."""
        (model, key), waits = self.load(), 0
        while True:
            call = Call(model, self._seating, self._prompt(build), schema, self._refused_parts)
            self.stopped = False
            try:
                yield from self._thoughts.strip(call.growing(deadline), is_prose=not schema)
            finally:
                call.finish()
            if not call.error or call.ending == REFUSED:
                break
            fault = faults.read(call.error, key)
            left = min(LONGEST_WAIT, deadline - time.monotonic())
            if (
                not call.text
                and fault.wait is not None
                and fault.wait < left
                and waits < MOST_WAITS
            ):
                waits += 1
                time.sleep(fault.wait)
            elif call.text or not self._ask_for_less(fault, call):
                raise Unreachable(faults.explain(fault, self._seating))
        self._check_ending(call)

    def _prompt(self, build: Callable[[Memory], Prompt]) -> Prompt:
        try:
            return build(self.memory)
        except TooLong as error:
            remedy = f"Try /model budget {2 * error.size}."
            if self.memory.most < self._seating.budget:
                remedy = f"Give {self.name} a context of 12,288 tokens, or try /model author off."
            raise Illegal(f"That does not fit the prompt. {remedy}") from None

    def _ask_for_less(self, fault: faults.CallFailure, call: Call) -> bool:
        """Drop a refused request part or shrink the budget, for good. False if neither helps."""
        if part := next((one for one in fault.refused_parts if one in call.parts), None):
            self._refused_parts.add(part)
            return True
        if not fault.is_overflow or self.memory.most <= LEAST_BUDGET:
            return False
        room = min(fault.context or call.prompt.size, call.prompt.size / PROMPT_SHARE**0.5)
        self.memory = Memory(max(LEAST_BUDGET, int(PROMPT_SHARE * room)))
        return True

    def _check_ending(self, call: Call) -> None:
        self.stopped = call.ending == COMPLETE
        if call.ending == FAILED:
            raise Unreachable(faults.explain(faults.CallFailure(None, call.detail), self._seating))
        is_empty = not self._thoughts.visible
        if is_empty and call.ending not in (REFUSED, CUT):
            address = ", and that the address ends in /v1" if self._seating.base_url else ""
            raise Unreachable(f"{self.name} sent nothing. Check that it is a chat model{address}.")
        self._failures, self._resting_until = 0, 0.0
        if call.ending == REFUSED:
            raise ShenkError(f"{self.name} or its filter refused. A gentler /tone may pass.")
        if call.ending == CUT and is_empty:
            raise ShenkError(
                f"{self.name} was cut short while it was still thinking. Give it a larger "
                "context, or choose one that thinks less with /model."
            )
        if call.ending == CUT:
            raise ShenkError(f"{self.name} was cut short. Try /length short, or a larger context.")
