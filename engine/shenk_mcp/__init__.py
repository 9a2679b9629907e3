"""`shenk mcp`: a front end in which a chat app is the GM. It is imported when it is run."""

from typing import TYPE_CHECKING

from shenk import hookimpl

if TYPE_CHECKING:
    import click


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_mcp.cli import mcp

    cli.add_command(mcp)
