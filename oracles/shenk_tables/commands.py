"""`/tables`: a campaign's own tables, from inside it."""

import os
import re
from pathlib import Path

from shenk import Event, Game, Illegal, World, typed_path
from shenk_tables import adding, additions
from shenk_tables.additions import Addition
from shenk_tables.finding import TableFinder

HOW = (
    "/tables add FILE keeps a file in this campaign, and /table NAME rolls on it. With --to NAME "
    "it extends a built-in table, and with --replace as well it takes that one's place. "
    "/tables remove FILE takes it away."
)
MOST_NAMED = 12


def tables(game: Game, world: World, text: str) -> list[Event]:
    verb, _, rest = text.partition(" ")
    if verb.lower() == "add" and rest:
        return _add(game, world, rest)
    if verb.lower() in ("remove", "drop"):
        additions.remove(added := adding.among(rest.strip(), world.all(Addition)), world)
        undo = f"To undo: /tables add {added.id}"
        return [Event("aside", f"{added.id} is no longer part of this campaign. {undo}")]
    if text:
        raise Illegal(HOW)
    rows = []
    for one in additions.in_force(world):
        names = ", ".join(table.name for table in one.read().tables[:MOST_NAMED])
        rows += [[one.id, adding.describe(one)], ["", names]]
    return [
        Event("view", "Your tables" if rows else "You have added no tables.", rows),
        Event("aside", HOW),
    ]


def _add(game: Game, world: World, text: str) -> list[Event]:
    file, *flags = re.split(r"\s--(?=(?:to|table|replace)\b)", text.strip())
    options = {name: value.strip("\"' ") for name, _, value in (f.partition(" ") for f in flags)}
    path = Path(typed_path(file.strip()))
    if not os.path.lexists(path) and (back := additions.restore(path.name, world)):
        return [Event("view", f"Put back {back.id}: {adding.describe(back)}.")]
    finder = TableFinder(game.name, world)
    to, which = options.get("to") or options.get("replace", ""), options.get("table", "")
    kept = world.all(Addition)
    added, again = finder.added_file(path, kept, to, which, replaces="replace" in options)
    book = world.add(added).read()
    problems = finder.problems(book)
    warnings = [Event("warning", one.told(book.name)) for one in problems[:MOST_NAMED]]
    notes = adding.where_it_shows(added, path, again=again).splitlines()
    told = Event("view", f"Added {added.id}: {adding.describe(added)}.")
    return [told, *(Event("aside", note) for note in notes), *warnings]
