"""What every screen does with events, and the plain one."""

import shutil
import sys
import textwrap
from abc import ABC, abstractmethod

from shenk.campaign.loop import Audience
from shenk.core.events import Event
from shenk.core.text import BAR, clean

PROSE = ("scene", "narration")
LEADS = {"warning": "! ", "error": "! ", "notice": "* ", "note": "Note: ", "rule": "Rule. "}
SIGNS = {" → ": " to ", " · ": ", ", "−": "-", "↑ ": "up ", "↑": "up ", "↓ ": "down ", "↓": "down "}


class Screen(Audience, ABC):
    """Draws events. `live` is false during a recap, when the player's own words are shown too."""

    def __init__(self) -> None:
        self.live = True
        self._streamed = ""

    def show(self, event: Event) -> None:
        streamed, self._streamed = self._streamed, ""
        if streamed:
            self._write("\n", first=False)
        if event.kind in PROSE and event.text == streamed.strip():
            return
        if event.kind != "player" or not self.live:
            rows = [[clean(cell) for cell in row] for row in event.rows]
            self._draw(Event(event.kind, LEADS.get(event.kind, "") + clean(event.text), rows))

    def stream(self, text: str) -> None:
        self._write(clean(text), first=not self._streamed)
        self._streamed += text

    @abstractmethod
    def _draw(self, event: Event) -> None: ...

    @abstractmethod
    def _write(self, text: str, *, first: bool) -> None: ...


class PlainScreen(Screen):
    """For screen readers and pipes: no colour and no drawing."""

    def _draw(self, event: Event) -> None:
        lines = [event.text]
        for row in event.rows:
            head, *rest = [cell for cell in row if cell.strip(f"·─{BAR}")] or [""]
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
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
