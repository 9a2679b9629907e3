"""Fitting what is known into a prompt.

A server reuses its work on any prefix that it has seen. So every kind of call starts with the same
background, which only grows at its end, and whatever changes comes last. The background is cut
back rarely, in one large step, and made afresh as soon as anything in it is untrue.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from shenk import Event, Illegal, Ruling, Style, mentioned
from shenk_llm import lore
from shenk_llm.knowledge import Item, Knowledge
from shenk_llm.prompting import Prompt, clip, tokens
from shenk_llm.recall import Query, cached_sentences

if TYPE_CHECKING:
    from shenk_llm.templates import Templates

SHARES = {
    "premise": 0.15,
    "lore": 0.12,
    "facts": 0.12,
    "erased facts": 0.03,
    "names": 0.06,
    "summaries": 0.11,
    "the player's words": 0.09,
    "sheet": 0.18,
    "story": 0.18,
    "erased story": 0.05,
    "recalled facts": 0.06,
    "recalled names": 0.02,
    "threads": 0.03,
    "older passages": 0.03,
    "recalled lore": 0.15,
}
"""The most that each part may take of the budget. The story grows into all that they leave."""
MOST_NEW_FACTS, MOST_SAID = 10, 12
LARGE_BUDGET = 5600  # tokens


class TooLong(Illegal):
    """A prompt is over the budget even with none of the story in it."""

    def __init__(self, size: int) -> None:
        super().__init__(f"That needs a prompt of {size:,} tokens.")
        self.size = size


@dataclass
class PromptParts:
    """A snapshot of the background's contents, and the facts that have come up since."""

    parts: dict[str, list[str]]
    facts: set[Item]  # all that were true, whether or not there was room
    given: list[Item]  # the premise and the lore
    characters: list[str]
    changed_at: int
    start: int = 0  # the index in the past at which its story starts
    sheet: list[str] = field(default_factory=list)
    statistics: list[str] = field(default_factory=list)  # the numbers left off the sheet
    past_at_sheet: Sequence[Event] = ()  # the past as it was when the sheet was taken
    new_facts: list[tuple[int, str]] = field(default_factory=list)


class Memory:
    def __init__(self, most: int) -> None:
        self.most = most
        # A large budget keeps a fifth for secrets, so that the story is not cut back to fit them.
        self.budget = max(min(most, LARGE_BUDGET), most * 4 // 5)
        self.last: Prompt | None = None  # for /context, and so without the author's secrets
        self.left_out: dict[str, list[str]] = {}
        self._snapshot: PromptParts | None = None
        self._room = 0.0

    @cached_property
    def templates(self) -> "Templates":
        from shenk_llm.templates import Templates  # lazy, as Jinja is slow to import

        return Templates()

    def prompt(self, known: Knowledge, template: str, cue: str, **values: Any) -> Prompt:
        """Build a prompt: the background, what is relevant to the player and `cue`, the task."""
        values |= {"game": known.game, "style": Style.of(known.world), "safety": known.safety}
        rulings = "\n".join(known.allowed(one.text) for one in reversed(known.world.all(Ruling)))
        values["rulings"] = clip(rulings, self.budget / 10).splitlines()
        task = self.templates.render(template, **values)
        opening = self.templates.opening(advising=template == "oracle", **values)
        if template == "oracle" and not known.past:  # there is no campaign to remember
            return opening._replace(task=task)
        truth = values.get("truth", ())
        limit = min(self.most, self.budget + tokens("\n".join(truth)))
        # First as it stands, then with less story, and then with less of everything.
        for step, scale in enumerate((1, 1, 1, 0.6, 0.3, 0)):
            self._room, self.left_out = scale * (self.budget - opening.size), defaultdict(list)
            snapshot = self._update_snapshot(known, afresh=step > 1, cut_back=step > 0)
            background = self._background(known, snapshot)
            recalled = self._recall(known, snapshot, cue)
            parts = [
                self.templates.render("background", **values, **background),
                self.templates.render("recalled", **values, **recalled),
                task,
            ]
            prompt = opening._replace(task="\n\n".join(filter(None, parts)), shared=len(parts[0]))
            if prompt.size <= limit:
                shown = prompt.task
                for secret in (*values.get("promised", ()), *values.get("secrets", ()), *truth):
                    shown = shown.replace(secret, "(not shown here)")
                self.last = prompt._replace(task=shown)
                return prompt
        raise TooLong(prompt.size)

    def _update_snapshot(self, known: Knowledge, *, afresh: bool, cut_back: bool) -> PromptParts:
        current = {
            "premise": known.premise,
            "lore": [Item(text) for text in lore.constant(known)],
            "facts": known.facts,
            "erased facts": known.erased,
            "names": known.names,
        }
        snapshot = self._snapshot
        if afresh or not snapshot or not _is_still_valid(snapshot, known, current, cut_back):
            snapshot, cut_back = self._new_snapshot(known, current), True
        if cut_back:
            snapshot.start, snapshot.past_at_sheet = self._story_start(known), known.past
        if cut_back or not snapshot.statistics:  # a game has none until its first scene
            snapshot.sheet, snapshot.statistics = self._fit("sheet", known.sheet), known.statistics
        new = [item for item in known.facts if item not in snapshot.facts]
        snapshot.new_facts += [(len(known.past), item.text) for item in new]
        snapshot.facts.update(new)
        sent = {*snapshot.sheet, *(text for _, text in snapshot.new_facts)}
        sent.update(*snapshot.parts.values())
        for part, items in current.items():
            self.left_out[part] = [item.text for item in items if item.text not in sent]
        self._snapshot = snapshot
        return snapshot

    def _new_snapshot(self, known: Knowledge, current: dict[str, list[Item]]) -> PromptParts:
        """Fill each part, preferring subjects on the sheet and then the newest, in order."""
        near = [one.id for one in reversed(mentioned("\n".join(known.sheet), known.everyone))]
        nearness = {id: rank for rank, id in enumerate(near, 1)}
        parts = {}
        for part, items in current.items():
            ranked = sorted(items, key=lambda item: nearness.get(item.subject, 0))
            chosen = set(self._fit(part, [item.text for item in reversed(ranked)]))
            parts[part] = list(dict.fromkeys(i.text for i in items if i.text in chosen))
        characters = [one.id for one in known.characters]
        given = [*current["premise"], *current["lore"]]
        return PromptParts(parts, set(known.facts), given, characters, known.changed_at)

    def _story_start(self, known: Knowledge) -> int:
        """The index of the earliest event that fits in the story's share of the budget."""
        start, room = len(known.past), SHARES["story"] * self._room
        while start and (room := room - tokens(self._line(known, start - 1))) >= 0:
            start -= 1
        return start

    def _line(self, known: Knowledge, at: int) -> str:
        return clip(known.line(known.past[at]), SHARES["story"] * self._room / 1.5)

    def _background(self, known: Knowledge, snapshot: PromptParts) -> dict[str, list[str]]:
        story = [(at, 1, self._line(known, at)) for at in range(snapshot.start, len(known.past))]
        erased = [line for at, _, line in story if at < known.changed_at and line]
        erased = self._fit("erased story", erased[::-1])[::-1]
        story = [row for row in story if row[0] >= known.changed_at]
        story += [(at, 0, f"(Now true: {text})") for at, text in snapshot.new_facts]
        latest = int(SHARES["summaries"] * self._room / 30)
        summaries = [pair for pair in islice(known.summaries(snapshot.start), latest) if pair[1]]
        chosen = self._fit("summaries", [text for _, text in summaries])
        summaries = [pair for pair in reversed(summaries) if pair[1] in chosen]
        first = summaries[0][0] if summaries else snapshot.start
        self.left_out["summaries"] = [
            known.past[at].text for at in known.scene_starts if at < first
        ]
        said = self._players_words(known, max(snapshot.start, known.changed_at), erased)
        summaries = sorted([*summaries, *said])
        return {
            **{part.split()[0]: lines for part, lines in snapshot.parts.items()},
            "change": [clip(text, self._room / 30) for text in known.change],
            "before": [*(text for at, text in summaries if at < known.changed_at), *erased],
            "earlier": [text for at, text in summaries if at >= known.changed_at],
            "sheet": [line for line in map(known.allowed, snapshot.sheet) if line],
            "story": [line for *_, line in sorted(story, key=lambda row: row[:2]) if line],
        }

    def _players_words(
        self, known: Knowledge, end: int, given: Sequence[str]
    ) -> list[tuple[int, str]]:
        """The player's latest lines before `end`, kept because the plot should build on them."""
        places = (at for at in reversed(range(end)) if known.is_players_line(at))
        lines = {clip(known.line(known.past[at]), 70): at for at in islice(places, MOST_SAID)}
        chosen = self._fit("the player's words", [one for one in lines if one and one not in given])
        return [(lines[line], line) for line in chosen]

    def _recall(self, known: Knowledge, snapshot: PromptParts, task: str) -> dict[str, Any]:
        cue = Query(known.said, task, known.everyone, known.characters)

        def recalled(part: str, items: Iterable[Item], source: str = "") -> list[str]:
            unsent = set(self.left_out.get(source, ()))
            texts = [i.text for i in cue.ranked(items) if not source or i.text in unsent]
            return self._fit(part, texts)

        older = {
            Item(piece): at
            for at, event in enumerate(known.past[: snapshot.start])
            if event.kind in ("scene", "narration", "player") and event.text != known.said
            if all(reply.kind != "gm" for reply in known.past[at + 1 : at + 2])  # not an aside
            for piece in cached_sentences(event.text)
        }
        # Search old passages by the player's words only, since the task's words match noise.
        query = Query(known.said, "", known.everyone, known.characters)
        passages = {known.still_true(item.text): older[item] for item in query.ranked(older)[:3]}
        chosen = self._fit("older passages", list(filter(None, passages)))
        changed = [line for line in known.sheet if line not in snapshot.sheet]
        threads = [*cue.ranked(known.threads), *reversed(known.threads)]
        return {
            "status": known.game.status(known.world),
            **known.stage,
            "changed": self._fit("sheet", changed, SHARES["sheet"] / 4),
            "facts": recalled("recalled facts", known.facts, "facts"),
            "names": recalled("recalled names", known.names, "names"),
            "threads": self._fit("threads", list(dict.fromkeys(item.text for item in threads))),
            "before": [text for text in chosen if passages[text] < known.changed_at],
            "earlier": [text for text in chosen if passages[text] >= known.changed_at],
            "lore": self._fit("recalled lore", lore.relevant(known, task, cue)),
        }

    def _fit(self, part: str, texts: Sequence[str], share: float = 0) -> list[str]:
        """The texts that fit in the part's share, in order. The rest are noted for /context."""
        chosen, room = [], (share or SHARES[part]) * self._room
        for text in texts:
            if (size := tokens(text) + 1) <= room:
                chosen.append(text)
                room -= size
            else:
                self.left_out[part].append(text)
        return chosen


def _is_still_valid(
    snapshot: PromptParts, known: Knowledge, current: dict[str, list[Item]], cut_back: bool
) -> bool:
    """Whether a snapshot is still true on this branch, and has not too many newer facts."""
    now = {part: {item.text for item in items} for part, items in current.items()}
    appended = len(snapshot.new_facts) if cut_back else 0
    return (
        snapshot.changed_at == known.changed_at
        and known.past[: len(snapshot.past_at_sheet)] == snapshot.past_at_sheet
        and all(now[part].issuperset(lines) for part, lines in snapshot.parts.items())
        and now["facts"].issuperset(item.text for item in snapshot.facts)
        and snapshot.given == [*current["premise"], *current["lore"]]
        and snapshot.characters == [one.id for one in known.characters]
        and len(set(known.facts) - snapshot.facts) + appended <= MOST_NEW_FACTS
    )
