"""Drawing from the tables, for the scene in play."""

from collections.abc import Mapping

from shenk import Person, Table, new_id
from shenk_rats.names import NAMED, given_name, is_taken
from shenk_rats.state import Rat, Setting, Situation


def draw(table: Table, name: str, rat: Rat | None = None, /, **slots: str) -> Mapping[str, str]:
    """A row in the third person, with the scene's people and place in its slots."""
    scene = table.one(Situation)
    known = {"foe": scene.foe, "ally": scene.ally, "place": scene.place}
    if rat:
        known |= {"rat": rat.short, "love": rat.loves}
    return table.draw(name, known | slots, table.one(Setting).tables)


def line(table: Table, name: str, rat: Rat | None = None, **slots: str) -> str:
    return draw(table, name, rat, **slots)["text"]


def new_home(table: Table, rat: Rat) -> str:
    """A fact that says where a Rat lives."""
    return f"{_home_is(rat)}{line(table, 'home')}."


def home_in(rat: Rat, fact: str) -> str:
    """The home that `new_home` put in a fact, or nothing if someone else wrote it."""
    return fact[len(_home_is(rat)) : -1] if fact.startswith(_home_is(rat)) else ""


def _home_is(rat: Rat) -> str:
    return f"{rat.short}'s home is "


def unused_name(table: Table) -> Mapping[str, str]:
    """A `name` and a `short` that nobody in the story has."""
    for _ in range(12):
        row = draw(table, "name")
        if not is_taken(table, row["name"], row["short"], given_name(row["name"])):
            return row
    name = f"{given_name(row['name'])}-{sum(map(table.count, NAMED))}"  # more people than names
    return {"name": name, "short": name}


def newcomer(table: Table, role: str) -> Person:
    row = unused_name(table)
    id = new_id(row["name"], table, *NAMED)
    return table.add(Person(id=id, name=row["name"], aliases=[row["short"]], role=role))
