"""Scenes that follow from earlier ones: a foe answers, an ally asks, and a feud comes to a head."""

from shenk import Spotlight, Table
from shenk_rats.rules.feuds import with_
from shenk_rats.state import Feud, Hatred, Rat, Sequel

RECKONING = 2  # losses in a row
TAKEN_UP, AT_ONCE = 0.75, 0.3


def pressing(table: Table, rat: Rat) -> Hatred | None:
    """Now and then the last scene's outcome will not wait. That is never so twice running."""
    if table.one(Sequel).kind or table.random.random() > AT_ONCE:
        return None
    last = table.one(Spotlight).last_scene.get(rat.id)
    feuds = ((h, with_(table, rat, h)) for h in (table.get(Hatred, id) for id in rat.hatreds))
    return next((hatred for hatred, feud in feuds if feud and feud.scene == last), None)


def sequel(table: Table, feud: Feud | None, *, at_once: bool) -> str:
    """The table that the next scene comes from, if it takes this feud up."""
    if not feud:
        return ""
    if feud.want:
        return "return/again"
    if feud.losses >= RECKONING:
        return "sequel/reckoning"
    if not at_once and table.random.random() > TAKEN_UP:
        return ""
    return f"{table.random.choice(['sequel', 'return'])}/{'lost' if feud.losses else 'won'}"
