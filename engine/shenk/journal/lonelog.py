"""Lonelog 1.6, Roberto Bisceglie's notation for solo play, in its Markdown form."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from shenk.core.events import PROSE, Event
from shenk.core.story import Person, Place, Thread, named_in
from shenk.core.text import BAR
from shenk.journal.markdown import escaped
from shenk.journal.readable import ReadableStory, cells, lines, one_line
from shenk.journal.scenes import JournalScene

JOINER = "\u2060"
"""Lonelog has no escapes, so this invisible character stops prose being read as notation."""
_NOTATION = re.compile(r"(?<=\[)(?=[^\]]{1,40}:)|(?<=[-=])(?=>)|(?<=`)(?=`)")
_YES_NO_ANSWER = re.compile(r"(?:(.+\?) )?(\([\w -]+\)) ((?:Yes|No)\b.*)")
_DIE = re.compile(r"(?<![^\W\d])d(?:\d|%|F\b)")


def lonelog(story: ReadableStory) -> str:
    return "\n\n".join(filter(None, _blocks(story))) + "\n"


def _blocks(story: ReadableStory) -> Iterator[str]:
    front = {"title": story.name, "ruleset": story.game.title, "tools": "shenk"}
    front["pcs"] = ", ".join(
        story.readings or (one.name for one in story.game.characters(story.world))
    )
    quoted = (f"{key}: {json.dumps(one_line(front[key]), ensure_ascii=False)}" for key in front)
    yield "\n".join(["---", *quoted, "---"])
    yield f"# {escaped(one_line(story.name))}"
    yield "## Session 1"
    session, tags, previous = 1, _Tags(story), 0
    for scene in story.scenes:
        title = escaped(one_line(scene.title.removeprefix(f"Scene {scene.number} · ")))
        if scene.number > previous:
            yield f"### S{scene.number} *{title}*"
        else:
            yield title and f"#### {title}"
        yield from _scene(scene, tags.new_in(scene))
        previous = scene.number
        if any(event.kind == "session" for event in scene.events) and scene != story.scenes[-1]:
            yield f"## Session {(session := session + 1)}"
    yield _fenced(tags.at_the_end())
    for event in story.pages.get("Secrets", ()):
        yield _fenced([f"(secret: {_safe_text(': '.join(cells(row)))})" for row in event.rows])


def _scene(scene: JournalScene, tags: list[str]) -> Iterator[str]:
    for is_prose, events in groupby(scene.events, lambda event: event.kind in (*PROSE, "premise")):
        if is_prose:
            yield from (escaped(_safe_text(line)) for event in events for line in lines(event.text))
        else:
            yield _fenced([line for event in events for line in _notation(event)])
    yield _fenced(tags)


def _notation(event: Event) -> Iterator[str]:
    text, rows = _safe_text(event.text), [list(map(_safe_text, cells(row))) for row in event.rows]
    if event.kind == "roll":
        yield from (f"d: {' '.join(row[:2])} -> {', '.join(row[2:])}" for row in rows)
        rows = []
    if event.kind == "oracle" and (asked := _YES_NO_ANSWER.fullmatch(text)):
        yield from (f"? {asked[1] or 'Is it so?'} {asked[2]}", f"-> {asked[3]}")
    elif event.kind in ("oracle", "stakes") and _DIE.search(text[:80]):
        yield f"d: {text}"
    elif text:
        forms = {"player": "@ {}", "result": "-> {}", "oracle": "tbl: oracle -> {}"}
        forms |= dict.fromkeys(("truth", "timeline", "reshape", "tags"), "=> {}")
        yield forms.get(event.kind, "(note: {})").format(text)
    for source, row in zip(event.rows, rows, strict=False):
        if track := _track_tag(source):
            yield track
        elif row:
            yield f"=> {row[0]}{': ' if row[1:] else ''}{', '.join(row[1:])}"


def _track_tag(row: list[str]) -> str:
    """The Clock or Track tag for a row with a bar, such as `Flood`, `██░░`, `2 of 4`, or ""."""
    found = re.fullmatch(r"(.+)([- ])(\d+)(?: of |/)(\d+)(.*)", " ".join(cells(row)))
    if not (found and any(sign in cell for cell in row for sign in BAR)):
        return ""
    is_clock = found[2] == " " or found[5].startswith(" the threat")
    return f"[{'Clock' if is_clock else 'Track'}:{_tag_text(found[1])} {found[3]}/{found[4]}]"


class _Tags:
    """Lonelog's tags. Each person and place is tagged in the first scene that names them."""

    def __init__(self, story: ReadableStory) -> None:
        self._story = story
        cast: list[Person | Place] = [one for one in story.world.all(Person) if not one.secret]
        self._untagged = {(one.collection, one.id): one for one in cast + story.world.all(Place)}
        self._gauges: dict[int, dict[str, Mapping[str, int]]] = {}
        for who, readings in story.readings.items():
            for reading in readings:
                self._gauges.setdefault(reading.scene, {})[who] = reading.gauges

    def new_in(self, scene: JournalScene) -> list[str]:
        named = named_in(self._story.world, " ".join(map(str, scene.events)), Person, Place)
        met = filter(None, [self._untagged.pop((one.collection, one.id), None) for one in named])
        characters = (
            _tag("PC", who, *(f"{name} {value}" for name, value in gauges.items()))
            for who, gauges in self._gauges.pop(scene.number, {}).items()
        )
        return [*map(_cast_tag, met), *characters]

    def at_the_end(self) -> list[str]:
        story = self._story
        threads = (one for one in story.world.all(Thread) if not one.secret)
        sheets = story.pages.get("The sheet", [])
        unplotted = [
            one.name for one in story.game.characters(story.world) if one.name not in story.readings
        ]
        if sheets and not (story.readings or unplotted):  # a game that does not list its characters
            unplotted = [one_line(sheets[0].text) or "You"]
        return [
            *(_tag("PC", name, *_traits(name, sheets)) for name in unplotted),
            *filter(None, (_track_tag(row) for sheet in sheets for row in sheet.rows)),
            *map(_cast_tag, self._untagged.values()),
            *(_tag("Thread", one.text, "Open" if one.open else "Closed") for one in threads),
        ]


def _traits(name: str, sheets: list[Event]) -> list[str]:
    own = next((sheet.rows for sheet in sheets if name in sheet.text), [])
    return [" ".join(cells(row)) for row in own]


def _cast_tag(one: Person | Place) -> str:
    return (
        _tag("N", one.name, one.role) if isinstance(one, Person) else _tag("L", one.name, one.about)
    )


def _tag(kind: str, *parts: str) -> str:
    return f"[{kind}:{'|'.join(map(_tag_text, filter(None, parts)))}]"


def _tag_text(text: str) -> str:
    return _safe_text(text.translate(str.maketrans("[]|", "()/")))


def _safe_text(text: str) -> str:
    return _NOTATION.sub(JOINER, one_line(text))


def _fenced(notation: list[str]) -> str:
    return "\n".join(["```", *notation, "```"]) if notation else ""
