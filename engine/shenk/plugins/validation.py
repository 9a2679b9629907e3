"""Checks on what plugins return, so that a bad value is blamed on the plugin that made it."""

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
    """Raise if no front end could show a decision, while the rule that asks can still be blamed."""
    _expect(decision.key, str, "text", "it asked a question whose key is ")
    _expect(decision.seat, str, "an id", "it asked a question whose seat is ")
    _expect(decision.prompt, str, "text", "it asked a question whose prompt is ")
    if isinstance(decision, Choice | Picks):
        _expect(decision.options, Mapping, "a dict of labels by answer", "it offered ")
        _expect_each([*decision.options, *decision.options.values()], str, "strings", "it offered ")
    try:
        decision.hint()
    except (LookupError, TypeError, AttributeError):
        raise TypeError(f"it suggested {decision.suggestion!r}, which is no legal answer") from None


def events(source: Callable[..., object], result: Any) -> list[Event]:
    """Validate what a view or a command returned, as a list of events."""
    with _blaming(source):
        shown = list(result) if isinstance(result, Iterator) else result
        _expect(shown, list | tuple, "a list of Events")
        _expect_each(shown, Event, "Events")
        return [
            Event(e.kind, str(e.text), [list(map(str, r)) for r in e.rows], e.why) for e in shown
        ]


def shaped(source: Callable[[World], T], world: World, shape: Any) -> T:
    """Call a game's function on the world, and convert its result to the type `shape`."""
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


def _expect(value: object, kind: Any, words: str, what: str = "") -> None:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise TypeError(f"{what}{reprlib.repr(value)}, which is not {words}")


def _expect_each(values: Any, kind: Any, words: str, what: str = "") -> None:
    _expect(values, Iterable, f"a list of {words}", what)
    for value in values if isinstance(values, Collection) else ():  # a generator would be spent
        _expect(value, kind, f"one of the {words} that are wanted", what or "a list with ")


def _expect_range(value: int, least: int, most: int, what: str) -> None:
    _expect(value, int, "a whole number", what)
    if not least <= value <= most:
        raise TypeError(f"{what}{value}, which is not from {least} to {most:,}")


def _check_pool(pool: Pool) -> None:
    _expect(pool, Pool, "a Pool")
    _expect_range(pool.count, 0, MOST_DICE, "a pool whose count is ")
    _expect_range(pool.keep, -MOST_DICE, MOST_DICE, "a pool that keeps ")
    _expect(pool.die, Die, "a Die", "a pool whose die is ")
    _expect(
        pool.die.faces, Mapping, "a dict of numbers and their meanings", "a die whose faces are "
    )
    _expect_range(len(pool.die.faces), 1, MOST_DICE, "a die whose number of faces is ")
    _expect_range(pool.die.explosions, 0, MOST_EXPLOSIONS, "a die whose most explosions are ")
    for number, face in pool.die.faces.items():
        _expect(number, int, "a whole number", "a die with the face ")
        _check_meanings(face, "a die with a face that means ")
    _check_meanings(pool.bonus, "a bonus of ")


def _check_meanings(face: Mapping[str, int], what: str) -> None:
    _expect(face, Mapping, 'a dict of meanings, such as {"points": 1}', what)
    for amount in face.values():
        _expect(amount, int, "a whole number", what)


def _check_roll(roll: Roll) -> None:
    _expect(roll, Roll, "a Roll")
    _check_pool(Pool(0, roll.die, bonus=roll.bonus))
    _expect_each(roll.faces, int, "whole numbers", "a roll with ")
    for number in set(roll.faces) - roll.die.faces.keys():
        raise TypeError(f"a roll with {number}, which is not a face of a {roll.die.name}")


def _check_decision(decision: Decision[Any]) -> None:
    _expect(decision, Decision, "a Decision")
    try:
        decision.accept(decision.suggestion)
    except Illegal as error:
        raise TypeError(f"a decision that refuses its own suggestion. {error}") from None


def _check_game(game: Game) -> None:
    _expect(game, Game, "a Game")
    _expect(game.guidance, str, "text", "a game whose guidance is ")
    lists = {Move: game.moves, View: game.views, Track: game.tracks, Oracle: game.oracles}
    for kind, parts in (*lists.items(), (Path, game.tables)):
        _expect_each(parts, kind, f"{kind.__name__}s", "a game with ")
    _expect_two_arguments(game.scores, "scores, which", "table")
    if not (isinstance(game.options, type) and issubclass(game.options, Record)):
        raise TypeError("a game whose options are not a Record class")


def _check_amended_game(game: Game) -> None:
    _check_game(game)
    for move in game.moves:
        _expect_two_arguments(move.play, f"the move {move.name}, which", "table")
        _expect_two_arguments(move.check, f"the move {move.name}, whose check", "world")
    for view in game.views:
        _expect_two_arguments(view.show, f"the view {view.name}, which", "world")
    for name in {track.move for track in game.tracks} - {move.name for move in game.moves}:
        raise TypeError(f"a game with a track that leads to {name}, and no such move")
    for path in (*game.tables, *game.added_tables):
        if not path.is_file():
            beside = "For one beside the rule, give Path(__file__).with_name(…)"
            raise TypeError(f"a game with tables in {path}, which is not a file. {beside}")


def _expect_two_arguments(function: Callable[..., object] | None, what: str, first: str) -> None:
    try:
        if function is not None:
            signature(function).bind(first, "text")
    except TypeError:
        raise TypeError(f"a game with {what} must be a function of ({first}, text)") from None


def _check_gm(gm: GameMaster) -> None:
    _expect(gm, GameMaster, "a GameMaster")
    _expect(getattr(gm, "name", None), str, "text", "a GM whose name is ")


def _check_none(value: object) -> None:
    _expect(value, type(None), "None")


def _check_rows(rows: Sequence[Sequence[object]]) -> None:
    _expect(rows, list | tuple | Iterator, 'a list of rows, such as [["Luck", 3]]')
    _expect_each(rows, list | tuple, "rows")


_CHECKS: dict[str, Callable[[Any], None]] = {
    "shenk_pool": _check_pool,
    "shenk_roll": _check_roll,
    "shenk_dial": lambda value: _expect(value, int, "a whole number"),
    "shenk_decision": _check_decision,
    "shenk_result": _check_none,
    "shenk_scene": _check_none,
    "shenk_after": _check_none,
    "shenk_sheet": _check_rows,
    "shenk_amend": _check_amended_game,
    "shenk_game": _check_game,
    "shenk_gm": _check_gm,
    "shenk_setup": lambda seating: _expect(seating, Seating, "a Seating"),
    "shenk_export": lambda value: _expect(value, str | bytes, "text or bytes"),
    "shenk_draw": lambda row: _expect(row, Mapping, "a dict of columns"),
    "shenk_slash_commands": lambda commands: _expect_each(commands, Command, "Commands"),
}
