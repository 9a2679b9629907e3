"""`shenk list`, `show`, `export` and `recover`: commands that read campaigns."""

import json
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from shenk.campaign.invalid_values import leave_out, misfits
from shenk.campaign.viewing import as_it_stands
from shenk.cli.completing import offering
from shenk.cli.shared import Decorator, campaign_argument, display, gather, json_option, with_option
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.paths import command_line
from shenk.core.text import clean, listing, plural
from shenk.journal.recap import recap, summary
from shenk.plugins.house_rules import InForce, house_for_reading, house_of
from shenk.plugins.registry import Plugins
from shenk.saves import branches, locations, log
from shenk.saves.format import encode_file
from shenk.saves.history import History


def standing(path: Path, plugins: Plugins) -> dict[str, Any]:
    """A campaign in a few fields."""
    with faults():
        history = History(log.read(path))
        status = plugins.run_skipping_broken(lambda: _status(history, plugins))
        fields = {key: value for key, value in summary(history).items() if key != "state"}
    return {"name": locations.handle(path), "file": str(path), **fields, "status": status}


def _status(history: History, plugins: Plugins) -> str:
    house = house_for_reading(history, plugins)
    return house.game.status(house.world(history.state))


def in_words(standing: dict[str, Any]) -> str:
    where = f"{'ended in ' * standing['ended']}scene {standing['scene']}"
    return clean(f"{where}: {standing['status']}")


@click.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your campaigns, the last played first."""
    plugins, found = gather()[0], []
    for path in locations.campaigns():
        try:
            found.append(standing(path, plugins))
        except ShenkError as error:
            found.append({"name": path.stem, "file": str(path), "error": str(error)})
    if as_json:
        click.echo(json.dumps({"campaigns": found}))
        return
    rows = [[one["name"], one.get("error") or in_words(one)] for one in found]
    title = "Campaigns" if rows else "No campaigns yet. Run `shenk`."
    display([Event("view", title, rows)])


@click.command()
@campaign_argument()
@with_option
@json_option
def show(file: Path, rules: Sequence[str], as_json: bool) -> None:
    """Show where a campaign stands, without changing it."""
    history = History(log.read(locations.find(file)))
    plugins, _ = gather(rules)
    with as_it_stands(history, plugins) as pending:
        if as_json:
            click.echo(json.dumps(summary(history)))
        else:
            events = plugins.run_skipping_broken(
                lambda: recap(house_of(history, plugins), history, pending)
            )
            display(events or [Event("view", "This campaign has not begun.")])
            _say_what_is_missing(history, plugins)


def _say_what_is_missing(history: History, plugins: Plugins) -> None:
    needed = (history.log.header.game, *InForce.of(history.state).rules)
    if absent := [name for name in needed if name not in (*plugins.games(), *plugins.found)]:
        lack = f"Without {listing(absent)}, the story is whole but the sheet may not be."
        click.echo(clean(f"{lack} Give what is missing with --with FILE.py."), err=True)


def _file_option(kind: str, help: str) -> Decorator:
    return click.option(f"--{kind}", is_flag=False, flag_value="", metavar="[NAME]", help=help)


@click.command()
@campaign_argument()
@click.option(
    "--format",
    "form",
    metavar="md|html|lonelog|json",
    shell_complete=offering(lambda: ("md", "html", "lonelog", "json")),
    help="Or one that a plugin supplies. Default: what OUT ends in, or md.",
)
@click.option(
    "-o", "out", type=click.Path(path_type=Path), metavar="OUT", help="Write to this file."
)
@click.option("--force", is_flag=True, help="Replace OUT if it is there.")
@click.option(
    "--mechanics/--no-mechanics",
    default=None,
    help="The dice and the arithmetic, or the story alone. Default: md has them, html hides them.",
)
@click.option("--secrets", is_flag=True, help="Include what the players have not found out.")
@click.option("--recap", is_flag=True, help="A page for the players: the story so far.")
@_file_option("character", "A sheet, or with no name the whole group's, for --from and /join.")
@_file_option("case", "The last case, or one by its title, as a file to play again.")
@_file_option("setting", "The campaign's setting, as a file to play again.")
@click.option("--branch", metavar="NAME", help="Default: the one being played.")
@click.option("--title", metavar="TEXT", help="Default: the campaign's name.")
@with_option
def export(
    file: Path,
    form: str | None,
    out: Path | None,
    force: bool,
    branch: str | None,
    title: str | None,
    rules: Sequence[str],
    mechanics: bool | None,
    secrets: bool,
    recap: bool,
    **files: str | None,
) -> None:
    """Write a campaign out to keep or share, without changing it."""
    from shenk.journal import exports  # which no other command needs

    history = History(log.read(path := locations.find(file)))
    form = form.lower() if form else exports.format_for(out or Path())
    mechanics = form != "html" if mechanics is None else mechanics
    tip = branches.tip(history, branches.find(history, branch)) if branch else history.head
    plugins, _ = gather(rules)
    with history.visiting(tip), as_it_stands(history, plugins) as pending:
        asked = {"mechanics": mechanics, "secrets": secrets, "recap": recap}
        made: str | bytes
        if wanted := [(kind, name) for kind, name in files.items() if name is not None]:
            if wanted[1:] or recap:
                raise ShenkError("Give only one of --recap, --character, --case and --setting.")
            made = exports.game_file(history, plugins, *wanted[0], secrets=secrets)
        else:
            made = exports.exported(title or path.stem, history, plugins, form, pending, **asked)
        _say_what_is_missing(history, plugins)
    if out and str(out) != "-":
        exports.write(out, made, force=force)
    else:
        click.echo(made if isinstance(made, bytes) else clean(made), nl=False)


@click.command()
@campaign_argument()
@click.argument("new", type=click.Path(path_type=Path), required=False)
@click.option("-o", "out", type=click.Path(path_type=Path), hidden=True)
@click.option(
    "--and",
    "copies",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="COPY",
    help="Another copy that was played too. Default: a sync tool's conflicted copies.",
)
@click.option("--accept-edits", is_flag=True, help="Keep the lines that you changed on purpose.")
def recover(
    file: Path, new: Path | None, out: Path | None, copies: Sequence[Path], accept_edits: bool
) -> None:
    """Copy all that is sound in a damaged or merged campaign to NEW. FILE is left as it is."""
    from shenk.saves import recovery

    path, plugins = locations.find(file), gather()[0]
    paths = [path, *(copies or locations.conflicted_copies(path))]
    new = new or out or path.with_stem(f"{path.stem}-recovered")
    for number, found in enumerate(recovery.recover(paths, accept_edits=accept_edits), 1):
        sound = found.log()
        while bad := next(misfits(history := History(sound), house_of(history, plugins)), None):
            click.echo(clean(f"Left out a value on line {bad.line + 1}: {bad.cause}."))
            leave_out(history, bad)
        target = new if number == 1 else new.with_stem(f"{new.stem}-{number}")
        mode = stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR
        log.create(target, encode_file(sound.header, sound.entries), mode)
        locations.remember(target)
        left_out = len(found.left_out)
        lost = f"left out {left_out}" if left_out else "no line had to be left out"
        click.echo(f"Kept {plural(len(found.entries), 'line')} of play, and {lost}.")
        if found.mended:
            click.echo(f"{plural(found.mended, 'line')} had the wrong parent, which is put right.")
        if found.changed:
            fate = "kept" if accept_edits else "left out. --accept-edits keeps such lines"
            click.echo(f"{plural(len(found.changed), 'line')} had been changed: {fate}.")
        if len(names := branches.tips(history)) > 1:
            click.echo(clean(f"Its branches are {listing(names)}. /compare sets two side by side."))
        scene = summary(history)["scene"]
        click.echo(clean(f"To go on, in scene {scene}: shenk play {command_line(target)}"))
