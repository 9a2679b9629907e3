"""`shenk simulate`."""

import json
import sys

import click

from shenk.cli.shared import game_argument, gather, json_option, set_option, with_option
from shenk.core.errors import ShenkError
from shenk.core.text import plural
from shenk.saves.format import HUMAN, MODEL, TABLES


@click.command()
@game_argument
@click.option("-n", "count", type=click.IntRange(1, 1_000_000), default=100, help="How many.")
@click.option("--scenes", "cap", type=click.IntRange(1, 10_000), default=200, help="Where to stop.")
@click.option("--seed", type=int, default=0, metavar="N", help="The same seed, the same result.")
@with_option
@set_option
@click.option("--gm", default=TABLES, metavar="NAME", help="A plugin's GM, in place of the tables.")
@click.option("--compare", is_flag=True, help="Play the same seeds without the rules, too.")
@click.option("--jobs", type=click.IntRange(1), help="How many cores to use. Default: all.")
@json_option
def simulate(
    game: str,
    count: int,
    cap: int,
    seed: int,
    rules: tuple[str, ...],
    settings: tuple[str, ...],
    gm: str,
    compare: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play many campaigns of GAME with simulated players, and report how they go."""
    from shenk.cli import charts
    from shenk.simulation import runner

    if (gm := gm.lower()) in (HUMAN, MODEL):
        raise ShenkError("A simulation takes the tables or a plugin's GM, and no person or model.")
    plugins, wanted = gather(rules, settings)
    wins, trials = plugins.game(game).wins, [runner.Trial(game, rules, settings, cap, gm)]
    if compare:
        plain = runner.Trial(game, rules, settings, cap, off=True)
        if (
            not wanted.on and gm == TABLES and runner.prepared(plain)[1] == wanted
        ):  # only --set differs
            plain = runner.Trial(game, rules, (), cap, off=True)
        if not (wanted.on or wanted.settings or gm != TABLES):
            raise ShenkError("--compare needs something to compare: give --with, --set or --gm.")
        trials.insert(0, plain)
    runs = runner.simulate(trials, count, seed, jobs or 0)
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        runs, count, "Playing", show_pos=True, file=sys.stderr, hidden=hidden
    ) as bar:
        sides = list(zip(*bar, strict=True))
    if stuck := sum(outcome.stuck for outcome in sides[-1]):
        click.echo(f"In {plural(stuck, 'campaign')} {runner.STUCK}", err=True)
    if as_json:
        click.echo(json.dumps(charts.as_json(sides, wins)))
    else:
        charts.draw(sides, wins, [one.name for one in wanted.on] or [*rules, *settings])
