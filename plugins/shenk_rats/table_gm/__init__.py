"""The table GM, which drafts each answer from tables: for Enter, a human GM or a failed model."""

from collections.abc import Callable
from typing import Any

from shenk import Table
from shenk_rats.table_gm import changes, characters, cutaways, narration, ripples, scenes, stakes
from shenk_rats.table_gm.draw import line

DRAFTS: dict[str, Callable[[Table, Any], Any]] = {
    "opening": characters.opening,
    "character": characters.character,
    "weave": characters.web,
    "frame": scenes.frame,
    "lands-on": lambda table, question: table.random.choice(list(question.options)),
    "cutaway": cutaways.cutaway,
    "stakes": stakes.stakes,
    "reply": stakes.reply,
    "moment": narration.moment,
    "result": narration.result,
    "narration": narration.for_a_player,
    "final": narration.for_a_player,
    "epilogue": narration.for_a_player,
    "farewell": narration.farewell,
    "intent": changes.suggest_intent,
    "reading": changes.read_intent,
    "mishap": lambda table, question: line(table, "botched"),
    "claims": changes.suggest_claims,
    "claim": changes.suggest_instead,
    "nailing": changes.read_claims,
    "ripples": ripples.picks,
    "reshape": ripples.reshape,
    "aftermath": ripples.aftermath,
}
