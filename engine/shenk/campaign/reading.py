"""Reading a campaign file. Its lines stay on disk until they are wanted, however many there are."""

import codecs
import shlex
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zlib import crc32

import msgspec

from shenk.campaign.entries import FORMAT, Entry, Header
from shenk.core.errors import ShenkError

PAGE, PAGES = 128, 32
"""Lines are read so many at a time, and so many pages are kept."""
LONGEST_HEADER = 100_000
UNREADABLE = (ValueError, RecursionError)
DECODER = msgspec.json.Decoder(Entry)


class Outline(msgspec.Struct):
    """What is known of every line without reading it: its parent, by id, and which are settings."""

    parents: array = msgspec.field(default_factory=lambda: array("q", [0]))  # type: ignore[type-arg]
    settings: list[int] = []

    def awaits(self, entry: Entry) -> bool:
        return entry.id == len(self.parents) and 0 <= entry.parent < entry.id

    def add(self, entry: Entry) -> None:
        self.parents.append(entry.parent)
        if entry.lasting:
            self.settings.append(entry.id)


class Extent(msgspec.Struct):
    """The part of a file that is known to be sound, and where each of its entries starts."""

    size: int = 0
    crc: int = 0
    starts: array = msgspec.field(default_factory=lambda: array("q"))  # type: ignore[type-arg]

    def cover(self, data: bytes) -> None:
        self.size, self.crc = self.size + len(data), crc32(data, self.crc)


class Pages(Sequence[Entry]):
    """The entries of an open file."""

    def __init__(self, file: BinaryIO, path: Path, extent: Extent) -> None:
        self._file, self._path, self._extent = file, path, extent
        self._pages: dict[int, list[Entry]] = {}  # the one last used comes last

    def __len__(self) -> int:
        return len(self._extent.starts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        number, within = divmod(range(len(self))[at], PAGE)
        page = self._pages.pop(number, [])
        self._pages[number] = page = page if within < len(page) else self._read(number)
        if len(self._pages) > PAGES:
            del self._pages[next(iter(self._pages))]
        return page[within]

    def add(self, entry: Entry, line: bytes) -> None:
        """Take note of a line that is on disk, just past the extent."""
        number, within = divmod(len(self), PAGE)
        self._extent.starts.append(self._extent.size)
        self._extent.cover(line)
        if not within:
            self._pages.pop(number - PAGES, None)
            self._pages[number] = []
        if len(self._pages.get(number, ())) == within:
            self._pages[number].append(entry)

    def _read(self, number: int) -> list[Entry]:
        starts = self._extent.starts[number * PAGE : (number + 1) * PAGE + 1]
        with reporting("read", self._path):
            self._file.seek(starts[0])
            data = self._file.read((*starts, *[self._extent.size] * PAGE)[PAGE] - starts[0])
        try:
            page = DECODER.decode_lines(data)
        except UNREADABLE:
            page = []
        if len(page) != len(starts[:PAGE]) or page[0].id != number * PAGE + 1:
            raise meddled(self._path)
        return page


class _Format(msgspec.Struct):
    shenk: int


def read_header(file: BinaryIO, path: Path) -> Header:
    """From the first line that is not blank."""
    file.seek(0)
    line = file.readline(LONGEST_HEADER).removeprefix(codecs.BOM_UTF8)
    while line.isspace():
        line = file.readline(LONGEST_HEADER)
    try:
        if (version := msgspec.json.decode(line, type=_Format).shenk) > FORMAT:
            raise ShenkError(
                f"{path} is in save format {version}, and this shenk reads up to {FORMAT}. "
                "Upgrade shenk to open it."
            )
        return msgspec.json.decode(line, type=Header)
    except UNREADABLE as error:
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise ShenkError(f"{path} is in UTF-16, and a campaign must be in UTF-8.") from None
        if b'"shenk"' in line[:200]:
            raise damaged(file, path, file.tell() - len(line), str(error)) from None
        raise ShenkError(f"{path} is {'not a shenk campaign' if line else 'empty'}.") from None


def read_on(file: BinaryIO, path: Path, pages: Pages, extent: Extent, outline: Outline) -> bool:
    """Check each line past the extent, and extend it. Returns whether the last line was torn."""
    if not extent.size:
        header = file.tell()
        file.seek(0)
        extent.cover(file.read(header))
    file.seek(extent.size)
    torn = False
    for line in file:
        if line.isspace():
            extent.cover(line)
            continue
        try:
            entry = DECODER.decode(line)
        except UNREADABLE as error:
            if torn := not line.endswith(b"\n"):
                break
            raise damaged(file, path, extent.size, str(error), bool(pages)) from None
        if not outline.awaits(entry):
            cause = "a line is missing, repeated or out of order"
            raise damaged(file, path, extent.size, cause, bool(pages))
        outline.add(entry)
        pages.add(entry, line)
    if not pages:
        raise damaged(file, path, extent.size, "the campaign's first line is missing")
    return torn


def damaged(file: BinaryIO, path: Path, at: int, cause: str, partly: bool = False) -> ShenkError:
    file.seek(0)
    line = 1 + sum(block.count(b"\n") for block in blocks(file, at))
    remedy = f" To copy the sound part to a new file: shenk recover {shlex.quote(str(path))}"
    return ShenkError(
        f"{path} is damaged at line {line}: {cause}. It has not been changed.{remedy * partly}"
    )


def meddled(path: Path) -> ShenkError:
    return ShenkError(
        f"Another program has changed or moved {path} since it was opened, so nothing more is "
        "written to it. Leave, and open it again."
    )


def blocks(file: BinaryIO, end: int) -> Iterator[bytes]:
    """From where the file stands, up to that byte."""
    while block := file.read(max(0, min(end - file.tell(), 1 << 18))):
        yield block


@contextmanager
def reporting(action: str, path: Path, remedy: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShenkError(
            f"Cannot {action} {path}: {error.strerror or error}. {remedy}".strip()
        ) from None
