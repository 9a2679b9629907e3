"""Reading the oracles, for a campaign as it stands or for no campaign at all."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from shenk.core.complications import KINDS
from shenk.core.decisions import GM, Decision
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.notation_dice import RealDice
from shenk.core.oracles import GENERAL, Fitting, Oracle, Reading
from shenk.core.safety import Safety
from shenk.core.state import State, World, apply, diff
from shenk.core.story import Person, Thread, mentioned
from shenk.core.table import DRAWN, Row, Table
from shenk.core.text import capital, restates
from shenk.core.yes_no import Verdict
from shenk.plugins.house_rules import HouseRules

T = TypeVar("T")

CONSULTED = "_consulted"
"""The rows that oracles have drawn, kept apart from `DRAWN` so as not to alter the GM's draws."""
QUESTION_MARKS = "?\N{FULLWIDTH QUESTION MARK}"
MOST_READINGS = 1000
LONGEST_SITUATION = 20_000


class YesNoAnswer(NamedTuple):
    question: str
    verdict: Verdict
    text: str
    interruption: str

    def event(self) -> Event:
        asked = f"{capital(self.question).rstrip(QUESTION_MARKS)}? " if self.question else ""
        rows = [["Meanwhile", self.interruption]] if self.interruption else []
        text = f"{asked}({self.verdict.odds}) {self.text}"
        return Event("oracle", text, rows, self.verdict.working())


def oracles_of(game: Game) -> dict[str, Oracle]:
    return {oracle.name: oracle for oracle in (*GENERAL, *game.oracles)}


class OracleRunner:
    """Runs oracles on a throwaway copy of the state, keeping only the rows drawn, in `decks`."""

    def __init__(self, house: HouseRules, state: State, random: Random) -> None:
        self.game, self._house, self._state, self._random = house.game, house, state, random
        self.decks = state.get(DRAWN, {}) | state.get(CONSULTED, {})

    @property
    def world(self) -> World:
        return self._house.world(self._state)

    def read(self, oracle: Oracle, situation: str, count: int = 1) -> list[Reading]:
        """Up to `count` distinct readings; fewer if the tables run out."""
        readings: list[Reading] = []
        for _ in range(2 * count + 20):
            reading = self._read(oracle, situation)
            # One row can come up twice, with other names in it.
            if not any(reading == one or _similar(reading.text, one.text) for one in readings):
                readings.append(reading)
            if len(readings) == count:
                break
        return readings

    def ask(self, question: str, odds: str) -> YesNoAnswer:
        verdict = Verdict.roll(odds, self._random)
        text = f"{verdict.answer.title()}."
        if verdict.shade:
            clause = self.row(f"oracle/{verdict.answer}-{verdict.shade}")["text"]
            text = f"{verdict.answer.title()}, {verdict.shade} {clause}"
        interruption = self.row("oracle/event")["text"] if verdict.interrupted else ""
        return YesNoAnswer(question, verdict, text, interruption)

    def row(self, name: str, situation: str = "", **given: str) -> Row:
        """A row of any table, with the story's own people in it."""
        table = self.scratch_table()
        with faults():
            slots = {**_story_slots(table), **self.game.slots(table), **given}
            slots["situation"] = situation
            if named := mentioned(situation, _public_cast(table)):
                slots["who"] = named[-1].short
            row = table.draw(name, slots, self.game.scope(table))
        self._keep_decks(table)
        return {column: Safety.of(table).fade(text) for column, text in row.items()}

    def _read(self, oracle: Oracle, situation: str) -> Reading:
        if not oracle.read:
            row = self.row(f"oracle/{oracle.name}", situation)
            return Reading(capital(row["text"]), row.get("effect", ""))
        with faults():
            reading = oracle.read(table := self.scratch_table(), situation)
        if not isinstance(reading, Reading):
            raise ShenkError(f"The function of the oracle {oracle.name} must return a Reading.")
        self._keep_decks(table)
        fade = Safety.of(table).fade
        rows = [list(map(fade, row)) for row in reading.rows]
        return Reading(fade(reading.text), fade(reading.effect), rows)

    def scratch_table(self) -> Table:
        state = self._state | {DRAWN: self.decks}
        table = Table(state, self._random.getrandbits(64), self, self._house)
        if isinstance(self._random, RealDice):
            table.random = self._random
        return table

    def _keep_decks(self, table: Table) -> None:
        apply({DRAWN: self.decks}, [step for step in diff(table) if step[0] == DRAWN])

    def answer(self, decision: Decision[T], table: Table) -> T:
        return decision.suggestion

    def show(self, event: Event) -> None:
        """Discard events: they are not part of a reading."""

    def draw(self, table: Table, name: str, slots: Mapping[str, str], scope: str) -> Row:
        return self._house.draw(table, name, slots, scope)


def fitting(oracle: Oracle, readings: Sequence[Reading], situation: str) -> Fitting:
    """The request that a GM reword the readings, line by line. Their effects do not change."""
    lines = [line for one in readings for line in (one.text, *(row[-1] for row in one.rows))]
    labels = [
        label
        for one in readings
        for label in ([KINDS.get(one.kind, ""), one.effect], *(row[:-1] for row in one.rows))
    ]

    def check(fitted: list[str]) -> None:
        if len(fitted) != len(lines):
            raise Illegal(f"The GM gave {len(fitted)} lines for {len(lines)}.")

    longest, brief = 1000 + max(map(len, lines)), situation or "Not given."
    return Fitting(
        oracle.name,
        oracle.help,
        lines,
        len(lines),
        longest,
        labels,
        seat=GM,
        brief=brief,
        improvise=all(one.kind for one in readings),
        check=check,
    )


def fitted(readings: Sequence[Reading], lines: Sequence[str]) -> list[Reading]:
    words = iter(lines)
    return [
        Reading(next(words), one.effect, [[*row[:-1], next(words)] for row in one.rows], one.kind)
        for one in readings
    ]


def _public_cast(table: Table) -> list[Person]:
    return [person for person in table.all(Person) if not person.secret]


def _story_slots(table: Table) -> dict[str, str]:
    found = {
        "person": [person.name for person in _public_cast(table)],
        "thread": [
            thread.text for thread in table.all(Thread) if thread.open and not thread.secret
        ],
    }
    return {slot: table.random.choice(texts) for slot, texts in found.items() if texts}


def _similar(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 60 and restates(one, other) and restates(other, one)
