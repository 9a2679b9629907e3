"""Temporary Traits: hasty crafts, and the Expert Craft of a Bond."""

from shenk import Table, Text, World, new_id
from shenk_haunters.rules import actions, citations, dice, rolls, tags
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.state import NAME, NAMED, Craft, Haunter, Scene, actor

HASTY, EXPERT = 5, 10


def check(world: World, text: str) -> None:
    scene = world.one(Scene)
    actions.check_in_scene(world)
    if scene.open and (scene.harm or scene.kind == "urge"):
        raise citations.CRAFTING.forbids("There is no time for that here.")
    if len(text) > NAME:
        raise citations.CRAFTING.forbids(f"Name it in {NAME} characters or fewer.")


def attempt(world: World, haunter: Haunter) -> Attempt:
    return Attempt(world, haunter, "origin")


def craft(table: Table, text: str) -> None:
    haunter = actor(table)
    name = " ".join(text.split()) or ask_name(table, haunter, "craft", "Lucky Charm")
    die, making = dice.step(haunter.dice["origin"], -1), attempt(table, haunter)
    table.one(Scene).once("craft", haunter.id)
    table.teach(citations.CRAFTING)
    with tags.shown(table):
        points, told = rolls.roll(table, making, lambda points: f"{name} d{die}.")
    if points:
        for old in table.where(Craft, maker=haunter.id, expert=False):
            table.say("result", f"It takes the place of {old.name}.", rules=[citations.ONE_CRAFT])
            tags.dismiss(table, old)
        make(table, haunter, name, die, expert=False)
    made = Cue("crafting", f"{haunter.short} makes this: {name}.", slots={"craft": name})
    tell(table, "outcome", made if points else f"The {name} comes to pieces.", *told)
    actions.end_turn(table, haunter, making.helper)


def ask_name(table: Table, haunter: Haunter, kind: str, otherwise: str) -> str:
    draft = haunter.colour.get(kind, otherwise)
    return table.ask(Text(kind, "What is it?", draft, NAME, seat=haunter.id))


def make(world: World, maker: Haunter, name: str, die: int, *, expert: bool) -> Craft:
    id = new_id(f"the {name}", world, *NAMED)  # "the" keeps the id from being a Trait's key
    threshold = EXPERT if expert else HASTY
    return world.add(
        Craft(id=id, name=name, die=die, threshold=threshold, maker=maker.id, expert=expert)
    )
