"""Tags: putting them in play, moving them, and showing them as bars."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from msgspec.structs import replace

from shenk import Table, World, bar, fold, listing
from shenk_haunters.rulebook import MONSTROUS
from shenk_haunters.rules.dice import band
from shenk_haunters.state import NAMED, Actor, Craft, Haunter, Options, Scene, Tag, haunters

PROGRESS, GOAL, THREAT = "progress", "goal", "threat"
"""The ids of the obstacle's Tag, and of the case's goal and threat."""

SCENE = "the scene"  # with a space, so that it is nobody's id
ALL = "all"


def draft(world: World, on: str, name: str, role: Any, **fields: Any) -> Tag:
    """The Tag of this name that is in play, or one at 0 that `shift` will put there."""
    id = f"{on}/{role}/{fold(name)}"
    fields.setdefault("limit", world.one(Options).threshold)
    return world.find(Tag, id) or Tag(id=id, name=name, on=on, role=role, **fields)


def harm(world: World, victim: Actor | Craft, name: str) -> Tag:
    limit = victim.threshold
    return draft(world, victim.id, name, "harm", limit=limit, hinders=[ALL], lasts="on")


def hindrance(world: World, on: str, name: str, **more: Any) -> Tag:
    """Find or draft a Tag that steps every roll down, but Takes nobody Out."""
    return draft(world, on, name, "scene", hinders=[ALL], **more)


def advantage(world: World, on: str, name: str, helps: Sequence[str] = (ALL,), **more: Any) -> Tag:
    return draft(world, on, name, "help", helps=list(helps), **more)


def add_tag(
    table: Table,
    name: str,
    strength: int,
    *,
    on: str = SCENE,
    helps: Sequence[str] = (),
    hinders: Sequence[str] = (),
    lasts: Literal["scene", "downtime", "on"] = "scene",
) -> Tag:
    """Put a Tag in play and show it, or add to the one of that name.

    `on` is somebody's id. `helps` and `hinders` are Traits, or `all`. With neither, it hinders all.
    """
    if isinstance(helps, str) or isinstance(hinders, str):
        raise TypeError('helps and hinders are lists, such as ["deadly"]')
    for trait in {*helps, *hinders} - set(traits := (*MONSTROUS, "origin", "bond", ALL)):
        raise TypeError(f"a Tag bears on {listing(traits, 'or')}, and not on {trait}")
    bears = {"helps": list(helps), "hinders": list(hinders or ([] if helps else [ALL]))}
    tag = draft(table, on, name, "help" if helps else "scene", lasts=lasts, **bears)
    with shown(table):
        shift(table, tag, strength)
    return tag


def strain(world: World, haunter: Haunter) -> Tag:
    """Find or draft the Strained Bond Tag, which the Urge causes and making amends removes."""
    return draft(world, haunter.id, "Strained Bond", "fallout", hinders=["bond"], lasts="on")


def after(tag: Tag, points: int) -> int:
    """A Tag's strength after adding `points`. A case's goal and threat never fall below 1."""
    return max(int(tag.role == "clock"), min(tag.limit, tag.strength + points))


def shift(world: World, tag: Tag, points: int) -> None:
    tag.strength = after(tag, points)
    if tag.strength:
        world.add(tag)
    else:
        world.remove(tag)


def full(tag: Tag, points: int = 0) -> bool:
    return after(tag, points) >= tag.limit


def arrow(tag: Tag, points: int) -> str:
    """`Wounded-6 → 10`, or `Wounded-4` for a Tag that is new."""
    if not tag.strength:
        return f"{tag.name}-{after(tag, points)}"
    return f"{tag} → {after(tag, points) or 'gone'}"


def on(world: World, holder: str, role: str = "") -> list[Tag]:
    return [tag for tag in world.all(Tag) if tag.on == holder and role in ("", tag.role)]


def worst(world: World, holder: str) -> Tag | None:
    return max(on(world, holder, "harm"), key=lambda tag: tag.strength, default=None)


def clear(world: World, tags: Iterable[Tag]) -> None:
    for tag in tags:
        world.remove(tag)


def dismiss(world: World, holder: Actor | Craft) -> None:
    clear(world, on(world, holder.id))
    world.remove(holder)


def fade(world: World, haunter: Haunter) -> None:
    for tag in on(world, haunter.id, "harm"):
        shift(world, tag, -world.one(Options).recovery)


def bars(world: World, tags: Iterable[Tag]) -> list[list[str]]:
    return [
        [str(tag), bar(tag.strength, tag.limit), _bar_caption(world, tag)]
        for tag in sorted(tags, key=lambda tag: (tag.role != "progress", tag.role == "clock"))
    ]


@contextmanager
def shown(table: Table, text: str = "", **more: Any) -> Iterator[None]:
    """On leaving the block, show the bar of each Tag that changed inside it."""
    before = {tag.id: replace(tag) for tag in table.all(Tag)}
    yield
    now = {tag.id: tag for tag in table.all(Tag)}
    gone = [replace(tag, strength=0) for id, tag in before.items() if id not in now]
    moved = [tag for id, tag in now.items() if tag != before.get(id)] + gone
    if moved := [tag for tag in moved if not (tag.role == "progress" and full(tag))]:
        table.say("tags", text, bars(table, moved), **more)


def _bar_caption(world: World, tag: Tag) -> str:
    if not tag.strength:
        return "gone"
    if tag.role == "progress":
        return f"of {tag.limit}: {world.one(Scene).obstacle}"
    if tag.role == "clock":
        return f"of {tag.limit}: the {tag.id}"
    holder = next(filter(None, (world.find(kind, tag.on) for kind in NAMED)), None)
    alone = isinstance(holder, Haunter) and len(haunters(world)) == 1
    notes = [f"of {tag.limit}"] if tag.role == "harm" else []
    notes += [holder.short] if holder and not alone else []
    steps = 0 if isinstance(holder, Craft) else band(tag.strength)
    label = holder.label if isinstance(holder, Actor) else str.title
    for sign, traits in (("↑", tag.helps), ("↓", tag.hinders)):
        if steps and traits:
            which = "on any roll" if ALL in traits else listing(map(label, traits))
            notes.append(f"{sign}{steps} {which}")
    return " · ".join(notes) or "no step below 5"
