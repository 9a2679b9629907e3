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
class CallState:
    """State shared between a call and its thread. `thought_length` is in characters."""

    abandoned: bool = False
    refused: bool = False
    thought_length: int = 0


class NotStreamed(Exception):
    """The server sent plain JSON, where a stream was asked for."""

    status_code = 501

    def __str__(self) -> str:
        return "it sent no stream"


def is_used_by(model: object) -> bool:
    from llm.default_plugins.openai_models import Chat, Responses

    return isinstance(model, Chat | Responses)


def client(model: Any, timeout: float, state: CallState, mark: Marker, key: str | None) -> Any:
    own = _connection(model, key).with_options(max_retries=0, timeout=timeout + 1)
    if model.api_base:  # do not send OpenAI's account settings to another server
        own.organization = own.project = own.admin_api_key = None
        own._custom_headers = dict(model.headers or {})
    # Each of these takes a while to import, so only the one that the model uses is touched.
    api = own.responses if hasattr(model, "_build_responses_input") else own.chat.completions
    api.create = partial(_create, api.create, state, mark)
    return own


@lru_cache(maxsize=4)
def _connection(model: Any, key: str | None) -> Any:
    """The model's HTTP client, cached because a new one rereads the system's certificates."""
    return model.get_client(key)


def _create(send: Callable[..., Any], state: CallState, mark: Marker, **request: Any) -> Any:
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
        return _events(reply, state)
    for choice in getattr(reply, "choices", None) or ():
        _inspect_message(choice.message, state)
    return reply


def _events(stream: Any, state: CallState) -> Iterator[Any]:
    with stream:
        if "application/json" in stream.response.headers.get("content-type", ""):
            raise NotStreamed
        stream.response.iter_bytes = partial(_limited_bytes, stream.response.iter_bytes, state)
        for event in stream:
            kind = getattr(event, "type", None)
            if kind == "error":
                raise ValueError(event.message)
            if kind in ("response.incomplete", "response.failed"):
                event.type = "response.completed"  # the only ending that llm keeps
            state.refused |= kind == "response.refusal.delta"
            for choice in getattr(event, "choices", None) or ():
                _inspect_message(choice.delta, state)
            yield event


def _limited_bytes(received: Callable[[], Iterator[bytes]], state: CallState) -> Iterator[bytes]:
    size = 0
    for chunk in received():
        if state.abandoned:
            return
        if (size := size + len(chunk)) > MOST_BYTES:
            raise ValueError("its reply had no end")
        yield chunk


def _inspect_message(message: Any, state: CallState) -> None:
    """Note a refusal and any thoughts, and leave the content as plain text."""
    state.refused |= bool(getattr(message, "refusal", None))
    for name in ("reasoning_content", "reasoning"):
        state.thought_length += len(getattr(message, name, None) or "")
    if isinstance(parts := getattr(message, "content", None), list):  # as Mistral sends it
        message.content = "".join(one["text"] for one in parts if one.get("type") == "text")
