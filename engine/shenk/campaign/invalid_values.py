"""Saved values that the game's records cannot hold, as an edit to a format 1 file may leave."""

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
def naming_misfits(history: History, house: HouseRules) -> Iterator[None]:
    """If a misfit is why something failed, say which line it is on, and blame no plugin."""
    try:
        yield
    except (ShenkError, msgspec.ValidationError) as error:
        if isinstance(error.__cause__ or error, msgspec.ValidationError):
            for misfit in misfits(history, house):
                raise history.log.damaged(misfit.line, misfit.cause) from None
        raise


def misfits(history: History, house: HouseRules) -> Iterator[InvalidValue]:
    """Each one in the state, with the line that wrote it. It reads everything, so it is slow."""
    kinds = record_types(house.maker)
    with history.with_patch(migrated(history, house.game).patch):
        found = [
            (name, id, field.name, f"{field.name} in {name} cannot be so ({error})")
            for name, records in history.state.items()
            for field in (msgspec.structs.fields(kinds[name]) if name in kinds else ())
            for id, saved in records.items()
            if field.name in saved and (error := _error(saved[field.name], field.type))
        ]
    lines = [*history.branch, *history.log.index.settings]
    for name, id, field, cause in found:
        for entry in map(history.line, sorted(lines, reverse=True)):
            steps = entry.patch or entry.amends or entry.lasting or []
            if any(step[:2] == (name, id) and field in (step[2] or ()) for step in steps):
                yield InvalidValue(entry.id, name, id, field, cause)
                break


def leave_out(history: History, misfit: InvalidValue) -> None:
    """From a log in memory, so that the value before it stands, or else the default."""
    entry = history.log.entries[misfit.line - 1]
    for name, id, fields in entry.patch or entry.amends or entry.lasting or []:
        if fields and (name, id) == (misfit.collection, misfit.id):
            fields.pop(misfit.field, None)


def _error(value: object, kind: type) -> str:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        return str(error)
    return ""
