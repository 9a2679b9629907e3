"""The HTML export: one self-contained page, with no script and nothing fetched."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from shenk.core.events import PROSE, Event
from shenk.core.text import plural
from shenk.journal import drawings
from shenk.journal.readable import ReadableStory, cells, lines, one_line
from shenk.journal.scenes import is_story


def page(story: ReadableStory, *, mechanics: bool) -> str:
    """Render the page. Mechanics are always included, and `mechanics` shows them at first."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"lines": lines, "line": one_line, "rows": _rows, "role": _css_class}
    groups: dict[str, list[str]] = {}
    for knot in sorted(story.knots, key=lambda knot: not knot.group):
        groups.setdefault(knot.group, []).append(knot.name)
    return templates.get_template("page.html").render(
        book=story,
        length=plural(story.scenes[-1].number, "scene"),
        mechanics=mechanics,
        chapters=story.chapters,
        pages=story.pages,
        plots={who: drawings.plots(readings) for who, readings in story.readings.items()},
        groups=groups,
        colours={group: number % 6 if group else "" for number, group in enumerate(groups)},
        net=drawings.net(story.knots, story.ties) if story.ties else None,
        arcs=drawings.arcs(story.knots, story.ties) if story.ties else None,
        BOX=drawings.BOX,
        PLOT=drawings.PLOT,
    )


def _css_class(event: Event) -> str:
    if event.kind in (*PROSE, "premise", "player", "reshape", "timeline", "view"):
        return "prose" if event.kind in PROSE else event.kind
    return "margin" if is_story(event) else "dice"


def _rows(rows: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Each non-empty row as its label, which may be "", and the rest of its cells."""
    filled = filter(None, map(cells, rows))
    return [(head, " · ".join(rest)) if rest else ("", head) for head, *rest in filled]
