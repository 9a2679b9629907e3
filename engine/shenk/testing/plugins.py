"""`shenk plugin check`: plays a plugin in each of its games, under each GM that it supplies."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from shenk.campaign.oracles import OracleRunner
from shenk.core.complications import KINDS
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.text import listing
from shenk.gm.seats import GameMaster, Seating
from shenk.plugins.loading import Plugin
from shenk.plugins.registry import Plugins, kept_folder
from shenk.saves.format import MODEL, TABLES
from shenk.simulation.runner import STUCK, Trial, play
from shenk.testing.checks import assert_conforms
from shenk.testing.playing import Play

MOST_QUESTIONS, READINGS = 200, 50
RESERVED_COMMANDS = ("oracle", "table", "undo", "redo", "rules", "help", "quit")
"""Slash commands that a player must not lose. A game's own /roll gives way to plain dice."""


def checked(rule: str, games: Sequence[str], gms: Sequence[str], count: int) -> Iterator[str]:
    """Check a plugin, yielding a line for each game and GM passed. Raises `ShenkError` if not."""
    with _without_added_tables():
        plugins = Plugins()
        one, rules = plugins.take(rule), (*Plugins.on_command_line, rule)
        own = [name for name in plugins.games() if plugins.maker(name) is one]
        for game in games or own or one.games or plugins.games():
            for gm in gms or [TABLES, *_gm_names(one, plugins)]:
                try:
                    assert_conforms(game, rules, seeds=range(count), gm=gm)
                except AssertionError as error:
                    raise ShenkError(str(error)) from None
                trial = Trial(game, rules, cap=30, gm=gm)
                if one.is_rule and any(play(trial, seed, "").stuck for seed in range(count)):
                    raise ShenkError(f"In {game}, with Enter alone, {STUCK}")
                _check_reserved_commands(one, Play(game, rules, gm=gm))
                _check_beyond_quick_start(Play(game, rules, gm=gm, quick=False))
                yield f"{one.name} passed in {game}{'' if gm == TABLES else f', as the GM {gm}'}."


def _gm_names(one: Plugin, plugins: Plugins) -> list[str]:
    """The GM names that a plugin supplies, guessed from its own name and its GM classes."""
    if "shenk_gm" not in one.hooks or one.name in (TABLES, MODEL):
        return []
    classes = (kind for kind in vars(one.module).values() if isinstance(kind, type))
    names = [getattr(kind, "name", "") for kind in classes if issubclass(kind, GameMaster)]
    with faults():
        if plugins.hook.shenk_gm(seating=Seating(gm="nobody at all")):
            raise ShenkError(
                f"{one.name} takes every seat. Return None unless seating.gm is yours."
            )
        found = [
            name
            for name in dict.fromkeys(filter(None, [*names, one.name]))
            if name not in (TABLES, MODEL) and plugins.hook.shenk_gm(seating=Seating(gm=name))
        ]
    if not found:
        raise ShenkError(f"{one.name} supplies a GM. Give its name with --gm, to have it checked.")
    return found


def _check_reserved_commands(one: Plugin, play: Play) -> None:
    campaign = play._campaign
    game = campaign.game
    with faults():
        added = campaign.house.hook.shenk_slash_commands(gm=campaign.seats.gm, game=game)
    others = [*(view.name for view in game.views), *(c.name for some in added for c in some)]
    taken = [move.name for move in game.moves if move.help and move.name in RESERVED_COMMANDS]
    if taken := taken + [name for name in others if name in (*RESERVED_COMMANDS, "roll")]:
        names = listing(f"/{name}" for name in taken)
        raise ShenkError(f"With {one.name}, shenk's own {names} cannot be reached. Rename yours.")


def _check_beyond_quick_start(play: Play) -> None:
    """Check what random play from a quick start misses: creation, tracks, oracles and numbers."""
    campaign = play._campaign
    for _ in range(MOST_QUESTIONS):
        if play.key not in ("turn", None):
            play.say("")
    game = campaign.game
    for track in game.tracks:
        game.move(track.move)
    runner = OracleRunner(campaign.house, campaign.history.state, Random(0))
    for oracle in game.oracles:
        with suppress(Illegal):
            runner.read(oracle, "", READINGS)
    with faults():
        for score in game.scores(runner.scratch_table(), ""):
            with suppress(Illegal):
                score.put(score.value)
        for effect in (game.effect(campaign.world, kind) for kind in KINDS):
            try:
                if effect.sets:
                    game.move("set").play(runner.scratch_table(), effect.sets)
            except Illegal as error:
                raise ShenkError(f"An effect sets “{effect.sets}”, which fails. {error}") from None


@contextmanager
def _without_added_tables() -> Iterator[None]:
    """Use a temporary home folder that has the user's kept plugins, but not their tables."""
    with TemporaryDirectory() as folder:
        if os.path.isdir(kept := kept_folder()):  # noqa: PTH112 (it never raises)
            shutil.copytree(kept, Path(folder, kept.name))
        with patch.dict(os.environ, SHENK_HOME=folder):
            yield
