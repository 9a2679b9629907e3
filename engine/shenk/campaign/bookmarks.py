"""A cache, by which a long campaign opens as fast as a short one. Nothing depends on it.

A bookmark is named for the size and checksum of the bytes that it was made from. So it fits a file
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

from shenk.campaign.home import data_folder
from shenk.campaign.reading import UNREADABLE, Extent, Outline, blocks
from shenk.core.state import State

MOST = 12
SUFFIX = ".bookmark-1"
"""The number rises whenever a bookmark's fields change."""


class Bookmark(msgspec.Struct):
    """A file's outline, and how things stood at one `line` near its end. See `History`."""

    extent: Extent
    outline: Outline
    lines: int  # how many the file had
    line: int
    state: State
    counts: dict[str, int]
    rewordings: list[tuple[int, str]]


def find(file: BinaryIO) -> Bookmark | None:
    """The one that covers the most of this file."""
    size, crc, best = os.fstat(file.fileno()).st_size, 0, None
    file.seek(0)
    for covered, checksum, path in sorted(_kept()):
        for block in blocks(file, covered if covered <= size else 0):
            crc = crc32(block, crc)
        best = path if (file.tell(), crc) == (covered, checksum) else best
    with suppress(OSError, *UNREADABLE):
        data = memoryview(best.read_bytes() if best else b"")
        if data and int.from_bytes(data[:4]) == crc32(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=Bookmark, dec_hook=_to_array)
    return None


def keep(bookmark: Bookmark) -> None:
    """Write one, if that can be done, and let the oldest go."""
    path = _folder() / f"{bookmark.extent.size}-{bookmark.extent.crc}{SUFFIX}"
    unfinished = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError, OverflowError, *UNREADABLE):
        data = msgspec.msgpack.encode(bookmark, enc_hook=array.tobytes)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            unfinished.write_bytes(crc32(data).to_bytes(4) + data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-MOST]:
            old.unlink()


def _folder() -> Path:
    return data_folder() / "cache"


def _kept() -> list[tuple[int, int, Path]]:
    named = ((re.match(r"(\d+)-(\d+)\.", one.name), one) for one in _folder().glob(f"*{SUFFIX}"))
    return [(int(found[1]), int(found[2]), path) for found, path in named if found]


def _to_array(kind: type, data: bytes) -> object:
    return array("q", data)
