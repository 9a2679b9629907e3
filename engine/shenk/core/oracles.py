"""Oracles: random ideas on request, which the player may ignore and which change no state."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from shenk.core.events import Event
from shenk.core.prose import Lines
from shenk.core.table import Table


class Reading(msgspec.Struct, frozen=True):
    """An oracle's result: `text`, its `effect` in the game's rules, and a grid of `rows`.

    Only a complication has a `kind`.
    """

    text: str
    effect: str = ""
    rows: list[list[str]] = []
    kind: str = ""

    def __str__(self) -> str:
        lines = [self.text, *(": ".join(filter(None, row)) for row in self.event().rows)]
        return "\n".join(lines)

    def event(self) -> Event:
        """The reading as an event, to show and to keep in the journal."""
        effect = [["Effect", self.effect]] if self.effect else []
        return Event("oracle", self.text, self.rows + effect)


@dataclass(frozen=True)
class Oracle:
    """A source of random ideas: a row of the table `oracle/NAME`, or whatever `read` returns.

    `read` is handed the situation, and a table that is thrown away afterwards, at which every
    question takes its suggestion. Outside a campaign there are only the game's options on it.
    """

    name: str
    help: str
    read: Callable[[Table, str], Reading] | None = None


@dataclass(frozen=True)
class Fitting(Lines):
    """A question asking the GM to adapt an oracle's lines to `brief`. `key` names the oracle."""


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
