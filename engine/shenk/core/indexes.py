"""Saved records by the value of a field, so that a move need not read a long campaign whole."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

Fields = dict[str, Any]
Index = dict[Hashable, set[str]]
Key = Callable[[Fields], Any]
_MANY = (list, tuple, set, dict)


class Collection(dict[str, Fields]):
    """Records by id. An index is made when it is first asked for, and `put` keeps it up."""

    @cached_property
    def _indexes(self) -> dict[Key, Index]:
        return {}

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each stands, the oldest first."""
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
        """Set a record, or with None take it away."""
        old, places = self.get(id), vars(self).get("places", {})
        for by, index in self._indexes.items():
            for key in set(keys(by(old))) if old is not None else ():
                index[key].remove(id)
                if not index[key]:
                    del index[key]
            for key in keys(by(fields)) if fields is not None else ():
                index.setdefault(key, set()).add(id)
        if fields is None:  # only the newest is ever taken from one that has places
            self.pop(id, None)
            places.pop(id, None)
        else:
            places.setdefault(id, len(self))
            self[id] = fields


def keys(value: Any) -> Iterable[Hashable]:
    """A list is found by each of its items."""
    return value if isinstance(value, _MANY) else (value,)
