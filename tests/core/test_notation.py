"""Dice notation, with icepool as the judge of its odds."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import d

from kit import fits, shenk
from shenk import Illegal, Notation

FUDGE = icepool.Die([-1, 0, 1])


@pytest.mark.parametrize(
    ("text", "odds"),
    [
        ("2d6+1", 2 @ d(6) + 1),
        ("D16", d(16)),
        ("d%", d(100)),
        ("d66", 10 * d(6) + d(6)),
        ("1d6;1d6", 10 * d(6) + d(6)),
        ("4dF", 4 @ FUDGE),
        ("4d6kh3", d(6).highest(4, 3)),
        ("2d20kl", d(20).lowest(2, 1)),
        ("4d6dl1", d(6).highest(4, 3)),
        ("4 D6 PL1", d(6).highest(4, 3)),
        ("3d6dh1", d(6).lowest(3, 2)),
        ("2d4!", 2 @ d(4).explode(depth=12)),
        ("d6e6", d(6).explode(depth=12)),
        ("d6e1", d(6).explode([1], depth=12)),
        ("2d6ro1", 2 @ d(6).reroll([1], depth=1)),
        ("2d6ro<3", 2 @ d(6).reroll([1, 2], depth=1)),
        ("d6rr1", d(6).reroll([1], depth="inf")),
        ("d6r<2", d(6).reroll([1, 2], depth="inf")),
        ("2d6mi3", 2 @ d(6).clip(3, 6)),
        ("d8ma5", d(8).clip(1, 5)),
        ("d6!>5", d(6).explode([5, 6], depth=20)),
        ("5d10>7", 5 @ icepool.Die({0: 6, 1: 4})),
        ("d100<=45", icepool.Die({0: 55, 1: 45})),
        ("(2d6+3)*5", (2 @ d(6) + 3) * 5),
        ("2d6/2", (2 @ d(6)) // 2),
        ("ceil(d6/2)", (d(6) + 1) // 2),
        ("d8 − d4", d(8) - d(4)),
        ("2d6 × 10 – 5", 10 * (2 @ d(6)) - 5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_totals_fall_as_often_as_they_should(text, odds):
    notation, random = Notation(text), Random(1)
    seen = Counter(notation.throw(random).total for _ in range(6000))
    assert fits(seen, dict(zip(odds.outcomes(), odds.probabilities(), strict=True)))


terms = st.tuples(st.sampled_from("+-"), st.integers(1, 9), st.integers(1, 30))


@given(st.lists(terms, min_size=1, max_size=4), st.integers(-20, 20), st.randoms())
def test_any_case_or_spacing_reads_the_same_and_stays_in_bounds(dice, bonus, random):
    tokens = [str(t) for sign, count, sides in dice for t in (sign, count, "d", sides)]
    tokens += ["-" if bonus < 0 else "+", str(abs(bonus))]
    typed = (random.choice([t, t.upper(), t.replace("-", "−")]) for t in tokens)
    messy = Notation("".join(token + random.choice(["", " ", "\xa0"]) for token in typed))
    assert str(messy) == str(Notation("".join(tokens))) == str(Notation(str(messy)))
    least = bonus + sum(n if sign == "+" else -n * sides for sign, n, sides in dice)
    most = bonus + sum(n * sides if sign == "+" else -n for sign, n, sides in dice)
    assert list(messy.totals()) == list(range(least, most + 1))
    thrown = messy.throw(Random(random.random()))
    assert least <= thrown.total <= most
    assert len(thrown.faces) == sum(count for _, count, _ in dice)


@given(st.lists(st.sampled_from([*"0126dfF%!ekhlp+-*; ()²٣", "66", "9999999"]), max_size=8))
def test_anything_else_is_refused_or_can_be_thrown(tokens):
    with suppress(Illegal):
        notation = Notation("".join(tokens))
        assert notation.explodes or notation.throw(Random(1)).total in notation.totals()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1001d6", "limit of 1,000 dice"),
        ("d9999999", "limit of 1,000,000"),
        ("d6+" * 100, "limit is 200"),
        ("d0", "at least one side"),
        ("d1!", "explode always"),
        ("2d6kh3", "keep from 1 to 2"),
        ("2d6 3", "only a space"),
        ("2d6+", "cannot be read"),
        ("12", "no dice"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Illegal, match=cause):
        Notation(text)


def test_the_command_shows_its_working():
    rolled = json.loads(shenk("roll", "4d6kh3", "-1", "--seed", 1, "--json").stdout)
    assert (len(rolled["faces"]), rolled["total"]) == (3, sum(rolled["faces"]) - 1)
    plain = shenk("roll", "4d6kh3-1", "--seed", 1).stdout
    assert plain == f"4d6kh3-1: {rolled['working']} = {rolled['total']}\n"


@pytest.mark.parametrize(
    ("typed", "dice", "more"),
    [
        ("2d6 for the door", "2d6", {"label": "for the door"}),
        ("d20+3 # d20 check", "d20+3", {"label": "d20 check"}),
        ("/r 1d20ro1+7 dis", "2d20kl1ro1+7", {}),
        ("[[1d20+4]]", "d20+4", {}),
        ("1d20+2 adv", "2d20kh1+2", {}),
    ],
)
def test_a_roll_may_have_a_label_or_advantage(typed, dice, more):
    told = json.loads(shenk("roll", *typed.split(), "--json").stdout)
    assert (told["dice"], {key: told[key] for key in told.keys() & {"label", "against"}}) == (
        dice,
        more,
    )


@pytest.mark.parametrize("typed", ["6x 4d6kh3", "6#4d6kh3", "!rr 6 4d6kh3"])
def test_a_roll_may_be_repeated(typed):
    assert shenk("roll", typed).stdout.count("4d6kh3: ") == 6


def test_dice_after_vs_are_rolled_too():
    told = json.loads(shenk("roll", "1d6+2 vs 2d10 strike", "--json").stdout)
    assert ([len(one["faces"]) for one in told["against"]], told["label"]) == ([2], "strike")
