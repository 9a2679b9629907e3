"""`shenk list`, `shenk show` and `shenk simulate`: commands that print and do not play."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shenk.campaign import home, log
from shenk.campaign.history import History
from shenk.campaign.loop import game_of
from shenk.campaign.plugins import Plugins
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.state import World
from shenk.core.text import clean, quote
from shenk.frontends.screen import PlainScreen
from shenk.journal.recap import recap, summary

if TYPE_CHECKING:
    from shenk.campaign.simulation import Outcome

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
set_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Set one of the game's options."
)


def parse_settings(settings: Sequence[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise ShenkError(f"--set takes KEY=VALUE, and {quote(setting)} has no =.")
    return dict(setting.split("=", 1) for setting in settings)


def standing(path: Path, plugins: Plugins) -> dict[str, Any]:
    """A campaign in a few fields."""
    with faults():
        history = History(log.read(path))
        status = game_of(history.log, plugins).status(World(history.state))
        fields = {key: value for key, value in summary(history).items() if key != "state"}
    return {"name": home.handle(path), "file": str(path), **fields, "status": status}


def in_words(standing: dict[str, Any]) -> str:
    where = f"{'ended in ' * standing['ended']}scene {standing['scene']}"
    return clean(f"{where}: {standing['status']}")


@click.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your campaigns, the last played first."""
    plugins, found = Plugins(), []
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
@json_option
def show(file: Path, as_json: bool) -> None:
    """Show where a campaign stands, without changing it."""
    history = History(log.read(home.find(file)))
    if as_json:
        click.echo(json.dumps(summary(history)))
    else:
        events = recap(game_of(history.log, Plugins()), history)
        display(events or [Event("view", "This campaign has not begun.")])


@click.command()
@click.argument("game")
@click.option("-n", "count", type=click.IntRange(1, 1_000_000), default=100, help="How many.")
@click.option("--scenes", "cap", type=click.IntRange(1, 10_000), default=200, help="Where to stop.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed, the same result.")
@set_option
@json_option
def simulate(
    game: str, count: int, cap: int, seed: int, settings: Sequence[str], as_json: bool
) -> None:
    """Play many campaigns of GAME with simulated players, and report how they end."""
    from shenk.campaign import simulation  # multiprocessing is slow to import

    runs = simulation.simulate(game, count, seed=seed, cap=cap, settings=parse_settings(settings))
    with click.progressbar(runs, count, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        outcomes = list(bar)
    names = dict.fromkeys(outcome.temperament for outcome in outcomes)
    groups = {name: _report([o for o in outcomes if o.temperament == name]) for name in names}
    whole = _report(outcomes)
    if as_json:
        click.echo(json.dumps({**whole, "temperaments": groups}))
        return
    rows = [["Player", "Ended", "Scenes (p10, median, p90, most)", "Endings"]]
    for name, group in {**groups, "all": whole}.items():
        endings = ", ".join(f"{ending} {n}" for ending, n in group["endings"].items())
        scenes = ", ".join(map(str, group["scenes"].values()))
        rows.append([name, f"{group['ended']} of {group['campaigns']}", scenes, endings])
    figures = [
        [name, *(f"{what} {value:g}" for what, value in figure.items())]
        for name, figure in whole["figures"].items()
    ]
    display(
        [Event("view", rows=rows), *[Event("view", "The game's figures", figures)] * bool(figures)]
    )


def _report(outcomes: "Sequence[Outcome]") -> dict[str, Any]:
    from statistics import mean, median  # slow to import

    scenes = sorted(outcome.scenes for outcome in outcomes)
    endings = Counter(outcome.ending for outcome in outcomes if outcome.ending)
    points = {"p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1.0}
    samples: dict[str, list[float]] = {}
    for outcome in outcomes:
        for name, values in outcome.figures.items():
            samples.setdefault(name, []).extend(values)
    return {
        "campaigns": len(outcomes),
        "ended": endings.total(),
        "endings": dict(sorted(endings.items())),
        "scenes": {name: scenes[round(at * (len(scenes) - 1))] for name, at in points.items()},
        "figures": {
            name: {"count": len(all), "mean": round(mean(all), 3), "median": median(all)}
            for name, all in samples.items()
            if all
        },
    }


def display(events: Sequence[Event]) -> None:
    from shenk.frontends.drawing import RichScreen  # rich is slow to import

    screen = RichScreen() if sys.stdout.isatty() else PlainScreen()
    screen.live = False
    for event in events:
        screen.show(event)
