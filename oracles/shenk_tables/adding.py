"""Adding a table to a built-in one: which is meant, and whether the rows are fit for it."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from shenk import Illegal, identify, listing, plural, whole_name
from shenk_tables import references
from shenk_tables.additions import Addition
from shenk_tables.formats.cells import excerpt
from shenk_tables.library import Library
from shenk_tables.random_tables import RandomTable, TableFile

Libraries = Mapping[str, Library]
"""By game. The tables for no game in particular are under ""."""

MOST_CHOICES = 12


def chosen(book: TableFile, which: str) -> RandomTable:
    """One of a file's tables, by its name or its number."""
    tables = {str(number): table for number, table in enumerate(book.tables, 1)}
    if len(tables) == 1 and not which:
        return book.tables[0]
    names = [*(table.name for table in book.tables[:8]), *["more"] * (len(tables) > 8)]
    has = f"{book.name} has {plural(len(tables), 'table')}: {listing(names)}."
    if not which:
        raise Illegal(f"{has} Choose with --table NAME.")
    try:
        return tables[identify(which, {number: table.name for number, table in tables.items()})]
    except Illegal as error:
        raise Illegal(f"{str(error)[:400]} {has}") from None


def built_in(typed: str, libraries: Libraries) -> str:
    """An oracle's table needs no `oracle/`."""
    names = {name: name for library in libraries.values() for name in library.names}
    names = {name.removeprefix("oracle/"): name for name in names} | names
    if found := names.get(typed.lower()) or names.get(typed.lower().removesuffix("s")):
        return found
    near = [name for name in names if name.endswith(f"/{typed}")][:6]
    near = near or get_close_matches(typed[:80], names)
    guess = f" Did you mean {listing(near, 'or')}?" * bool(near)
    raise Illegal(
        f"No built-in table is called {excerpt(typed)}.{guess} `shenk table list` has all."
    )


def among(name: str, kept: Sequence[Addition]) -> Addition:
    if not kept:
        raise Illegal("No tables have been added there.")
    by_id = {one.id: one for one in kept}
    return by_id[whole_name(name, by_id)]


def describe(added: Addition) -> str:
    fed: dict[str, list[str]] = {}
    for game, feeds in added.feeds.items():
        for own, name in feeds.items():
            does = "replaces" if own in added.replaces else "extends"
            fed.setdefault(f"{does} {name}", []).append(game)
    uses = (use + f" in {listing(dict.fromkeys(games))}" * all(games) for use, games in fed.items())
    return "; ".join([plural(len(added.read().tables), "table"), *uses])


def where_it_shows(added: Addition, file: Path, *, again: bool) -> str:
    """What to expect of a file that has just been added, perhaps `again`."""
    fed = {name for feeds in added.feeds.values() for name in feeds.values()}
    notes = [f"This takes the place of the {added.id} that was added before."] * again
    if added.id != file.name:
        notes.append(f"Another file called {file.name} was added before, and is kept too.")
    if not fed:
        notes.append(f"In play, roll on it with /table {added.read().tables[0].name}")
        notes.append("To have it feed an oracle or the GM, add it with, say, --to complication")
    elif "oracle/complication" in fed:
        notes.append("Besides the oracle, the GM brings each complication into a scene, once.")
    elif all(name.startswith("oracle/") for name in fed):
        notes.append("That feeds an oracle. `shenk table list` has the tables of the GM's scenes.")
    return "\n".join(notes)


def faults(table: RandomTable, book: TableFile, name: str, library: Library) -> Iterator[str]:
    """A game's code reads the columns, so a row has to give what the built-in rows all give."""
    tables = library.tables(name)
    rows = [row for one in tables for row in one.rows]
    optional = {column for one in tables for column in one.optional}
    needed = [c for c in rows[0].cells if c not in optional and all(r.cells.get(c) for r in rows)]
    choices = {column: _choices(column, needed, library) for column in needed}
    slots = {one.target for row in rows for one in references.references(row)}
    unfilled = {slot for slot, stand_in in library.slots.items() if not stand_in} - slots
    names = {*library.names, *(one.name for one in book.tables)}
    # A row with a key has pages of its own, as a case does.
    split = (one.partition("/") for one in library.names)
    pages = [page for key, _, page in split if "key" in needed and key == rows[0].cells["key"]]
    for row in table.rows:
        cells, at = row.aligned(needed), f"line {row.line}:"
        if missing := [column for column in needed if not cells[column]]:
            yield f"{at} {name} needs {listing(needed)}. This has no {listing(missing, 'or')}."
        for column, allowed in choices.items():
            if allowed and cells[column] not in allowed:
                yield f"{at} {column} is {listing(allowed, 'or')}, not {excerpt(cells[column])}."
        if lacking := [page for page in pages if f"{cells['key']}/{page}" not in names]:
            yield f"{at} the file needs a table called {cells['key']}/{lacking[0]}."
        for one in references.references(row):
            if one.kind == "slot" and one.target in unfilled:
                yield f"{at} nothing fills {one.label} in {name}."


def _choices(column: str, columns: Sequence[str], library: Library) -> list[str]:
    """The few words that a column keeps to, in all the tables of its shape, if it does."""
    if len(columns) == 1:
        return []
    tables = (table for name in library.names for table in library.tables(name))
    rows = (row for table in tables if column not in table.optional for row in table.rows)
    values = [row.cells[column] for row in rows if row.cells.keys() >= set(columns)]
    distinct = sorted(set(values))
    closed = len(distinct) <= min(MOST_CHOICES, len(values) // 3)
    return distinct if closed and not any(" " in value for value in distinct) else []
