"""`shenk.testing`: its checks must be able to fail."""

import pytest

from kit import shenk
from shenk import Illegal, games
from shenk.testing import Play, assert_conforms, assert_pure

IMPURE = {
    "chance": "def shenk_after(table): table.say('result', str(random.random()))",
    "a global": "def shenk_after(table, seen=[]): seen.append(1); table.say('result', len(seen))",
    "the clock": "def shenk_after(table): table.say('result', __import__('time').time())",
}
UNSOUND = {
    "game.plus(views=[View('v', lambda world, text: 1 / 0, 'V')])": "ZeroDivisionError",
    "game.plus(moves=[Move('m', lambda table, text: text[3], 'M')])": "IndexError",
    "replace(game, status=lambda world: world.get(Fact, 'none'))": "KeyError",
    "replace(game, turn=lambda table: Turn('turn', '?', Step('none')))": "its own suggestion",
}


@pytest.mark.parametrize("source", IMPURE.values(), ids=IMPURE)
def test_an_impure_rule_is_caught(write, source):
    rule = write(f"@hookimpl\n{source}")
    with pytest.raises(AssertionError, match=r"In freeform with seed 0, it is not pure"):
        assert_pure("freeform", [rule])
    result = shenk("plugin", "check", rule, "--game", "freeform")
    assert (result.returncode, "not pure" in result.stderr) == (1, True)


def test_the_tables_own_chance_is_pure(write):
    rule = write("@hookimpl\ndef shenk_after(table): table.say('result', table.random.random())")
    assert_pure("freeform", [rule], seeds=[0])
    result = shenk("plugin", "check", rule, "--game", "freeform", "-n", 1)
    assert "mine passed in freeform" in result.stdout


@pytest.mark.slow
def test_a_rule_is_checked_in_every_game_unless_one_is_named(write):
    result = shenk("plugin", "check", write("@hookimpl\ndef shenk_pool(): ..."), "-n", 1)
    assert result.stdout.splitlines() == [f"mine passed in {game}." for game in games()]


@pytest.mark.parametrize("amended", UNSOUND)
def test_a_game_that_does_not_conform_is_caught(write, amended):
    rule = write(f"@hookimpl\ndef shenk_amend(game): return {amended}")
    with pytest.raises(AssertionError, match=UNSOUND[amended]):
        assert_conforms("freeform", [rule])


def test_a_broken_invariant_is_caught():
    def short(play):
        assert len(play.events) < 10, "too long"

    with pytest.raises(AssertionError, match="with seed 0, too long"):
        assert_conforms("freeform", invariant=short)


def test_fixed_dice_come_first_and_must_fit():
    play = Play("rats", dice=[12, 11, 2, 3, 4])
    play.until("bid")
    shown = play.say("a2")
    assert "11 12" in shown
    assert "2 3 4" in shown
    with pytest.raises(Illegal, match="A fixed 13"):
        Play("rats", dice=[13]).until()


def test_seats_are_scripted_by_key_or_by_seat():
    lines = {"reply": ["First.", "Second."], "gm": lambda decision: decision.key.title()}
    play = Play("freeform", answers=lines)
    said = [play.say(line).splitlines()[-1] for line in ("I knock.", "I wait.", "/twist")]
    assert said == ["First.", "Second.", "Twist"]


def test_waiting_for_a_question_that_never_comes_is_a_failure():
    with pytest.raises(AssertionError, match="ended before it came to bidd"):
        Play("rats", options={"hate": 3}).until("bidd")
