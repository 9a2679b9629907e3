"""`shenk oracle` and `shenk roll`, for a GM at a real table."""

import io
import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

import click
import msgspec

from shenk.campaign.complications import COMPLICATION, FOLLOW_UP, OFFER, SIDE_BY_SIDE, consulted
from shenk.campaign.oracles import (
    LONGEST_SITUATION,
    MOST_READINGS,
    OracleRunner,
    oracles_of,
)
from shenk.campaign.start import new_log
from shenk.cli import playing
from shenk.cli.completing import CAMPAIGNS, GAMES
from shenk.cli.shared import (
    display,
    gather,
    json_option,
    seed_option,
    set_option,
    stacked,
    with_option,
)
from shenk.core.decoding import decode
from shenk.core.errors import ShenkError
from shenk.core.events import Event
from shenk.core.game import ANY_GAME, Game
from shenk.core.notation import told_together, typed_rolls
from shenk.core.oracles import Fitting, Reading
from shenk.core.state import State
from shenk.core.text import clean, identify, listing
from shenk.core.yes_no import ODDS, named_odds, split_odds
from shenk.gm.consulting import EventListener, consult
from shenk.gm.seats import Briefing, Seating
from shenk.plugins.house_rules import HouseRules, house_for_reading
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins
from shenk.saves import locations, log
from shenk.saves.format import MODEL
from shenk.saves.history import History

EVENING = 12 * 60 * 60
A_HAND = 20  # more than so many are dealt from a fresh deck

_source_options = stacked(
    click.argument("words", nargs=-1),
    click.option(
        "--game", metavar="GAME", shell_complete=GAMES, help="Use this game's tables and terms."
    ),
    click.option(
        "--campaign",
        type=click.Path(path_type=Path),
        metavar="FILE",
        shell_complete=CAMPAIGNS,
        help="Draw on this campaign, without changing it.",
    ),
    with_option,
    set_option,
    seed_option,
    json_option,
)


class _Source:
    """The game and the campaign that the options name."""

    def __init__(
        self,
        game: str | None,
        campaign: Path | None,
        rules: Sequence[str],
        settings: Sequence[str],
        seed: int | None,
    ) -> None:
        (self.plugins, wanted), self.seed = gather(rules, settings), seed
        named = self.plugins.game(game) if game else ANY_GAME
        if settings and (campaign or not game):
            raise ShenkError("--set goes with --game, and a campaign has its own options.")
        if campaign:
            self.history = History(log.read(locations.find(campaign)))
            self.house = house_for_reading(self.history, self.plugins)
        else:
            self.history = History(new_log(named, 0, wanted))
            self.house = HouseRules(self.plugins, named, self.history.state)
        self.game = self.house.game
        if game and named.name != self.game.name:
            raise ShenkError(f"{campaign} is a campaign of {self.game.name}, not of {game}.")

    @contextmanager
    def runner(self, count: int = 1) -> Iterator[OracleRunner]:
        """Unless there is a seed, what has been drawn this evening is not drawn again.

        The last complications are remembered in any case.
        """
        runner = OracleRunner(self.house, self.history.state, Random(self.seed))
        path, drawn = locations.data_folder() / "drawn.json", State()
        with suppress(OSError, ValueError):
            if time.time() - path.stat().st_mtime < EVENING:
                drawn = msgspec.json.decode(path.read_bytes(), type=State)

        def carried(decks: dict[str, Any]) -> dict[str, Any]:
            is_fresh = self.seed is not None or count > A_HAND
            return {name: one for name, one in decks.items() if name == OFFER or not is_fresh}

        before = drawn.get(self.game.name, {})
        runner.decks |= carried(before)
        yield runner
        if (after := before | carried(runner.decks)) != before:
            with suppress(OSError):
                locations.write_private(path, msgspec.json.encode(drawn | {self.game.name: after}))


class _Oracles(click.Group):
    """The games have oracles of their own."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_makers()]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        makers = _makers()
        try:
            name = identify(name.removesuffix("s"), {one: one for one in (*self.commands, *makers)})
        except ShenkError as error:
            if ctx.resilient_parsing:  # a shell is asking what Tab might offer
                return None
            raise ShenkError(f"{error} `shenk oracle --help` lists the oracles.") from None
        return self.commands.get(name) or _command(name, makers[name])


def _makers() -> dict[str, list[Game]]:
    """The games that have each oracle."""
    makers: dict[str, list[Game]] = {}
    plugins = Plugins()
    given = Amendment(on=[one for one in plugins.given if one.is_rule])
    for game in (ANY_GAME, *plugins.games().values()):
        suiting = Amendment(on=[one for one in given.on if one.suits(game.name)])
        if suiting.on:
            game = HouseRules(plugins, game, History(new_log(game, 0, suiting)).state).game
        for name in oracles_of(game):
            makers.setdefault(name, []).append(game)
    return makers


@click.group(cls=_Oracles)
def oracle() -> None:
    """A complication, a person, a yes or a no: ideas, now."""


@oracle.command()
@click.option("--odds", metavar="ODDS", help=f"{listing(ODDS, 'or')}.")
@_source_options
def ask(odds: str | None, words: Sequence[str], as_json: bool, **options: Any) -> None:
    """Yes or no, to the question in WORDS."""
    asked = _situation(words)
    question, odds = (asked, named_odds(odds)) if odds else split_odds(asked)
    with _Source(**options).runner() as runner:
        told = runner.ask(question, odds)
    if not as_json:
        display([msgspec.structs.replace(told.event(), kind="")])
        return
    verdict = told.verdict
    fields = {"question": told.question, "odds": odds, "answer": verdict.answer, "text": told.text}
    fields |= {"shade": verdict.shade, "event": told.interruption}
    click.echo(json.dumps({**fields, "dice": verdict.dice}))


def _command(name: str, games: Sequence[Game]) -> click.Command:
    makers = listing(game.name for game in games)
    whose = f" ({makers})" * bool(games[0].name)
    what = f"{oracles_of(games[0])[name].help}{whose}."
    more = "WORDS describe the situation, and may come on standard input."

    @click.command(name, short_help=what, help=f"{what} {more}")
    @_source_options
    @click.option("-n", "count", type=click.IntRange(1, MOST_READINGS), help="How many.")
    @playing.model_options
    @click.option("--prompt", is_flag=True, help="Print the model's prompt, to paste into a chat.")
    def command(
        words: Sequence[str],
        count: int | None,
        prompt: bool,
        as_json: bool,
        model: str | None,
        base_url: str | None,
        timeout: float | None,
        **options: Any,
    ) -> None:
        options["game"] = options["game"] or (None if options["campaign"] else games[0].name)
        source, situation = _Source(**options), _situation(words)
        if not (chosen := oracles_of(source.game).get(name)):
            raise ShenkError(f"{source.game.title} has no {name} oracle. It is for {makers}.")
        number = count or (SIDE_BY_SIDE if name == COMPLICATION and not as_json else 1)
        if name == FOLLOW_UP:
            first, _, rest = situation.partition(" ")
            number, situation = (int(first[:9]), rest) if first.isdecimal() else (0, situation)
        prompts = []

        def fit(question: Fitting) -> list[str]:
            if prompt:
                prompts.append(_prompt(source, question))
            elif model is not None or base_url is not None:
                return _fit(source, playing.seating_for(MODEL, model, base_url, timeout), question)
            return question.suggestion

        with source.runner(number) as runner:
            readings = consulted(runner, chosen, situation, number, fit)
        if len(readings) < number and name != FOLLOW_UP:
            click.echo(f"The tables hold only {len(readings)} that differ.", err=True)
        for text in prompts:
            click.echo(json.dumps({"prompt": text}) if as_json else clean(text))
        if not prompt:
            _give(name, readings, as_json)

    return command


def _situation(words: Sequence[str]) -> str:
    """With no words, whatever has been piped in."""
    text = " ".join(words)
    if text == "-" or (not words and _is_piped()):
        # Four bytes are the most that a character takes.
        if (piped := decode(sys.stdin.buffer.read(4 * LONGEST_SITUATION + 8))) is None:
            raise ShenkError("Standard input is not text, or is too long.")
        text = piped
    return " ".join(clean(text).split())


def _is_piped() -> bool:
    return isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty()


def _prompt(source: _Source, question: Fitting) -> str:
    gm = source.plugins.gm(playing.seating_for(MODEL, "any", None, None))
    assert gm
    world, past = source.house.world(source.history.state), source.history.shown()
    return gm.prompt(question, Briefing(game=source.game, world=world, past=past, stream=print))


def _fit(source: _Source, seating: Seating, question: Fitting) -> list[str]:
    gm = source.plugins.gm(seating)
    assert gm
    world, past = source.house.world(source.history.state), source.history.shown()
    answer, trouble = consult(gm, question, source.game, world, past, EventListener())
    if trouble:
        click.echo(clean(f"{trouble} These are from the tables."), err=True)
    return list(answer.value)


def _give(name: str, readings: Sequence[Reading], as_json: bool) -> None:
    events = [reading.event() for reading in readings]
    if as_json:
        key = "people" if name == "person" else f"{name.removesuffix('s')}s"
        whole = [msgspec.to_builtins(one) | {"text": str(one)} for one in readings]
        click.echo(json.dumps({key: whole}))
    elif len(events) > 1:
        display([Event("reading", f"{n}. {one.text}", one.rows) for n, one in enumerate(events, 1)])
    else:
        display([Event("", one.text, one.rows) for one in events])


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
@seed_option
@json_option
def roll(expression: Sequence[str], seed: int | None, as_json: bool) -> None:
    """Roll dice: 2d6+1, d%, d66, 4dF, 4d6kh3, 3d6!, 2d6ro1, (2d6+3)/2, 1d6+2 vs 2d10 LABEL"""
    (rolls, label), random = typed_rolls(" ".join(expression)), Random(seed)
    thrown = [(one, one.throw(random)) for one in rolls]
    if as_json:
        first, *against = ({"dice": str(one), **fell._asdict()} for one, fell in thrown)
        more = {"against": against, "label": label}
        click.echo(json.dumps(first | {key: value for key, value in more.items() if value}))
    else:
        click.echo(clean(told_together([one.told(fell) for one, fell in thrown], label)))
