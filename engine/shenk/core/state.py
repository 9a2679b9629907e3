"""State is plain JSON. A move sees it as typed records, and its changes come out as a patch."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from types import GenericAlias
from typing import Any, ClassVar, TypeVar

import msgspec

from shenk.core.dice import Pool
from shenk.core.house import House

State = dict[str, dict[str, dict[str, Any]]]
"""Collection, then id, then field."""

Patch = list[tuple[str, str, dict[str, Any] | None]]
"""Each step sets some fields of a record, or deletes the record."""


class Record(msgspec.Struct, kw_only=True):
    """A piece of state. A collection whose name starts with `_` is bookkeeping, never shown."""

    collection: ClassVar[str]
    id: str = ""


R = TypeVar("R", bound=Record)


class World:
    """An overlay on the state. Change the records it hands out; the state itself is untouched."""

    def __init__(self, state: State, house: House | None = None) -> None:
        self._state, self.house = state, house or House()
        self._records: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # None if removed
        self._whole: set[str] = set()

    def find(self, kind: type[R], id: str) -> R | None:
        """The record with this id, if there is one."""
        records: dict[str, R | None] = self._records[kind.collection]
        if id not in records and (saved := self._saved(kind, id)):
            records[id] = saved
        return records.get(id)

    def get(self, kind: type[R], id: str) -> R:
        """The record with this id."""
        if (record := self.find(kind, id)) is None:
            raise KeyError(f"no {id!r} among the {kind.collection}")
        return record

    def one(self, kind: type[R]) -> R:
        """The only record of its kind, made from its defaults on first use."""
        return self.find(kind, kind.collection) or self.add(kind(id=kind.collection))

    def all(self, kind: type[R]) -> list[R]:
        """Every record of a kind, oldest first."""
        name = kind.collection
        if name not in self._whole:
            saved = msgspec.convert(self._state.get(name, {}), GenericAlias(dict, (str, kind)))
            self._records[name] = saved | self._records[name]
            self._whole.add(name)
        return list(filter(None, self._records[name].values()))

    def add(self, record: R) -> R:
        """Add or replace a record. One without an id gets the next free number."""
        saved, records = self._state.get(record.collection, {}), self._records[record.collection]
        number = max(len(saved), len(records))
        while not record.id:
            number += 1
            if str(number) not in saved and str(number) not in records:
                record.id = str(number)
        records[record.id] = record
        return record

    def remove(self, record: Record) -> None:
        """Delete a record."""
        self._records[record.collection][record.id] = None

    def pool(self, pool: Pool) -> Pool:
        """A pool as the house rules would have it rolled, for working out its odds."""
        return self.house.pool(self, pool)

    def _saved(self, kind: type[R], id: str) -> R | None:
        fields = self._state.get(kind.collection, {}).get(id)
        return None if fields is None else msgspec.convert(fields, kind)


def edits(world: World, kind: type[R]) -> Iterator[tuple[R, R]]:
    """Before and after, for each saved record of a kind that the overlay has handed out."""
    for id, after in world._records[kind.collection].items():
        if after and (before := world._saved(kind, id)):
            yield before, after


def diff(world: World) -> Patch:
    """What the overlay has changed."""
    patch: Patch = []
    for name, records in world._records.items():
        saved = world._state.get(name, {})
        for id, after in msgspec.to_builtins(records).items():
            before = saved.get(id)
            if after == before:
                continue
            if after and before:
                after = {k: v for k, v in after.items() if k not in before or before[k] != v}
            patch.append((name, id, after))
    return patch


def check(world: World, patch: Patch) -> None:
    """Raise a `TypeError` if a record in the overlay's patch could not be read back."""
    for name, id, fields in patch:
        if fields is not None:
            record = world._records[name][id]
            try:
                msgspec.json.decode(msgspec.json.encode(record), type=type(record))
            except msgspec.ValidationError as error:
                raise TypeError(f"{type(record).__name__} cannot be saved. {error}") from None


def is_blank(world: World, step: tuple[str, str, object]) -> bool:
    """Whether a step of the overlay's patch only makes a record that `one` has been asked for."""
    name, id, _ = step
    record = world._records[name][id]
    with suppress(TypeError):
        return id == name and id not in world._state.get(name, {}) and record == type(record)(id=id)
    return False


Inverse = list[tuple[dict[str, Any], str, Any]]
"""Where to put what back; None deletes."""


def apply(state: State, patch: Patch) -> Inverse:
    """Change the state in place, and return what `revert` needs."""
    inverse: Inverse = []
    for name, id, fields in patch:
        if fields is None or name not in state:
            # A fresh copy, so that reverting a deletion restores the order of the records too.
            inverse.append((state, name, state.get(name)))
            state[name] = dict(state.get(name, {}))
        records = state[name]
        inverse.append((records, id, records.get(id)))
        if fields is None:
            records.pop(id, None)
        else:
            records[id] = records.get(id, {}) | fields
    return inverse


def revert(inverse: Inverse) -> None:
    """Take back a patch. Later ones must have been taken back first."""
    for holder, key, old in reversed(inverse):
        if old is None:
            holder.pop(key, None)
        else:
            holder[key] = old


def public(state: State) -> State:
    """The state as a player may see it: no bookkeeping, and no record marked `secret`."""
    return {
        name: {id: fields for id, fields in records.items() if not fields.get("secret")}
        for name, records in state.items()
        if not name.startswith("_")
    }
