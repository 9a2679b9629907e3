"""Rats who come from a file, with the web that their players drew."""

from msgspec import Struct

from shenk import Record, Table, new_id
from shenk_rats.names import NAMED
from shenk_rats.rules import characters, web
from shenk_rats.rules.answers import LinkSpec, RatSpec, Web
from shenk_rats.state import Hatred, Rat


class Newcomer(Struct):
    spec: RatSpec
    starting: dict[str, int]
    wrath: int
    changed: bool
    released: list[str]  # by name


class Newcomers(Record):
    """Rats loaded from a file, waiting until a move brings them into the game."""

    collection = "_newcomers"
    rats: list[Newcomer] = []
    links: list[LinkSpec] = []
    has_web: bool = False  # the file had a web section, even an empty one


def bring_in(table: Table) -> tuple[list[Rat], bool]:
    """Add the waiting Rats to the game. Return them, and whether their file had a web."""
    if not (waiting := table.find(Newcomers, Newcomers.collection)):
        return [], False
    table.remove(waiting)
    rats = []
    for new in waiting.rats:
        rats.append(rat := characters.enrol(table, new.spec))
        rat.starting, rat.wrath, rat.changed = dict(new.starting), new.wrath, new.changed
        for name in new.released:
            gone = Hatred(id=new_id(name, table, *NAMED), name=name, kind="idea", rat=rat.id)
            rat.released.append((characters.hatred_called(table, name) or table.add(gone)).id)
    web.add(table, Web([], waiting.links))
    return rats, waiting.has_web
