"""Whole campaigns played by simulated players, in memory."""

import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from shenk.campaign.loop import Campaign
from shenk.campaign.plugins import Plugins
from shenk.campaign.seats import TABLES, Answer, Seating, Seats
from shenk.campaign.start import new_log
from shenk.core.decisions import DICE, GM, Decision
from shenk.core.game import Temperament
from shenk.core.scenes import Spotlight
from shenk.core.state import World
from shenk.core.table import Flow

MOVES_A_SCENE = 100
"""Past this a campaign is going round in circles, and is counted as not ended."""


class Outcome(NamedTuple):
    temperament: str
    scenes: int
    ending: str | None
    figures: Mapping[str, Sequence[float]]


@dataclass(frozen=True, kw_only=True)
class _Simulated(Seats):
    temperament: Temperament
    random: Random
    cap: int

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        if decision.seat in (DICE, GM):
            return Answer(decision.suggestion, TABLES)
        scene = world.one(Spotlight).scene
        if scene > self.cap or world.one(Flow).closed > MOVES_A_SCENE * (scene + 1):
            return None
        return Answer(self.temperament(decision, self.random), "simulation")


def simulate(
    game: str, count: int, *, seed: int, cap: int, settings: Mapping[str, str]
) -> Iterator[Outcome]:
    """Quick starts, with the game's temperaments in equal shares, on every core."""
    rules = Plugins().game(game)
    new_log(rules, seed, settings, quick=True)  # refuses a bad setting before any worker starts
    random = Random(seed)
    seeds = [random.getrandbits(48) for _ in range(count)]
    temperaments = islice(cycle(rules.temperaments or ["easy-going"]), count)
    pool = ProcessPoolExecutor(
        min(os.cpu_count() or 1, 60, count // 10 + 1),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield from pool.map(partial(_play, game, cap, settings), seeds, temperaments, chunksize=5)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(game: str, cap: int, settings: Mapping[str, str], seed: int, name: str) -> Outcome:
    plugins = Plugins()
    rules = plugins.game(game)
    temperament = rules.temperaments.get(name, lambda decision, random: decision.suggestion)
    seats = _Simulated(plugins.gm(Seating()), temperament=temperament, random=Random(seed), cap=cap)
    campaign = Campaign(new_log(rules, seed, settings, quick=True), plugins, seats)
    campaign.resume()
    world = campaign.world
    scenes = world.one(Spotlight).scene
    ending = world.one(Flow).ending if scenes <= cap else None
    return Outcome(name, min(scenes, cap), ending, rules.figures(world))
