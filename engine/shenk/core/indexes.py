"""Indexes of saved records by field value, so that a move need not scan a long campaign."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

Fields = dict[str, Any]
Index = dict[Hashable, set[str]]
Key = Callable[[Fields], Any]
_CONTAINERS = (list, tuple, set, dict)


class Collection(dict[str, Fields]):
    """Saved records by id. Each index is built on first use, and `put` keeps it up to date."""

    @cached_property
    def _indexes(self) -> dict[Key, Index]:
        return {}

    @cached_property
    def places(self) -> dict[str, int]:
        """Each id's position in the collection, oldest first."""
        return {id: place for place, id in enumerate(self)}

    def index(self, by: Key) -> Index:
        if by not in self._indexes:
            index: Index = {}
            for id, fields in self.items():
                for key in keys(by(fields)):
                    index.setdefault(key, set()).add(id)
            self._indexes[by] = index
        return self._indexes[by]

    def put(self, id: str, fields: Fields | None) -> None:
        """Set a record, or delete it if `fields` is None."""
        old, places = self.get(id), vars(self).get("places", {})
        for by, index in self._indexes.items():
            for key in set(keys(by(old))) if old is not None else ():
                index[key].remove(id)
                if not index[key]:
                    del index[key]
            for key in keys(by(fields)) if fields is not None else ():
                index.setdefault(key, set()).add(id)
        if fields is None:  # once `places` exists, only the newest record is ever deleted
            self.pop(id, None)
            places.pop(id, None)
        else:
            places.setdefault(id, len(self))
            self[id] = fields


def keys(value: Any) -> Iterable[Hashable]:
    """The index keys for a value: each item of a container, or else the value itself."""
    return value if isinstance(value, _CONTAINERS) else (value,)
