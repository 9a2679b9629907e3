"""Rats in the Walls, a game by Lance D. Allen. This version is unofficial."""

from typing import TYPE_CHECKING, cast

from shenk import FileKind, Game, Move, Track, View, hookimpl
from shenk_rats.content import SETTING_FILES, TABLES
from shenk_rats.files import FOLDER, characters, setting
from shenk_rats.migrations import MIGRATIONS
from shenk_rats.rules import change, citations, contest, deaths, dials, endings, hate, stakes
from shenk_rats.rules.dials import price
from shenk_rats.simulation import TEMPERAMENTS, figures
from shenk_rats.solo import refereeing, turns
from shenk_rats.state import Hatred, Ledger, Options, Rat, Situation, players
from shenk_rats.table_gm import DRAFTS
from shenk_rats.ui import creation, oracles, suggestions, timeline, views
from shenk_rats.ui.export import KEEPSAKE

if TYPE_CHECKING:
    import click

__all__ = ["Hatred", "Ledger", "Rat", "Situation", "price"]  # what a house rule may import

GAME = Game(
    name="rats",
    title="Rats in the Walls",
    about="time travel driven by hatred, by Lance D. Allen (unofficial)",
    options=Options,
    moves=[
        Move("begin", creation.begin),
        Move("act", stakes.act),
        Move("shenk", turns.shenk, "End the scene; say where you go, or name the next player"),
        Move("change", change.change, "Go back and change the past", change.check),
        Move("contest", stakes.call_for_contest, "Call for a roll"),
        Move("eliminate", hate.eliminate, "Be rid of a beaten hatred", hate.eliminable),
        Move("as", turns.hand_over, "Act as another player's Rat", turns.named_player),
        Move("murder", stakes.attempt_murder, "Try to kill another Rat", deaths.named_victim),
        Move(
            "join",
            creation.join,
            "Bring in a new player's Rat, or one from a file",
            creation.check_join,
        ),
        Move(
            "retire", endings.retire, "End this Rat's story, or a named player's", endings.retiring
        ),
        Move("resolve", contest.contest),
        Move("lose_love", endings.lose_love),
        Move("final_contest", endings.final_contest),
        Move("revived", endings.revived),
        Move("epilogue", endings.epilogue),
    ],
    tracks=[
        Track(Rat, lambda rat: rat.love, 0, "lose_love", falling=True),
        Track(Rat, lambda rat: rat.hate, 0, "final_contest", falling=True),
    ],
    turn=suggestions.turn,
    meanwhile=turns.go_on,
    status=views.status,
    views=[
        View("sheet", views.sheet, "Your Rat, or another by name"),
        View("web", views.web_of_hatred, "The web of hatred, or one hatred's links"),
        View("timeline", timeline.timeline, "This present and the erased ones, or one by number"),
        View("cast", views.cast, "Who has appeared, and what is unfinished"),
        View("odds", views.odds, "Chances: /odds 4 3 is your 4 dice against 3"),
    ],
    drafts=DRAFTS,
    tables=TABLES,
    oracles=oracles.ORACLES,
    slots=oracles.slots,
    scope=oracles.scope,
    guidance=(
        "The player is a Rat: an ordinary person whose hatreds let them crawl back through the "
        "walls of time and change the past, at the cost of the one thing they love. Only Rats "
        "remember how things were before a Change. Rats are people, and have no other powers. "
        "Losing contests builds Wrath, which pays for Changes after the first. The story ends when "
        "a Rat has let go of every hatred, or has no Love left. Keep the Love in the story: if "
        "a person, one with a will of their own, who acts on it and makes mistakes. Rival Rats "
        "should be met, and never take the story over."
    ),
    rules=citations.ALL,
    characters=players,
    others=lambda world: [*(r for r in world.all(Rat) if r.rival or r.fate), *world.all(Hatred)],
    scores=refereeing.scores,
    effect=refereeing.effect,
    screen=views.behind_the_screen,
    files=[
        FileKind(
            "setting",
            "A setting of your own",
            setting.load,
            setting.save,
            FOLDER / "setting.md",
            SETTING_FILES,
        ),
        FileKind("character", "Rats' sheets", characters.load, characters.save),
    ],
    temperaments=TEMPERAMENTS,
    figures=figures,
    wins="contests won",
    dials=dials.ALL,
    settled=["setting", "year", "players"],
    keepsake=KEEPSAKE,
    version=3,
    migrations=MIGRATIONS,
)


@hookimpl(trylast=True)  # which lists it first, as the game that Enter starts
def shenk_game() -> Game:
    return GAME


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_rats.ui.cli import odds

    cast("click.Group", cli.commands["odds"]).add_command(odds)
