"""A campaign's branch arranged for reading, from which every readable export is made."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from shenk.core import rulings
from shenk.core.events import Event
from shenk.core.keepsake import Knot
from shenk.core.safety import Safety
from shenk.core.scenes import Spotlight
from shenk.core.state import ReadOnlyWorld, State, apply
from shenk.core.story import Person, Place, Thread
from shenk.core.text import clean, keywords, without_bars
from shenk.journal.scenes import JournalScene, in_words, scenes
from shenk.plugins import validation
from shenk.plugins.house_rules import HouseRules
from shenk.saves.history import History

GaugesByCharacter = dict[str, dict[str, int]]


class GaugeValue(NamedTuple):
    """A character's gauges, as a move left them."""

    scene: int
    gauges: Mapping[str, int]


class Tie(NamedTuple):
    one: Knot
    other: Knot
    text: str


class ReadableStory:
    def __init__(
        self,
        name: str,
        house: HouseRules,
        history: History,
        pending: Sequence[Event] = (),
        *,
        secrets: bool = False,
    ) -> None:
        self.name, self.game, self.secrets = name, house.game, secrets
        self.world, self._house, self._history = ReadOnlyWorld(history.state, house), house, history
        self.safety = safety = Safety.of(self.world)
        screened = [
            one._replace(title=safety.mask(one.title), events=[*map(safety.screened, one.events)])
            for one in scenes(history, list(pending))
        ]
        self.scenes = self._abridged(screened)
        for before, scene in pairwise(self.scenes):
            if scene.day and scene.day != before.day:
                scene.events.insert(0, Event("date", f"Played on {in_words(scene.day)}."))

    def _abridged(self, scenes: list[JournalScene]) -> list[JournalScene]:
        return scenes

    @property
    def title(self) -> str:
        return f"{self.game.title}: {self.name}"

    @cached_property
    def knots(self) -> Sequence[Knot]:
        knots = validation.shaped(self.game.keepsake.web, self.world, list[Knot])
        mask = self.safety.mask
        return [
            one._replace(name=mask(one.name), ties={id: mask(tie) for id, tie in one.ties.items()})
            for one in knots
        ]

    @cached_property
    def ties(self) -> list[Tie]:
        knots = {knot.id: knot for knot in self.knots}
        ties = (
            Tie(one, knots[id], _tie_label(one, knots[id], text))
            for one in self.knots
            for id, text in one.ties.items()
            if id in knots and id != one.id
        )
        return list({frozenset((tie.one.id, tie.other.id)): tie for tie in ties}.values())

    @property
    def readings(self) -> dict[str, list[GaugeValue]]:
        """Each character's gauges, recorded whenever they changed or a scene began."""
        return self._readings_and_titles[0]

    @property
    def chapters(self) -> list[tuple[str, list[JournalScene]]]:
        """Scenes grouped by chapter title. What comes before the first scene is left out."""
        titled = zip(self._chapter_titles(), self.scenes[1:], strict=True)
        return [(title, [one for _, one in run]) for title, run in groupby(titled, lambda p: p[0])]

    @property
    def pages(self) -> dict[str, list[Event]]:
        """The appendices that follow the story, by title."""
        world, begun = self.world, len(self.scenes) > 1
        people = [[one.name, one.role] for one in world.all(Person) if not one.secret]
        places = [[one.name, one.about] for one in world.all(Place)]
        threads = [["·", one.text] for one in world.all(Thread) if one.open and not one.secret]
        cast = {"People": people, "Places": places, "Unfinished": threads}
        appendix = self.game.keepsake.appendix
        added = validation.shaped(appendix, world, dict[str, Any])
        pages = {
            "The sheet": validation.events(
                self.game.sheet, self.game.sheet(world) if begun else []
            ),
            **{title: validation.events(appendix, events) for title, events in added.items()},
            "The cast": [Event("view", title, rows) for title, rows in cast.items() if rows],
            "Rulings": [Event("view", "", one.rows) for one in rulings.rulings(world)],
            "Secrets": rulings.secrets(self.game, world) if self.secrets else [],
        }
        screened = self.safety.screened
        return {title: list(map(screened, events)) for title, events in pages.items() if events}

    def _chapter_titles(self) -> Iterator[str]:
        titles = self._readings_and_titles[1]
        last = titles[-1:] or [""]
        yield from [*titles, *last * len(self.scenes)][: len(self.scenes) - 1]

    @cached_property
    def _readings_and_titles(self) -> tuple[dict[str, list[GaugeValue]], list[str]]:
        """Gauge readings and each scene's chapter title, asked of the game after every move."""
        keepsake, state, headings = self.game.keepsake, State(), 0
        readings: dict[str, list[GaugeValue]] = {}
        titles: list[str] = []
        for entry in map(self._history.line, self._history.branch):
            apply(state, entry.patch or entry.amends or [])
            headings += sum(event.kind == "heading" for event in entry.shown)
            if not entry.patch:
                continue
            world = self._house.world(state)
            if headings > len(titles):
                title = validation.shaped(keepsake.chapter, world, str) or "".join(titles[-1:])
                titles += [title] * (headings - len(titles))
            for who, gauges in validation.shaped(keepsake.gauges, world, GaugesByCharacter).items():
                reading = GaugeValue(world.one(Spotlight).scene, gauges)
                if [reading] != readings.setdefault(who, [])[-1:]:
                    readings[who].append(reading)
        return readings, titles


def _tie_label(one: Knot, other: Knot, text: str) -> str:
    """A tie's text, prefixed with both names if it lacks either, for listing by itself."""
    says = all(keywords(text) & keywords(knot.name) or knot.name in text for knot in (one, other))
    return text if says else f"{one.name} – {other.name}: {text}".removesuffix(": ")


def lines(text: str) -> list[str]:
    """The non-blank lines of a text, stripped and without terminal control characters."""
    return list(filter(None, map(str.strip, clean(text).splitlines())))


def one_line(text: str) -> str:
    return " ".join(lines(text))


def cells(row: Sequence[str]) -> list[str]:
    """A row's cells without blanks or bullets. A bar is kept only if it has no number."""
    said = [one_line(cell) for cell in without_bars(row) if not re.fullmatch(r"[\s·─█░]*", cell)]
    if said[1:] and (limit := re.match(r"of \d+\b:? ?", said[1])):  # as in `7`, a bar, `of 10`
        said[:2] = f"{said[0]} {limit[0].rstrip(': ')}", said[1][limit.end() :]
    return list(filter(None, said))
