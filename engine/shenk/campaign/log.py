"""A campaign's lines: in memory, in a file to look at, or in a file to play."""

import os
import re
import sys
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from shenk.campaign import bookmarks
from shenk.campaign.bookmarks import Bookmark
from shenk.campaign.entries import Entry, Header, encode
from shenk.campaign.reading import Extent, Outline, Pages, meddled, read_header, read_on, reporting
from shenk.core.errors import ShenkError

NOT_TAKEN = "Nothing is lost, but that was not taken. Once this is mended, give it again."
A_COPY = "It must be writable to be played. A copy in another folder will do."


class Log:
    """Kept in memory only."""

    path: Path | None = None
    extent: Extent | None = None  # of the file
    bookmark: Bookmark | None = None  # for the first `History` to take
    torn = False  # whether the file's last line was cut short

    def __init__(self, header: Header, entries: Sequence[Entry]) -> None:
        self.header, self.outline, self._list = header, Outline(), list[Entry]()
        self.entries: Sequence[Entry] = self._list
        self.append(entries)

    def append(self, entries: Sequence[Entry]) -> None:
        """Keep all of these lines, or raise and keep none."""
        self._list += entries
        for entry in entries:
            self.outline.add(entry)

    def close(self) -> None:
        """Let another process have the file."""


class _Saved(Log):
    path: Path
    extent: Extent
    entries: Pages

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.path, self.bookmark = path, (bookmark := bookmarks.find(file))
        self.extent = bookmark.extent if bookmark else Extent()
        self.outline = bookmark.outline if bookmark else Outline()
        self.header, self.entries = read_header(file, path), Pages(file, path, self.extent)
        self.torn = read_on(file, path, self.entries, self.extent, self.outline)

    def append(self, entries: Sequence[Entry]) -> None:
        raise ShenkError(f"{self.path} is open only to be read.")


class FileLog(_Saved):
    """A log on disk, with this process as its only writer."""

    def __init__(self, path: Path, new: Log | None = None) -> None:
        """Open a file, or create it from `new`. An existing file is never overwritten."""
        if new:
            create(path, [encode([new.header, *new.entries])])
        if os.path.isdir(path):  # noqa: PTH112
            raise ShenkError(f"{path} is a folder, not a campaign.")
        with ExitStack() as held, reporting("open", path, A_COPY):
            self._file = held.enter_context(path.open("r+b", buffering=0))
            _lock(self._file, path)
            super().__init__(held.enter_context(path.open("rb")), path)
            self._file.seek(self.extent.size - 1)
            self._ends_line = self._file.read(1) == b"\n"
            self._size = self._file.seek(0, os.SEEK_END)
            self._held = held.pop_all()

    def append(self, entries: Sequence[Entry]) -> None:
        gap, lines = b"\n" * (not self._ends_line), [encode([entry]) for entry in entries]
        with reporting("save to", self.path, NOT_TAKEN):
            self._check()
            try:
                self._write(gap + b"".join(lines))
            except BaseException:
                with suppress(OSError):
                    self._file.truncate(self.extent.size)
                raise
            finally:
                self._size = self._file.seek(0, os.SEEK_END)
        self._ends_line = True
        self.extent.cover(gap)
        for entry, line in zip(entries, lines, strict=True):
            self.outline.add(entry)
            self.entries.add(entry, line)

    def close(self) -> None:
        self._held.close()

    def _check(self) -> None:
        """An editor or a sync tool takes no lock, and may put another file in this one's place."""
        held = os.fstat(self._file.fileno())
        there = self.path.exists() and os.path.samestat(held, self.path.stat())
        if not there or held.st_size != self._size:
            raise meddled(self.path)

    def _write(self, data: bytes) -> None:
        if self._size != self.extent.size:
            self._file.truncate(self.extent.size)  # drops a torn last line
        self._file.seek(self.extent.size)
        unwritten = memoryview(data)
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        os.fsync(self._file.fileno())


def read(path: Path) -> Log:
    """A file's log, to look at only. Another process may be playing it."""
    with ExitStack() as held, reporting("read", path):
        log = _Saved(held.enter_context(path.open("rb")), path)
        weakref.finalize(log.entries, held.pop_all().close)
        return log


def game_in(path: Path) -> str | None:
    """The game that a file's first line names, if it can be told so easily."""
    with suppress(OSError, ShenkError), path.open("rb") as file:
        return read_header(file, path).game
    return None


def looks_like_one(path: Path) -> bool:
    """Whether a file is a campaign, even one that is damaged or from a later version."""
    with path.open("rb") as file:
        start = file.read(1000).replace(b"\0", b"")
    return bool(game_in(path) or re.match(rb'\W*"shenk"', start))


def create(path: Path, data: Iterable[bytes]) -> None:
    """Write a new file, whole or not at all."""
    if os.path.lexists(path):
        raise ShenkError(f"{path} already exists. Choose another name, or use: shenk play {path}")
    with reporting("create", path, "Give a FILE in another folder."):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
        try:
            with file:
                file.writelines(data)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


def _lock(file: BinaryIO, path: Path) -> None:
    """Until the file is closed. Locking the file itself needs no leave to write in its folder."""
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
        pass  # this file system has no locks, and `_check` will notice a second writer
