"""The save format: a header, then one JSON line for each thing that happened."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal
from zlib import crc32

import msgspec

from shenk.core.events import Event
from shenk.core.notes import Note
from shenk.core.state import Patch

FORMAT = 2
LONGEST_LINE = 50_000_000  # bytes
HUMAN, MODEL, TABLES = "human", "model", "tables"
_CHECKSUM_SUFFIX = b',"sum":"%08x"}'
_CHECKSUM_OFFSET = -len(_CHECKSUM_SUFFIX % 0)
Jump = Literal["undo", "redo", "restart"]


class Header(msgspec.Struct, frozen=True):
    """The first line. `shenk` is the format, and `versions` has each plugin's state version."""

    shenk: int
    game: str
    seed: int
    versions: dict[str, int]

    @property
    def checksum(self) -> int:
        """The header's checksum, which seeds the first entry's."""
        return crc32(msgspec.json.encode(self))


class Entry(msgspec.Struct, omit_defaults=True):
    """Any later line: an answer (`key`), the close of a move (`patch`), a `jump`, or an aside."""

    id: int
    parent: int
    shown: list[Event] = []  # what led up to this line
    key: str | None = None
    value: Any = None
    seat: str = ""
    by: str = ""  # who answered: HUMAN, MODEL or TABLES
    digest: str = ""  # a hash of the open move's progress after this answer
    move: str = ""
    patch: Patch | None = None
    jump: Jump | None = None  # play goes on from `parent`
    notes: list[Note] = []  # what the GM proposed with this answer, taken when the move closes
    rewords: tuple[int, str] | None = None  # a passage of the branch, by number, and its new words
    vetoes: int = 0  # the line whose notes are not to be taken
    lasting: Patch | None = None  # settings, which hold on every branch
    amends: Patch | None = None  # rules, options or a migration, for the open move to run under
    day: str = ""  # the date, on the first line that a person gave in a sitting
    replayed: bool = False  # written as a move was started again, so that redo still works

    @property
    def is_played(self) -> bool:
        """Whether this line belongs to a branch. Jumps and settings do not."""
        return not (self.jump or self.lasting)

    def head_after(self, head: int) -> int:
        """The id of the head once this line has been added."""
        return self.parent if self.jump else head if self.lasting else self.id

    @property
    def asks_oracle(self) -> bool:
        return any(event.kind == "oracle" for event in self.shown) and not (self.key or self.move)


def encode(entry: Entry, parent_sum: int) -> tuple[bytes, int]:
    """Encode an entry. Return the line and a checksum of its bytes and its parent's checksum."""
    body = msgspec.json.encode(entry)
    checksum = crc32(body, parent_sum)
    return body[:-1] + _CHECKSUM_SUFFIX % checksum + b"\n", checksum


def next_head(entry: Entry, head: int | None) -> int | None:
    """Track the head, to check format 1 files, where a line of play always follows the head.

    Return None after an empty line left by `recover`, since the head is then unknown.
    """
    is_empty = entry == Entry(entry.id, entry.parent)
    return None if head is None or is_empty else entry.head_after(head)


def checksums(line: bytes, parent_sum: int) -> tuple[int, int | None]:
    """Return the checksum that a line should have, and the one written in it, if any."""
    line = line.strip()
    if not (written := re.fullmatch(rb',"sum":"([0-9a-f]{8})"}', line[_CHECKSUM_OFFSET:])):
        return crc32(line, parent_sum), None
    return crc32(line[:_CHECKSUM_OFFSET] + b"}", parent_sum), int(written[1], 16)


def encode_file(header: Header, entries: Iterable[Entry]) -> Iterator[bytes]:
    yield msgspec.json.encode(header) + b"\n"
    sums = [header.checksum]
    for entry in entries:
        line, checksum = encode(entry, sums[entry.parent])
        sums.append(checksum)
        yield line
