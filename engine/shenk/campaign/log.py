"""The campaign file: a header, then one appended JSON line for each thing that happened."""

import codecs
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import filelock
import msgspec

from shenk.core.errors import ShenkError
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
    amends: Patch | None = None  # rules and options, which the open move is then run under


class Log:
    """A campaign's lines, kept in memory only."""

    path: Path | None = None

    def __init__(self, header: Header, entries: Sequence[Entry]) -> None:
        self.header, self.entries = header, list(entries)

    def append(self, entries: Sequence[Entry]) -> None:
        """Keep all of these lines, or raise and keep none."""
        self.entries += entries

    def close(self) -> None:
        """Let another process have the file."""


class FileLog(Log):
    """A log on disk, with this process as its only writer."""

    path: Path

    def __init__(self, path: Path, new: Log | None = None) -> None:
        """Open a file, or create it from `new`. An existing file is never overwritten."""
        self.path = path
        with ExitStack() as held, _reporting("create" if new else "open", path):
            if new:
                _create(path, new)
            held.enter_context(_lock(path))
            self._file = held.enter_context(path.open("r+b", buffering=0))
            data = self._file.readall()
            log, self._sound = _parse(data, path)
            self._ends_line = data[: self._sound].endswith(b"\n")
            self._held = held.pop_all()
        super().__init__(log.header, log.entries)

    def append(self, entries: Sequence[Entry]) -> None:
        data = (b"" if self._ends_line else b"\n") + _encode(entries)
        with _reporting("save to", self.path):
            try:
                self._file.truncate(self._sound)  # drops a torn last line
                self._file.seek(self._sound)
                unwritten = memoryview(data)
                while unwritten:
                    unwritten = unwritten[self._file.write(unwritten) :]
                os.fsync(self._file.fileno())
            except BaseException:
                with suppress(OSError):
                    self._file.truncate(self._sound)
                raise
        self._sound, self._ends_line = self._sound + len(data), True
        super().append(entries)

    def close(self) -> None:
        self._held.close()


def read(path: Path) -> Log:
    """A file's log, to look at only. Another process may be playing it."""
    with _reporting("read", path):
        return _parse(path.read_bytes(), path)[0]


def game_in(path: Path) -> str | None:
    """The game that a file's first line names, if it can be told so easily."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        first = next((line for line in file if line.strip(codecs.BOM_UTF8).strip()), b"")
        return msgspec.json.decode(first.removeprefix(codecs.BOM_UTF8), type=Header).game
    return None


def _create(path: Path, log: Log) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        raise ShenkError(f"{path} already exists. Choose another name, or use: shenk play {path}")
    with path.open("xb") as file:
        file.write(_encode([log.header, *log.entries]))
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    real = path.resolve(strict=True)
    if real.is_dir():
        raise ShenkError(f"{path} is a folder, not a campaign.")
    try:
        lock = filelock.FileLock(real.with_name(f".{real.name}.lock")).acquire(blocking=False)
    except filelock.Timeout:
        raise ShenkError(f"{path} is being played in another window. Leave that first.") from None
    with lock:
        yield


@contextmanager
def _reporting(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShenkError(f"Cannot {action} {path}: {error.strerror or error}.") from None


def _encode(lines: Sequence[Header | Entry]) -> bytes:
    return msgspec.json.Encoder().encode_lines(lines)


class _Format(msgspec.Struct):
    shenk: int


def _parse(data: bytes, path: Path) -> tuple[Log, int]:
    """The log, and how many bytes of the file are sound. Only the last line may be torn."""
    lines = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    (top, first), *rest = [(n, line) for n, line in enumerate(lines, 1) if line.strip()] or [
        (1, b"")
    ]
    try:
        if (version := msgspec.json.decode(first, type=_Format).shenk) > FORMAT:
            raise ShenkError(
                f"{path} is in save format {version}, and this shenk reads up to {FORMAT}. "
                "Upgrade shenk to open it."
            )
        header = msgspec.json.decode(first, type=Header)
    except (ValueError, RecursionError) as error:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise ShenkError(f"{path} is in UTF-16, and a campaign must be in UTF-8.") from None
        if b'"shenk"' in data[:200]:
            raise _damaged(path, top, str(error)) from None
        raise ShenkError(f"{path} is {'not a shenk campaign' if first else 'empty'}.") from None

    entries: list[Entry] = []
    sound = len(data)
    decoder = msgspec.json.Decoder(Entry)
    for number, line in rest:
        try:
            entry = decoder.decode(line)
        except (ValueError, RecursionError) as error:
            if number < len(lines):
                raise _damaged(path, number, str(error)) from None
            sound -= len(line)
            break
        if entry.id != len(entries) + 1 or not 0 <= entry.parent < entry.id:
            raise _damaged(path, number, "a line is missing, repeated or out of order")
        entries.append(entry)
    if not entries:
        raise _damaged(path, 2, "the campaign's first line is missing")
    return Log(header, entries), sound


def _damaged(path: Path, line: int, cause: str) -> ShenkError:
    return ShenkError(f"{path} is damaged at line {line}: {cause}. It has not been changed.")
