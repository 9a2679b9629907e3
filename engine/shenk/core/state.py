"""State is plain JSON. A move sees it as typed records, and its changes come out as a patch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from operator import methodcaller
from types import GenericAlias
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from shenk.core.dice import Pool
from shenk.core.house import House
from shenk.core.indexes import Collection, Key, keys

State = dict[str, dict[str, dict[str, Any]]]
"""Collection, then id, then field."""

Patch = list[tuple[str, str, dict[str, Any] | None]]
"""Each step sets some fields of a record, or deletes the record."""


class Record(msgspec.Struct, kw_only=True):
    """The base class of saved state. A `collection` whose name starts with `_` is never shown."""

    collection: ClassVar[str]
    id: str = ""


class Singleton(Record):
    """A record of which a campaign has at most one."""

    @classmethod
    def of(cls, world: "World") -> Self:
        """Return the campaign's record, for reading. Unlike `World.one`, this never adds one."""
        return world.find(cls, cls.collection) or cls()


R = TypeVar("R", bound=Record)


class World:
    """A campaign's state as typed records. Edits to them are collected as a patch."""

    def __init__(self, state: State, house: House | None = None) -> None:
        self._state, self.house = state, house or House()
        self._records: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # None if removed
        self._complete: set[str] = set()
        self._searched: set[str] = set()
        self._watches: list[dict[str, Patch]] = []  # by collection, as it was when first touched

    def find(self, kind: type[R], id: str) -> R | None:
        """Return the record with this id, or None."""
        records: dict[str, R | None] = self._loaded(kind.collection)
        is_unloaded = id not in records and id in self._state.get(kind.collection, ())
        if is_unloaded and (saved := self._load_saved(kind, id)):
            records[id] = saved
        return records.get(id)

    def get(self, kind: type[R], id: str) -> R:
        """Return the record with this id, or raise `KeyError`."""
        if (record := self.find(kind, id)) is None:
            raise KeyError(f"no {id!r} among the {kind.collection}")
        return record

    def one(self, kind: type[R]) -> R:
        """The only record of its kind, made from its defaults on first use."""
        return self.find(kind, kind.collection) or self.add(kind(id=kind.collection))

    def all(self, kind: type[R]) -> list[R]:
        """Every record of a kind, oldest first."""
        self._loaded(name := kind.collection)
        if name not in self._complete:
            saved = msgspec.convert(self._state.get(name, {}), GenericAlias(dict, (str, kind)))
            self._records[name] = saved | self._records[name]
            self._complete.add(name)
        return list(filter(None, self._records[name].values()))

    def last(self, kind: type[R], count: int) -> list[R]:
        """The newest `count` records of a kind, oldest first. No others are loaded."""
        records, saved = self._sift(kind)
        ids = [*islice(reversed(saved), count + len(records))][::-1]
        ids += (id for id in records if id not in saved)
        kept = [id for id in ids if records.get(id, True)]
        return [self.get(kind, id) for id in kept[max(0, len(kept) - count) :]]

    def where(self, kind: type[R], /, **wanted: object) -> list[R]:
        """The records whose fields have these values, oldest first. No others are loaded.

        A set means any value in it, and a field that is a list need only hold the value.
        """
        records, saved = self._sift(kind)
        sought = {name: one if isinstance(one, set) else {one} for name, one in wanted.items()}
        matches = []
        for name, values in sought.items():
            index = saved.index(_field_getter(kind, name))
            found = [index[value] for value in values if value in index]
            matches.append(found[0] if len(found) == 1 else set().union(*found))
        fewest, *others = sorted(matches, key=len) or [set(saved)]
        loaded = [(id, record) for id, record in records.items() if record]
        for name, values in sought.items():
            loaded = [one for one in loaded if not values.isdisjoint(keys(getattr(one[1], name)))]
        ids = [id for id, _ in loaded]
        for id in fewest.intersection(*others).difference(records):
            records[id] = self._load_saved(kind, id)
            ids.append(id)
        return [records[id] for id in _oldest_first(saved, ids)]

    def values(self, kind: type[R], field: str) -> set[Any]:
        """The set of a field's values, or of its items if it is a list. No record is loaded."""
        records, saved = self._sift(kind)
        index = saved.index(by := _field_getter(kind, field))
        touched = {key for id in records if id in saved for key in keys(by(saved[id]))}
        gone = {key for key in touched if records.keys() >= index.get(key, set())}
        loaded = (getattr(record, field) for record in records.values() if record)
        return (index.keys() - gone).union(*map(keys, loaded))

    def count(self, kind: type[R]) -> int:
        """Count the records of a kind, without loading them."""
        records, saved = self._sift(kind)
        return len(saved) + sum(bool(record) - (id in saved) for id, record in records.items())

    def add(self, record: R) -> R:
        """Add or replace a record. One without an id gets the next free number."""
        saved, records = self._state.get(record.collection, {}), self._loaded(record.collection)
        number = max(len(saved), len(records))
        while not record.id:
            number += 1
            if str(number) not in saved and str(number) not in records:
                record.id = str(number)
        records[record.id] = record
        return record

    def remove(self, record: Record) -> None:
        """Delete a record."""
        self._loaded(record.collection)[record.id] = None

    def pool(self, pool: Pool) -> Pool:
        """Apply the house rules to a pool without rolling it, for working out its odds."""
        return self.house.pool(self, pool)

    def _loaded(self, name: str) -> dict[str, Any]:
        """Return a collection's loaded records, first noting its state for any `watching` block."""
        for watch in self._watches:
            if name not in watch:
                watch[name] = diff(self, [name])
        return self._records[name]

    def _sift(self, kind: type[R]) -> tuple[dict[str, Any], Collection]:
        """Return a kind's loaded records, and its saved ones with their indexes."""
        self._searched.add(name := kind.collection)
        saved = self._state.get(name, {})
        return self._loaded(name), saved if isinstance(saved, Collection) else Collection(saved)

    def _load_saved(self, kind: type[R], id: str) -> R | None:
        fields = self._state.get(kind.collection, {}).get(id)
        return None if fields is None else msgspec.convert(fields, kind)


class ReadOnlyWorld(World):
    """A world whose records are never edited, so that searches can trust the indexes alone."""

    def _sift(self, kind: type[R]) -> tuple[dict[str, Any], Collection]:
        return {}, super()._sift(kind)[1]


@cache
def _field_getter(kind: type[R], field: str) -> Key:
    """Make a getter for a field or property of saved records, which may predate the field."""
    if isinstance(getattr(kind, field, None), property):
        return lambda fields: getattr(msgspec.convert(fields, kind), field)
    if field not in kind.__struct_fields__:
        raise TypeError(f"{kind.__name__} has no field {field}")
    defaults = dict(zip(kind.__struct_fields__[::-1], kind.__struct_defaults__[::-1], strict=False))
    default = one if isinstance(one := defaults.get(field), str | int | float | None) else ()
    return methodcaller("get", field, default)


def _oldest_first(saved: Collection, ids: Iterable[str]) -> list[str]:
    places, newest = saved.places, len(saved)
    return sorted(ids, key=lambda id: places.get(id, newest))


def _loaded_ids(world: World, name: str) -> Iterable[str]:
    """The ids of the loaded records, ordered so that `where` and `all` lead to the same patch."""
    saved, records = world._state.get(name), world._records.get(name, {})
    if name in world._searched and isinstance(saved, Collection):
        return _oldest_first(saved, records)
    return records


def edits(world: World, kind: type[R]) -> Iterator[tuple[R, R]]:
    """Yield the saved and the current form of each saved record of a kind that has been loaded."""
    records = world._records[kind.collection]
    for id in _loaded_ids(world, kind.collection):
        if (after := records[id]) and (before := world._load_saved(kind, id)):
            yield before, after


def diff(world: World, names: Iterable[str] | None = None) -> Patch:
    """Return the world's changes as a patch, for the named collections or for all."""
    patch: Patch = []
    for name in world._records if names is None else names:
        saved = world._state.get(name, {})
        if (records := msgspec.to_builtins(world._records.get(name, {}))) == saved:
            continue
        for id in _loaded_ids(world, name):
            after, before = records[id], saved.get(id)
            if after != before:  # as it will be read back, which turns a tuple into a list
                after = msgspec.json.decode(msgspec.json.encode(after))
            if after == before:
                continue
            if after and before:
                after = {k: v for k, v in after.items() if k not in before or before[k] != v}
            patch.append((name, id, after))
    return patch


@contextmanager
def watching(world: World) -> Iterator[list[str]]:
    """List the collections that the block changes. Raise `TypeError` if one cannot be saved."""
    changed, watch = list[str](), dict[str, Patch]()
    world._watches.append(watch)
    try:
        yield changed
    finally:
        world._watches.pop()
    for name, before in watch.items():
        for _, id, _ in (step for step in diff(world, [name]) if step not in before):
            if (record := world._records[name][id]) is not None:
                _check_round_trip(record)
            if not _has_only_defaults_added(record, world._state.get(name, {})):
                changed.append(name)


def checked_diff(world: World) -> Patch:
    """Return the world's `diff`, or raise `TypeError` if it could not be read back from a save."""
    for name, id, _ in (patch := diff(world)):
        if (record := world._records[name][id]) is not None:
            _check_round_trip(record)
    return patch


def _check_round_trip(record: Record) -> None:
    try:
        msgspec.json.decode(msgspec.json.encode(record), type=type(record))
    except msgspec.ValidationError as error:
        raise TypeError(f"{type(record).__name__} could not be read back. {error}") from None


def _has_only_defaults_added(record: Record | None, saved: dict[str, Any]) -> bool:
    """Whether a record only gained default values by being loaded, which is no real change."""
    with suppress(TypeError, msgspec.ValidationError):
        kind = type(record)
        return record is not None and record == msgspec.convert(
            saved.get(record.id, {"id": record.collection}), kind
        )
    return False


Inverse = list[tuple[dict[str, Any], str, Any]]
"""The steps that undo a patch: a dict, a key and its old value. None deletes the key."""


def apply(state: State, patch: Patch) -> Inverse:
    """Change the state in place, and return what `revert` needs."""
    inverse: Inverse = []
    for name, id, fields in patch:
        if fields is None or name not in state:
            # A fresh copy, so that reverting a deletion restores the order of the records too.
            inverse.append((state, name, state.get(name)))
            state[name] = Collection(state.get(name, {}))
        records = state[name]
        inverse.append((records, id, records.get(id)))
        _set_or_delete(records, id, None if fields is None else records.get(id, {}) | fields)
    return inverse


def revert(inverse: Inverse) -> None:
    """Take back a patch. Later ones must have been taken back first."""
    for holder, key, old in reversed(inverse):
        _set_or_delete(holder, key, old)


def _set_or_delete(holder: dict[str, Any], key: str, value: Any) -> None:
    if isinstance(holder, Collection):
        holder.put(key, value)
    elif value is None:
        holder.pop(key, None)
    else:
        holder[key] = value


def public(state: State) -> State:
    """The state as a player may see it: no bookkeeping, and no record marked `secret`."""
    return {
        name: {id: fields for id, fields in records.items() if not fields.get("secret")}
        for name, records in state.items()
        if not name.startswith("_")
    }
