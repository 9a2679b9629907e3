"""Finding saved values that do not match their field's type, as hand-edited saves may have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from shenk.core.errors import ShenkError
from shenk.plugins.house_rules import HouseRules, record_types
from shenk.plugins.migrating import migrated
from shenk.saves.history import History


class InvalidValue(NamedTuple):
    line: int
    collection: str
    id: str
    field: str
    cause: str


@contextmanager
def tracing_invalid(history: History, house: HouseRules) -> Iterator[None]:
    """If an invalid saved value caused an error, report its line rather than blame a plugin."""
    try:
        yield
    except (ShenkError, msgspec.ValidationError) as error:
        if isinstance(error.__cause__ or error, msgspec.ValidationError):
            for invalid in misfits(history, house):
                raise history.log.damaged(invalid.line, invalid.cause) from None
        raise


def misfits(history: History, house: HouseRules) -> Iterator[InvalidValue]:
    """Each invalid value in the state, with the line that wrote it. Slow: it reads everything."""
    kinds = record_types(house.maker)
    with history.with_patch(migrated(history, house.game).patch):
        found = [
            (name, id, field.name, f"{field.name} in {name} cannot be so ({error})")
            for name, records in history.state.items()
            for field in (msgspec.structs.fields(kinds[name]) if name in kinds else ())
            for id, saved in records.items()
            if field.name in saved and (error := _type_error(saved[field.name], field.type))
        ]
    lines = [*history.branch, *history.log.index.settings]
    for name, id, field, cause in found:
        for entry in map(history.line, sorted(lines, reverse=True)):
            steps = entry.patch or entry.amends or entry.lasting or []
            if any(step[:2] == (name, id) and field in (step[2] or ()) for step in steps):
                yield InvalidValue(entry.id, name, id, field, cause)
                break


def leave_out(history: History, invalid: InvalidValue) -> None:
    """Remove a value from a log in memory, so that the earlier value or the default applies."""
    entry = history.log.entries[invalid.line - 1]
    for name, id, fields in entry.patch or entry.amends or entry.lasting or []:
        if fields and (name, id) == (invalid.collection, invalid.id):
            fields.pop(invalid.field, None)


def _type_error(value: object, kind: type) -> str:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        return str(error)
    return ""
