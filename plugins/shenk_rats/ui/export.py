"""What an export shows of a campaign of Rats."""

from collections import defaultdict

from shenk import Event, Fact, Keepsake, Knot, Present, World, capital
from shenk_rats.grammar import told
from shenk_rats.rules import web
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.state import Hatred, Link, Rat, Setting, living, players
from shenk_rats.ui import views


def chapter(world: World) -> str:
    """The current chapter's title. Each Change that a player makes begins a chapter."""
    for number in range(world.count(Present), 0, -1):
        present = world.get(Present, str(number))
        if not (rat := world.get(Rat, present.by)).rival:
            return f"After {rat.short} went back to {world.one(Setting).date(present.year)}"
    return "The first present"


def gauges(world: World) -> dict[str, dict[str, int]]:
    return {
        rat.name: {"Love": rat.love, "Wrath": rat.wrath, "Hate": rat.hate} for rat in players(world)
    }


def knots(world: World) -> list[Knot]:
    ties: dict[str, dict[str, str]] = defaultdict(dict)
    for link in world.all(Link):
        ties[link.ends[0]][link.ends[1]] = web.description(world, link).text
    rats = [*(rat for rat in world.all(Rat) if rat.fate), *reversed(living(world))]
    haters = {id: f"Hated by {rat.name}" for rat in rats for id in rat.hatreds}
    return [
        Knot(one.id, capital(one.name), haters.get(one.id, ""), ties[one.id])
        for one in world.all(Hatred)
    ]


def appendix(world: World) -> dict[str, list[Event]]:
    shown = {rat.id for rat in views.sheet_rats(world)}
    others = [rat for rat in world.all(Rat) if rat.id not in shown]
    sheets = (views.character(world, rat, hatreds_of(world, rat)) for rat in others)
    return {
        "The other Rats": [event for sheet in sheets for event in sheet],
        "The timeline": [_erased_present(world, present) for present in world.all(Present)],
    }


def _erased_present(world: World, present: Present) -> Event:
    """The present that a Change did away with: what was true in it, and what took its place."""
    number, rows = int(present.id), []
    for fact in world.where(Fact, until=number):
        new = world.find(Fact, fact.replaced_by or "")
        rows += [["was", told(world, fact)], *([["now", told(world, new)]] if new else [])]
    by, year = world.get(Rat, present.by).short, world.one(Setting).date(present.year)
    title = f"Present {number}, erased in scene {present.scene}"
    return Event("timeline", f"{title}\n{by} went back to {year}: {present.act}.", rows)


KEEPSAKE = Keepsake(chapter, gauges, knots, "The web of hatred", appendix)
