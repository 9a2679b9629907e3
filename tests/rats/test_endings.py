import pytest

from kit import Play, dice, ready
from shenk import Illegal, Person, facts
from shenk.core.table import Flow
from shenk_rats.rules import web
from shenk_rats.rules.endings import inheritable
from shenk_rats.state import Hatred, Link


def ending(play):
    play.until()
    return play.world.one(Flow).ending


def out_of_hate(ability=3):
    play = ready({"hate": 1, "ability": ability})
    play.say("/change", "2020, open a window", "5", "let go")
    play.until("final")
    play.say("")
    return play


def killing(**options):
    """The first Rat has murdered the second, by a Change."""
    play = ready(players=3, solo="off", **options)
    victim = play.rats[1].short
    play.say("/change", f"2020, visit {victim}", "9 2 2 2 2", "0", f"kill {victim}", "yes")
    return play


def third_rat_changes(play, claim="-"):
    play.until("turn")
    third = play.rats[2]
    play.rig(third.id, changed=True, wrath=20)
    play.say(f"/as {third.short}", "/change", "2021, open a window", "9 2 2 2 2", claim)
    play.until("turn")


def test_losing_love_ends_the_rat_once_the_change_is_done():
    play = ready({"love": 1})
    play.say("/change", "2020, open a window", "7 2 2 2 2", "loss")
    assert play.key == "claims"
    play.until("fate")
    assert list(play.decision.options) == ["foe", "madness"]
    assert ending(play) == "love"


def test_the_final_contest_is_all_ability_against_as_many_free_dice_with_no_gains():
    play = out_of_hate()
    challenge = play.challenge
    assert play.decision.pool.count == 3
    play.say("1 12 5")
    assert play.decision.pool.count == 3
    play.say("7 5 5")
    assert (play.decision.pool.count, play.challenge) == (2, challenge)  # a tie, so again
    play.say("2 2", "9 2")
    assert ending(play) == "hate"


def test_the_final_contest_is_at_least_one_die_each():
    assert out_of_hate(ability=0).decision.pool.count == 1


def test_the_winner_inherits_a_linked_hatred_of_another_rat_and_may_face_it_again():
    play = out_of_hate()
    last = play.rat.released[-1]
    play.say("9 9 9", "2 2 2")
    play.until("turn")
    (taken,) = play.rat.hatreds
    assert taken in web.neighbours(play.world, last)
    assert play.world.get(Hatred, taken).rat != play.rat.id
    play.say("/change", "2020, open a window", "5", "let go")
    play.until("final", "turn")
    assert play.key == "final"


def test_with_no_such_link_the_nearest_is_inherited():
    play = Play()
    first, second = play.rat.hatreds[:2]
    with play.rigging() as world:
        for link in world.all(Link):
            if first in link.ends and second not in link.ends:
                world.remove(link)
    play.rig(released=[first])
    expected = set(web.neighbours(play.world, second)) - set(play.rat.hatreds)
    assert set(inheritable(play.world, play.rat)) == expected


def test_an_ending_offers_a_new_rat_in_the_same_web_and_the_fallen_return_as_foes():
    play = ready({"love": 1})
    play.say("/change", "2020, open a window", "5 2 2 2 2", "loss")
    play.until("new-rat")
    before = play.challenge
    play.say("yes", "quick")
    new = play.rats[-1]
    assert (play.decision.seat, play.challenge) == (new.id, before + 25)
    foes = set()
    for _ in range(12):
        foes.add(play.scene.foe)
        play.say(f"/shenk {new.short}")
        play.until("turn")
    assert play.rat.name in foes


def test_a_murdered_rat_who_waits_comes_back_with_another_rats_change():
    play = killing()
    assert (play.key, play.decision.seat) == ("murdered", play.rats[1].id)
    play.say("wait")
    play.until("turn")
    assert play.rats[1].fate == "murder"
    third_rat_changes(play)
    assert play.rats[1].fate == ""


def test_a_murdered_rat_who_retires_comes_back_only_as_the_gms():
    play = killing()
    victim = play.rats[1]
    play.say("retire")
    third_rat_changes(play, f"save {victim.short}")
    assert play.rats[1].fate == "murder"
    assert victim.name in [person.name for person in play.world.all(Person)]


def test_only_a_target_can_be_murdered_by_a_change():
    play = ready()
    play.say("/change", "2020, open a window", "9 2 2 2 2")
    with pytest.raises(Illegal, match="chance to Interfere"):
        play.say(f"{play.rats[1].short} is dead")


def test_murder_by_mundane_means_is_a_contest():
    play = Play(players=2, solo="off")
    play.say(f"/murder {play.rats[1].short}", "a1", "a1", "9", "2", "It is quick.", "wait")
    assert (play.rats[1].fate, play.key) == ("murder", "turn")


def test_a_solo_player_murdered_by_a_rival_is_brought_back_by_the_next_cutaway():
    play = ready()
    rival = play.rats[1]
    play.rig(rival.id, grudge=play.rat.id).say("/shenk", "/shenk", "/shenk")
    play.say("9 9 9", "0", "wait")
    play.until("turn")
    assert (play.rat.fate, play.scene.rat) == ("", play.rat.id)


def test_suicide_is_off_by_default():
    play = ready()
    play.say("/change", "2020, open a window", "9 9 2 2 2")
    with pytest.raises(Illegal, match="Suicide is off"):
        play.say("suicide")


def test_suicide_takes_a_succeed_and_leaves_the_rest():
    play = ready(suicide="on")
    play.say("/change", "2020, open a window", "9 9 2 2 2", "suicide; The window is open")
    assert "The window is open." in play.say(dice(10, 2))
    assert ending(play) == "suicide"


def test_a_rat_may_retire():
    play = Play()
    play.say("/retire", "no")
    assert play.key == "turn"
    play.say("/retire", "yes")
    assert ending(play) == "retired"


def test_a_claim_kills_only_when_confirmed():
    play = ready(players=2, solo="off")
    other = play.rats[1].short
    play.say(
        "/change", f"2020, visit {other}", "9 2 2 2 2", "0", f"I dream that {other} dies", "no"
    )
    assert play.rats[1].fate == ""


def test_another_rats_hatred_cannot_be_destroyed_without_their_chance_to_interfere():
    play = ready()
    theirs = play.world.get(Hatred, play.rats[1].hatreds[0])
    play.say("/change", "2020, open a window", "9 2 2 2 2")
    with pytest.raises(Illegal, match="chance to Interfere"):
        play.say(f"kill {theirs.name}")


@pytest.mark.parametrize("act", ["kill myself", "kill {other}"])
def test_no_rat_dies_in_the_first_time(act):
    play = Play(suicide="on")
    play.say("/change")
    with pytest.raises(Illegal, match="First Time"):
        play.say("2020, " + act.format(other=play.rats[1].short))


def test_murder_in_prose_kills_and_its_reversal_leaves_no_trace():
    play = Play(players=2, solo="off")
    play.say(f"I strangle {play.rats[1].short}", "a1", "a1", "9", "2", "It is quick.", "wait")
    assert play.rats[1].fate == "murder"
    play.say("/change", "")
    present = play.say("/timeline 2")
    assert (play.rats[1].fate, "never died" in present, "is dead" in present) == ("", True, False)


def test_a_victim_with_nobody_left_to_wait_for_gets_an_epilogue():
    play = Play(players=2, solo="off")
    play.say(f"/murder {play.rats[1].short}", "a1", "a1", "9", "2", "", "wait", "/retire", "yes")
    play.say("", "no")
    assert (play.key, play.decision.seat) == ("epilogue", play.rats[1].id)


def test_a_hatred_that_is_beaten_or_destroyed_can_be_eliminated():
    play = Play()
    play.say("/change", "2021, buy a boat")
    play.until("turn")
    play.rig(wrath=20)
    with pytest.raises(Illegal, match="must first be"):
        play.say("/eliminate")
    foe = play.world.get(Hatred, play.rat.hatreds[0])
    play.say("/change", f"2020, kill {foe.name}", dice(5, 9))
    play.until("turn")
    play.say("/eliminate", "")
    assert (play.rat.hate, play.rat.released) == (4, [foe.id])
    play.say("/shenk", "", "a10", dice(10, 9))
    play.say(dice(play.decision.pool.count, 2))
    play.until("turn")
    play.say("/eliminate", "")
    assert play.rat.hate == 3


def test_what_goes_through_the_rats_mind_is_part_of_the_story():
    assert "Nothing, for once." in out_of_hate().say("/recap")


def test_a_hatred_destroyed_in_the_first_time_cannot_lower_hate():
    play = Play()
    foe = next(h for h in play.world.all(Hatred) if h.kind == "person" and h.rat == play.rat.id)
    play.say("/change", f"2020, kill {foe.name}")
    play.until("turn")
    with pytest.raises(Illegal, match="paid Change"):
        play.say("/eliminate")


def kill(play, rat):
    play.say(f"/murder {rat.short}")
    while play.key != "turn":
        faces = play.decision.kind == "dice"
        face = 9 if play.rat.short in play.decision.prompt else 2
        play.say(dice(len(play.decision.suggestion), face) if faces else "")


def test_winning_a_contest_over_something_else_eliminates_nothing():
    play = ready()
    kill(play, play.rats[1])
    with pytest.raises(Illegal, match="beaten in a contest"):
        play.say("/eliminate")


def test_rivals_whom_only_their_killer_could_bring_back_are_replaced():
    play = ready()
    for rival in play.rats[1:]:
        kill(play, rival)
    play.say("/shenk")
    assert [(rat.fate, rat.waiting) for rat in play.rats[1:]] == [
        *[("murder", False)] * 2,
        ("", False),
    ]


def test_a_murder_that_is_thought_better_of_is_not_nailed_down():
    play = ready(players=2, solo="off")
    victim = play.rats[1]
    play.say("/change", f"2020, kill {victim.short}")
    play.until(f"{play.rat.id}-hate")
    play.say("9 9 9 9 9")
    while play.key != "claims":
        play.say(dice(len(play.decision.suggestion), 2) if play.decision.kind == "dice" else "")
    play.say(f"{victim.short} is dead", "no", "I own a boat")
    play.until("turn")
    true = [fact.text for fact in facts(play.world)]
    assert "I own a boat." in true and f"{victim.short} is dead." not in true


def test_the_suggested_act_cannot_be_done_after_the_wrong_that_it_averts():
    play = Play()
    play.say("/change")
    with pytest.raises(Illegal, match="too late"):
        play.say("2026")


def test_the_gm_agrees_the_stakes_of_a_murder():
    play = ready(players=2, solo="off", gm="human")
    play.say(f"/murder {play.rats[1].short}")
    assert (play.key, play.decision.seat) == ("stakes", "gm")
