"""A branch, read back a scene at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from shenk.core.events import PROSE, Event
from shenk.saves.format import HUMAN, Entry
from shenk.saves.history import History

STORY = (*PROSE, "premise", "player", "note", "oracle", "truth", "reshape", "timeline", "view")
"""The kinds of event that a reader needs. The rest are mechanics."""
OMITTED_KINDS = ("rule", "shenk", "why")


class JournalScene(NamedTuple):
    """What comes before the first heading is scene 0. `line` is the one with the heading."""

    number: int
    title: str
    events: list[Event]
    line: int
    day: str = ""  # the date on which it was played, if known


def is_story(event: Event) -> bool:
    """Whether an event belongs in the story when mechanics are hidden."""
    if event.kind == "stakes":
        return "%" not in event.text
    return event.kind in (*STORY, "reroll", "set", "gm", "date") or (
        event.kind == "aside" and bool(event.rows)
    )


def scenes(history: History, pending: list[Event] | None = None) -> list[JournalScene]:
    """Split the branch at its headings. An unnumbered one keeps the previous scene's number."""
    lines = iter(_heading_lines(history))
    found = [JournalScene(0, "", [], 0)]
    for event in history.shown(pending or []):
        if event.kind == "heading":
            numbered = re.match(r"Scene (\d{1,9})\b", event.text)
            number = int(numbered[1]) if numbered else found[-1].number
            found.append(JournalScene(number, event.text, [], *next(lines, (history.head, ""))))
        elif str(event) and event.kind not in OMITTED_KINDS and not _is_hint(event):
            found[-1].events.append(event)
    return found


def opening(history: History, scene: JournalScene) -> int:
    """The line at which the scene had been framed, and the player had not yet spoken in it."""
    spoken: Iterator[Entry] = (one for one in history.since(scene.line - 1) if one.by == HUMAN)
    first = next(spoken, None)
    return first.parent if first else history.head


def in_words(day: str) -> str:
    """`2026-12-29` as 29 December 2026."""
    with suppress(ValueError):
        return f"{date.fromisoformat(day):%d %B %Y}".lstrip("0")
    return ""


def _heading_lines(history: History) -> list[tuple[int, str]]:
    """The line of each heading, and the date. A scene is dated by its first answer."""
    found, day, is_answered = list[tuple[int, str]](), "", True
    for entry in map(history.line, history.branch):
        day = entry.day or day
        if entry.by == HUMAN and not is_answered:
            found[-1], is_answered = (found[-1][0], day), True
        for _ in (event for event in entry.shown if event.kind == "heading"):
            found.append((entry.id, day))
            is_answered = False
    return found


def _is_hint(event: Event) -> bool:
    return event.kind == "aside" and event.text.startswith("/")
