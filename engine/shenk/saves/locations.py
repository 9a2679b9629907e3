"""Where a player's campaigns and settings live."""

import os
import re
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from shenk.core.errors import ShenkError
from shenk.core.text import listing

SUFFIX = ".jsonl"
ELSEWHERE = "elsewhere.txt"


def data_folder() -> Path:
    chosen = os.environ.get("SHENK_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("shenk", appauthor=False)


def config_folder() -> Path:
    """The folder where a player keeps their settings and their own templates."""
    chosen = os.environ.get("SHENK_HOME")
    return Path(chosen).expanduser() if chosen else user_config_path("shenk", appauthor=False)


def write_private(path: Path, data: bytes) -> None:
    """Replace one of shenk's own files, whole or not at all. Only its owner can read it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def make_private() -> None:
    """Remove other users' access to shenk's files, which an earlier version left readable."""
    data, config = data_folder(), config_folder()
    own = [data / name for name in ("campaigns", "history", ELSEWHERE, "drawn.json")]
    for path in (*own, config / "model.json", config / "tables"):
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & ~0o077)


def campaigns() -> list[Path]:
    """List the campaigns in the data folder and elsewhere, most recently played first."""
    paths = {*(data_folder() / "campaigns").glob(f"*{SUFFIX}"), *_remembered_paths()}
    return sorted(filter(os.path.isfile, paths), key=os.path.getmtime, reverse=True)


def remember(path: Path) -> None:
    """Note where a campaign is, so that it can be listed. Play does not depend on this."""
    with suppress(OSError):
        if not any(map(path.samefile, campaigns())):
            paths = map(os.fsencode, [*_remembered_paths(), path.resolve()])
            write_private(data_folder() / ELSEWHERE, b"\n".join(paths) + b"\n")


def conflicted_copies(path: Path) -> list[Path]:
    """List the copies that a sync tool left beside a campaign played on two machines."""
    with suppress(OSError):
        name = re.compile(rf"{re.escape(path.stem)}[ ._-]\D*conflict", re.IGNORECASE)
        return sorted(one for one in path.parent.iterdir() if name.match(one.name))
    return []


def handle(path: Path) -> str:
    """The shortest thing to type that means this campaign and no other."""
    namesakes = [other for other in campaigns() if other.stem == path.stem]
    unique = len(namesakes) == 1 and not os.path.lexists(path.stem)
    return path.stem if unique else str(path.resolve())


def unused(game: str) -> Path:
    paths = (data_folder() / "campaigns" / f"{game}-{number}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def find(name: Path) -> Path:
    """Resolve a path, or a campaign's name as `shenk list` gives it, to the campaign's file."""
    if os.path.lexists(name):
        return name
    found = [path for path in campaigns() if str(name) in (path.stem, path.name)]
    if len(found) > 1:
        raise ShenkError(f"{name} could mean {listing(map(str, found), 'or')}. Give the path.")
    if not found:
        raise ShenkError(f"There is no campaign at {name}. `shenk list` shows those you have.")
    return found[0]


def _remembered_paths() -> list[Path]:
    try:
        lines = (data_folder() / ELSEWHERE).read_bytes().splitlines()
    except OSError:
        return []
    return [Path(os.fsdecode(line)) for line in lines]
