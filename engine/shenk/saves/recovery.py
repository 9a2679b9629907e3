"""Recovering the sound lines of a damaged campaign, or merging two copies that were both played."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from shenk.core.errors import ShenkError
from shenk.core.rerolls import Rerolls
from shenk.core.safety import Safety
from shenk.core.state import Patch, State, World, apply
from shenk.core.table import DRAWN
from shenk.saves.branches import Branches
from shenk.saves.format import FORMAT, Entry, Header, checksums, next_head
from shenk.saves.log import Log
from shenk.saves.reader import DECODER, UNREADABLE, lines_of, read_header, reporting


class _Line(NamedTuple):
    """A line's new id and checksum. A lost line has the id of its nearest surviving ancestor."""

    id: int
    checksum: int | None
    is_lost: bool = False


class Recovery:
    """One campaign's lines, from any number of versions of its file, numbered afresh.

    Versions share the lines that they agree on. Where they part, each becomes a branch.
    """

    def __init__(self, header: Header, *, accept_edits: bool) -> None:
        self.header, self._accept_edits = header, accept_edits
        self.entries: list[Entry] = []
        self.left_out: set[bytes] = set()
        self.changed: set[bytes] = set()  # lines whose checksum is wrong
        self.mended = 0  # format 1 lines whose parent was wrong
        self._by_id: defaultdict[int, list[_Line]] = defaultdict(list)  # by the id in the file
        self._version_entries: list[list[Entry]] = []

    def add(self, lines: Iterable[bytes]) -> None:
        """Add one version of the file. A merge without conflict markers may have joined two."""
        seen = {0: _Line(0, self.header.checksum)}
        head, last = 0 if self.header.shenk == 1 else None, 0
        for line in lines:
            if not (entry := _parse_entry(line)):
                self.left_out.add(line)
                continue
            before, head = head, next_head(entry, head) if entry.id == last + 1 else None
            last = entry.id
            if head and before and entry.is_played and entry.parent != before:
                entry.parent = before
                self.mended += 1
            number, recovered = entry.id, self._add_line(entry, line, seen)
            if seen.get(number, recovered) != recovered:
                self._end_version(seen)
                seen = {id: one for id, one in seen.items() if id < number}
            seen[number] = recovered
        self._end_version(seen)

    def log(self) -> Log:
        if not self.entries:
            raise ShenkError("The first line of play is lost, and all the rest builds on it.")
        log = Log(msgspec.structs.replace(self.header, shenk=FORMAT), self.entries)
        if any(version[-1].id != len(version) for version in self._version_entries):  # they forked
            log.append([_merge_entry(self._version_entries, log)])
        return log

    def _add_line(self, entry: Entry, line: bytes, seen: dict[int, _Line]) -> _Line:
        parent = seen.get(entry.parent)
        parent = parent or _Line(seen[max(id for id in seen if id < entry.parent)].id, None, True)
        expected, written = checksums(line, parent.checksum or 0)
        for other in self._by_id[entry.parent] if written not in (expected, None) else ():
            if checksums(line, other.checksum or 0)[0] == written:  # a merge has misplaced it
                parent, expected = other, written
        is_unchecked = parent.checksum is None or (written is None and self.header.shenk == 1)
        if is_changed := not is_unchecked and written != expected:
            self.changed.add(line)
        checksum = expected if written is None else written
        if same := next((one for one in self._by_id[entry.id] if one.checksum == checksum), None):
            return same
        if (is_changed and not self._accept_edits) or (parent.is_lost and entry.is_played):
            self.left_out.add(line)
            recovered = _Line(parent.id, checksum, is_lost=True)
        else:
            self.entries.append(_renumbered(entry, len(self.entries) + 1, parent.id, seen))
            recovered = _Line(len(self.entries), checksum)
        self._by_id[entry.id].append(recovered)
        return recovered

    def _end_version(self, seen: dict[int, _Line]) -> None:
        kept = (one for id, one in sorted(seen.items()) if id and not one.is_lost)
        if version := [self.entries[one.id - 1] for one in kept]:
            self._version_entries.append(version)


def recover(paths: Sequence[Path], *, accept_edits: bool = False) -> list[Recovery]:
    """Recover each campaign in these files. There are several only if git has mixed them up."""
    found: dict[int, Recovery] = {}
    for path in paths:
        with reporting("read", path), path.open("rb") as file:
            versions = _split_conflict(lines_of(file))
            headers = [_parse_header(lines) for lines in versions]
            fallback = next(filter(None, headers), None) or read_header(file, path)
        for lines, header in zip(versions, headers, strict=True):
            header = header or fallback
            one = found.setdefault(header.checksum, Recovery(header, accept_edits=accept_edits))
            one.add(line for line in lines if not _parse_header([line]))
    return list(found.values())


def _split_conflict(lines: Iterable[bytes]) -> list[list[bytes]]:
    """Split a file into the two sides of git's conflict markers, or one version if it has none."""
    ours, theirs = list[bytes](), list[bytes]()
    sides = {b"<<<<<<<": [ours], b"|||||||": [], b"=======": [theirs], b">>>>>>>": [ours, theirs]}
    into = [ours, theirs]
    for line in filter(None, (line.removeprefix(b"\xef\xbb\xbf").strip() for line in lines)):
        if line[:7] in sides:
            into = sides[line[:7]]
            continue
        for side in into:
            side.append(line if line.endswith(b"}") else line[:200])  # a torn line is lost anyway
    return [ours] if ours == theirs else [ours, theirs]


def _parse_header(lines: Sequence[bytes]) -> Header | None:
    for line in lines[:1]:
        with suppress(*UNREADABLE):
            header = msgspec.json.decode(line, type=Header)
            return header if header.shenk <= FORMAT else None
    return None


def _parse_entry(line: bytes) -> Entry | None:
    with suppress(*UNREADABLE):
        if 0 <= (entry := DECODER.decode(line)).parent < entry.id:
            return entry
    return None


def _renumbered(entry: Entry, id: int, parent: int, seen: dict[int, _Line]) -> Entry:
    """Give an entry its new id and parent, and update every line number that it refers to."""

    def new(old: Any) -> int:
        nearest = old if old in seen else max(one for one in seen if one <= max(0, int(old)))
        return seen[nearest].id

    entry.id, entry.parent, entry.vetoes = id, parent, new(entry.vetoes)
    for name, _, fields in [*(entry.lasting or ()), *(entry.amends or ())]:
        if fields and "left" in fields and name == Branches.collection:
            fields["left"] = {branch: new(last) for branch, last in fields["left"].items()}
        elif fields and "left" in fields and name == Rerolls.collection:
            fields["left"] = new(fields["left"])
    return entry


def _merge_entry(versions: Sequence[Sequence[Entry]], log: Log) -> Entry:
    """Build a line that names every version's branches and merges their settings and limits."""
    shared = {entry.id for entry in versions[0]}.intersection(
        *([e.id for e in v] for v in versions)
    )
    added: State = {}  # files of lore or tables, which two versions may have given one name
    tips, playing, safety = dict[str, int](), "", Safety()
    for version in versions:
        head, settings = 0, State()
        for entry in version:
            head = entry.head_after(head)
            apply(settings, entry.lasting or [])
        for entry in (entry for entry in version if entry.id not in shared):
            for name, id, _ in entry.lasting or ():
                if name not in (id, DRAWN) and (record := settings.get(name, {}).get(id)):
                    _store_unique(added.setdefault(name, {}), id, record)
        branches, own = World(settings).one(Branches), Safety.of(World(settings))
        playing = playing or branches.playing
        for name, tip in {**branches.left, branches.playing: head}.items():
            _add_tip(tips, name, tip, log.index.parents)
        for kind in ("lines", "veils", "struck"):
            setattr(safety, kind, [*dict.fromkeys(getattr(safety, kind) + getattr(own, kind))])
    head = tips.pop(playing)
    named = Branches(id=Branches.collection, playing=playing, left=tips)
    lasting: Patch = [
        (one.collection, one.collection, msgspec.to_builtins(one)) for one in (named, safety)
    ]
    lasting += [(name, id, one) for name, records in added.items() for id, one in records.items()]
    return Entry(len(log.entries) + 1, head, jump="restart", lasting=lasting)


def _store_unique(records: dict[str, dict[str, Any]], id: str, record: dict[str, Any]) -> None:
    """Store a record under its id, or under a numbered id if a different record has that one."""
    ids = chain([id], (f"{id} ({number})" for number in count(2)))
    id = next(one for one in ids if records.get(one, record | {"id": one}) == record | {"id": one})
    records[id] = record | {"id": id}


def _add_tip(tips: dict[str, int], name: str, tip: int, parents: Sequence[int]) -> None:
    """Add a branch's tip. One that only went further keeps its name; a fork gets a number."""
    later, earlier = max(tip, tips.get(name, tip)), min(tip, tips.get(name, tip))
    at = later
    while at > earlier:
        at = parents[at]
    if at == earlier:
        tips[name] = later
    elif tip not in tips.values():
        tips[next(one for n in count(2) if (one := f"{name}-{n}") not in tips)] = tip
