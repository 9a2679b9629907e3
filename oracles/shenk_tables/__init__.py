"""Random tables, and the GM that needs nothing else."""

from collections.abc import Mapping
from typing import Any

from shenk import Briefing, Decision, Game, GameMaster, Seating, Table, hookimpl
from shenk_tables.drawing import Draw
from shenk_tables.markdown import read_tables


class TableGM(GameMaster):
    """Every draft is already drawn from the tables, so this GM lets each one stand."""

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
    return Draw(read_tables(*game.tables), table, slots, scope).row(name)
