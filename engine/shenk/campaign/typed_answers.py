"""Interpreting a player's free text when the question expects an option or a number."""

from collections.abc import Iterable
from typing import Any

from shenk.campaign.editing import ask
from shenk.campaign.loop import Campaign, JumpRequest
from shenk.core.choices import YES_NO, Choice
from shenk.core.decisions import DICE, GM, Decision, Verb
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.moves import Step
from shenk.core.prose import SKIP, Text
from shenk.core.text import fold
from shenk.saves.format import HUMAN, TABLES, Entry

INTERPRETED_KINDS = ("choice", "picks", "number", "spread")
LONGEST = 1000  # characters
FEW_WORDS = 8
CANCEL = "/cancel"


def answer_typed(campaign: Campaign, text: str) -> None:
    """Answer the open question with what a person has typed."""
    if says_more(campaign.decision, text) and answer_in_own_words(campaign, text):
        return
    try:
        value = campaign.decision.read(text) if campaign.decision else None
    except Illegal:
        if not answer_in_own_words(campaign, text):
            raise
    else:
        campaign.answer(value)


def skipped_answer(campaign: Campaign, text: str) -> Entry | None:
    """The routine question just answered for the player, if the text is one of its options."""
    word, now = fold(text).strip("/.!"), campaign.decision
    if not word.isalpha() or (isinstance(now, Choice) and word in now.options):
        return None
    answers = (e for e in campaign.history.backwards() if e.seat not in ("", GM, DICE))
    last = next(answers, None)
    question = campaign.asked(last) if last and last.by == TABLES else None
    return last if isinstance(question, Choice) and word in question.options else None


def answer_late(campaign: Campaign, skipped: Entry, text: str) -> None:
    """Go back to a skipped routine question and answer it, keeping the dice already rolled."""
    if (word := fold(text).strip("/.!")) != skipped.value:
        with campaign.unwatched():
            campaign.jump(JumpRequest("undo", skipped.parent, keeping=True))
        campaign.answer(word)


def answer_in_own_words(campaign: Campaign, text: str) -> bool:
    """Have the GM interpret free text. Returns False if it cannot, or finds no answer in it.

    One sentence may answer several questions in a row, as "I forgive him" does: whether to let go,
    of what, and how.
    """
    if not 1 < len(text) <= LONGEST or sum(map(str.isdigit, text)) > len(text) / 10:
        return False  # that many digits is a mistyped number, which the rule's error explains
    answered, history = False, campaign.history
    while (decision := campaign.decision) and (typed := _interpret(campaign, decision, text)):
        if typed == CANCEL:
            campaign.cancel()
            return True
        value, answered = decision.read(typed), True
        if not isinstance(value, Verb):
            if decision.kind == "spread":  # a bid, which may come with what they do
                campaign.write(shown=[Event("player", text)])
            taken = decision.spell(value).rstrip(".")
            campaign.listener.show(Event("aside", f"Taken as: {taken}."))
        head = history.head
        campaign.answer(value)
        following = campaign.decision
        if not following or following.seat != decision.seat:
            break
        is_next = following.kind == "turn" and _is_uneventful(history.since(head))
        if is_next and says_more(decision, text):
            campaign.answer(Step(text=text))
            break
        if len(history.since(head)) > 1:
            break  # something has happened since they spoke
        if isinstance(following, Text) and following.longest is None:
            campaign.answer(text)
            break
    return answered or _reply_as_gm(campaign, text)


def _reply_as_gm(campaign: Campaign, text: str) -> bool:
    """Have a model reply to text that is not an answer. The game's question stays open."""
    decision, gm = campaign.decision, campaign.seats.gm
    if not (decision and decision.kind in INTERPRETED_KINDS and gm and gm.name != TABLES):
        return False
    if "?" not in text and len(text.split()) <= FEW_WORDS:
        return False
    ask(campaign, f"{text}\n(Reply briefly, and ask them this again: {decision.prompt})"[:LONGEST])
    return True


def says_more(decision: Decision[Any] | None, text: str) -> bool:
    """Whether a reply to a yes/no question is long enough to say more, such as what comes next."""
    is_yes_or_no = isinstance(decision, Choice) and decision.options == YES_NO
    return is_yes_or_no and len(text.split()) > FEW_WORDS


def _is_uneventful(entries: Iterable[Entry]) -> bool:
    """Whether these entries include no roll and no answer from a model."""
    return all(entry.seat != DICE and entry.by in ("", HUMAN, TABLES) for entry in entries)


def _interpret(campaign: Campaign, decision: Decision[Any], text: str) -> str:
    """Ask the GM what the player should have typed. Returns "" if it cannot tell."""
    if decision.kind not in INTERPRETED_KINDS or decision.seat in (GM, DICE):
        return ""
    menu = "".join(f"{'. '.join(row)}\n" for row in decision.menu())
    menu += "".join(f"{verb}: {does}\n" for verb, does in decision.verbs.items())
    brief = (
        f"The player is asked: {decision.prompt}\n{menu}{decision.allowed()}\n"
        f"They have said: {text}\nGive exactly what they should have typed, or {CANCEL} if they "
        f"take their move back, or {SKIP} unless they plainly chose."
    )
    question = Text(
        "meaning",
        "",
        SKIP,
        100,
        seat=GM,
        brief=brief,
        improvise=True,
        check=lambda typed: typed in (SKIP, CANCEL) or decision.read(typed),
    )
    if not ((gm := campaign.seats.gm) and gm.takes(question)):
        return ""
    typed: str = campaign.consult(gm, question)[0].value
    return "" if typed == SKIP else typed
