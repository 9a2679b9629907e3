"""Asking the GM to narrate what the rules have decided."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from shenk import DRAFT, Safety, Table
from shenk_haunters.state import Haunter, Script

PARAGRAPH = "\n\n"
KEEP_FACTS = "Keep every name, fact and result, and add no clue."


class Cue(NamedTuple):
    """A moment that the GM puts in its own words.

    A model is given the `brief`, and the table GM finds a line by the `name`. Either may be empty.
    """

    name: str = ""
    brief: str = ""
    haunter: Haunter | None = None
    slots: Mapping[str, str] = {}


Part = str | Cue
"""A piece of a passage: fixed text that every GM is given, or a Cue."""


def tell(
    table: Table,
    key: str,
    *parts: Part,
    kind: str = "narration",
    outcome: Literal["", "success", "failure"] = "",
    leads_on: bool = False,
) -> None:
    """Narrate the parts as one passage. With `leads_on`, a model joins it to the next."""
    settled = joined(part.brief if isinstance(part, Cue) else part for part in parts)
    if any(isinstance(part, Cue) for part in parts):
        brief = settled and f"Tell this. {KEEP_FACTS} {Safety.of(table).fade(settled)}"
        table.narrate(
            key,
            DRAFT,
            brief,
            kind,
            outcome=outcome,
            improvise=True,
            context=parts,
            leads_on=leads_on or not brief,
        )
    elif settled:
        table.narrate(key, settled, KEEP_FACTS, kind, outcome=outcome, leads_on=leads_on)


def joined(texts: Iterable[str]) -> str:
    paragraphs = (text.strip() for text in " ".join(filter(None, texts)).split(PARAGRAPH))
    return PARAGRAPH.join(filter(None, paragraphs))


def speak(table: Table, haunter: Haunter, text: str) -> None:
    """Show what the player does, unless they have just said it in their own words."""
    if text and not table.one(Script).said:
        table.say("player", f"{haunter.short}: {text}")
