"""Scenes, and the shenk: the turn of the spotlight from one character to the next."""

from collections.abc import Sequence

from shenk.core.state import Record, Singleton, World
from shenk.core.table import Table

REMEMBERED = 40
"""How many characters' last scenes are kept. The record is saved whole at every shenk."""


class Spotlight(Record):
    """The scene in play, and whose scenes came before."""

    collection = "spotlight"
    scene: int = 0
    focus: str = ""
    last_scene: dict[str, int] = {}
    last_cutaway: int = 0


class Absent(Singleton):
    """The characters whose players are away."""

    collection = "absent"
    ids: list[str] = []


def is_absent(world: World, id: str) -> bool:
    """Whether the GM has said that this character's player is away."""
    return id in Absent.of(world).ids


def next_focus(
    world: World, players: Sequence[str], others: Sequence[str] = (), every: int = 4
) -> str:
    """Whoever has waited longest. Every few scenes, or with no player left, one of `others`."""
    light = world.one(Spotlight)
    players = [id for id in players if not is_absent(world, id)] or players
    cut_away = others and (not players or light.scene + 1 - light.last_cutaway >= every)
    return min(others if cut_away else players, key=lambda id: light.last_scene.get(id, 0))


def shenk(
    table: Table, focus: str, title: str, *, cutaway: bool = False, aloud: bool = True
) -> None:
    """Close the scene, if there is one, and open the next on `focus`. `aloud` says the word."""
    light = table.one(Spotlight)
    if light.scene and aloud:
        table.say("shenk", "shenk.")
    light.scene += 1
    light.focus = focus
    light.last_scene[focus] = light.scene
    if len(light.last_scene) > REMEMBERED:
        del light.last_scene[min(light.last_scene, key=light.last_scene.__getitem__)]
    if cutaway:
        light.last_cutaway = light.scene
    table.say("heading", f"Scene {light.scene} · {title}")
    table.house.scene(table, focus)
