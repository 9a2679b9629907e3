"""What a case or an Urge leaves unfinished, so that it can come back."""

from typing import Any

from shenk import Named, Table, Thread, World
from shenk_haunters.rules import dice, tags
from shenk_haunters.state import Echo, Haunter, Ledger, contact, haunters

REMEMBERED = 60
"""Only this many of the latest threads can come back: about thirty cases' worth."""


def leave(table: Table, kind: Any, person: Named, text: str, haunter: str = "") -> Echo:
    thread = table.add(Thread(subject=person.id, text=text))
    return table.add(Echo(id=thread.id, kind=kind, haunter=haunter, case=table.one(Ledger).case))


def waiting(world: World, kind: str) -> list[tuple[Thread, Echo]]:
    """Open threads of one kind, oldest first, that concern someone who is still in the game."""
    playing = ("", *(haunter.id for haunter in haunters(world)))
    pairs = ((one, world.find(Echo, one.id)) for one in world.last(Thread, REMEMBERED) if one.open)
    return [
        (t, echo) for t, echo in pairs if echo and echo.kind == kind and echo.haunter in playing
    ]


def strain_bond(table: Table, haunter: Haunter, points: int) -> None:
    """Add to Strained Bond. Once it steps the Bond down, leave a thread for making amends."""
    strain, person = tags.strain(table, haunter), contact(table, haunter)
    tags.shift(table, strain, points)
    owed = any(echo.haunter == haunter.id for _, echo in waiting(table, "amends"))
    if dice.band(strain.strength) and not owed:
        leave(
            table, "amends", person, f"{person.name} has not forgiven {haunter.short}.", haunter.id
        )
