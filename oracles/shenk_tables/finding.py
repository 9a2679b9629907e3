"""Resolving a name in a command to a file, an added file, or any game's built-in table."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from shenk import Illegal, World, games, identify, name_to_keep
from shenk_tables import adding, additions, checking, formats
from shenk_tables.additions import Addition
from shenk_tables.decks import Decks
from shenk_tables.library import library
from shenk_tables.random_tables import Problem, RandomTable, TableFile
from shenk_tables.references import Reference


class TableFinder:
    """Looks up the tables of one game, or of every game if `game` is None."""

    def __init__(self, game: str | None, world: World) -> None:
        self.world, self.added = world, additions.in_force(world)
        installed = games()
        self._paths = paths = {"": (), **{name: one.tables for name, one in installed.items()}}
        self._overridden = {  # (game, table), where the game's own oracle is used instead
            (name, f"oracle/{oracle.name}")
            for name, one in installed.items()
            for oracle in one.oracles
            if oracle.read and f"oracle/{oracle.name}" in library()
        }
        names = [identify(game, {name: name for name in paths if name})] if game else paths
        self.libraries = {name: library(*paths[name]) for name in names}

    def decks(self, name: str = "") -> Decks:
        """The decks of the first game that has a table called `name`, or else the first game's."""
        having = [game for game, one in self.libraries.items() if name in one]
        game = next(iter(having or self.libraries))
        return Decks(game, self.libraries[game], self.added)

    def find(self, file: str) -> TableFile:
        """Look for a file on disk, then an added file, an added table, and a built-in table."""
        if os.path.lexists(file):
            return formats.read(Path(file))
        for one in reversed(self.added):
            if file in (one.id, Path(one.id).stem):
                return one.read()
        if own := self.decks().own(file) if "." not in file else None:
            return TableFile(file, [own[0]])
        if "." in file:
            raise Illegal(f"There is no file at {file[:200]}.")
        try:
            name = adding.built_in(file, self.libraries)
        except Illegal as error:
            raise Illegal(f"There is no such file. {error}") from None
        return TableFile(name, self.decks(name).library.tables(name))

    def prepare(
        self, path: Path, kept: Sequence[Addition], to: str, which: str, *, replaces: bool
    ) -> tuple[Addition, bool]:
        """Read a file as an `Addition`, and say whether it updates one that is already `kept`."""
        table_file = formats.read(path)
        table_file.name, source = name_to_keep(path, {one.id: one.source for one in kept})
        before = next((one for one in kept if one.id == table_file.name), None)
        added = self._addition(table_file, to, which, before, replaces=replaces)
        added.source = source
        return added, bool(before)

    def _addition(
        self, table_file: TableFile, to: str, which: str, before: Addition | None, *, replaces: bool
    ) -> Addition:
        """Decide which built-in table each table feeds: the one `to` names, or its namesake.

        Other tables keep feeding what they fed `before`, when the file was last added.
        """
        targeted = adding.choose_table(table_file, which).name if to else None
        feeds: dict[str, dict[str, str]] = {}
        replacing = []
        for table in table_file.tables:
            replaced = replaces and targeted in (None, table.name)
            if table.name == targeted:
                name = adding.built_in(to, self.libraries)
                if not (games := self._games_accepting(table, table_file, name, self.libraries)):
                    raise Illegal(f"That game makes its own, and does not draw on {to}.")
            elif before and (fed := before.fed(table.name)):
                name = next(iter(fed.values()))
                games = self._games_accepting(table, table_file, name, fed)
                replaced |= table.name in before.replaces
            else:
                name = table.name
                games = self._games_accepting(table, table_file, name, self.libraries)
            for game in games:
                feeds.setdefault(game, {})[table.name] = name
            if games and replaced:
                replacing.append(table.name)
        if replaces and not feeds:
            raise Illegal("Say which built-in table it replaces, as in: --to complication")
        text = msgspec.json.encode(table_file).decode()
        return Addition(id=table_file.name, book=text, feeds=feeds, replaces=replacing)

    def _games_accepting(
        self, table: RandomTable, table_file: TableFile, name: str, games: Iterable[str]
    ) -> list[str]:
        """The games that draw on the built-in table `name` and can use this table's rows."""
        faults = {
            game: next(adding.faults(table, table_file, name, one), "")
            for game in games
            if name in (one := library(*self._paths.get(game, ())))
            and (game, name) not in self._overridden
        }
        if faults and all(faults.values()):
            first = next(iter(faults.values()))
            raise Illegal(f"{table_file.name}, {first} Nothing has been added.")
        return [game for game, fault in faults.items() if not fault]

    def problems(self, table_file: TableFile) -> list[Problem]:
        return checking.problems(table_file, self._exists)

    def _exists(self, one: Reference) -> bool:
        return one.target.removeprefix("#") in self._names or bool(self.decks().own(one.target))

    @cached_property
    def _names(self) -> set[str]:
        """Every built-in table and slot name, with and without its `scope/` prefix."""
        names = {name for one in self.libraries.values() for name in (*one.names, *one.slots)}
        return names | {name.partition("/")[2] for name in names}
