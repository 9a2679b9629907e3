"""Dealt cases are fair, by a check that reads only their words and the tables."""

from collections import Counter
from itertools import combinations

import pytest

from haunting import Haunting
from kit import fits, slow, tables_in
from shenk import Illegal, Person, Someone
from shenk_haunters import GAME
from shenk_haunters.solo import cases
from shenk_haunters.solo.plots import truths
from shenk_haunters.table_gm import dealing, solver

TABLES = tables_in(*GAME.tables)
NAMES = ["Amar", "Enheda", "Lugal", "Shulgi"]


def rows(sort):
    """Each row of `dealt/SORT/KIND`, with its kind."""
    tables = (name for name in TABLES if name.startswith(f"dealt/{sort}/"))
    return [(name.rpartition("/")[2], row) for name in tables for row in TABLES[name]]


def left_by(clue, case):
    """Whom a reader would still suspect after this clue alone."""
    for row in TABLES["dealt/alibi"]:
        for name in NAMES:
            if row["text"].replace("{suspect}", name) == clue:
                return set(NAMES) - {name}
    words = clue.lower().replace(case.mask.lower(), "{culprit}")
    shown = {kind for kind, row in rows("evidence") if row["text"].lower() == words}
    if not shown:
        return set(NAMES)
    known = [one for sort in ("craft", "haunt", "care") for one in rows(sort)]
    signs = [row["known"] for kind, row in known if kind in shown]
    return {one.name for one in case.suspects if any(sign in one.role for sign in signs)}


def dealt(count):
    table = Haunting().campaign._run.table.scratch()
    return [dealing.deal(table, [Someone(name) for name in NAMES]) for _ in range(count)]


@pytest.mark.parametrize("count", [60, slow(1000)])
def test_the_clues_leave_one_answer_with_any_one_missing_and_none_gives_it_alone(count):
    deals = dealt(count)
    for case in deals:
        clues = [left_by(truth.clues[0].text, case) for truth in truths(case).values()]
        assert min(map(len, clues)) >= 2
        for found in (clues, *combinations(clues, len(clues) - 1)):
            assert set.intersection(*found) == {case.culprit}
    assert fits(Counter(case.culprit for case in deals), dict.fromkeys(NAMES, 1 / 4))


@pytest.mark.parametrize(
    "clues", [["ab", "ac"], ["a", "ab", "ac"], ["ab", "ab", "abc"], ["ab", "ac", "bd"]]
)
def test_the_solver_refuses_a_case_that_is_not_fair(clues):
    assert solver.is_fair(set("abcd"), [set("ab"), set("ac"), set("ad")], "a")
    assert not solver.is_fair(set("abcd"), [set(clue) for clue in clues], "a")


def own_case(**options):
    play = Haunting(premise="I am Oshe, a ghoul of Ur.", auto_dice=True, **options)
    play.say("Somebody is opening the graves", "Lugal, Amar, Shulgi and Enheda")
    return play


def test_the_suspects_are_the_players_own_and_the_notebook_keeps_what_they_say():
    play = own_case()
    assert sorted(one.name for one in cases.suspects(play.world, play.case)) == NAMES
    play.say("I go to the temple and see Lugal", "I ask Lugal where he was")
    (secret,) = (clue.text for clue in play.plot.clues if clue.suspect == "lugal")
    assert secret in play.say("/case")
    assert play.world.get(Person, "lugal").name == "Lugal"


def test_an_accusation_in_the_players_own_words_is_judged():
    play = own_case()
    foe = cases.foe(play.world, play.case).name
    innocent = next(name for name in NAMES if name != foe)
    play.say(f"I know it wasn't you, {innocent}")
    play.until("turn")
    assert not play.case.cleared
    play.say(f"It was you, {innocent}", "yes")
    play.until("turn")
    assert play.case.cleared == [innocent.lower()]
    for other in (innocent, "Gilgamesh"):
        with pytest.raises(Illegal):
            play.say(f"{foe} saw it all, so I accuse {other}")
    play.say(f"I accuse {foe}")
    play.until("turn")
    assert (play.scene.kind, play.scene.obstacle) == (cases.SHOWDOWN, foe)


def test_a_ready_made_city_can_have_dealt_cases():
    assert Haunting(cases="dealt").case.dealt
    assert not Haunting().case.dealt
