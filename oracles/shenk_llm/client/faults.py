"""What went wrong with a call, in one sentence, and how to mend it."""

import re
from typing import NamedTuple

from shenk import Seating, clean
from shenk_llm.client import models

_BAD_REQUEST = (400, 413, 422, 500, 501)
_OVERFLOW = r"context|(prompt|input|request) (is )?too (long|large)|too many tokens"
_PARTS = {
    "schema": r"schema|response_format|grammar",
    "cache": r"cache_control|prompt_cache",
    "effort": r"reasoning|thinking|effort",
    "stream": r"\bstream",
    "limit": rf"max_?(output_?|completion_)?tokens|{_OVERFLOW}",
}
"""The optional parts of a request, and the words in an error that refuses each."""
_STATUSES = {
    401: r"API key (not valid|expired|was reported)",
    429: r"quota|resource has been exhausted",
    503: r"overloaded|high demand",
    404: r"is not found for API|no longer available",
    400: r"invalid JSON payload|GenerateContentRequest|invalid argument",
}
"""Statuses to infer from an error's text: Gemini's plugin and broken streams give no other."""


class CallFailure(NamedTuple):
    """A failed call. `wait` is the seconds until a retry, or None if none is worth making."""

    status: int | None
    message: str
    kind: str = ""
    wait: float | None = None

    @property
    def refused_parts(self) -> list[str]:
        named = [part for part, words in _PARTS.items() if re.search(words, self.message, re.I)]
        return named if self.status in _BAD_REQUEST else []

    @property
    def is_overflow(self) -> bool:
        return self.status in _BAD_REQUEST and bool(re.search(_OVERFLOW, self.message, re.I))

    @property
    def context(self) -> int:
        """The size of the model's context, if the server gave it."""
        size = re.search(r"(?i)context (?:length|size|window)\D{0,12}(\d{3,9})", self.message)
        return int(size[1]) if size else 0


def read(error: Exception, key: str = "") -> CallFailure:
    message: object = getattr(error, "body", None) or getattr(error, "error", None) or str(error)
    while isinstance(message, dict):
        message = message.get("message") or message.get("error") or str(error)
    text = str(message)[:2000].replace(key or "\0", "…")
    text = " ".join(clean(re.sub(r"<[^>]*>", " ", text)).split()) or type(error).__name__
    status = getattr(error, "status_code", None)
    if not isinstance(status, int) or status < 400:
        status = next((n for n, words in _STATUSES.items() if re.search(words, text, re.I)), None)
    headers = getattr(getattr(error, "response", None), "headers", {})
    after = re.match(r"(\d{1,5}(?:\.\d+)?)$", headers.get("retry-after", ""))
    after = after or re.search(r"(?i)(?:retry|try again) in (\d{1,5}(?:\.\d+)?) ?s", text)
    wait = float(after[1]) if after and status in (429, 503, 529) else None
    return CallFailure(status, text, type(error).__name__, wait)


def explain(fault: CallFailure, seating: Seating) -> str:
    name, status, message = seating.model, fault.status, fault.message[:140].rstrip(".")
    if status == 401:
        from_command_line = seating.base_url and seating.from_command_line
        variable = f", or set {models.KEY_VARIABLE}" if from_command_line else ""
        return f"{name} wants a valid key. Give one to {models.SETUP}{variable}."
    if status == 403:
        return f"{name} is not open to this account, key or region (403: {message})."
    if status == 404:
        address = " and that the address ends in /v1" if seating.base_url else ""
        return f"{name} was not found (404). Check the name{address}, and give it to /model."
    if status in (402, 429):
        return f"{name} is rate-limited or out of credit ({status}). Wait, or check your account."
    if fault.is_overflow:
        return f"Even a short prompt is too long for {name}. Give it a context of 12,288 tokens."
    if status:
        return (
            f"{name} failed ({status}: {message}). Check its server, or choose another with /model."
        )
    if "Timeout" in fault.kind:
        return too_slow(seating)
    if "Connect" in fault.kind:
        where = f" at {models.host(seating)}" if seating.base_url else ""
        return f"The connection to {name}{where} failed. Check that it is up, then /model retry."
    return f"{name} failed ({message}). If that keeps on, choose another with /model."


def too_slow(seating: Seating) -> str:
    return (
        f"{seating.model} took more than {seating.timeout:g} seconds. If it is slow, or thinks "
        f"first, allow more with /model timeout {3 * seating.timeout:g} or --timeout."
    )
