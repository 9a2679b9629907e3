"""Complications that come from the situation."""

import json

import pytest

from kit import shenk
from shenk.core.complications import KINDS
from shenk_tables.library import library

BRIBE = "they bribe the night porter"


def given(name, *arguments):
    result = shenk("oracle", name, *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)[f"{name}s"]


@pytest.mark.parametrize("situation", [BRIBE, "they dive to the wreck", "zzz", ""])
def test_those_side_by_side_are_of_different_kinds(situation):
    for seed in range(5):
        assert (
            len({one["kind"] for one in given("complication", situation, "-n", 3, "--seed", seed)})
            == 3
        )


def test_three_are_shown_unless_a_number_is_asked_for():
    assert "3. " in shenk("oracle", "complication", BRIBE).stdout
    assert len(given("complication", BRIBE)) == 1


def test_two_situations_on_one_seed_get_different_ones():
    situations = (
        "they seduce the ambassador at the masked ball",
        "they dive to a sunken submarine",
    )
    one, other = (
        {c["text"] for c in given("complication", s, "-n", 3, "--seed", 1)} for s in situations
    )
    assert not one & other


def test_every_row_has_a_kind_a_sequel_and_a_situation_that_can_be_cued():
    (rows,), (cues,) = library().tables("oracle/complication"), library().tables("cue")
    cued = {sort for row in cues.rows for sort in row.cells["when"].split()}
    cued |= {"pressed", "held", "flee", "robbed"}
    for row in rows.rows:
        assert row.cells["kind"] in KINDS and row.cells["then"], row.line
        assert set(row.cells["when"].split()) <= cued, row.line


def test_a_follow_up_goes_on_from_the_one_that_is_named():
    assert "no complication yet" in shenk("oracle", "follow-up").stderr
    (table,) = library().tables("oracle/complication")
    second = given("complication", "-n", 3, "--seed", 2)[1]
    assert "from 1 to 3" in shenk("oracle", "follow-up").stderr
    (then,) = given("follow-up", 2)
    (row,) = (row for row in table.rows if row.text == second["text"])
    assert (then["text"], then["kind"]) == (row.cells["then"], second["kind"])


def test_a_model_writes_afresh_and_is_told_what_came_before(server):
    model = ("-m", "stub", "--base-url", server.url, "--game", "haunters")
    drafts = given("complication", BRIBE, "--game", "haunters", "--seed", 1)
    server.says("1. The porter bites the coin.", "1. He spits out a tooth.")
    (one,) = given("complication", BRIBE, "--seed", 1, *model)
    assert one["text"] == f"The porter bites the coin.\nEffect: {drafts[0]['effect']}"
    assert drafts[0]["text"][:30] not in server.sent
    assert given("follow-up", *model)[0]["text"].startswith("He spits out a tooth.")
    assert BRIBE in server.sent and "bites the coin" in server.sent
