"""The abilities of the Canny, the Grotesque and the Savage."""

import pytest

from haunting import HIT, Haunting, facing, on_next_case, resting
from shenk import facts
from shenk_haunters.rulebook import TORMENTS
from shenk_haunters.solo import cases


@pytest.mark.parametrize(
    ("size", "sides", "urge"), [("minor", 6, 2), ("moderate", 10, 4), ("major", 16, 8)]
)
def test_a_spell_rolls_the_die_of_its_size_for_its_urge(size, sides, urge):
    play = facing("canny", 25)
    assert f"Illusion of Fire d{sides} " in play.say("I conjure a wall of flame", size)
    play.say("5")
    assert (play.haunter.urge, play.tag("progress")) == (urge, 6)


def test_a_trick_costs_one_urge_and_rolls_nothing():
    play = facing("canny")
    play.say("/cast", "trick")
    assert (play.key, play.haunter.urge, play.tag("progress")) == ("turn", 1, 1)


def test_a_spell_is_stepped_and_its_urge_is_paid_on_failure():
    play = facing("canny").put("Wounded", 5)
    assert "d10 ↓ Wounded-5 = d8" in play.say("/cast", "moderate")
    play.say("2", "1", "fail")
    assert (play.haunter.urge, play.tag("progress")) == (4, 1)


@pytest.mark.parametrize("words", ["/cast a wall of stone", "I cast a spell to destroy it"])
def test_magic_outside_the_keywords_is_refused(words):
    assert "has Illusion, Fire and Water, and not" in facing("canny").refused(words)


def test_the_sizes_warn_of_the_band_that_each_would_cross():
    play = facing("canny").rig(urge=7)
    play.say("/cast")
    assert [label.partition(". ")[2] for label in play.decision.options.values()] == [
        "Urge 7 → 8",
        "Urge 7 → 9",
        "Urge 7 → 11, where it shows",
        "Urge 7 → 15, where the Obsession takes over",
    ]


@pytest.mark.parametrize("torment", TORMENTS)
def test_a_grotesque_starts_every_scene_with_the_torment_at_five(torment):
    play, name = facing("grotesque").rig(abilities=[torment]), TORMENTS[torment].tag
    play.say("/shenk", "yes")
    play.stage()
    assert play.tag(name) == 5
    play.say("/roll I punch it", f"aim: Add to {name}", "6")
    assert play.tag(name) == 11
    play.say("/shenk", "yes")
    assert play.tag(name) == 5


@pytest.mark.parametrize(("answers", "urge"), [("5", 0), ("4 1 take", 1), ("4 1 fail", 1)])
def test_a_grotesque_gains_one_urge_for_a_cost_or_a_failure(answers, urge):
    play = facing("grotesque")
    assert "Deadly d10 ↑ Grotesque Body-5 = d12" in play.say(HIT)
    play.say(*answers.split())
    assert play.haunter.urge == urge


def free_turn():
    play = facing("grotesque", 25, players=2)
    play.say(HIT, "5", "/grant", "I examine it", "2", "5")
    return play


def test_a_grotesque_takes_half_of_a_free_turns_cost_rounded_up():
    play = free_turn()
    first, second = play.party
    play.say("take")
    assert (play.tag(f"{first.id}/harm/wounded"), play.tag(f"{second.id}/harm/wounded")) == (3, 0)
    assert (play.tag("progress"), play.party[0].urge) == (8, 0)
    assert play.decision.seat == second.id  # who still has a turn of their own


def test_an_ally_who_fails_on_a_free_turn_takes_the_whole_cost():
    play = free_turn()
    play.say("fail")
    assert [play.tag(f"{haunter.id}/harm/wounded") for haunter in play.party] == [0, 5]


def test_a_free_turn_needs_the_torment_and_comes_once():
    play = facing("grotesque", 25, players=2)
    play.say("I examine it", "5")
    assert "A free turn (book)" in play.refused("/grant")
    play = free_turn()
    play.say("take")
    assert "A free turn (book)" in play.refused("/grant")


def test_henchmen_can_take_the_free_turn():
    play = resting("henchmen", archetype="grotesque")
    play.say("/knack henchmen", "5")
    on_next_case(play, threshold=25).say(HIT, "5", "5", "/grant", "1", "12")
    assert (play.tag(f"{play.haunter.id}/harm/wounded"), len(play.allies)) == (6, 1)


def roused(**options):
    return facing("savage", 25, circumstances=["moon"], **options)


@pytest.mark.parametrize(("words", "urge"), [(HIT, 0), ("I pick the lock", 1)])
def test_a_savage_rerolls_once_and_it_stands(words, urge):
    play = roused()
    play.say(words, "4", "3", "reroll", "1")
    assert list(play.decision.options) == ["take", "fail"]
    play.say("take")
    assert (play.tag("progress"), play.tag("Wounded"), play.haunter.urge) == (2, 3, urge)


def test_a_reroll_that_succeeds_has_no_cost():
    play = roused()
    play.say(HIT, "1", "6", "", "7")
    assert (play.key, play.tag("progress"), play.tag("Wounded")) == ("turn", 8, 0)


def test_a_roll_that_the_player_set_up_can_be_rerolled_on_any_number():
    play = roused()
    play.say("/roll I punch it", "", "5", "reroll", "9")
    assert play.tag("progress") == 10


@pytest.mark.parametrize(("here", "words"), [([], HIT), (["moon"], "I call on my Bond")])
def test_there_is_no_reroll_elsewhere_or_for_the_bond(here, words):
    play = facing(circumstances=here)
    play.say(words, "1", "1")
    assert list(play.decision.options) == ["take", "fail"]


def test_a_stretched_trait_is_stepped_down_costs_two_and_has_no_reroll():
    play = roused().rig(urge=1)
    assert "Stretching (book)" in play.refused("/stretch unseen")
    assert "Deadly d10 ↓ = d8" in play.say("/stretch deadly")
    play.say("2", "1")
    assert list(play.decision.options) == ["take", "fail"]
    play.say("take")
    assert play.haunter.urge == 3


@pytest.mark.parametrize("truth", cases.QUESTIONS)
def test_a_savages_question_gets_the_truth_that_was_fixed_at_the_start(truth):
    play = roused().rig(urge=1)
    hidden = next(fact.text for fact in facts(play.world, play.case.id) if fact.aspect == truth)
    assert hidden in play.say(f"/sense {cases.QUESTIONS[truth]}")
    assert (list(cases.known(play.world, play.case)), play.haunter.urge) == ([truth], 2)
    assert "One question (solo procedure)" in play.refused("/sense")


def test_the_player_can_say_that_a_circumstance_is_here():
    play = facing().rig(urge=1)
    assert "City streets and The moon" in play.refused("/stretch")
    play.say("/heighten", "moon", "/stretch")
    assert play.key == "trait"


def test_the_gm_brings_a_savages_circumstances_into_some_scenes():
    shown = [Haunting(seed, archetype="savage").events for seed in range(20)]
    assert 4 < sum("Savage abilities apply" in str(list(map(str, one))) for one in shown) < 18


def test_a_free_turn_makes_no_opening_of_its_own():
    play = facing("grotesque", 25, players=2)
    play.say(HIT, "5", "/grant", HIT, "5")
    assert "A free turn (book)" in play.refused("/grant")


def test_a_tag_named_after_a_torment_makes_no_opening():
    play = facing("savage", 25, players=2).put("Grotesque Body", 5, "advantage")
    play.say(HIT, "5")
    assert "A free turn (book)" in play.refused("/grant")


def test_a_grotesque_is_told_when_the_next_cost_would_cross_a_band():
    play = facing("grotesque", 25).rig(urge=13).put("Wounded", 3)
    assert "One more cost" in play.say(HIT, "1", "1", "take")
    preview = play.decision.preview(play.decision.read(HIT))
    assert "could Take you Out and means Urge 14 → 15" in preview


def test_a_spell_that_is_set_up_with_roll_can_be_split():
    play = facing("canny", 25).put("Wounded", 4)
    play.say("/roll I cast an illusion of fire", "", "major", "14")
    play.campaign.answer({"tag": "Take from Wounded-4", "points": 4})
    assert (play.tag("Wounded"), play.tag("progress"), play.haunter.urge) == (0, 11, 8)
