"""The yes-or-no oracle keeps to the odds that the docs give."""

import json
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from kit import fits, shenk
from shenk.core.yes_no import ODDS, Verdict, split_odds

PAGE = (Path(__file__).parents[2] / "docs" / "oracles.md").read_text("utf-8")
STATED = {
    odds: [float(cell.strip(" %")) / 100 for cell in cells.split("|")]
    for odds, cells in re.findall(r"(?m)^\| `([a-z ]+)` \| \d+ \|(.*%) \|$", PAGE)
}
ANSWERS = [("yes", "and"), ("yes", ""), ("yes", "but"), ("no", "but"), ("no", ""), ("no", "and")]


@pytest.mark.parametrize("odds", ODDS)
def test_the_stated_odds_are_exact_and_the_rolls_fit_them(odds):
    stated = dict(zip(ANSWERS, STATED[odds][1:], strict=True))
    every = [Verdict(odds, (a, b, 1)) for a in range(1, 21) for b in range(1, 7)]
    exact = {key: n / 120 for key, n in Counter((v.answer, v.shade) for v in every).items()}
    assert exact == pytest.approx(stated, abs=0.0005)
    assert STATED[odds][0] == pytest.approx(sum(v.answer == "yes" for v in every) / 120)

    random = Random(odds)
    rolled = [Verdict.roll(odds, random) for _ in range(6000)]
    assert fits(Counter((v.answer, v.shade) for v in rolled), exact)
    assert fits(Counter(v.interrupted for v in rolled), {True: 1 / 12, False: 11 / 12})


@pytest.mark.parametrize(
    ("typed", "question", "odds"),
    [
        ("is it locked?", "is it locked?", "even"),
        ("Very Likely: is it locked?", "is it locked?", "very likely"),
        ("is it locked? (unlikely)", "is it locked?", "unlikely"),
        ("50/50 is it locked", "is it locked", "even"),
        ("is rain likely", "is rain likely", "even"),
        ("evening already?", "evening already?", "even"),
    ],
)
def test_odds_go_before_or_after_a_question(typed, question, odds):
    assert split_odds(typed) == (question, odds)


def test_the_command_answers_by_its_dice():
    asked = shenk("oracle", "ask", "Is it locked?", "--odds", "very-unlikely", "--json")
    told = json.loads(asked.stdout)
    assert told["answer"] == ("yes" if told["dice"][0] <= 3 else "no")
    assert told["text"].startswith(told["answer"].title())
    refused = shenk("oracle", "ask", "Is it locked?", "--odds", "perhaps")
    assert (refused.returncode, "almost certain" in refused.stderr) == (1, True)
