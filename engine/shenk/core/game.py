"""A game, as the engine sees it, and one pass of the turn loop."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from shenk.core.decisions import Decision
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event
from shenk.core.house import Dial
from shenk.core.keepsake import Keepsake
from shenk.core.moves import Move, Step, Turn
from shenk.core.notes import Curtain
from shenk.core.oracles import Oracle
from shenk.core.safety import Safety
from shenk.core.state import Record, World
from shenk.core.story import Named, Person, Place
from shenk.core.table import Due, Flow, Table, making
from shenk.core.text import listing
from shenk.core.tracks import Track

BEGIN = "begin"
SHENK = Step("shenk")

Temperament = Callable[[Decision[Any], Random], Any]
"""A simulated player: the answer that they give to a decision."""
Figures = Callable[[World], Mapping[str, Sequence[float]]]


@dataclass(frozen=True)
class View:
    """A slash command that only looks, and so works at any prompt."""

    name: str
    show: Callable[[World, str], Sequence[Event]]
    help: str


@dataclass(frozen=True)
class Command:
    """A slash command that is no move. What it changes in the world is saved.

    A change to the story can be undone, and is made between moves. A `lasting` one is a setting:
    it is made at any prompt, outlives undo, and must keep to records that no move changes.
    """

    name: str
    run: Callable[[World, str], Sequence[Event]]
    help: str
    lasting: bool = False


@dataclass(frozen=True, kw_only=True)
class Game:
    """Everything that a game gives the engine.

    Of its `moves`, `begin` runs first (with the text `quick` for a quick start) and `act` takes
    prose. `turn` says who acts between moves and what Enter does. Before a turn is offered,
    `meanwhile` may make a move due or end the campaign. The view `sheet` goes into recaps and
    prompts. `figures` are what a simulation measures at the end of a campaign: samples, by name.
    `characters` are the players' own, for whom no GM may act, and `others` are whatever else
    has a name, apart from the cast. `version` rises when older code could no longer read the
    game's state. `oracles` join or replace the general ones, whose rows are drawn with the game's
    `slots` and `scope`, as for `Table.draw`. Those two are also asked before `begin` has run.
    Its `tables` replace any general ones of the same name, and `added_tables` extend them.
    `settled` names the options that cannot change once play has begun. `dials` are the numbers
    that house rules may turn, and `wins` is the figure, of ones and noughts, that is its win rate.
    `keepsake` is for exports.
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
    added_tables: Sequence[Path] = ()
    oracles: Sequence[Oracle] = ()
    slots: Callable[[Table], Mapping[str, str]] = lambda table: {}
    scope: Callable[[World], str] = lambda world: ""
    guidance: str = ""
    characters: Callable[[World], Sequence[Named]] = lambda world: ()
    others: Callable[[World], Sequence[Named]] = lambda world: ()
    temperaments: Mapping[str, Temperament] = field(default_factory=dict)
    figures: Figures = lambda world: {}
    wins: str = ""
    dials: Sequence[Dial] = ()
    settled: Sequence[str] = ()
    keepsake: Keepsake = field(default_factory=Keepsake)
    version: int = 1

    @cached_property
    def _moves(self) -> dict[str, Move]:
        return {move.name: move for move in self.moves}

    def move(self, name: str) -> Move:
        """The move of this name."""
        if name not in self._moves:
            raise ShenkError(f"{self.title} has no move {name}. It has {listing(self._moves)}.")
        return self._moves[name]

    def plus(
        self,
        *,
        moves: Sequence[Move] = (),
        views: Sequence[View] = (),
        tracks: Sequence[Track[Any]] = (),
        oracles: Sequence[Oracle] = (),
        tables: Sequence[Path] = (),
        guidance: str = "",
        figures: Figures = lambda world: {},
    ) -> "Game":
        """This game, with more to it. A move, view or oracle replaces any of the same name."""
        return replace(
            self,
            moves=list({one.name: one for one in (*self.moves, *moves)}.values()),
            views=list({one.name: one for one in (*self.views, *views)}.values()),
            tracks=[*self.tracks, *tracks],
            oracles=[*self.oracles, *oracles],
            added_tables=[*self.added_tables, *map(Path, tables)],
            guidance=f"{self.guidance} {guidance}".strip(),
            figures=lambda world: {**self.figures(world), **figures(world)},
        )

    def sheet(self, world: World) -> list[Event]:
        """The characters as they stand."""
        return [e for view in self.views if view.name == "sheet" for e in view.show(world, "")]

    def everyone(self, world: World) -> list[Named]:
        """All that prose can name and a fact can be about."""
        return [*self.characters(world), *self.others(world), *world.all(Person), *world.all(Place)]


class _NoOptions(Record):
    collection = "options"


ANY_GAME = Game(
    name="",
    title="",
    about="",
    options=_NoOptions,
    moves=(),
    turn=lambda table: Turn("turn", "", Step()),
    status=lambda world: "",
)
"""What stands in where there is no game: for the general oracles, or for one not installed."""


def play_move(game: Game, table: Table) -> str:
    """Play the move that is due, or else the one that the player chooses. Returns its name."""
    flow = table.one(Flow)
    flow.due = [due for due in flow.due if due.move in game._moves]  # its rule may be gone
    step = flow.due.pop(0) if flow.due else _choose(game, table)
    move = game.move(step.move)
    with making(table, move.dice or move.name):
        move.play(table, step.text)
        table.house.after(table, move.name)
    flow.due[:0] = [Due(track.move, id) for track in game.tracks for id in track.crossed(table)]
    if not flow.due:
        game.meanwhile(table)
    return step.move


def _choose(game: Game, table: Table) -> Step:
    def check(step: Step) -> None:
        if rule := game._moves[step.move].check:
            rule(table, step.text)

    commands = {move.name: move.help for move in game.moves if move.help}
    turn = _keep_clear(replace(game.turn(table), moves=commands, check=check), Safety.of(table))
    curtain = table.find(Curtain, Curtain.collection)
    if curtain and curtain.closed == table.one(Flow).closed and turn.suggestion.move != SHENK.move:
        with suppress(Illegal):
            turn = turn.suggesting(turn.accept(SHENK), "shenk: the GM would end the scene here")
    return table.ask(turn)


def _keep_clear(turn: Turn, safety: Safety) -> Turn:
    """Offer nothing that is barred."""
    if not safety.any:
        return turn
    turn = replace(turn, ideas={w: step for w, step in turn.ideas.items() if not safety.bars(w)})
    if turn.suggestion not in turn.ideas.values() and safety.bars(turn.suggestion.text):
        for words, step in {**turn.ideas, "shenk, on to the next scene": SHENK}.items():
            with suppress(Illegal):
                return turn.suggesting(turn.accept(step), words)
    return turn
