"""What each hook may return. A wrong answer is caught here, before it can do harm elsewhere."""

import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from shenk.core.choices import Choice, Picks
from shenk.core.decisions import Decision
from shenk.core.dice import Die, Pool, Roll
from shenk.core.errors import AUTHORS, Illegal
from shenk.core.events import Event
from shenk.core.game import Command, Game, View
from shenk.core.moves import Move
from shenk.core.oracles import Oracle
from shenk.core.state import Record, World
from shenk.core.tracks import Track
from shenk.gm.seats import GameMaster, Seating

T = TypeVar("T")
MOST_DICE, MOST_EXPLOSIONS = 1000, 20


def check(hook: str, result: object) -> None:
    """Raise a `TypeError` that says what is wrong with the result, if anything is."""
    if result is not None and hook in _CHECKS:
        _CHECKS[hook](result)


def askable(decision: Decision[Any]) -> None:
    """Raise while the rule that asks it can still be blamed, if no front end could show it."""
    _is(decision.key, str, "text", "it asked a question whose key is ")
    _is(decision.seat, str, "an id", "it asked a question whose seat is ")
    _is(decision.prompt, str, "text", "it asked a question whose prompt is ")
    if isinstance(decision, Choice | Picks):
        _is(decision.options, Mapping, "a dict of labels by answer", "it offered ")
        _each([*decision.options, *decision.options.values()], str, "strings", "it offered ")
    try:
        decision.hint()
    except (LookupError, TypeError, AttributeError):
        raise TypeError(f"it suggested {decision.suggestion!r}, which is no legal answer") from None


def events(source: Callable[..., object], result: Any) -> list[Event]:
    """What a view or a command has returned, if it can be shown."""
    with _blaming(source):
        shown = list(result) if isinstance(result, Iterator) else result
        _is(shown, list | tuple, "a list of Events")
        _each(shown, Event, "Events")
        return [
            Event(e.kind, str(e.text), [list(map(str, r)) for r in e.rows], e.why) for e in shown
        ]


def shaped(source: Callable[[World], T], world: World, shape: Any) -> T:
    """What a function gives for this world, if it is of that type."""
    result = source(world)
    with _blaming(source):
        try:
            return msgspec.convert(result, shape)  # type: ignore[no-any-return]
        except msgspec.ValidationError as error:
            raise TypeError(f"{reprlib.repr(result)}: {error}") from None


@contextmanager
def _blaming(source: Callable[..., object]) -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        code = getattr(source, "__code__", None)
        author = AUTHORS.get(getattr(source, "__module__", ""))
        if not (code and author):
            raise
        raise author.fault(code.co_filename, code.co_firstlineno, f"it returned {error}") from None


def _is(value: object, kind: Any, words: str, what: str = "") -> None:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise TypeError(f"{what}{reprlib.repr(value)}, which is not {words}")


def _each(values: Any, kind: Any, words: str, what: str = "") -> None:
    _is(values, Iterable, f"a list of {words}", what)
    for value in values if isinstance(values, Collection) else ():  # a generator would be spent
        _is(value, kind, f"one of the {words} that are wanted", what or "a list with ")


def _within(value: int, least: int, most: int, what: str) -> None:
    _is(value, int, "a whole number", what)
    if not least <= value <= most:
        raise TypeError(f"{what}{value}, which is not from {least} to {most:,}")


def _pool(pool: Pool) -> None:
    _is(pool, Pool, "a Pool")
    _within(pool.count, 0, MOST_DICE, "a pool whose count is ")
    _within(pool.keep, -MOST_DICE, MOST_DICE, "a pool that keeps ")
    _is(pool.die, Die, "a Die", "a pool whose die is ")
    _is(pool.die.faces, Mapping, "a dict of numbers and their meanings", "a die whose faces are ")
    _within(len(pool.die.faces), 1, MOST_DICE, "a die whose number of faces is ")
    _within(pool.die.explosions, 0, MOST_EXPLOSIONS, "a die whose most explosions are ")
    for number, face in pool.die.faces.items():
        _is(number, int, "a whole number", "a die with the face ")
        _meanings(face, "a die with a face that means ")
    _meanings(pool.bonus, "a bonus of ")


def _meanings(face: Mapping[str, int], what: str) -> None:
    _is(face, Mapping, 'a dict of meanings, such as {"points": 1}', what)
    for amount in face.values():
        _is(amount, int, "a whole number", what)


def _roll(roll: Roll) -> None:
    _is(roll, Roll, "a Roll")
    _pool(Pool(0, roll.die, bonus=roll.bonus))
    _each(roll.faces, int, "whole numbers", "a roll with ")
    for number in set(roll.faces) - roll.die.faces.keys():
        raise TypeError(f"a roll with {number}, which is not a face of a {roll.die.name}")


def _decision(decision: Decision[Any]) -> None:
    _is(decision, Decision, "a Decision")
    try:
        decision.accept(decision.suggestion)
    except Illegal as error:
        raise TypeError(f"a decision that refuses its own suggestion. {error}") from None


def _game(game: Game) -> None:
    _is(game, Game, "a Game")
    _is(game.guidance, str, "text", "a game whose guidance is ")
    lists = {Move: game.moves, View: game.views, Track: game.tracks, Oracle: game.oracles}
    for kind, parts in (*lists.items(), (Path, game.tables)):
        _each(parts, kind, f"{kind.__name__}s", "a game with ")
    if not (isinstance(game.options, type) and issubclass(game.options, Record)):
        raise TypeError("a game whose options are not a Record class")


def _amended(game: Game) -> None:
    _game(game)
    for move in game.moves:
        _takes_two(move.play, f"the move {move.name}, which", "table")
        _takes_two(move.check, f"the move {move.name}, whose check", "world")
    for view in game.views:
        _takes_two(view.show, f"the view {view.name}, which", "world")
    for name in {track.move for track in game.tracks} - {move.name for move in game.moves}:
        raise TypeError(f"a game with a track that leads to {name}, and no such move")
    for path in (*game.tables, *game.added_tables):
        if not path.is_file():
            beside = "For one beside the rule, give Path(__file__).with_name(…)"
            raise TypeError(f"a game with tables in {path}, which is not a file. {beside}")


def _takes_two(function: Callable[..., object] | None, what: str, first: str) -> None:
    try:
        if function is not None:
            signature(function).bind(first, "text")
    except TypeError:
        raise TypeError(f"a game with {what} must be a function of ({first}, text)") from None


def _gm(gm: GameMaster) -> None:
    _is(gm, GameMaster, "a GameMaster")
    _is(getattr(gm, "name", None), str, "text", "a GM whose name is ")


def _nothing(value: object) -> None:
    _is(value, type(None), "None")


def _rows(rows: Sequence[Sequence[object]]) -> None:
    _is(rows, list | tuple | Iterator, 'a list of rows, such as [["Luck", 3]]')
    _each(rows, list | tuple, "rows")


_CHECKS: dict[str, Callable[[Any], None]] = {
    "shenk_pool": _pool,
    "shenk_roll": _roll,
    "shenk_dial": lambda value: _is(value, int, "a whole number"),
    "shenk_decision": _decision,
    "shenk_result": _nothing,
    "shenk_scene": _nothing,
    "shenk_after": _nothing,
    "shenk_sheet": _rows,
    "shenk_amend": _amended,
    "shenk_game": _game,
    "shenk_gm": _gm,
    "shenk_setup": lambda seating: _is(seating, Seating, "a Seating"),
    "shenk_export": lambda value: _is(value, str | bytes, "text or bytes"),
    "shenk_draw": lambda row: _is(row, Mapping, "a dict of columns"),
    "shenk_slash_commands": lambda commands: _each(commands, Command, "Commands"),
}
