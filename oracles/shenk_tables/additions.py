"""A player's own tables, kept for one campaign or for all. Each is a copy of its file."""

import os
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from shenk import Illegal, Record, ShenkError, World, config_folder
from shenk_tables import references
from shenk_tables.random_tables import RandomTable, TableFile


class Addition(Record):
    """The id is the file's name. `feeds` gives, by game, the built-in table that each one joins."""

    collection = "_tables"
    book: str  # as JSON, since a large one is seldom needed
    feeds: dict[str, dict[str, str]] = {}
    source: str = ""  # as `name_to_keep` gives it
    replaces: list[str] = []  # those of its tables that take the built-in one's place

    @property
    def tables(self) -> dict[str, RandomTable]:
        """By `references.key`."""
        return _opened(self.book)[1]

    def fed(self, own: str) -> dict[str, str]:
        """By game, the built-in table that one of these joins."""
        return {game: feeds[own] for game, feeds in self.feeds.items() if own in feeds}

    def read(self) -> TableFile:
        return _opened(self.book)[0]


class Removed(Addition):
    """One that was taken out of a campaign, and can be put back."""

    collection = "_removed_tables"


@lru_cache(maxsize=64)
def _opened(text: str) -> tuple[TableFile, dict[str, RandomTable]]:
    book = msgspec.json.decode(text, type=TableFile)
    return book, references.index(book.tables)


def in_force(world: World) -> list[Addition]:
    """A campaign's own come last, and so have the last word."""
    own = world.all(Addition)
    return [one for one in for_all(config_folder()) if all(one.id != o.id for o in own)] + own


@cache
def for_all(folder: Path) -> list[Addition]:
    """Read once, so that they stay the same all through a move."""
    return [_load(path) for path in sorted((folder / "tables").glob("*.json"))]


def keep(addition: Addition) -> None:
    path = _path(addition.id)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.with_suffix(".new").write_bytes(msgspec.json.encode(addition))
        path.with_suffix(".new").replace(path)
    except OSError as error:
        raise Illegal(f"Cannot save to {path}: {error.strerror}.") from None
    for_all.cache_clear()


def remove(addition: Addition, world: World | None) -> None:
    """From a campaign, or from all. It is only set aside, and `restore` brings it back."""
    if world:
        world.remove(addition)
        world.add(Removed(**msgspec.structs.asdict(addition)))
    else:
        _move(path := _path(addition.id), path.with_suffix(".removed"))


def restore(name: str, world: World | None) -> Addition | None:
    """The one of that name that was last removed, if there is one and its name is still free."""
    if world:
        removed = None if world.find(Addition, name) else world.find(Removed, name)
        return removed and world.add(Addition(**msgspec.structs.asdict(removed)))
    removed_path = (path := _path(name)).with_suffix(".removed")
    if os.path.lexists(path) or not os.path.lexists(removed_path):
        return None
    _move(removed_path, path)
    return _load(path)


def _move(old: Path, new: Path) -> None:
    try:
        old.replace(new)
    except OSError as error:
        raise Illegal(f"Cannot move {old}: {error.strerror}.") from None
    for_all.cache_clear()


def _path(id: str) -> Path:
    return config_folder() / "tables" / f"{id}.json"


def _load(path: Path) -> Addition:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=Addition)
    except (OSError, ValueError, RecursionError) as error:
        raise ShenkError(
            f"{path} is not as `shenk table add` writes it ({error}). Move it out of that folder, "
            "and add the table with that command."
        ) from None
