"""`/help` fits one screen."""

import pytest

from kit import Play
from shenk import Illegal
from shenk.frontends.commands import commands
from shenk.frontends.wrapping import wrap


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
def test_it_fits_one_screen_and_all_has_the_rest(game):
    play = Play(game=game, auto_dice=True)
    play.until("turn")
    brief, whole = play.say("/help"), play.say("/help all")
    assert brief.startswith("Say what you do") and len(wrap(brief, 80)) <= 20
    assert all(f"/{name}" in whole.split() for name in commands(play.campaign))


def test_it_lists_only_the_moves_that_can_be_made_now():
    play = Play(game="haunters", auto_dice=True, archetype="canny")
    play.until("turn")
    moves = play.say("/help").splitlines()[1].split()
    assert {"/cast", "/accuse"} <= {*moves} and not {"/grant", "/downtime"} & {*moves}


def test_it_explains_one_command_or_the_open_question():
    play = Play()
    assert "Be rid of a beaten hatred" in play.say("/help eliminate")
    with pytest.raises(Illegal, match="/nonsense"):
        play.say("/help nonsense")
    play.until("bid")
    assert play.decision.allowed() in play.say("/help")
