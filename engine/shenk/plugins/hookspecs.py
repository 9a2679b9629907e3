"""The hooks that a plugin may implement. docs/hooks.md has an example of each.

A function takes only the arguments that it needs, and returns None to leave things as they are.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pluggy

from shenk.core.chronicle import Chronicle
from shenk.core.decisions import Decision
from shenk.core.dice import Pool, Roll
from shenk.core.game import Command, Game
from shenk.core.state import World
from shenk.core.table import Row, Table
from shenk.gm.seats import GameMaster, Seating

if TYPE_CHECKING:
    import click

hookspec = pluggy.HookspecMarker("shenk")
hookimpl = pluggy.HookimplMarker("shenk")

RULE_HOOKS = (
    *("shenk_pool", "shenk_roll", "shenk_result", "shenk_dial", "shenk_decision"),
    *("shenk_scene", "shenk_after", "shenk_sheet", "shenk_amend"),
)
"""Implementing any of these makes a plugin a house rule. Each rule gets the last one's result."""


@hookspec
def shenk_pool(world: World, pool: Pool) -> Pool | None:
    """Change a roll before it is made. The odds follow, so it must only read the world."""


@hookspec
def shenk_roll(table: Table, pool: Pool, roll: Roll) -> Roll | None:
    """React to the dice before the game reads them. `pool` is the one that the game asked for."""


@hookspec
def shenk_result(table: Table, pool: Pool, roll: Roll) -> None:
    """Act on the roll that stands, once any reroll has been made."""


@hookspec
def shenk_dial(world: World, name: str, value: int, who: str) -> int | None:
    """Change a price or a threshold. Previews ask too, so it must only read the world."""


@hookspec
def shenk_decision(table: Table, decision: Decision[Any]) -> Decision[Any] | None:
    """Change a question before it is asked. It keeps its kind."""


@hookspec
def shenk_scene(table: Table, who: str) -> None:
    """Do something as a scene opens on `who`: after its heading, and before the GM frames it."""


@hookspec
def shenk_after(table: Table, move: str) -> None:
    """Do more at the end of a move, before thresholds are tested."""


@hookspec
def shenk_sheet(world: World) -> Sequence[Sequence[object]] | None:
    """Add rows to the sheet, which a model GM reads too."""


@hookspec
def shenk_amend(game: Game) -> Game | None:
    """Add or replace moves, views, tables or guidance, with `Game.plus`."""


@hookspec
def shenk_game() -> Game | None:
    """Supply a game."""


@hookspec(firstresult=True)
def shenk_gm(seating: Seating) -> GameMaster | None:
    """Supply the GM, if `seating.gm` names yours."""


@hookspec(firstresult=True)
def shenk_setup(seating: Seating) -> Seating | None:
    """Guide the player, at the terminal, in choosing a model. The result is tried, and kept."""


@hookspec(firstresult=True)
def shenk_export(format: str, chronicle: Chronicle) -> str | bytes | None:
    """Write the campaign out, if `format` names yours."""


@hookspec(firstresult=True)
def shenk_draw(
    game: Game, table: Table, name: str, slots: Mapping[str, str], scope: str
) -> Row | None:
    """Draw a row from a random table, for `Table.draw`. It must be as pure as a move.

    Keep what has been drawn in the collection `_drawn`, the only one saved after an oracle.
    """


@hookspec
def shenk_slash_commands(gm: GameMaster | None, game: Game) -> Sequence[Command] | None:
    """Add commands to play, in any game. `gm` is None if a person sits there."""


@hookspec
def shenk_commands(cli: "click.Group") -> None:
    """Add to the command line. A game adds its own command to `cli.commands["odds"]`."""
