"""`shenk odds`. Each game adds its own command, and is handed the world to work them out in."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from typing import Any

import click

from shenk.campaign.loop import Campaign
from shenk.campaign.odds import odds as odds_of
from shenk.campaign.start import new_log
from shenk.cli.shared import display, gather, set_option, with_option
from shenk.core.errors import Fault, ShenkError, faults
from shenk.core.indexes import Collection
from shenk.core.paths import command_line
from shenk.core.state import R, State, World
from shenk.core.text import clean, listing
from shenk.gm.seats import Seating, Seats
from shenk.plugins.house_rules import HouseRules
from shenk.saves.history import History

MOST_QUESTIONS = 100  # before the first turn


class _NoCampaign(World):
    """Options and nothing else. A rule that looks further has no odds outside a campaign."""

    def __init__(self, state: State, house: HouseRules) -> None:
        super().__init__(state, house)
        self._options = {house.game.options, *(rule.options for rule in house.rules)}
        self.sought = ""

    def find(self, kind: type[R], id: str) -> R | None:
        self._seek(kind)
        return super().find(kind, id)

    def all(self, kind: type[R]) -> list[R]:
        self._seek(kind)
        return super().all(kind)

    def _sift(self, kind: type[R]) -> tuple[dict[str, Any], Collection]:
        self._seek(kind)
        return super()._sift(kind)

    def _seek(self, kind: type[R]) -> None:
        if kind not in self._options:
            self.sought = kind.__name__
            raise ShenkError(f"There is no {self.sought} outside a campaign.")


class _Odds(click.Group):
    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        """One whose function takes a `world` gains `--with` and `--set`."""
        options = {one.name for one in cmd.params}
        wants = signature(cmd.callback).parameters if cmd.callback else {}
        if cmd.callback and "world" in wants and not options & {"world", "rules"}:
            cmd.callback = _under_rules(name or cmd.name or "", cmd.callback)
            with_option(set_option(cmd))
        super().add_command(cmd, name)


@click.group(cls=_Odds)
def odds() -> None:
    """Exact odds for a game's rolls."""


def from_dice(game: str) -> click.Command:
    """For a game that adds no command of its own."""

    @click.command(game, help="The rolls that its moves would make, at the start.")
    @with_option
    @set_option
    def command(rules: Sequence[str], settings: Sequence[str]) -> None:
        plugins, wanted = gather(rules, settings)
        log = new_log(plugins.game(game), 0, wanted)
        (campaign := Campaign(log, plugins, Seats(plugins.gm(Seating())))).resume()
        for _ in range(MOST_QUESTIONS):
            if campaign.decision and campaign.decision.kind != "turn":
                campaign.answer(campaign.decision.suggestion)
        display(odds_of(campaign.house, campaign.history.state))

    return command


def _under_rules(game: str, work_out: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(work_out)
    def callback(rules: Sequence[str], settings: Sequence[str], **options: Any) -> None:
        world = _world(game, rules, settings) if rules or settings else World({})
        try:
            with faults():
                work_out(world=world, **options)
        except Fault as fault:
            if not (isinstance(world, _NoCampaign) and world.sought):
                raise
            why = f"depends on the campaign (it reads {world.sought}). In play, /odds allows for it"
            raise _inexact(game, rules, f"{fault.plugin} {why}") from None

    return callback


def _world(game: str, rules: Sequence[str], settings: Sequence[str]) -> _NoCampaign:
    plugins, wanted = gather(rules, settings)
    state = History(new_log(plugins.game(game), 0, wanted)).state
    house = HouseRules(plugins, plugins.game(game), state)
    if late := house.using("shenk_roll"):
        first = f"These are the dice as they first fall, which {listing(late)} may then change."
        click.echo(clean(f"{first} {_to_measure(game, rules)}"), err=True)
    if house.replacers:
        raise _inexact(game, rules, f"{listing(house.replacers)} replaces one of the game's moves")
    return _NoCampaign(state, house)


def _inexact(game: str, rules: Sequence[str], reason: str) -> ShenkError:
    return ShenkError(f"These odds cannot be exact: {reason}. {_to_measure(game, rules)}")


def _to_measure(game: str, rules: Sequence[str]) -> str:
    given = command_line(*(word for rule in rules for word in ("--with", rule)))
    return f"To measure it over whole campaigns: shenk simulate {game} {given} --compare"
