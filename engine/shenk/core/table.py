"""The table: everything a move may do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, Protocol, TypeVar, cast

import msgspec

from shenk.core.amounts import Faces
from shenk.core.choices import YES_NO, Choice
from shenk.core.decisions import DICE, DRAFT, GM, PLAYER, Decision
from shenk.core.dice import Pool, Roll, keyed
from shenk.core.events import Event, Rule
from shenk.core.house import House
from shenk.core.prose import SKIP, Outcome, Passage
from shenk.core.rerolls import Rerolls
from shenk.core.safety import Safety
from shenk.core.state import Record, State, World

T = TypeVar("T")
Row = Mapping[str, str]
DRAWN = "_drawn"
"""The collection in which `shenk_draw` records the rows already drawn."""


class StockRow(dict[str, str]):
    """A row of a built-in table. Rows of any other type are the player's, and a model sees them."""


class Due(msgspec.Struct):
    """A move that will run without being chosen."""

    move: str
    text: str = ""


class Flow(Record):
    """The turn loop's state between moves: what is due, what has been taught, and any ending."""

    collection = "_flow"
    due: list[Due] = []
    closed: int = 0
    rolled: dict[str, int] = {}  # how many moves of each kind have closed with a roll
    taught: list[str] = []
    ending: str | None = None


class Host(Protocol):
    """What a table needs from whoever runs it."""

    def answer(self, decision: Decision[T], table: "Table") -> T: ...
    def show(self, event: Event) -> None: ...
    def draw(self, table: "Table", name: str, slots: Mapping[str, str], scope: str) -> Row: ...


class _SilentHost:
    """The host of a scratch table, which shows nothing and asks nobody."""

    def __init__(self, host: Host) -> None:
        self.draw = host.draw

    def answer(self, decision: Decision[T], table: "Table") -> T:
        return decision.suggestion

    def show(self, event: Event) -> None:
        pass


class Table(World):
    """What a move plays on: the state, the seats, the dice and the random tables.

    A move is run again from its start after every answer, so it must use nothing else: no
    clock, no global state, no other source of chance.
    """

    def __init__(self, state: State, seed: int, host: Host, house: House | None = None) -> None:
        super().__init__(state, house)
        self._seed, self._host = seed, host
        self._move_name = ""
        self._roll_counts: Counter[str] = Counter()
        self.said = 0  # how many events have been shown
        self._player_rows: list[str] = []  # from the player's tables, for the current draft
        self._postponed: Passage | None = None

    @cached_property
    def random(self) -> Random:
        """A seeded `Random` for drafts. Dice that the rules roll must go through `roll`."""
        return Random(f"{self._seed}/{self.one(Flow).closed}")

    def ask(self, decision: Decision[T]) -> T:
        """Put a decision to its seat, unless it has only one legal answer."""
        if decision.seat not in (GM, DICE):
            self._tell_postponed()
        ruled = self.house.decision(self, decision := self._drafted(decision))
        if ruled.routine and ruled != decision:  # a house rule has made it matter
            ruled = replace(ruled, routine=False)
        return self._get_answer(ruled)

    def _drafted(self, decision: Decision[T]) -> Decision[T]:
        if decision.suggestion is not DRAFT:
            return decision
        if decision.key not in self.house.drafts:
            raise TypeError(f"the question {decision.key} has no suggestion, and none in `drafts`")
        self._player_rows.clear()
        draft = self.house.drafts[decision.key](self, decision)
        return replace(decision.drafted(draft), offered=tuple(filter(None, self._player_rows)))

    def scratch(self) -> "Table":
        """Make a throwaway copy for a draft to work on. Only which rows were drawn is kept."""
        self.random, self._records[DRAWN]  # create both now, so that the copy shares them
        other = copy(self)
        other._records = copy(self._records)
        other._records.update(deepcopy({k: v for k, v in self._records.items() if k != DRAWN}))
        other._host = _SilentHost(self._host)
        other._complete, other._searched = set(self._complete), set(self._searched)
        other._watches = []
        return other

    def _get_answer(self, decision: Decision[T]) -> T:
        return decision.suggestion if decision.forced() else self._host.answer(decision, self)

    def confirm(
        self, key: str, prompt: str, *, seat: str = PLAYER, suggestion: bool = True
    ) -> bool:
        """Ask for a yes or a no."""
        choice = Choice(key, prompt, "yes" if suggestion else "no", YES_NO, seat=seat)
        return self.ask(choice) == "yes"

    def roll(self, key: str, pool: Pool, label: str, *, stands: bool = True) -> Roll:
        """Roll a pool. `label` tells someone with physical dice whose they are.

        If it may yet be rolled again, give `stands=False`, and call `let_stand` for the last.
        """
        ruled = self.house.pool(self, pool, self.cite)
        throws = going = [[face] for face in self._throw(key, ruled, label)]
        while going := [throw for throw in going if ruled.die.goes_on(throw)]:
            again = self._throw(f"{key}!", replace(ruled, count=len(going)), f"{label}, exploding")
            for throw, face in zip(going, again, strict=True):
                throw.append(face)
        roll = self.house.roll(self, pool, ruled.fall(throws))
        if stands:
            self.let_stand(pool, roll)
        return roll

    def let_stand(self, pool: Pool, roll: Roll) -> None:
        """Tell the house rules that this is the roll that counts."""
        self.house.result(self, pool, roll)

    def _throw(self, key: str, pool: Pool, label: str) -> list[int]:
        self._roll_counts[key] += 1
        earlier = self.one(Flow).rolled.get(self._move_name, 0)
        rerolls = self.find(Rerolls, Rerolls.collection)
        seed = f"{self._seed}+{rerolls.count}" if rerolls else self._seed
        faces = keyed(pool, f"{seed}/{self._move_name}/{earlier}/{key}/{self._roll_counts[key]}")
        prompt = f"{label.rstrip('.?!:')}: roll {pool.count}{pool.die.name}."
        return self._get_answer(Faces(key, prompt, faces, pool, seat=DICE))

    def draw(self, name: str, slots: Mapping[str, str] | None = None, scope: str = "") -> Row:
        """Draw a row of a random table, as a mapping by column, with its `{slots}` filled.

        A table that is not found by its name, or a slot that is not given, is looked for as
        `scope/name`.
        """
        row = self._host.draw(self, name, slots or {}, scope)
        if not isinstance(row, StockRow):
            self._player_rows.append(" ".join(map(str, row.values())))
        return row

    def say(
        self,
        kind: str,
        text: str = "",
        rows: Iterable[Sequence[str]] = (),
        *,
        why: Iterable[str] = (),
        rules: Sequence[Rule] = (),
    ) -> None:
        """Show an event. `why` is its arithmetic, and `rules` are the rules that decided it."""
        if " " in kind and not (text or rows):
            raise TypeError('say takes a kind and then the text, as in say("result", "It rains.")')
        cells = [list(map(str, row)) for row in rows]
        rules = [rule.under(self) for rule in rules]
        reasons = [why] if isinstance(why, str) else why
        event = Event(str(kind), str(text), cells, [*map(str, [*reasons, *rules])])
        self._host.show(event if kind == "rule" else Safety.of(self).screened(event))
        self.said += 1
        self.teach(*rules)

    def cite(self, rule: Rule, change: str = "") -> None:
        """Have `/why` name a rule, and what it has changed, with nothing else shown."""
        self.say("why", why=[f"{change}, by {rule.name}."] if change else [], rules=[rule])

    def teach(self, *rules: Rule) -> None:
        """Show each rule, if this campaign has not met it before."""
        taught = self.one(Flow).taught
        for rule in rules:
            if rule.name not in taught:
                taught.append(rule.name)
                self.say("rule", str(rule.under(self)))

    def narrate(
        self,
        key: str,
        draft: str,
        brief: str,
        kind: str = "narration",
        *,
        outcome: Outcome = "",
        averted: str = "",
        improvise: bool = False,
        context: Any = None,
        leads_on: bool = False,
    ) -> str:
        """Have the GM speak, starting from a draft. The keywords are a `Passage`'s.

        With an empty draft the tables say nothing, and another GM need not.
        """
        passage = Passage(
            key,
            f"GM, the {key}:",
            draft,
            seat=GM,
            brief=brief,
            opens_scene=kind == "scene",
            outcome=outcome,
            averted=averted,
            improvise=improvise,
            context=context,
            leads_on=leads_on,
        )
        passage = cast(Passage, self._drafted(passage))
        faded = Safety.of(self).fade(passage.suggestion)
        if not faded:
            passage = replace(passage, improvise=True)
        elif faded != passage.suggestion and not improvise:
            self._tell_postponed()
            passage = replace(passage, brief="", leads_on=False)  # so that no model fills the gap
        passage = replace(passage, suggestion=faded or SKIP)
        if earlier := self._postponed:
            passage, self._postponed = passage.after(earlier), None
        return self._tell(passage, "scene" if passage.opens_scene else kind)

    def _tell(self, passage: Passage, kind: str) -> str:
        text = self.ask(passage)
        if text == Passage.LATER and passage.leads_on:
            self._postponed = passage if passage.brief else None
        elif text != SKIP:
            self._host.show(Event(kind, text))
            self.said += 1
            return text
        return ""

    def _tell_postponed(self) -> None:
        """Have the GM tell a postponed passage now, since no other passage has followed it."""
        if passage := self._postponed:
            self._postponed = None
            kind = "scene" if passage.opens_scene else "narration"
            self._tell(replace(passage, leads_on=False), kind)

    def then(self, move: str, text: str = "") -> None:
        """Make a move fall due once this one closes."""
        self.house.expect(move)
        self.one(Flow).due.append(Due(move, str(text)))

    def end(self, ending: str) -> None:
        """End the campaign when this move closes."""
        self.one(Flow).ending = str(ending)


@contextmanager
def making(table: Table, name: str) -> Iterator[None]:
    """Wrap one move, and count it under `name` when it closes."""
    table._move_name = name
    yield
    table._tell_postponed()
    flow = table.one(Flow)
    flow.closed += 1
    if table._roll_counts:
        flow.rolled[name] = flow.rolled.get(name, 0) + 1
