"""The `/tables` command, which lists, adds and removes a campaign's own tables."""

import os
import re
from pathlib import Path

from shenk import Event, Game, Illegal, World, typed_path
from shenk_tables import adding, additions
from shenk_tables.additions import Addition
from shenk_tables.finding import TableFinder

USAGE = (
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
        additions.remove(added := adding.find_addition(rest.strip(), world.all(Addition)), world)
        undo = f"To undo: /tables add {added.id}"
        return [Event("aside", f"{added.id} is no longer part of this campaign. {undo}")]
    if text:
        raise Illegal(USAGE)
    rows = []
    for one in additions.in_force(world):
        names = ", ".join(table.name for table in one.read().tables[:MOST_NAMED])
        rows += [[one.id, adding.describe(one)], ["", names]]
    return [
        Event("view", "Your tables" if rows else "You have added no tables.", rows),
        Event("aside", USAGE),
    ]


def _add(game: Game, world: World, text: str) -> list[Event]:
    file, *flags = re.split(r"\s--(?=(?:to|table|replace)\b)", text.strip())
    options = {name: value.strip("\"' ") for name, _, value in (f.partition(" ") for f in flags)}
    path = Path(typed_path(file.strip()))
    if not os.path.lexists(path) and (restored := additions.restore(path.name, world)):
        return [Event("view", f"Put back {restored.id}: {adding.describe(restored)}.")]
    finder = TableFinder(game.name, world)
    to, which = options.get("to") or options.get("replace", ""), options.get("table", "")
    kept = world.all(Addition)
    added, again = finder.prepare(path, kept, to, which, replaces="replace" in options)
    table_file = world.add(added).read()
    problems = finder.problems(table_file)
    warnings = [Event("warning", one.told(table_file.name)) for one in problems[:MOST_NAMED]]
    notes = adding.usage_notes(added, path, again=again).splitlines()
    summary = Event("view", f"Added {added.id}: {adding.describe(added)}.")
    return [summary, *(Event("aside", note) for note in notes), *warnings]
