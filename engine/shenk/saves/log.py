"""A campaign's lines: in memory, in a file to look at, or in a file to play."""

import os
import re
import sys
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from shenk.core.errors import ShenkError
from shenk.saves import snapshots
from shenk.saves.format import LONGEST_LINE, Entry, Header, encode, encode_file
from shenk.saves.reader import (
    Pages,
    ParentIndex,
    VerifiedBytes,
    blocks,
    changed_on_disk_error,
    damaged,
    read_header,
    reporting,
    verify_rest,
)
from shenk.saves.snapshots import Snapshot

SAVE_REMEDY = "Nothing is lost, but that was not taken. Once this is mended, give it again."
OPEN_REMEDY = "It must be writable to be played. A copy in another folder will do."


class Log:
    """A campaign's lines, kept in memory only. Subclasses read and write a file."""

    path: Path | None = None
    verified: VerifiedBytes | None = None  # of the file
    snapshot: Snapshot | None = None  # for the first `History` to take
    torn = False  # whether the file's last line was cut short

    def __init__(self, header: Header, entries: Sequence[Entry]) -> None:
        self.header, self.index, self._list = header, ParentIndex(), list[Entry]()
        self.entries: Sequence[Entry] = self._list
        self.append(entries)

    def append(self, entries: Sequence[Entry]) -> None:
        """Keep all of these lines, or raise and keep none."""
        self._list += entries
        for entry in entries:
            self.index.add(entry)

    def damaged(self, id: int, cause: str) -> ShenkError:
        """Build the error for a line that parses, but holds data that the game cannot use."""
        return ShenkError(f"Line {id + 1} of the campaign is damaged: {cause}.")

    def forget_snapshots(self) -> None:
        """Delete the snapshots that were made from this file."""

    def close(self) -> None:
        """Let another process have the file."""


class _DiskLog(Log):
    path: Path
    verified: VerifiedBytes
    entries: Pages

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.path, self.snapshot = path, (snapshot := snapshots.find(file))
        self.verified = snapshot.verified if snapshot else VerifiedBytes()
        self.index = snapshot.index if snapshot else ParentIndex()
        self.header, self.entries = read_header(file, path), Pages(file, path, self.verified)
        self.torn = verify_rest(file, path, self.entries, self.verified, self.index)
        self._reader = file

    def damaged(self, id: int, cause: str) -> ShenkError:
        return damaged(self._reader, self.path, self.verified.starts[id - 1], cause, partly=True)

    def forget_snapshots(self) -> None:
        snapshots.forget(self._reader)

    def append(self, entries: Sequence[Entry]) -> None:
        raise ShenkError(f"{self.path} is open only to be read.")


class FileLog(_DiskLog):
    """A log on disk, with this process as its only writer."""

    def __init__(self, path: Path, new: Log | None = None) -> None:
        """Open a file, or create it from `new`. An existing file is never overwritten."""
        if new:
            create(path, encode_file(new.header, new.entries))
        if os.path.isdir(path):  # noqa: PTH112
            raise ShenkError(f"{path} is a folder, not a campaign.")
        with ExitStack() as held, reporting("open", path, OPEN_REMEDY):
            self._file = held.enter_context(path.open("r+b", buffering=0))
            _lock(self._file, path)
            super().__init__(held.enter_context(path.open("rb")), path)
            self._file.seek(self.verified.size - 1)
            self._ends_with_newline = self._file.read(1) == b"\n"
            self._stat = os.fstat(self._file.fileno())
            self._open_files = held.pop_all()

    def append(self, entries: Sequence[Entry]) -> None:
        gap, lines, sums = b"" if self._ends_with_newline else b"\n", [], dict[int, int]()
        for entry in entries:
            parent_sum = (
                sums[entry.parent] if entry.parent in sums else self.verified.sums[entry.parent]
            )
            line, sums[entry.id] = encode(entry, parent_sum)
            if len(line) > LONGEST_LINE:
                raise ShenkError(f"That is over {LONGEST_LINE // 1_000_000} MB, and is not saved.")
            lines.append(line)
        with reporting("save to", self.path, SAVE_REMEDY):
            self._check_unchanged()
            try:
                self._write(gap + b"".join(lines))
            except BaseException:
                with suppress(OSError):
                    self._file.truncate(self.verified.size)
                raise
            finally:
                self._stat = os.fstat(self._file.fileno())
        self._ends_with_newline = True
        self.verified.extend(gap)
        for entry, line in zip(entries, lines, strict=True):
            self.index.add(entry)
            self.entries.add(entry, line, sums[entry.id])

    def close(self) -> None:
        self._open_files.close()

    def _check_unchanged(self) -> None:
        """Raise if the file was changed or replaced. Editors and sync tools ignore the lock."""
        held = os.fstat(self._file.fileno())
        there = self.path.exists() and os.path.samestat(held, self.path.stat())
        if not there or held.st_size != self._stat.st_size:
            raise changed_on_disk_error(self.path)
        if held.st_ctime_ns != self._stat.st_ctime_ns or held.st_mtime != self._stat.st_mtime:
            self._file.seek(0)  # it may only have been touched
            crc = 0
            for block in blocks(self._file, self.verified.size):
                crc = crc32(block, crc)
            if crc != self.verified.crc:
                raise changed_on_disk_error(self.path)

    def _write(self, data: bytes) -> None:
        if self._stat.st_size != self.verified.size:
            self._file.truncate(self.verified.size)  # drops a torn last line
        self._file.seek(self.verified.size)
        unwritten = memoryview(data)
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        os.fsync(self._file.fileno())


def read(path: Path) -> Log:
    """Open a campaign file read-only. Another process may be playing it."""
    with ExitStack() as held, reporting("read", path):
        log = _DiskLog(held.enter_context(path.open("rb")), path)
        weakref.finalize(log.entries, held.pop_all().close)
        return log


def game_in(path: Path) -> str | None:
    """The game that a file's header names, or None if the header cannot be read."""
    with suppress(OSError, ShenkError), path.open("rb") as file:
        return read_header(file, path).game
    return None


def looks_like_one(path: Path) -> bool:
    """Whether a file is a campaign, even one that is damaged or from a later version."""
    with path.open("rb") as file:
        start = file.read(1000).replace(b"\0", b"")
    return bool(game_in(path) or re.match(rb'(<{7}.*\n)?\W*"shenk"', start))


def create(path: Path, data: Iterable[bytes], mode: int = 0o600) -> None:
    """Write a new file, whole or not at all. By default only its owner can read it."""
    if os.path.lexists(path):
        raise ShenkError(f"{path} already exists. Choose another name, or use: shenk play {path}")
    with reporting("create", path, "Give a FILE in another folder."):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = open(path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115
        try:
            with file:
                file.writelines(data)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


def _lock(file: BinaryIO, path: Path) -> None:
    """Lock the file until it is closed. Unlike a lock file, this needs no writable folder."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # Windows keeps readers from a locked byte
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise ShenkError(f"{path} is being played in another window. Leave that first.") from None
    except OSError:
        pass  # this file system has no locks, and `_check_unchanged` will notice a second writer
