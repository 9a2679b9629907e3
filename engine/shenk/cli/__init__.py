"""The command line."""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.core import ParameterSource

from shenk.campaign.plugins import Plugins
from shenk.cli import completing, modding, models, odds, oracles, playing, reports, simulating
from shenk.core.errors import ShenkError, faults
from shenk.core.text import clean

_LATECOMERS = ("export", "plugin", "recover", "completion", "model")
"""A plugin's command of the same name takes the place of one of these."""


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
        if name in ("odds", *_LATECOMERS) or name not in self.commands:
            self._extend()
        return super().get_command(ctx, name)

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

    def _extend(self) -> None:
        if not self._extended:
            self._extended = True
            plugins = Plugins()
            unloaded = set(plugins.broken)
            plugins.sparing(lambda: plugins.hook.shenk_commands(cli=self), rules_only=False)
            for name in plugins.broken.keys() - unloaded:
                click.echo(clean(f"{plugins.broken[name]} Its commands are left out."), err=True)


@click.group(cls=_Shenk, invoke_without_command=True)
@click.version_option(package_name="shenk")
@playing.play_options
@click.pass_context
def cli(ctx: click.Context, /, **options: Any) -> None:
    """Solo role-playing in the terminal. With no command, continue a campaign or start one."""
    if ctx.invoked_subcommand is None:
        playing.launch(playing.Play(**options))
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
