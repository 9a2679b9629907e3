"""More than one in a scene: rounds, help, allies' turns, and the Grotesque's free turn."""

from collections.abc import Sequence
from typing import TypeVar

from shenk import Illegal, Table, World, is_absent, named
from shenk_haunters.rules import citations
from shenk_haunters.state import Actor, Ally, Haunter, Scene, actor, company, haunters

A = TypeVar("A", bound=Actor)


def remove_absent(world: World) -> None:
    """Take absent players out of the scene. If that empties it, the others step in."""
    scene = world.one(Scene)
    here = [one.id for one in haunters(world) if not is_absent(world, one.id)]
    if here and any(is_absent(world, id) for id in (scene.actor, *scene.present)):
        scene.present = [id for id in scene.present if id in here] or here
        scene.actor = scene.actor if scene.actor in scene.present else scene.present[0]


def pass_the_turn(table: Table) -> None:
    """The Haunters act, then their allies, and then a new round begins."""
    scene = table.one(Scene)
    if scene.open and not scene.shield:
        waiting = [one for one in company(table) if one.id not in scene.acted]
        waiting = [one for one in waiting if not (isinstance(one, Ally) and one.helps)]
        if not waiting:
            scene.acted, waiting = [], company(table)
            scene.actor = waiting[0].id
        if isinstance(waiting[0], Ally):
            table.then("ally", waiting[0].id)
        elif scene.actor not in (one.id for one in waiting):
            scene.actor = waiting[0].id
    if actor(table).fate or (scene.present and scene.actor not in scene.present):
        scene.actor, scene.shield = next(iter(scene.present), haunters(table)[0].id), ""


def other(world: World, text: str) -> Actor:
    """The other character in the scene whom `text` names."""
    others = [one for one in company(world) if one is not actor(world)]
    if not others:
        raise citations.HELPING.forbids("Nobody else is here.")
    return _one_of(others, text)


def _one_of(candidates: Sequence[A], text: str) -> A:
    """The candidate whom `text` names. A sole candidate need not be named."""
    return candidates[0] if len(candidates) == 1 and not text else named(text, candidates)


def check_aid(world: World, text: str) -> None:
    other(world, text)
    if world.one(Scene).shield:
        raise citations.FREE_TURN.forbids("This turn is for a roll.")


def aid(table: Table, text: str) -> None:
    _give_turn(table, other(table, text), table.one(Scene).helped, "helps {}: ↑1")


def interfere(table: Table, text: str) -> None:
    _give_turn(table, other(table, text), table.one(Scene).hindered, "gets in the way of {}: ↓1")


def _give_turn(table: Table, target: Actor, affected: dict[str, str], words: str) -> None:
    haunter = actor(table)
    affected[target.id] = haunter.id
    table.one(Scene).acted.append(haunter.id)
    text = f"{haunter.short} {words.format(target.short)} on their next roll."
    table.say("result", text, rules=[citations.HELPING])
    if isinstance(target, Ally):
        target.helps = False


def check_as(world: World, text: str) -> Haunter:
    scene = world.one(Scene)
    haunter = named(text, haunters(world))
    if haunter.id not in scene.present:
        raise Illegal(f"{haunter.short} is out of this scene.")
    if scene.open and (haunter.id in scene.acted or scene.shield):
        raise citations.ROUNDS.forbids(f"It is not {haunter.short}'s turn.")
    return haunter


def hand_over(table: Table, text: str) -> None:
    table.one(Scene).actor = check_as(table, text).id


def check_order(world: World, text: str) -> Ally:
    allies = world.all(Ally)
    if not allies:
        raise citations.KNACKS.forbids("You have no Henchmen or Guardian.")
    return _one_of(allies, text)


def order(table: Table, text: str) -> None:
    ally = check_order(table, text)
    ally.helps = not ally.helps
    doing = "helping your rolls" if ally.helps else "rolling on their own turn"
    table.say("result", f"From now on, {ally.name}: {doing}.", rules=[citations.ROUNDS])


def check_grant(world: World, text: str) -> Actor:
    scene = world.one(Scene)
    if not (scene.open and scene.opening in scene.present):
        raise citations.FREE_TURN.forbids("No Grotesque has just made such a roll.")
    allies = [one for one in company(world) if one.id != scene.opening]
    if not allies:
        raise citations.FREE_TURN.forbids("No ally is here.")
    return _one_of(allies, text)


def grant(table: Table, text: str) -> None:
    ally, scene = check_grant(table, text), table.one(Scene)
    scene.shield, scene.opening = scene.opening, ""
    text = f"{table.get(Haunter, scene.shield).short} makes an opening for {ally.short}."
    table.say("result", text, rules=[citations.FREE_TURN])
    if isinstance(ally, Ally):
        table.then("ally", ally.id)
    else:
        scene.actor = ally.id
