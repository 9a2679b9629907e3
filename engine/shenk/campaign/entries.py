"""The save format: a header, then one JSON line for each thing that happened."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from shenk.core.events import Event
from shenk.core.notes import Note
from shenk.core.state import Patch

FORMAT = 1
Jump = Literal["undo", "redo", "restart"]


class Header(msgspec.Struct, frozen=True):
    """The first line. `shenk` is the format, and `versions` has each plugin's state version."""

    shenk: int
    game: str
    seed: int
    versions: dict[str, int]


class Entry(msgspec.Struct, omit_defaults=True):
    """Any later line: an answer (`key`), the close of a move (`patch`), a `jump`, or an aside."""

    id: int
    parent: int
    shown: list[Event] = []  # what led up to this line
    key: str | None = None
    value: Any = None
    seat: str = ""
    by: str = ""  # who sat there
    digest: str = ""  # where the open move stood after this answer
    move: str = ""
    patch: Patch | None = None
    jump: Jump | None = None  # play goes on from `parent`
    notes: list[Note] = []  # what the GM proposed with this answer, taken when the move closes
    rewords: tuple[int, str] | None = None  # a passage of the branch, by number, and its new words
    vetoes: int = 0  # the line whose notes are not to be taken
    lasting: Patch | None = None  # settings, which hold on every branch
    amends: Patch | None = None  # rules, options or a migration, for the open move to run under
    replayed: bool = False  # written as a move was started again, so that redo still works

    @property
    def asks_oracle(self) -> bool:
        return any(event.kind == "oracle" for event in self.shown) and not (self.key or self.move)


def encode(lines: Iterable[Header | Entry]) -> bytes:
    return msgspec.json.Encoder().encode_lines(lines)
