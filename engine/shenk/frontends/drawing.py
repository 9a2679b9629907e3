"""Events on a screen. Text is only ever given to rich as `Text`, so none of it is markup."""

import re

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from shenk.campaign.loop import Audience
from shenk.core.events import Event
from shenk.core.text import clean

WIDEST = 100
PROSE = ("scene", "narration")
# Only bold, dim and the terminal's own palette, so that light and dark themes both work.
STYLES = {
    "aside": "dim",
    "rule": "dim italic",
    "note": "italic",
    "player": "italic",
    "stakes": "bold",
    "result": "bold",
    "view": "bold",
    "timeline": "bold",
    "warning": "magenta",
    "notice": "magenta",
    "error": "red",
}
LEADS = {"warning": "! ", "error": "! ", "notice": "* ", "note": "Note: ", "rule": "Rule. "}
ROW_STYLES = {"was": "dim"}
RUNS_ON = ("result", "rule", "aside", "warning", "notice", "error")
"""Kinds that need no blank line after other mechanics."""


class Screen(Audience):
    """Draws events. `live` is false during a recap, when the player's own words are shown too."""

    def __init__(self) -> None:
        self.live = True
        self._streamed = ""

    def show(self, event: Event) -> None:
        streamed, self._streamed = self._streamed, ""
        if streamed:
            self._end_stream()
        if event.kind in PROSE and event.text == streamed.strip():
            return
        if event.kind != "player" or not self.live:
            rows = [[clean(cell) for cell in row] for row in event.rows]
            self._draw(Event(event.kind, LEADS.get(event.kind, "") + clean(event.text), rows))

    def stream(self, text: str) -> None:
        self._write(clean(text), first=not self._streamed)
        self._streamed += text

    def _draw(self, event: Event) -> None:
        raise NotImplementedError

    def _write(self, text: str, *, first: bool) -> None:
        raise NotImplementedError

    def _end_stream(self) -> None:
        raise NotImplementedError


class PlainScreen(Screen):
    """For screen readers and pipes: no colour, no drawing, no wrapping."""

    def _draw(self, event: Event) -> None:
        rows = ([cell for cell in row if cell not in ("", "·", "─")] for row in event.rows)
        lines = [
            event.text,
            *(f"{head}: {', '.join(rest)}" if rest else head for head, *rest in rows),
        ]
        gap = "\n" if event.kind in ("heading", *PROSE) else ""
        print(gap + spoken("\n".join(filter(None, lines))), flush=True)

    def _write(self, text: str, *, first: bool) -> None:
        print("\n" * first + text, end="", flush=True)

    def _end_stream(self) -> None:
        print()


def spoken(text: str) -> str:
    """Words in place of the signs that a screen reader stumbles on."""
    return text.replace(" → ", " to ").replace(" · ", ", ").replace("−", "-")


class RichScreen(Screen):
    def __init__(self) -> None:
        super().__init__()
        self.console = Console(highlight=False, markup=False, emoji=False)
        self._last = ""
        self._line = ""  # the streamed line so far,
        self._word = ""  # and the word that may still grow

    @property
    def width(self) -> int:
        return max(20, min(self.console.width - 1, WIDEST))

    def gap(self) -> None:
        """One blank line, however often it is asked for."""
        if self._last:
            self.console.print()
        self._last = ""

    def _draw(self, event: Event) -> None:
        kind = event.kind
        continues = kind in RUNS_ON or (
            kind == self._last and (kind == "timeline" or not event.text)
        )
        if not continues or (self._last in PROSE and kind != "aside"):
            self.gap()
        if kind in ("heading", "reshape"):
            mark = "─" if kind == "heading" else "~"
            title = f"{mark * 2} {event.text} "
            self._print(Text(title + mark * (self.width - cell_len(title)), "bold cyan"))
        elif kind == "shenk":
            self._print(Text(event.text, "italic"), (self.width - len(event.text)) // 2)
        elif event.text:
            self._print(
                Text(event.text, STYLES.get(kind, "")), 2 * (kind in ("aside", "rule", "result"))
            )
        if event.rows:
            self._print(_grid(event.rows), 2)
        self._last = kind

    def _print(self, what: Text | Table, indent: int = 0) -> None:
        options = self.console.options.update(width=self.width)
        for line in self.console.render_lines(Padding.indent(what, indent), options, pad=False):
            text = Text.assemble(*((part.text, part.style or "") for part in line))
            text.rstrip()
            self.console.print(text, soft_wrap=True)

    def _write(self, text: str, *, first: bool) -> None:
        """Wrap as the words arrive. The last waits until it is known to be whole."""
        if first:
            self.gap()
        *words, self._word = re.split(r"(?<=\s)", self._word + text)
        for word in words:
            if self._line and cell_len(self._line + word.rstrip()) > self.width:
                word, self._line = f"\n{word}", ""
            self._line = (self._line + word).rpartition("\n")[2]
            self.console.out(word, end="")

    def _end_stream(self) -> None:
        self._write("\n", first=False)
        self._last = "narration"


def _grid(rows: list[list[str]]) -> Table:
    grid = Table.grid(padding=(0, 2, 0, 0))
    for _ in range(max(map(len, rows))):
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*map(Text, row), style=ROW_STYLES.get(row[0]))
    return grid
