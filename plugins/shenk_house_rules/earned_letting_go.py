"""You can let go only of a hatred that you have beaten in a contest."""

from typing import Any

from shenk import GM, Choice, Decision, Record, Table, World, hookimpl, listing
from shenk_rats import Hatred, Rat, Situation

GAMES = ["rats"]


class Beaten(Record):
    collection = "earned-letting-go"
    pairs: list[tuple[str, str]] = []  # a Rat and a hatred


@hookimpl
def shenk_decision(table: Table, decision: Decision[Any]) -> Decision[Any] | None:
    # Rivals sit in the GM's seat. They play no contests, so the rule would only ruin them.
    if decision.key in ("price", "let-go") and isinstance(decision, Choice) and decision.seat != GM:
        held, earned = table.get(Rat, decision.seat).hatreds, _earned(table, decision.seat)
        return decision.without(*set(held) - set(earned), *["let go"] * (not earned))
    return None


@hookimpl
def shenk_after(table: Table, move: str) -> None:
    scene = table.one(Situation)
    if move == "resolve" and scene.beaten and scene.hatreds[0] not in _earned(table, scene.rat):
        table.one(Beaten).pairs.append((scene.rat, scene.hatreds[0]))


@hookimpl
def shenk_sheet(world: World) -> list[list[str]]:
    earned = _earned(world, world.one(Situation).rat)
    return [
        ["May let go of", listing(world.get(Hatred, id).name for id in earned) or "nothing yet"]
    ]


def _earned(world: World, id: str) -> list[str]:
    held = rat.hatreds if (rat := world.find(Rat, id)) else []
    return [hatred for hatred in held if (id, hatred) in world.one(Beaten).pairs]
