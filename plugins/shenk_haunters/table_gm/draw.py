"""Drawing from the tables, for the scene in play."""

from collections.abc import Collection, Mapping

from shenk import Person, Premise, Someone, Table, capital, fold, named_in
from shenk_haunters.state import NAMED, Haunter, Scene, Way, contact

Card = Mapping[str, str]


def draw(table: Table, name: str, haunter: Haunter | None = None, /, **slots: str) -> Card:
    """Draw a row, filling its slots with the obstacle and this Haunter's details."""
    known = {"obstacle": table.one(Scene).obstacle}
    if haunter:
        known |= {
            "name": haunter.short,
            "urge": haunter.urge_is,
            "origin": haunter.origin_is,
            "contact": contact(table, haunter).short,
        }
    # An Archetype from a file borrows the rules of one of the book's, but not its narration.
    is_own = haunter and haunter.plays_as in name.split("/")
    return table.draw(name, known | slots, "yours" if is_own else "")


def line(table: Table, name: str, haunter: Haunter | None = None, /, **slots: str) -> str:
    return draw(table, name, haunter, **slots)["text"]


def way(text: str, trait: str = "", move: str = "act") -> Way:
    """Parse `I do this. => This comes of it.`"""
    action, _, result = text.partition(" => ")
    return Way(move, trait, action, capital(result))


def items(text: str) -> list[str]:
    """Split a comma-separated field."""
    return [item.strip() for item in text.split(",") if item.strip()]


def is_free(table: Table, *names: str) -> bool:
    """Whether nobody in the story goes by any of these."""
    namesakes = named_in(table, ", ".join(names), *NAMED)
    taken = {fold(alias) for one in namesakes for alias in (one.name, *one.aliases)}
    return taken.isdisjoint(map(fold, names))


def byname(table: Table, taken: Collection[str] = ()) -> str:
    """Draw an unused name that would suit any setting."""
    names = (line(table, "byname") for _ in range(12))
    free = (name for name in names if name not in taken and is_free(table, name))
    return next(free, f"Stranger {table.count(Person) + len(taken)}")


def newcomer(table: Table, role: str, pronoun: str = "", taken: Collection[str] = ()) -> Someone:
    """Make up a person. `taken` has the short names of others who are not in the story yet."""
    if Premise.of(table).text:
        return Someone(name := byname(table, taken), name, role)
    return draw_person(table, role, pronoun, taken)


def draw_person(table: Table, role: str, pronoun: str, taken: Collection[str]) -> Someone:
    """Make up a person with an unused given name and surname from the name tables."""
    pronoun = pronoun or table.random.choice(["she", "he"])
    for _ in range(12):
        row = draw(table, f"name/{pronoun}")
        if row["short"] not in taken and is_free(table, row["name"], row["short"]):
            return Someone(row["name"], row["short"], role)
    given, surname = row["name"].split()[0], byname(table, taken)  # more people than names
    return Someone(f"{given} {surname}", surname, role)
