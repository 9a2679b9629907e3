"""`shenk plugin`: starting, checking, keeping and listing plugins."""

import json
import re
from collections.abc import Sequence
from importlib import resources
from itertools import count
from pathlib import Path
from typing import Any

import click

from shenk.cli.completing import RULES
from shenk.cli.shared import display, json_option
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.paths import command_line
from shenk.core.text import clean, listing, quote
from shenk.plugins.loading import Plugin, plain_name
from shenk.plugins.options import dials_of, fields_of, spelt
from shenk.plugins.registry import Plugins, kept_folder
from shenk.saves.locations import write_private

OWN_COMMANDS = ("new", "play", "list", "show", "oracle", "roll", "simulate", "table", "mcp")
"""Those that a plugin cannot replace."""


@click.group()
def plugin() -> None:
    """House rules and other plugins. They are trusted code, and can do all that you can."""


@plugin.command()
@click.argument("name")
def new(name: str) -> None:
    """Write NAME.py, a working house rule to edit, and a test for it."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"[^\W\d_][\w-]{0,59}", name):
        raise ShenkError(
            f"{quote(name)} will not do. Use up to 60 letters, digits, - and _, from a letter."
        )
    _check_free(plain_name(name))
    files = {Path(f"{name}.py"): "rule.txt", Path(f"test_{name.replace('-', '_')}.py"): "test.txt"}
    for path in filter(Path.exists, files):
        raise ShenkError(f"{path} already exists. Choose another name.")
    try:
        for path, template in files.items():
            text = resources.files("shenk.cli").joinpath("starter", template).read_text("utf-8")
            with path.open("x", encoding="utf-8") as file:
                file.write(text.replace("FILE_NAME", name).replace("RULE_NAME", plain_name(name)))
    except OSError as error:
        raise ShenkError(f"Cannot write {path}: {error.strerror}.") from None
    rule, test = files
    steps = [
        ["Play it", f"shenk new rats --quick --with {rule}"],
        ["Its odds", f"shenk odds rats --dice 3 --gm 3 --with {rule}"],
        ["Its effect", f"shenk simulate rats --with {rule} --compare"],
        ["Test it", f"shenk plugin check {rule}, and pytest {test}"],
        ["Keep it", f"shenk plugin add {rule}"],
    ]
    display([Event("view", f"Wrote {rule} and {test}.", steps)])


@plugin.command()
@click.argument("rule", shell_complete=RULES)
@click.option("--game", "games", multiple=True, help="Which to play. Default: all that it is for.")
@click.option("--gm", "gms", multiple=True, metavar="NAME", help="Default: each that it supplies.")
@click.option("-n", "count", type=click.IntRange(1, 1000), default=5, help="Campaigns of each.")
def check(rule: str, games: Sequence[str], gms: Sequence[str], count: int) -> None:
    """Play at random with RULE, a name or a file: it must be pure, and survive undo and saving."""
    from shenk.testing.plugins import checked

    for passed in checked(rule, games, gms, count):
        click.echo(clean(passed))
    _check_commands(Plugins().take(rule))


def _check_commands(one: Plugin) -> None:
    if isinstance(one.origin, Path) and (add := getattr(one.module, "shenk_commands", None)):
        trial = click.Group(commands=[click.Group("odds")])
        with faults():
            add(trial)
        for name in (name for name in trial.commands if name in OWN_COMMANDS):
            raise ShenkError(f"{one.name} adds the command {name}, which is shenk's. Rename it.")


@plugin.command()
@click.argument("file", type=click.Path(path_type=Path))
def add(file: Path) -> None:
    """Keep a copy of FILE, so that it can be given by name. Its tables, in NAME.md, come too."""
    if file.suffix.lower() == ".toml":
        raise ShenkError(f"{file} is not a .py file. A .toml file of options goes after --with.")
    if file.suffix.lower() != ".py":
        raise ShenkError(f"{file} is not a .py file. Did you mean {file.parent / file.stem}.py?")
    _check_free(plain_name(file.stem))
    one = Plugins().take(file)
    copies = [source for source in (file, file.with_suffix(".md")) if source.is_file()]
    try:
        new = {f"{file.stem}{source.suffix.lower()}": source.read_bytes() for source in copies}
        old = _kept(one.name)
        if old and {path.name: path.read_bytes() for path in old} != new:
            click.echo(clean(f"The {one.name} that was kept before is now in {_set_aside(old)}"))
        for name, data in new.items():
            write_private(kept_folder() / name, data)
    except OSError as error:
        raise ShenkError(f"Cannot save to {kept_folder()}: {error.strerror}.") from None
    how = f"It is off until you give --with {one.name}, or in play /rules on {one.name}"
    click.echo(clean(f"Kept a copy of {one.name}. {how if one.is_rule else 'It is ready to use.'}"))


@plugin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Set aside the copy that `add` kept. Campaigns keep its state."""
    if not (copies := _kept(plain_name(name.removesuffix(".py")))):
        raise ShenkError(f"No file called {quote(name)} has been added. pip removes a package.")
    try:
        moved = _set_aside(copies)
    except OSError as error:
        raise ShenkError(f"Cannot remove {copies[0]}: {error.strerror}.") from None
    click.echo(clean(f"Removed {name}. To undo: shenk plugin add {command_line(moved)}"))


@plugin.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Each plugin's source, hooks and options."""
    plugins = Plugins()
    plugins.games()
    working = plugins.found.values()
    found = [_described(one, plugins) for one in sorted(working, key=lambda one: one.is_rule)]
    broken = [{"name": name, "error": str(fault)} for name, fault in plugins.broken.items()]
    if as_json:
        click.echo(json.dumps({"plugins": [*found, *broken]}))
        return
    display([*map(_card, found), *(Event("warning", one["error"]) for one in broken)])


def _described(one: Plugin, plugins: Plugins) -> dict[str, Any]:
    options = list(fields_of(one.options, {}, f"{one.name}."))
    for name, game in plugins.games().items():
        if plugins.maker(name) is one:
            options += [*fields_of(game.options, {}), *dials_of(game, {})]
    return {
        "name": one.name,
        "about": one.about,
        "house_rule": one.is_rule,
        "games": one.games,
        "source": one.source,
        "hooks": list(one.hooks),
        "options": {
            o.key: {"default": o.value, "allowed": o.allowed, "help": o.help} for o in options
        },
    }


def _card(one: dict[str, Any]) -> Event:
    kind = f", a house rule for {listing(one['games']) or 'any game'}" * one["house_rule"]
    options = ", ".join(f"{key}={spelt(o['default'])}" for key, o in one["options"].items())
    rows = [["Does", one["about"]], ["Source", one["source"]], ["Hooks", ", ".join(one["hooks"])]]
    rows.append(["Options", options])
    return Event("view", f"{one['name']}{kind}", [row for row in rows if row[1]])


def _check_free(name: str) -> None:
    other = Plugins().found.get(name)
    if other and not isinstance(other.origin, Path):
        raise ShenkError(f"An installed plugin is called {name}. Give yours another name.")


def _set_aside(copies: Sequence[Path]) -> Path:
    """Move a plugin's files to a folder of their own. Returns where the first now is."""
    folders = (kept_folder() / "earlier" / str(number) for number in count(1))
    (folder := next(one for one in folders if not one.exists())).mkdir(parents=True)
    for copy in copies:
        copy.rename(folder / copy.name)
    return folder / copies[0].name


def _kept(name: str) -> list[Path]:
    copies = (path for end in ("py", "md") for path in kept_folder().glob(f"*.{end}"))
    return [path for path in copies if plain_name(path.stem) == name]
