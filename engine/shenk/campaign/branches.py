"""Other ways that the story might go: named branches, rewinding to a scene, and rerolling."""

import re
from itertools import count

from shenk.campaign.loop import FINAL, Campaign, JumpRequest
from shenk.core.decisions import DICE
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.rerolls import Rerolls
from shenk.core.state import Patch, World, diff
from shenk.core.text import listing, quote
from shenk.saves.branches import UNDONE, Branches, named, next_answer, playing, tip, tips
from shenk.saves.format import HUMAN, Entry
from shenk.saves.history import History

LONGEST_NAME = 60
ANSWERS_DISCARDED = "What you have said since the roll goes with it. /undo brings it all back."
_TAKE_NAME = re.compile(r"take-\d+")


def fork(campaign: Campaign, name: str, *, renaming: bool = False) -> str:
    """Start a named branch here. A `take-N` branch, made by a rewind, is renamed instead."""
    history, old = campaign.history, playing(campaign.history)
    if len(name) > LONGEST_NAME or "\n" in name:
        raise Illegal(f"A branch's name is one line of up to {LONGEST_NAME} characters.")
    if name.lower().startswith(UNDONE):
        raise Illegal("Nothing that was undone has that name. /branch lists what there is.")
    if named(history, name) not in (None, old):
        raise Illegal(f"There is a branch called {name} already.")
    renaming |= bool(_TAKE_NAME.fullmatch(old))
    campaign.jump(
        JumpRequest("restart", history.head, lasting=_switch_patch(history, name, forget=renaming))
    )
    if renaming:
        return f"This branch is now called {name}."
    return f"You are on a new branch, {name}. /branch {old} comes back to this moment."


def drop(campaign: Campaign, name: str) -> str:
    """Remove a branch's name. Its lines can still be reached among the undone ones."""
    history, world = campaign.history, World(campaign.history.state)
    if name == playing(history):
        raise Illegal(f"You are on {name}. /switch to another branch first.")
    if not (last := world.one(Branches).left.pop(name, 0)):
        raise Illegal(f"No branch is called {quote(name)}. There is {listing(tips(history))}.")
    campaign.jump(JumpRequest("restart", history.head, lasting=diff(world)))
    return f"The branch {name} is dropped. To have it back: /branch {UNDONE}{last}"


def switch(campaign: Campaign, name: str) -> None:
    history = campaign.history
    if name == playing(history):
        raise Illegal(f"You are on {name} already.")
    new = name if name in tips(history) else _next_take_name(history)
    campaign.jump(JumpRequest("restart", tip(history, name), lasting=_switch_patch(history, new)))


def rewind(campaign: Campaign, line: int) -> str:
    """Go back to a line on a new `take-N` branch, unless another branch keeps what follows."""
    history, old = campaign.history, playing(campaign.history)
    others = {name: last for name, last in tips(history).items() if name != old}
    holders = (name for name, last in others.items() if history.way_to(last)[0] == history.head)
    holder, patch = next(holders, old), None
    if holder == old:
        patch = _switch_patch(history, _next_take_name(history))
    campaign.jump(JumpRequest("undo", line, lasting=patch))
    return f"You are on {playing(history)}. What came after is kept: /branch {holder}"


def redo(campaign: Campaign) -> None:
    """Take back an undo. Redoing a rewind also returns to the branch that it left."""
    history, patch = campaign.history, None
    if not history.undone and (line := next_answer(history)):  # undone before a switch or a note
        campaign.jump(JumpRequest("redo", line, keeping=True), "Redone.")
        return
    if _TAKE_NAME.fullmatch(playing(history)):
        left = (name for name, last in tips(history).items() if [last] == history.undone[-1:])
        patch = _switch_patch(history, name, forget=True) if (name := next(left, "")) else None
    campaign.redo(patch)


def reroll(campaign: Campaign) -> None:
    """Roll again the last dice of this move, and those that fell with them. The journal says so."""
    history, rolls = campaign.history, list[Entry]()
    if campaign.dice_are_final:
        raise Illegal(FINAL)
    for entry in history.backwards():
        answered = entry.by == HUMAN and bool(entry.key or entry.patch)
        if entry.seat == DICE:
            rolls.insert(0, entry)
        elif answered and (rolls or entry.key in ("turn", None)):
            break
        elif entry.asks_oracle and not rolls:
            raise Illegal(
                "/reroll is for the game's own dice. An oracle or a /roll can be asked anew."
            )
    if not rolls:
        raise Illegal("No dice have fallen in this move. /undo goes back to one that had some.")
    fell = " / ".join(" ".join(map(str, sorted(entry.value))) for entry in rolls)
    rerolls = (world := World(history.state)).one(Rerolls)
    rerolls.count, rerolls.left = rerolls.count + 1, history.head
    said = any(e.by == HUMAN and e.key and e.seat != DICE for e in history.since(rolls[0].id))
    notice = ANSWERS_DISCARDED if said else ""
    told = Event("reroll", f"Rerolled. The dice had shown {fell}.")
    request = JumpRequest("restart", rolls[0].parent, keeping=True)
    campaign.jump(request, notice, amends=Entry(0, 0, [told], by=HUMAN, amends=diff(world)))


def _next_take_name(history: History) -> str:
    takes = (f"take-{number}" for number in count(2))
    return next(name for name in takes if not named(history, name))


def _switch_patch(history: History, name: str, *, forget: bool = False) -> Patch:
    """The patch that switches to a branch, remembering where this one ends unless `forget`."""
    world = World(history.state)
    branches = world.one(Branches)
    branches.left |= {} if forget else {branches.playing: history.head}
    branches.left.pop(name, None)
    branches.playing = name
    return diff(world)
