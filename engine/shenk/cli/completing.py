"""`shenk completion`, and what Tab offers in a shell."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from shenk.core.errors import ShenkError
from shenk.core.text import clean
from shenk.plugins.registry import Plugins
from shenk.saves import locations

SHELLS = ("bash", "zsh", "fish")
Offer = Callable[[click.Context, click.Parameter, str], list[Any]]


def offering(names: Callable[[], Iterable[str]], *, or_files: bool = False) -> Offer:
    def offer(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        found = []
        with suppress(ShenkError):
            found = [name for name in names() if name.startswith(typed) and name == clean(name)]
        return found or [CompletionItem(typed, type="file")] * or_files

    return offer


GAMES = offering(lambda: Plugins().games())
CAMPAIGNS = offering(lambda: map(locations.handle, locations.campaigns()), or_files=True)
RULES = offering(lambda: (n for n, one in Plugins().found.items() if one.is_rule), or_files=True)


@click.command()
@click.argument("shell", type=click.Choice(SHELLS), required=False)
@click.pass_context
def completion(ctx: click.Context, shell: str | None) -> None:
    """Print the script that makes Tab work in your shell.

    \b
    In ~/.bashrc:                   eval "$(shenk completion bash)"
    In ~/.zshrc, after compinit:    eval "$(shenk completion zsh)"
    In ~/.config/fish/config.fish:  shenk completion fish | source
    """
    from click.shell_completion import get_completion_class

    shell = shell or Path(os.environ.get("SHELL", "")).name
    if shell not in SHELLS or not (script := get_completion_class(shell)):
        raise click.UsageError("Name your shell: bash, zsh or fish.")
    click.echo(script(ctx.find_root().command, {}, "shenk", "_SHENK_COMPLETE").source())
