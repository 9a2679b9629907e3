"""Short names, aliases and kinds, guessed from a name that a player typed."""

import re
from functools import lru_cache

from shenk import Named, Person, World, fold, named_in
from shenk_rats.state import Hatred, Rat

NAMED: tuple[type[Named], ...] = (Rat, Hatred, Person)
"""The record types that can be the subject of a fact. Their ids must not collide."""
_TITLES = {
    *("the", "a", "an", "old", "mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord", "father"),
    *("sister", "brother", "doctor", "captain", "colonel", "sergeant", "professor"),
}
_PARTICLES = {"van", "von", "de", "der", "del", "da", "di", "du", "la", "le", "ibn", "bin"}
_KIND_HINTS = {
    "person": r"\b(father|mother|dad|mum|brother|sister|son|daughter|uncle|aunt|cousin|wife|husband"
    r"|ex|boss|landlord|landlady|neighbou?r|teacher|friend|partner|grand\w+|niece|nephew)\b",
    "place": r"\b(street|road|house|hall|tower|school|prison|hospital|town|city|park|mine|mill|pier"
    r"|castle|church|temple|bridge|farm|station|estate|harbou?r)$",
    "group": r"\b(ltd|inc|co|corp\w*|company|council|guild|party|police|bank|board|gang|family|clan"
    r"|holdings|lettings|people)$|(ers|ists|ians|lords|men)$",
    "activity": r"^\w{3,}ing\b|\w{3}ing$",
    "idea": r"(ism|ness|ity|tion|ence|ance|acy)$",
    "object": r"^(the|my|an?) [a-z ]+$|^[a-z ]+[^s]s$",
}


def given_name(name: str) -> str:
    words = [word for word in name.split() if fold(word).strip(".") not in _TITLES] or [name]
    return " ".join(words) if fold(words[0]) in _PARTICLES else words[0]


def aliases(name: str, kind: str) -> list[str]:
    """The short name, then whatever else a player might call it."""
    bare = re.sub(r"(?i)^(the|an?|\S+'s) ", "", name)
    proper = [w for w in bare.split() if w[0].isupper() and len(w) > 2 and fold(w) not in _TITLES]
    if kind == "person":
        short = proper[-1] if proper else name
        return list(dict.fromkeys([short, bare, *proper, *bare.split()[: bare != name]]))
    return list(dict.fromkeys([name, bare, *proper[:1]]))


def love_of(rat: Rat) -> Named:
    """A Rat's Love as a `Named`, so that mentions of it can be found in prose."""
    return _named_love(rat.loves, rat.love_kind)


@lru_cache(maxsize=1000)
def _named_love(name: str, kind: str) -> Named:
    return Named(name=name, aliases=aliases(name, kind))


def guess_kind(name: str) -> str:
    """A first guess at what sort of thing a name stands for."""
    folded = fold(name)
    for kind, pattern in _KIND_HINTS.items():
        if re.search(pattern, name if kind == "object" else folded):
            return kind
    return "person" if name[:1].isupper() else "idea"


def love_kind(name: str) -> str:
    return "person" if guess_kind(name) == "person" else "thing"


def people(world: World) -> list[Named]:
    """Every known person, hated person and Rat, living or dead."""
    hated = world.where(Hatred, kind="person")
    return [*world.where(Person, secret=False), *hated, *world.all(Rat)]


def is_taken(world: World, *names: str) -> bool:
    """Whether anyone in the story goes by one of these names."""
    namesakes = named_in(world, ", ".join(names), *NAMED)
    taken = {fold(alias) for one in namesakes for alias in (one.name, *one.aliases)}
    return not taken.isdisjoint(map(fold, names))
