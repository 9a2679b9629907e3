"""The ends of the tree of lines: those with a name, and those that an undo has left behind."""

import re

from shenk.core.errors import Illegal
from shenk.core.state import Record, World
from shenk.core.text import fold, listing, quote
from shenk.saves.format import HUMAN
from shenk.saves.history import History

UNDONE = "undone-"


class Branches(Record):
    """A setting: the name of the branch being played, and the line where each other was left."""

    collection = "_branches"
    playing: str = "main"
    left: dict[str, int] = {}


def playing(history: History) -> str:
    return World(history.state).one(Branches).playing


def tips(history: History) -> dict[str, int]:
    """Each named branch's last line."""
    return {**World(history.state).one(Branches).left, playing(history): history.head}


def undone(history: History) -> dict[str, int]:
    """Every other end of the tree. With `tips`, these lead to all that was ever played."""
    inner = {*_last_children(history), *tips(history).values()}
    return {f"{UNDONE}{id}": id for id in _played(history) if id not in inner}


def tip(history: History, name: str) -> int:
    """The last line of a branch that `named` or `find` has given."""
    return tips(history).get(name) or int(name.removeprefix(UNDONE))


def named(history: History, name: str) -> str | None:
    """A branch's name as it is spelt. `undone-N` is a name for any line that was played."""
    if found := next((one for one in tips(history) if fold(one) == fold(name)), None):
        return found
    numbered = re.fullmatch(rf"{UNDONE}([1-9][0-9]{{0,8}})", fold(name))
    if numbered and (id := int(numbered[1])) <= len(history.log.entries):
        return numbered[0] if history.line(id).is_played else None
    return None


def find(history: History, name: str) -> str:
    """By its name, or the start of it."""
    begun = [one for one in tips(history) if fold(one).startswith(fold(name))]
    if not (found := named(history, name) or "".join(begun * (len(begun) == 1))):
        raise Illegal(f"No branch is called {quote(name)}. There is {listing(tips(history))}.")
    return found


def next_answer(history: History) -> int | None:
    """Where play stood after the answer that was last given from here, if one ever was."""
    children, at = _last_children(history), history.head
    while not ((line := history.line(at)).key or line.patch or line.amends):
        at = line.parent  # past notes and oracles, which answer nothing
    answers = 0
    while child := children.get(at):
        line = history.line(child)
        if (answers := answers + (line.by == HUMAN and bool(line.key))) > 1:
            break
        at = child
    return at if answers else None


def _played(history: History) -> list[int]:
    index = history.log.index
    others = {*index.settings, *index.jumps}
    return [id for id in range(1, len(index.parents)) if id not in others]


def _last_children(history: History) -> dict[int, int]:
    """The latest line to follow each one, other than the line in play if there is another."""
    parents, in_play = history.log.index.parents, set(history.branch)
    return {parents[id]: id for id in sorted(_played(history), key=lambda id: id not in in_play)}
