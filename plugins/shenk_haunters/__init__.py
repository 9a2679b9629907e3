"""Haunters, a game by Will Phillips. This version is unofficial."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from shenk import Game, Move, Track, View, hookimpl
from shenk_haunters import (
    acting,
    arcs,
    canny,
    complications,
    crafts,
    creation,
    dials,
    downtime,
    endings,
    favours,
    ideas,
    knacks,
    meaning,
    oracles,
    overwhelm,
    party,
    savage,
    turns,
    views,
)
from shenk_haunters.book import MOST_URGE
from shenk_haunters.dials import SUCCESS_ON
from shenk_haunters.keepsake import KEEPSAKE
from shenk_haunters.state import Case, Craft, Haunter, Options, Scene, Tag, haunters
from shenk_haunters.temperaments import TEMPERAMENTS, figures
from shenk_haunters.urge import feed as feed_urge
from shenk_haunters.urge import price as urge_price

if TYPE_CHECKING:
    import click

# What a house rule may import.
__all__ = ["SUCCESS_ON", "Case", "Haunter", "Scene", "Tag", "feed_urge", "urge_price"]

Action = partial(Move, dice="act")

GAME = Game(
    name="haunters",
    title="Haunters",
    about="monsters fighting their Urge, by Will Phillips (unofficial)",
    options=Options,
    moves=[
        Move("begin", creation.begin),
        Action("act", meaning.act, check=acting.check),
        Move("shenk", turns.shenk, "End the scene; name a lead to follow it", turns.check_shenk),
        Action("roll", acting.roll, "Set a roll up yourself", acting.set_up),
        Action("tag", acting.tag, "Roll to create a Tag, or to move one", acting.check_tag),
        Action("indulge", acting.indulge, "Step Up, for 2 Urge", acting.indulging),
        Action("cast", canny.cast, "Canny: work magic", canny.check),
        Action("grant", party.grant, "Grotesque: give an ally a free turn", party.check_grant),
        Action(
            "stretch",
            savage.stretch,
            "Savage: use a Trait that does not apply",
            savage.check_stretch,
        ),
        Move("sense", savage.sense, "Savage: ask, and be answered truly", savage.check_sense),
        Move(
            "heighten",
            savage.heighten,
            "Savage: say that a circumstance is here",
            savage.check_savage,
        ),
        Move("complication", complications.call_out, "Call out one of yours", complications.check),
        Move("arc", arcs.claim, "Claim XP from your Arc", arcs.check),
        Action("craft", crafts.craft, "Make a Temporary Trait", crafts.check),
        Move("knack", knacks.buy, "Buy a Knack, in Downtime", knacks.check),
        Move("use", favours.use, "Call in a Knack that you have bought", favours.check),
        Move("aid", party.aid, "Give your turn to help another", party.check_sway),
        Move("interfere", party.interfere, "Give your turn to hinder another", party.check_sway),
        Move("order", party.order, "Switch an ally between rolling and helping", party.check_order),
        Move("as", party.hand_over, "Let another Haunter go first", party.check_as),
        Move("downtime", downtime.call, "Rest, between cases", downtime.check),
        Move("session", arcs.new_session, "Begin a new game session"),
        Move("abandon", turns.abandon, "Give the case up", turns.check_abandon),
        Move("join", creation.join, "Bring in a new player's Haunter", creation.check_join),
        Move("retire", endings.retire, "End your Haunter's story, or another's", endings.retiring),
        Action("ally", party.ally_acts),
        Move("take_over", overwhelm.take_over),
        Move("last_call", endings.last_call),
    ],
    tracks=[
        Track(Haunter, lambda haunter: haunter.urge, MOST_URGE, "take_over", dial=dials.URGE_LIMIT)
    ],
    turn=ideas.turn,
    meanwhile=turns.go_on,
    status=views.status,
    views=[
        View("sheet", views.sheet, "Your Haunter, or another by name"),
        View("tags", views.in_play, "Every Tag in play"),
        View("case", views.case_file, "What you know, the suspects and the leads"),
        View("people", views.people, "Who has appeared, and what is unfinished"),
        View("odds", views.odds, "The chances of each die, or of one: /odds d12"),
    ],
    tables=sorted((Path(__file__).parent / "tables").rglob("*.md")),
    oracles=oracles.ORACLES,
    slots=oracles.slots,
    guidance=(
        "The player is a monster who lives among people in a port city, some time in the last "
        "century, and looks into uncanny crimes. Their powers feed an Urge, which colours more of "
        "what they notice as it climbs to 15. Each case has a fixed truth that you are not told: "
        "never invent a clue or a culprit. Keep it concrete, eerie and humane."
    ),
    characters=haunters,
    others=lambda world: [*(one for one in world.all(Haunter) if one.fate), *world.all(Craft)],
    temperaments=TEMPERAMENTS,
    figures=figures,
    wins="cases won",
    dials=dials.ALL,
    settled=["players", "solo"],
    keepsake=KEEPSAKE,
    version=2,
)


@hookimpl
def shenk_game() -> Game:
    return GAME


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_haunters.commands import odds

    cast("click.Group", cli.commands["odds"]).add_command(odds)
