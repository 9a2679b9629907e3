"""Drawing from the tables, for the scene in play."""

from collections.abc import Iterable, Mapping

from shenk import Person, Table, capital, fold, named_in, new_id
from shenk_haunters.state import NAMED, Haunter, Scene, Way, contact

Card = Mapping[str, str]
PARAGRAPH = "\n\n"


def draw(table: Table, name: str, haunter: Haunter | None = None, /, **slots: str) -> Card:
    """A row, with the obstacle and this Haunter's own words in its slots."""
    known = {"obstacle": table.one(Scene).obstacle}
    if haunter:
        known |= {
            "name": haunter.short,
            "urge": haunter.urge_is,
            "origin": haunter.origin_is,
            "contact": contact(table, haunter).short,
        }
    return table.draw(name, known | slots)


def line(table: Table, name: str, haunter: Haunter | None = None, /, **slots: str) -> str:
    return draw(table, name, haunter, **slots)["text"]


def way(text: str, trait: str = "", move: str = "act") -> Way:
    """From `I do this. => This comes of it.`"""
    action, _, result = text.partition(" => ")
    return Way(move, trait, action, capital(result))


def items(text: str) -> list[str]:
    """A field that lists things, with commas between."""
    return [item.strip() for item in text.split(",") if item.strip()]


def tell(table: Table, key: str, *parts: str, kind: str = "narration") -> None:
    """Have the GM say what has been decided."""
    if draft := _joined(parts):
        table.narrate(key, draft, "Keep every name and clue.", kind)


def tell_roll(table: Table, points: int, *parts: str) -> None:
    """The same, for what came of an attempt."""
    brief = "Make it the result of what the player did. Keep every name and clue."
    if draft := _joined(parts):
        table.narrate("outcome", draft, brief, outcome="success" if points else "failure")


def _joined(parts: Iterable[str]) -> str:
    paragraphs = (text.strip() for text in " ".join(filter(None, parts)).split(PARAGRAPH))
    return PARAGRAPH.join(filter(None, paragraphs))


def speak(table: Table, haunter: Haunter, text: str) -> None:
    if text:
        table.say("player", f"{haunter.short}: {text}")


def is_free(table: Table, *names: str) -> bool:
    """Whether nobody in the story goes by any of these."""
    namesakes = named_in(table, ", ".join(names), *NAMED)
    taken = {fold(alias) for one in namesakes for alias in (one.name, *one.aliases)}
    return taken.isdisjoint(map(fold, names))


def newcomer(table: Table, role: str, pronoun: str = "") -> Person:
    pronoun = pronoun or table.random.choice(["she", "he"])
    for _ in range(12):
        row = draw(table, f"name/{pronoun}")
        if is_free(table, row["name"], row["short"]):
            return enter(table, row["name"], row["short"], role)
    given, other = row["name"].split()[0], draw(table, f"name/{pronoun}")["short"]
    surname = f"{row['short']}-{other}"  # a story with more people than names
    return enter(table, f"{given} {surname}", surname, role)


def enter(table: Table, name: str, short: str, role: str) -> Person:
    return table.add(Person(id=new_id(name, table, *NAMED), name=name, aliases=[short], role=role))
