"""`shenk list`, `show`, `export` and `recover`: commands that read campaigns."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from shenk.campaign import branches, home, log, recovery
from shenk.campaign.history import History
from shenk.campaign.house import InForce, house_for_reading
from shenk.campaign.plugins import Plugins
from shenk.cli.completing import offering
from shenk.cli.shared import campaign_argument, display, gather, json_option, with_option
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import clean, listing, plural
from shenk.journal.recap import recap, summary


def standing(path: Path, plugins: Plugins) -> dict[str, Any]:
    """A campaign in a few fields."""
    with faults():
        history = History(log.read(path))
        status = plugins.sparing(lambda: _status(history, plugins))
        fields = {key: value for key, value in summary(history).items() if key != "state"}
    return {"name": home.handle(path), "file": str(path), **fields, "status": status}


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
    for path in home.campaigns():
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
    history = History(log.read(home.find(file)))
    plugins, _ = gather(rules)
    if as_json:
        plugins.sparing(lambda: house_for_reading(history, plugins))
        click.echo(json.dumps(summary(history)))
    else:
        events = plugins.sparing(lambda: recap(house_for_reading(history, plugins), history))
        display(events or [Event("view", "This campaign has not begun.")])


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
@click.option(
    "--mechanics/--no-mechanics",
    default=None,
    help="The dice and the arithmetic, or the story alone. Default: md has them, html hides them.",
)
@click.option("--secrets", is_flag=True, help="Include what the players have not found out.")
@click.option("--branch", metavar="NAME", help="Default: the one being played.")
@click.option("--title", metavar="TEXT", help="Default: the campaign's name.")
@with_option
def export(
    file: Path,
    form: str | None,
    out: Path | None,
    branch: str | None,
    title: str | None,
    rules: Sequence[str],
    mechanics: bool | None,
    secrets: bool,
) -> None:
    """Write a campaign out to keep or share, without changing it."""
    from shenk.journal import exports  # which no other command needs

    history = History(log.read(path := home.find(file)))
    form = form.lower() if form else exports.format_for(out or Path())
    mechanics = form != "html" if mechanics is None else mechanics
    tip = branches.tips(history)[branches.find(history, branch)] if branch else history.head
    plugins, _ = gather(rules)
    with history.visiting(tip):
        made = exports.exported(
            title or path.stem, history, plugins, form, mechanics=mechanics, secrets=secrets
        )
        needed = (history.log.header.game, *InForce.of(history.state).rules)
    if absent := [name for name in needed if name not in (*plugins.games(), *plugins.found)]:
        lack = f"Without {listing(absent)}, the story is whole but the sheet may not be."
        click.echo(clean(f"{lack} Give what is missing with --with FILE.py."), err=True)
    if out and str(out) != "-":
        exports.write(out, made)
    else:
        click.echo(made if isinstance(made, bytes) else clean(made), nl=False)


@click.command()
@campaign_argument()
@click.argument("new", type=click.Path(path_type=Path), required=False)
@click.option("-o", "out", type=click.Path(path_type=Path), hidden=True)
def recover(file: Path, new: Path | None, out: Path | None) -> None:
    """Copy the sound part of a damaged campaign to the file NEW. FILE is left as it is."""
    path = home.find(file)
    new = new or out or path.with_stem(f"{path.stem}-recovered")
    kept, left_out = recovery.recover(path, new)
    home.remember(new)
    scene = summary(History(log.read(new)))["scene"]
    lost = f"left out {left_out}" if left_out else "nothing had to be left out"
    click.echo(f"Kept {plural(kept, 'line')} of play, and {lost}. The copy is in scene {scene}.")
    click.echo(clean(f"To go on: shenk play {shlex.quote(str(new))}"))
