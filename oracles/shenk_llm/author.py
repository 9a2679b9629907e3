"""Reading the author's reply: a legal answer, and what it adds to the record."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from shenk import (
    Authored,
    Choice,
    Decision,
    Form,
    Illegal,
    Note,
    Picks,
    Safety,
    Text,
    clean,
    sentences,
)
from shenk_llm.schemas import fields_of

LONGEST_NOTE = 600


def read(decision: Decision[Any], text: str, safety: Safety) -> tuple[Any, list[Note]]:
    """Parse a reply into an answer and notes, or raise `Illegal` with a reason for the model."""
    try:
        reply, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        raise Illegal("It was not one whole JSON object.") from None
    if "answer" not in reply:
        raise Illegal('It had no "answer".')
    return answer(decision, reply["answer"], safety), list(notes(reply.get("record")))


def answer(decision: Decision[Any], given: Any, safety: Safety) -> Any:
    """The legal answer that an author's JSON stands for."""
    if not isinstance(decision, Form):
        return _value(decision, given, safety)
    if not isinstance(given, dict):
        raise Illegal('Its "answer" was not an object.')
    return decision.accept({one.key: _field(one, given, safety) for one in fields_of(decision)})


def _field(field: Decision[Any], given: dict[str, Any], safety: Safety) -> Any:
    if field.key not in given:
        raise Illegal(f'Its answer had no "{field.key}".')
    try:
        return _value(field, given[field.key], safety)
    except Illegal as error:
        raise Illegal(f'In "{field.key}": {error}') from None


def _value(field: Decision[Any], value: Any, safety: Safety) -> Any:
    """Validate one value. Strings are read as typed input, so "Hard" is as good as "hard"."""
    if isinstance(field, Picks) and isinstance(value, list):
        return field.accept(list(map(str, value)))
    if isinstance(field, Choice) and str(value) in field.options:
        return field.accept(str(value))
    is_typed = isinstance(value, str) and value.strip() and not isinstance(field, Text)
    if isinstance(field, Authored):  # only a person may answer these in prose, or skip a check
        is_typed = is_typed and value.lstrip().startswith(("{", "[")) and "by_person" not in value
        value = value | {"by_person": False} if isinstance(value, dict) else value
    taken = field.read(value) if is_typed else field.accept(value)
    written = () if isinstance(field, Choice | Picks) else _texts(msgspec.to_builtins(taken))
    if any(safety.bars(sentence) for text in written for sentence in sentences(text)):
        raise Illegal("It brought up something that the player wants kept out.")
    return taken


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def notes(record: Any) -> Iterator[Note]:
    """The valid notes in a reply's record. A malformed one is dropped, and is not an error."""
    for item in record if isinstance(record, list) else ():
        with suppress(msgspec.ValidationError, UnicodeError):
            note = msgspec.convert(item, Note)
            if len(note.kind + note.name + note.text) <= LONGEST_NOTE:
                yield Note(*(clean(part).strip() for part in (note.kind, note.text, note.name)))
