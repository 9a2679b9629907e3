import pytest

from kit import dice, ready
from shenk import Illegal, facts
from shenk_rats.state import Hatred


def targeted(faces="9 9 2 2 2", players=2):
    play = ready(players=players, solo="off")
    names = " and ".join(rat.short for rat in play.rats[1:])
    play.say("/change", f"2020, ruin {names}", faces)
    return play


def claimed(play):
    return [(fact.by, fact.text) for fact in facts(play.world) if fact.nailed]


@pytest.mark.parametrize("what", ["name", "love", "hatred", "nothing"])
def test_a_rat_is_a_target_through_their_name_love_or_hatred(what):
    play = ready(players=2, solo="off")
    play.rig(play.rats[1].id, loves="Biscuit", love_kind="person")
    other = play.rats[1]
    hatred = play.world.get(Hatred, other.hatreds[1]).name
    words = {"name": other.short, "love": "Biscuit", "hatred": hatred, "nothing": "a fence"}
    play.say("/change", f"2020, get rid of {words[what]}", "9 2 2 2 2")
    assert (play.key == "interfere") == (what != "nothing")


def test_the_target_rolls_up_to_their_hate_for_no_wrath_and_the_winner_claims():
    play = targeted()
    me, other = play.rats
    assert play.decision.seat == other.id
    with pytest.raises(Illegal, match="0 to 5"):
        play.say("6")
    play.say("3", "9 10 11")
    assert (play.decision.seat, play.decision.most) == (other.id, 3)
    play.say("Mine now")
    assert claimed(play) == [(other.id, "Mine now.")]
    assert [rat.wrath for rat in play.rats] == [me.wrath + 3, 0]
    assert play.decision.pool.count == 10  # and then the GM reshapes


def test_declining_leaves_the_change_alone():
    play = targeted()
    play.say("no")
    assert (play.key, play.decision.seat, play.decision.most) == ("claims", play.rat.id, 2)


def test_the_targets_love_is_at_risk_and_they_may_let_go():
    play = targeted()
    play.say("2", "5 6")
    assert "let go" in play.decision.options
    play.say("loss")
    assert play.rats[1].love == 2
    assert play.decision.seat == play.rat.id


def test_on_a_tie_both_reroll_with_love_at_risk_again():
    play = targeted()
    play.say("2", "9 9", "yes", "1", "7 2 2 2 2", "loss", "2")
    assert (play.rat.love, play.decision.seat, play.decision.most) == (3, play.rat.id, 1)


@pytest.mark.parametrize(("answers", "winner"), [(["no"], 1), (["yes", "0"], 0)])
def test_on_a_tie_either_may_drop_out(answers, winner):
    play = targeted()
    play.say("2", "9 9", *answers)
    assert (play.key, play.decision.seat) == ("claims", play.rats[winner].id)


def test_several_targets_may_all_interfere():
    play = targeted(players=3)
    play.say("1", "9", "4", dice(4, 9))
    assert (play.decision.seat, play.decision.most) == (play.rats[2].id, 4)


def test_a_rival_fights_back():
    play = ready()
    rival = play.rats[1]
    play.say("/change", f"2020, ruin {rival.short}", "9 2 2 2 2")
    assert play.key == f"{rival.id}-hate"


@pytest.mark.parametrize(("faces", "suggested"), [("2 2 2 2 2", 0), ("9 2 2 2 2", 3)])
def test_enter_interferes_only_when_there_is_something_to_stop(faces, suggested):
    assert targeted(faces).decision.suggestion == suggested


def test_a_claim_cannot_strike_at_a_rat_whom_the_intent_left_out():
    play = ready()
    play.say("/change", "2020, buy a newspaper", "9 2 2 2 2")
    with pytest.raises(Illegal, match="had no chance to Interfere"):
        play.say(f"{play.rats[1].short} is serving life")
