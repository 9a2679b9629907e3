"""Why a reply ended and what it used, which each provider says in its own way."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import llm

COMPLETE, CUT, REFUSED, FAILED = "complete", "cut", "refused", "failed"
_FIELDS = ("finish_reason", "stop_reason", "finishReason", "done_reason", "status")
_REASONS = {
    COMPLETE: "stop completed end_turn stop_sequence tool_use",
    CUT: "length max_tokens max_output_tokens model_context_window_exceeded incomplete",
    REFUSED: "content_filter refusal safety prohibited_content blocklist recitation spii",
    FAILED: "failed error other",
}


class Usage(NamedTuple):
    """Token counts. `sent` includes `cached`."""

    sent: int | None = None
    received: int | None = None
    cached: int = 0


def read(reply: dict[str, Any]) -> tuple[str, str]:
    """How a reply ended ("" if the server did not say), and the server's own words for it."""
    if blocked := (reply.get("promptFeedback") or {}).get("blockReason"):
        return REFUSED, blocked
    first = (reply.get("choices") or reply.get("candidates") or [reply])[0]
    reason = (reply.get("incomplete_details") or {}).get("reason")
    reason = str(reason or next(filter(None, map(first.get, _FIELDS)), "")).lower()
    ending = next((name for name, reasons in _REASONS.items() if reason in reasons.split()), "")
    return ending, str((reply.get("error") or {}).get("message") or reason)


def usage(response: "llm.Response") -> Usage:
    details, sent = response.token_details or {}, response.input_tokens
    inner = details.get("prompt_tokens_details") or details.get("input_tokens_details") or {}
    # Anthropic counts what touched its cache apart from the rest.
    read, written = (details.get(f"cache_{way}_input_tokens") or 0 for way in ("read", "creation"))
    cached = inner.get("cached_tokens") or details.get("cachedContentTokenCount") or read
    return Usage(None if sent is None else sent + read + written, response.output_tokens, cached)
