"""File names: parsing typed ones, quoting them for a shell, and naming stored copies."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b
from itertools import chain, count
from pathlib import Path

from shenk.core.errors import Illegal
from shenk.core.text import fold, listing, quote

LONGEST_PATH = 4096


def typed_path(text: str) -> str:
    """Unquote a path that was typed or dropped on the terminal, and expand its `~`."""
    if len(text) > LONGEST_PATH:
        raise Illegal(f"A file's name may have up to {LONGEST_PATH:,} characters.")
    if os.name != "nt" and not os.path.lexists(text):  # on Windows a backslash is no escape
        with suppress(ValueError):
            text = words[0] if len(words := shlex.split(text)) == 1 else text
    return os.path.expanduser(text.strip('"'))  # noqa: PTH111 (it never raises)


def command_line(*words: object) -> str:
    """Join words into a command, quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*map(str, words)])


def name_to_keep(path: Path, sources: Mapping[str, str]) -> tuple[str, str]:
    """Choose a name for a stored copy of a file. Return it with a hash of the file's path.

    `sources` maps the names of stored copies to their hashes. The same file gets the same name
    again, and a different file of that name gets a number.
    """
    source = blake2b(os.fsencode(os.path.realpath(path)), digest_size=6).hexdigest()
    names = chain([path.name], (f"{path.stem} ({n}){path.suffix}" for n in count(2)))
    again = (name for name, mark in sources.items() if mark == source)
    return next(chain(again, (name for name in names if name not in sources))), source


def whole_name(typed: str, names: Iterable[str]) -> str:
    """Match `typed` to one of `names` in full, with or without its suffix, or raise `Illegal`."""
    names = list(names)
    for form in (str, lambda name: Path(name).stem):
        if len(found := [name for name in names if fold(form(name)) == fold(typed)]) == 1:
            return found[0]
    raise Illegal(
        f"{quote(typed)} is not the whole name of one. There is {listing(names) or 'none'}."
    )
