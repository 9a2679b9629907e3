"""Random play of a whole game, and the promises that it must keep."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from shenk.campaign.loop import Campaign
from shenk.core.decisions import Decision, Verb
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.notes import Note
from shenk.core.state import World
from shenk.core.text import quote
from shenk.frontends.screen import PlainScreen
from shenk.gm.consulting import StrictListener
from shenk.gm.seats import Briefing, Seats
from shenk.journal.exports import exported
from shenk.plugins.registry import Plugins
from shenk.plugins.validation import shaped
from shenk.saves.format import HUMAN
from shenk.saves.log import FileLog, Log, read
from shenk.testing.guessing import AWKWARD, Guesser
from shenk.testing.playing import Play

Words = Callable[[World, Random], str]
PURE = (
    "A move is run again after every answer, so it may take chance only from table.roll, "
    "table.draw and table.random, and keep things only in records."
)


def assert_pure(
    game: str,
    rules: Iterable[object] = (),
    *,
    seeds: Iterable[int] = range(3),
    steps: int = 80,
    **how: Any,
) -> None:
    """The same answers give the same campaign, however often its moves are run.

    That fails for a rule that uses `random`, the clock or a global. `how` is passed to `Play`.
    """
    rules = _listed(rules)
    for seed in seeds:
        with _reporting(game, seed):
            _twins(_Twinned(game, rules, seed=seed, **how), seed, steps, None, lambda play: None)


def assert_conforms(
    game: str,
    rules: Iterable[object] = (),
    *,
    seeds: Iterable[int] = range(3),
    steps: int = 80,
    invariant: Callable[[Play], object] = lambda play: None,
    words: Words | None = None,
    **how: Any,
) -> None:
    """Random play is pure, never crashes, survives reopening at every step, and undoes.

    `invariant` is called at every question, and `words` makes up prose. `how` is passed to `Play`.
    """

    def watch(play: Play) -> None:
        invariant(play)
        if play.key == "turn":
            _look_around(play)

    rules = _listed(rules)
    for seed in seeds:
        with _reporting(game, seed):
            play = _Twinned(game, rules, seed=seed, **how)
            seen = _twins(play, seed, steps, words, watch)
            for event in play.events:
                StrictListener().show(event)
            for format in ("md", "html", "lonelog", "json"):
                exported(game, play._campaign.history, play._campaign.plugins, format)
            _undo_all(play, seen)


class _Twinned(Play):
    """A GM may use chance of its own, so each question is put to it once, for both twins."""

    def _start(self, log: Log, plugins: Plugins, seats: Seats) -> None:
        if gm := seats.gm:
            gm.answer = partial(_answer_once, gm.answer, {})  # type: ignore[method-assign]
        super()._start(log, plugins, seats)


def _answer_once(
    answer: Callable[[Decision[Any], Briefing], Any],
    given: dict[str, tuple[Any, list[str], list[Note]]],
    decision: Decision[Any],
    briefing: Briefing,
) -> Any:
    if (key := f"{len(briefing.past)} {decision.describe()}") not in given:
        told, notes = list[str](), list[Note]()
        value = answer(decision, replace(briefing, stream=told.append, note=notes.append))
        given[key] = value, told, notes
    value, told, notes = given[key]
    for text in told:
        briefing.stream(text)
    for note in notes:
        briefing.note(note)
    return value


def _twins(
    play: Play, seed: int, steps: int, words: Words | None, watch: Callable[[Play], None]
) -> list[object]:
    """Play at random, beside a twin that is opened afresh from its file for each answer."""
    random, steady = Random(seed), play._campaign
    seen: list[object] = []
    guesser = Guesser(random, lambda: (words or _words(steady))(play.world, random))
    log, start = steady.history.log, _undoable(steady)
    with TemporaryDirectory() as folder:
        path = Path(folder, "twin.jsonl")
        FileLog(path, Log(log.header, log.entries[:1])).close()
        for step in range(steps + 1):
            with closing(FileLog(path)) as file:
                (twin := Campaign(file, steady.plugins, steady.seats)).resume()
                # A GM may take a move back, and then undo no longer passes through it.
                seen[_undoable(steady) - start :] = [_standing(steady)]
                _same(
                    seen[-1],
                    _standing(twin),
                    f"it is not pure, and after {step} answers went two ways",
                    PURE,
                )
                if not steady.decision or step == steps:
                    break
                watch(play)
                twin.answer(_taken(steady, steady.decision, guesser))
        shown = [[entry.shown for entry in one.entries] for one in (log, read(path))]
        _same(shown[0], shown[1], "it is not pure, and said two different things", PURE)
    return seen


def _undoable(campaign: Campaign) -> int:
    return sum(entry.by == HUMAN for entry in campaign.history.backwards())


def _taken(campaign: Campaign, decision: Decision[Any], guesser: Guesser) -> Any:
    """The move itself may refuse a guess, though never its own suggestion."""
    try:
        campaign.answer(answer := guesser.answer(decision))
    except Illegal:
        campaign.answer(answer := decision.suggestion)
    return answer


def _undo_all(play: Play, seen: list[object]) -> None:
    *earlier, last = seen
    for standing in reversed(earlier):
        play._campaign.undo()
        _same(standing, _standing(play._campaign), "undo did not go back to how things were", PURE)
    for _ in earlier:
        play._campaign.redo()
    _same(last, _standing(play._campaign), "redo did not restore the campaign", PURE)


def _look_around(play: Play) -> None:
    """Every view can be drawn, and so can the recap, the status line and the figures."""
    campaign = play._campaign
    start = len(play.events)
    for name in (*(view.name for view in campaign.game.views), "recap", "screen yes"):
        with suppress(Illegal):
            play.say(f"/{name}")
    with faults(), redirect_stdout(StringIO()):
        for event in play.events[start:]:
            PlainScreen().show(event)
    with faults():
        shaped(campaign.game.status, play.world, str)
        campaign.game.figures(play.world)


def _standing(campaign: Campaign) -> object:
    """As JSON, so that it is a copy. The suggestion must be legal, and its preview must work."""
    asked = None
    if decision := campaign.decision:
        try:
            decision.accept(decision.suggestion)
        except Illegal as error:
            raise AssertionError(f"{decision.key} refuses its own suggestion. {error}") from None
        with faults():  # which `foresee` would keep to itself
            plain = not isinstance(decision.suggestion, Verb)
            preview = decision.preview and plain and decision.preview(decision.suggestion)
        asked = {**decision.describe(), "preview": preview}
    standing = {"state": campaign.history.state, "question": asked, "shown": campaign.unanswered}
    return msgspec.json.decode(msgspec.json.encode(standing))


def _words(campaign: Campaign) -> Words:
    def words(world: World, random: Random) -> str:
        names = [one.name for one in campaign.game.everyone(world)]
        return random.choice([*AWKWARD, *random.sample(names, min(3, len(names)))])

    return words


def _same(one: Any, other: Any, what: str, advice: str) -> None:
    if one == other:
        return
    where, (one, other) = [], msgspec.to_builtins((one, other))
    while type(one) is type(other) and isinstance(one, dict | list):
        one, other = (dict(enumerate(x)) if isinstance(x, list) else x for x in (one, other))
        key = next(key for key in (*one, *other) if one.get(key) != other.get(key))
        where.append(str(key))
        one, other = one.get(key), other.get(key)
    found = f"{quote(str(one), 120)} and {quote(str(other), 120)}"
    raise AssertionError(f"{what}: at {'/'.join(where)}, {found}. {advice}")


def _listed(rules: Any) -> list[object]:
    return [rules] if isinstance(rules, str | Path) else list(rules)


@contextmanager
def _reporting(game: str, seed: int) -> Iterator[None]:
    try:
        yield
    except AssertionError as error:
        error.args = (f"In {game} with seed {seed}, {error}",)
        raise
    except ShenkError as error:
        raise AssertionError(f"In {game} with seed {seed}: {error}") from error
