"""One HTML page that needs nothing else: no script, and nothing fetched."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from shenk.core.events import PROSE, Event
from shenk.core.text import plural
from shenk.journal import drawings
from shenk.journal.readable import ReadableStory, cells, lines, one_line
from shenk.journal.scenes import is_story


def page(book: ReadableStory, *, mechanics: bool) -> str:
    """The mechanics are always there, behind a switch. `mechanics` is how it starts."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"lines": lines, "line": one_line, "rows": _rows, "role": _role}
    groups: dict[str, list[str]] = {}
    for knot in sorted(book.knots, key=lambda knot: not knot.group):
        groups.setdefault(knot.group, []).append(knot.name)
    return templates.get_template("page.html").render(
        book=book,
        length=plural(book.scenes[-1].number, "scene"),
        mechanics=mechanics,
        chapters=book.chapters,
        pages=book.pages,
        plots={who: drawings.plots(readings) for who, readings in book.readings.items()},
        groups=groups,
        colours={group: number % 6 if group else "" for number, group in enumerate(groups)},
        net=drawings.net(book.knots, book.ties) if book.ties else None,
        arcs=drawings.arcs(book.knots, book.ties) if book.ties else None,
        BOX=drawings.BOX,
        PLOT=drawings.PLOT,
    )


def _role(event: Event) -> str:
    """Its class in the style sheet."""
    if event.kind in (*PROSE, "premise", "player", "reshape", "timeline", "view"):
        return "prose" if event.kind in PROSE else event.kind
    return "margin" if is_story(event) else "dice"


def _rows(rows: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Each as a label, if it has one, and the rest."""
    filled = filter(None, map(cells, rows))
    return [(head, " · ".join(rest)) if rest else ("", head) for head, *rest in filled]
