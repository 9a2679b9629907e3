"""What a GM or a player adds to the record in passing, and the checks that it must pass."""

import re
from collections.abc import Iterable, Sequence

import msgspec

from shenk.core.errors import Illegal
from shenk.core.prose import Text
from shenk.core.safety import Safety
from shenk.core.scenes import Spotlight
from shenk.core.state import Record, World
from shenk.core.story import Fact, Named, Person, Place, Thread, facts, mentioned, new_id
from shenk.core.table import Flow
from shenk.core.text import fold, quote, restates
from shenk.core.timeline import Timeline

NOTED = "noted"
"""The aspect of such a fact, and the start of any other such record's id. No rule needs them."""
LONGEST, LONGEST_NAME = 500, 60
_TITLES = {"a", "an", "the", "of", "old", "mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord"}


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    """A proposal that comes with a passage.

    `kind` is `person` or `place` (which have a `name`), `fact`, `thread`, `settled` (the words of
    a noted thread), `summary` (of the scene before this one) or `close` (this scene is over).
    """

    kind: str
    text: str = ""
    name: str = ""


class Summary(Record):
    """A scene in a sentence or two. The id is its number."""

    collection = "_summaries"
    text: str


class Forgotten(Record):
    """Words that a player has taken off the record. No GM is told them again."""

    collection = "_forgotten"
    text: str


class Curtain(Record):
    """The GM would end the scene, now that this many moves have closed."""

    collection = "_curtain"
    closed: int = -1


def known(world: World, among: Iterable[Fact] | None = None) -> list[Fact]:
    """What is true now, is no secret, and has not been forgotten: all of it, or `among` these."""
    forgotten = world.values(Forgotten, "text")
    true = facts(world) if among is None else [fact for fact in among if fact.until is None]
    return [fact for fact in true if not fact.secret and fact.text not in forgotten]


def take(world: World, note: Note, everyone: Sequence[Named]) -> str:
    """Put a note on the record, or raise `Illegal`. Returns what the player should be told."""
    if note.kind == "close":
        world.one(Curtain).closed = world.one(Flow).closed
        return ""
    text = Text("note", "", "", LONGEST).accept(note.text)
    said = f"{note.name} {text}"
    if Safety.of(world).crosses(said) or any(restates(said, f.text) for f in world.all(Forgotten)):
        raise Illegal("That is over a line, or has been forgotten.")
    match note.kind:
        case "person" | "place":
            return _introduce(world, note.kind, note.name, text, everyone)
        case "fact":
            if any(restates(fact.text, text) for fact in world.all(Fact) if not fact.secret):
                raise Illegal("That is on the record, or was until it was erased.")
            return remember(world, text, everyone).text
        case "thread":
            if any(restates(thread.text, text) for thread in world.all(Thread)):
                raise Illegal("That thread is known.")
            id = new_id(NOTED, world.all(Thread))
            world.add(Thread(id=id, subject=_subject(text, everyone), text=text))
            return f"Unfinished: {text}"
        case "settled":
            for thread in world.all(Thread):
                if thread.open and thread.id.startswith(NOTED) and restates(text, thread.text):
                    thread.open = False
                    return f"Settled: {thread.text}"
        case "summary" if (scene := world.one(Spotlight).scene) > 1:
            world.add(Summary(id=str(scene - 1), text=text))
            return ""
    raise Illegal(f"{quote(note.kind)} is no note that can be taken now.")


def remember(world: World, text: str, everyone: Sequence[Named]) -> Fact:
    return Timeline(world).add(Fact(subject=_subject(text, everyone), text=text, aspect=NOTED))


def noted(world: World) -> list[tuple[Record, str]]:
    """Each record that came from a note, with its words."""
    named: list[Named] = [*world.all(Person), *world.all(Place)]
    return [
        *((fact, fact.text) for fact in facts(world) if fact.aspect == NOTED),
        *((one, one.name) for one in named if one.id.startswith(NOTED)),
        *((one, one.text) for one in world.all(Thread) if one.id.startswith(NOTED)),
    ]


def _subject(text: str, everyone: Sequence[Named]) -> str:
    return next((one.id for one in mentioned(text, everyone)), "")


def _introduce(world: World, kind: str, name: str, about: str, everyone: Sequence[Named]) -> str:
    """One person keeps one name, so "Mr Pike" and "Gerald" are both Gerald Pike."""
    name = Text("name", "", "", LONGEST_NAME).accept(name)
    words = _words(name)
    for other in everyone:
        theirs = _words(other.name)
        if (
            words <= theirs
            or (theirs and theirs <= words)
            or fold(name) in map(fold, other.aliases)
        ):
            raise Illegal(f"That is {other.name}.")
    id = new_id(f"{NOTED} {name}", everyone)
    if kind == "place":
        world.add(Place(id=id, name=name, about=about))
    else:
        taken = {word for other in everyone for word in _words(other.name)}
        aliases = [word for word in name.split() if _words(word) - taken and word != name]
        world.add(Person(id=id, name=name, aliases=aliases, role=about))
    return f"{name}: {about}"


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name))) - _TITLES
