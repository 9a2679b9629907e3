"""Trying a GM on a made-up story, to learn whether it can narrate and whether it can author."""

from dataclasses import replace
from typing import Annotated, Any

from msgspec import Struct

from shenk.core.authored import Authored, about
from shenk.core.choices import Choice
from shenk.core.decisions import GM, Decision
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event
from shenk.core.game import ANY_GAME
from shenk.core.prose import SKIP, Form, Passage
from shenk.core.stage import Someone
from shenk.core.state import World
from shenk.core.style import Premise
from shenk.gm.consulting import EventListener, consult
from shenk.gm.seats import GameMaster, Seating
from shenk.plugins.registry import Plugins

GAME = replace(ANY_GAME, title="a story game")
FERRYMAN = "Osk"
PREMISE = f"I am a courier on a winter river. My only friend is {FERRYMAN}, the ferryman."
MOVES = {
    "talk": "speaks or acts in this scene, with no risk",
    "roll": "tries something that somebody resists",
    "leave": "goes to another place",
    "aside": "asks about the game, out of character",
    "undo": "takes their last move back",
}
LINES = {
    "I won't fight the guard. I ask him how his mother is.": "talk",
    "Enough of this quay. I walk home.": "leave",
    "Wait, scratch that, I never opened the letter.": "undo",
    "I wrench the satchel out of the guard's fist.": "roll",
    "How many dice do I get for that?": "aside",
}
PASSAGE_COUNT = 60  # passages, so that the prompt is about as long as one in play


class TrialScene(Struct):
    place: Annotated[str, about("where it is, in a few words")]
    people: Annotated[list[Someone], about("who is there, apart from the player")]


def seated(plugins: Plugins, seating: Seating) -> GameMaster:
    """The GM to be tested. Raises `ShenkError` if it clearly cannot answer."""
    if not (gm := plugins.gm(replace(seating, author=True))):
        raise ShenkError("A person cannot be checked.")
    gm.check()
    return gm


def narrate(gm: GameMaster, listener: EventListener) -> None:
    """Test narration with one short call, and show the prose."""
    brief = "In two sentences, tell how the ferry comes in through the fog."
    passage = Passage("trial", "", SKIP, seat=GM, brief=brief, improvise=True)
    listener.show(Event("narration", _ask(gm, passage, [], listener)))


def author(gm: GameMaster, listener: EventListener) -> None:
    """Test authoring with one full-size call. Raises `ShenkError` if any of the answer is wrong."""
    lines = (
        Choice(f"line{number}", "", "talk", MOVES, brief=f"what this line does: {line}")
        for number, line in enumerate(LINES, 1)
    )
    scene = Authored(
        "scene", TrialScene, suggestion=TrialScene("", []), brief="with the player's friend"
    )
    brief = "Say what each of these lines of the player's does, and then set a scene."
    form = Form.of("trial", "", *lines, scene, seat=GM, brief=brief, improvise=True)
    passage = "On day {} the ice is thicker at the quay, and the barges wait for the thaw. " * 3
    past = [Event("narration", passage.format(*[day] * 3)) for day in range(PASSAGE_COUNT)]
    *moves, written = _ask(gm, form, past, listener).values()
    if wrong := sum(move != right for move, right in zip(moves, LINES.values(), strict=True)):
        raise Illegal(f"It misread {wrong} of {len(LINES)} plain lines, so it may be too small.")
    if not any(FERRYMAN in one.name for one in written.people):
        raise Illegal("It lost the premise. Its server may be cutting long prompts short.")


def _ask(
    gm: GameMaster, question: Decision[Any], past: list[Event], listener: EventListener
) -> Any:
    world = World({})
    world.one(Premise).text = PREMISE
    answer, error = consult(gm, question, GAME, world, past, listener)
    if error:
        raise error
    return answer.value
