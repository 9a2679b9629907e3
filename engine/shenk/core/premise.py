"""Asking for the premise, and changing it."""

from shenk.core.decisions import Verb
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.prose import Text
from shenk.core.state import World
from shenk.core.style import Premise
from shenk.core.table import Table

LONGEST = 8000
READY_MADE = "ready-made"


def ask_premise(table: Table, *, quick: bool, **verbs: str) -> str:
    """Ask what the story is about, unless the start is quick or the premise was given already.

    Returns the verb that the player gave instead, if any. Enter gives `ready-made`.
    """
    if quick or Premise.of(table).text:
        return ""
    question = Text("premise", "What is your story about?", "", check=check)
    answer = table.ask(question.or_else(READY_MADE, **{READY_MADE: "one of shenk's own"}, **verbs))
    if isinstance(answer, Verb):
        return answer.verb
    table.one(Premise).text = answer
    return ""


def check(text: str) -> None:
    if len(text) > LONGEST:
        raise Illegal(f"That is {len(text):,} characters, and a premise may have {LONGEST:,}.")


def command(world: World, text: str) -> list[Event]:
    if text:
        check(text)
        world.one(Premise).text = text
    premise = Premise.of(world)
    if not premise.text:
        return [Event("view", "This story has no premise of yours. /premise WORDS gives it one.")]
    how = "The GM goes by this from now on." if text else "/premise WORDS changes it."
    return [Event("view", premise.title or "The premise", [[premise.text]]), Event("aside", how)]
