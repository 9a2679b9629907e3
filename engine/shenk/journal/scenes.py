"""A branch, read back a scene at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shenk.core.events import PROSE, Event
from shenk.saves.format import HUMAN, Entry
from shenk.saves.history import History

STORY = (*PROSE, "premise", "player", "note", "oracle", "truth", "reshape", "timeline", "view")
"""The kinds of event that a reader needs. The rest are mechanics."""
PASSING = ("rule", "shenk", "why")


class Scene(NamedTuple):
    """What comes before the first heading is scene 0. `line` is the one that holds the heading."""

    number: int
    title: str
    events: list[Event]
    line: int


def is_story(event: Event) -> bool:
    """Stakes count unless they are odds, an aside if it is a list, and a reroll is owned up to."""
    if event.kind == "stakes":
        return "%" not in event.text
    return event.kind in (*STORY, "reroll") or (event.kind == "aside" and bool(event.rows))


def scenes(history: History, pending: list[Event] | None = None) -> list[Scene]:
    """A heading with no number, such as an epilogue's, has that of the scene before it."""
    lines = iter([*_headed(history)])
    found = [Scene(0, "", [], 0)]
    for event in history.shown(pending or []):
        if event.kind == "heading":
            numbered = re.match(r"Scene (\d{1,9})\b", event.text)
            number = int(numbered[1]) if numbered else found[-1].number
            found.append(Scene(number, event.text, [], next(lines, history.head)))
        elif str(event) and event.kind not in PASSING and not _is_hint(event):
            found[-1].events.append(event)
    return found


def opening(history: History, scene: Scene) -> int:
    """The line at which the scene had been framed, and the player had not yet spoken in it."""
    spoken: Iterator[Entry] = (one for one in history.since(scene.line - 1) if one.by == HUMAN)
    first = next(spoken, None)
    return first.parent if first else history.head


def _headed(history: History) -> Iterator[int]:
    for entry in map(history.line, history.branch):
        yield from (entry.id for event in entry.shown if event.kind == "heading")


def _is_hint(event: Event) -> bool:
    return event.kind == "aside" and event.text.startswith("/")
