"""Turning a player's prose into a move: the GM says which step the line amounts to."""

from collections.abc import Collection

from shenk.core.decisions import DRAFT, GM
from shenk.core.errors import Illegal, faults
from shenk.core.moves import ACT, Step, Turn
from shenk.core.table import Table

STORY, ASIDE, UNDO = "story", "aside", "undo"
_BUILT_IN_STEPS = {
    STORY: "The usual one: anything said, done or tried in this scene. No text",
    ASIDE: (
        "Out of character: a question for you, or a move that the rules forbid just now. The text "
        "is your answer, in a warm game master's voice: the rule's reason, and what they can do "
        "instead. If they tried it in the story, first show it fail there, in a sentence or two"
    ),
    UNDO: (
        "They want their last move taken back. The text is the part of their line that says what "
        "happens instead, word for word, if there is one"
    ),
}


class TakeBack(BaseException):
    """Raised to abandon a move, so that the campaign drops this line and undoes the move before."""

    def __init__(self, instead: str) -> None:
        self.instead = instead


def which_step(table: Table, line: str, leave_out: Collection[str] = ()) -> Turn:
    """Build a form field that asks the GM which of the game's moves a player's line is, if any.

    House rules' moves are among them. One that cannot be made now is listed with the reason.
    """
    offered = (move for move in table.house.moves if move.help and not move.for_gm)
    moves = {move.name: move for move in offered if move.name not in leave_out}

    def check(step: Step) -> None:
        if step.move == ASIDE and not step.text:
            raise Illegal("An aside needs its words.")
        if step.move == UNDO and step.text not in line:  # no GM may put words in their mouth
            raise Illegal("The text of an undo must be copied from the player's line.")
        if step.move in moves and (rule := moves[step.move].check):
            rule(table, step.text)

    def described(name: str) -> str:
        try:
            with faults():
                check(Step(name))
        except Illegal as reason:
            return f"{moves[name].help}. (As things stand: {reason})"
        return moves[name].help

    brief = "what the line is. A move's text is what the player would type after its command"
    labels = _BUILT_IN_STEPS | {name: described(name) for name in moves}
    return Turn(
        "step", "The line is:", DRAFT, moves=labels, seat=GM, brief=brief, check=check, context=line
    )


def follow(table: Table, step: Step, line: str, speaker: str = "") -> bool:
    """Show the player's line, and carry out its step. Returns False if it is plain story."""
    if step.move == UNDO:
        raise TakeBack(step.text if step.text != line else "")
    is_move = step.move not in (ACT, STORY, ASIDE)
    if not (is_move and step.text == line):  # or else the move shows it
        table.say("player", f"{speaker}: {line}" if speaker else line)
    if is_move:
        table.then(step.move, step.text)
    elif step.move == ASIDE:
        table.say("gm", step.text)
    return is_move or step.move == ASIDE
