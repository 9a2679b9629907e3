"""The GM's half: cases, Arcs and parties."""

import json

import pytest

from haunting import HIT, Haunting, facing, resting
from kit import shenk
from shenk import Person, facts
from shenk_haunters.solo import cases


def knowing(*truths, goal=25):
    """After the first scene, with these truths in hand."""
    play = facing()
    play.say(HIT, "9")
    for truth in truths:
        play.rig(favours={"counsel": 5}).say("/use counsel", truth)
    return play.put("goal", goal)


def test_a_clue_gives_its_truth_and_five_on_the_goal_and_the_shenk_feeds_the_threat():
    play = facing()
    play.say(HIT, "9")
    assert (list(cases.known(play.world, play.case)), play.tag("goal")) == (["what"], 6)
    play.say("/shenk weakness")
    play.stage().say(HIT, "9")
    assert list(cases.known(play.world, play.case)) == ["what", "weakness"]
    assert (play.tag("goal"), play.tag("threat")) == (11, 3)


def test_a_lead_that_is_left_goes_cold():
    play = facing()
    play.say("/shenk why", "yes")
    play.stage().say("I leave", "yes")
    assert "The ways on are" in play.refused("/shenk why")


def test_the_truth_is_in_nothing_that_a_player_sees_until_it_is_found(tmp_path):
    play = Haunting(path=tmp_path / "case.jsonl")
    play.until("turn")
    play.say("/sheet", "/case", "/people", "/tags", "/recap")
    seen = [*map(str, play.events), json.dumps(play.decision.describe(), ensure_ascii=False)]
    shown = json.loads(shenk("show", tmp_path / "case.jsonl", "--json").stdout)
    seen.append(json.dumps(shown, ensure_ascii=False))
    play.log.close()
    truths = [fact.text for fact in facts(play.world, play.case.id)]
    assert len(truths) == 6
    assert [truth for truth in truths if truth[:40] in " ".join(seen)] == []
    assert shown["state"]["culprits"] == {}


def test_a_full_goal_gives_where_and_leaves_who_to_the_player_until_the_showdown():
    play = facing().put("goal", 20)
    play.say(HIT, "9")
    assert set(cases.known(play.world, play.case)) == {"what", "where"}
    assert "Who: " in play.say("/shenk showdown")
    assert play.key == "turn"


def test_the_foe_moves_at_each_third_of_the_threat():
    play = facing().put("threat", 3)
    assert play.plot.moves[0] in play.say("/shenk", "yes")
    play.stage().put("threat", 8)
    assert play.plot.moves[1] in play.say("/shenk", "yes")
    play.say("3")
    assert play.tag(play.plot.strike) == 3


@pytest.mark.parametrize("lines", [("/shenk", "yes"), (HIT, "1", "take")])
def test_a_full_threat_loses_the_case(lines):
    play = facing(harm="").put("threat", 13)
    assert play.plot.doom in play.say(*lines)
    assert (play.case.outcome, cases.unknown(play.world, play.case)) == ("lost", {})


def test_knowing_the_next_move_wins_back_time():
    play = facing().put("threat", 9).rig(favours={"counsel": 5})
    play.say("/use counsel", "next")
    assert play.tag("threat") == 5


def test_what_is_known_shapes_the_showdown():
    play = knowing("who", "where", "why", "weakness", goal=18).put("threat", 14)
    edge = play.plot.edge
    play.say("/shenk showdown")
    assert (play.key, play.tag("Loose Ends"), play.tag(edge) >= 5) == ("turn", 7, True)
    play.stage(15).say(HIT, "1")
    assert play.decision.pool.die.name == "d6"
    play.say("1", "take")
    play.put("progress", 14).say("I punch it", "5")
    assert "It weeps." in play.say("mercy")


@pytest.mark.parametrize("right", [True, False])
def test_a_wrong_guess_lets_the_foe_strike_first(right):
    play = knowing("where", goal=6)
    foe = cases.foe(play.world, play.case).id
    play.say("/shenk showdown")
    play.campaign.answer(next(id for id in play.decision.options if (id == foe) == right))
    assert play.key == ("turn" if right else "strike")


def test_beating_the_foe_wins_the_case_and_a_favour_for_the_next():
    play = knowing("who", "where")
    play.say("/shenk showdown")
    play.stage().say(HIT, "9")
    assert play.case.outcome == "won"
    play.say("/shenk")
    assert play.scene.kind == "downtime"
    title = play.case.title
    assert title in play.say("/shenk")
    assert (play.tag("goal"), play.case.title != title) == (6, True)


def test_being_taken_out_in_the_showdown_loses_and_leaving_does_not():
    play = knowing("who", "where")
    play.say("/shenk showdown")
    play.stage().say("/shenk showdown", "yes")
    assert (play.scene.kind, play.case.outcome) == ("showdown", "")
    play.stage().put("Wounded", 14).say(HIT, "1", "1", "take", "no")
    assert play.case.outcome == "lost"


def test_an_escaped_foe_comes_back_in_the_next_case():
    play = resting()
    foe = cases.foe(play.world, play.case)
    play.say("/shenk", "/shenk", "yes")
    assert foe.name in play.say("/shenk", "yes")
    assert play.scene.kind == "return"
    play.stage().say(HIT, "9")
    assert "at large" not in play.say("/people")


def test_the_same_case_can_come_round_again_with_new_people():
    play = facing(threat_growth=0)
    for _ in range(45):
        play.say("/abandon", "yes", "/shenk", "/shenk")
    names = [person.name for person in play.world.all(Person)]
    assert len(names) == len(set(names)) > 130


def test_each_arc_trigger_earns_two_xp_once_a_game_session():
    play = facing()
    play.say("/arc", "1, 2")
    assert play.haunter.xp == 4
    assert "Arcs (book)" in play.refused("/arc 1")
    play.say("/session", "/arc 1")
    assert play.haunter.xp == 6


def test_leaving_the_program_does_not_end_a_game_session(tmp_path):
    play = facing(path=tmp_path / "save.jsonl")
    play.say("/arc 2")
    play.log.close()
    play = Haunting(path=tmp_path / "save.jsonl")
    assert "Arcs (book)" in play.refused("/arc 2")
    play.say("/abandon", "yes", "/shenk")
    assert play.key == "session"
    play.log.close()


def test_the_arcs_triggers_or_a_moment_are_offered_at_the_end_of_a_scene():
    offers = set()
    for seed in range(8):
        play = facing(seed=seed)
        play.say(HIT, "9")
        idea = play.decision.describe()["ideas"][0]
        offers.add(moment := bool(idea["value"]["text"]))
        if moment:
            play.say("")
            assert play.haunter.xp == 2
        else:
            assert idea["preview"] == "; ".join(play.haunter.arc.triggers)
    assert offers == {True, False}


@pytest.mark.parametrize("then", ["again", "new", "epilogue"])
def test_a_concluded_arc_earns_six_and_offers_what_next(then):
    play = facing()
    title = play.haunter.arc.title
    play.say("/arc", "3", then)
    play.until(*["turn"] * (then != "epilogue"))
    assert play.haunter.xp == 6
    assert (play.haunter.arc.title == title) == (then != "new")
    assert (play.decision is None) == (then == "epilogue")


def test_a_party_acts_once_each_a_round_and_the_shenk_goes_round():
    play = facing(threshold=25, players=3, threat_growth=0)
    ids, seats, focus = [haunter.id for haunter in play.party], [], []
    play.say(f"/as {play.party[2].name}")
    for _ in range(4):
        seats.append(play.decision.seat)
        play.say("I punch it", "5")
    assert seats == [ids[2], ids[0], ids[1], ids[0]]
    assert "Rounds (solo procedure)" in play.refused(f"/as {play.haunter.name}")
    for _ in range(3):
        play.say("/shenk", "yes")
        focus.append(play.decision.seat)
    assert focus == [ids[1], ids[2], ids[0]]


@pytest.mark.parametrize(("move", "sides"), [("/aid", 12), ("/interfere", 8)])
def test_helping_or_interfering_takes_a_turn_and_steps_one_roll(move, sides):
    play = facing(threshold=25, players=2)
    play.say(move, "I punch it")
    assert play.decision.pool.die.name == f"d{sides}"
    play.say("5", "I punch it", "5", "I punch it")
    assert play.decision.pool.die.name == "d10"


def test_without_the_solo_procedures_a_human_gm_frames_each_scene():
    play = Haunting(solo="off", gm="human", players=2)
    play.say("obstacle: the golem; threshold: 25; progress: Cracked; tag: Dust; strength: 6")
    assert "In your way: the golem. Your rolls must bring Cracked from 1 to 25." in play.say(
        "A golem fills the door."
    )
    assert (play.tag("Dust"), play.tag("threat")) == (6, 0)
    assert "↓ Dust-6" in play.say("I hit it", "")


def test_leaving_the_showdown_gives_a_pause_and_going_back_takes_time():
    play = knowing("who", "where")
    play.say("/shenk showdown")
    scenes, threat = play.stage().case.scenes, play.tag("threat")
    play.say("/shenk", "yes")
    assert (play.key, play.case.scenes, play.tag("threat")) == ("turn", scenes, threat)
    play.say("/shenk showdown")
    assert (play.scene.open, play.tag("threat")) == (True, threat + 2)
    play.stage().put("threat", 13).say("/shenk", "yes")
    back = next(step for step in play.decision.ideas.values() if step.text == "showdown")
    assert "Too late" in play.decision.preview(back)
    play.say("/shenk showdown")
    assert play.case.outcome == "lost"


def test_a_first_scene_that_the_urge_cuts_short_can_be_played_again():
    play = facing("canny", 25).rig(urge=14)
    play.say("/cast", "minor", "5", "/shenk", "bond")
    play.stage().say(HIT, "9", "/shenk what")
    assert (play.scene.topic, play.scene.open) == ("what", True)


def test_an_arc_concludes_once_a_game_session():
    play = facing()
    play.say("/arc end", "", "again")
    assert "Concluding (ruling)" in play.refused("/arc end")
    play.say("/session", "/arc end", "", "again")
    assert play.haunter.xp == 12


def test_the_last_one_standing_can_retire():
    play = facing(threshold=25, players=2).put("Wounded", 14)
    play.say(HIT, "1", "1", "take", "no", "/retire", "yes")
    play.until("turn")
    assert (play.decision.seat, play.scene.open) == (play.haunter.id, False)


def test_headway_against_the_foe_stands_when_the_urge_breaks_the_showdown_off():
    play = knowing("who", "where").rig(urge=14)
    play.say("/shenk showdown")
    play.stage(25).say("/indulge", "yes", "8", "/shenk", "bond")
    play.stage().say(HIT, "9", "/shenk showdown")
    assert (play.scene.kind, play.tag("progress")) == ("showdown", 9)


def test_with_no_model_a_suspect_can_be_accused_and_clues_are_kept():
    play = knowing(goal=6)
    assert "It is over." in play.say("/case")
    foe = cases.foe(play.world, play.case)
    other = next(one for one in cases.suspects(play.world, play.case) if one.id != foe.id)
    assert "You are wrong" in play.say(f"I accuse {other.name}")
    assert "You are right" in play.say(f"I accuse {foe.short} of it all")
    assert (play.scene.kind, play.tag("threat")) == ("showdown", 4)
