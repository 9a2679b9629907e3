"""Odds under house rules: exact, by icepool's reckoning, or refused."""

import json
from collections import Counter
from fractions import Fraction
from operator import itemgetter

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit import fits, shenk
from shenk import Die, Pool, chances
from shenk.testing import Play

ADVANTAGE = """
@hookimpl
def shenk_pool(pool):
    return replace(pool, count=2, keep=1) if pool.name == "trait" else None
"""


def plain(sides):
    return Die(f"d{sides}", {n: {"points": n} for n in range(1, sides + 1)})


def exact(die):
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items()}


def odds(*arguments):
    printed = json.loads(shenk("odds", *arguments, "--json").stdout)
    return [Fraction(chance) for chance in printed.values()]


@given(st.integers(2, 8), st.integers(1, 5), st.integers(-5, 5), st.integers(0, 3))
def test_kept_and_exploding_dice_agree_with_icepool(sides, count, keep, times):
    pool = Pool(count, plain(sides).exploding(on=sides, times=times), keep=keep)
    theirs, kept = icepool.d(sides).explode(depth=times).pool(count), min(count, abs(keep) or count)
    expected = (theirs.highest(kept) if keep > 0 else theirs.lowest(kept)).sum()
    assert chances(pool, score=itemgetter("points")) == exact(expected)


def test_the_dice_fall_as_their_odds_say():
    pool = Pool(3, plain(4).exploding(on=4, times=2), keep=-2)
    table = Play("freeform").world
    table._host.answer = lambda decision, table: decision.suggestion
    seen = Counter(table.roll("any", pool, "")["points"] for _ in range(5000))
    assert fits(seen, chances(pool, score=itemgetter("points")))


def test_a_contest_with_exploding_twelves():
    def succeeds(faces, times=3):
        more = succeeds(faces, times - 1) if times else 0
        return icepool.Die([1 + more if face == 12 else int(face >= 7) for face in faces])

    d12, love = succeeds(range(1, 13)), succeeds(range(7, 13))
    margin = 3 @ d12 + love - 4 @ d12
    expected = [exact(margin.map(lambda n: (n < 0) - (n > 0)))[sign] for sign in (-1, 0, 1)]
    assert (
        odds("rats", "--dice", 3, "--love", 1, "--gm", 4, "--with", "exploding-twelves") == expected
    )


def test_a_haunters_die_under_a_rule_and_a_dial(write):
    best = icepool.d12.highest(2)
    expected = exact(best.map(lambda n: (n >= 7) + (n >= 10)))
    got = odds("haunters", "--die", "d12", "--with", write(ADVANTAGE), "--set", "success_on=7")
    assert got == [expected[band] for band in range(3)]


def test_a_rule_that_leaves_the_dice_alone_leaves_the_odds():
    assert odds("haunters", "--die", "d8", "--with", "doom-clock") == odds(
        "haunters", "--die", "d8"
    )


def test_play_shows_the_odds_under_the_rule(write):
    play = Play("haunters", [write(ADVANTAGE)], answers={"accept": "no"})
    assert "d8  25%  75%  0%" in play.say("/odds d8")
    play = Play("rats", options={"succeeds_on": 12})
    play.until("bid")
    one, gm = Fraction(1, 12), int(play.decision.prompt.split()[3].strip("."))
    assert play.decision.foresee({"ability": 1}).startswith(
        f"win {float(one * (1 - one) ** gm):.0%}"
    )


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def shenk_pool(world): world.one(Spotlight)", "depends on the campaign"),
        ("def shenk_dial(world): world.all(Fact)", "depends on the campaign"),
        ("def shenk_amend(game): return game.plus(moves=[Move('resolve', print)])", "replaces"),
    ],
)
def test_odds_that_cannot_be_exact_are_not_given(write, source, reason):
    rule = write(f"@hookimpl\n{source}")
    result = shenk("odds", "rats", "--dice", 2, "--gm", 2, "--with", rule, "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot be exact: mine" in result.stderr
    assert reason in result.stderr


def test_under_a_rule_that_acts_after_the_roll_the_odds_are_of_the_first_fall(write):
    asked = ("odds", "rats", "--dice", 2, "--gm", 2, "--json")
    result = shenk(*asked, "--with", write("@hookimpl\ndef shenk_roll(roll): return roll"))
    assert (result.returncode, result.stdout) == (0, shenk(*asked).stdout)
    assert "as they first fall, which mine may then change" in result.stderr


def test_a_bonus_counts_in_the_odds_and_in_play(write):
    source = """
    @hookimpl
    def shenk_pool(pool):
        bonus = {"trait": {"points": 1}, "ability": {"succeed": 1}}.get(pool.name)
        return bonus and pool.plus(**bonus)
    """
    rule = write(source)
    result = shenk("odds", "rats", "--dice", 1, "--gm", 1, "--with", rule, "--json")
    assert json.loads(result.stdout) == {"win": "3/4", "tie": "1/4", "lose": "0"}
    play = Play("haunters", [rule], dice={"trait": [4]}, answers={"accept": "no"})
    assert "Rolled 5, from 4 and +1: total success" in play.say("1")
    assert ", +1 points, by mine" in play.say("/why")
