"""Downtime, crafts and the nine Knacks."""

import pytest

from haunting import HIT, facing, on_next_case, resting
from shenk import facts
from shenk_haunters.solo import cases
from shenk_haunters.state import Craft

PRICES = {
    "craft": 15, "henchmen": 10, "guardian": 20, "respite": 5, "preparation": 10, "counsel": 5,
    "sanctuary": 10, "access": 5, "transportation": 5,
}  # fmt: skip


def bought(knack, face=5, **options):
    play = resting(knack, **options)
    play.say(f"/knack {knack}", str(face))
    play.until("turn")
    return play


@pytest.mark.parametrize(("knack", "price"), PRICES.items())
def test_each_knack_has_its_price_and_one_attempt(knack, price):
    play = resting(knack, xp=price - 1).put("Wounded", 14)
    assert f"costs {price} XP" in play.refused(f"/knack {knack}")
    play.rig(xp=price + 30).say(f"/knack {knack}", "5")
    play.until("turn")
    assert play.haunter.xp == 30
    assert "has been tried" in play.refused(f"/knack {knack}")


def test_only_your_own_knacks_can_be_bought():
    assert "not one of" in resting("access").refused("/knack guardian")


@pytest.mark.parametrize(("bond", "sides"), [("affiliation", 8), ("companion", 10), ("rumor", 6)])
def test_the_bond_steps_the_knack_roll_and_wounds_do_not(bond, sides):
    play = resting("access", bond=bond).put("Wounded", 10)
    play.say("/knack access")
    assert play.decision.pool.die.name == f"d{sides}"


def test_a_knack_at_a_cost_is_had_and_the_next_threat_starts_higher():
    play = resting("access")
    play.say("/knack access", "4", "take")
    assert play.haunter.favours == {"access": 4}
    assert on_next_case(play).tag("threat") == 3


def test_a_failed_knack_costs_no_xp_and_earns_one():
    play = resting("access", xp=5)
    play.say("/knack access", "4", "fail")
    assert (play.haunter.xp, play.haunter.favours) == (6, {})
    assert "has been tried" in play.refused("/knack access")


@pytest.mark.parametrize(("recovery", "left"), [(5, [4, 0]), (0, [9, 3])])
def test_harm_falls_at_downtime(recovery, left):
    play = facing(recovery=recovery).put("Wounded", 9).put("Shaken", 3)
    play.say("/abandon", "yes", "/shenk")
    assert (play.scene.kind, [play.tag("Wounded"), play.tag("Shaken")]) == ("downtime", left)


def test_respite_is_two_rolls_divided_among_harmful_tags():
    play = resting("respite", bond="companion").put("Wounded", 9).put("Shaken", 6)
    assert "Mending (solo procedure)" in play.refused("I patch myself up")
    play.say("/knack respite", "7")
    assert play.decision.pool.die.name == "d8"  # the plain Bond, where the first was a d10
    play.say("1")
    assert "coming to 8" in play.refused("w9")
    play.say("w5 s3")
    assert (play.key, play.tag("Wounded"), play.tag("Shaken")) == ("turn", 4, 3)


def test_an_expert_craft_has_the_bonds_die_and_wears_out_at_ten():
    play = resting("craft", bond="companion")
    play.say("/knack craft", "5", "Bone Flute")
    on_next_case(play, threshold=25)
    assert "Bone Flute d8 ·" in play.say("I play the Bone Flute")
    play.say("1", "9", "take")
    assert (play.tag("Worn"), play.tag("Wounded")) == (9, 0)
    assert "Taken Out: Bone Flute" in play.say("I play the bone flute", "1", "1", "take")
    assert play.world.all(Craft) == []


def test_an_expert_craft_is_its_owners_alone_and_a_hasty_one_is_anyones():
    play = resting("craft", players=2)
    play.say(
        f"/as {play.haunter.name}", "/knack craft", "5", "Bone Flute", "/craft Rope Ladder", "5"
    )
    on_next_case(play).say(f"/as {play.party[1].name}")
    assert "Expert Craft (book)" in play.refused("I play the Bone Flute")
    assert "Rope Ladder d6 ·" in play.say("I throw the Rope Ladder")


def test_a_hasty_craft_is_the_origin_stepped_down_and_one_at_a_time():
    play = facing(harm="")
    play.say("/craft Skeleton Key", "5", "/craft Lantern", "4", "fail")
    assert [(c.name, c.die, c.threshold) for c in play.world.all(Craft)] == [("Skeleton Key", 6, 5)]
    play.say("/craft Lantern", "6")
    assert [craft.name for craft in play.world.all(Craft)] == ["Lantern"]


def test_failing_with_a_craft_hurts_its_user():
    play = facing(harm="")
    play.say("/craft Cudgel", "5")
    play.stage().say("I swing the Cudgel", "1", "4", "fail")
    assert (play.tag("Worn"), play.tag("Wounded")) == (0, 4)


@pytest.mark.parametrize(
    ("knack", "sides", "threshold"), [("henchmen", 6, 5), ("guardian", 10, 15)]
)
def test_an_ally_takes_their_own_turn_until_their_threshold(knack, sides, threshold):
    play = on_next_case(bought(knack, bond="rumor"), threshold=25)
    (ally,) = play.allies
    assert ally.threshold == threshold
    play.say(HIT, "5")
    assert play.decision.pool.die.name == f"d{sides}"
    play.say("2", "4")
    assert (play.key, play.tag("progress"), play.tag(f"{ally.id}/harm/wounded")) == ("turn", 8, 4)
    assert f"Taken Out: {ally.name}" in play.say("I punch it", "5", "1", "11")
    assert play.allies == []


def test_an_ally_can_spend_their_turn_helping():
    play = on_next_case(bought("henchmen"), threshold=25)
    assert "helping = d12" in play.say("/order", HIT)
    assert "helping = d12" in play.say("5", "I punch it")


def test_allies_and_preparation_last_until_the_next_downtime():
    play = resting("henchmen", "preparation")
    play.say("/knack henchmen", "5", "/knack prep", "5", "Drilled")
    assert "Deadly d10 ↑2 Drilled-10 = d16" in on_next_case(play, threshold=25).say(HIT)
    play.say("1", "3", "take", "5")
    assert (play.tag("Drilled"), len(play.allies)) == (7, 1)
    play.say("/abandon", "yes", "/shenk")
    assert (play.tag("Drilled"), play.allies) == (0, [])


def test_wise_counsel_answers_one_question_from_the_hidden_truth():
    play = bought("counsel")
    assert "for when there is a case" in play.refused("/use counsel")
    on_next_case(play).say("/use counsel")
    who = next(fact for fact in facts(play.world, play.case.id) if fact.aspect == "who")
    assert who.text in play.say("who")
    assert cases.foe(play.world, play.case).short in who.text
    assert "none in hand" in play.refused("/use counsel")


def test_with_no_case_the_gm_answers_wise_counsel():
    play = facing(solo="off", gm="human").rig(favours={"counsel": 5})
    assert "It is the mayor." in play.say("/use counsel Who pays them?", "", "It is the mayor.")


def test_a_sanctuary_turns_the_foes_strike_away_once():
    play = on_next_case(bought("sanctuary")).put("threat", 9)
    with play.rigging() as world:
        world.get(type(play.case), play.case.id).moves = 1
    assert "Sanctuary is used up" in play.say("/shenk", "yes")
    assert (play.key, play.haunter.favours) == ("turn", {})


def test_a_sanctuary_is_a_way_out_of_a_scene_and_a_rest():
    play = on_next_case(bought("sanctuary")).put("Wounded", 12)
    play.say("/use sanctuary")
    assert (play.scene.outcome, play.tag("Wounded")) == ("left", 7)


@pytest.mark.parametrize(
    ("roll", "threshold", "harm", "opens"),
    [
        (4, 5, "", True),
        (4, 10, "", False),
        (5, 10, "", True),
        (9, 10, "Wounded", False),
        (10, 10, "Wounded", True),
    ],
)
def test_a_higher_roll_gives_greater_access(roll, threshold, harm, opens):
    play = facing(threshold=threshold, harm=harm).rig(favours={"access": roll})
    if opens:
        play.say("/use access")
        assert (play.scene.outcome, play.haunter.favours) == ("won", {})
    else:
        assert "Access (solo procedure)" in play.refused("/use access")


def test_transportation_wins_back_time():
    play = on_next_case(bought("transportation")).put("threat", 9)
    play.say("/use")
    assert (play.tag("threat"), play.haunter.favours) == (5, {})


def test_sanctuary_is_not_wasted_on_downtime():
    play = resting("sanctuary")
    play.say("/knack sanctuary", "5")
    assert "safe already" in play.refused("/use sanctuary")


def test_a_knack_is_asked_for_once_in_a_downtime():
    play = resting("henchmen")
    play.say("/knack henchmen", "5")
    assert "Asking again (ruling)" in play.refused("/knack henchmen")


def test_with_no_threat_to_feed_a_cost_in_downtime_follows_you():
    play = facing(solo="off").rig(knacks=["counsel"], xp=5, bond="affiliation")
    play.say(HIT, "9", "/downtime", "/knack counsel", "1", "4", "take")
    play.say("/shenk")
    assert play.tag("Unwanted Attention") == 4
