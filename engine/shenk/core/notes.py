"""Notes that a GM or player adds to the story's record, and the checks that they must pass."""

import re
from collections.abc import Iterable, Sequence

import msgspec

from shenk.core.errors import Illegal
from shenk.core.prose import Text
from shenk.core.safety import FADE, Safety
from shenk.core.scenes import Spotlight
from shenk.core.stage import END, Stage, is_dead
from shenk.core.state import Record, World
from shenk.core.story import Fact, Named, Person, Place, Thread, facts, mentioned, new_id
from shenk.core.text import fold, keywords, quote, restates
from shenk.core.timeline import Timeline

NOTED = "noted"
"""Marks what came from a note, and so no rule needs: a fact's aspect, or the start of an id."""
_LIFE_OR_DEATH = r"(?i)\b(dead|died|dies|drowned|killed|lives|lived|living|survive[ds]?|saved?)\b"
LONGEST, LONGEST_NAME = 500, 60
UPDATABLE = ("standing", "life")
"""The aspects of the facts that a GM may bring up to date, besides its own."""
PROMISED_WITHIN = 2  # scenes


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    """An addition to the story's record, sent with a GM's answer. `kind` is one of these:

    `person` and `place` have a `name`. `here`, `away` and `dead` name somebody known. `moved` is
    where the scene has got to. `fact` may name the id of one that it brings up to date. `thread` is
    unfinished, `promise` is a secret consequence for a later scene, and `settled` names the id of
    either. `summary` sums up the scene in which the move began.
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


def known(world: World, among: Iterable[Fact] | None = None) -> list[Fact]:
    """List the true facts that are not secret, forgotten or struck, optionally `among` some."""
    gone = {*world.values(Forgotten, "text"), FADE}
    current = facts(world) if among is None else [fact for fact in among if fact.until is None]
    return [fact for fact in current if not fact.secret and fact.text not in gone]


def bearing_on(world: World, question: str) -> Fact | None:
    """Find the fact that best answers a question, by shared keywords or else by who it names."""

    def terms(text: str) -> set[str]:
        return keywords(re.sub(_LIFE_OR_DEATH, "alive", text))

    asked = terms(question) - {"where", "does", "still", "would", "could"}
    current = known(world)
    shared = {fact.id: len(asked & terms(fact.text)) for fact in current}
    best = max(reversed(shared), key=shared.__getitem__, default=None)
    is_close = best and shared[best] >= max(2, 2 * len(asked) / 3)
    if not is_close:  # fall back on the latest nailed-down fact about someone it names
        people = mentioned(question, world.where(Person, secret=False))
        theirs = (fact for fact in reversed(current) if mentioned(fact.text, people))
        return next((fact for fact in theirs if fact.nailed), None)
    return world.get(Fact, str(best))


def take(world: World, note: Note, everyone: Sequence[Named], scene: int) -> str:
    """Record a note made in `scene`, or raise `Illegal`. Return the text to show, if any.

    People, places and facts are shown, so that a wrong one can be put right.
    """
    if note.kind in ("here", "away"):
        return _record_presence(world, note, everyone, scene)
    if note.kind == "settled":
        return _close_thread(world, note)
    text = Text("note", "", "", LONGEST).accept(note.text)
    said = f"{note.name} {text}"
    if Safety.of(world).crosses(said) or any(restates(said, f.text) for f in world.all(Forgotten)):
        raise Illegal("That is over a line, or has been forgotten.")
    if note.kind != "promise" and any(
        restates(said, fact.text) for fact in world.where(Fact, secret=True)
    ):
        raise Illegal("That is still a secret.")
    match note.kind:
        case "person" | "place":
            return _record_name(world, note.kind, note.name, text, everyone)
        case "fact":
            return _record_fact(world, note.name.strip("[]"), text, everyone)
        case "moved" if scene == world.one(Spotlight).scene:
            world.one(Stage).place = text
            return ""
        case "dead":
            return _record_death(world, _find_one(note.name, everyone), text)
        case "thread" | "promise":
            if any(restates(thread.text, text) for thread in world.all(Thread)):
                raise Illegal("That thread is known.")
            id = new_id(NOTED, world.all(Thread))
            thread = world.add(Thread(id=id, subject=_subject_id(text, everyone), text=text))
            if note.kind == "promise":
                thread.secret, thread.due = True, world.one(Spotlight).scene + PROMISED_WITHIN
            return ""
        case "summary" if scene:
            world.add(Summary(id=str(scene), text=text))
            return ""
    raise Illegal(f"{quote(note.kind)} is no note that can be taken now.")


def remember(world: World, text: str, everyone: Sequence[Named]) -> Fact:
    return Timeline(world).add(Fact(subject=_subject_id(text, everyone), text=text, aspect=NOTED))


def noted(world: World) -> list[tuple[Record, str]]:
    """List each record that came from a note, with its text or name."""
    named: list[Named] = [*world.all(Person), *world.all(Place)]
    threads = (one for one in world.all(Thread) if not one.secret)
    return [
        *((fact, fact.text) for fact in facts(world) if fact.aspect == NOTED),
        *((one, one.name) for one in named if one.id.startswith(NOTED)),
        *((one, one.text) for one in threads if one.id.startswith(NOTED)),
    ]


def _subject_id(text: str, everyone: Sequence[Named]) -> str:
    return next((one.id for one in mentioned(text, everyone)), "")


def _record_fact(world: World, outdated: str, text: str, everyone: Sequence[Named]) -> str:
    old = next(iter(known(world, filter(None, [world.find(Fact, outdated)]))), None)
    if old and (old.from_gm or old.aspect in UPDATABLE) and not old.nailed and old.text != text:
        old.text = text
        return text
    if any(restates(fact.text, text) for fact in world.all(Fact) if not fact.secret):
        raise Illegal("That is on the record, or was until it was erased.")
    remember(world, text, everyone).from_gm = True
    return text


def _record_death(world: World, one: Named, text: str) -> str:
    if not one.mortal or is_dead(world, one.id):
        raise Illegal(f"{one.name} is dead already, or only a rule can kill them.")
    text = text if mentioned(text, [one]) else f"{one.name}: {text}"
    Timeline(world).add(Fact(subject=one.id, text=text, aspect=END))
    if one.id in (stage := Stage.of(world)).present:
        stage.present.remove(one.id)
    return text


def _record_presence(world: World, note: Note, everyone: Sequence[Named], scene: int) -> str:
    one = _find_one(note.name, everyone)
    if scene != world.one(Spotlight).scene or is_dead(world, one.id):
        raise Illegal("That scene is over, or they are dead.")
    stage = world.one(Stage)
    stage.present = [id for id in stage.present if id != one.id]
    if note.kind == "here":
        stage.present.append(one.id)
    return ""


def _close_thread(world: World, note: Note) -> str:
    for thread in world.where(Thread, open=True):
        meant = thread.id == note.name.strip("[]") or (
            note.text and restates(note.text, thread.text)
        )
        if meant and (thread.due or not thread.secret):
            thread.open = False
            return ""
    raise Illegal("No such thread is open.")


def _matching(name: str, everyone: Sequence[Named]) -> list[Named]:
    """Find who a name could mean: "Pike" and "Gerald" match Gerald Pike, "Mrs Pike" does not."""
    exact = [one for one in everyone if _name_key(name) in map(_name_key, (one.name, *one.aliases))]
    return exact or [one for one in everyone if _name_words(name) <= _name_words(one.name)]


def _find_one(name: str, everyone: Sequence[Named]) -> Named:
    if len(found := _matching(name, everyone)) != 1:
        raise Illegal(f"{quote(name)} is nobody, or could be several.")
    return found[0]


def _record_name(world: World, kind: str, name: str, about: str, everyone: Sequence[Named]) -> str:
    name = Text("name", "", "", LONGEST_NAME).accept(name)
    if found := _matching(name, everyone):
        raise Illegal(f"That is {found[0].name}.")
    id = new_id(f"{NOTED} {name}", everyone)
    if kind == "place":
        world.add(Place(id=id, name=name, about=about))
    else:
        world.add(Person(id=id, name=name, role=about))
    return f"{name}: {about}"


def _name_key(name: str) -> str:
    """Normalise a name, so that "The Salt Gate Inn" equals "Saltgate Inn"."""
    return re.sub(r"^the |\W", "", fold(name))


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name)))
