"""Scenes, and the shenk: the turn of the spotlight from one character to the next."""

from collections.abc import Sequence

from shenk.core.state import Record, Singleton, World
from shenk.core.table import Table

REMEMBERED = 40
"""How many characters' last scenes are kept. The record is saved whole at every shenk."""


class Spotlight(Record):
    """The current scene's number and focus, and the last scene that each character had."""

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
    """Pick who has waited longest for a scene: a player or, once in `every`, one of `others`."""
    spotlight = world.one(Spotlight)
    players = [id for id in players if not is_absent(world, id)] or players
    cut_away = others and (not players or spotlight.scene + 1 - spotlight.last_cutaway >= every)
    return min(others if cut_away else players, key=lambda id: spotlight.last_scene.get(id, 0))


def shenk(
    table: Table, focus: str, title: str, *, cutaway: bool = False, aloud: bool = True
) -> None:
    """Close any open scene and open the next on `focus`. If `aloud`, show the word "shenk"."""
    spotlight = table.one(Spotlight)
    if spotlight.scene and aloud:
        table.say("shenk", "shenk.")
    spotlight.scene += 1
    spotlight.focus = focus
    spotlight.last_scene[focus] = spotlight.scene
    if len(spotlight.last_scene) > REMEMBERED:
        del spotlight.last_scene[min(spotlight.last_scene, key=spotlight.last_scene.__getitem__)]
    if cutaway:
        spotlight.last_cutaway = spotlight.scene
    table.say("heading", f"Scene {spotlight.scene} · {title}")
    table.house.scene(table, focus)
