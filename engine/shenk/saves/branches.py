"""Branches: the tips of the tree of lines, either named or left behind by an undo."""

import re

from shenk.core.errors import Illegal
from shenk.core.state import Record, World
from shenk.core.text import fold, listing, quote
from shenk.saves.format import HUMAN
from shenk.saves.history import History

UNDONE = "undone-"


class Branches(Record):
    """A setting that holds the current branch's name, and the last line of each other branch."""

    collection = "_branches"
    playing: str = "main"
    left: dict[str, int] = {}


def playing(history: History) -> str:
    return World(history.state).one(Branches).playing


def tips(history: History) -> dict[str, int]:
    """Each named branch's last line."""
    return {**World(history.state).one(Branches).left, playing(history): history.head}


def undone(history: History) -> dict[str, int]:
    """The unnamed tips that undo has left. With `tips`, they lead to every line ever played."""
    inner = {*_last_children(history), *tips(history).values()}
    return {f"{UNDONE}{id}": id for id in _played(history) if id not in inner}


def tip(history: History, name: str) -> int:
    """The last line of a branch that `named` or `find` has given."""
    return tips(history).get(name) or int(name.removeprefix(UNDONE))


def named(history: History, name: str) -> str | None:
    """Return a branch's stored name, ignoring case. `undone-N` names any line that was played."""
    if found := next((one for one in tips(history) if fold(one) == fold(name)), None):
        return found
    numbered = re.fullmatch(rf"{UNDONE}([1-9][0-9]{{0,8}})", fold(name))
    if numbered and (id := int(numbered[1])) <= len(history.log.entries):
        return numbered[0] if history.line(id).is_played else None
    return None


def find(history: History, name: str) -> str:
    """Return the branch with this name or unique prefix, or raise `Illegal`."""
    matches = [one for one in tips(history) if fold(one).startswith(fold(name))]
    if not (found := named(history, name) or (matches[0] if len(matches) == 1 else "")):
        raise Illegal(f"No branch is called {quote(name)}. There is {listing(tips(history))}.")
    return found


def next_answer(history: History) -> int | None:
    """Find the line that play reached after the answer last given from here, if there was one."""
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
    """Map each line to its latest child, preferring one that is not on the current branch."""
    parents, in_play = history.log.index.parents, set(history.branch)
    return {parents[id]: id for id in sorted(_played(history), key=lambda id: id not in in_play)}
