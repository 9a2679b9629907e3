"""A player's own narration, and what the GM is told of its cost."""

from typing import NamedTuple

from shenk import DRAFT, Table, Text, Verb
from shenk_rats.state import Rat, Situation

PASS = "pass"


class RowRequest(NamedTuple):
    """Context for drafting a line: the table to draw from, and the Rat and hatred it is about."""

    table: str
    rat: Rat
    hatred: str = ""


def ask_narration(table: Table, rat: Rat, key: str, prompt: str, context: object) -> str:
    """Ask a player to narrate. Return their words, or nothing if they leave it to the GM."""
    question = Text(key, prompt, DRAFT, seat=rat.id, context=context)
    suggested = "" if table.one(Situation).stock else PASS
    said = table.ask(question.or_else(suggested, **{PASS: "the GM tells it"}))
    if isinstance(said, Verb):
        return ""
    table.say("player", f"{rat.short}: {said}")
    return said


def lost_love_brief(rat: Rat, before: int) -> str:
    """The part of a brief that asks to show lost Love. Empty if the Rat's Love has not fallen."""
    if rat.love >= before:
        return ""
    return (
        f"It has worn away some of {rat.short}'s Love: show one particular memory of "
        f"{rat.loves}, or a habit shared, that is now gone."
    )
