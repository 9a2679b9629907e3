"""What a player means by prose, where the question wanted an option or a number."""

from typing import Any

from shenk.campaign.loop import Campaign
from shenk.core.decisions import DICE, GM
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.prose import SKIP, Text

KINDS = ("choice", "picks", "number", "spread")
SHORTEST, LONGEST = 20, 1000  # characters. Anything shorter is more likely a slip


def understood(campaign: Campaign, text: str) -> Any:
    """The answer to the open question. What cannot be read as it stands is put to the GM."""
    if not (decision := campaign.decision):
        return None
    try:
        return decision.read(text)
    except Illegal:
        is_prose = SHORTEST <= len(text) <= LONGEST and sum(map(str.isdigit, text)) < len(text) / 10
        if not is_prose or decision.kind not in KINDS or decision.seat in (GM, DICE):
            raise
        menu = "".join(f"{'. '.join(row)}\n" for row in decision.menu())
        brief = (
            f"The player was asked: {decision.prompt}\n{menu}{decision.allowed()}\n"
            f"They answered: {text}\nGive exactly what they should have typed, or {SKIP} unless "
            "they plainly chose."
        )
        question = Text(
            "meaning",
            "",
            SKIP,
            100,
            seat=GM,
            brief=brief,
            improvise=True,
            check=lambda typed: typed == SKIP or decision.read(typed),
        )
        if not ((gm := campaign.seats.gm) and gm.takes(question)):
            raise
        if (typed := campaign.consult(gm, question)[0].value) == SKIP:
            raise
    value = decision.read(typed)
    campaign.audience.show(Event("aside", f"Taken as: {decision.spell(value)}. /undo if not."))
    return value
