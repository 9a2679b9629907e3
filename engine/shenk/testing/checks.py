"""Conformance checks that play a game at random: purity, reopening, views, exports and undo."""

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
from shenk.testing.guessing import AWKWARD_TEXTS, Guesser
from shenk.testing.playing import Play

Words = Callable[[World, Random], str]
PURITY_ADVICE = (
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
    rules = _as_list(rules)
    for seed in seeds:
        with _reporting(game, seed):
            play = _CachedGMPlay(game, rules, seed=seed, **how)
            _play_with_twin(play, seed, steps, None, lambda play: None)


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
            _check_views(play)

    rules = _as_list(rules)
    for seed in seeds:
        with _reporting(game, seed):
            play = _CachedGMPlay(game, rules, seed=seed, **how)
            snapshots = _play_with_twin(play, seed, steps, words, watch)
            for event in play.events:
                StrictListener().show(event)
            for format in ("md", "html", "lonelog", "json"):
                exported(game, play._campaign.history, play._campaign.plugins, format)
            _check_undo_and_redo(play, snapshots)


class _CachedGMPlay(Play):
    """A `Play` that caches the GM's answers, so that a random GM answers both twins alike."""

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


def _play_with_twin(
    play: Play, seed: int, steps: int, words: Words | None, watch: Callable[[Play], None]
) -> list[object]:
    """Play at random beside a twin reopened from its file at each step. Returns snapshots."""
    random, original = Random(seed), play._campaign
    snapshots: list[object] = []
    guesser = Guesser(random, lambda: (words or _default_words(original))(play.world, random))
    log, start = original.history.log, _undo_depth(original)
    with TemporaryDirectory() as folder:
        path = Path(folder, "twin.jsonl")
        FileLog(path, Log(log.header, log.entries[:1])).close()
        for step in range(steps + 1):
            with closing(FileLog(path)) as file:
                (twin := Campaign(file, original.plugins, original.seats)).resume()
                # A GM may take a move back, and then undo no longer passes through it.
                snapshots[_undo_depth(original) - start :] = [_snapshot(original)]
                what = f"it is not pure, and after {step} answers went two ways"
                _assert_same(snapshots[-1], _snapshot(twin), what)
                if not original.decision or step == steps:
                    break
                watch(play)
                twin.answer(_answer_at_random(original, original.decision, guesser))
        shown = [[entry.shown for entry in one.entries] for one in (log, read(path))]
        _assert_same(shown[0], shown[1], "it is not pure, and said two different things")
    return snapshots


def _undo_depth(campaign: Campaign) -> int:
    return sum(entry.by == HUMAN for entry in campaign.history.backwards())


def _answer_at_random(campaign: Campaign, decision: Decision[Any], guesser: Guesser) -> Any:
    """Give a random answer, or the suggestion if the move refuses that. Returns the one given."""
    try:
        campaign.answer(answer := guesser.answer(decision))
    except Illegal:
        campaign.answer(answer := decision.suggestion)
    return answer


def _check_undo_and_redo(play: Play, snapshots: list[object]) -> None:
    *earlier, last = snapshots
    for snapshot in reversed(earlier):
        play._campaign.undo()
        _assert_same(snapshot, _snapshot(play._campaign), "undo did not go back to how things were")
    for _ in earlier:
        play._campaign.redo()
    _assert_same(last, _snapshot(play._campaign), "redo did not restore the campaign")


def _check_views(play: Play) -> None:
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


def _snapshot(campaign: Campaign) -> object:
    """A JSON copy of the state and open question. Also checks the suggestion and its preview."""
    asked = None
    if decision := campaign.decision:
        try:
            decision.accept(decision.suggestion)
        except Illegal as error:
            raise AssertionError(f"{decision.key} refuses its own suggestion. {error}") from None
        with faults():  # call the preview directly, since `foresee` hides its errors
            plain = not isinstance(decision.suggestion, Verb)
            preview = decision.preview and plain and decision.preview(decision.suggestion)
        asked = {**decision.describe(), "preview": preview}
    snapshot = {"state": campaign.history.state, "question": asked, "shown": campaign.unanswered}
    return msgspec.json.decode(msgspec.json.encode(snapshot))


def _default_words(campaign: Campaign) -> Words:
    def words(world: World, random: Random) -> str:
        names = [one.name for one in campaign.game.everyone(world)]
        return random.choice([*AWKWARD_TEXTS, *random.sample(names, min(3, len(names)))])

    return words


def _assert_same(one: Any, other: Any, what: str) -> None:
    if one == other:
        return
    where, (one, other) = [], msgspec.to_builtins((one, other))
    while type(one) is type(other) and isinstance(one, dict | list):
        one, other = (dict(enumerate(x)) if isinstance(x, list) else x for x in (one, other))
        key = next(key for key in (*one, *other) if one.get(key) != other.get(key))
        where.append(str(key))
        one, other = one.get(key), other.get(key)
    found = f"{quote(str(one), 120)} and {quote(str(other), 120)}"
    raise AssertionError(f"{what}: at {'/'.join(where)}, {found}. {PURITY_ADVICE}")


def _as_list(rules: Any) -> list[object]:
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
