"""Questions that the GM must answer truly: Wise Counsel's, and a Savage's."""

from shenk import Authored, Choice, Table, Text
from shenk_haunters.rules import citations, savage, urge
from shenk_haunters.rules.answers import TrueAnswer
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.solo import cases, clues
from shenk_haunters.state import LINE, Haunter, Scene, Script, actor, current_case

_MOST_USEFUL_FIRST = ("weakness", "where", "who", "why", "next", "what")


def sense(table: Table, text: str) -> None:
    haunter = actor(table)
    if urge.confirm(table, haunter, savage.SENSE):
        table.one(Scene).once("sense", haunter.id)
        haunter.count("sensed")
        ask(table, haunter, text, Cue("sense", "Their inhuman senses answer.", haunter))
        table.say(
            "result", f"{urge.price(table, haunter, savage.SENSE)}.", why=[str(citations.SENSE)]
        )
        urge.narrate(table, urge.gain(table, haunter, savage.SENSE))


def ask(table: Table, haunter: Haunter, text: str, source: Cue) -> None:
    """Answer a question truly: the tables give one of the case's truths, an author evidence."""
    case = current_case(table)
    unknown = cases.unknown(table, case) if case else {}
    answer = _ask_gm(table, text, source) if text else TrueAnswer()
    if unknown and not (answer.happens or answer.truth in unknown):
        draft = min(unknown, key=_MOST_USEFUL_FIRST.index)
        truth = table.ask(Choice("question", "What do you ask?", draft, unknown, seat=haunter.id))
        answer = _ask_gm(table, text := unknown[truth], source)
    elif not text:
        question = Text("question", "What do you ask?", "What am I missing?", LINE, seat=haunter.id)
        answer = _ask_gm(table, text := table.ask(question), source)
    speak(table, haunter, text)
    tell(table, "answer", source, answer.happens, clues.cue(answer.clues))
    clues.find(table, answer.clues)
    if case and answer.truth in unknown:
        cases.reveal(table, case, answer.truth)


def _ask_gm(table: Table, text: str, source: Cue) -> TrueAnswer:
    words = table.one(Script).said or text
    brief = (
        f"{source.brief} Answer this very question, truly and usefully. If it asks who the culprit "
        f"is, give a clue to that and no name.\nThe player's question: {words}"
    )
    question = Authored(
        "truth",
        TrueAnswer,
        brief=brief,
        secrets=clues.secrets(table),
        context=text,
        check=lambda answer: clues.screen(table, [answer.happens], answer.clues),
    )
    return table.ask(question)
