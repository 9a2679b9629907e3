"""The table GM: each question's default answer, for Enter, a human GM or a model's fallback."""

from collections.abc import Callable
from typing import Any

from shenk import Table
from shenk_haunters.table_gm import cases, characters, interpret, narration, scenes
from shenk_haunters.table_gm.draw import line

PASSAGES = (
    *("hook", "favour", "scene", "waking", "search", "sanctuary", "slip", "complication", "reply"),
    *("outcome", "ending", "insight", "fall", "answer", "moment", "Urge", "leaving", "death"),
    *("doom", "epilogue"),
)
DRAFTS: dict[str, Callable[[Table, Any], Any]] = {
    "opening": characters.opening,
    "kind": characters.kind,
    "monster": characters.monster,
    "henchmen": characters.henchmen,
    "ally": characters.guardian,
    "preparation": lambda table, question: line(table, "preparation"),
    "mystery": cases.mystery,
    "case": cases.case,
    "frame": scenes.frame,
    "giving-in": scenes.giving_in,
    "fallout": scenes.who_pays,
    "conclusion": scenes.conclusion,
    "suspect": lambda table, question: table.random.choice(list(question.options)),
    "roll": interpret.roll,
    "truth": interpret.true_answer,
    **dict.fromkeys(PASSAGES, narration.passage),
}
