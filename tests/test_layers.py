"""Rules decide numbers. Whatever is drawn or left to chance is the table GM's."""

import sys
from itertools import product
from random import Random

import pytest

from kit import Play
from remembering import PROSE
from shenk import Illegal, Table
from shenk.core.state import watching

GAMES = ("shenk_rats", "shenk_haunters", "shenk_freeform")


class Guarded(Random):
    def random(self):
        refuse_a_rule()
        return super().random()

    def getrandbits(self, count):
        refuse_a_rule()
        return super().getrandbits(count)


def refuse_a_rule():
    """The nearest of the games' own frames must be the table GM's."""
    frame = sys._getframe()
    while not frame.f_globals["__name__"].startswith(GAMES):
        frame = frame.f_back
    assert ".table_gm" in frame.f_globals["__name__"], frame


@pytest.mark.parametrize(
    ("game", "seed"), [*product(("rats", "haunters"), (1, 2, 3)), ("freeform", 1)]
)
def test_a_scripted_gm_plays_a_whole_campaign_and_no_rule_draws(game, seed, monkeypatch):
    def draw(table, *arguments):
        refuse_a_rule()
        return usual(table, *arguments)

    def drafted(table, decision):
        with watching(table) as changed:
            decision = drafting(table, decision)
        assert [name for name in changed if not name.startswith("_")] == [], decision.key
        return decision

    usual, drafting, random, asked = Table.draw, Table._drafted, Random(seed), set()
    monkeypatch.setattr(Table, "draw", draw)
    monkeypatch.setattr(Table, "_drafted", drafted)
    monkeypatch.setattr("shenk.core.table.Random", Guarded)
    play = Play(
        seed, game=game, gm="human", auto_dice=True, **{"hate": 3} if game == "rats" else {}
    )
    asked.add(play.key)
    play.script({"gm": lambda decision: asked.add(decision.key) or ""})
    own = [*PROSE, *(["/miss", "/shenk the mill"] if game == "freeform" else [])]
    for _ in range(40):
        try:
            play.say(random.choice(own) if play.key == "turn" and random.random() < 0.4 else "")
        except Illegal:
            play.until()
    if game == "freeform":
        play.say("/end Fin")
    play.until()
    assert play.ending
    assert {"frame", "scene", "case" if game == "haunters" else "opening"} <= asked
