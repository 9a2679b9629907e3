"""Drawing from the tables, for the scene in play."""

from collections.abc import Callable, Mapping

from shenk import Person, Safety, Table, new_id
from shenk_rats.content import PLACE_TYPES, SETTINGS, WORDS
from shenk_rats.names import NAMED, given_name, is_taken
from shenk_rats.state import Rat, Setting, SettingTable, Situation

Row = Mapping[str, str]
USED_ONCE = ("name", "hatred")
"""The tables whose rows from a file are used up, and then give way to the built-in ones."""


def draw(table: Table, name: str, rat: Rat | None = None, /, **slots: str) -> Row:
    """A row in the third person, with the scene's people and place in its slots."""
    scene = table.one(Situation)
    known = {"foe": scene.foe, "ally": scene.ally, "place": scene.place}
    if rat:
        known |= {"rat": rat.short, "love": rat.loves}
    if table.count(SettingTable):
        is_place = name.removeprefix("place/") in PLACE_TYPES
        own = name not in USED_ONCE and file_row(table, name)
        if own := own or (is_place and file_row(table, "place")):
            return own
        known |= {word: row["text"] for word in WORDS if (row := file_row(table, word))}
    return table.draw(name, known | slots, table.one(Setting).tables)


def file_row(table: Table, name: str, fits: Callable[[Row], bool] = bool) -> Row | None:
    """A random row from the setting's file that fits and that the safety settings allow, if any."""
    given, safety = table.find(SettingTable, name), Safety.of(table)
    rows = [row for row in given.rows if fits(row)] if given else []
    rows = [row for row in rows if not any(map(safety.bars, row.values()))]
    return table.random.choice(rows) if rows else None


def line(table: Table, name: str, rat: Rat | None = None, **slots: str) -> str:
    return draw(table, name, rat, **slots)["text"]


def new_home(table: Table, rat: Rat) -> str:
    """A fact that says where a Rat lives."""
    return f"{_home_prefix(rat)}{line(table, 'home')}."


def home_in(rat: Rat, fact: str) -> str:
    """The home that `new_home` put in a fact, or nothing if someone else wrote it."""
    return fact[len(_home_prefix(rat)) : -1] if fact.startswith(_home_prefix(rat)) else ""


def _home_prefix(rat: Rat) -> str:
    return f"{rat.short}'s home is "


def unused_name(table: Table) -> Row:
    """A `name` and a `short` that nobody in the story has."""

    def is_free(row: Row) -> bool:
        return not is_taken(table, row["name"], row["short"], given_name(row["name"]))

    if own := file_row(table, "name", is_free):
        return own
    for names in ("name", *(f"{setting}/name" for setting in reversed(SETTINGS))):
        for _ in range(12):
            if is_free(row := draw(table, names)):
                return row
    name = f"{given_name(row['name'])}-{sum(map(table.count, NAMED))}"  # more people than names
    return {"name": name, "short": name}


def newcomer(table: Table, role: str) -> Person:
    row = unused_name(table)
    id = new_id(row["name"], table, *NAMED)
    return table.add(Person(id=id, name=row["name"], aliases=[row["short"]], role=role))
