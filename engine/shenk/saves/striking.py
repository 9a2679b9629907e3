"""Reading a line as if what the X-card has struck had never been in it."""

from typing import Any

import msgspec

from shenk.core.safety import Safety
from shenk.saves.format import Entry


def struck_by(entry: Entry) -> bool:
    """Whether a line strikes anything."""
    steps = entry.lasting or []
    return any(name == Safety.collection and (new or {}).get("struck") for name, _, new in steps)


def without_struck(entry: Entry, safety: Safety) -> Entry:
    def cleared(value: Any) -> Any:
        if isinstance(value, str):
            return safety.without_struck(value)
        if isinstance(value, dict):
            return {key: cleared(part) for key, part in value.items()}
        return list(map(cleared, value)) if isinstance(value, list | tuple) else value

    return msgspec.convert(cleared(msgspec.to_builtins(entry)), Entry) if entry.is_played else entry
