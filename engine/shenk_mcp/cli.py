"""The command that a chat app runs."""

import json
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import click

from shenk.cli.shared import gather, with_option
from shenk.core.errors import ShenkError
from shenk.core.paths import command_line
from shenk.core.text import clean
from shenk.saves import locations, log
from shenk_mcp import sharing

NO_SDK = (
    "That needs shenk's extra, mcp. Add it with `pipx inject shenk mcp`, or install shenk again "
    "as shenk[mcp]."
)


@click.command()
@click.option(
    "--share",
    type=click.Path(path_type=Path),
    metavar="CAMPAIGN",
    help="Let the app open a campaign that it did not start, and exit.",
)
@with_option
def mcp(share: Path | None, rules: Sequence[str]) -> None:
    """Let your chat app be the GM, over MCP. In a terminal, say how to connect it."""
    if share:
        path = locations.find(share)
        name = sharing.share(path, log.read(path).header.seed)
        click.echo(clean(f"Your chat app can now pick up {name}, and will be sent its story."))
    elif not find_spec("mcp"):
        raise ShenkError(NO_SDK)
    elif sys.stdin.isatty():
        click.echo(_how_to_connect())
    else:
        from shenk_mcp.server import server

        server(*gather(rules)).run()


def _how_to_connect() -> str:
    """Setup instructions. They give Python's full path, since an app lacks the shell's PATH."""
    command, *arguments = words = [sys.executable, "-m", "shenk", "mcp"]
    servers = {"mcpServers": {"shenk": {"command": command, "args": arguments}}}
    return (
        f"Claude Code:\n  claude mcp add --scope user shenk -- {command_line(*words)}\n\n"
        f"Codex:\n  codex mcp add shenk -- {command_line(*words)}\n\n"
        "Claude Desktop: open Settings, Developer, Edit Config, add this, and restart it.\n"
        f"{json.dumps(servers, indent=2)}\n\n"
        "Then say: “Let's play Haunters with shenk.”"
    )
