"""Three house rules that were written from the manual alone."""

from pathlib import Path

import pytest

from shenk import Illegal
from shenk.testing import Play, assert_conforms
from shenk_rats import Rat, Situation, price

BLOOD_PRICE = Path(__file__).with_name("blood_price.py")
MOMENTUM = Path(__file__).with_name("momentum.py")
WEATHER = Path(__file__).with_name("weather.py")


def short_of_a_change(by, **options):
    play = Play("rats", [BLOOD_PRICE], options=options)
    with play.rigging() as world:
        rat = world.get(Rat, world.one(Situation).rat)
        rat.changed, rat.pools["ability"] = True, 10
        rat.wrath = price(world, rat) - by
    return play


def in_a_storm(game):
    play = Play(game, [WEATHER])
    while "Storm." not in play.say("/weather"):
        play.say("")
        play.until("turn")
    return play


def test_bleeding_is_legal_only_when_it_pays_for_a_change():
    with pytest.raises(Illegal, match="already afford"):
        short_of_a_change(0).say("/bleed")
    with pytest.raises(Illegal, match="needs 4 more"):
        short_of_a_change(4).say("/bleed")
    assert "Ability 9" in short_of_a_change(4, wrath=4).say("/bleed")


def test_enter_bleeds_and_can_then_make_a_change():
    play = Play("rats", [BLOOD_PRICE])
    while "bleeds" not in play.say(""):
        assert not play.ending
    play.say("/change")
    assert play.key == "intent"


def test_momentum_is_banked_offered_and_spent():
    play = Play("haunters", [MOMENTUM], options={"archetype": "savage"}, dice={"trait": [5, 4]})
    assert "Momentum 0 → 1" in play.say("")
    play.say("")
    assert play.key == "momentum"
    shown = play.say("yes")
    assert "Momentum 1 → 0" in shown and "total success" in shown
    assert "Momentum 0 → 1" not in shown


def test_a_success_that_is_rerolled_away_banks_nothing():
    play = Play("haunters", [MOMENTUM], options={"archetype": "savage"}, dice={"trait": [6, 2]})
    shown = play.say("/heighten", "", "/roll", "", "reroll", "take")
    assert "Rolled 2" in shown and "Momentum 0 → 1" not in shown


def test_a_storm_fails_a_seven_in_rats():
    play = in_a_storm("rats")
    assert "Storm." in play.say("/sheet")
    play.say("/contest I push through")
    play.until("bid")
    play.fix({"ability": [7, 9]})
    assert "7 9  1 succeeds" in play.say("a2")


def test_a_storm_takes_one_from_a_roll_in_haunters():
    play = in_a_storm("haunters")
    play.fix({"trait": [5]})
    assert "Rolled 4, from 5 and -1" in play.say("")


@pytest.mark.parametrize(
    "game, rule", [("rats", BLOOD_PRICE), ("haunters", MOMENTUM), ("rats", WEATHER)]
)
def test_it_conforms(game, rule, steps):
    assert_conforms(game, [rule], seeds=[1], steps=steps)


def test_bonuses_add_up():
    play = Play("haunters", [WEATHER, MOMENTUM], answers={"momentum": "yes"})
    while "Storm." not in play.say("/weather") or " 0" in play.say("/sheet").split("Momentum")[1]:
        play.say("")
        play.until("turn")
    play.fix({"trait": [5]})
    assert "Rolled 5: total success" in play.say("")
