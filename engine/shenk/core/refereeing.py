"""The moves by which a GM overrules a game: setting a number, a new person, an absent player."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from shenk.core.errors import Illegal
from shenk.core.moves import Move
from shenk.core.prose import Text
from shenk.core.scenes import Absent
from shenk.core.stage import Someone, called, introduce
from shenk.core.story import Named, Person, named
from shenk.core.table import Table
from shenk.core.text import fold, identify, listing, quote

if TYPE_CHECKING:
    from shenk.core.game import Game

LONGEST_NAME = 80
_SETTING = re.compile(r"(?P<name>.*?\S)(?:[ =:]+(?:to )?(?P<sign>[+\-−]?)|-)d?(?P<value>\d{1,6})")
"""In `Shaken-3`, as a Tag is written, the dash is a separator and not a minus sign."""


@dataclass(frozen=True)
class Score:
    """A number that `/set` can change. `put` stores a new value, and does whatever follows."""

    name: str
    value: int
    put: Callable[[int], object]
    who: Named | None = None
    least: int = 0
    most: int = 1000

    def __post_init__(self) -> None:
        if not isinstance(self.who, Named | None):
            raise TypeError("a Score's who is a Named record, or is left out")

    def __str__(self) -> str:
        return f"{self.who.short}'s {self.name}" if self.who else self.name


def moves(game: "Game") -> list[Move]:
    """The GM's moves `set`, `meet` and `absent`, except any that the game defines itself."""
    every = {
        "set": (_set, "Set a number with no roll: /set [WHO] NAME 3, or +2 or -1"),
        "meet": (_meet, "Add to the cast: /meet Ada Quill, a ferry clerk"),
        "absent": (_absent, "Play on without a player's character, or have them back"),
    }
    taken = {move.name for move in game.moves}
    return [
        Move(name, partial(play, game), help, for_gm=True)
        for name, (play, help) in every.items()
        if name not in taken
    ]


def _set(game: "Game", table: Table, text: str) -> None:
    scores = game.scores(table, "")
    if not (found := _SETTING.fullmatch(" ".join(text.split())[:200])):
        standing = listing(f"{one} {one.value}" for one in scores) or "none"
        raise Illegal(f"Give a name and a value, such as 3, +2 or -1. The numbers are {standing}.")
    who, name = _split_owner(found["name"], [one.who for one in scores if one.who])
    score = _find_score(name, who, scores) or _find_score(name, who, game.scores(table, name))
    if not score:
        names = listing(dict.fromkeys(one.name for one in scores), "or") or "none"
        raise Illegal(f"There is no number called {quote(name)}. There is {names}.")
    value = int(found["value"])
    if found["sign"]:
        value = score.value + (value if found["sign"] == "+" else -value)
        value = max(score.least, min(score.most, value))
    if not score.least <= value <= score.most:
        raise Illegal(f"{score} runs from {score.least} to {score.most}.")
    table.say("set", f"The GM sets {score}: {score.value} → {value}.")
    score.put(value)


def _split_owner(words: str, holders: Sequence[Named]) -> tuple[Named | None, str]:
    """Split a leading name from the words. Return its owner, if any, and the remaining words."""
    for one in holders:
        for name in (one.name, *one.aliases, one.name.split()[0]):
            head, *rest = words.split(maxsplit=name.count(" ") + 1)[::-1]
            if fold(" ".join(rest[::-1])).removesuffix("'s") == fold(name):
                return one, head
    return None, words


def _find_score(name: str, who: Named | None, scores: Sequence[Score]) -> Score | None:
    scores = [one for one in scores if not who or one.who is who]
    with suppress(Illegal):
        name = identify(name, {one.name: one.name for one in scores})
    found = [one for one in scores if fold(one.name) == fold(name)]
    found = [one for one in found if not one.who] or found
    if found[1:]:
        holders = listing((one.who.short for one in found if one.who), "or")
        raise Illegal(f"Say whose {found[0].name} it is first: {holders}.")
    return found[0] if found else None


def _meet(game: "Game", table: Table, text: str) -> None:
    name, _, role = map(str.strip, text.partition(","))
    if not name:
        raise Illegal("Give a name, and who they are: /meet Ada Quill, a ferry clerk")
    name = Text("name", "", "", LONGEST_NAME).accept(name)
    kinds = {type(one) for one in game.everyone(table)}
    if not isinstance(known := called(table, name, *kinds), Person | None):
        raise Illegal(f"{known.name} is in the story already.")
    person = introduce(table, Someone(name), *kinds)
    assert isinstance(person, Person)
    person.role = Text("role", "", "", 500, optional=True).accept(role) or person.role
    table.say("result", f"In the cast: {person.name}, {person.role or 'a stranger so far'}.")


def _absent(game: "Game", table: Table, text: str) -> None:
    party, absent = game.characters(table), table.one(Absent)
    one = named(text, party)
    if one.id in absent.ids:
        absent.ids.remove(one.id)
        table.say("set", f"{one.short} is back.")
    elif all(other is one or other.id in absent.ids for other in party):
        raise Illegal(f"{one.short} is the only one left to play.")
    else:
        absent.ids.append(one.id)
        table.say("set", f"{one.short} is absent.")
        table.say("aside", f"/absent {one.short} brings them back.")
