"""Random tables, and the GM that needs nothing else."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from shenk import Briefing, Command, Decision, Game, GameMaster, Seating, Table, hookimpl
from shenk_tables.decks import Decks
from shenk_tables.drawing import Draw

if TYPE_CHECKING:
    import click


class TableGM(GameMaster):
    """Accepts every decision's draft, since drafts are already drawn from the tables."""

    name = "tables"

    def takes(self, decision: Decision[Any]) -> bool:
        return False

    def answer(self, decision: Decision[Any], briefing: Briefing) -> Any:
        return decision.suggestion


@hookimpl
def shenk_gm(seating: Seating) -> GameMaster | None:
    return TableGM() if seating.gm == TableGM.name else None


@hookimpl(trylast=True)
def shenk_draw(
    game: Game, table: Table, name: str, slots: Mapping[str, str], scope: str
) -> Mapping[str, str] | None:
    return Draw(Decks.of(game, table), table, table.random, slots, scope).row(name)


@hookimpl
def shenk_slash_commands(game: Game) -> list[Command]:
    from shenk_tables.commands import tables

    return [Command("tables", partial(tables, game), "Add tables of your own", lasting=True)]


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_tables.cli import table

    cli.add_command(table)
