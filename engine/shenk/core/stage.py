"""Where the story is now, who is there, and who is dead."""

import re
from collections.abc import Iterable
from textwrap import shorten
from typing import Annotated

from msgspec import Struct

from shenk.core.authored import about
from shenk.core.errors import Illegal
from shenk.core.state import Singleton, World
from shenk.core.story import Fact, Named, Person, named_in, new_id
from shenk.core.text import capital, fold, sentences

END = "end"
"""The aspect of a fact that says its subject is dead or destroyed."""


class Stage(Singleton):
    """The place of the scene in play, and the ids of those who are there with the players."""

    collection = "stage"
    place: str = ""
    present: list[str] = []


class Someone(Struct):
    """A person in an authored answer, who joins the cast unless they are known already."""

    name: Annotated[str, about("their full name", min_length=1, max_length=120)]
    short: Annotated[str, about("if new, what they are called for short", max_length=120)] = ""
    role: Annotated[str, about("if new, who they are and what they want", max_length=500)] = ""


def is_dead(world: World, id: str) -> bool:
    """Whether the person or thing with this id is dead in the current present."""
    return bool(world.where(Fact, subject=id, aspect=END, until=None))


def called(world: World, name: str, *kinds: type[Named]) -> Named | None:
    """Find the record with exactly this name or alias, in the cast or among `kinds`."""
    found = named_in(world, name, *kinds, Person)
    by_name = (one for one in found if fold(one.name) == fold(name))
    by_alias = (one for one in found if fold(name) in map(fold, one.aliases))
    return next(by_name, None) or next(by_alias, None)


def introduce(world: World, someone: Someone, *kinds: type[Named]) -> Named:
    """Return the record with this person's name, adding them to the cast if they are new."""
    if known := called(world, someone.name, *kinds):
        return known
    name = " ".join(someone.name.split())
    free = re.search(r"\w", someone.short) and not called(world, someone.short, *kinds)
    aliases = [someone.short] if free and someone.short != name else []
    id = new_id(name, world, Person, *kinds)
    return world.add(Person(id=id, name=name, aliases=aliases, role=someone.role))


def check_living(world: World, people: Iterable[Someone], *kinds: type[Named]) -> None:
    """Raise `Illegal` if one of these people is dead."""
    for someone in people:
        if (known := called(world, someone.name, *kinds)) and is_dead(world, known.id):
            raise Illegal(f"{known.name} is dead, and cannot be there.")


def scene_in_words(world: World, words: str) -> tuple[str, list[Someone], str]:
    """Parse a GM's “Place: what is going on” into the place, the people and the situation."""
    place, _, situation = map(str.strip, words.partition(":"))
    if not situation or len(place) > 80:
        place, situation = shorten(sentences(words)[0], 60, placeholder="…").rstrip("."), words
    there = (one for one in _people_named(world, words) if not is_dead(world, one.id))
    return place, [Someone(one.name) for one in there][:8], capital(situation)


def _people_named(world: World, words: str) -> list[Person]:
    """Find those named in full or for short, and then those named by a surname alone."""
    named = named_in(world, words, Person)
    by_surname = {one.name.rpartition(" ")[2]: one for one in world.where(Person, secret=False)}
    for one in named:
        by_surname.pop(one.name.rpartition(" ")[2], None)
    capitalised = dict.fromkeys(re.findall(r"\b[A-Z][\w-]+", words))
    return [*named, *(by_surname[word] for word in capitalised if word in by_surname)]


def set_stage(world: World, place: str, people: Iterable[Someone], *kinds: type[Named]) -> Stage:
    """Move the story to a place, with these people in it."""
    ids = dict.fromkeys(introduce(world, someone, *kinds).id for someone in people)
    present = [id for id in ids if not is_dead(world, id)]
    return world.add(Stage(id=Stage.collection, place=place, present=present))
