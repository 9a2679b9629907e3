"""The tables that a game draws from: the built-in ones, merged with the player's own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from shenk import Game, World
from shenk_tables import additions, references
from shenk_tables.additions import Addition
from shenk_tables.library import Library, library_of
from shenk_tables.random_tables import RandomTable, Row

Siblings = Mapping[str, RandomTable]
"""The tables of one file, by `references.key`."""


class DeckRow(NamedTuple):
    """A row in a deck. `siblings` are the tables in a player's file, or None if it is built in."""

    row: Row
    cells: dict[str, str]
    weight: float
    slots: frozenset[str]
    table: RandomTable
    siblings: Siblings | None


_DECKS_BY_WORLD: "WeakKeyDictionary[World, Decks]" = WeakKeyDictionary()


class Decks:
    def __init__(self, game: str, library: Library, added: Sequence[Addition]) -> None:
        self.library, self._added = library, added
        self._feeds = [(one, one.feeds.get(game, {})) for one in added]

    @classmethod
    def of(cls, game: Game, world: World) -> "Decks":
        """The decks for a world, cached because one move may draw many times."""
        if world not in _DECKS_BY_WORLD:
            _DECKS_BY_WORLD[world] = cls(game.name, library_of(game), additions.in_force(world))
        return _DECKS_BY_WORLD[world]

    def built_in(self, name: str, scope: str) -> str:
        """The full name of the built-in table `name` or `scope/name`, or else ""."""
        return next((one for one in (name, f"{scope}/{name}") if one in self.library), "")

    def for_any_world(self, name: str) -> str:
        """The setting-neutral table that replaces `name` in the player's own story, or ""."""
        first, *rest = name.split("/")
        tails = [rest, rest[-1:], rest[:1], []]
        names = ("/".join(["yours", first, *tail]) for tail in tails)
        return next((one for one in names if one in self.library), "")

    def own(self, name: str) -> tuple[RandomTable, Siblings] | None:
        """One of the player's tables, with the rest of its file."""
        found = (
            (one.tables[key], one.tables)
            for key in references.keys(name)
            for one in reversed(self._added)
            if key in one.tables
        )
        return next(found, None)

    def deck(self, name: str) -> Sequence[DeckRow]:
        """A built-in table's rows, as they have been extended or replaced."""
        deck, added = _built_in_deck(self.library, name), self.added_to(name)
        if not added:
            return deck
        return (
            added
            if any(own in one.replaces for one, own in self._feeding(name))
            else [*deck, *added]
        )

    def added_to(self, name: str) -> list[DeckRow]:
        """The player's rows for a built-in table. Of its replacements, only the last counts."""
        if not (feeding := self._feeding(name)):
            return []
        deck = _built_in_deck(self.library, name)
        alike = all(deck_row.cells.keys() == deck[0].cells.keys() for deck_row in deck)
        columns = list(deck[0].cells) if alike else []
        last = next((one for one, own in reversed(feeding) if own in one.replaces), None)
        return [
            deck_row
            for one, own in feeding
            if one is last or own not in one.replaces
            for deck_row in _deck_rows(one.tables[references.key(own)], one.tables, columns)
        ]

    def _feeding(self, name: str) -> list[tuple[Addition, str]]:
        return [(one, own) for one, feeds in self._feeds for own in feeds if feeds[own] == name]

    def rows_under(self, key: str) -> Iterator[Row]:
        """The rows of every table named `KEY/…`."""
        names = (name for name in self.library.names if name.startswith(f"{key}/"))
        own = (t for one in self._added for t in one.read().tables if t.name.startswith(f"{key}/"))
        for table in (*(table for name in names for table in self.library.tables(name)), *own):
            yield from table.rows


@cache
def _built_in_deck(library: Library, name: str) -> list[DeckRow]:
    return [deck_row for table in library.tables(name) for deck_row in _deck_rows(table, None, ())]


def _deck_rows(
    table: RandomTable, siblings: Siblings | None, columns: Sequence[str]
) -> Iterator[DeckRow]:
    """Weight rows to average 1 per table, so an added row is as likely as a built-in one."""
    widths = [min(row.high - row.low + 1, 1_000_000) for row in table.rows]
    mean = sum(widths) / len(widths)
    for row, width in zip(table.rows, widths, strict=True):
        cells = row.cells if siblings is None else row.aligned(columns)
        slots = frozenset(one.target for one in references.references(row) if one.kind == "slot")
        yield DeckRow(row, cells, width / mean, slots, table, siblings)
