"""Scenes that follow from earlier ones: a foe answers, an ally asks, and a feud comes to a head."""

from shenk import Spotlight, Table
from shenk_rats.rules.feuds import open_feud
from shenk_rats.state import Feud, Hatred, Rat, Sequel

LOSSES_TO_RECKONING = 2  # losses in a row
SEQUEL_CHANCE, AT_ONCE_CHANCE = 0.75, 0.3


def immediate_feud(table: Table, rat: Rat) -> Hatred | None:
    """The hatred of the last scene's feud, if chance takes it up at once. Never twice running."""
    if table.one(Sequel).kind or table.random.random() > AT_ONCE_CHANCE:
        return None
    last = table.one(Spotlight).last_scene.get(rat.id)
    feuds = ((h, open_feud(table, rat, h)) for h in (table.get(Hatred, id) for id in rat.hatreds))
    return next((hatred for hatred, feud in feuds if feud and feud.scene == last), None)


def sequel_table(table: Table, feud: Feud | None, *, at_once: bool) -> str:
    """The table that the next scene comes from if it takes up this feud, or else empty."""
    if not feud:
        return ""
    if feud.want:
        return "return/again"
    if feud.losses >= LOSSES_TO_RECKONING:
        return "sequel/reckoning"
    if not at_once and table.random.random() > SEQUEL_CHANCE:
        return ""
    return f"{table.random.choice(['sequel', 'return'])}/{'lost' if feud.losses else 'won'}"
