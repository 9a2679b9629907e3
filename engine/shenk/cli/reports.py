"""`shenk list`, `shenk show` and `shenk export`: commands that read campaigns."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from shenk.campaign import home, log
from shenk.campaign.history import History
from shenk.campaign.house import house_of
from shenk.campaign.plugins import Plugins
from shenk.cli.shared import display, gather, json_option, with_option
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import clean
from shenk.journal.exports import exported
from shenk.journal.recap import recap, summary


def standing(path: Path, plugins: Plugins) -> dict[str, Any]:
    """A campaign in a few fields."""
    with faults():
        history = History(log.read(path))
        status = plugins.sparing(lambda: _status(history, plugins))
        fields = {key: value for key, value in summary(history).items() if key != "state"}
    return {"name": home.handle(path), "file": str(path), **fields, "status": status}


def _status(history: History, plugins: Plugins) -> str:
    house = house_of(history, plugins)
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
@click.argument("file", type=click.Path(path_type=Path))
@with_option
@json_option
def show(file: Path, rules: Sequence[str], as_json: bool) -> None:
    """Show where a campaign stands, without changing it."""
    history = History(log.read(home.find(file)))
    if as_json:
        click.echo(json.dumps(summary(history)))
    else:
        plugins, _ = gather(rules)
        events = plugins.sparing(lambda: recap(house_of(history, plugins), history))
        display(events or [Event("view", "This campaign has not begun.")])


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--format", "form", default="md", help="md, json, or one that a plugin supplies.")
@click.option(
    "-o", "out", type=click.Path(path_type=Path), help="Write here, and not to the screen."
)
@with_option
def export(file: Path, form: str, out: Path | None, rules: Sequence[str]) -> None:
    """Write a campaign out, without changing it."""
    path = home.find(file)
    made = exported(path.stem, History(log.read(path)), gather(rules)[0], form.lower())
    if not out or str(out) == "-":
        click.echo(made if isinstance(made, bytes) else clean(made), nl=False)
        return
    try:
        if out.is_file() and log.game_in(out):
            raise ShenkError(f"{out} is a campaign, and is not to be written over.")
        out.write_bytes(made if isinstance(made, bytes) else made.encode("utf-8", "replace"))
    except OSError as error:
        raise ShenkError(f"Cannot write {out}: {error.strerror}.") from None
