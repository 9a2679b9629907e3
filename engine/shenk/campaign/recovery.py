"""Copying the sound part of a damaged campaign."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shenk.campaign.entries import Entry, encode
from shenk.campaign.log import create
from shenk.campaign.reading import DECODER, UNREADABLE, Outline, read_header, reporting
from shenk.core.errors import ShenkError


class Recovered(NamedTuple):
    kept: int
    left_out: int


def recover(path: Path, new: Path) -> Recovered:
    """Keep each line that follows on. So a stray or repeated line costs nothing but itself."""
    outline, lines = Outline(), 0

    def sound() -> Iterator[bytes]:
        nonlocal lines
        yield encode([header])
        for line in filter(bytes.strip, file):
            lines += 1
            if (entry := _entry(line)) and outline.awaits(entry):
                outline.add(entry)
                yield line.strip() + b"\n"
        if len(outline.parents) == 1:
            raise ShenkError(f"The first line of play in {path} is lost, and all rests on that.")

    with reporting("read", path), path.open("rb") as file:
        header = read_header(file, path)
        create(new, sound())
    return Recovered(kept := len(outline.parents) - 1, lines - kept)


def _entry(line: bytes) -> Entry | None:
    with suppress(*UNREADABLE):
        return DECODER.decode(line)
    return None
