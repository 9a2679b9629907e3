"""A player's own tables, kept for one campaign or for all. Each is a copy of its file."""

import os
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from shenk import Illegal, Record, ShenkError, World, config_folder
from shenk_tables import references
from shenk_tables.random_tables import RandomTable, TableFile


class Addition(Record):
    """An added file, whose name is the id. `feeds` maps game, then table, to a built-in table."""

    collection = "_tables"
    book: str  # the TableFile as JSON, decoded on demand because it may be large
    feeds: dict[str, dict[str, str]] = {}
    source: str = ""  # a hash of the original path, from `name_to_keep`
    replaces: list[str] = []  # its tables that replace a built-in one, not extend it

    @property
    def tables(self) -> dict[str, RandomTable]:
        """The file's tables, by `references.key`."""
        return _decode(self.book)[1]

    def fed(self, own: str) -> dict[str, str]:
        """The built-in table that this file's table `own` feeds, by game."""
        return {game: feeds[own] for game, feeds in self.feeds.items() if own in feeds}

    def read(self) -> TableFile:
        return _decode(self.book)[0]


class Removed(Addition):
    """An addition that was removed from a campaign, kept so that it can be restored."""

    collection = "_removed_tables"


@lru_cache(maxsize=64)
def _decode(text: str) -> tuple[TableFile, dict[str, RandomTable]]:
    table_file = msgspec.json.decode(text, type=TableFile)
    return table_file, references.index(table_file.tables)


def in_force(world: World) -> list[Addition]:
    """The additions for all campaigns, then this campaign's own, which take precedence."""
    own = world.all(Addition)
    return [one for one in for_all(config_folder()) if all(one.id != o.id for o in own)] + own


@cache
def for_all(folder: Path) -> list[Addition]:
    """The additions for all campaigns, cached so that they cannot change during a move."""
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
    """Set an addition aside for `restore`: from one campaign, or from all if `world` is None."""
    if world:
        world.remove(addition)
        world.add(Removed(**msgspec.structs.asdict(addition)))
    else:
        _move(path := _path(addition.id), path.with_suffix(".removed"))


def restore(name: str, world: World | None) -> Addition | None:
    """Bring back the addition of that name that was last removed, if the name is still free."""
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
