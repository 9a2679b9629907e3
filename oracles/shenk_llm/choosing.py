"""Decisions that the model answers in JSON: what to ask, and what to make of the reply."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from shenk import Choice, Decision, Form, Illegal, Lines, Number, Picks, Safety, fold
from shenk_llm.prompting import clip

LONG_LIST, SHORT_LIST = 28, 14
LABEL_TOKENS = 50
CHARACTERS_A_FIELD = 1500


class Question(NamedTuple):
    """A field as the template sees it."""

    key: str
    brief: str
    options: list[str]
    several: bool
    draft: str


def fields_of(decision: Decision[Any]) -> list[Decision[Any]]:
    """What the model is asked. A form's other fields keep their drafts."""
    if isinstance(decision, Form):
        return [field for field in decision.parts() if field.brief]
    return [decision]


def questions(decision: Decision[Any]) -> list[Question]:
    def question(field: Decision[Any]) -> Question:
        options = _options(field).items()
        labels = [key if fold(key) == fold(label) else f"{key} = {label}" for key, label in options]
        draft = json.dumps(msgspec.to_builtins(field.suggestion), ensure_ascii=False)
        brief = field.brief * (field is not decision)
        return Question(field.key, brief, labels, isinstance(field, Picks | Lines), draft)

    return list(map(question, fields_of(decision)))


def schema(decision: Decision[Any]) -> dict[str, Any]:
    fields = fields_of(decision)
    return {
        "type": "object",
        "properties": {field.key: _schema(field) for field in fields},
        "required": [field.key for field in fields],
        "additionalProperties": False,
    }


def answer(decision: Decision[Any], growing: Iterable[str], safety: Safety) -> Any:
    """The legal answer in a reply. One illegal field keeps its draft, and spoils no other."""
    fields, text = fields_of(decision), ""
    for text in growing:
        if len(text) > CHARACTERS_A_FIELD * (len(fields) + 1):
            break
    try:
        reply, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        raise Illegal("The model did not answer in JSON. A larger one may: /model.") from None
    given = {}
    for field in fields:
        with suppress(Illegal, KeyError):
            value = _value(field, reply[field.key])
            if not safety.bars(field.spell(value)) or isinstance(field, Choice | Picks):
                given[field.key] = value
    with suppress(Illegal):
        if given:
            return decision.accept(given if isinstance(decision, Form) else given[decision.key])
    raise Illegal("The model's answer was against the rules. A larger one may do better: /model.")


def _value(field: Decision[Any], value: Any) -> Any:
    """Words are read as a person's would be, so "Hard" is as good as "hard"."""
    if isinstance(field, Picks) and isinstance(value, list):
        return field.accept(list(map(str, value)))
    if isinstance(field, Choice) and str(value) in field.options:
        return field.accept(str(value))
    return field.read(value) if isinstance(value, str) else field.accept(value)


def _options(field: Decision[Any]) -> dict[str, str]:
    """Of a long list, those that are drafted and the first of the rest."""
    if not isinstance(field, Choice | Picks):
        return {}
    drafted = field.suggestion if isinstance(field.suggestion, list) else [field.suggestion]
    keys = list(field.options)
    first = keys[:SHORT_LIST] if len(keys) > LONG_LIST else keys
    return {k: clip(v, LABEL_TOKENS) for k, v in field.options.items() if k in (*drafted, *first)}


def _schema(field: Decision[Any]) -> dict[str, Any]:
    word = {"type": "string", **({"enum": list(_options(field))} if _options(field) else {})}
    match field:
        case Picks(least=least, most=most, options=options):
            return {
                "type": "array",
                "items": word,
                "minItems": least,
                "maxItems": most or len(options),
            }
        case Lines(most=most):
            return {"type": "array", "items": word, "maxItems": most}
        case Number(least=least, most=most):
            return {"type": "integer", "minimum": least, "maximum": most}
    return word
