"""Removing text that the X-card has struck from a saved line, as it is read."""

from typing import Any

import msgspec

from shenk.core.safety import Safety
from shenk.saves.format import Entry


def struck_by(entry: Entry) -> list[str]:
    """Return the full list of struck text if this line strikes anything, or else an empty list."""
    changes = (new or {} for name, _, new in entry.lasting or [] if name == Safety.collection)
    return next((list(new["struck"]) for new in changes if new.get("struck")), [])


def without_struck(entry: Entry, safety: Safety) -> Entry:
    def cleared(value: Any) -> Any:
        if isinstance(value, str):
            return safety.without_struck(value)
        if isinstance(value, dict):
            return {key: cleared(part) for key, part in value.items()}
        return list(map(cleared, value)) if isinstance(value, list | tuple) else value

    return msgspec.convert(cleared(msgspec.to_builtins(entry)), Entry) if entry.is_played else entry
