"""What every screen does with events, and the plain one."""

import shutil
import sys
from abc import ABC, abstractmethod

from shenk.core.events import PROSE, Event
from shenk.core.text import BAR, clean, without_bars
from shenk.frontends.wrapping import wrap
from shenk.gm.consulting import EventListener

LEADS = {
    "warning": "! ",
    "error": "! ",
    "notice": "* ",
    "note": "Note: ",
    "gm": "GM: ",
    "oracle": "Oracle: ",
    "rule": "Rule. ",
}
SIGNS = {" → ": " to ", " · ": ", ", "−": "-", "↑ ": "up ", "↑": "up ", "↓ ": "down ", "↓": "down "}


class Screen(EventListener, ABC):
    """Draws events. `live` is false during a recap, when the player's own words are shown too."""

    def __init__(self) -> None:
        self.live = True
        self._streamed = ""  # the passage that is on the screen, ahead of its event
        self._writing = False

    def show(self, event: Event) -> None:
        if self._writing:
            self._write("\n", first=False)
            self._writing = False
        if event.kind != "notice":  # which may come between a passage and its event
            streamed, self._streamed = self._streamed.strip(), ""
            if streamed and event.text == streamed:
                return
        if not str(event):  # it was vetoed
            return
        if event.kind != "player" or not self.live:
            rows = [[clean(cell) for cell in row] for row in event.rows]
            self._draw(Event(event.kind, LEADS.get(event.kind, "") + clean(event.text), rows))

    def stream(self, text: str) -> None:
        self._write(clean(text), first=not self._writing)
        self._streamed = self._streamed * self._writing + text
        self._writing = True

    @abstractmethod
    def _draw(self, event: Event) -> None: ...

    @abstractmethod
    def _write(self, text: str, *, first: bool) -> None: ...


class PlainScreen(Screen):
    """For screen readers and pipes: no colour and no drawing."""

    def _draw(self, event: Event) -> None:
        lines = [event.text]
        for row in event.rows:
            head, *rest = [cell for cell in without_bars(row) if cell.strip(f"·─{BAR}")] or [""]
            lines.append(f"{head}: {', '.join(rest)}" if rest else head)
        gap = "\n" if event.kind in ("heading", *PROSE) else ""
        print(gap + spoken("\n".join(filter(None, lines))), flush=True)

    def _write(self, text: str, *, first: bool) -> None:
        print("\n" * first + text, end="", flush=True)


def spoken(text: str) -> str:
    """Words in place of the signs that a screen reader stumbles on. Only a terminal is wrapped."""
    for sign, words in SIGNS.items():
        text = text.replace(sign, words)
    if not sys.stdout.isatty():
        return text
    width = max(20, shutil.get_terminal_size().columns - 1)
    return "\n".join(map(str.rstrip, wrap(text, width)))
