"""Rats in the Walls, a game by Lance D. Allen. This version is unofficial."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from shenk import Game, Move, Track, View, hookimpl
from shenk_rats import (
    acting,
    change,
    contest,
    creation,
    deaths,
    dials,
    endings,
    hate,
    oracles,
    presents,
    turns,
    views,
)
from shenk_rats.keepsake import KEEPSAKE
from shenk_rats.state import Hatred, Ledger, Options, Rat, Situation, players, price
from shenk_rats.temperaments import TEMPERAMENTS, figures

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
        Move("act", acting.act),
        Move(
            "shenk",
            turns.shenk,
            "End the scene; name a player to choose the next",
            turns.check_shenk,
        ),
        Move("change", change.change, "Go back and change the past", change.check),
        Move("contest", acting.call_for_contest, "Call for a roll"),
        Move("eliminate", hate.eliminate, "Be rid of a beaten hatred", hate.eliminable),
        Move("as", turns.hand_over, "Act as another player's Rat", turns.named_player),
        Move("murder", acting.attempt_murder, "Try to kill another Rat", deaths.named_victim),
        Move("join", creation.join, "Bring in a new player's Rat", creation.check_join),
        Move("retire", endings.retire, "End this Rat's story"),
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
    turn=turns.turn,
    meanwhile=turns.go_on,
    status=views.status,
    views=[
        View("sheet", views.sheet, "Your Rat, or another by name"),
        View("web", views.web_of_hatred, "The web of hatred, or one hatred's links"),
        View("timeline", presents.timeline, "This present and the erased ones, or one by number"),
        View("cast", views.cast, "Who has appeared, and what is unfinished"),
        View("odds", views.odds, "Chances: /odds 4 3 is your 4 dice against 3"),
    ],
    tables=sorted((Path(__file__).parent / "tables").rglob("*.md")),
    oracles=oracles.ORACLES,
    slots=oracles.slots,
    scope=oracles.scope,
    guidance=(
        "The player is a Rat: an ordinary person whose hatreds let them go back and change the "
        "past, at the cost of the one thing they love. Only Rats remember how things were before "
        "a Change. Rats are people, not animals, and have no other powers. Keep the story close, "
        "concrete and human, and make every consequence a complication."
    ),
    characters=players,
    others=lambda world: [*(r for r in world.all(Rat) if r.rival or r.fate), *world.all(Hatred)],
    temperaments=TEMPERAMENTS,
    figures=figures,
    wins="contests won",
    dials=dials.ALL,
    settled=["setting", "players"],
    keepsake=KEEPSAKE,
)


@hookimpl(trylast=True)  # which lists it first, as the game that Enter starts
def shenk_game() -> Game:
    return GAME


@hookimpl
def shenk_commands(cli: "click.Group") -> None:
    from shenk_rats.commands import odds

    cast("click.Group", cli.commands["odds"]).add_command(odds)
