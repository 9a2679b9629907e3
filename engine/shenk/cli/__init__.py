"""The command line."""

import errno
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, cast

import click
from click.core import ParameterSource

from shenk.cli import (
    completing,
    content,
    modding,
    models,
    odds,
    oracles,
    playing,
    reports,
    simulating,
)
from shenk.core.errors import ShenkError, faults
from shenk.core.text import clean
from shenk.plugins.registry import Plugins


@contextmanager
def _reporting_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.stdout = io.StringIO()  # or Python would try again as it exits
        raise ShenkError("The disk is full, so the output is not complete.") from None


class _Shenk(click.Group):
    """Plugins add their commands only when the built-in ones are not enough."""

    _extended = False

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name == "odds" or name not in self.commands:
            self._extend()
        command = super().get_command(ctx, name)
        return command and _taking_with(command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in re.split(r"(?<=^--with)=", word)]
        given = (name for option, name in pairwise(words) if option == "--with")
        if not ctx.resilient_parsing:  # pressing Tab runs no file
            Plugins.on_command_line = [name for name in given if not name.lower().endswith(".toml")]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._extend()
        return list(self.commands)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with faults(), _reporting_a_full_disk():
                return super().main(*args, **kwargs)
        except ShenkError as error:
            click.echo(f"Error: {clean(str(error))}", err=True)
            sys.exit(1)
        finally:
            Plugins.on_command_line = ()

    def _extend(self) -> None:
        if not self._extended:
            self._extended = True
            plugins = Plugins()
            unloaded = set(plugins.broken)
            plugins.run_skipping_broken(
                lambda: plugins.hook.shenk_commands(cli=self), rules_only=False
            )
            for name in plugins.broken.keys() - unloaded:
                click.echo(clean(f"{plugins.broken[name]} Its commands are left out."), err=True)
            for game in plugins.games().values():
                if game.name not in cast(click.Group, self.commands["odds"]).commands:
                    cast(click.Group, self.commands["odds"]).add_command(odds.from_dice(game.name))
                for kind in game.files:
                    if kind.starter and kind.name not in self.commands:
                        self.add_command(content.commands(game, kind, kind.starter))


def _taking_with(command: click.Command) -> click.Command:
    """A command that has no use of its own for `--with` still sees the plugin that it names."""
    if isinstance(command, click.Group):
        for one in command.commands.values():
            _taking_with(one)
    elif all("--with" not in one.opts for one in command.params):
        option = click.Option(["--with"], multiple=True, expose_value=False, metavar="FILE.py")
        option.help = "Load this plugin too."
        command.params.append(option)
    return command


@click.group(cls=_Shenk, invoke_without_command=True)
@click.version_option(package_name="shenk")
@playing.play_options
@click.pass_context
def cli(ctx: click.Context, /, **options: Any) -> None:
    """Solo role-playing in the terminal. With no command, continue a campaign or start one."""
    if ctx.invoked_subcommand is None:
        playing.launch(playing.PlayOptions(**options))
    elif any(ctx.get_parameter_source(name) == ParameterSource.COMMANDLINE for name in options):
        raise click.UsageError(
            f"Put the options after the command: shenk {ctx.invoked_subcommand} …"
        )


for _command in (
    *(playing.new, playing.play, reports.list_, reports.show, reports.export, reports.recover),
    *(oracles.oracle, oracles.roll, odds.odds, simulating.simulate, modding.plugin),
    *(models.model, completing.completion),
):
    cli.add_command(_command)


def main() -> None:
    # Pipes carry UTF-8 on every system, and a stray byte is no reason to stop.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    cli(prog_name="shenk")
