"""Freeform, tested with the public kit alone."""

import re

import pytest

from shenk import Illegal, Person, Thread
from shenk.testing import Play, assert_conforms
from shenk_freeform import Clock


@pytest.mark.parametrize("how", [{}, {"quick": False}, {"gm": "human"}])
def test_it_conforms(how, steps):
    def clocks_have_room(play):
        assert play.key != "turn" or all(0 <= c.ticks < c.size for c in play.world.all(Clock))

    assert_conforms("freeform", invariant=clocks_have_room, seeds=range(5), steps=steps, **how)


def test_enter_goes_on_until_it_is_told_to_end():
    play = Play("freeform")
    shown = play.say(*[""] * 200)
    assert "Scene 101" in shown
    assert not re.search(r"\{[\w/]+\}", shown)
    play.say("/end We sail at dawn.", "yes")
    assert play.ending == "told"


def test_a_premise_of_your_own_brings_no_clock_or_thread_from_the_draft():
    play = Play("freeform", quick=False)
    assert "You are Ida, a spy. It is 1961." in play.say("", "Ida; a spy; It is 1961.")
    assert (play.world.all(Clock), play.world.all(Thread)) == ([], [])


def test_a_miss_ticks_only_threats_and_a_full_clock_comes_to_pass():
    play = Play("freeform", quick=False)
    play.say("", "Ida; a spy; It is 1961.", "/clock the tide turns 2", "yes", "/clock Trust", "no")
    assert "1 of 2" in play.say("/miss I bribe the porter")
    assert "“The tide turns” has filled" in play.say("/miss")
    assert [str(clock) for clock in play.world.all(Clock)] == ["Trust 0/6"]
    assert "3 of 6" in play.say("/tick 3")
    assert "0 of 6" in play.say("/tick tru -9")
    assert "“The tide turns” has filled" in play.say("/fact tide")


def test_a_clock_can_be_resized_and_taken_away():
    play = Play("freeform", quick=False, answers={"threat": "yes"})
    play.say("", "Ida; a spy; It is 1961.", "/clock Tide", "/tick 3")
    assert "3 of 8, a threat" in play.say("/clock tide 8")
    assert "“Tide” has filled" in play.say("/clock tide 2")
    play.say("/clock Tide", "/clock Tide 0")
    assert play.world.all(Clock) == []


@pytest.mark.parametrize(("face", "verdict"), [(1, "broken into"), (2, "altered"), (3, "as you")])
def test_a_scene_that_is_expected_is_rolled_for(face, verdict):
    play = Play("freeform", dice=[6, face])
    shown = play.say("/shenk the ferry", "/shenk the quay at night")
    assert f"The quay at night\nRolled {face}: it is {verdict}" in shown
    assert shown.endswith("as it begins?") == (face == 3)
    assert play.say("/why").count("Rolled") == 1


def test_replies_can_be_turned_off_and_a_roll_takes_a_label():
    play = Play("freeform", options={"replies": "off"})
    assert play.say("I knock.") == "I knock."
    assert play.say("/roll 2d6 + 1 to pick the lock").startswith("To pick the lock: 2d6")
    assert play.say("/roll d20 # 3rd try").startswith("3rd try: ")


def test_the_sheet_keeps_traits_cast_and_threads():
    play = Play("freeform")
    play.say("/trait Hit points: 12", "/trait wits 2", "/trait hit POINTS: -3", "/trait Wits:")
    play.say("/meet Ada Quill")
    play.say("/meet ada quill, a ferry clerk", "/thread who took the key?", "/thread 1")
    sheet = play.say("/sheet")
    assert "Hit points  9" in sheet
    assert "Wits" not in sheet
    assert "1  Who took the key?" in sheet
    assert play.world.all(Person)[0].role == "a ferry clerk"
    assert "Who took the key?" in play.say("/shenk", "/shenk")


@pytest.mark.parametrize(
    "line", ["/clock", "/clock x 0", "/tick what", "/trait", "/meet", "/thread 7"]
)
def test_a_command_that_makes_no_sense_is_refused(line):
    with pytest.raises(Illegal):
        Play("freeform").say(line)
