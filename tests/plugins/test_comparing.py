"""`shenk simulate --compare`, and its statistics."""

import json
from random import Random

import pytest

from kit import shenk_process, slow
from shenk.simulation.runner import SimulatedCampaign
from shenk.simulation.statistics import compare

DOOM = ("--with", "doom-clock", "--set", "final=on", "--set", "segments=2")


def simulate(*arguments):
    result = shenk_process("simulate", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


# It takes ten campaigns for a second worker to start, and twenty for a third.
@pytest.mark.parametrize(("count", "scenes"), [(10, 7), slow(24, 12)])
def test_each_side_is_the_plain_run_on_any_number_of_cores(count, scenes):
    run = ("rats", "-n", count, "--scenes", scenes, "--seed", 3, "--set", "rivals=1")
    both = simulate(*run, *DOOM, "--compare", "--jobs", 3)
    assert both == simulate(*run, *DOOM, "--compare", "--jobs", 1)
    assert (both["without"], both["with"]) == (simulate(*run), simulate(*run, *DOOM))
    assert both["endings"] == both["with"]["endings"]
    assert both["comparison"]["scenes"]["difference"]["high"] < 0
    assert both["comparison"]["ending: doom"]["without"]["mean"] == 0
    won = both["comparison"]["win rate (contests won)"]["with"]
    assert won["low"] < both["win_rate"] < won["high"]


def test_a_rule_that_does_nothing_makes_no_difference(write):
    both = simulate(
        "haunters", "-n", 3, "--with", write("@hookimpl\ndef shenk_pool(): ..."), "--compare"
    )
    assert {tuple(one["difference"].values()) for one in both["comparison"].values()} == {(0, 0, 0)}


@pytest.mark.parametrize(("count", "bound"), [(6, "mean"), slow(40, "high")])
def test_an_option_alone_can_be_compared_and_nothing_cannot(count, bound):
    both = simulate("rats", "-n", count, "--set", "hate=3", "--compare")
    assert both["comparison"]["scenes"]["difference"][bound] < 0
    assert "needs something" in shenk_process("simulate", "rats", "--compare").stderr


@pytest.mark.parametrize("count", [1, 20])
def test_it_is_drawn_side_by_side_with_histograms(count):
    shown = shenk_process(
        "simulate", "freeform", "-n", count, "--scenes", 30, *DOOM, "--compare"
    ).stdout
    lines = [line.split() for line in shown.splitlines()]
    assert ["Scenes", "Without", "With"] in lines
    assert ["doom", "0%", "100%", "█" * 30] in lines
    assert ("100% (84, 100)" in shown) == (count == 20)


def test_a_fault_in_a_worker_names_the_rule_and_the_seed(write):
    result = shenk_process(
        "simulate", "rats", "--with", write("@hookimpl\ndef shenk_roll(): 1 / 0")
    )
    assert result.returncode == 1
    assert "mine.py, line 6" in result.stderr
    assert "with seed" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_intervals_cover_the_truth_nineteen_times_in_twenty():
    random, covered = Random(1), {"scenes": 0, "win rate (won)": 0, "ending: a": 0, "change": 0}

    def campaign(luck, more):
        won = [int(random.random() < luck) for _ in range(10)]  # alike within a campaign
        return SimulatedCampaign(
            "", round(20 * luck) + random.randint(0, 4) + more, "ab"[luck > 0.2], {"won": won}
        )

    for _ in range(400):
        lucks = [random.random() for _ in range(40)]
        sides = ([campaign(luck, more) for luck in lucks] for more in (0, 3))
        measures = {one.name: one for one in compare(*sides, "won")}
        for name, truth in {"scenes": 12, "win rate (won)": 0.5, "ending: a": 0.2}.items():
            covered[name] += measures[name].before.low <= truth <= measures[name].before.high
        change = measures["scenes"].difference
        covered["change"] += change.low <= 3 <= change.high
        assert change.high - change.low < 2  # since the pairs share their luck
    assert all(0.92 < count / 400 < 0.98 for count in covered.values()), covered


def test_a_suggestion_that_never_moves_on_is_pointed_out(write):
    source = """
    @hookimpl
    def shenk_decision(decision):
        return decision.suggesting(Step("twist"), "Again") if decision.key == "turn" else None
    """
    result = shenk_process("simulate", "freeform", "-n", 2, "--with", write(source))
    assert "In 2 campaigns the player made 100 moves a scene" in result.stderr
    result = shenk_process("plugin", "check", "mine.py", "--game", "freeform", "-n", 1)
    assert (result.returncode, "come back for ever" in result.stderr) == (1, True)
