"""Freeform, tested with the public kit alone."""

import re

import pytest

from shenk import Illegal, Person, Thread
from shenk.testing import Play, assert_conforms
from shenk_freeform import Clock


@pytest.mark.parametrize("how", [{}, {"quick": False}, {"gm": "human"}])
def test_it_conforms(how):
    def clocks_have_room(play):
        assert play.key != "turn" or all(0 <= c.ticks < c.size for c in play.world.all(Clock))

    assert_conforms("freeform", invariant=clocks_have_room, seeds=range(5), **how)


def test_enter_goes_on_until_it_is_told_to_end():
    play = Play("freeform")
    shown = play.say(*[""] * 200)
    assert "Scene 101" in shown
    assert not re.search(r"\{[\w/]+\}", shown)
    play.say("/end We sail at dawn.", "yes")
    assert play.ending == "told"


def test_a_premise_of_your_own_brings_no_clock_or_thread_from_the_draft():
    play = Play("freeform", quick=False)
    assert "You are Ida, a spy. It is 1961." in play.say("Ida; a spy; It is 1961.")
    assert (play.world.all(Clock), play.world.all(Thread)) == ([], [])


def test_a_miss_ticks_only_threats_and_a_full_clock_comes_to_pass():
    play = Play("freeform", quick=False)
    play.say("Ida; a spy; It is 1961.", "/clock the tide turns 2", "yes", "/clock Trust", "no")
    assert "1 of 2" in play.say("/miss I bribe the porter")
    assert "The tide turns." in play.say("/miss")
    assert [str(clock) for clock in play.world.all(Clock)] == ["Trust 0/6"]
    assert "3 of 6" in play.say("/tick 3")
    assert "0 of 6" in play.say("/tick tru -9")
    assert "come to pass: The tide turns" in play.say("/fact tide")


@pytest.mark.parametrize(("face", "longer"), [(1, True), (2, True), (3, False)])
def test_a_scene_that_is_expected_is_rolled_for(face, longer):
    play = Play("freeform", dice=[face])
    told = play.say("/shenk the quay at night").splitlines()[2]
    assert told.startswith("The quay at night.")
    assert (told != "The quay at night.") == longer
    assert f"The d6 shows {face}" in play.say("/why")


def test_the_sheet_keeps_traits_cast_and_threads():
    play = Play("freeform")
    play.say("/trait Hit points: 12", "/trait wits 2", "/trait hit POINTS: 9", "/trait Wits:")
    play.say("/meet Ada Quill, a ferry clerk", "/thread who took the key?", "/thread 1")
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
