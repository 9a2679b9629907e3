"""One streamed call to a model, within a deadline. Every failure is a `ShenkError`."""

import os
import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from shenk import Seating, ShenkError, clean

if TYPE_CHECKING:
    import llm

    Model = llm.Model | llm.KeyModel

KEY_VARIABLE = "SHENK_API_KEY"
LENGTH_OPTIONS = ("max_tokens", "max_output_tokens", "num_predict")
MOST_TOKENS = 4000  # room for a model that thinks first


class Unreachable(ShenkError):
    """The model gave no reply, as opposed to a poor one."""


class Client:
    def __init__(self, seating: Seating) -> None:
        # An empty name would get llm's default, which is a hosted model.
        if not (seating.model and seating.model.strip()):
            raise ShenkError("Name the model with -m MODEL. `llm models` lists those you have.")
        if seating.base_url is not None and not _is_web_address(seating.base_url):
            raise ShenkError("--base-url needs an address like http://127.0.0.1:8080/v1.")
        self.name, self._seating = seating.model, seating
        self._model: Model | None = None

    def reply(self, system: str, prompt: str, schema: dict[str, Any] | None) -> Generator[str]:
        """The reply's chunks. llm has no timeout, so a thread does the waiting."""
        model = self._load()
        chunks: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
        abandoned = threading.Event()

        def fetch() -> None:
            try:
                with closing(_call(model, system, prompt, schema)) as stream:
                    for chunk in stream:
                        if abandoned.is_set():
                            break
                        chunks.put(chunk)
                chunks.put(None)
            except Exception as error:
                chunks.put(error)

        deadline = time.monotonic() + self._seating.timeout
        threading.Thread(target=fetch, daemon=True).start()
        try:
            while (chunk := self._next(chunks, deadline)) is not None:
                yield chunk
        finally:
            abandoned.set()

    def _next(
        self, chunks: "queue.SimpleQueue[str | Exception | None]", deadline: float
    ) -> str | None:
        while (left := deadline - time.monotonic()) > 0:
            try:
                chunk = chunks.get(timeout=min(left, 0.2))  # short, so that Ctrl-C works on Windows
            except queue.Empty:
                continue
            if isinstance(chunk, Exception):
                raise Unreachable(f"{self.name} failed: {_cause(chunk)}.")
            return chunk
        raise Unreachable(
            f"{self.name} took more than {self._seating.timeout:g} seconds (--timeout allows more)."
        )

    def _load(self) -> "Model":
        if self._model is None:
            try:
                self._model = _find(self.name, self._seating.base_url)
            except Exception as error:
                cause = _cause(error)
                raise Unreachable(f"{cause}. `llm models` lists the models you have.") from None
        return self._model


def _find(name: str, base_url: str | None) -> "Model":
    import llm

    if base_url is None:
        return llm.get_model(name)
    from llm.default_plugins.openai_models import Chat

    # With a key of its own, llm never sends the player's OpenAI key to this address.
    key = os.environ.get(KEY_VARIABLE) or "none"
    return Chat(name, key=key, model_name=name, api_base=base_url, supports_schema=True)  # type: ignore[no-untyped-call]


def _call(
    model: "Model", system: str, prompt: str, schema: dict[str, Any] | None
) -> Generator[str]:
    limits = [name for name in LENGTH_OPTIONS if name in model.Options.model_fields]
    response = model.prompt(
        prompt,
        system=system,
        schema=schema if model.supports_schema else None,
        stream=model.can_stream,
        options=dict.fromkeys(limits[:1], MOST_TOKENS),
    )
    yield from response
    if (response.response_json or {}).get("finish_reason") in ("length", "content_filter"):
        raise ShenkError("the reply was cut short")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def _cause(error: Exception) -> str:
    text = " ".join(clean(str(error.args[0] if error.args else type(error).__name__)).split())
    if key := os.environ.get(KEY_VARIABLE):
        text = text.replace(key, "…")
    return text[:200].rstrip(".")
