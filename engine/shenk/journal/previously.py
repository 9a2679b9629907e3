"""The story so far, cut down to a page for the players to read before they next meet."""

from itertools import groupby
from textwrap import shorten

from shenk.core.events import PROSE, Event
from shenk.core.notes import Summary
from shenk.journal.readable import ReadableStory
from shenk.journal.recap import where
from shenk.journal.scenes import JournalScene, in_words

PASSAGE_LENGTH, SCENE_LENGTH, MOST_PASSAGES = 400, 1600, 10  # lengths are in characters
UNABRIDGED_KINDS = ("truth", "timeline")
MOST_RETOLD = 12  # scenes


class Previously(ReadableStory):
    """A story that retells the last session's scenes, and only names the earlier ones."""

    @property
    def title(self) -> str:
        return f"Previously, in {self.name}"

    def _abridged(self, scenes: list[JournalScene]) -> list[JournalScene]:
        played = scenes[1:]
        latest = [one for one in played if one.day == played[-1].day][-MOST_RETOLD:]
        rows = [
            [in_words(day) or "Earlier", "; ".join(one.title.partition(" · ")[2] for one in run)]
            for day, run in groupby(played[: len(played) - len(latest)], lambda one: one.day)
        ]
        earlier = JournalScene(0, "", [Event("view", "Earlier", rows)] if rows else [], 0)
        retold = [one._replace(events=self._summarised(one)) for one in latest]
        for last in retold[-1:]:
            last.events.extend(Event("view", one.text) for one in where(self.game, self.world))
        return [earlier, *retold]

    def _summarised(self, scene: JournalScene) -> list[Event]:
        """A scene's summary, or else the start of each passage. Truths and timelines stay whole."""
        passages = [event for event in scene.events if event.kind in (*PROSE, "player")]
        passages = passages[:1] + passages[1:][1 - MOST_PASSAGES :]
        share = min(PASSAGE_LENGTH, SCENE_LENGTH // max(1, len(passages)))
        kept = [
            Event(event.kind, shorten(event.text, share, placeholder="…"))
            if event in passages
            else event
            for event in scene.events
            if event in passages or event.kind in UNABRIDGED_KINDS
        ]
        if summary := self.world.find(Summary, str(scene.number)):
            told = self.safety.screened(Event("narration", summary.text))
            return [told, *(event for event in kept if event.kind in UNABRIDGED_KINDS)]
        return kept

    @property
    def chapters(self) -> list[tuple[str, list[JournalScene]]]:
        return [("Last time", self.scenes[1:])] if self.scenes[1:] else []

    @property
    def pages(self) -> dict[str, list[Event]]:
        wanted = ("The sheet", "The cast", "Rulings")
        return {title: events for title, events in super().pages.items() if title in wanted}
