"""Reading a campaign file. Its lines stay on disk until they are wanted, however many there are."""

import codecs
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zlib import crc32

import msgspec

from shenk.core.errors import ShenkError
from shenk.core.paths import command_line
from shenk.saves.format import FORMAT, LONGEST_LINE, Entry, Header, checksums, next_head

PAGE, PAGES = 128, 32
"""How many lines are read at a time, and how many such pages are cached."""
LONGEST_HEADER = 100_000
UNREADABLE = (ValueError, RecursionError)
CONFLICT = b"<<<<<<<"
MERGED = "it was played in two places, and git has left both"
CHANGED = "it has been changed since it was written, or does not follow the line that it names"
DECODER = msgspec.json.Decoder(Entry)


class ParentIndex(msgspec.Struct):
    """What is known of every line without reading it: its parent, and whether it is on a branch."""

    parents: array = msgspec.field(default_factory=lambda: array("q", [0]))  # type: ignore[type-arg]
    settings: list[int] = []
    jumps: list[int] = []

    def can_add(self, entry: Entry) -> bool:
        return entry.id == len(self.parents) and 0 <= entry.parent < entry.id

    def add(self, entry: Entry) -> None:
        self.parents.append(entry.parent)
        if entry.lasting:
            self.settings.append(entry.id)
        elif entry.jump:
            self.jumps.append(entry.id)


class VerifiedBytes(msgspec.Struct):
    """The part of a file that is known to be sound, with each entry's start and checksum."""

    size: int = 0
    crc: int = 0
    starts: array = msgspec.field(default_factory=lambda: array("q"))  # type: ignore[type-arg]
    sums: array = msgspec.field(default_factory=lambda: array("q"))  # type: ignore[type-arg]

    def extend(self, data: bytes) -> None:
        self.size, self.crc = self.size + len(data), crc32(data, self.crc)


class Pages(Sequence[Entry]):
    """The entries of an open file, read a page at a time and cached."""

    def __init__(self, file: BinaryIO, path: Path, verified: VerifiedBytes) -> None:
        self._file, self._path, self._verified = file, path, verified
        self._pages: dict[int, list[Entry]] = {}  # the one last used comes last

    def __len__(self) -> int:
        return len(self._verified.starts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        number, within = divmod(range(len(self))[at], PAGE)
        page = self._pages.pop(number, [])
        self._pages[number] = page = page if within < len(page) else self._read_page(number)
        if len(self._pages) > PAGES:
            del self._pages[next(iter(self._pages))]
        return page[within]

    def add(self, entry: Entry, line: bytes, checksum: int) -> None:
        """Register a line that is on disk, directly after the verified bytes."""
        number, within = divmod(len(self), PAGE)
        self._verified.starts.append(self._verified.size)
        self._verified.sums.append(checksum)
        self._verified.extend(line)
        if not within:
            self._pages.pop(number - PAGES, None)
            self._pages[number] = []
        if len(self._pages.get(number, ())) == within:
            self._pages[number].append(entry)

    def _read_page(self, number: int) -> list[Entry]:
        starts = self._verified.starts[number * PAGE : (number + 1) * PAGE + 1]
        with reporting("read", self._path):
            self._file.seek(starts[0])
            data = self._file.read((*starts, *[self._verified.size] * PAGE)[PAGE] - starts[0])
        try:
            page = DECODER.decode_lines(data)
        except UNREADABLE:
            page = []
        if len(page) != len(starts[:PAGE]) or page[0].id != number * PAGE + 1:
            raise changed_on_disk_error(self._path)
        return page


class _Format(msgspec.Struct):
    shenk: int


def read_header(file: BinaryIO, path: Path) -> Header:
    """Parse the header from the first line that is not blank, or raise `ShenkError`."""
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
        if line.startswith(CONFLICT):
            raise damaged(file, path, 0, MERGED, True) from None
        if b'"shenk"' in line[:200]:
            raise damaged(file, path, file.tell() - len(line), str(error)) from None
        raise ShenkError(f"{path} is {'not a shenk campaign' if line else 'empty'}.") from None


def verify_rest(
    file: BinaryIO, path: Path, pages: Pages, verified: VerifiedBytes, index: ParentIndex
) -> bool:
    """Check each line that is not verified yet. Returns whether the last line was torn."""
    header = read_header(file, path)
    if not verified.size:
        end = file.tell()
        file.seek(0)
        verified.extend(file.read(end))
        verified.sums.append(header.checksum)
    file.seek(verified.size)

    def refusal(cause: str) -> ShenkError:
        return damaged(file, path, verified.size, cause, bool(pages) or cause in (MERGED, CHANGED))

    torn, head = False, 0 if header.shenk == 1 and not pages else None
    for line in lines_of(file):
        if len(line) > LONGEST_LINE:
            raise refusal(f"it is over the limit of {LONGEST_LINE // 1_000_000} MB for a line")
        if line.isspace():
            verified.extend(line)
            continue
        try:
            entry = DECODER.decode(line)
        except UNREADABLE as error:
            if torn := not line.endswith(b"\n"):
                break
            raise refusal(MERGED if line.startswith(CONFLICT) else str(error)) from None
        if not index.can_add(entry):
            raise refusal("a line is missing, repeated or out of order")
        expected, written = checksums(line, verified.sums[entry.parent])
        if written != expected and (written is not None or header.shenk > 1):
            raise refusal(CHANGED)
        if (after := next_head(entry, head)) and entry.is_played and entry.parent != head:
            raise refusal("it does not follow the line before it")
        head = after
        index.add(entry)
        pages.add(entry, line, expected)
    if not pages:
        raise refusal("the campaign's first line is missing")
    return torn


def lines_of(file: BinaryIO) -> Iterator[bytes]:
    """Iterate over a file's lines, splitting any over the limit so that it cannot fill memory."""
    return iter(lambda: file.readline(LONGEST_LINE + 1), b"")


def damaged(file: BinaryIO, path: Path, at: int, cause: str, partly: bool = False) -> ShenkError:
    file.seek(0)
    line = 1 + sum(block.count(b"\n") for block in blocks(file, at))
    text = f"{path} is damaged at line {line}: {cause}. shenk has left it as it is."
    if partly:
        text += f" To copy all that is sound to a new file: shenk recover {command_line(path)}"
    if cause == CHANGED:
        text += " (add --accept-edits if you changed it on purpose)"
    return ShenkError(text)


def changed_on_disk_error(path: Path) -> ShenkError:
    return ShenkError(
        f"Another program has changed or moved {path} since it was opened, so nothing more is "
        "written to it. Leave, and open it again."
    )


def blocks(file: BinaryIO, end: int) -> Iterator[bytes]:
    """Read in blocks from the file's current position up to the offset `end`."""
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
