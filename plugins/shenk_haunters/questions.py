"""Questions that the GM must answer truly: Wise Counsel's, and a Savage's."""

import re

from shenk import Choice, Table, Text, fold
from shenk_haunters import cases
from shenk_haunters.drafts import speak, tell
from shenk_haunters.state import LINE, Haunter, Script, current_case

_ASKS = {
    "weakness": r"weak|vulnerab|\bhow (do|can|could|might) (i|we)\b|afraid|\bfears?\b",
    "next": r"\bnext\b|\bplan|\bwhen\b|going to\b",
    "why": r"\bwhy\b|motive|\bwants?\b",
    "where": r"\bwhere\b|\blair\b|\bhid(e|ing)",
    "who": r"\bwho(m|se)?\b|culprit|guilty",
    "what": r"\bwhat\b",
}
_WORTH = ("weakness", "where", "who", "why", "next", "what")


def ask(table: Table, haunter: Haunter, text: str, lead_in: str) -> None:
    """In a case the answer is one of its truths. Otherwise the GM gives it."""
    case = current_case(table)
    if not case or not (unknown := cases.unknown(table, case)):
        prompt = "What do you ask?"
        text = text or table.ask(
            Text("question", prompt, "What am I missing?", LINE, seat=haunter.id)
        )
        speak(table, haunter, text)
        draft = table.one(Script).card.get("look", "Nothing here is hidden from you.")
        brief = "They must be answered truly."
        table.narrate("answer", f"{lead_in} {draft}", brief)
        return
    truth = next((truth for truth, words in _ASKS.items() if re.search(words, fold(text))), "")
    if truth not in unknown:
        draft = min(unknown, key=_WORTH.index)
        truth = table.ask(Choice("question", "What do you ask?", draft, unknown, seat=haunter.id))
    speak(table, haunter, unknown[truth])
    tell(table, "answer", lead_in)
    cases.reveal(table, case, truth)
