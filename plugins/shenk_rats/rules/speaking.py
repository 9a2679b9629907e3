"""A player's own narration, and what the GM is told of its cost."""

from typing import NamedTuple

from shenk import DRAFT, Table, Text, Verb
from shenk_rats.state import Rat, Situation

LEAVE_IT = "pass"


class RowRequest(NamedTuple):
    """For a draft: the name of a table, and whom and what it would speak of."""

    table: str
    rat: Rat
    hatred: str = ""


def speak(table: Table, rat: Rat, key: str, prompt: str, context: object) -> str:
    """What the player narrates, or nothing if they leave it to the GM."""
    question = Text(key, prompt, DRAFT, seat=rat.id, context=context)
    suggested = "" if table.one(Situation).stock else LEAVE_IT
    said = table.ask(question.or_else(suggested, **{LEAVE_IT: "the GM tells it"}))
    if isinstance(said, Verb):
        return ""
    table.say("player", f"{rat.short}: {said}")
    return said


def lost_love(rat: Rat, before: int) -> str:
    """For a brief, if their Love has fallen."""
    if rat.love >= before:
        return ""
    return (
        f"It has worn away some of {rat.short}'s Love: show one particular memory of "
        f"{rat.loves}, or a habit shared, that is now gone."
    )
