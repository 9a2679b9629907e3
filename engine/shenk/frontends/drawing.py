"""Events laid out for a terminal. Nothing here reads markup, so text stays text."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from shenk.core.events import PROSE, Event
from shenk.core.text import clean
from shenk.frontends.screen import Screen

WIDEST = 100
# Only bold, dim and the terminal's own palette, so that light and dark themes both work.
STYLES = {
    "aside": "dim",
    "noted": "dim",
    "rule": "dim italic",
    "note": "italic",
    "player": "italic",
    "said": "italic",
    "reroll": "magenta",
    "stakes": "bold",
    "result": "bold",
    "view": "bold",
    "timeline": "bold",
    "warning": "magenta",
    "notice": "magenta",
    "house": "magenta",
    "error": "red",
}
ROW_STYLES = {"was": "dim", "how": "italic"}
INDENTED = ("result", "rule", "aside")
BANNERS = {"heading": "─", "reshape": "~"}


class RichScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.console = Console(highlight=False, markup=False, emoji=False)
        self._last = ""  # the kind of event above, or nothing after a blank line
        self._line = ""  # the streamed line that may still grow

    @property
    def width(self) -> int:
        return max(20, min(self.console.width - 1, WIDEST))

    def gap(self) -> None:
        """One blank line, however often it is asked for."""
        if self._last:
            self.console.print()
        self._last = ""

    @contextmanager
    def waiting(self, name: str) -> Iterator[None]:
        """A spinner, under the line that is being written."""
        spinner, began = Spinner("dots", style="dim"), time.monotonic()

        def frame() -> Group:
            words = f"{time.monotonic() - began:.0f} s · Ctrl-C takes the draft · {clean(name)}"
            spinner.text = Text(set_cell_size(words, self.width - 4).rstrip(), "dim")
            return Group(*[Text(self._line)] * bool(self._line), spinner)

        live = Live(console=self.console, get_renderable=frame, transient=True)
        with _no_echo(), live:
            yield

    def _draw(self, event: Event) -> None:
        kind = event.kind
        if not self._runs_on(event):
            self.gap()
        if kind in BANNERS:
            title = f"{BANNERS[kind] * 2} {event.text} "
            self._grid([[title + BANNERS[kind] * (self.width - cell_len(title))]], 0, "bold cyan")
        elif kind == "shenk":
            self._grid([[event.text]], (self.width - len(event.text)) // 2, "italic")
        elif event.text:
            self._grid([[event.text]], 2 * (kind in INDENTED), STYLES.get(kind, ""))
        if event.rows:
            self._grid(event.rows, 2)
        self._last = kind

    def _runs_on(self, event: Event) -> bool:
        """Whether it belongs with what was drawn last, and needs no blank line."""
        if event.kind == "answer":
            return self._last in ("question", "answer", "error")
        if self._last in PROSE:
            return event.kind in ("aside", "noted")
        continues = event.kind == self._last and not event.text
        return continues or event.kind in (*INDENTED, "warning", "notice", "error")

    def _grid(self, rows: list[list[str]], indent: int, style: str = "") -> None:
        """Columns as wide as they need to be. When that is too wide, the widest wraps."""
        widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
        if len(widths) > 3 and sum(widths) + 2 * len(widths) > self.width:
            # Several columns wrapping side by side would be unreadable.
            rows = [[head, "  ".join(filter(None, rest))] for head, *rest in rows]
            widths = [widths[0], self.width]
        widths = [max(1, min(width, self.width)) for width in widths]
        while sum(widths) + 2 * (len(widths) - 1) + indent > self.width:
            widths[widths.index(max(widths))] -= 1
        for row in rows:
            cells = map(self._wrap, row, widths)
            for parts in zip_longest(*cells, fillvalue=""):
                line = " " * indent + "  ".join(map(set_cell_size, parts, widths))
                self.console.out(line.rstrip(), style=style or ROW_STYLES.get(row[0]))

    def _wrap(self, text: str, width: int) -> list[str]:
        return [line.plain for line in Text(text).wrap(self.console, width)]

    def _write(self, text: str, *, first: bool) -> None:
        """Wrap as the words arrive. A line is printed once it is full."""
        if first:
            self.gap()
        *paragraphs, rest = (self._line + text).split("\n")
        *full, self._line = self._wrap(rest, self.width)
        for line in [*(line for one in paragraphs for line in self._wrap(one, self.width)), *full]:
            self.console.out(line.rstrip())
        self._last = "narration"


@contextmanager
def _no_echo() -> Iterator[None]:
    """Keys that are typed ahead would push the spinner out of its place. They still count."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
