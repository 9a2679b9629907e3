"""Starting an open move again, when its rules have changed, without losing its answers."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from shenk.core.decisions import GM, Decision
from shenk.core.errors import Illegal
from shenk.core.state import World
from shenk.core.text import listing
from shenk.gm.seats import Answer, Seats
from shenk.saves.format import HUMAN, TABLES, Entry


class Restart:
    """Offers each recorded answer again, to the next question that has its key and seat."""

    def __init__(self, answers: Iterable[Entry], new: Collection[str], seats: Seats) -> None:
        self.left, self._new_keys = list(answers), new
        self._skips_routine = seats.skips_routine
        self._seats = replace(seats, skips_routine=False)  # the open question may be routine

    def answer(self, decision: Decision[Any], world: World) -> Answer | None:
        same = (e for e in self.left if (e.key, e.seat) == (decision.key, decision.seat))
        if entry := next(same, None):
            with suppress(Illegal):
                value = decision.accept(entry.value)
                self.left.remove(entry)
                return Answer(value, entry.by, entry.notes)
        # A question that is new to the GM takes its draft, so that play comes back to where it was.
        if decision.seat == GM and (decision.key in self._new_keys or (self.left and not entry)):
            return Answer(decision.suggestion, TABLES)
        if answer := self._seats.at_once(decision, world):
            return answer
        is_skipped = decision.seat == GM and decision.routine and self._skips_routine
        return Answer(decision.suggestion, TABLES) if is_skipped else None


def dropped_notice(answers: Iterable[Entry]) -> str:
    """A notice quoting a person's discarded answers, so that none is lost unseen."""
    words = listing(f"{one.key}: {_quoted(one.value)}" for one in answers if one.by == HUMAN)
    return f"This no longer fits, and is asked for again if it is needed. {words}" if words else ""


def _quoted(value: Any) -> str:
    return f"“{value}”" if isinstance(value, str) else msgspec.json.encode(value).decode()
