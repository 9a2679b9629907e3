"""A game, as the engine sees it, and one pass of the turn loop."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from shenk.core.complications import Effect
from shenk.core.decisions import Decision
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event, Rule
from shenk.core.game_files import FileKind
from shenk.core.house import Dial, Drafter
from shenk.core.keepsake import Keepsake
from shenk.core.moves import Move, Step, Turn
from shenk.core.oracles import Oracle
from shenk.core.refereeing import Score
from shenk.core.safety import Safety
from shenk.core.state import Record, State, World
from shenk.core.story import Named, Person, Place
from shenk.core.table import Due, Flow, Table, making
from shenk.core.text import listing
from shenk.core.tracks import Track

BEGIN = "begin"
SHENK = Step("shenk")

Temperament = Callable[[Decision[Any], Random], Any]
"""A simulated player: the answer that they give to a decision."""
Figures = Callable[[World], Mapping[str, Sequence[float]]]
Migration = Callable[[State, list[dict[str, Any]]], Collection[str] | None]
"""A function that upgrades, in place, a copy of the saved state and of the open move's answers.

It returns the keys of the GM's questions that are new. In the open move they take their drafts.
"""


@dataclass(frozen=True)
class View:
    """A slash command that shows something and changes nothing, and so works at any prompt."""

    name: str
    show: Callable[[World, str], Sequence[Event]]
    help: str


@dataclass(frozen=True)
class Command:
    """A slash command that changes the world without being a move. Its changes are saved.

    A change to the story can be undone, and is made between moves. A `lasting` one is a setting:
    it is made at any prompt, outlives undo, and must keep to records that no move changes.
    """

    name: str
    run: Callable[[World, str], Sequence[Event]]
    help: str
    lasting: bool = False


@dataclass(frozen=True, kw_only=True)
class Game:
    """Everything that a game gives the engine. docs/games.md has an example."""

    name: str
    title: str
    about: str
    options: type[Record]
    moves: Sequence[Move]
    """`begin` runs first, with the text `quick` for a quick start, and `act` takes prose."""
    turn: Callable[[Table], Turn]
    """Who acts between moves, and what Enter does."""
    meanwhile: Callable[[Table], None] = lambda table: None
    """Runs before a turn is offered, and may make a move due or end the campaign."""
    status: Callable[[World], str]
    views: Sequence[View] = ()
    """The view called `sheet` goes into recaps and prompts."""
    tracks: Sequence[Track[Any]] = ()
    drafts: Mapping[str, Drafter] = field(default_factory=dict)
    """The table GM: by a question's key, what to suggest where the rule has put `DRAFT`."""
    tables: Sequence[Path] = ()
    """Table files that replace any general tables of the same name."""
    added_tables: Sequence[Path] = ()
    """Table files that add rows to tables of the same name."""
    oracles: Sequence[Oracle] = ()
    """Oracles to add to the general ones. One with the same name replaces the general one."""
    slots: Callable[[Table], Mapping[str, str]] = lambda table: {}
    scope: Callable[[World], str] = lambda world: ""
    """`slots` and `scope` go to `Table.draw` for the general oracles, even before `begin` runs."""
    guidance: str = ""
    """What a model is always told of the game."""
    rules: Sequence[Rule] = ()
    """The rules that a model is also told when the player asks a question."""
    characters: Callable[[World], Sequence[Named]] = lambda world: ()
    """The players' characters, for whom no GM may act."""
    others: Callable[[World], Sequence[Named]] = lambda world: ()
    """The game's other named records, apart from `Person` and `Place`."""
    scores: Callable[[Table, str], Sequence[Score]] = lambda table, name: ()
    """What `/set` can change. Given a name that is none of them, it may offer a new one."""
    effect: Callable[[World, str], Effect] = lambda world, kind: Effect()
    """What a complication of that kind does, in the game's terms."""
    screen: Callable[[World], Sequence[Event]] = lambda world: ()
    """What `/screen` shows, besides the records that are marked secret."""
    files: Sequence[FileKind] = ()
    """The kind called `character` is for `--from`, `/join FILE` and `export --character`."""
    temperaments: Mapping[str, Temperament] = field(default_factory=dict)
    figures: Figures = lambda world: {}
    """What a simulation measures at the end of a campaign: samples, by name."""
    wins: str = ""
    """The name of the figure whose samples, each 1 or 0, give the win rate."""
    dials: Sequence[Dial] = ()
    settled: Sequence[str] = ()
    """The options that cannot change once play has begun."""
    keepsake: Keepsake = field(default_factory=Keepsake)
    version: int = 1
    """The state's version. Raise it when older code could no longer read the game's state."""
    migrations: Mapping[int, Migration] = field(default_factory=dict)
    """Each migration, keyed by the version that it upgrades to."""

    @cached_property
    def _moves(self) -> dict[str, Move]:
        return {move.name: move for move in self.moves}

    def move(self, name: str) -> Move:
        """Return the move with this name, or raise `ShenkError`."""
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
        """Return a copy with these added. A move, view or oracle replaces any of the same name."""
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
        """The current character sheets, from the view called `sheet`."""
        shown = (e for view in self.views if view.name == "sheet" for e in view.show(world, ""))
        return [Event(e.kind, str(e.text), [[*map(str, row)] for row in e.rows]) for e in shown]

    def file_kind(self, name: str) -> FileKind:
        """Return the `FileKind` with this name, or raise `ShenkError`."""
        for kind in self.files:
            if kind.name == name:
                return kind
        raise ShenkError(f"{self.title} has no file for a {name}.")

    def everyone(self, world: World) -> list[Named]:
        """Every named record: the characters, `others`, the cast and the places."""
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
"""A placeholder game, for the general oracles and for a campaign whose game is not installed."""


def play_move(game: Game, table: Table) -> str:
    """Play the move that is due, or else the one that the player chooses. Returns its name."""
    flow = table.one(Flow)
    flow.due = [due for due in flow.due if due.move in game._moves]  # a house rule may be off
    step = flow.due.pop(0) if flow.due else _ask_turn(game, table)
    move = game.move(step.move)
    with making(table, move.dice or move.name):
        move.play(table, step.text)
        table.house.after(table, move.name)
    crossed = [(track.move, id) for track in game.tracks for id in track.crossed(table)]
    flow.due[:0] = [Due(game.move(name).name, id) for name, id in crossed]
    if not flow.due:
        game.meanwhile(table)
    return step.move


def _ask_turn(game: Game, table: Table) -> Step:
    def check(step: Step) -> None:
        if rule := game._moves[step.move].check:
            rule(table, step.text)

    commands = {move.name: move.help for move in game.moves if move.help and not move.for_gm}
    gm_moves = [move.name for move in game.moves if move.for_gm]
    turn = replace(game.turn(table), moves=commands, gm_moves=gm_moves, check=check)
    return table.ask(_without_barred_ideas(turn, Safety.of(table)))


def _without_barred_ideas(turn: Turn, safety: Safety) -> Turn:
    """Remove any idea or suggestion that touches a line, a veil or something struck."""
    if not safety.any:
        return turn
    turn = replace(turn, ideas={w: step for w, step in turn.ideas.items() if not safety.bars(w)})
    if turn.suggestion not in turn.ideas.values() and safety.bars(turn.suggestion.text):
        for words, step in {**turn.ideas, "shenk, on to the next scene": SHENK}.items():
            with suppress(Illegal):
                return turn.suggesting(turn.accept(step), words)
    return turn
