"""The Urge, from 1 to 14: gaining it, being warned, and how it colours a scene."""

from shenk import Choice, Table, World
from shenk_haunters import rules, tags, threads
from shenk_haunters.book import ARCHETYPES, MOST_URGE, URGE_BANDS
from shenk_haunters.drafts import PARAGRAPH, line, tell
from shenk_haunters.state import Haunter, Scene, contact

HOLDING, SLIP = 5, 2


def band(urge: int) -> int:
    """The start of the band that this much Urge is in, or 0."""
    return max((start for start in URGE_BANDS if start <= urge), default=0)


def after(haunter: Haunter, points: int) -> int:
    return min(MOST_URGE, haunter.urge + points)


def crosses(haunter: Haunter, points: int) -> bool:
    return band(after(haunter, points)) > band(haunter.urge)


def price(haunter: Haunter, points: int) -> str:
    """`Urge 8 → 10, where it shows!`"""
    then = after(haunter, points)
    whose = "it" if then < MOST_URGE else f"the {ARCHETYPES[haunter.archetype].urge}"
    whose = "the need for Solace" if whose == "the Solace" else whose
    warning = f", where {whose} {URGE_BANDS[band(then)]}" if crosses(haunter, points) else ""
    return f"Urge {haunter.urge} → {then}{warning}"


def agree(table: Table, haunter: Haunter, points: int) -> bool:
    """Whether to go on, for a price that was not shown beside an idea."""
    prompt = f"{price(haunter, points)}. Go on?"
    return not crosses(haunter, points) or table.confirm("urge", prompt, seat=haunter.id)


def gain(table: Table, haunter: Haunter, points: int) -> str:
    """Returns the monster's own paragraph for a band that is newly reached."""
    crossed = crosses(haunter, points)
    haunter.urge = after(haunter, points)
    if points:
        table.teach(rules.URGE)
    if points and haunter.archetype == "grotesque" and crosses(haunter, 1):
        # Any roll can bring it, so the warning cannot wait for a choice.
        table.say("aside", f"One more cost, {haunter.short}, means {price(haunter, 1)}.")
    own = haunter.colour.pop(f"urge {band(haunter.urge)}", "") if crossed else ""
    return own and PARAGRAPH + own


def overcome(haunter: Haunter) -> bool:
    return haunter.urge >= MOST_URGE


def check_composed(world: World, text: str = "") -> None:
    if world.one(Scene).kind == "urge" and world.one(Scene).open:
        raise rules.NO_ESCAPE.forbids("It has you.")


def colour(table: Table, haunter: Haunter) -> str:
    """A line for the opening of a scene. The higher the band, the more often there is one."""
    start = band(haunter.urge)
    if start in (0, MOST_URGE) or table.random.random() > 0.4 + start * 0.06:
        return ""
    return line(table, f"urge/{haunter.archetype}/{start}", haunter)


def slip(table: Table, haunter: Haunter) -> None:
    """From 10, somebody pays for passing as normal."""
    if band(haunter.urge) != 10 or table.random.random() < 0.5:
        return
    held, strain = tags.hindrance(table, haunter.id, "Holding It In"), tags.strain(table, haunter)
    options = {
        "hold": f"Hold it in: {tags.arrow(held, HOLDING)} for this scene",
        "slip": f"Take it out on {contact(table, haunter).short}: {tags.arrow(strain, SLIP)}",
    }
    table.teach(rules.SLIPPING)
    suggestion = "slip" if table.one(Scene).harm else "hold"
    prompt = f"Urge {haunter.urge}. It is starting to show, {haunter.short}."
    with tags.shown(table):
        if table.ask(Choice("slip", prompt, suggestion, options, seat=haunter.id)) == "hold":
            tags.shift(table, held, HOLDING)
        else:
            tell(table, "slip", line(table, f"slip/{haunter.archetype}", haunter))
            threads.strain_bond(table, haunter, SLIP)
