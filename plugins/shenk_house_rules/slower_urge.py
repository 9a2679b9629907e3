"""Every gain of Urge is halved, rounding up in odd-numbered scenes and down in even ones."""

from shenk import Spotlight, World, hookimpl

GAMES = ["haunters"]


@hookimpl
def shenk_dial(world: World, name: str, value: int) -> int | None:
    if name != "urge_gained":
        return None
    # A Grotesque gains a point at a time, so always rounding one way would be all or nothing.
    return (value + world.one(Spotlight).scene % 2) // 2
