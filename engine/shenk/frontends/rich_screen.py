"""Events laid out for a terminal. Nothing here reads markup, so text stays text."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, takewhile, zip_longest

from rich.cells import cell_len, set_cell_size

from shenk.core.events import PROSE, Event
from shenk.core.text import clean
from shenk.frontends.screen import Screen
from shenk.frontends.wrapping import wrap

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
CODES = {"bold": "1", "dim": "2", "italic": "3"}
COLOURS = {"red": "31", "magenta": "35", "cyan": "36"}
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
ERASE = "\r\x1b[J"  # this row, and all below it
INDENTED = ("result", "rule", "aside")
BANNERS = {"heading": "─", "reshape": "~"}


class RichScreen(Screen):
    """It prints its own lines, because importing rich's console would hold up the first prompt."""

    def __init__(self) -> None:
        super().__init__()
        self._codes = CODES if os.environ.get("NO_COLOR") else CODES | COLOURS
        if os.environ.get("TERM") == "dumb":
            self._codes = {}
        self._last = ""  # the kind of event above, or nothing after a blank line
        self._line = ""  # the streamed line that may still grow
        self._was_noted = False
        self._status, self._drawing = "", threading.Lock()  # the spinner's, which has a thread
        self.noted: list[str] | None = None  # if a list, the record's new lines go there, undrawn

    @property
    def columns(self) -> int:
        return shutil.get_terminal_size().columns

    @property
    def width(self) -> int:
        return max(20, min(self.columns - 1, WIDEST))

    def gap(self) -> None:
        """One blank line, however often it is asked for."""
        if self._last:
            self._print("")
        self._last = ""

    @contextmanager
    def waiting(self, name: str, doing: str) -> Iterator[None]:
        """A spinner, under the line that is being written."""
        began, over = time.monotonic(), threading.Event()

        def spin() -> None:
            for mark in takewhile(lambda _: not over.wait(0.1), cycle(SPINNER)):
                words = f"{doing} · {time.monotonic() - began:.0f} s · Ctrl-C stops it · {name}"
                with self._drawing:
                    self._status = set_cell_size(f"{mark} {clean(words)}", self.width).rstrip()
                    self._redraw("")

        spinner = threading.Thread(target=spin, daemon=True)
        if self._codes and sys.stdout.isatty():
            spinner.start()
        try:
            with _no_echo():
                yield
        finally:
            over.set()
            if spinner.is_alive():
                spinner.join()
            if self._status:
                self._status = ""
                print(ERASE, end="", flush=True)

    def _redraw(self, finished: str) -> None:
        """Print finished lines, and keep the spinner's two rows under them."""
        if self._status:
            growing = self._line.rstrip()
            finished = f"{ERASE}{finished}{growing}\n\x1b[2m{self._status}\x1b[0m\x1b[A\r"
        print(finished, end="", flush=True)

    def _draw(self, event: Event) -> None:
        kind = event.kind
        # The rule that explains those lines comes straight after the first of them.
        is_record = kind == "noted" or (kind == "rule" and self._was_noted)
        self._was_noted = kind == "noted"
        if is_record and self.live and self.noted is not None:
            self.noted += filter(None, (event.text, *map(" ".join, event.rows)))
            return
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
            cells = map(wrap, row, widths)
            for parts in zip_longest(*cells, fillvalue=""):
                line = " " * indent + "  ".join(map(set_cell_size, parts, widths))
                self._print(line, style or ROW_STYLES.get(row[0], ""))

    def _print(self, line: str, style: str = "") -> None:
        codes = ";".join(filter(None, map(self._codes.get, style.split())))
        with self._drawing:
            self._redraw(
                f"\x1b[{codes}m{line.rstrip()}\x1b[0m\n" if codes else f"{line.rstrip()}\n"
            )

    def _write(self, text: str, *, first: bool) -> None:
        """Wrap as the words arrive. A line is printed once it is full."""
        if first:
            self.gap()
        *paragraphs, rest = (self._line + text).split("\n")
        *full, self._line = wrap(rest, self.width)
        for line in [*(line for one in paragraphs for line in wrap(one, self.width)), *full]:
            self._print(line)
        self._last = "narration"


@contextmanager
def _no_echo() -> Iterator[None]:
    """Keys that are typed ahead would push the spinner out of its place. They still count.

    The terminal is asked to mark a paste, so that its lines reach the next prompt as one answer.
    """
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    marks = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    try:
        print("\x1b[?2004h" if marks else "", end="", flush=True)
        yield
    finally:
        print("\x1b[?2004l" if marks else "", end="", flush=True)
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
