"""Asking a GM for a decision, with streaming, and falling back to the draft on failure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from shenk.core.decisions import Decision
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.notes import Note
from shenk.core.prose import Passage
from shenk.core.state import World
from shenk.core.text import clean
from shenk.gm.seats import Answer, Briefing, GameMaster
from shenk.saves.format import TABLES

MOST_NOTES = 12
CARRIES_ON = "The table GM carries on."


class EventListener:
    """Receives what play shows. This base class discards it; front ends override it."""

    _has_waited = False

    def show(self, event: Event) -> None:
        """Show an event, which has already been saved."""

    def stream(self, text: str) -> None:
        """Show part of the GM's prose as it arrives. The whole follows as an event."""

    @contextmanager
    def waiting(self, name: str, doing: str) -> Iterator[None]:
        """Indicate that the GM is working, for the duration of the block."""
        if not self._has_waited:
            self._has_waited = True
            self.show(Event("aside", f"Waiting for {name}. Ctrl-C stops it."))
        yield


class StrictListener(EventListener):
    """Raises if the GM fails, so that tests and simulations do not fall back to the tables."""

    def show(self, event: Event) -> None:
        if event.kind == "notice" and event.text.endswith(CARRIES_ON):
            raise ShenkError(event.text.removesuffix(CARRIES_ON).strip())


class NoticeListener(EventListener):
    """Forwards only notices and the waiting indicator to another listener."""

    def __init__(self, listener: EventListener) -> None:
        self._inner = listener

    def show(self, event: Event) -> None:
        if event.kind == "notice":
            self._inner.show(event)

    @contextmanager
    def waiting(self, name: str, doing: str) -> Iterator[None]:
        with self._inner.waiting(name, doing):
            yield


def consult(
    gm: GameMaster,
    decision: Decision[Any],
    game: Game,
    world: World,
    past: Sequence[Event],
    listener: EventListener,
) -> tuple[Answer, ShenkError | None]:
    """Ask the GM. Returns the answer and any error; prose streamed before an error is kept."""
    told: list[str] = []
    notes: list[Note] = []

    def stream(text: str) -> None:
        told.append(text)
        listener.stream(text)

    briefing = Briefing(game=game, world=world, past=past, stream=stream, note=notes.append)
    doing = "Telling it" if isinstance(decision, Passage) else "Deciding what happens"
    try:
        with faults(), listener.waiting(gm.name, doing):
            if (given := gm.answer(decision, briefing)) is None:
                raise Illegal(f"The GM {gm.name} returned no answer to {decision.key}.")
            value = decision.accept(given)
        aside = clean("".join(told)).strip()
        if isinstance(decision, Passage) and aside.endswith(value):
            value, aside = aside, ""
        elif isinstance(value, str) and " ".join(aside.split()) in " ".join(value.split()):
            aside = ""
        return Answer(value, gm.name, notes[:MOST_NOTES], aside), None
    except ShenkError as error:
        failure = error
    except KeyboardInterrupt:
        failure = ShenkError("Stopped.")
    if not ("".join(told).strip() and isinstance(decision, Passage)):
        return Answer(decision.suggestion, TABLES), failure
    if not decision.improvise:  # or a clue in the draft might never be told
        stream(f"\n\n{decision.suggestion}")
    return Answer("".join(told), gm.name), failure
