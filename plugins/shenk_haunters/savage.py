"""What a Savage can do in their circumstances. Rerolls are part of the roll itself."""

from dataclasses import replace

from shenk import Choice, Named, Table, World, listing, mentioned
from shenk_haunters import actions, questions, reading, rules, urge
from shenk_haunters.attempts import Attempt
from shenk_haunters.book import CIRCUMSTANCES, MONSTROUS
from shenk_haunters.drafts import line, speak, tell
from shenk_haunters.judging import judge
from shenk_haunters.rolling import heightened
from shenk_haunters.state import Haunter, Options, Scene, Script, actor

STRETCH, SENSE = 2, 1


def circumstances(haunter: Haunter) -> dict[str, str]:
    return {one: CIRCUMSTANCES.get(one, one) for one in haunter.abilities}


def check_savage(world: World, text: str) -> None:
    if (haunter := actor(world)).archetype != "savage":
        raise rules.CIRCUMSTANCES.forbids(f"{haunter.short} is not Savage.")


def check_heightened(world: World, text: str) -> None:
    check_savage(world, text)
    actions.check_standing(world)
    if not heightened(world, haunter := actor(world)):
        theirs = listing(circumstances(haunter).values())
        raise rules.CIRCUMSTANCES.forbids(f"Yours are {theirs}. If one is here, say /heighten.")


def heighten(table: Table, text: str) -> None:
    """The player is the judge of whether a circumstance is here."""
    haunter = actor(table)
    options = circumstances(haunter)
    one = table.ask(
        Choice("circumstance", "Which is here?", haunter.abilities[0], options, seat=haunter.id)
    )
    table.one(Scene).circumstances.append(one)
    table.one(Script).offered = ""
    table.say("result", f"{options[one]}: Savage abilities apply.", rules=[rules.CIRCUMSTANCES])


def check_stretch(world: World, text: str) -> None:
    check_heightened(world, text)
    haunter, attempt = actor(world), stretching(world, text)
    if attempt.trait not in haunter.dice:
        raise rules.STRETCH.forbids(f"{haunter.short} is not {attempt.label}.")
    if not attempt.target:
        raise rules.STRETCH.forbids("There is nothing here to roll for.")
    actions.check(attempt)


def stretching(world: World, text: str) -> Attempt:
    haunter = actor(world)
    if way := world.one(Script).way("stretch", text):
        attempt = reading.at_obstacle(world, haunter, way)
    else:
        named = mentioned(text, [Named(name=trait) for trait in MONSTROUS])
        trait = named[0].name if named else best_monstrous(haunter)
        attempt = Attempt(world, haunter, trait, *reading.target(world, haunter, text))
    return replace(attempt, own_step=-1, urge=STRETCH)


def best_monstrous(haunter: Haunter) -> str:
    return max((t for t in haunter.dice if t in MONSTROUS), key=haunter.dice.__getitem__)


def stretch(table: Table, text: str) -> None:
    haunter = actor(table)
    if table.one(Script).way("stretch", text) or urge.agree(table, haunter, STRETCH):
        speak(table, haunter, text)
        table.teach(rules.STRETCH)
        if attempt := judge(table, stretching(table, text), settled=True):
            actions.perform(table, attempt)


def check_sense(world: World, text: str) -> None:
    check_heightened(world, text)
    if world.one(Options).solo and world.one(Scene).did("sense", actor(world).id):
        raise rules.ONE_QUESTION.forbids("You have asked.")


def sense(table: Table, text: str) -> None:
    haunter = actor(table)
    if urge.agree(table, haunter, SENSE):
        table.one(Scene).once("sense", haunter.id)
        haunter.count("sensed")
        questions.ask(table, haunter, text, line(table, "sense", haunter))
        table.say("result", f"{urge.price(table, haunter, SENSE)}.", rules=[rules.SENSE])
        tell(table, "Urge", urge.gain(table, haunter, SENSE))
