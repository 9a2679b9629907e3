"""The campaigns that a chat app may open: those it started, and those that were shared with it."""

from pathlib import Path

import msgspec

from shenk.core.errors import Illegal, ShenkError
from shenk.core.text import quote
from shenk.saves.locations import config_folder, write_private

FILE = "mcp.json"


class Shared(msgspec.Struct):
    """A shared campaign. The seed distinguishes it from a later one saved at the same path."""

    path: str
    seed: int


def shared() -> dict[str, Shared]:
    """The shared campaigns, by name."""
    try:
        return msgspec.json.decode((config_folder() / FILE).read_bytes(), type=dict[str, Shared])
    except (OSError, ValueError, RecursionError):
        return {}


def share(path: Path, seed: int) -> str:
    """Let the app open a campaign, and return the name that the app will know it by."""
    known, one, name = shared(), Shared(str(path.resolve()), seed), path.stem
    while known.get(name, one).path != one.path:
        name += "+"
    try:
        write_private(config_folder() / FILE, msgspec.json.encode(known | {name: one}))
    except OSError as error:
        raise ShenkError(f"Cannot write {config_folder() / FILE}: {error}.") from None
    return name


def refusal(name: str) -> Illegal:
    return Illegal(
        f"No campaign called {quote(name)} is open to this app. `resume` alone lists those that "
        "are. To share another, the player runs this in a terminal: shenk mcp --share NAME"
    )
