"""The log as a tree, and the state at the end of the branch being played."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from shenk.campaign.log import Entry, Log
from shenk.core.events import Event
from shenk.core.state import Inverse, State, apply, revert


class History:
    """Finished play is rebuilt from patches alone, so no later change of rules can alter it."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.state: State = {}
        self.branch: list[Entry] = []
        self.undone: list[int] = []  # the heads that redo returns to, latest last
        self._inverses: dict[int, Inverse] = {}  # for each entry on the branch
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

    def add(self, entry: Entry) -> None:
        """Add a line, inside `saving`."""
        self._unsaved.append(entry)
        self._go(self._follow(entry, self.head))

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

    def open_move(self) -> list[Entry]:
        """The lines since the last move closed, oldest first."""
        return list(takewhile(lambda entry: entry.patch is None, reversed(self.branch)))[::-1]

    def story(self, scenes: int) -> list[Event]:
        """What was shown in the last few scenes."""
        events: list[Event] = []
        for event in self.shown_backwards():
            events.append(event)
            scenes -= event.kind == "heading"
            if not scenes:
                break
        return events[::-1]

    def shown_backwards(self) -> Iterator[Event]:
        return (event for entry in reversed(self.branch) for event in reversed(entry.shown))

    def _follow(self, entry: Entry, head: int) -> int:
        """The head after this line, keeping track of what can be redone."""
        if entry.jump == "undo":
            self.undone.append(head)
        elif entry.jump == "redo":
            del self.undone[-1:]
        else:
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
            revert(self._inverses.pop(self.branch.pop().id))
        for entry in reversed(ahead):
            self._inverses[entry.id] = apply(self.state, entry.patch or [])
            self.branch.append(entry)
