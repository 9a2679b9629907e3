import pytest

from kit import Play, ready
from shenk import Illegal, Spotlight, Thread, facts, mentioned
from shenk_rats.state import Hatred


def spotlights(play, scenes):
    order = []
    for _ in range(scenes):
        order.append([rat.id for rat in play.rats].index(play.world.one(Spotlight).focus))
        play.say("/shenk")
        while play.key != "turn":
            play.say("0" if play.key == "interfere" else "")
    return order


def test_the_shenk_cuts_to_each_rival_in_turn_every_fourth_scene():
    assert spotlights(Play(auto_dice=True), 9) == [0, 0, 0, 1, 0, 0, 0, 2, 0]


def test_the_shenk_goes_round_a_group_and_the_solo_procedures_turn_off():
    play = Play(players=3, solo="off").rig(ability=0)
    assert spotlights(play, 7) == [0, 1, 2, 0, 1, 2, 0]
    assert (len(play.rats), play.rat.pools["ability"]) == (3, 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_rival_has_an_aim_and_their_change_lands_on_the_player(seed):
    play = Play(seed)
    play.say("/shenk", "/shenk", "/shenk", "9 2 2")
    me, rival = play.rats[:2]
    assert (play.key, play.decision.seat) == ("interfere", me.id)
    assert rival.name in play.world.get(Thread, rival.id).text
    play.say("0")
    (claim,) = (fact for fact in facts(play.world) if fact.nailed)
    assert claim.by == rival.id
    assert claim.subject in (me.id, *me.hatreds)


@pytest.mark.parametrize(("answer", "ability"), [("yes", 5), ("no", 1)])
def test_a_new_game_session_restores_half(answer, ability):
    play = Play(rivals=0).rig(ability=1, profession=9, love=1)
    play.say(*["/shenk"] * 5, answer)
    assert play.rat.pools == {"ability": ability, "profession": 9, "love": 1}


def test_a_rival_who_is_gone_is_replaced():
    play = Play()
    before = play.challenge
    play.rig(play.rats[1].id, fate="hate").say("/shenk")
    assert [rat.rival and not rat.fate for rat in play.rats] == [False, False, True, True]
    assert play.challenge == before + 15


def test_enter_takes_the_natural_next_step():
    play = Play()
    assert play.decision.suggestion.move == "act"
    play.say("", "a1", "2")
    play.until("turn")
    assert play.decision.suggestion.move == "change"
    play.say("", "")
    assert play.decision.suggestion.move == "shenk"
    for wrath, move in [(6, "shenk"), (7, "change")]:
        play = ready()
        with play.rigging() as world:
            world.one(type(play.scene)).outcome = "lost"
        assert play.rig(wrath=wrath).decision.suggestion.move == move


def test_a_rule_is_taught_once():
    play = Play(auto_dice=True)
    play.until()
    taught = [event.text for event in play.events if event.kind == "rule"]
    assert len(taught) == len(set(taught)) > 10


def test_a_scene_always_shows_what_it_has_to_do_with_its_hatred():
    play = Play(rivals=0)
    for _ in range(30):
        shown = play.say("/shenk").partition("Hatreds in play")
        hatred = play.world.get(Hatred, play.scene.hatreds[0])
        is_quiet = not play.scene.obstacle and play.scene.love_at_stake
        assert is_quiet or mentioned(shown[0], [hatred]) or "is on the side of" in shown[2]


def test_somebody_remembered_as_dead_never_acts_again_and_is_no_free_elimination():
    play = Play(auto_dice=True, rivals=0)
    foe = play.world.get(Hatred, play.rat.hatreds[0])
    play.say(f"/remember {foe.name} is dead.")
    with pytest.raises(Illegal, match="must first be destroyed"):
        play.say("/eliminate")
    for _ in range(10):
        play.say("/shenk")
        play.until("turn")
        assert play.scene.foe != foe.name
