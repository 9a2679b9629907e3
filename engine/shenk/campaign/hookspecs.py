"""The hooks that a plugin may implement. Plugins are found by the entry point group `shenk`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pluggy

from shenk.campaign.seats import GameMaster, Seating
from shenk.core.game import Command, Game
from shenk.core.table import Row, Table

if TYPE_CHECKING:
    import click

hookspec = pluggy.HookspecMarker("shenk")
hookimpl = pluggy.HookimplMarker("shenk")


@hookspec
def shenk_game() -> Game | None:
    """Supply a game."""


@hookspec(firstresult=True)
def shenk_gm(seating: Seating) -> GameMaster | None:
    """Supply the GM, if `seating.gm` names yours."""


@hookspec(firstresult=True)
def shenk_draw(
    game: Game, table: Table, name: str, slots: Mapping[str, str], scope: str
) -> Row | None:
    """Draw a row from a random table, for `Table.draw`. It must be as pure as a move.

    Keep what has been drawn in the collection `_drawn`, which is all that outlasts an oracle.
    """


@hookspec
def shenk_slash_commands(gm: GameMaster | None, game: Game) -> Sequence[Command] | None:
    """Add commands to play, in any game. `gm` is None if a person sits there."""


@hookspec
def shenk_commands(cli: "click.Group") -> None:
    """Add to the command line. A game adds its own command to `cli.commands["odds"]`."""
