"""The player's say over the dice: rolling again, or having every roll stand."""

from typing import Annotated

from msgspec import Meta

from shenk.core.state import Record


class Luck(Record):
    """Options that every game has."""

    collection = "_luck"
    final_dice: Annotated[bool, Meta(description="No going back past a roll")] = False


class Rerolls(Record):
    """Each one changes how all later dice will fall."""

    collection = "_rerolls"
    count: int = 0
    left: int = 0  # the line where play stood before the last one, which an undo goes back to
