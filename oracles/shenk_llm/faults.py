"""What went wrong with a call, in one sentence, and how to mend it."""

import re

from shenk import Seating, clean
from shenk_llm import models

_TOO_LONG = re.compile(r"(?i)context|too (long|large)|too many tokens|maximum.{0,20}tokens")


def explain(error: Exception, seating: Seating, key_name: str | None, key: str) -> str:
    name, status, kind = seating.model, getattr(error, "status_code", None), type(error).__name__
    said = _said(error, key)
    if status in (401, 403):
        stored = f"llm keys set {models.host(seating) or key_name or 'PROVIDER'}"
        variable = f" (or set {models.KEY_VARIABLE})" * bool(
            seating.base_url and seating.from_command_line
        )
        return f"{name} wants a valid key ({status}). Run: {stored}{variable}, then /model retry."
    if status == 404:
        address = " and that the address ends in /v1" * bool(seating.base_url)
        return f"{name} was not found (404). Check the name{address}, and give it to /model."
    if status in (402, 429):
        return f"{name} is rate-limited or out of credit ({status}). Wait, or check your account."
    if status in (400, 413, 422, 500) and _TOO_LONG.search(said):
        smaller = max(2000, seating.budget // 2)
        return f"The prompt is too long for {name}. Shorten it with /model budget {smaller}."
    if status:
        return f"{name} failed ({status}: {said}). Check its server, or choose another with /model."
    if "Timeout" in kind:
        return too_slow(seating)
    if "Connect" in kind:
        where = f" at {models.host(seating)}" * bool(seating.base_url)
        return f"The connection to {name}{where} failed. Check that it is up, then /model retry."
    return f"{name} failed ({said}). If that keeps on, choose another with /model."


def too_slow(seating: Seating) -> str:
    return (
        f"{seating.model} took more than {seating.timeout:g} seconds. If it is slow, or thinks "
        f"first, allow more with /model timeout {3 * seating.timeout:g} or --timeout."
    )


def _said(error: Exception, key: str) -> str:
    body = getattr(error, "body", None)
    message = body.get("message") if isinstance(body, dict) else None
    text = str(message or error) or type(error).__name__
    text = re.sub(r"<[^>]*>", " ", text.replace(key, "…") if key else text)
    return " ".join(clean(text).split())[:160].rstrip(".")
