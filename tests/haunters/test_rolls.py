"""Rolls, steps, Tags and costs."""

import json
from fractions import Fraction

import icepool
import pytest

from haunting import HIT, Haunting, facing
from kit import shenk
from shenk import Illegal, World
from shenk_haunters.rules import dice


def test_an_ordinary_roll_takes_one_answer_and_a_cost_takes_two():
    counts = set()
    for seed in range(12):
        play = facing(seed=seed, threshold=25, auto_dice=True)
        cost = "The cost:" in play.say(HIT)
        assert play.key == ("outcome" if cost else "turn")
        if cost:
            play.say("")
            assert play.key == "turn"
        counts.add(cost)
    assert counts == {True, False}


@pytest.mark.parametrize(("face", "verdict"), [(4, "success at a cost"), (5, "total success")])
def test_five_is_a_total_success_and_the_whole_roll_goes_on_the_tag(face, verdict):
    play = facing()
    assert "Deadly d10 · no cost 60% · at risk: Wounded" in play.say(HIT)
    assert f"Rolled {face}: {verdict}. Cornered-1 → {face + 1} of 10." in play.say(str(face))


@pytest.mark.parametrize(
    ("words", "working"),
    [
        ("I punch the ghoul", "Deadly d10"),
        ("I examine its wounds", "All-Knowing d8"),
        ("I pick the lock", " d8"),
        ("I sneak behind it", "No Trait d4"),
        ("I sneak behind it, using my Bond", "Bond d8"),
    ],
)
def test_prose_finds_the_relevant_trait_or_falls_back_on_a_d4(words, working):
    play = facing()
    assert working in play.decision.foresee(play.decision.read(words))
    assert working in play.say(words) + (play.say("") if play.key == "relevant" else "")


def test_a_question_or_a_look_is_no_roll():
    play = facing()
    for words in ("What does it smell of?", "Is it alone?", "I look around"):
        assert "d10" not in play.say(words)
        assert (play.key, play.tag("progress")) == ("turn", 1)


@pytest.mark.parametrize(("threshold", "sides"), [(5, 4), (10, 6), (15, 8), (25, 12)])
def test_in_danger_a_cost_is_the_foes_die(threshold, sides):
    play = facing(threshold=threshold)
    play.say(HIT, "2")
    assert play.decision.pool.die.name == f"d{sides}"
    assert "The cost: Wounded-3." in play.say("3")
    play.say("take")
    assert (play.tag("Wounded"), play.tag("progress"), play.haunter.xp) == (3, 3, 0)


def test_out_of_danger_a_cost_feeds_the_threat_and_then_a_scene_tag():
    play = facing(harm="", threshold=25).put("Fog", 2, "hindrance")
    play.say(HIT, "1", "take")
    assert play.tag("threat") == 3
    human = facing(harm="", gm="human")
    human.say(HIT, "", "1", "kind: complication; tag: Alarm", "3", "take")
    assert (human.tag("Alarm"), human.tag("threat")) == (3, 1)


def test_without_foe_dice_the_gm_names_the_cost():
    play = facing(foe_dice="off")
    assert "The cost: Wounded-3." in play.say(HIT, "2")


@pytest.mark.parametrize(("options", "xp"), [({}, 1), ({"failure_once": "off"}, 2)])
def test_failure_counts_as_zero_pays_the_cost_and_earns_xp(options, xp):
    play = facing(**options)
    play.say(HIT, "4", "2", "fail", "I punch it", "4", "1", "fail")
    assert (play.tag("progress"), play.tag("Wounded"), play.haunter.xp) == (1, 3, xp)


def test_failure_is_not_offered_on_a_total_success():
    play = facing()
    play.say(HIT, "5")
    assert play.key == "turn"


@pytest.mark.parametrize(
    ("helpful", "harmful", "sides"),
    [
        ([4], [4], 10),
        ([5], [], 12),
        ([9], [], 12),
        ([10], [], 16),
        ([], [5], 8),
        ([], [10], 6),
        ([5, 6], [], 12),
        ([], [5, 6, 10], 6),
        ([10, 5], [6], 12),
    ],
)
def test_the_best_and_the_worst_tag_step_the_die(helpful, harmful, sides):
    play = facing()
    for kind, strengths in (("advantage", helpful), ("harm", harmful)):
        for number, strength in enumerate(strengths):
            play.put(f"{kind} {number}", strength, kind)
    play.say(HIT)
    assert play.decision.pool.die.name == f"d{sides}"


@pytest.mark.parametrize(("most", "sides"), [(2, 16), (4, 20)])
def test_steps_come_to_two_at_most(most, sides):
    play = facing(most_steps=most).put("Edge", 10, "advantage")
    shown = play.say("/roll I punch it", "step: 2")
    assert play.decision.pool.die.name == f"d{sides}"
    assert ("(the limit is ↑2) = d16" in shown) == (most == 2)


def test_the_ladder_runs_from_d4_to_d20():
    assert [dice.step(10, n) for n in range(-4, 5)] == [4, 4, 6, 8, 10, 12, 16, 20, 20]


def test_the_player_can_say_which_tags_are_relevant():
    play = facing().put("Wounded", 6)
    assert "Deadly d10 · no cost" in play.say("/roll I punch it", "tags: none")


def test_urge_steps_nothing():
    assert "Deadly d10 · no cost" in facing().rig(urge=9).say(HIT)


@pytest.mark.parametrize(("face", "strength"), [(5, 1), (9, 1), (10, 5)])
def test_a_new_tag_starts_at_one_or_at_five(face, strength):
    play = facing()
    play.say("I build a barricade across the door", str(face))
    assert (play.tag("Barricade"), play.tag("progress")) == (strength, 1)


def test_a_helpful_tag_is_added_to_and_stops_at_the_threshold():
    play = facing()
    play.say("/tag High Ground", "10", "/tag high ground", "7")
    assert play.tag("High Ground") == 12
    play.say("I strengthen the High Ground", "9")
    assert play.tag("High Ground") == 15
    assert play.scene.open


def test_a_roll_comes_off_a_tag_which_goes_at_zero():
    play = facing().put("Smoke", 7, "hindrance")
    assert "Smoke-7 → 2" in play.say("/tag smoke", "5")
    assert "Smoke-2 → gone" in play.say("I get rid of the smoke with my Deadly wings", "6")
    assert "Smoke" not in play.say("/tags")


def test_mending_is_once_a_scene():
    play = facing().put("Wounded", 9)
    play.say("I bandage myself, All-Knowing as I am", "6")
    assert play.tag("Wounded") == 3
    assert "Mending (solo procedure)" in play.refused("I patch myself up")


def test_a_ten_may_be_split_and_a_nine_may_not():
    play = facing(threshold=25).put("Wounded", 4)
    play.say("/roll I punch it", "", "9")
    assert (play.key, play.tag("progress")) == ("turn", 10)
    play.say("/roll I punch it", "", "10")
    assert "Splitting (ruling)" in play.refused("points: 10")
    play.say("tag: Take from Wounded; points: 3")
    assert (play.tag("progress"), play.tag("Wounded")) == (17, 1)


@pytest.mark.parametrize(("face", "goal"), [(9, 6), (10, 12)])
def test_what_an_obstacle_does_not_need_of_a_ten_goes_to_the_goal(face, goal):
    play = facing(threshold=5)
    play.say(HIT, str(face))
    assert (play.scene.outcome, play.tag("goal")) == ("won", goal)


def test_an_obstacle_is_taken_out_at_its_threshold_and_not_before():
    play = facing()
    play.say(HIT, "8")
    assert play.scene.open
    assert "It is over." in play.say("I punch it", "1", "1", "take")


def test_harmful_tags_are_not_summed():
    play = facing().put("Shaken", 14).put("Wounded", 12)
    play.say(HIT, "1", "2", "take")
    assert play.scene.present == [play.haunter.id]


def test_a_haunter_is_warned_taken_out_and_comes_round():
    play = facing().put("Wounded", 12)
    assert "a cost could Take you Out" in play.decision.foresee(play.decision.read(HIT))
    assert "Wounded-12 → 15 and Taken Out" in play.say(HIT, "1", "3")
    play.say("take")
    assert (play.key, play.decision.suggestion) == ("death", "no")
    assert "It gets away." in play.say("")
    assert "Taken Out (ruling)" in play.refused("/craft")
    play.say("/shenk")
    assert (play.tag("Wounded"), play.haunter.fate) == (10, "")


def test_death_is_by_consent_and_another_haunter_can_carry_on():
    play = facing().put("Wounded", 14)
    play.say(HIT, "1", "1", "take", "yes")
    assert (play.haunter.fate, play.key) == ("death", "again")
    play.say("yes", "quick")
    play.until("turn")
    assert play.decision.seat == play.party[1].id
    assert not play.case.outcome


def test_the_threshold_is_an_option():
    play = Haunting(threshold=10).stage().put("Wounded", 9)
    play.say("I punch it", "1", "1", "take")
    assert play.key == "death"


def test_scene_tags_end_with_the_scene_and_harm_does_not():
    play = facing().put("Smoke", 7, "hindrance").put("Wounded", 3)
    play.say("/tag Cover", "5", "/shenk", "yes")
    assert (play.tag("Smoke"), play.tag("Cover"), play.tag("Wounded")) == (0, 0, 3)


def test_undoing_and_rolling_another_way_gives_the_same_die():
    play = facing(auto_dice=True, threshold=25)
    rolled = next(line for line in play.say(HIT).split("\n") if line.startswith("Rolled"))
    play.say("/undo")
    assert rolled.partition(".")[0] in play.say("/roll I punch it", "")


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("I use Unseen", "Monstrous Traits (book)"),
        ("I reduce my Urge", "Urge (book)"),
        ("/tag Urge", "Urge (book)"),
        ("/cast fire", "Keywords (book)"),
        ("/grant", "A free turn (book)"),
        ("/sense", "Circumstances (book)"),
        ("/craft", "Crafting (book)"),
        ("/knack", "Knacks (book)"),
        ("/downtime", "Downtime (ruling)"),
        ("/use counsel", "Favours (solo procedure)"),
        ("/aid", "Helping (book)"),
        ("/indulge", "Temptation (solo procedure)"),
        ("/complication", "Taking Complications (book)"),
        ("/shenk showdown", "The showdown (solo procedure)"),
    ],
)
def test_an_illegal_action_is_refused_with_its_rule(line, rule):
    assert rule in facing().refused(line)


def test_why_gives_the_working_and_whose_rules_they_are():
    play = facing().put("Wounded", 6)
    play.say(HIT, "3", "2", "take")
    why = play.say("/why")
    for part in ("Deadly d10 ↓ Wounded-6 = d8", "The roll (book)", "Steps (ruling)", "d6 shows 2"):
        assert part in why


@pytest.mark.parametrize("sides", dice.LADDER)
def test_the_odds_agree_with_icepool(sides):
    die = icepool.d(sides)
    cost, strong = die.probability("<=", 4), die.probability(">=", 10)
    assert dice.odds(World({}), sides, "") == {
        "cost": cost,
        "clean": 1 - cost - strong,
        "strong": strong,
    }


def test_odds_on_the_command_line():
    exact = json.loads(shenk("odds", "haunters", "--die", "d12", "--json").stdout)
    assert exact == {"cost": "1/3", "clean": "5/12", "strong": "1/4"}
    stepped = json.loads(shenk("odds", "haunters", "--die", "D16", "--steps", 3, "--json").stdout)
    assert Fraction(stepped["strong"]) == Fraction(11, 20)
    refused = shenk("odds", "haunters", "--die", "d7")
    assert (refused.returncode, "d4, d6, d8" in refused.stderr) == (1, True)


def test_a_cost_never_takes_back_what_the_roll_mended():
    play = facing().put("Wounded", 4)
    play.say("I patch myself up", "3", "6", "take")
    assert (play.tag("Wounded"), play.tag("Shaken")) == (1, 6)


def test_a_human_gm_cannot_put_the_cost_on_the_tag_that_is_lowered():
    play = facing(gm="human").put("Wounded", 4)
    play.say("I patch myself up")
    play.campaign.answer(play.decision.suggestion)
    play.say("3")
    with pytest.raises(Illegal, match="Costs and success"):
        play.campaign.answer({"kind": "harm", "tag": "wounded"})


def test_part_of_a_ten_can_mend_but_counts_as_the_roll_against_harm():
    play = facing(threshold=25).put("Wounded", 4).put("High Ground", 1, "advantage")
    play.say(f"/roll {HIT}")
    play.campaign.answer(play.decision.suggestion)
    play.say("10")
    play.campaign.answer({"tag": "Take from Wounded-4", "points": 3})
    assert (play.tag("Wounded"), play.tag("progress")) == (1, 8)
    assert "Mending" in play.refused("I patch myself up")
    play.say(f"/roll {HIT}")
    play.campaign.answer(play.decision.suggestion)
    play.say("10")
    with pytest.raises(Illegal):
        play.campaign.answer({"tag": "Take from Wounded-1", "points": 1})


def test_a_tag_of_your_own_called_wounded_is_not_your_wounds():
    play = facing().put("Wounded", 1, "advantage")
    play.say(HIT, "1", "3", "take")
    assert play.tag(f"{play.haunter.id}/harm/wounded") == 3
    assert play.tag(f"{play.haunter.id}/help/wounded") == 1


def test_help_given_at_the_end_of_a_round_costs_only_that_turn():
    play = facing(threshold=25, players=2)
    first, second = play.party
    play.say(HIT, "5", "/aid")
    assert play.decision.seat == first.id
    assert "helping" in play.say(HIT)
    play.say("5")
    assert play.decision.seat == second.id


def test_a_roll_that_the_player_was_not_shown_is_put_to_them():
    play = facing(gm="human")
    play.say("I punch it", "trait: bond")
    assert "Bond d8" in play.decision.prompt
    assert "Deadly d10" in play.say("instead")


def test_a_tag_helps_or_hinders_as_the_story_has_it():
    play = facing().put("Room Ablaze", 6, "advantage").put("Fog", 6, "hindrance")
    assert "Deadly d10 ↓ Room Ablaze-6 = d8" in play.say("/roll", "tags: room; against: room")
    assert "Deadly d10 ↑ Fog-6 = d12" in play.say("8", "/roll", "tags: fog; against: none")


def test_a_helpful_tag_can_be_cut_and_a_hindering_one_raised():
    play = facing().put("Cover", 9, "advantage").put("Smoke", 2, "hindrance")
    play.say("I get rid of the cover, Deadly as I am", "5", "I thicken the smoke, Deadly", "6")
    assert (play.tag("Cover"), play.tag("Smoke")) == (4, 8)


def test_the_gm_may_put_a_cost_on_an_ally_but_a_failure_is_the_rollers_own():
    for answer, hurt in (("take", [0, 3]), ("fail", [3, 0])):
        play = facing(gm="human", players=2)
        play.say(HIT, "", "1", f"on: {play.party[1].id}", "3", answer, "")
        assert [play.tag(f"{one.id}/harm/wounded") for one in play.party] == hurt


def at_a_terminal(*lines, more=()):
    """The first idea, a 2 on its die and a 3 for its cost, and then these lines."""
    arguments = ["new", "haunters", "--quick", "--seed", 3, "--set", "archetype=canny", *more]
    return shenk(*arguments, "--dice", "ask", input="\n".join(["1", "2", "3", *lines, ""])).stdout


def test_at_a_terminal_a_cost_is_not_asked_about_and_failing_is_one_word_away():
    taken = at_a_terminal("/sheet")
    assert "Do you take it" not in taken
    assert "You may say fail" in taken
    assert "XP: 0" in taken.rpartition("/sheet")[2]
    failed = at_a_terminal("Fail.", "/sheet").rpartition("Fail.")[2]
    assert all(words in failed for words in ("counts as zero", "XP: 1", "Cursed-3", "Settled-1"))


def test_a_house_rule_that_changes_the_outcome_question_has_it_asked(tmp_path):
    (rule := tmp_path / "stubborn.py").write_text(
        "from shenk import hookimpl\n@hookimpl\ndef shenk_decision(decision):\n"
        "    return decision.drafted('fail') if decision.key == 'outcome' else None\n"
    )
    assert "Do you take it" in at_a_terminal(more=["--with", rule])
