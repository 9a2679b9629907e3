"""The built-in tables keep the rules in docs/rats-tables.md."""

import re

import pytest

from kit import tables_in
from shenk_rats import GAME
from shenk_rats.content import SETTINGS
from shenk_rats.state import KINDS

TABLES = tables_in(*GAME.tables)
WORDS = {"official", "guards", "paper", "money", "authority", "vehicle"}
SCENE = {"rat", "love", "foe", "ally", "place"}
SLOTS = {
    r"situation/rival": {"rival"},
    r"(situation|reason|standing|hold|change|reply)/.*|freed|let-go|inherit|place/there": {
        "hatred"
    },
    r"link/.*": {"a", "b"},
    r"echo/.*|arrival|tremor|tangle": {"fact"},
    r"tangle": {"other"},
    r"rival": {"name"},
    r"ripple": {"who"},
    r"scurry": {"year"},
    r"counter": {"rival"},
    r"aim": {"theirs"},
    r"cutaway/.*": {"rival", "theirs", "hatred", "year"},
    r"place/home": {"home"},
    r"(sequel|return)/.*": {"before", "hatred"},
    r"ripple/.*": {"hatred", "cause", "meddler", "year", "a", "b"},
    r"oracle/.*": {"who", "hatred", "other", "rival", "thread", "name", "oracle/feature"},
}
WITHOUT_A_RAT = (
    r"link/.*|echo/.*|arrival|tremor|tangle|aim|place/.*|outcome/.*"
    r"|(?!ripple)\w+/(place/.*|name|role|home)"
)


def cells(name):
    return [cell for row in TABLES[name] for cell in row.values()]


def slots_not_given(name):
    kinds = [kind := name.removeprefix("yours/"), f"{kind}/"]  # one row stands for every kind
    given = WORDS | (SCENE - {"rat", "love"} if re.fullmatch(WITHOUT_A_RAT, kind) else SCENE)
    for pattern, slots in SLOTS.items():
        given |= slots if any(re.fullmatch(pattern, one) for one in kinds) else set()
    return {slot for cell in cells(name) for slot in re.findall(r"\{(.*?)\}", cell)} - given


def test_each_table_is_filled_in_and_uses_only_the_slots_it_is_given():
    names = [name for name in TABLES if name != "slot"]
    assert names
    assert {name for name in names if len(TABLES[name]) < 3} <= {"oracle/name", "oracle/role"}
    blank = {(n, key) for n in names for row in TABLES[n] for key, text in row.items() if not text}
    assert {(name, key) for name, key in blank if key not in ("effect", "when")} == set()
    assert {name: slots for name in names if (slots := slots_not_given(name))} == {}


def test_rows_stay_grammatical_for_a_plural_or_a_you():
    wrong = [
        (name, cell)
        for name in TABLES
        if "person" not in name
        for cell in cells(name)
        if not (name.startswith("yours/") and cell.startswith("{rat}"))  # a fact, told of a name
        if re.search(r"(^|[.!?] )\{(hatred|a|b|theirs|other|rat)\} (is|has|was|does)\b", cell)
    ]
    assert wrong == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_setting_has_what_the_situations_call_for(setting):
    wheres = {row["where"] for name in TABLES for row in TABLES[name] if "where" in row}
    needed = {*WORDS, "name", "role", "profession", "love", "home", "hatred"}
    needed |= {f"place/{where}" for where in wheres - {"home", "there"}}
    assert {f"{setting}/{name}" for name in needed} <= set(TABLES)
    assert {row["kind"] for row in TABLES[f"{setting}/hatred"]} == set(KINDS)
