"""The Urge, from 1 to 14: gaining it, being warned, and being tempted."""

from shenk import Choice, Table, World
from shenk_haunters.rulebook import MOST_URGE, URGE_BANDS
from shenk_haunters.rules import citations
from shenk_haunters.rules.dials import URGE_GAINED, URGE_LIMIT
from shenk_haunters.rules.telling import PARAGRAPH
from shenk_haunters.state import Haunter, Options, Scene, actor, archetype_of

TEMPTED = 2


def limit(world: World, haunter: Haunter) -> int:
    return URGE_LIMIT.read(world, haunter.id)


def band(world: World, haunter: Haunter, urge: int | None = None) -> int:
    """The start of the band that their Urge, or `urge`, is in: 0, 1, 5, 10 or 15."""
    urge = haunter.urge if urge is None else urge
    if urge >= limit(world, haunter):
        return MOST_URGE
    return max((start for start in URGE_BANDS if start <= min(urge, MOST_URGE - 1)), default=0)


def after(world: World, haunter: Haunter, points: int) -> int:
    gained = points and URGE_GAINED.read(world, haunter.id, points)
    return max(haunter.urge, min(limit(world, haunter), haunter.urge + gained))


def crosses(world: World, haunter: Haunter, points: int) -> bool:
    return band(world, haunter, after(world, haunter, points)) > band(world, haunter)


def would_take_over(world: World, haunter: Haunter, points: int) -> bool:
    return after(world, haunter, points) >= limit(world, haunter)


def price(world: World, haunter: Haunter, points: int) -> str:
    """Describe gaining Urge, as in `Urge 8 → 10, where it shows`."""
    then = after(world, haunter, points)
    start = band(world, haunter, then)
    whose = "it" if start < MOST_URGE else f"the {archetype_of(world, haunter).urge}"
    whose = "the need for Solace" if whose == "the Solace" else whose
    warning = f", where {whose} {URGE_BANDS[start]}" if crosses(world, haunter, points) else ""
    return f"Urge {haunter.urge} → {then}{warning}"


def confirm(table: Table, haunter: Haunter, points: int) -> bool:
    """Ask the player to confirm gaining Urge, if it would reach a new band."""
    if not crosses(table, haunter, points):
        return True
    prompt, options = f"{price(table, haunter, points)}. Go on?", {"yes": "Yes", "no": "No"}
    is_slight = band(table, haunter, after(table, haunter, points)) == 1
    question = Choice("urge", prompt, "yes", options, seat=haunter.id, routine=is_slight)
    return table.ask(question) == "yes"


def gain(table: Table, haunter: Haunter, points: int) -> str:
    """Add Urge. Return the monster's own paragraph for a newly reached band, if it has one."""
    crossed, then = crosses(table, haunter, points), after(table, haunter, points)
    if points:
        URGE_GAINED.apply(table, haunter.id, points)
        table.teach(citations.URGE)
    haunter.urge = then
    if points and haunter.powers == "grotesque" and crosses(table, haunter, 1):
        # Any roll can bring it, so the warning cannot wait for a choice.
        table.say("aside", f"One more cost, {haunter.short}, means {price(table, haunter, 1)}.")
    own = haunter.colour.pop(key := f"urge {band(table, haunter)}", "") if crossed else ""
    if own:  # it is told once, and kept for the character's file
        haunter.colour[f"{key}, told"] = own
    return own and PARAGRAPH + own


def feed(table: Table, haunter: Haunter, points: int) -> None:
    """Gain Urge, and show and tell it."""
    table.say("result", f"{price(table, haunter, points)}.")
    narrate(table, gain(table, haunter, points))


def narrate(table: Table, paragraph: str) -> None:
    """Narrate the paragraph that `gain` returned, word for word."""
    if paragraph:
        table.narrate("Urge", paragraph.strip(), brief="")


def overcome(world: World, haunter: Haunter) -> bool:
    return haunter.urge >= limit(world, haunter)


def check_not_in_urge_scene(world: World, text: str = "") -> None:
    if world.one(Scene).kind == "urge" and world.one(Scene).open:
        raise citations.NO_ESCAPE.forbids("It has you.")


def is_tempted(world: World, haunter: Haunter) -> bool:
    scene = world.one(Scene)
    is_time = scene.live and scene.kind != "urge" and not scene.did("indulge", haunter.id)
    strong = band(world, haunter) >= (1 if scene.harm else 5)
    return is_time and strong and world.one(Options).solo


def check_tempted(world: World, text: str) -> None:
    if not is_tempted(world, actor(world)):
        raise citations.TEMPTATION.forbids("It is not on offer now.")
