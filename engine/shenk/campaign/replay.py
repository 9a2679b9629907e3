"""One run of the open move: recorded answers first, then new ones, until it closes or waits."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec

from shenk.core.decisions import DICE, GM, Decision
from shenk.core.errors import Illegal
from shenk.core.events import Event, Rule
from shenk.core.game import play_move
from shenk.core.notes import take
from shenk.core.scenes import Spotlight
from shenk.core.state import World, checked_diff, diff
from shenk.core.table import Flow, Row, Table
from shenk.core.timeline import Timeline
from shenk.gm.seats import Answer
from shenk.plugins import validation
from shenk.plugins.house_rules import HouseRules
from shenk.saves.format import Entry
from shenk.saves.history import History

T = TypeVar("T")
Answerer = Callable[[Decision[Any], World], Answer | None]
NOTES_RULE = Rule(
    "The record",
    "solo procedure",
    "+ marks what the GM will remember. /forget takes a line of it off the record.",
)


class Outdated(BaseException):
    """The recorded answers no longer fit the move: its rules or tables have changed.

    A `BaseException`, so that rules neither catch it nor are blamed for it.
    """


class _Waiting(BaseException):
    """Suspends a move. A `BaseException`, so that a rule cannot catch it by accident."""


class MoveRun:
    """Runs the open move once from its start. Playing, resuming and undoing all use it."""

    def __init__(self, house: HouseRules, history: History, seats: Answerer) -> None:
        self.house, self._game, self._history, self._seats = house, house.game, history, seats
        self._recorded = deque(entry for entry in history.open_move() if entry.key is not None)
        self.table = Table(history.state, history.log.header.seed, self, house)
        self.decision: Decision[Any] | None = None
        self.shown: list[Event] = []  # since the last answer
        self.chosen = False  # whether a player has had a say in the move

    def play(self) -> Entry | None:
        """Add each new answer to the history. If the move closes, return the line that says so."""
        if self.table.one(Flow).ending:
            return None
        try:
            move = play_move(self._game, self.table)
        except _Waiting:
            return None
        if self._recorded:
            raise Outdated
        self._record_notes()
        entry = self._history.entry()
        entry.move, entry.shown, entry.patch = move, self.shown, checked_diff(self.table)
        del self.table  # break the reference cycle, so that its records are freed at once
        return entry

    def digest(self) -> str:
        """A hash of the move's progress, used to detect that a rule has changed."""
        progress = (diff(self.table), self.shown, self.decision and self.decision.key)
        return blake2b(msgspec.json.encode(progress, order="sorted"), digest_size=6).hexdigest()

    def answer(self, decision: Decision[T], table: Table) -> T:
        if self._recorded:
            entry = self._recorded.popleft()
            if entry.key != decision.key:
                raise Outdated
            try:
                value = decision.accept(entry.value)
            except Illegal:
                raise Outdated from None
        elif answer := self._seats(decision, table):
            value = decision.accept(answer.value)
            entry = self._history.entry()
            entry.key, entry.value = decision.key, msgspec.to_builtins(value)
            entry.seat, entry.by, entry.shown = decision.seat, answer.by, self.shown
            entry.notes = list(answer.notes)
            if answer.aside:
                entry.shown = [*self.shown, Event("gm", answer.aside)]
            self._history.add(entry)
        else:
            validation.askable(decision)
            self.decision = decision
            raise _Waiting
        self.shown = []
        self.chosen |= decision.seat not in (DICE, GM)
        return value

    def show(self, event: Event) -> None:
        self.shown.append(event)

    def draw(self, table: Table, name: str, slots: Mapping[str, str], scope: str) -> Row:
        return self.house.draw(table, name, slots, scope)

    def _record_notes(self) -> None:
        """Record the GM's notes. This waits for the move to close, so as not to affect it."""
        entries = self._history.open_move()
        vetoed = {entry.vetoes for entry in entries}
        notes = [note for entry in entries if entry.id not in vetoed for note in entry.notes]
        if not notes:
            return
        before = World(self._history.state)
        if Timeline(self.table).number > Timeline(before).number:
            # They may describe the present that this very move erased.
            notes = [note for note in notes if note.kind not in ("fact", "thread", "dead")]
        taken = []
        for note in notes:
            with suppress(Illegal):
                everyone = self._game.everyone(self.table)
                taken.append(take(self.table, note, everyone, before.one(Spotlight).scene))
        if rows := [["+", words] for words in taken if words]:
            self.show(Event("noted", "", rows))
            self.table.teach(NOTES_RULE)
