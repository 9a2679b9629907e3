"""`shenk case`, `shenk setting` and the like: a group of commands for each kind of game file."""

import re
from pathlib import Path

import click

from shenk.cli.shared import display
from shenk.core import game_files
from shenk.core.errors import ShenkError
from shenk.core.events import Event
from shenk.core.game import Game
from shenk.core.game_files import FileKind
from shenk.core.paths import command_line
from shenk.core.state import World
from shenk.core.text import clean, quote
from shenk.plugins.options import load_file


def commands(game: Game, kind: FileKind, starter: Path) -> click.Group:
    group = click.Group(kind.name, help=f"{kind.help}, for {game.title}. It needs no Python.")

    def to_play(given: object) -> str:
        return f"shenk new {game.name} --set {command_line(f'{kind.name}={given}')}"

    @group.command()
    @click.argument("name")
    def new(name: str) -> None:
        """Write NAME.md, a working one to edit."""
        name = name.removesuffix(".md")
        if not re.fullmatch(r"\w[\w '-]{0,59}", name):
            raise ShenkError(f"{quote(name)} will not do. Use up to 60 letters, digits and spaces.")
        path, title = Path(f"{name}.md"), name.replace("-", " ").replace("_", " ").title()
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(starter.read_text("utf-8").replace("TITLE", title))
        except OSError as error:
            raise ShenkError(f"Cannot write {path}: {error.strerror}.") from None
        checking = f"shenk {kind.name} check {command_line(path)}"
        display([Event("view", f"Wrote {path}.", [["Check", checking], ["Play", to_play(path)]])])

    @group.command()
    @click.argument("file")
    def check(file: str) -> None:
        """Read FILE as play would, and name the line of any fault."""
        what = load_file(World({}), kind, file)
        click.echo(clean(f"{what}: nothing is wrong. To play: {to_play(file)}"))

    @group.command("list")
    def list_() -> None:
        """Those that come with shenk."""
        rows = [[path.stem, game_files.read(path)[0].title.text] for path in kind.built_in]
        display([Event("view", f"To play one, or a file: {to_play('NAME')}", rows)])

    if not kind.built_in:
        del group.commands["list"]
    return group
