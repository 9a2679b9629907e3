"""Copying the sound part of a damaged campaign."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from shenk.campaign.entries import Entry, encode
from shenk.campaign.log import create
from shenk.campaign.reading import DECODER, UNREADABLE, read_header, reporting
from shenk.core.errors import ShenkError

WIDEST_GAP = 100_000


class Recovered(NamedTuple):
    kept: int
    left_out: int


def recover(path: Path, new: Path) -> Recovered:
    """Keep every line that builds on none that is lost. Empty lines hold the others' places."""
    kept = lines = 0

    def sound() -> Iterator[bytes]:
        nonlocal kept
        yield encode([header])
        lost: set[int] = set()
        places: list[Entry] = []  # which are needed only if a sound line follows
        for entry, line in _in_order(counted()):
            if line and (entry.parent not in lost or entry.jump or entry.lasting):
                yield encode(places) + line + b"\n"
                kept, places = kept + 1, []
            elif entry.id == 1:
                break
            else:
                lost.add(entry.id)
                places.append(Entry(entry.id, entry.parent))
        if not kept:
            raise ShenkError(f"The first line of play in {path} is lost, and all rests on that.")

    def counted() -> Iterator[bytes]:
        nonlocal lines
        for line in filter(None, map(bytes.strip, file)):
            lines += 1
            yield line

    with reporting("read", path), path.open("rb") as file:
        header = read_header(file, path)
        create(new, sound())
    return Recovered(kept, lines - kept)


def _in_order(lines: Iterable[bytes]) -> Iterator[tuple[Entry, bytes]]:
    """One for each id, with no bytes if it is missing. A gap counts if the next line agrees."""
    read = ((entry, line) for line in lines if (entry := _entry(line)))
    awaited = 1
    for (entry, line), (after, _) in pairwise(chain(read, [(Entry(0, 0), b"")])):
        gap = range(awaited, entry.id)
        if entry.id == awaited or (
            0 < entry.id - awaited < WIDEST_GAP and after.id == entry.id + 1
        ):
            yield from ((Entry(id, id - 1), b"") for id in gap)
            yield entry, line
            awaited = entry.id + 1


def _entry(line: bytes) -> Entry | None:
    with suppress(*UNREADABLE):
        if 0 <= (entry := DECODER.decode(line)).parent < entry.id:
            return entry
    return None
