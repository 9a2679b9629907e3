"""Where a player's campaigns live."""

import os
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from shenk.core.errors import ShenkError

SUFFIX = ".jsonl"


def data_folder() -> Path:
    chosen = os.environ.get("SHENK_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("shenk", appauthor=False)


def campaigns() -> list[Path]:
    """Those in the data folder, the last played first."""
    paths = (path for path in (data_folder() / "campaigns").glob(f"*{SUFFIX}") if path.is_file())
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def unused(game: str) -> Path:
    paths = (data_folder() / "campaigns" / f"{game}-{number}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def find(name: Path) -> Path:
    """A path, or the name of a campaign as `shenk list` gives it."""
    if os.path.lexists(name):
        return name
    for path in campaigns():
        if str(name) in (path.stem, path.name):
            return path
    raise ShenkError(f"There is no campaign at {name}. `shenk list` shows those you have.")
