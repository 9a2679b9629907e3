"""The client that llm uses for OpenAI, OpenRouter and compatible servers, with its gaps filled.

Left alone, it retries in silence, waits ten minutes at a time, and cannot be stopped while a
model thinks. llm also drops refusals and the endings of unfinished replies.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

MOST_BYTES = 10_000_000  # in one reply, with its thoughts and its wrapping
Marker = Callable[[list[dict[str, Any]], str], None]


@dataclass
class Watch:
    """What passes between a call and the thread that makes it. `thought` is in characters."""

    abandoned: bool = False
    refused: bool = False
    thought: int = 0


class NotStreamed(Exception):
    """The server sent plain JSON, where a stream was asked for."""

    status_code = 501

    def __str__(self) -> str:
        return "it sent no stream"


def is_used_by(model: object) -> bool:
    from llm.default_plugins.openai_models import Chat, Responses

    return isinstance(model, Chat | Responses)


def client(model: Any, timeout: float, watch: Watch, mark: Marker, key: str | None) -> Any:
    own = _connection(model, key).with_options(max_retries=0, timeout=timeout + 1)
    if model.api_base:  # what the environment gives is meant for OpenAI
        own.organization = own.project = own.admin_api_key = None
        own._custom_headers = dict(model.headers or {})
    # Each of these takes a while to import, so only the one that the model uses is touched.
    api = own.responses if hasattr(model, "_build_responses_input") else own.chat.completions
    api.create = partial(_create, api.create, watch, mark)
    return own


@lru_cache(maxsize=4)
def _connection(model: Any, key: str | None) -> Any:
    """A new one would read all the system's certificates again."""
    return model.get_client(key)


def _create(send: Callable[..., Any], watch: Watch, mark: Marker, **request: Any) -> Any:
    if "messages" in request:
        mark(request["messages"], "text")
        shape = request.get("response_format", {}).get("json_schema")
    else:
        mark(request["input"], "input_text")
        shape = request.get("text", {}).get("format")
    if shape:
        shape["strict"] = True
    reply = send(**request)
    if request["stream"]:
        return _events(reply, watch)
    for choice in getattr(reply, "choices", None) or ():
        _read(choice.message, watch)
    return reply


def _events(stream: Any, watch: Watch) -> Iterator[Any]:
    with stream:
        if "application/json" in stream.response.headers.get("content-type", ""):
            raise NotStreamed
        stream.response.iter_bytes = partial(_bytes, stream.response.iter_bytes, watch)
        for event in stream:
            kind = getattr(event, "type", None)
            if kind == "error":
                raise ValueError(event.message)
            if kind in ("response.incomplete", "response.failed"):
                event.type = "response.completed"  # the only ending that llm keeps
            watch.refused |= kind == "response.refusal.delta"
            for choice in getattr(event, "choices", None) or ():
                _read(choice.delta, watch)
            yield event


def _bytes(received: Callable[[], Iterator[bytes]], watch: Watch) -> Iterator[bytes]:
    size = 0
    for chunk in received():
        if watch.abandoned:
            return
        if (size := size + len(chunk)) > MOST_BYTES:
            raise ValueError("its reply had no end")
        yield chunk


def _read(message: Any, watch: Watch) -> None:
    """Note a refusal and any thoughts, and leave the content as plain text."""
    watch.refused |= bool(getattr(message, "refusal", None))
    for name in ("reasoning_content", "reasoning"):
        watch.thought += len(getattr(message, name, None) or "")
    if isinstance(parts := getattr(message, "content", None), list):  # as Mistral sends it
        message.content = "".join(one["text"] for one in parts if one.get("type") == "text")
