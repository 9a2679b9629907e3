"""What a GM writes down for the whole campaign: rulings, and notes kept from the players."""

import re
from functools import partial

from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.game import Command, Game
from shenk.core.prose import Text
from shenk.core.state import Record, World
from shenk.core.story import Fact, Person, Thread

LONGEST, MOST = 1000, 200


class Ruling(Record):
    """The group's decision on something that the rules leave open."""

    collection = "rulings"
    text: str


class Secret(Record):
    """A GM's note, which no player is shown."""

    collection = "_secrets"
    text: str


def commands() -> list[Command]:
    return [
        Command("ruling", partial(_edit, Ruling), "Record a ruling, or list them", lasting=True),
        Command("secret", partial(_edit, Secret), "Keep a note from the players", lasting=True),
    ]


def rulings(world: World) -> list[Event]:
    rows = [[one.id, one.text] for one in world.all(Ruling)]
    return [Event("view", "Rulings", rows)] if rows else []


def secrets(game: Game, world: World) -> list[Event]:
    """Show everything that the GM knows and the players do not, for `/screen`."""
    own = list(game.screen(world))
    told = "\n".join(map(str, own))
    rows = [
        *([one.aspect.title() or "·", one.text] for one in world.where(Fact, secret=True)),
        *([one.name, one.role] for one in world.where(Person, secret=True)),
        *(["Unfinished", one.text] for one in world.where(Thread, secret=True, open=True)),
    ]
    lists = {
        "Still hidden": [row for row in rows if row[1] not in told],
        "The GM's notes": [[one.id, one.text] for one in world.all(Secret)],
    }
    return own + [Event("view", title, rows) for title, rows in lists.items() if rows]


def _edit(kind: type[Ruling] | type[Secret], world: World, text: str) -> list[Event]:
    name = kind.__name__.lower()
    if dropping := re.fullmatch(r"(?i)(?:drop|remove) (\d+)", text):
        if not (record := world.find(kind, dropping[1])):
            raise Illegal(f"There is no {name} {dropping[1][:9]}.")
        world.remove(record)
        return [Event("aside", f"Dropped: {record.text}")]
    if not text:
        how = f"/{name} TEXT adds one, and /{name} drop NUMBER takes one away."
        shown = rulings(world) if kind is Ruling else [Event("view", "/screen has the secrets.")]
        return [*shown, Event("aside", how)]
    if world.count(kind) >= MOST:
        raise Illegal(f"A campaign takes up to {MOST} of these. /{name} drop NUMBER makes room.")
    kept = world.add(kind(text=Text(name, "", "", LONGEST).accept(text)))
    return [Event("aside", f"Kept, as {name} {kept.id}.")]
