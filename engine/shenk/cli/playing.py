"""`shenk`, `shenk new` and `shenk play`."""

import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.cli import reports
from shenk.cli.shared import (
    campaign_argument,
    display,
    game_argument,
    gather,
    set_option,
    stacked,
    with_option,
)
from shenk.core.choices import Choice
from shenk.core.errors import ShenkError
from shenk.core.events import Event
from shenk.core.paths import command_line
from shenk.core.text import clean
from shenk.frontends.jsonlines import JsonLines
from shenk.frontends.model_setup import guide
from shenk.frontends.terminal import Terminal
from shenk.gm.model_settings import Chosen, chosen, last_seat, offer, remember_seat
from shenk.gm.seats import Seating, Seats
from shenk.journal.recap import recap
from shenk.plugins.house_rules import house_of
from shenk.plugins.options import Amendment
from shenk.plugins.registry import kept_folder
from shenk.saves import locations
from shenk.saves.format import MODEL, TABLES
from shenk.saves.history import History
from shenk.saves.log import FileLog, Log, game_in, read

SET_UP = "set up"
NO_MODEL = "The tables are your GM. /model sets up an AI one, which follows your own words."

model_options = stacked(
    click.option("-m", "--model", metavar="MODEL", help="Put this llm model in the GM's seat."),
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible server for the model."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        metavar="SECONDS",
        help=f"How long the model has for each answer. Default: {Seating.timeout}.",
    ),
)
play_options = stacked(
    model_options,
    click.option(
        "--gm",
        metavar="tables|model|human",
        help="Who is the GM. Default: this campaign's last, or tables.",
    ),
    click.option(
        "--dice",
        type=click.Choice(["auto", "ask"], case_sensitive=False),
        default="auto",
        help="With ask, you roll real dice and type them in.",
    ),
    click.option("--plain", is_flag=True, help="Plain lines, for screen readers and pipes."),
    click.option("--json", "as_json", is_flag=True, help="JSON lines, for programs."),
)


def seating_for(
    gm: str | None, model: str | None, base_url: str | None, timeout: float | None
) -> Seating:
    """The options, with the limits and the model that `/model` was last told for the rest."""
    try:
        last = chosen()
    except ShenkError as error:
        click.echo(clean(str(error)), err=True)
        last = Chosen()
    if given := model is not None or base_url is not None:
        last.model, last.base_url, last.narrator, last.narrator_url = model, base_url, None, None
    last.timeout = timeout or last.timeout
    gm = gm or (MODEL if given else TABLES)
    return Seating(gm=gm.lower(), from_command_line=given, **asdict(last))


@dataclass
class PlayOptions:
    """The play options, and what they call for."""

    model: str | None
    base_url: str | None
    timeout: float | None
    gm: str | None
    dice: str
    plain: bool
    as_json: bool
    rules: Sequence[str] = ()
    settings: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.plugins, self.wanted = gather(self.rules, self.settings)
        self._seating = seating_for(self.gm, self.model, self.base_url, self.timeout)

    @property
    def could_set_up(self) -> bool:
        """Whether somebody is at the keyboard who has chosen no model, nor any other GM."""
        return not (self._seating.model or self.gm or self.as_json) and sys.stdin.isatty()

    def set_up(self) -> None:
        """A model that has just been chosen is offered to a new campaign, like any other."""
        if seating := guide(self.plugins, self._seating, self.terminal.screen):
            self._seating = replace(seating, gm=TABLES)

    @cached_property
    def terminal(self) -> Terminal:
        capable = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        if self.plain or not capable:
            return Terminal()
        from shenk.frontends.repl import Repl  # prompt_toolkit is slow to import

        return Repl()

    def run(self, path: Path, new: Log | None = None) -> None:
        if not new and game_in(path) not in (None, *self.plugins.games()):
            self._look(path)
            return
        locations.make_private()
        # A GM that is refused should leave no new file.
        seats = self._seats(path, new.header.seed, is_new=True) if new else None
        with closing(FileLog(path, new)) as log:
            taken = seats or self._seats(path, log.header.seed, is_new=False)
            campaign = self.plugins.run_skipping_broken(lambda: Campaign(log, self.plugins, taken))
            campaign.history.today = date.today().isoformat()
            locations.remember(path)
            with suppress(KeyboardInterrupt):
                (JsonLines() if self.as_json else self.terminal).play(campaign, self.wanted)
            campaign.history.mark()
        if not self.as_json:
            again = command_line(locations.handle(path), *_given_by_path(campaign))
            click.echo(clean(f"\nSaved. To come back: shenk play {again}"))

    def start(
        self, game: str, path: Path | None, seed: int | None, *, quick: bool, premise: str = ""
    ) -> None:
        rules = self.plugins.game(game)
        seed = secrets.randbits(48) if seed is None else seed
        log = new_log(rules, seed, self.wanted, quick=quick, premise=premise)
        if self.rules or self.settings:  # one that fails at once should leave no file
            rehearsal = Seats(self.plugins.gm(Seating()))
            Campaign(Log(log.header, log.entries), self.plugins, rehearsal).resume()
        self.wanted = Amendment()
        if self.could_set_up and not locations.campaigns():
            self.terminal.screen.show(Event("aside", NO_MODEL))
        self.run(path or locations.unused(rules.name), log)

    def _seats(self, path: Path, seed: int, *, is_new: bool) -> Seats:
        """A story goes to a model only by an option, by a yes, or because it has been there."""
        seating, last = self._seating, None if is_new else last_seat(path, seed)
        is_given = bool(self.gm or seating.from_command_line)
        if last and not seating.from_command_line and self.gm in (None, last.gm):
            seating = last.applied_to(seating)
        elif seating.model and not is_given:
            if self.as_json or not sys.stdin.isatty():
                click.echo("This campaign has had no model. --gm model gives it yours.", err=True)
                if not is_new:  # so that it is still offered when somebody is there to ask
                    return self._taken(seating)
            elif self.terminal.confirm(offer(seating), suggestion=is_new):
                seating = replace(seating, gm=MODEL)
        seats = self._taken(seating)
        if not (is_new and os.path.lexists(path)):  # which is about to be refused
            remember_seat(path, seed, seating)
        return seats

    def _taken(self, seating: Seating) -> Seats:
        gm = self.plugins.gm(seating)
        return Seats(gm, self.dice == "ask", seating, skips_routine=not self.as_json)

    def _look(self, path: Path) -> None:
        history = History(read(path))
        house = house_of(history, self.plugins)
        notice = (
            f"The game {house.game.name} is not installed, so this campaign can be read and not "
            "played. Install the game, or give its file with --with. For the whole story: "
            f"shenk export {command_line(locations.handle(path))}"
        )
        if self.as_json:
            JsonLines().look(recap(house, history), notice)
        else:
            display([*recap(house, history), Event("notice", notice)])


def _given_by_path(campaign: Campaign) -> Iterator[str]:
    """A campaign keeps no path, so these must be given again."""
    plugins, gm = campaign.plugins, type(campaign.seats.gm).__module__
    seated = (one for one in plugins.found.values() if getattr(one.module, "__name__", "") == gm)
    needed = (plugins.maker(campaign.game.name), *campaign.house.rules, *seated)
    for plugin in {one.name: one for one in needed if one}.values():
        if isinstance(path := plugin.origin, Path) and path.parent != kept_folder():
            here = Path.cwd()
            yield from (
                "--with",
                str(path.relative_to(here) if path.is_relative_to(here) else path),
            )


def launch(how: PlayOptions) -> None:
    """One question: which campaign to continue, or which game to start."""
    if how.as_json:
        raise click.UsageError("--json needs a command: shenk new GAME, or shenk play FILE.")
    options = {}
    for path in locations.campaigns()[:5]:
        with suppress(ShenkError):
            standing = reports.standing(path, how.plugins)
            if not standing["ended"] and standing["game"] in how.plugins.games():
                options[str(path)] = f"Continue {path.stem}, {reports.in_words(standing)}"
    games = how.plugins.games()
    options |= {name: f"New: {game.title}, {game.about}" for name, game in games.items()}
    if how.could_set_up:
        options[SET_UP] = "First set up an AI game master, which follows your own story and words"
    try:
        choice = how.terminal.choose(
            Choice("game", "What shall we play?", next(iter(options)), options)
        )
    except EOFError:
        return
    if choice == SET_UP:
        how.set_up()
        launch(how)
    elif choice in games:
        how.start(choice, None, None, quick=False)
    else:
        how.run(Path(choice))


@click.command()
@game_argument
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--quick", is_flag=True, help="Roll a character and go straight to a scene.")
@click.option("--premise", metavar="TEXT", default="", help="What your story is about.")
@click.option("--from", "sheets", metavar="FILE", help="A character, or a group with its web.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same dice.")
@with_option
@set_option
@play_options
def new(
    game: str,
    file: Path | None,
    quick: bool,
    premise: str,
    sheets: str | None,
    seed: int | None,
    **options: Any,
) -> None:
    """Start a campaign of GAME, in FILE or in your data folder."""
    how = PlayOptions(**options)
    if sheets is not None:
        how.settings = [*how.settings, f"character={sheets}"]
        how.wanted.settings[how.plugins.game(game).file_kind("character").name] = sheets
    how.start(game, file, seed, quick=quick, premise=premise)


@click.command()
@campaign_argument(required=False)
@with_option
@set_option
@play_options
def play(file: Path | None, **options: Any) -> None:
    """Continue a campaign: FILE, or the one last played."""
    paths = [locations.find(file)] if file else locations.campaigns()
    if not paths:
        raise ShenkError("There is no campaign to continue. Run `shenk` to start one.")
    PlayOptions(**options).run(paths[0])
