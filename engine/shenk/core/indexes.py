"""Saved records by the value of a field, so that a move need not read a long campaign whole."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

Fields = dict[str, Any]
Index = dict[Hashable, set[str]]
_MANY = (list, tuple, set, dict)


class Collection(dict[str, Fields]):
    """Records by id. An index is made when it is first asked for, and `put` keeps it up."""

    @cached_property
    def _indexes(self) -> dict[tuple[str, Hashable], Index]:
        return {}

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each stands, the oldest first."""
        return {id: place for place, id in enumerate(self)}

    def index(self, field: str, default: Hashable) -> Index:
        if (field, default) not in self._indexes:
            index = self._indexes[field, default] = {}
            for id, fields in self.items():
                for key in keys(fields.get(field, default)):
                    index.setdefault(key, set()).add(id)
        return self._indexes[field, default]

    def put(self, id: str, fields: Fields | None) -> None:
        """Set a record, or with None take it away."""
        old = self.get(id)
        for (field, default), index in self._indexes.items():
            for key in set(keys(old.get(field, default))) if old is not None else ():
                index[key].remove(id)
                if not index[key]:
                    del index[key]
            for key in keys(fields.get(field, default)) if fields is not None else ():
                index.setdefault(key, set()).add(id)
        places = vars(self).get("places", {})
        if fields is None:  # only the newest is ever taken from one that has places
            self.pop(id, None)
            places.pop(id, None)
        else:
            places.setdefault(id, len(self))
            self[id] = fields


def keys(value: Any) -> Iterable[Hashable]:
    """A list is found by each of its items."""
    return value if isinstance(value, _MANY) else (value,)
