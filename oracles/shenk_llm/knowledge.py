"""Everything that the model may be told, read from the branch in play.

The only secrets here are the author's own promises.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from typing import NamedTuple

from shenk import (
    NOTED,
    Briefing,
    Event,
    Fact,
    Forgotten,
    Named,
    Person,
    Place,
    Premise,
    Present,
    Safety,
    Spotlight,
    Stage,
    Summary,
    Thread,
    is_dead,
    known,
    restates,
    sentences,
)
from shenk_llm.prompting import clip

NARRATED_KINDS = ("scene", "narration", "player", "truth")
PREFIXES = {"heading": "## ", "player": "> ", "oracle": "The oracle: ", "gm": "Out of character: "}
STORY_KINDS = (*NARRATED_KINDS, *PREFIXES)
SUMMARY_TOKENS = 130
MOST_PROMISED = 5


class Item(NamedTuple):
    """One line for a prompt. `noted` means that it was put on the record on purpose."""

    text: str
    subject: str = ""
    noted: bool = False


class Knowledge:
    def __init__(self, briefing: Briefing) -> None:
        self.game, self.world = briefing.game, briefing.world
        self.past = briefing.past
        self.safety = Safety.of(self.world)
        self.everyone = [
            one for one in self.game.everyone(self.world) if not getattr(one, "secret", False)
        ]
        self.characters = self.game.characters(self.world)
        self._forgotten = tuple(one.text for one in self.world.all(Forgotten))
        self._says_forgotten = _restatement_test(self._forgotten)
        self.scene_starts = [  # where each scene starts
            at
            for at, event in enumerate(self.past)
            if event.kind == "heading" and re.match(r"Scene \d+ ·", event.text)
        ]

    @cached_property
    def facts(self) -> list[Item]:
        """The known facts that are not on the sheet, with ids so the author can update them."""
        true = [fact for fact in known(self.world) if fact.text not in self._on_the_sheet]
        return self._items(true, numbered=True)

    @cached_property
    def _on_the_sheet(self) -> set[str]:
        return set(self.sheet)

    @cached_property
    def erased(self) -> list[Item]:
        """The facts that a Change erased, the latest last."""
        skip = {*self._forgotten, *(fact.text for fact in known(self.world))}
        gone = [f for f in self.world.all(Fact) if f.until and not f.secret and f.text not in skip]
        return self._items(sorted(gone, key=lambda fact: fact.until or 0))

    @cached_property
    def names(self) -> list[Item]:
        described: list[tuple[Named, str]]
        described = [(one, one.role) for one in self.everyone if isinstance(one, Person)]
        described += [(one, one.about) for one in self.everyone if isinstance(one, Place)]
        dead = self.world.where(Fact, aspect="end", until=None)
        marks = {fact.subject: " (dead)" for fact in dead}
        return self._allowed_items(
            Item(f"{n.name}{marks.get(n.id, '')}: {about}", n.id, n.id.startswith(NOTED))
            for n, about in described
        )

    @cached_property
    def premise(self) -> list[Item]:
        lines = (line.strip() for line in self.allowed(Premise.of(self.world).text).splitlines())
        return [Item(piece.strip()) for line in lines for piece in sentences(line)]

    @cached_property
    def stage(self) -> dict[str, str]:
        """Where the scene is, and who is there."""
        stage, names = Stage.of(self.world), {one.id: one.name for one in self.everyone}
        there = [names[id] for id in stage.present if id in names and not is_dead(self.world, id)]
        return {"place": self.allowed(stage.place), "present": self.safety.mask(", ".join(there))}

    @cached_property
    def promised(self) -> list[str]:
        """The consequences that the author has set aside for later, the oldest first."""
        scene = self.world.one(Spotlight).scene
        threads = (t for t in self.world.where(Thread, open=True, secret=True) if t.due)
        return [
            f"[{t.id}] {t.text}{' (Due now.)' if t.due <= scene else ''}"
            for t in threads
            if self.allowed(t.text)
        ][-MOST_PROMISED:]

    @cached_property
    def threads(self) -> list[Item]:
        threads = (t for t in self.world.all(Thread) if t.open and not t.secret)
        items = (Item(f"[{t.id}] {t.text}", t.subject, t.id.startswith(NOTED)) for t in threads)
        return self._allowed_items(items)

    @cached_property
    def statistics(self) -> list[str]:
        """The names of the numbers in the status line."""
        return re.findall(r"([A-Z]\w+)[ -]\d", self.game.status(self.world))

    @cached_property
    def sheet(self) -> list[str]:
        """The sheet's lines, without the status line's numbers, so that none is given twice."""
        text = "\n".join(map(str, self.game.sheet(self.world)))
        for name in self.statistics:
            text = re.sub(rf"(?m)^{name} +[\d/]+\b( of \d+:)?", f"{name}:", text)
        lines = text.split("\n")
        kept = (self.allowed(" ".join(re.sub(r"[█░·]", "", line).split())) for line in lines)
        return [line for line in kept if line and not line.endswith((" ?", ":"))]

    @cached_property
    def changed_at(self) -> int:
        """The index in the past of the latest Change. Earlier events may no longer be true."""
        if not (presents := self.world.all(Present)):
            return 0
        scene = presents[-1].scene
        bounds = [0, *self.scene_starts] + [len(self.past)] * (scene + 1)
        start, end = bounds[scene:][:2]
        marks = [at for at in range(start, end) if self.past[at].kind == "reshape"]
        return marks[-1] if len(marks) >= sum(one.scene == scene for one in presents) else end

    @cached_property
    def change(self) -> list[str]:
        """The act that made this present, if one did."""
        names = {one.id: one.short for one in self.everyone}
        latest = self.world.all(Present)[-1:]
        acts = (f"{names.get(p.by, 'Someone')} went back to {p.year}: {p.act}" for p in latest)
        return list(filter(self.allowed, acts))

    @cached_property
    def said(self) -> str:
        """The last thing that a player did in this scene."""
        scene = reversed(range(max(self.scene_starts, default=0), len(self.past)))
        return next((self.past[at].text for at in scene if self.is_players_line(at)), "")

    def allowed(self, text: str) -> str:
        """Remove the sentences that cross a safety line or restate something forgotten."""
        if not (self._forgotten or self.safety.any):
            return text
        return "".join(
            sentence
            for sentence in sentences(text)
            if not (self.safety.crosses(sentence) or self._says_forgotten(sentence))
        ).strip()

    def cleared(self, brief: str) -> str:
        """Remove a brief's clauses that cross a safety line, unless the player wrote them."""
        if not self.safety.any:
            return brief
        parts = (part for one in sentences(brief) for part in re.split(r"(?<=[;:])(?= )", one))
        return "".join(p for p in parts if p.strip() in self.said or not self.safety.crosses(p))

    def still_true(self, text: str) -> str:
        """Filter old text as `allowed` does, and also remove what a Change has since erased."""
        return "".join(filterfalse(self._says_erased, sentences(self.allowed(text)))).strip()

    def line(self, event: Event) -> str:
        """An event as a line of the story, or "" if it is only mechanics."""
        text = " ".join(self.allowed(event.text).split()) if event.kind in STORY_KINDS else ""
        return text and PREFIXES.get(event.kind, "") + text

    def is_players_line(self, at: int) -> bool:
        """Whether the event at `at` is a player's action in the story, rather than an aside."""
        reply = self.past[at + 1 : at + 2]
        return self.past[at].kind == "player" and all(one.kind != "gm" for one in reply)

    def summaries(self, end: int) -> Iterator[tuple[int, str]]:
        """Where each scene before `end` starts, and what happened in it, the latest first."""
        for number, start in reversed(list(enumerate(self.scene_starts, 1))):
            if start >= end:
                continue
            if start < self.changed_at < end:  # a Change splits a scene in two
                yield self.changed_at, self._summary(start, self.past[self.changed_at : end])
                end = self.changed_at
            written = self.world.find(Summary, str(number))
            yield start, self._summary(start, self.past[start:end], written)
            end = start

    def _summary(self, start: int, events: Sequence[Event], written: Summary | None = None) -> str:
        """The model's summary of a scene, or else how the scene opened and ended."""
        told = [e.text for e in events if e.kind in NARRATED_KINDS and e.text]
        opening = next((e.text for e in events if e.kind == "scene"), "")
        parts = dict.fromkeys([opening, *told[-1:]])
        gist = " ".join(clip(self.still_true(part), SUMMARY_TOKENS / 2) for part in parts)
        text = clip(self.still_true(written.text), SUMMARY_TOKENS) if written else gist
        return text.strip() and " ".join(f"{self.allowed(self.past[start].text)}: {text}".split())

    @cached_property
    def _says_erased(self) -> Callable[[str], bool]:
        return _restatement_test(tuple(item.text for item in self.erased))

    def _allowed_items(self, items: Iterable[Item]) -> list[Item]:
        """Drop items that cross a line, and noted ones that a Change erased (no rule does)."""
        clear = (item for item in items if not self.safety.crosses(item.text))
        return [item for item in clear if not (item.noted and self._says_erased(item.text))]

    def _items(self, facts: Sequence[Fact], *, numbered: bool = False) -> list[Item]:
        names = {one.id: one.short for one in self.everyone}

        def item(fact: Fact) -> Item:
            claimed = fact.by in names and re.search(r"\b(I|[Mm]y|me)\b", fact.text)
            text = f"{names[fact.by]} says: {fact.text}" if claimed else fact.text
            text = f"[{fact.id}] {text}" if numbered else text
            return Item(text, fact.subject, fact.aspect == NOTED)

        return [item(fact) for fact in facts if not self.safety.crosses(fact.text)]


@lru_cache(maxsize=4)
def _restatement_test(statements: tuple[str, ...]) -> Callable[[str], bool]:
    """A cached test of whether a sentence restates any of these statements."""
    return cache(lambda sentence: any(restates(sentence, one) for one in statements))
