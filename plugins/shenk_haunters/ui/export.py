"""What an export shows of a campaign of Haunters."""

from shenk import Event, Keepsake, World
from shenk_haunters.state import Case, Haunter, contact, current_case, haunters
from shenk_haunters.ui import views


def chapter(world: World) -> str:
    """The open case's title. Whatever comes between cases stays in the chapter before."""
    case = current_case(world)
    return case.title if case else ""


def gauges(world: World) -> dict[str, dict[str, int]]:
    return {one.name: {"Urge": one.urge, "XP": one.xp} for one in haunters(world)}


def appendix(world: World) -> dict[str, list[Event]]:
    gone = [one for one in world.all(Haunter) if one.fate and haunters(world)]
    closed = [case for case in world.all(Case) if case.outcome]
    return {
        "Those who have gone": [views.character(world, h, contact(world, h).name) for h in gone],
        "The casebook": [event for case in closed for event in views.truths(world, case)],
    }


KEEPSAKE = Keepsake(chapter, gauges, appendix=appendix)
