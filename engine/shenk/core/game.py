"""A game, as the engine sees it, and one pass of the turn loop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from shenk.core.decisions import Decision
from shenk.core.events import Event
from shenk.core.moves import Move, Step, Turn
from shenk.core.state import Record, World
from shenk.core.table import Due, Flow, Table, make_move
from shenk.core.tracks import Track

BEGIN = "begin"

Temperament = Callable[[Decision[Any], Random], Any]
"""A simulated player: the answer that they give to a decision."""


@dataclass(frozen=True)
class View:
    """A slash command that only looks, and so works at any prompt."""

    name: str
    show: Callable[[World, str], Sequence[Event]]
    help: str


@dataclass(frozen=True, kw_only=True)
class Game:
    """Everything that a game gives the engine.

    Of its `moves`, `begin` runs first (with the text `quick` for a quick start) and `act` takes
    prose. `turn` says who acts between moves and what Enter does. Before a turn is offered,
    `meanwhile` may make a move due or end the campaign. The view `sheet` goes into recaps and
    prompts. `figures` are what a simulation measures at the end of a campaign: samples, by name.
    `version` rises when older code could no longer read the game's state.
    """

    name: str
    title: str
    about: str
    options: type[Record]
    moves: Sequence[Move]
    turn: Callable[[Table], Turn]
    meanwhile: Callable[[Table], None] = lambda table: None
    status: Callable[[World], str]
    views: Sequence[View] = ()
    tracks: Sequence[Track[Any]] = ()
    tables: Sequence[Path] = ()
    guidance: str = ""
    temperaments: Mapping[str, Temperament] = field(default_factory=dict)
    figures: Callable[[World], Mapping[str, Sequence[float]]] = lambda world: {}
    version: int = 1

    @cached_property
    def _moves(self) -> dict[str, Move]:
        return {move.name: move for move in self.moves}

    def sheet(self, world: World) -> list[Event]:
        """The characters as they stand."""
        return [e for view in self.views if view.name == "sheet" for e in view.show(world, "")]


def play_move(game: Game, table: Table) -> str:
    """Play the move that is due, or else the one that the player chooses. Returns its name."""
    flow = table.one(Flow)
    step = flow.due.pop(0) if flow.due else _choose(game, table)
    move = game._moves[step.move]
    make_move(table, move.dice or move.name, move.play, step.text)
    flow.due[:0] = [Due(track.move, id) for track in game.tracks for id in track.crossed(table)]
    if not flow.due:
        game.meanwhile(table)
    return step.move


def _choose(game: Game, table: Table) -> Step:
    def check(step: Step) -> None:
        if rule := game._moves[step.move].check:
            rule(table, step.text)

    commands = {move.name: move.help for move in game.moves if move.help}
    return table.ask(replace(game.turn(table), moves=commands, check=check))
