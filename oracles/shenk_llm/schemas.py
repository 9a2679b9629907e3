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
NOTE_KINDS = [
    *("person", "place", "fact", "here", "away", "dead", "moved"),
    *("thread", "promise", "settled", "summary"),
]
_STRING = {"type": "string"}


def fields_of(decision: Decision[Any]) -> list[Decision[Any]]:
    """The decisions to ask the model. A form's fields that have no brief keep their drafts."""
    if not isinstance(decision, Form):
        return [decision]
    asked = (field for field in decision.parts() if field.brief)
    return sorted(asked, key=lambda field: not isinstance(field, Turn))  # the rest depends on it


def without_barred(decision: Decision[Any], safety: Safety) -> Decision[Any]:
    """Remove the options that a line or a veil bars, where the decision can do without them."""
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
    """The schema of the author's reply: a plan, then the answer, then notes for the record."""
    note = _object(kind={**_STRING, "enum": NOTE_KINDS}, name=_STRING, text=_STRING)
    return _object(plan=_STRING, answer=_schema(decision), record={"type": "array", "items": note})


def outline(decision: Decision[Any]) -> list[str]:
    """Describe the expected answer in words, a line for each part."""
    if isinstance(decision, Form):
        return [line for one in fields_of(decision) for line in _lines(one.key, one, decision)]
    if isinstance(decision, Authored) and "properties" in (schema := decision.schema()):
        return list(_part_lines(schema))
    return _lines("answer", decision, decision)


def _lines(name: str, field: Decision[Any], whole: Decision[Any]) -> list[str]:
    schema = _schema(field)
    lines = [f'"{name}" ({_type(schema)}): {"" if field is whole else field.brief}'.rstrip(": ")]
    labels = [k if fold(k) == fold(v) else f"{k} = {v}" for k, v in _options(field).items()]
    if isinstance(field, Turn):
        lines.append('  {"move": one of these, "text": its text}')
    if len("".join(labels)) > 100:
        lines += (f"  {label}" for label in labels)
    elif labels:
        lines.append(f"  {' | '.join(labels)}")
    if isinstance(field, Authored):
        lines += (f"  {line}" for line in _part_lines(schema))
    if not whole.improvise:
        draft = json.dumps(msgspec.to_builtins(field.suggestion), ensure_ascii=False)
        lines.append(f"  Drafted blind, to keep only if it fits: {draft}")
    return lines


def _part_lines(schema: Schema) -> Iterator[str]:
    for name, part in schema.get("items", schema).get("properties", {}).items():
        among = f" One of: {json.dumps(part['enum'])}" if "enum" in part else ""
        kind = "" if part.get("type") == "string" else f" ({_type(part)})"
        yield f'"{name}"{kind}: {part["description"]}.{among}'
        yield from (f"  {line}" for line in _part_lines(part))


def _type(schema: Schema) -> str:
    if "items" in schema:
        return f"list of {_type(schema['items'])}s"
    return str(schema.get("type", "value"))


def _options(field: Decision[Any]) -> dict[str, str]:
    """The options to offer. A long list is cut to its first few, plus the drafted ones."""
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
