"""Haunters, a game by Will Phillips. This version is unofficial."""

from functools import partial
from typing import TYPE_CHECKING, cast

from shenk import FileKind, Game, Move, Track, View, hookimpl
from shenk_haunters.content import CASES, TABLES
from shenk_haunters.files import FOLDER, archetypes, case, characters
from shenk_haunters.migrations import MIGRATIONS
from shenk_haunters.rulebook import MOST_URGE
from shenk_haunters.rules import (
    arcs,
    citations,
    complications,
    crafts,
    dials,
    endings,
    knacks,
    party,
    savage,
)
from shenk_haunters.rules.dials import SUCCESS_ON
from shenk_haunters.rules.tags import add_tag
from shenk_haunters.rules.urge import feed as feed_urge
from shenk_haunters.rules.urge import price as urge_price
from shenk_haunters.simulation import TEMPERAMENTS, figures
from shenk_haunters.solo import (
    acting,
    downtime,
    favours,
    lines,
    overwhelm,
    questions,
    refereeing,
    showdown,
    turns,
)
from shenk_haunters.state import Case, Craft, Haunter, Options, Scene, Tag, haunters
from shenk_haunters.table_gm import DRAFTS, commands, ideas
from shenk_haunters.ui import creation, oracles, views
from shenk_haunters.ui.export import KEEPSAKE

if TYPE_CHECKING:
    import click

# What a house rule may import.
__all__ = ["SUCCESS_ON", "Case", "Haunter", "Scene", "Tag", "add_tag", "feed_urge", "urge_price"]

Action = partial(Move, dice="act")

GAME = Game(
    name="haunters",
    title="Haunters",
    about="monsters fighting their Urge, by Will Phillips (unofficial)",
    options=Options,
    moves=[
        Move("begin", creation.begin),
        Action("act", lines.act),
        Move(
            "shenk",
            turns.shenk,
            "End the scene; say where you go, or name a lead",
            turns.check_shenk,
        ),
        Move("accuse", showdown.accuse, "Name the culprit", showdown.check_accuse),
        Action("roll", acting.roll, "Set a roll up yourself", commands.check_roll),
        Action("tag", acting.tag, "Roll to create a Tag, or to move one", commands.check_tag),
        Action("indulge", acting.indulge, "Step Up, for 2 Urge", commands.check_indulge),
        Action("cast", acting.cast, "Canny: work magic", commands.check_cast),
        Action("grant", party.grant, "Grotesque: give an ally a free turn", party.check_grant),
        Action(
            "stretch",
            acting.stretch,
            "Savage: use a Trait that does not apply",
            commands.check_stretch,
        ),
        Move("sense", questions.sense, "Savage: ask, and be answered truly", savage.check_sense),
        Move(
            "heighten",
            savage.heighten,
            "Savage: say that a circumstance is here",
            savage.check_savage,
        ),
        Move(
            "complication", complications.call_out, "Call out a Complication", complications.check
        ),
        Move("arc", arcs.claim, "Claim XP from your Arc", arcs.check),
        Action("craft", acting.craft, "Make a Temporary Trait", crafts.check),
        Move("knack", knacks.buy, "Buy a Knack, in Downtime", knacks.check),
        Move("use", favours.use, "Call in a Knack that you have bought", favours.check),
        Move("aid", party.aid, "Give your turn to help another", party.check_aid),
        Move("interfere", party.interfere, "Give your turn to hinder another", party.check_aid),
        Move("order", party.order, "Switch an ally between rolling and helping", party.check_order),
        Move("as", party.hand_over, "Let another Haunter go first", party.check_as),
        Move("downtime", downtime.call, "Rest, between cases", downtime.check),
        Move("session", arcs.new_session, "Begin a new game session"),
        Move("abandon", turns.abandon, "Give the case up", turns.check_abandon),
        Move(
            "join",
            creation.join,
            "Bring in a new player's Haunter, or one from a file",
            creation.check_join,
        ),
        Move("retire", endings.retire, "End your Haunter's story, or another's", endings.retiring),
        Move("reveal", refereeing.reveal, "Give the players a truth, such as who", for_gm=True),
        Action("ally", acting.ally_acts),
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
        View("case", views.case_file, "What you know, the clues, the suspects and the leads"),
        View("people", views.people, "Who has appeared, and what is unfinished"),
        View("odds", views.odds, "The chances of each die, or of one: /odds d12"),
    ],
    tables=TABLES,
    drafts=DRAFTS,
    rules=citations.OFTEN_ASKED,
    oracles=oracles.ORACLES,
    slots=oracles.slots,
    guidance=(
        "The player is a monster who lives among people, and solves uncanny crimes. Unless their "
        "premise says otherwise, it is in a port city in the last century. Their powers feed an "
        "Urge, which colours more of what they notice as it climbs. Each case has a fixed "
        "truth, which the player works out from evidence. As narrator you are not told it: add no "
        "clue, alibi or hint of guilt, and draw no conclusion. Keep it concrete, eerie and humane."
    ),
    characters=haunters,
    others=lambda world: [*(one for one in world.all(Haunter) if one.fate), *world.all(Craft)],
    scores=refereeing.scores,
    effect=refereeing.effect,
    screen=views.behind_the_screen,
    files=[
        FileKind(
            "archetypes", "Archetypes of your own", archetypes.load, None, FOLDER / "archetypes.md"
        ),
        FileKind("case", "A case of your own", case.load, case.save, FOLDER / "case.md", CASES),
        FileKind("character", "Haunters' sheets", characters.load, characters.save),
    ],
    temperaments=TEMPERAMENTS,
    figures=figures,
    wins="cases won",
    dials=dials.ALL,
    settled=["players", "solo"],
    keepsake=KEEPSAKE,
    version=4,
    migrations=MIGRATIONS,
)


@hookimpl
def shenk_game() -> Game:
    return GAME


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_haunters.ui.cli import odds

    cast("click.Group", cli.commands["odds"]).add_command(odds)
