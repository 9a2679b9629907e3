"""Errors whose message is written for the player."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import ValidationError

OLD_RECORD_HINT = (
    ". If this campaign saved an earlier form of that record, give each new field a default, "
    "and a new name to one whose type has changed"
)


class ShenkError(Exception):
    """An error that the player can understand and fix, shown without a traceback."""


class Illegal(ShenkError):
    """An answer that the rules do not allow. The message says what they do allow."""


class Fault(ShenkError):
    """A plugin's code has failed."""

    def __init__(self, message: str, plugin: str = "", is_rule: bool = False) -> None:
        super().__init__(message)
        self.plugin, self.is_rule = plugin, is_rule


class PluginName(NamedTuple):
    """The plugin that some code belongs to."""

    name: str
    is_rule: bool = False

    def fault(self, file: str, line: int | None, what: str) -> Fault:
        kind = "house rule" if self.is_rule else "plugin"
        what = what if what.endswith("?") else f"{what.rstrip('.')}."
        return Fault(f"The {kind} {self.name} failed at {file}, line {line or 1}: {what}", *self)


AUTHORS: dict[str, PluginName] = {}
"""The plugin that owns each module or package, filled in as plugins are loaded."""


@contextmanager
def faults() -> Iterator[None]:
    """Turn a crash, in a rule or on a damaged state, into a message that says where it was."""
    try:
        yield
    except (Illegal, Fault, EOFError, BrokenPipeError):  # the last, as after `| head`
        raise
    except Exception as error:
        found = _plugin_fault(error)
        if isinstance(error, ShenkError) and not (found and found.is_rule):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise found or ShenkError(
            f"That failed at {Path(frame.filename).name}, line {frame.lineno} "
            f"({described(error)}). The campaign is as it was."
        ) from error


def described(error: BaseException) -> str:
    text = str(error)[:500]
    return text if isinstance(error, ShenkError) else f"{type(error).__name__}: {text}".strip(": ")


def _plugin_fault(error: Exception) -> Fault | None:
    """Blame the traceback's innermost house rule, or else its innermost plugin, if it has one."""
    lines = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        if author := AUTHORS.get(module) or AUTHORS.get(module.partition(".")[0]):
            is_old_record = author.is_rule and isinstance(error, ValidationError)
            what = described(error) + (OLD_RECORD_HINT if is_old_record else "")
            lines.append(author.fault(frame.f_code.co_filename, line, what))
    return max(reversed(lines), key=lambda fault: fault.is_rule, default=None)
