"""Events on a screen. Nothing here reads markup, so text stays text."""

import re
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.console import Console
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
INDENTED = ("result", "rule", "aside")
BANNERS = {"heading": "─", "reshape": "~"}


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
        if not self._runs_on(event):
            self.gap()
        if kind in BANNERS:
            title = f"{BANNERS[kind] * 2} {event.text} "
            self._grid([[title + BANNERS[kind] * (self.width - cell_len(title))]], 0, "bold cyan")
        elif kind == "shenk":
            self._grid([[event.text]], (self.width - len(event.text)) // 2, "italic")
        elif event.text:
            self._grid([[event.text]], 2 * (kind in INDENTED), STYLES.get(kind, ""))
        self._grid(event.rows, 2)
        self._last = kind

    def _runs_on(self, event: Event) -> bool:
        """Whether it belongs with what was drawn last, and needs no blank line."""
        if event.kind == "answer":
            return self._last in ("question", "answer", "error")
        if self._last in PROSE:
            return event.kind == "aside"
        again = event.kind == self._last and (event.kind == "timeline" or not event.text)
        return again or event.kind in (*INDENTED, "warning", "notice", "error")

    def _grid(self, rows: list[list[str]], indent: int, style: str = "") -> None:
        """Columns as wide as they need to be. When that is too wide, the widest wraps."""
        widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
        widths = [min(width, self.width) for width in widths]
        while (
            widths and sum(widths) + 2 * len(widths) - 2 + indent > self.width and max(widths) > 4
        ):
            widths[widths.index(max(widths))] -= 1
        for row in rows:
            cells = (
                Text(cell).wrap(self.console, width or 1)
                for cell, width in zip(row, widths, strict=False)
            )
            for parts in zip_longest(*cells, fillvalue=Text()):
                padded = (
                    set_cell_size(part.plain, width)
                    for part, width in zip(parts, widths, strict=False)
                )
                line = (" " * indent + "  ".join(padded)).rstrip()
                self.console.out(line, style=style or ROW_STYLES.get(row[0]))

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
