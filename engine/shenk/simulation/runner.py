"""Whole campaigns played by simulated players, in memory."""

import gc
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.core.decisions import DICE, GM, Decision
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.game import Temperament
from shenk.core.scenes import Spotlight
from shenk.core.state import World
from shenk.core.table import Flow
from shenk.gm.consulting import StrictListener
from shenk.gm.seats import Answer, Seating, Seats
from shenk.plugins.options import Amendment, find, options_of
from shenk.plugins.registry import Plugins
from shenk.saves.format import TABLES

MOST_MOVES_PER_SCENE = 100
"""Past this a campaign is going round in circles, and is counted as not ended."""
STUCK = (
    f"the player made {MOST_MOVES_PER_SCENE} moves a scene without moving on, and was stopped. "
    "Does a suggestion come back for ever?"
)


class SimulatedCampaign(NamedTuple):
    temperament: str
    scenes: int
    ending: str | None
    figures: Mapping[str, Sequence[float]]
    stuck: bool = False


@dataclass(frozen=True, kw_only=True)
class _SimulatedSeats(Seats):
    temperament: Temperament
    random: Random
    cap: int

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        if decision.seat == GM and self.gm and self.gm.takes(decision):
            return None
        if decision.seat in (DICE, GM):
            return Answer(decision.suggestion, TABLES)
        scene = world.one(Spotlight).scene
        if scene > self.cap or world.one(Flow).closed > MOST_MOVES_PER_SCENE * (scene + 1):
            return None
        answer = self.temperament(decision, self.random)
        try:
            if answer is not decision.suggestion:
                decision.accept(answer)
        except Illegal:  # a house rule has taken away what this player likes to do
            answer = decision.suggestion
        return Answer(answer, "simulation")


@dataclass(frozen=True)
class Trial:
    """A game, rules and settings to simulate. Plain data, so each worker process can load it."""

    game: str
    rules: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    cap: int = 200
    gm: str = TABLES
    off: bool = False  # the rules are loaded, since one may bring the game, and left off


def simulate(
    trials: Sequence[Trial], count: int, seed: int, jobs: int = 0
) -> Iterator[list[SimulatedCampaign]]:
    """Yield, for each of `count` seeds, its outcome in every trial. Temperaments take turns."""
    for trial in trials:  # refuses a bad setting before any worker starts
        plugins, wanted = prepared(trial)
        plugins.gm(Seating(gm=trial.gm))
        new_log(game := plugins.game(trial.game), seed, wanted)
    random = Random(seed)
    seeds = [random.getrandbits(48) for _ in range(count)]
    temperaments = islice(cycle(game.temperaments or ["easy-going"]), count)
    pool = ProcessPoolExecutor(min(jobs or _cores(), 60, count // 10 + 1), initializer=_init_worker)
    try:
        yield from pool.map(partial(_play_each, trials), seeds, temperaments, chunksize=4)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def prepared(trial: Trial) -> tuple[Plugins, Amendment]:
    plugins = Plugins()
    wanted = Amendment.read(plugins, trial.rules, trial.settings)
    if not trial.off:
        return plugins, wanted
    # Whatever was given by --set for the game itself holds on both sides.
    game, given = plugins.game(trial.game), Amendment.read(plugins, (), trial.settings).settings
    options, own = options_of(game, wanted.on, {}), options_of(game, (), {})
    return plugins, Amendment(
        settings={k: v for k, v in given.items() if find(k, options, game) in own}
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _init_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    gc.freeze()  # collect rarely: play makes many small records but few cycles
    gc.set_threshold(10_000)


def _play_each(trials: Sequence[Trial], seed: int, temperament: str) -> list[SimulatedCampaign]:
    try:
        return [play(trial, seed, temperament) for trial in trials]
    except ShenkError as error:
        raise ShenkError(f"{error} That was in the campaign with seed {seed}.") from None


def play(trial: Trial, seed: int, name: str) -> SimulatedCampaign:
    plugins, wanted = prepared(trial)
    rules, cap = plugins.game(trial.game), trial.cap
    temperament = rules.temperaments.get(name, lambda decision, random: decision.suggestion)
    gm = plugins.gm(Seating(gm=trial.gm))
    seats = _SimulatedSeats(gm, temperament=temperament, random=Random(seed), cap=cap)
    campaign = Campaign(new_log(rules, seed, wanted), plugins, seats)
    campaign.listener = StrictListener()
    campaign.resume()
    world = campaign.world
    scenes = world.one(Spotlight).scene
    ending = world.one(Flow).ending if scenes <= cap else None
    with faults():
        figures = {
            key: list(map(_as_number, got)) for key, got in campaign.game.figures(world).items()
        }
    return SimulatedCampaign(name, min(scenes, cap), ending, figures, not ending and scenes <= cap)


def _as_number(sample: float) -> float:
    return sample + 0  # True is 1, and anything that is no number fails here
