"""Adding a table to a built-in one: resolving names, and checking that the rows fit."""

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
"""Each game's library, by name. The tables for any game are under ""."""

MOST_CHOICES = 12


def choose_table(table_file: TableFile, which: str) -> RandomTable:
    """One of a file's tables, by its name or its number."""
    tables = {str(number): table for number, table in enumerate(table_file.tables, 1)}
    if len(tables) == 1 and not which:
        return table_file.tables[0]
    names = [table.name for table in table_file.tables[:8]] + (["more"] if len(tables) > 8 else [])
    has = f"{table_file.name} has {plural(len(tables), 'table')}: {listing(names)}."
    if not which:
        raise Illegal(f"{has} Choose with --table NAME.")
    try:
        return tables[identify(which, {number: table.name for number, table in tables.items()})]
    except Illegal as error:
        raise Illegal(f"{str(error)[:400]} {has}") from None


def built_in(typed: str, libraries: Libraries) -> str:
    """The full name of the built-in table that was typed. The `oracle/` prefix is optional."""
    names = {name: name for library in libraries.values() for name in library.names}
    names = {name.removeprefix("oracle/"): name for name in names} | names
    if found := names.get(typed.lower()) or names.get(typed.lower().removesuffix("s")):
        return found
    near = [name for name in names if name.endswith(f"/{typed}")][:6]
    near = near or get_close_matches(typed[:80], names)
    guess = f" Did you mean {listing(near, 'or')}?" if near else ""
    raise Illegal(
        f"No built-in table is called {excerpt(typed)}.{guess} `shenk table list` has all."
    )


def find_addition(name: str, kept: Sequence[Addition]) -> Addition:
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
    uses = (
        f"{use} in {listing(dict.fromkeys(games))}" if all(games) else use
        for use, games in fed.items()
    )
    return "; ".join([plural(len(added.read().tables), "table"), *uses])


def usage_notes(added: Addition, file: Path, *, again: bool) -> str:
    """Tell the player where a newly added file is used. `again` means it replaced a copy."""
    fed = {name for feeds in added.feeds.values() for name in feeds.values()}
    notes = [f"This takes the place of the {added.id} that was added before."] if again else []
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


def faults(table: RandomTable, table_file: TableFile, name: str, library: Library) -> Iterator[str]:
    """Why a table cannot feed the built-in table `name`, whose columns a game's code reads."""
    tables = library.tables(name)
    rows = [row for one in tables for row in one.rows]
    optional = {column for one in tables for column in one.optional}
    needed = [c for c in rows[0].cells if c not in optional and all(r.cells.get(c) for r in rows)]
    choices = {column: _allowed_values(column, needed, library) for column in needed}
    slots = {one.target for row in rows for one in references.references(row)}
    unfilled = {slot for slot, stand_in in library.slots.items() if not stand_in} - slots
    names = {*library.names, *(one.name for one in table_file.tables)}
    # A row with a key, such as a case, needs its own tables named KEY/PAGE.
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


def _allowed_values(column: str, columns: Sequence[str], library: Library) -> list[str]:
    """The values allowed in a column, if built-in tables like this one use only a few words."""
    if len(columns) == 1:
        return []
    tables = (table for name in library.names for table in library.tables(name))
    rows = (row for table in tables if column not in table.optional for row in table.rows)
    values = [row.cells[column] for row in rows if row.cells.keys() >= set(columns)]
    distinct = sorted(set(values))
    closed = len(distinct) <= min(MOST_CHOICES, len(values) // 3)
    return distinct if closed and not any(" " in value for value in distinct) else []
