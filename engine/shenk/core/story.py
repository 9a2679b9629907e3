"""The story's records: people, places, facts and unfinished threads."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import count
from typing import ClassVar, TypeVar

from shenk.core.decisions import DICE, GM, PLAYER
from shenk.core.errors import Illegal
from shenk.core.state import Record, World
from shenk.core.text import fold, identify, listing

_WORD = re.compile("[a-z0-9]+")


class Named(Record):
    """Anything that people refer to by name. The first alias is its short name."""

    mortal: ClassVar[bool] = False  # whether a GM's word alone can kill or destroy it
    name: str
    aliases: list[str] = []

    @property
    def short(self) -> str:
        """The short name: the first alias, or else the full name."""
        return self.aliases[0] if self.aliases else self.name

    @property
    def _prefixes(self) -> list[tuple[str, ...]]:
        """The first words of the name and of each alias, by which `named_in` indexes records."""
        return [_first_words(name) for name in (self.name, *self.aliases)]


class Person(Named):
    """A member of the cast: someone in the story who is no player's character."""

    collection = "cast"
    mortal = True
    role: str = ""
    secret: bool = False


class Place(Named):
    """A place that has come up in the story."""

    collection = "places"
    mortal = True
    about: str = ""


class Fact(Record):
    """One thing that is true, or was in a present that has since been erased."""

    collection = "facts"
    subject: str
    text: str
    aspect: str = ""  # which of its subject's facts this is, in the game's words
    year: int | None = None
    event: bool = False  # it happened once, in its year, so only an earlier Change can reach it
    causes: list[str] = []
    by: str = ""  # the character who claimed it
    since: int = 0  # the present in which it became true
    until: int | None = None  # the present that erased it
    replaced_by: str | None = None
    unsettled: int = 0  # the present that took one of its causes away
    nailed: bool = False
    secret: bool = False
    from_gm: bool = False  # it came from a GM's note, and the player has not reworded it


class Thread(Record):
    """An unfinished piece of story. A secret one that is `due` is a consequence still to come."""

    collection = "threads"
    subject: str
    text: str
    open: bool = True
    secret: bool = False
    due: int = 0  # the scene by which it should have come to pass


N = TypeVar("N", bound=Named)


def facts(world: World, subject: str | None = None) -> list[Fact]:
    """List the facts that are true now, optionally about one subject."""
    return world.where(Fact, until=None, **({} if subject is None else {"subject": subject}))


def mentioned(text: str, candidates: Iterable[N]) -> list[N]:
    """List the candidates whose name or alias is in the text, in order of appearance."""
    folded = fold(text)

    @cache  # a long campaign has many namesakes
    def start(name: str) -> int:
        if (name := fold(name)) not in folded:
            return -1
        hit = re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", folded)
        return hit.start() if hit else -1

    found = []
    for candidate in candidates:
        if starts := {*map(start, (candidate.name, *candidate.aliases))} - {-1}:
            found.append((min(starts), candidate))
    return [candidate for _, candidate in sorted(found, key=lambda pair: pair[0])]


def named_in(world: World, text: str, *kinds: type[N]) -> list[N]:
    """List the records of these kinds that the text mentions, loading only likely matches."""
    words = tuple(_WORD.findall(fold(text)))
    cues = {(), *(words[at : at + n] for at in range(len(words)) for n in (1, 2, 3))}
    return mentioned(text, [one for kind in kinds for one in world.where(kind, _prefixes=cues)])


def named(text: str, candidates: Iterable[N]) -> N:
    """Return the candidate that a command's argument names, or raise `Illegal`."""
    options = {candidate.id: candidate for candidate in candidates}
    names = {id: candidate.name for id, candidate in options.items()}
    if not names:
        raise Illegal("There is nobody to name.")
    with suppress(Illegal):
        return options[identify(text or "?", names)]
    raise Illegal(f"Name one of these: {listing(names.values(), 'or')}.")


def new_id(name: str, taken: Iterable[Record] | World, *kinds: type[Record]) -> str:
    """Make a readable id from a name, unused by any seat, by `taken` or by records of `kinds`."""
    world, records = (taken, ()) if isinstance(taken, World) else (World({}), taken)
    used = {GM, DICE, PLAYER, *(record.id for record in records)}
    stem = "-".join(re.findall(r"\w+", fold(name)))[:40] or "unnamed"
    ids = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(id for id in ids if id not in used and not any(world.find(k, id) for k in kinds))


@lru_cache(maxsize=4096)
def _first_words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(name))[:3])
