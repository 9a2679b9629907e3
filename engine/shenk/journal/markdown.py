"""Markdown for GitHub and Obsidian: the GM plain, the player in italics, and the rest quoted."""

import re
from collections.abc import Iterable, Iterator

from shenk.core.events import PROSE, Event
from shenk.journal.readable import ReadableStory, cells, lines, one_line
from shenk.journal.scenes import is_story

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$%=&^{}@]|^[-+]|:(?=//|\w+:)|(?<=www)\.")
_NUMBERED = re.compile(r"^\d+(?=[.)](?:\s|$))")


def markdown(story: ReadableStory, *, mechanics: bool) -> str:
    return "\n\n".join(filter(None, _blocks(story, mechanics))) + "\n"


def escaped(line: str) -> str:
    """Escape a line so that none of it is read as Markdown."""
    return _NUMBERED.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", line))


def _blocks(story: ReadableStory, mechanics: bool) -> Iterator[str]:
    yield f"# {escaped(one_line(story.title))}"
    for scene in story.scenes:
        yield scene.title and f"## {escaped(one_line(scene.title))}"
        for event in scene.events:
            yield from _story_blocks(event) if mechanics or is_story(event) else ()
    for title, events in story.pages.items():
        yield f"## {escaped(one_line(title))}"
        for event in events:
            yield from _appendix_blocks(event)
    if story.ties:
        yield f"## {escaped(one_line(story.game.keepsake.web_title))}"
        yield "\n".join(_mermaid(story))
        yield "\n".join(f"- {escaped(one_line(tie.text))}" for tie in story.ties)


def _story_blocks(event: Event) -> Iterable[str]:
    text = list(map(escaped, lines(event.text)))
    if event.kind in (*PROSE, "premise"):
        return text
    if event.kind == "player":
        return (f"*{line}*" for line in text)
    if event.kind == "reshape":
        return (f"### {line}" for line in text)
    if event.rows:
        text[:1] = [f"**{line}**" for line in text[:1]]
    lead = {"note": "Note: ", "oracle": "Oracle: "}.get(event.kind, "")
    quoted = filter(None, (*text, *map(_row, event.rows)))
    return ["> " + lead + "  \n> ".join(quoted)]


def _appendix_blocks(event: Event) -> Iterator[str]:
    title, *more = list(map(escaped, lines(event.text))) or [""]
    yield f"### {title}" if title and event.rows else title
    yield from more
    leads = ("  \n  " if row[:1] == ["now"] else "\n- " for row in event.rows)
    rows = zip(leads, map(_row, event.rows), strict=True)
    yield "".join(lead + row for lead, row in rows if row).strip()


def _row(row: list[str]) -> str:
    head, *rest = list(map(escaped, cells(row))) or [""]
    if rest and head in ("was", "how", "now"):
        return {"was": "~~{}~~", "how": "*{}*", "now": "{}"}[head].format(" ".join(rest))
    return f"{head}: {' · '.join(rest)}" if rest else head


def _mermaid(story: ReadableStory) -> Iterator[str]:
    """The web as a Mermaid graph. Punctuation in labels is escaped as numeric entities."""
    numbers = {knot.id: number for number, knot in enumerate(story.knots)}
    yield "```mermaid\ngraph TD"
    for knot in story.knots:
        label = re.sub(
            r"(?![ ,.'-])[\W_]|^-|(?<=\d)\.", lambda sign: f"#{ord(sign[0])};", one_line(knot.name)
        )
        yield f'  k{numbers[knot.id]}["{label}"]'
    for tie in story.ties:
        yield f"  k{numbers[tie.one.id]} --- k{numbers[tie.other.id]}"
    yield "```"
