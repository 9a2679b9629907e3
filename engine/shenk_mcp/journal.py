"""Putting what the app has narrated into the journal, in place of the drafts."""

import re

from msgspec.structs import replace

from shenk.campaign.loop import Campaign
from shenk.core.decisions import typed
from shenk.core.events import PROSE
from shenk.saves.format import HUMAN
from shenk_mcp.agent import Agent

_BREAK = re.compile(r"(?m)^ *[-*_]{3,} *$")


def save_narration(campaign: Campaign, told: str) -> None:
    """Save the app's narration over the drafts: a part each, or failing that all on the last."""
    told, numbers, history = typed(told), unnarrated_passages(campaign), campaign.history
    if not (told and numbers):
        return
    parts = [part.strip() for part in _BREAK.split(told) if part.strip()]
    if len(parts) != len(numbers):
        parts = [*[""] * (len(numbers) - 1), "\n\n".join(parts)]
    with history.saving():
        for number, part in zip(numbers, parts, strict=True):
            words = number, campaign.safety.fade(part)
            history.add(replace(history.entry(), by=Agent.name, rewords=words))


def unnarrated_passages(campaign: Campaign) -> range:
    """The numbers of the passages since the player last answered, or the app last told any."""
    first = campaign.history.passages
    total = first + sum(event.kind in PROSE for event in campaign.unanswered)
    for entry in campaign.history.backwards():
        if entry.rewords:
            return range(entry.rewords[0] + 1, total)
        if entry.by == HUMAN and entry.key:
            break
        first -= sum(event.kind in PROSE for event in entry.shown)
    return range(first, total)
