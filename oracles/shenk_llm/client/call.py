"""One request through llm, made in a thread because llm has no deadline of its own."""

import gc
import queue
import threading
import time
from collections.abc import Generator, Set
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from shenk import Seating, ShenkError
from shenk_llm.client import endings, faults, providers
from shenk_llm.client.models import Unreachable
from shenk_llm.client.openai_api import CallState
from shenk_llm.prompting import BYTES_A_TOKEN, Prompt, tokens

if TYPE_CHECKING:
    from shenk_llm.client.models import Model

LONGEST_REPLY = 40_000
GC_INTERVAL = 25  # calls. Each leaves reference cycles, which Python seldom collects unasked


class Call:
    """One request. `parts` are its optional features, and `without` those to leave out."""

    def __init__(
        self,
        model: "Model",
        seating: Seating,
        prompt: Prompt,
        schema: dict[str, Any] | None,
        without: Set[str],
    ) -> None:
        self.prompt, self._seating = prompt, seating
        self.text = self.ending = self.detail = ""
        self.error: Exception | None = None
        self._chunks: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._state, self._usage = CallState(), endings.Usage()
        self._arguments, self.parts = providers.arguments(model, seating, prompt, schema, without)
        self._model = providers.prepared(model, seating, prompt, self._state, self.parts)

    def growing(self, deadline: float) -> Generator[str]:
        """Yield the text so far, taking all waiting chunks at once so that none pile up."""
        threading.Thread(target=self._fetch, daemon=True).start()
        while (left := deadline - time.monotonic()) > 0:
            arrived = []
            with suppress(queue.Empty):
                arrived.append(self._chunks.get(timeout=min(left, 0.2)))  # for Ctrl-C on Windows
                arrived += (self._chunks.get() for _ in range(self._chunks.qsize()))
            self.text += "".join(filter(None, arrived))
            if len(self.text) > LONGEST_REPLY:
                raise ShenkError(f"{self._seating.model} would not stop. Try another with /model.")
            yield self.text
            if None in arrived:
                return
        raise Unreachable(faults.too_slow(self._seating))

    def finish(self) -> None:
        """Hang up if the server is still at work, and count what was used."""
        self._state.abandoned = True
        used, usage = self._seating.used, self._usage
        estimated_out = tokens(self.text) + round(self._state.thought_length / BYTES_A_TOKEN)
        used["calls"] += 1
        if used["calls"] % GC_INTERVAL == 0:
            gc.collect()
        if usage.sent is None and self.error and not estimated_out:  # the request was rejected
            return
        used["in"] += self.prompt.size if usage.sent is None else usage.sent
        used["out"] += estimated_out if usage.received is None else usage.received
        used["cached"] += usage.cached
        if usage.sent is None:
            used["Calls whose tokens are estimated"] += 1

    def _fetch(self) -> None:
        # An older Claude gives a schema's answer as the arguments of a tool.
        kinds = ("text", "tool_call_args") if "schema" in self.parts else ("text",)
        response: Any = None
        try:
            response = self._model.prompt(**self._arguments)
            with closing(response.stream_events()) as events:
                for event in events:
                    if self._state.abandoned:
                        return
                    if event.type in kinds:
                        self._chunks.put(event.chunk)
                    elif event.type == "reasoning":
                        self._state.thought_length += len(event.chunk)
        except Exception as error:
            self.error = error
        finally:
            if response and isinstance(last := response.response_json, dict):
                self.ending, self.detail = endings.read(last)
                self._usage = endings.usage(response)
            if self._state.refused:
                self.ending = endings.REFUSED
            self._chunks.put(None)
