"""Oracles: ideas on request, which bind nobody and change nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from shenk.core.events import Event
from shenk.core.prose import Lines
from shenk.core.table import Table


class Reading(msgspec.Struct, frozen=True):
    """What an oracle gives. `effect` is in the game's terms, and `rows` is a grid under it.

    A complication has a `kind`.
    """

    text: str
    effect: str = ""
    rows: list[list[str]] = []
    kind: str = ""

    def __str__(self) -> str:
        lines = [self.text, *(": ".join(filter(None, row)) for row in self.event().rows)]
        return "\n".join(lines)

    def event(self) -> Event:
        """As it is shown and journalled."""
        return Event("oracle", self.text, self.rows + [["Effect", self.effect]] * bool(self.effect))


@dataclass(frozen=True)
class Oracle:
    """It gives a row of the table `oracle/NAME`, unless `read` makes something of its own.

    `read` is handed the situation, and a table that is thrown away afterwards, at which every
    question takes its suggestion. Outside a campaign there are only the game's options on it.
    """

    name: str
    help: str
    read: Callable[[Table, str], Reading] | None = None


@dataclass(frozen=True)
class Fitting(Lines):
    """An oracle's lines, for a GM to fit to the situation in `brief`. The key is the oracle."""


GENERAL = (
    Oracle("complication", "Turns of events, of different kinds, that make things worse"),
    Oracle("follow-up", "What one of the last complications leads to, by its number"),
    Oracle("scene", "Somewhere, somebody, and something happening"),
    Oracle("person", "Somebody with a manner, a want and a secret"),
    Oracle("place", "Somewhere to be"),
    Oracle("name", "A name"),
    Oracle("twist", "A revelation"),
    Oracle("spark", "Two words to think with"),
)
