"""What several commands share: options, and a way to print."""

import sys
from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path

import click

from shenk.cli.completing import CAMPAIGNS, GAMES, RULES
from shenk.core.events import Event
from shenk.core.text import clean
from shenk.frontends.rich_screen import RichScreen
from shenk.frontends.screen import PlainScreen, Screen
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def stacked(*options: Decorator) -> Decorator:
    """Several options as one decorator."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


game_argument = click.argument("game", shell_complete=GAMES)
campaign_argument = partial(
    click.argument, "file", type=click.Path(path_type=Path), shell_complete=CAMPAIGNS
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option("--seed", type=int, metavar="N", help="The same seed, the same result.")
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set an option of the game or of a house rule.",
)
with_option = click.option(
    "--with",
    "rules",
    multiple=True,
    metavar="RULE",
    shell_complete=RULES,
    help="A house rule by name, a plugin's .py file, or a .toml file of options.",
)


def gather(rules: Sequence[str] = (), settings: Sequence[str] = ()) -> tuple[Plugins, Amendment]:
    """The plugins within reach, with a word about any that failed, and what is asked of them."""
    plugins = Plugins()
    wanted = Amendment.read(plugins, rules, settings)
    plugins.games()
    for fault in plugins.broken.values():
        click.echo(clean(f"{fault} It is left out."), err=True)
    return plugins, wanted


def screen() -> Screen:
    return RichScreen() if sys.stdout.isatty() else PlainScreen()


def display(events: Sequence[Event]) -> None:
    shown = screen()
    shown.live = False
    for event in events:
        shown.show(event)
