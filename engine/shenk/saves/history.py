"""The log as a tree, and the state at the end of the branch being played."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, takewhile

from msgspec.structs import replace

from shenk.core.events import PROSE, Event
from shenk.core.indexes import Collection
from shenk.core.safety import Safety
from shenk.core.state import Inverse, Patch, State, World, apply, revert
from shenk.saves import snapshots
from shenk.saves.format import HUMAN, Entry, Jump
from shenk.saves.log import Log
from shenk.saves.snapshots import Snapshot
from shenk.saves.striking import struck_by, without_struck

SAFETY = Safety.collection
REACH = 1000
"""How many lines can be taken back one by one. To go further, the state is built afresh."""


class History:
    """The state at the head, rebuilt from patches alone so that no change of rules can alter it."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.state: State = {}
        self.branch: list[int] = []  # its lines, by id
        self.counts = Counter[str]()  # of the events on it, by kind
        self.undone: list[int] = []  # the heads that redo returns to, latest last
        self.replaying = False  # whether the lines being added only repeat what was played
        self.today = ""  # the date of a sitting, if it is to be written down
        self._dated_line = 0  # the line on which `today` was written
        self._rewordings: list[tuple[int, str]] = []
        self._inverses = deque[Inverse](maxlen=REACH)  # to revert the branch's last lines
        self._shown: list[list[Event]] = []  # a cache of the events of the branch's first lines
        self._unsaved: list[Entry] = []
        self._lines_since_snapshot = 0
        self._struck_at = 0  # the last line that struck anything
        self._reset(log.snapshot)
        log.snapshot = None
        last = next((id for id in range(len(log.entries), 0, -1) if _clears_redo(self.line(id))), 1)
        head = 0
        for entry in log.entries[last - 1 :]:
            head = self._track_head(entry, head)
        self._move_head(head)
        self.mark()

    @property
    def head(self) -> int:
        return self.branch[-1] if self.branch else 0

    @property
    def settled(self) -> int:
        """The id of the last line that changed a setting other than the names of branches."""
        return next((id for id in reversed(self.log.index.settings) if not self.line(id).jump), 0)

    @property
    def passages(self) -> int:
        """How many passages the GM has told on this branch."""
        return sum(self.counts[kind] for kind in PROSE)

    def line(self, id: int) -> Entry:
        """A line, without whatever has been struck since it was written."""
        if id > len(saved := self.log.entries):
            return self._unsaved[id - len(saved) - 1]
        return self._without_struck(id) if id < self._struck_at else saved[id - 1]

    def backwards(self) -> Iterator[Entry]:
        return map(self.line, reversed(self.branch))

    def since(self, id: int) -> list[Entry]:
        """The branch's lines after that one, oldest first."""
        return [self.line(one) for one in self.branch[bisect_right(self.branch, id) :]]

    def holds(self, id: int) -> bool:
        """Whether a line is on the branch."""
        return bool(at := bisect_right(self.branch, id)) and self.branch[at - 1] == id

    def way_to(self, id: int) -> tuple[int, list[int]]:
        """Return the last line that the branch shares with `id`, and the path on to `id`."""
        ahead = []
        while id and not self.holds(id):
            ahead.append(id)
            id = self._parent(id)
        return id, ahead[::-1]

    def entry(self) -> Entry:
        """Make a blank line to follow the head."""
        return Entry(len(self.log.entries) + len(self._unsaved) + 1, self.head)

    def following(self, entry: Entry) -> Entry:
        """Copy a line, renumbered to follow the head."""
        return replace(entry, id=self.entry().id, parent=self.head)

    def add(self, entry: Entry) -> None:
        """Add a line, inside `saving`."""
        entry.replayed = self.replaying
        if entry.by == HUMAN and self.today and not self.holds(self._dated_line):
            entry.day, self._dated_line = self.today, entry.id
        self._unsaved.append(entry)
        self._move_head(self._track_head(entry, self.head))

    def save_setting(self, patch: Patch) -> None:
        """Save a change that no undo takes back. Its line is on no branch."""
        with self.saving():
            self.add(replace(self.entry(), lasting=patch))

    @contextmanager
    def visiting(self, id: int) -> Iterator[None]:
        """Move the head to another line for the length of the block."""
        head = self.head
        try:
            self._move_head(id)
            yield
        finally:
            self._move_head(head)

    @contextmanager
    def with_patch(self, patch: Patch) -> Iterator[None]:
        """Apply an unsaved patch, such as the open move's so far, for the length of the block."""
        inverse = apply(self.state, patch)
        try:
            yield
        finally:
            revert(inverse)

    @contextmanager
    def saving(self) -> Iterator[list[Entry]]:
        """Write the lines added in the block to disk when it ends: all of them, or none."""
        head, undone, saved = self.head, list(self.undone), len(self.log.entries)
        try:
            yield self._unsaved
            if self._unsaved:
                self.log.append(self._unsaved)
            for entry in self._unsaved:
                apply(self.state, entry.lasting or [])
            if any(map(struck_by, self._unsaved)):
                head = self.head
                self.log.forget_snapshots()
                self._reset(None)
                self._move_head(head)
        except BaseException:
            if len(self.log.entries) == saved:
                self._move_head(head)
                self.undone = undone
            raise
        finally:
            self._unsaved, self.replaying = [], False

    def jump(
        self, jump: Jump, target: int, *, keeping: bool = False, lasting: Patch | None = None
    ) -> None:
        """Move the head to `target`, inside `saving`. `keeping` copies over notes and edits."""
        behind = self.since(self.way_to(target)[0]) if keeping else []
        left = [entry for entry in behind if entry.by == HUMAN and not entry.key]
        self.add(replace(self.entry(), parent=target, jump=jump, lasting=lasting))
        for entry in left:
            if not entry.rewords or entry.rewords[0] < self.passages:
                self.add(self.following(entry))

    def open_move(self) -> list[Entry]:
        """The lines since the last move closed, oldest first."""
        return list(takewhile(lambda entry: entry.patch is None, self.backwards()))[::-1]

    def shown(self, pending: Sequence[Event] = ()) -> list[Event]:
        """Every event shown on the branch and then `pending`, with rewordings applied."""
        self._shown += (self.line(id).shown for id in self.branch[len(self._shown) :])
        return self.reworded([*chain.from_iterable(self._shown), *pending], pending)

    def reworded(self, last: list[Event], pending: Sequence[Event] = ()) -> list[Event]:
        """Apply rewordings to `last`, a final slice of the branch's events and `pending`."""
        if not self._rewordings:
            return last
        events, wordings = list(last), dict(self._rewordings)
        passages = [at for at, event in enumerate(last) if event.kind in PROSE]
        first = self.passages + sum(event.kind in PROSE for event in pending) - len(passages)
        for number, at in enumerate(passages, first):
            events[at] = replace(events[at], text=wordings.get(number, events[at].text))
        return events

    def shown_backwards(self, pending: Sequence[Event] = ()) -> Iterator[Event]:
        """Iterate over the events shown, newest first, without their rewordings."""
        earlier = (event for entry in self.backwards() for event in reversed(entry.shown))
        return chain(reversed(pending), earlier)

    def last_scenes(self, count: int, pending: Sequence[Event] = ()) -> list[Event]:
        """The events of the last `count` scenes, without reading any earlier lines."""
        events = []
        for event in self.shown_backwards(pending):
            events.append(event)
            if not (count := count - (event.kind == "heading")):
                break
        return self.reworded(events[::-1], pending)

    def mark(self) -> None:
        """Save a snapshot if it would speed up opening, from a little way back to allow undo."""
        if (verified := self.log.verified) and self._lines_since_snapshot > 2 * REACH:
            with self.visiting(self.branch[-1 - min(REACH // 2, len(self._inverses) - 1)]):
                state = self.state
                if self._struck_at:  # keep the struck words out of the cache
                    state = state | {SAFETY: {SAFETY: state[SAFETY][SAFETY] | {"struck": ["…"]}}}
                standing = self.head, state, self.counts, self._rewordings
                snapshots.keep(Snapshot(verified, self.log.index, len(verified.starts), *standing))
            self._lines_since_snapshot = 0

    def _reset(self, snapshot: Snapshot | None) -> None:
        """Reset to the snapshot, or else to before the first line, with every setting in force."""
        for part in (self.state, self.branch, self.counts, self._rewordings, self._inverses):
            part.clear()
        self._shown.clear()
        saved, settings = self.log.entries, self.log.index.settings
        later = settings[bisect_right(settings, snapshot.lines) :] if snapshot else settings
        if snapshot and not any(struck_by(saved[id - 1]) for id in later):
            self.state |= {name: Collection(one) for name, one in snapshot.state.items()}
            self.counts.update(snapshot.counts)
            self._rewordings += snapshot.rewordings
            settings = later
            id, parents = snapshot.line, self.log.index.parents
            while id:
                self.branch.append(id)
                id = parents[id]
            self.branch.reverse()
        for id in settings:
            apply(self.state, saved[id - 1].lasting or [])
        strikes = (id for id in reversed(self.log.index.settings) if struck_by(saved[id - 1]))
        self._struck_at = next(strikes, 0) if Safety.of(World(self.state)).struck else 0
        if self._struck_at:
            apply(self.state, [(SAFETY, SAFETY, {"struck": struck_by(saved[self._struck_at - 1])})])
        safety = Safety.of(World(self.state))
        self._without_struck = lru_cache(4 * REACH)(
            lambda id: without_struck(saved[id - 1], safety)
        )

    def _parent(self, id: int) -> int:
        parents = self.log.index.parents
        return parents[id] if id < len(parents) else self.line(id).parent

    def _track_head(self, entry: Entry, head: int) -> int:
        """Return the head after this line, and update the list of what can be redone."""
        if entry.jump == "undo":
            self.undone.append(head)
        elif entry.jump == "redo":
            del self.undone[-1:]
        elif _clears_redo(entry):
            self.undone.clear()
        return entry.head_after(head)

    def _move_head(self, target: int) -> None:
        """Move the head by reverting and applying patches. Beyond `REACH`, rebuild the state."""
        shared, ahead = self.way_to(target)
        kept = bisect_right(self.branch, shared)
        if len(self.branch) - kept > len(self._inverses):
            ahead[:0] = self.branch[:kept]
            self._reset(None)
        while len(self.branch) > kept:
            left = self.line(self.branch.pop())
            revert(self._inverses.pop())
            self.counts.subtract(event.kind for event in left.shown)
            if left.rewords:
                self._rewordings.pop()
        del self._shown[kept:]
        for entry in map(self.line, ahead):
            self.branch.append(entry.id)
            self._inverses.append(apply(self.state, entry.patch or entry.amends or []))
            for event in entry.shown:
                self.counts[event.kind] += 1
            if entry.rewords:
                self._rewordings.append(entry.rewords)
        self._lines_since_snapshot += len(ahead)


def _clears_redo(entry: Entry) -> bool:
    """Whether a line moves play on, so that nothing can be redone after it."""
    if entry.replayed:
        return False
    if entry.jump:
        return entry.jump == "restart"
    # Noting that a rule's file has changed is no new turn.
    return not entry.lasting and bool(entry.by or not entry.amends)
