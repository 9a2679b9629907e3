"""From what a model sends to what the table can use."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from shenk import Choice, Decision, Form, Illegal, Number, Picks, ShenkError, clean

LONGEST_REPLY = 40_000

_THOUGHTS = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL)
_SENTENCES = re.compile(r""".*[.!?…]["”’')*]*(?=\s)""", re.DOTALL)


def prose(chunks: Iterable[str], draft: str) -> Iterator[str]:
    """Whole sentences as they arrive, so that no half of an escape or a thought is ever shown."""
    shown = text = ""
    for text in _so_far(chunks):
        if text.startswith(("{", "[{", "```", "<!", "<html")):
            raise ShenkError("The model sent data instead of prose.")
        if (whole := _SENTENCES.match(text)) and whole.end() > len(shown):
            yield text[len(shown) : whole.end()]
            shown = text[: whole.end()]
        if len(shown) > max(700, 3 * len(draft)):  # it has begun to ramble
            return
    if not text.strip():
        raise ShenkError("The model sent nothing.")
    yield text[len(shown) :].rstrip()


def fields_of(decision: Decision[Any]) -> list[Decision[Any]]:
    """What the model is asked. A form's other fields keep their drafts."""
    if isinstance(decision, Form):
        return [field for field in decision.fields if field.brief]
    return [decision]


def schema(fields: list[Decision[Any]]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {field.key: _schema(field) for field in fields},
        "required": [field.key for field in fields],
        "additionalProperties": False,
    }


def answer(decision: Decision[Any], chunks: Iterable[str]) -> Any:
    """The legal answer in a JSON reply."""
    *_, text = "", *_so_far(chunks)
    try:
        reply, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        raise ShenkError("The model did not answer in JSON.") from None
    try:
        given = {f.key: _value(f, reply[f.key]) for f in fields_of(decision) if f.key in reply}
        if not given:
            raise Illegal("It answers none of the questions.")
        return decision.accept(given if isinstance(decision, Form) else given[decision.key])
    except Illegal as error:
        raise ShenkError(f"The model's answer was not allowed. {error}") from None


def _value(field: Decision[Any], value: Any) -> Any:
    """Words are read as a person's would be, so "Hard" is as good as "hard"."""
    return field.read(value) if isinstance(value, str) else field.accept(value)


def _schema(field: Decision[Any]) -> dict[str, Any]:
    match field:
        case Choice(options=options):
            return {"type": "string", "enum": list(options)}
        case Picks(options=options):
            return {"type": "array", "items": {"type": "string", "enum": list(options)}}
        case Number(least=least, most=most):
            return {"type": "integer", "minimum": least, "maximum": most}
    return {"type": "string"}


def _so_far(chunks: Iterable[str]) -> Iterator[str]:
    raw = ""
    for chunk in chunks:
        raw += chunk
        if len(raw) > LONGEST_REPLY:
            raise ShenkError("The model would not stop.")
        yield clean(_THOUGHTS.sub("", raw)).lstrip().removeprefix("Retold:").lstrip()
