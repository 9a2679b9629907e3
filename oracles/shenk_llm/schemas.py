"""A decision as a JSON schema, and the same in words for a model that never sees a schema."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from shenk import Authored, Choice, Decision, Form, Lines, Number, Picks, Safety, Spread, Turn, fold
from shenk_llm.prompting import clip

Schema = dict[str, Any]

LONG_LIST, SHORT_LIST = 28, 14
LABEL_TOKENS = 70
NOTES = [
    *("person", "place", "fact", "here", "away", "dead", "moved"),
    *("thread", "promise", "settled", "summary"),
]
_STRING = {"type": "string"}


def fields_of(decision: Decision[Any]) -> list[Decision[Any]]:
    """What the model is asked. A form's other fields keep their drafts."""
    if not isinstance(decision, Form):
        return [decision]
    asked = (field for field in decision.parts() if field.brief)
    return sorted(asked, key=lambda field: not isinstance(field, Turn))  # the rest depends on it


def without_barred(decision: Decision[Any], safety: Safety) -> Decision[Any]:
    """Without the options that a line or a veil bars, as far as the question can spare them."""
    if isinstance(decision, Form):
        return replace(decision, fields=[without_barred(one, safety) for one in decision.fields])
    if not isinstance(decision, Choice | Picks):
        return decision
    barred = [key for key, label in decision.options.items() if safety.bars(f"{key} {label}")]
    if isinstance(decision, Choice):
        return decision.without(*barred)
    left = {key: label for key, label in decision.options.items() if key not in barred}
    drafted = [key for key in decision.suggestion if key in left]
    return replace(decision, options=left, suggestion=drafted) if not decision.least else decision


def reply_schema(decision: Decision[Any]) -> Schema:
    """The author thinks first, then answers, then adds to the record."""
    note = _object(kind={**_STRING, "enum": NOTES}, name=_STRING, text=_STRING)
    return _object(plan=_STRING, answer=_schema(decision), record={"type": "array", "items": note})


def outline(decision: Decision[Any]) -> list[str]:
    """A line for each part of the answer."""
    if isinstance(decision, Form):
        return [line for one in fields_of(decision) for line in _field(one.key, one, decision)]
    if isinstance(decision, Authored) and "properties" in (schema := decision.schema()):
        return list(_parts(schema))
    return _field("answer", decision, decision)


def _field(name: str, field: Decision[Any], whole: Decision[Any]) -> list[str]:
    schema = _schema(field)
    lines = [f'"{name}" ({_kind(schema)}): {"" if field is whole else field.brief}'.rstrip(": ")]
    labels = [k if fold(k) == fold(v) else f"{k} = {v}" for k, v in _options(field).items()]
    if isinstance(field, Turn):
        lines.append('  {"move": one of these, "text": its text}')
    if len("".join(labels)) > 100:
        lines += (f"  {label}" for label in labels)
    elif labels:
        lines.append(f"  {' | '.join(labels)}")
    if isinstance(field, Authored):
        lines += (f"  {line}" for line in _parts(schema))
    if not whole.improvise:
        draft = json.dumps(msgspec.to_builtins(field.suggestion), ensure_ascii=False)
        lines.append(f"  Drafted blind, to keep only if it fits: {draft}")
    return lines


def _parts(schema: Schema) -> Iterator[str]:
    for name, part in schema.get("items", schema).get("properties", {}).items():
        among = f" One of: {json.dumps(part['enum'])}" if "enum" in part else ""
        kind = "" if part.get("type") == "string" else f" ({_kind(part)})"
        yield f'"{name}"{kind}: {part["description"]}.{among}'
        yield from (f"  {line}" for line in _parts(part))


def _kind(schema: Schema) -> str:
    if "items" in schema:
        return f"list of {_kind(schema['items'])}s"
    return str(schema.get("type", "value"))


def _options(field: Decision[Any]) -> dict[str, str]:
    """Of a long list, those that are drafted and the first of the rest."""
    if isinstance(field, Turn):
        return dict(field.moves)
    if not isinstance(field, Choice | Picks):
        return {}
    drafted = field.suggestion if isinstance(field.suggestion, list) else [field.suggestion]
    keys = list(field.options)
    first = keys[:SHORT_LIST] if len(keys) > LONG_LIST else keys
    return {k: clip(v, LABEL_TOKENS) for k, v in field.options.items() if k in (*drafted, *first)}


def _schema(decision: Decision[Any]) -> Schema:
    word: Schema = {**_STRING, "enum": list(_options(decision))} if _options(decision) else _STRING
    match decision:
        case Form():
            return _object(**{field.key: _schema(field) for field in fields_of(decision)})
        case Authored():
            return decision.schema()
        case Turn():
            return _object(move=word, text=_STRING)
        case Picks(least=least, most=most, options=options):
            most = len(options) if most is None else most
            return {"type": "array", "items": word, "minItems": least, "maxItems": most}
        case Lines(most=most):
            return {"type": "array", "items": word, "maxItems": most}
        case Number(least=least, most=most):
            return {"type": "integer", "minimum": least, "maximum": most}
        case Spread(pools=pools):
            return _object(**{pool: {"type": "integer"} for pool in pools})
    return word


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
