"""Reading and decoding a text file whose size and encoding are unknown."""

import codecs
from contextlib import suppress
from pathlib import Path

from shenk.core.errors import Illegal

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LIKELY_ENCODINGS = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252"]


def read_start(path: Path, size: int) -> bytes:
    """Read up to `size` bytes of a file, or raise `Illegal` with the cause."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError) as error:
        raise Illegal(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def decode(data: bytes) -> str | None:
    """Decode bytes as UTF-8, UTF-16, UTF-32 or Windows-1252. Return None if none of them fits."""
    marked = next((name for mark, name in _BOMS.items() if data.startswith(mark)), "utf-8-sig")
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode(marked).rstrip("\0")):
            return text
    from charset_normalizer import from_bytes  # slow to import

    match = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS, threshold=0.5).best()
    return None if match is None or "\0" in str(match) else str(match).removeprefix("\ufeff")
