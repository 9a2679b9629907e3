import pytest

from kit import Play, at_bid
from shenk import Illegal, Thread


@pytest.mark.parametrize("face", range(1, 13))
def test_the_contest_chart(face):
    change = {1: 1, 5: -1, 6: -1, 7: -1, 8: -1, 12: 1}.get(face, 0)
    play = at_bid("easy", challenge=20)
    shown = play.say("a1", str(face), f"{face} {face}")
    assert play.rat.pools["ability"] == 10 + change
    assert play.challenge == 20 + 2 * change
    assert ("1 succeeds" in shown) == (face >= 7)


def test_each_pool_keeps_its_own_gains_and_losses():
    play = at_bid(applies=["profession", "love"])
    play.say("a1 p2 l2", "12", "5 8", "7 9", "2 2 2")
    assert play.rat.pools == {"ability": 11, "profession": 8, "love": 3}


def test_a_love_die_cannot_fail():
    play = at_bid(applies=["love"])
    play.say("l1")
    with pytest.raises(Illegal, match="from 7 to 12"):
        play.say("6")
    assert set(play.decision.suggestion) <= set(range(7, 13))


def test_the_loser_gains_failures_from_every_round_plus_hatreds():
    play = at_bid(rat={"wrath": 1})
    play.say("a3", "2 3 9", "9 2 2")
    shown = play.say("a2", "4 9", "9 9 2")
    assert play.rat.wrath == 1 + 3 + 2
    assert "Wrath 1 → 6 (3 Failures, 2 hatreds)" in shown


@pytest.mark.parametrize(("before", "after"), [(5, 3), (1, 0)])
def test_the_winner_sheds_a_point_for_each_hatred(before, after):
    play = at_bid(rat={"wrath": before})
    play.say("a3", "2 3 9", "2 2 2")
    assert play.rat.wrath == after


def test_a_tie_at_zero_is_rebid_from_the_updated_pools():
    play = at_bid()
    play.say("a2", "5 6", "2 3 4")
    assert (play.key, play.decision.pools["ability"]) == ("bid", 8)


def test_dropping_out_is_a_loss_and_only_follows_a_tie():
    play = at_bid(hatreds=1)
    with pytest.raises(Illegal):
        play.say("drop")
    play.say("a2", "2 9", "9 2 2", "drop")
    play.until("turn")
    assert (play.scene.outcome, play.rat.wrath) == ("lost", 2)


def test_a_bid_is_at_least_one_and_at_most_the_pool():
    play = at_bid()
    for bid in ("0", "a11"):
        with pytest.raises(Illegal, match="10 Ability"):
            play.say(bid)


def test_by_the_book_only_pools_that_apply_can_be_bid():
    assert list(at_bid(solo="off").decision.pools) == ["ability"]
    assert list(at_bid(solo="off", applies=["love"]).decision.pools) == ["ability", "love"]


def test_a_solo_player_judges_what_applies():
    assert list(at_bid().decision.pools) == ["ability", "profession", "love"]


def test_with_no_dice_anywhere_the_gm_prevails():
    play = at_bid(solo="off", rat={"ability": 0}, challenge=0)
    play.until("turn")
    assert (play.scene.outcome, play.rat.wrath) == ("lost", 2)


def test_free_dice_keep_a_solo_contest_alive_and_cost_nothing():
    play = at_bid(rat={"ability": 0}, challenge=0)
    play.say("0", "12", "5 1")
    assert (play.rat.pools["ability"], play.challenge, play.key) == (0, 0, "narration")


def test_a_bid_that_risks_all_love_is_confirmed_and_can_end_the_rat():
    play = at_bid(applies=["love"], rat={"love": 1})
    play.say("l1")
    assert "33%" in play.decision.prompt
    play.say("no")
    assert play.key == "bid"
    play.say("l1", "yes", "8", "2 2 2", "I win, and it costs me everything")
    assert play.key == "fate"


@pytest.mark.parametrize(("mine", "theirs"), [("9 9", "9 2 2"), ("9 2", "9 9 2")])
def test_an_untied_contest_takes_two_answers(mine, theirs):
    play = at_bid()
    play.say("a2", mine, theirs)
    assert play.key == "narration"
    play.say("So it goes.")
    assert play.key == "turn"


@pytest.mark.parametrize(
    ("bid", "faces", "order"),
    [
        ("a2", "9 9", "gm me gm me gm gm"),  # the higher bid first, round and round; the result
        ("a3", "9 9 2", "me gm me gm gm gm"),  # on equal bids, the player
    ],
)
def test_narrating_each_succeed_follows_the_bids(bid, faces, order):
    play = at_bid(narrate_each="on")
    start = len(play.events)
    play.say(bid, faces, "9 9 9")
    play.until("turn")
    voices = {"narration": "gm", "player": "me"}
    assert " ".join(voices[e.kind] for e in play.events[start:] if e.kind in voices) == order


def test_three_sides_and_only_the_tied_go_on():
    play = at_bid(players=2, solo="off")
    me, other = play.rats
    play.say("amend", f"against: {other.name}; hatreds: 1, 6")
    assert play.decision.seat == me.id
    play.say("a2", "a3", "9 9", "9 9 2", "9 2 2")
    assert "GM" not in play.decision.prompt
    play.say("a1", "a1", "2", "9")
    play.until("turn")
    assert [rat.wrath for rat in play.rats] == [2, 0]


def test_between_rats_with_no_dice_nobody_prevails():
    play = Play(players=2, solo="off")
    for rat in play.rats:
        play.rig(rat.id, ability=0, profession=0)
    shown = play.say(f"/murder {play.rats[1].short}") + play.until("turn")
    assert all(f"{rat.short} loses" in shown for rat in play.rats)
    assert not any(rat.fate for rat in play.rats)


def test_stakes_can_be_amended_or_waved_off():
    play = at_bid()
    shown = play.say("amend", "difficulty: easy; win: the door opens")
    assert "Win  The door opens." in shown
    assert "GM bids 2" in play.decision.prompt
    before = play.challenge
    play.say("no")
    assert (play.key, play.scene.outcome, play.challenge) == ("turn", "", before)


def test_a_loss_leaves_a_fact_and_a_thread():
    play = at_bid()
    play.say("a1", "2", "9 9 9")
    fact = play.fact(play.scene.hatreds[0], "lost")
    assert [(thread.text, thread.open) for thread in play.world.all(Thread)] == [(fact.text, True)]


def test_why_gives_the_arithmetic_and_each_rules_source():
    play = at_bid(rat={"ability": 0})
    play.say("0", "2", "9 9 9")
    shown = play.say("/why")
    for part in ("1 Failure, 2 hatreds, makes 3", "(book)", "(ruling)", "(solo procedure)"):
        assert part in shown


@pytest.mark.parametrize(
    ("prose", "key"),
    [
        ("I look around", "turn"),
        ("Is the door locked?", "turn"),
        ("I steal the key", "bid"),
        ("I look for a chance to steal the key", "meaning"),
        ("I do not attack Noakes. I just wait", "turn"),
        ("/contest I look around", "bid"),
        ("I go back to 2015 and lock the door", "intent"),
    ],
)
def test_the_table_gm_reads_what_it_can_from_prose(prose, key):
    play = Play()
    play.say(prose)
    assert play.key == key


def test_a_human_gm_has_the_last_word_on_amended_stakes():
    play = Play(gm="human", solo="off")
    play.until("bid")
    play.say("amend", "applies: love")
    assert (play.key, play.decision.seat) == ("stakes", "gm")
    play.say("applies: none")
    play.until("bid")
    assert list(play.decision.pools) == ["ability"]


def test_violence_brings_its_own_stakes():
    play = Play()
    usual = play.say("", "no")
    assert play.say("I punch the nearest one").splitlines()[2] != usual.splitlines()[2]
