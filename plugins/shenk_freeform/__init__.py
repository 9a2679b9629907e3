"""Scenes, oracles and clocks, for playing solo by any rulebook."""

from pathlib import Path
from typing import Any

from shenk import PLAYER, FileKind, Game, Move, Track, View, hookimpl
from shenk_freeform import clocks, refereeing, scenes, sheet, table_gm
from shenk_freeform.clocks import Clock
from shenk_freeform.sheet import Hero

__all__ = ["Clock", "Hero"]  # what a house rule may import


def migrate(state: dict[str, Any], answers: list[dict[str, Any]]) -> list[str]:
    """A campaign that was started before there were premises is not asked for one."""
    if "hero" not in state:
        answer = {"key": "premise", "seat": PLAYER, "value": {"verb": "ready-made"}}
        answers.append({"id": 0, "parent": 0, **answer})
    return ["opening", "frame", "reading", "nearer", "farewell"]


GAME = Game(
    name="freeform",
    title="Freeform",
    about="scenes, oracles and clocks, for any rulebook that you bring",
    options=scenes.Options,
    moves=[
        Move("begin", scenes.begin),
        Move("act", scenes.act),
        Move(
            "shenk", scenes.next_scene, "End the scene; say what you expect next, or be surprised"
        ),
        Move("miss", scenes.miss, "Your roll went badly: say at what, and the GM makes a move"),
        Move("twist", scenes.twist, "Something happens"),
        Move("clock", clocks.start, "Start a clock: /clock The tide turns 4"),
        Move("tick", clocks.tick, "Move a clock: /tick tide 2, or -1", clocks.parse_tick),
        Move("trait", sheet.trait, "Write on your sheet: /trait Wits: 2. With no value, erase"),
        Move("thread", sheet.thread, "Note something unfinished, or give its number to settle it"),
        Move("end", scenes.end, "End the story"),
        Move("reckoning", clocks.reckoning),
    ],
    tracks=[Track(Clock, lambda clock: clock.size - clock.ticks, 0, "reckoning", falling=True)],
    turn=scenes.turn,
    status=lambda world: "  ".join([world.one(Hero).short, *map(str, world.all(Clock))]),
    views=[View("sheet", sheet.show, "You, your clocks, the cast and what is unfinished")],
    drafts=table_gm.DRAFTS,
    rules=[scenes.DICE, scenes.SURPRISE],
    tables=[Path(__file__).with_name("tables.md")],
    guidance="The player has a rulebook of their own, and rolls their own dice.",
    characters=lambda world: world.all(Hero),
    scores=refereeing.scores,
    effect=refereeing.effect,
    files=[FileKind("character", "A sheet", sheet.load, sheet.save)],
    version=2,
    migrations={2: migrate},
)


@hookimpl(tryfirst=True)  # which lists it last
def shenk_game() -> Game:
    return GAME
