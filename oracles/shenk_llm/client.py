"""One streamed call to a model, within a deadline. Every failure is a `ShenkError`."""

import queue
import re
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from shenk import Seating, ShenkError, clean
from shenk_llm import faults, models
from shenk_llm.models import Unreachable
from shenk_llm.prompting import Prompt, tokens

if TYPE_CHECKING:
    from shenk_llm.models import Model

LENGTH_OPTIONS = ("max_tokens", "max_output_tokens", "num_predict")
MOST_TOKENS = 8000  # room for a whole web, from a model that thinks first
LONGEST_REPLY = 40_000
REFUSED = {"schema": "schema|response_format|grammar", "stream": "stream", "limit": "max_tokens"}
"""What a server may be unable to do, and the words in which it says so."""

_THOUGHTS = re.compile(r"(?s)<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\A.*?</think>")
_MUSING = re.compile(
    r"\s*(Okay|Alright|Hmm|Let me|The user|We need)\b"
)  # its tag was in the prompt
_HALF_SENT = re.compile(r"\x1b(?:\[[0-?]*|\][^\x07\x1b\n]*\x1b?)?\Z|[\ud800-\udbff]\Z")


class Done(NamedTuple):
    reason: str
    sent: int | None
    received: int | None


class Client:
    def __init__(self, seating: Seating) -> None:
        self.name, self._seating = models.name_in(seating), seating
        self.stopped = False  # whether the server said that the last reply was complete
        self._found: tuple[Model, str] | None = None
        self._cannot: set[str] = set()

    def load(self) -> tuple["Model", str]:
        try:
            self._found = self._found or models.find(self._seating)
        except ShenkError:
            raise
        except Exception as error:
            raise Unreachable(faults.explain(error, self._seating, None, "")) from None
        return self._found

    def reply(
        self, prompt: Prompt, schema: dict[str, Any] | None, deadline: float
    ) -> Generator[str]:
        """The reply so far, each time that it grows, without thoughts or terminal escapes."""
        model, key = self.load()
        chunks: queue.SimpleQueue[str | Done | Exception] = queue.SimpleQueue()
        abandoned = threading.Event()

        def fetch() -> None:  # llm has no deadline, so a thread does the waiting
            try:
                with closing(self._adapting(model, prompt, schema)) as stream:
                    for chunk in stream:
                        if abandoned.is_set():
                            break
                        chunks.put(chunk)
            except Exception as error:
                chunks.put(error)

        threading.Thread(target=fetch, daemon=True).start()
        raw, done, self.stopped = "", Done("", None, None), False
        try:
            while isinstance(chunk := self._next(chunks, deadline), str):
                if len(raw := raw + chunk) > LONGEST_REPLY:
                    raise ShenkError(f"{self.name} would not stop. Try another with /model.")
                if "</think>" in raw or not _MUSING.match(raw):
                    yield _spoken(raw)
            if isinstance(chunk, Exception):
                done = Done("", None if raw else 0, None)
                raise Unreachable(faults.explain(chunk, self._seating, model.needs_key, key))
            done = chunk
        finally:
            abandoned.set()
            self._count(done, prompt, raw)
        self.stopped = done.reason == "stop"
        self._check(done.reason, raw)
        yield _spoken(raw)

    def _next(
        self, chunks: "queue.SimpleQueue[str | Done | Exception]", deadline: float
    ) -> str | Done | Exception:
        while (left := deadline - time.monotonic()) > 0:
            try:
                return chunks.get(timeout=min(left, 0.2))  # short, so that Ctrl-C works on Windows
            except queue.Empty:
                continue
        raise Unreachable(faults.too_slow(self._seating))

    def _count(self, done: Done, prompt: Prompt, raw: str) -> None:
        used = self._seating.used
        used["calls"] += 1
        used["in"] += prompt.size if done.sent is None else done.sent
        used["out"] += tokens(raw) if done.received is None else done.received
        if done.sent is None:
            used["Calls whose tokens are estimated"] += 1

    def _check(self, reason: str, raw: str) -> None:
        if reason == "content_filter":
            raise ShenkError(f"{self.name}'s filter stopped the reply. A gentler /tone may pass.")
        if reason in ("length", "failed", "incomplete"):
            raise ShenkError(f"{self.name} was cut short ({reason}). Try /length short, or /model.")
        if not _spoken(raw):
            address = ", and that the address ends in /v1" * bool(self._seating.base_url)
            raise Unreachable(
                f"{self.name} sent nothing, or refused. Check that it is a chat model{address}."
            )

    def _adapting(
        self, model: "Model", prompt: Prompt, schema: dict[str, Any] | None
    ) -> Generator[str | Done]:
        """Ask again without whatever the server turns out not to support."""
        cannot = set(self._cannot)
        while True:
            try:
                with closing(_call(model, prompt, schema, cannot)) as stream:
                    first = next(stream)
                    if first == Done("", None, None) and "stream" not in cannot:
                        cannot.add("stream")  # not one event came, so it may have sent plain JSON
                        continue
                    self._cannot = cannot
                    yield first
                    yield from stream
                    return
            except Exception as error:
                status = getattr(error, "status_code", None)
                named = {what for what, words in REFUSED.items() if re.search(words, str(error))}
                if status in (400, 422, 501) and named - cannot:
                    cannot |= named
                elif status or cannot - self._cannot != {"stream"}:
                    raise
                else:  # it was no plain JSON either
                    yield Done("", None, None)
                    return


def _spoken(raw: str) -> str:
    return clean(_THOUGHTS.sub("", _HALF_SENT.sub("", raw))).lstrip()


def _call(
    model: "Model", prompt: Prompt, schema: dict[str, Any] | None, cannot: set[str]
) -> Generator[str | Done]:
    import llm

    system: str | None = prompt.system
    turns = [*prompt.examples, prompt.task]
    if not getattr(model, "allows_system_prompt", True):
        system, turns[0] = None, f"{system}\n\n{turns[0]}"
    messages = [(llm.user, llm.assistant)[at % 2](turn) for at, turn in enumerate(turns)]
    limits = [name for name in LENGTH_OPTIONS if name in model.Options.model_fields]
    response = model.prompt(
        # Given both ways, because some of llm's plugins read only one and some only the other.
        system=system,
        messages=[llm.system(system), *messages] if system else messages,
        schema=schema if model.supports_schema and "schema" not in cannot else None,
        stream=model.can_stream and "stream" not in cannot,
        options=dict.fromkeys([] if "limit" in cannot else limits[:1], MOST_TOKENS),
    )
    yield from response
    ending = response.response_json or {}
    ending = next(iter(ending.get("choices") or [ending]))
    reason = ending.get("finish_reason") or ending.get("status") or ""
    yield Done(str(reason), response.input_tokens, response.output_tokens)
