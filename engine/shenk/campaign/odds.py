"""Default odds for a game that supplies none, from the dice that its moves would roll."""

from collections.abc import Iterator
from contextlib import suppress
from operator import methodcaller
from random import Random

from shenk.campaign.oracles import OracleRunner
from shenk.core.dice import Pool, Roll, chances, percent
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.moves import ACT, Step
from shenk.core.state import State
from shenk.core.steps import TakeBack
from shenk.core.table import Table
from shenk.plugins.house_rules import HouseRules

MOST_DICE = 100  # in a pool whose chances are listed


class _RecordingTable(Table):
    rolled: list[tuple[str, Pool]]

    def roll(self, key: str, pool: Pool, label: str, *, stands: bool = True) -> Roll:
        named = f"{label.rstrip('.:')} ({pool.name})" if pool.name else label.rstrip(".:")
        self.rolled.append((named, self.pool(pool)))
        return super().roll(key, pool, label, stands=stands)


def odds(house: HouseRules, state: State) -> list[Event]:
    rolls = {f"{label}: {pool}": pool for label, pool in _rolls_of_each_move(house, state)}
    events = [
        Event("view", title, list(_chance_rows(pool)))
        for title, pool in rolls.items()
        if 0 < pool.count <= MOST_DICE
    ]
    return events or [Event("view", "As things stand, no move of this game rolls any dice.")]


def _rolls_of_each_move(house: HouseRules, state: State) -> Iterator[tuple[str, Pool]]:
    def new_table() -> _RecordingTable:
        table = _RecordingTable(state, 0, OracleRunner(house, state, Random(0)), house)
        table.rolled = []
        return table

    game, words = house.game, "I try."
    commands = [move.name for move in game.moves if move.help and not move.for_gm]
    steps = [Step(ACT, words), *(Step(name, text) for name in commands for text in ("", words))]
    with suppress(ShenkError), faults():
        steps.insert(0, game.turn(new_table()).suggestion)
    for step in steps:
        table = new_table()
        with suppress(ShenkError, TakeBack), faults():
            move = game.move(step.move)
            if move.check:
                move.check(table, step.text)
            move.play(table, step.text)
        yield from table.rolled


def _chance_rows(pool: Pool) -> Iterator[list[str]]:
    for meaning in dict.fromkeys(one for face in pool.die.faces.values() for one in face):
        totals = chances(pool, score=methodcaller("get", meaning, 0))
        for total, chance in totals.items():
            at_least = sum((p for n, p in totals.items() if n > total), chance)
            yield [f"{total} {meaning}", percent(chance), f"{percent(at_least)} for that or more"]
