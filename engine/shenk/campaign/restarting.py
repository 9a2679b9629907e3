"""Starting an open move again, when its rules have changed, without losing its answers."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import msgspec

from shenk.campaign.entries import Entry
from shenk.campaign.seats import HUMAN, TABLES, Answer, Seats
from shenk.core.decisions import GM, Decision
from shenk.core.errors import Illegal
from shenk.core.state import World
from shenk.core.text import listing


class Restart:
    """Offers each recorded answer again, to the next question that has its key and seat."""

    def __init__(self, answers: Iterable[Entry], new: Collection[str], seats: Seats) -> None:
        self._left, self._new, self._seats = list(answers), new, seats

    def answer(self, decision: Decision[Any], world: World) -> Answer | None:
        same = (e for e in self._left if (e.key, e.seat) == (decision.key, decision.seat))
        if entry := next(same, None):
            with suppress(Illegal):
                value = decision.accept(entry.value)
                self._left.remove(entry)
                return Answer(value, entry.by, entry.notes)
        # A question that is new to the GM takes its draft, so that play comes back to where it was.
        if decision.seat == GM and (decision.key in self._new or (self._left and not entry)):
            return Answer(decision.suggestion, TABLES)
        return self._seats.at_once(decision, world)

    def notice(self) -> str:
        """What happened, with the words of any answer of a person's that no longer fits."""
        unused = [f"{e.key}: {_shown(e.value)}" for e in self._left if e.by == HUMAN]
        if not unused:
            return "The rules have changed, so this move was played again with the same answers."
        return (
            "The rules have changed, so this move starts again. "
            f"These answers no longer fit it: {listing(unused)}"
        )


def _shown(value: Any) -> str:
    return f"“{value}”" if isinstance(value, str) else msgspec.json.encode(value).decode()
