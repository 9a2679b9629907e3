"""The records behind rerolling, and the option that makes every roll final."""

from typing import Annotated

from msgspec import Meta

from shenk.core.state import Record


class Luck(Record):
    """Options that every game has."""

    collection = "_luck"
    final_dice: Annotated[bool, Meta(description="No going back past a roll")] = False


class Rerolls(Record):
    """How many rerolls the player has taken. The count is part of the seed of all later dice."""

    collection = "_rerolls"
    count: int = 0
    left: int = 0  # the head line before the last reroll, which an undo goes back to
