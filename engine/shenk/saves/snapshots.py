"""Cached state, so that a long campaign opens as fast as a short one. It is safe to delete.

A snapshot is named for the size and checksum of the bytes that it was made from. So it fits a file
that has been copied, moved or played on, and never one that has been edited or damaged.
"""

import os
import re
from array import array
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import msgspec

from shenk.core.state import State
from shenk.saves.locations import data_folder, write_private
from shenk.saves.reader import UNREADABLE, ParentIndex, VerifiedBytes, blocks

MOST = 12
SUFFIX = ".snapshot-2"
"""The number rises whenever a snapshot's fields change."""
_SNAPSHOT_NAME = re.compile(r"(\d+)-(\d+)\.(bookmark|snapshot)-\d+")  # of any version


class Snapshot(msgspec.Struct):
    """A file's index, and how things stood at one `line` near its end. See `History`."""

    verified: VerifiedBytes
    index: ParentIndex
    lines: int  # how many the file had
    line: int
    state: State
    counts: dict[str, int]
    rewordings: list[tuple[int, str]]


def find(file: BinaryIO) -> Snapshot | None:
    """Load the snapshot that covers the most of this file, if there is one."""
    best = _matching_snapshots(file)[-1:]
    with suppress(OSError, *UNREADABLE):
        data = memoryview(best[0].read_bytes() if best else b"")
        if data and int.from_bytes(data[:4]) == crc32(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=Snapshot, dec_hook=_to_array)
    return None


def forget(file: BinaryIO) -> None:
    with suppress(OSError):
        for path in _matching_snapshots(file):
            path.unlink()


def keep(snapshot: Snapshot) -> None:
    """Write a snapshot, ignoring any failure, and delete the oldest beyond `MOST`."""
    path = _folder() / f"{snapshot.verified.size}-{snapshot.verified.crc}{SUFFIX}"
    with suppress(OSError, OverflowError, *UNREADABLE):
        data = msgspec.msgpack.encode(snapshot, enc_hook=array.tobytes)
        write_private(path, crc32(data).to_bytes(4) + data)
        ours = (one for one in path.parent.iterdir() if _SNAPSHOT_NAME.fullmatch(one.name))
        for old in sorted(ours, key=os.path.getmtime)[:-MOST]:
            old.unlink()


def _matching_snapshots(file: BinaryIO) -> list[Path]:
    """List the snapshots that match the start of this file, shortest first."""
    size, crc, found = os.fstat(file.fileno()).st_size, 0, []
    file.seek(0)
    for covered, checksum, path in sorted(_stored_snapshots()):
        for block in blocks(file, covered if covered <= size else 0):
            crc = crc32(block, crc)
        if (file.tell(), crc) == (covered, checksum):
            found.append(path)
    return found


def _folder() -> Path:
    return data_folder() / "cache"


def _stored_snapshots() -> list[tuple[int, int, Path]]:
    named = ((_SNAPSHOT_NAME.fullmatch(one.name), one) for one in _folder().glob(f"*{SUFFIX}"))
    return [(int(found[1]), int(found[2]), path) for found, path in named if found]


def _to_array(kind: type, data: bytes) -> object:
    return array("q", data)
