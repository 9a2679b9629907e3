"""The five house rules that come with shenk."""

import pytest

from kit import Play as Rats
from shenk import Spotlight
from shenk.testing import Play, assert_conforms
from shenk_haunters import Haunter
from shenk_house_rules.doom_clock import Doom
from shenk_rats import Rat, Situation

SHIPPED = {
    "rats": ["earned-letting-go", "exploding-twelves", "doom-clock"],
    "haunters": ["exploding-twelves", "slower-urge", "push-your-luck", "doom-clock"],
    "freeform": ["doom-clock"],
}


@pytest.mark.parametrize("game", SHIPPED)
def test_they_are_off_by_default_and_conform_all_at_once(game, steps):
    listed = Play(game, answers={"accept": "no"}).say("/rules")
    assert [f"{rule}  off" in listed for rule in SHIPPED[game]] == [True] * len(SHIPPED[game])
    assert listed.count("  off  ") == len(SHIPPED[game])
    assert_conforms(game, SHIPPED[game], seeds=[0], steps=steps, options={"segments": 2})


def change(play):
    with play.rigging() as world:
        rat = world.all(Rat)[0]
        rat.changed, rat.wrath = True, 20
    play.fix({"hate": [5, 6, 12, 2, 3]})
    play.say("/change")
    play.until("price")
    return play.decision.options


def test_letting_go_must_be_earned_and_then_is_of_that_hatred():
    assert "let go" in change(Play("rats"))
    play = Play("rats", ["earned-letting-go"])
    assert "let go" not in change(play)
    assert "earned-letting-go (house rule)" in play.say("/why")

    play = Play("rats", ["earned-letting-go"], dice={"ability": [9, 9], "gm": [2] * 7})
    play.until("bid")
    play.say("a2")
    play.until("turn")
    beaten = play.world.one(Situation).hatreds[0]
    assert "nothing yet" not in play.say("/sheet")
    assert "let go" in change(play)
    play.say("let go")
    assert play.world.all(Rat)[0].released == [beaten]


def test_a_lost_contest_earns_no_letting_go():
    play = Play("rats", ["earned-letting-go"], dice={"ability": [2, 2], "gm": [9] * 7})
    play.until("bid")
    play.say("a2")
    assert "let go" not in change(play)


def test_twelves_explode_up_to_the_limit_with_real_dice_too():
    play = Rats(plugins=["exploding-twelves"], times=2)
    play.until("bid")
    before = play.rat.pools["ability"]
    play.say("a3", "12 12 3")
    assert "exploding: roll 2d12" in play.decision.prompt
    shown = play.say("12 9", "12", "2 2 2")
    assert "3 9 12 12 12 12  5 succeed" in shown
    assert play.rat.pools["ability"] == before + 4
    assert "3d12 became 3d12, exploding on 12, by exploding-twelves" in play.say("/why")


@pytest.mark.parametrize(("scene", "gained"), [(1, [1, 1, 2, 4]), (2, [0, 1, 1, 4])])
def test_a_slower_urge_is_shown_beforehand_and_charged(scene, gained):
    from shenk_haunters import feed_urge, urge_price

    for points, expected in zip((1, 2, 3, 8), gained, strict=True):
        table = Play("haunters", ["slower-urge"], answers={"accept": "no"}).world
        table.one(Spotlight).scene, haunter = scene, table.all(Haunter)[0]
        assert urge_price(table, haunter, points).startswith(f"Urge 0 → {expected}")
        table.narrate = lambda *arguments, **options: ""
        feed_urge(table, haunter, points)
        assert haunter.urge == expected


def pushing(*faces):
    how = {"options": {"archetype": "savage"}, "answers": {"accept": "no"}}
    play = Play("haunters", ["push-your-luck"], **how)
    play.until("turn")
    play.fix({"trait": faces})
    return play, play.say("1"), play.world.all(Haunter)[0].urge


def test_a_push_costs_urge_and_the_second_roll_stands():
    play, _, urge = pushing(3, 2)
    assert play.key == "push"
    assert "Rolled 2: success at a cost" in play.say("yes")
    assert play.key != "push"
    assert play.world.all(Haunter)[0].urge == urge + 2
    assert "Trait: 3 became 2, by push-your-luck" in play.say("/why")


def test_a_push_is_offered_only_for_a_cost_and_can_be_declined():
    assert "Rolled 6: total success" in pushing(6)[1]
    play, _, urge = pushing(3, 6)
    assert "Rolled 3" in play.say("no")
    assert play.world.all(Haunter)[0].urge == urge


@pytest.mark.parametrize("game", SHIPPED)
def test_the_doom_clock_fills_in_any_game(game):
    options = {"segments": 2, "final": True}
    play = Play(game, ["doom-clock"], options=options, dice={"doom": [4, 3, 6]})
    play.until("turn")
    assert "1 of 2" in play.say("/sheet")
    play.until()
    assert (play.ending, play.world.one(Spotlight).scene) == ("doom", 3)


def test_a_doom_that_is_not_final_starts_again():
    play = Play("freeform", ["doom-clock"], options={"segments": 1}, dice={"doom": [1, 6]})
    play.say("/shenk")
    assert [event.kind for event in play.events].count("narration") == 1
    assert (play.ending, play.world.one(Doom).ticks) == (None, 0)
