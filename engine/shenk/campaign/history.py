"""The log as a tree, and the state at the end of the branch being played."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile

from msgspec.structs import replace

from shenk.campaign.log import Entry, Jump, Log
from shenk.campaign.seats import HUMAN
from shenk.core.events import PROSE, Event
from shenk.core.state import Inverse, Patch, State, apply, revert


class History:
    """Finished play is rebuilt from patches alone, so no later change of rules can alter it."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.state: State = {}
        self.branch: list[Entry] = []
        self.undone: list[int] = []  # the heads that redo returns to, latest last
        self.settled = 0  # the last line that changed a setting
        self._inverses: dict[int, Inverse] = {}  # for each entry on the branch
        self._rewordings: list[tuple[int, str]] = []  # those on the branch
        self._unsaved: list[Entry] = []
        head = 0
        for entry in log.entries:
            head = self._follow(entry, head)
        self._go(head)

    @property
    def head(self) -> int:
        return self.branch[-1].id if self.branch else 0

    def entry(self) -> Entry:
        """A blank line that would follow the head."""
        return Entry(len(self.log.entries) + len(self._unsaved) + 1, self.head)

    def following(self, entry: Entry) -> Entry:
        """A copy of a line, that would follow the head."""
        return replace(entry, id=self.entry().id, parent=self.head)

    def holds(self, entry: Entry) -> bool:
        """Whether a line is on the branch."""
        return entry.id in self._inverses

    def add(self, entry: Entry) -> None:
        """Add a line, inside `saving`."""
        self._unsaved.append(entry)
        self._go(self._follow(entry, self.head))

    def settle(self, patch: Patch) -> None:
        """Save a change that no undo takes back. Its line is on no branch."""
        self.log.append([entry := replace(self.entry(), lasting=patch)])
        self._follow(entry, self.head)

    @contextmanager
    def visiting(self, id: int) -> Iterator[None]:
        """Look at things as they stood at an earlier line."""
        head = self.head
        try:
            self._go(id)
            yield
        finally:
            self._go(head)

    @contextmanager
    def saving(self) -> Iterator[list[Entry]]:
        """The lines added within go to disk together at the end, or not at all."""
        head, undone, saved = self.head, list(self.undone), len(self.log.entries)
        try:
            yield self._unsaved
            if self._unsaved:
                self.log.append(self._unsaved)
        except BaseException:
            if len(self.log.entries) == saved:
                self._go(head)
                self.undone = undone
            raise
        finally:
            self._unsaved = []

    def jump(self, jump: Jump, target: int, *, keeping: bool) -> None:
        """Go on from another line, inside `saving`. The player's notes and edits may come along."""
        branch = self.branch if keeping else ()
        left = [
            entry for entry in branch if entry.id > target and entry.by == HUMAN and not entry.key
        ]
        self.add(replace(self.entry(), parent=target, jump=jump))
        for entry in left:
            passages = sum(event.kind in PROSE for event in self.shown())
            if not entry.rewords or entry.rewords[0] < passages:
                self.add(self.following(entry))

    def open_move(self) -> list[Entry]:
        """The lines since the last move closed, oldest first."""
        return list(takewhile(lambda entry: entry.patch is None, reversed(self.branch)))[::-1]

    def shown(self, pending: Sequence[Event] = ()) -> list[Event]:
        """All that the branch has shown and then `pending`, in the words that now stand."""
        events = [*(event for entry in self.branch for event in entry.shown), *pending]
        wordings = dict(self._rewordings)
        for number, at in enumerate(at for at, event in enumerate(events) if event.kind in PROSE):
            if number in wordings:
                events[at] = replace(events[at], text=wordings[number])
        return events

    def reworded(self, last: list[Event], pending: Sequence[Event]) -> list[Event]:
        """The last of those events, at no cost if nothing has been reworded."""
        return self.shown(pending)[-len(last) :] if self._rewordings and last else last

    def shown_backwards(self) -> Iterator[Event]:
        return (event for entry in reversed(self.branch) for event in reversed(entry.shown))

    def _follow(self, entry: Entry, head: int) -> int:
        """The head after this line, keeping track of the settings and of what can be redone."""
        if entry.lasting:
            apply(self.state, entry.lasting)
            self.settled = entry.id
            return head
        if entry.jump == "undo":
            self.undone.append(head)
        elif entry.jump == "redo":
            del self.undone[-1:]
        elif entry.by or not entry.amends:  # noting that a rule's file has changed is no new turn
            self.undone.clear()
        return entry.parent if entry.jump else entry.id

    def _go(self, target: int) -> None:
        """Move the head, at a cost that depends only on the distance."""
        saved = self.log.entries
        ahead = []
        while target and target not in self._inverses:
            entry = (
                saved[target - 1]
                if target <= len(saved)
                else self._unsaved[target - len(saved) - 1]
            )
            ahead.append(entry)
            target = entry.parent
        while self.head != target:
            left = self.branch.pop()
            revert(self._inverses.pop(left.id))
            if left.rewords:
                self._rewordings.pop()
        for entry in reversed(ahead):
            self._inverses[entry.id] = apply(self.state, entry.patch or entry.amends or [])
            self.branch.append(entry)
            if entry.rewords:
                self._rewordings.append(entry.rewords)


def last_scenes(events: Sequence[Event], count: int) -> list[Event]:
    headings = [at for at, event in enumerate(events) if event.kind == "heading"]
    return list(events[headings[-count] if len(headings) >= count else 0 :])
