"""Finding what a command names, among files, additions and the built-in tables of every game."""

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
    """The tables of one game, or with no `game` of them all."""

    def __init__(self, game: str | None, world: World) -> None:
        self.world, self.added = world, additions.in_force(world)
        installed = games()
        self._paths = paths = {"": (), **{name: one.tables for name, one in installed.items()}}
        self._unread = {  # since the game has an oracle of its own in their place
            (name, f"oracle/{oracle.name}")
            for name, one in installed.items()
            for oracle in one.oracles
            if oracle.read and f"oracle/{oracle.name}" in library()
        }
        names = [identify(game, {name: name for name in paths if name})] if game else paths
        self.libraries = {name: library(*paths[name]) for name in names}

    def decks(self, name: str = "") -> Decks:
        """That of the first game that has this table."""
        having = [game for game, one in self.libraries.items() if name in one]
        game = next(iter(having or self.libraries))
        return Decks(game, self.libraries[game], self.added)

    def book(self, file: str) -> TableFile:
        """A file, or else one that was added, one of its tables, or a built-in table."""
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

    def added_file(
        self, path: Path, kept: Sequence[Addition], to: str, which: str, *, replaces: bool
    ) -> tuple[Addition, bool]:
        """A file made ready to keep, and whether it is one of those that are `kept` already."""
        book = formats.read(path)
        book.name, source = name_to_keep(path, {one.id: one.source for one in kept})
        before = next((one for one in kept if one.id == book.name), None)
        added = self._addition(book, to, which, before, replaces=replaces)
        added.source = source
        return added, bool(before)

    def _addition(
        self, book: TableFile, to: str, which: str, before: Addition | None, *, replaces: bool
    ) -> Addition:
        """A table feeds the built-in one that `to` names, or else the one whose name it has.

        One that is not spoken of goes on as it did `before`, when the file was last added.
        """
        aimed = adding.chosen(book, which).name if to else None
        feeds: dict[str, dict[str, str]] = {}
        replacing = []
        for table in book.tables:
            replaced = replaces and aimed in (None, table.name)
            if table.name == aimed:
                name = adding.built_in(to, self.libraries)
                if not (games := self._fed_by(table, book, name, self.libraries)):
                    raise Illegal(f"That game makes its own, and does not draw on {to}.")
            elif before and (fed := before.fed(table.name)):
                name = next(iter(fed.values()))
                games = self._fed_by(table, book, name, fed)
                replaced |= table.name in before.replaces
            else:
                name = table.name
                games = self._fed_by(table, book, name, self.libraries)
            for game in games:
                feeds.setdefault(game, {})[table.name] = name
            if games and replaced:
                replacing.append(table.name)
        if replaces and not feeds:
            raise Illegal("Say which built-in table it replaces, as in: --to complication")
        text = msgspec.json.encode(book).decode()
        return Addition(id=book.name, book=text, feeds=feeds, replaces=replacing)

    def _fed_by(
        self, table: RandomTable, book: TableFile, name: str, games: Iterable[str]
    ) -> list[str]:
        """Those of the games that draw on `name`, and could use these rows."""
        faults = {
            game: next(adding.faults(table, book, name, one), "")
            for game in games
            if name in (one := library(*self._paths.get(game, ())))
            and (game, name) not in self._unread
        }
        if faults and all(faults.values()):
            raise Illegal(f"{book.name}, {next(iter(faults.values()))} Nothing has been added.")
        return [game for game, fault in faults.items() if not fault]

    def problems(self, book: TableFile) -> list[Problem]:
        return checking.problems(book, self._exists)

    def _exists(self, one: Reference) -> bool:
        return one.target.removeprefix("#") in self._names or bool(self.decks().own(one.target))

    @cached_property
    def _names(self) -> set[str]:
        """With and without a scope."""
        names = {name for one in self.libraries.values() for name in (*one.names, *one.slots)}
        return names | {name.partition("/")[2] for name in names}
