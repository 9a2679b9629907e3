"""What a Savage can do in their circumstances. Rerolls are part of the roll itself."""

from dataclasses import replace

from shenk import Choice, Table, World, listing
from shenk_haunters.rulebook import CIRCUMSTANCES
from shenk_haunters.rules import actions, citations
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.rules.rolls import heightened
from shenk_haunters.state import Haunter, Options, Scene, Script, actor

STRETCH, SENSE = 2, 1


def circumstances(haunter: Haunter) -> dict[str, str]:
    return {one: CIRCUMSTANCES.get(one, one) for one in haunter.abilities}


def check_savage(world: World, text: str) -> None:
    if (haunter := actor(world)).powers != "savage":
        raise citations.CIRCUMSTANCES.forbids(f"{haunter.short} is not Savage.")


def check_heightened(world: World, text: str) -> None:
    check_savage(world, text)
    actions.check_in_scene(world)
    if not heightened(world, haunter := actor(world)):
        theirs = listing(circumstances(haunter).values())
        raise citations.CIRCUMSTANCES.forbids(f"Yours are {theirs}. If one is here, say /heighten.")


def heighten(table: Table, text: str) -> None:
    """Let the player declare that one of their Savage's circumstances is here."""
    haunter = actor(table)
    options = circumstances(haunter)
    one = table.ask(
        Choice("circumstance", "Which is here?", haunter.abilities[0], options, seat=haunter.id)
    )
    table.one(Scene).circumstances.append(one)
    table.one(Script).offered = ""
    table.say("result", f"{options[one]}: Savage abilities apply.", rules=[citations.CIRCUMSTANCES])


def stretched(attempt: Attempt) -> Attempt:
    return replace(attempt, own_step=-1, urge=STRETCH)


def check_sense(world: World, text: str) -> None:
    check_heightened(world, text)
    if world.one(Options).solo and world.one(Scene).did("sense", actor(world).id):
        raise citations.ONE_QUESTION.forbids("You have asked.")
