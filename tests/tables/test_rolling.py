"""Rolling on a file's tables, and what `shenk table check` says of them."""

import json
import re
from collections import Counter
from random import Random

import pytest

from kit import fits, shenk
from shenk import Illegal
from shenk_tables import formats, references
from shenk_tables.checking import problems
from shenk_tables.rolling import TableRoll, result


def rolled(text, times=3000):
    tables, random = formats.parse(text, "fen.md").tables, Random(1)
    siblings = references.index(tables)
    return Counter(result(TableRoll(random).on(tables[0], siblings)) for _ in range(times))


def faults(text):
    found = problems(formats.parse(text, "fen.md"), lambda reference: False)
    return [one.told("fen.md") for one in found]


@pytest.mark.parametrize(
    ("text", "odds"),
    [
        ("Fog ^10\nRain ^0.5\nHail\n", {"Fog": 10, "Rain": 0.5, "Hail": 1}),
        ("2d6\n2-4 Fog\n5-9 Rain\n10-12 Hail\n", {"Fog": 6, "Rain": 24, "Hail": 6}),
        ("11-21 Fog\n22-66 Rain\n", {"Fog": 7, "Rain": 29}),
        ("d6\n1 Fog\n4-6 Rain\n", {"Fog": 1, "Rain": 3}),
        ("d4\n1-3 Fog\n3-4 Rain\n", {"Fog": 3, "Rain": 1}),
        ("- 1d2+1 eels\n- Fog\n", {"2 eels": 1, "3 eels": 1, "Fog": 2}),
        ("- Fog\n- Roll twice\n", {"Fog": 1, "Fog; Fog": 1}),
    ],
)
def test_rows_come_up_at_their_odds(text, odds):
    assert fits(rolled(text), {row: part / sum(odds.values()) for row, part in odds.items()})


@pytest.mark.parametrize(
    "link",
    ["[[Wild Beasts]]", "[beasts](#wild-beasts)", "{wild beasts}"],
)
def test_a_row_may_roll_on_another_table(link):
    text = f"## Fen\n- You meet {link}\n\n## Wild Beasts\n- an eel\n- a heron\n"
    assert set(rolled(text, 50)) == {"You meet an eel", "You meet a heron"}
    assert faults(text) == []


def test_a_package_rolls_again_and_draws_both_of_foundrys_overlapping_rows():
    twice = {"min": 2, "max": 2, "text": "Roll twice", "oracle_rolls": [{"number_of_rolls": 2}]}
    table = {"dice": "1d2", "rows": [{"min": 1, "max": 1, "text": "Fog"}, twice]}
    assert set(rolled(json.dumps(table), 50)) == {"Fog", "Fog; Fog"}
    results = [{"range": [1, 2], "text": "Fog"}, {"range": [2, 2], "text": "Rain"}]
    assert set(rolled(json.dumps({"formula": "1d2", "results": results}), 50)) == {
        "Fog",
        "Fog; Rain",
    }


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("d6\n1-2 Fog\n5-6 Rain\n", "line 3: a gap at 3-4"),
        ("d8\n1-2 Fog\n3-6 Rain\n", "line 3: a gap at 7-8"),
        ("d6\n1-4 Fog\n4-6 Rain\n", "line 3: an overlap at 4 with line 2"),
        ("d4\n1-4 Fog\n5-6 Rain\n", "line 3: 5-6 comes up never on d4"),
        ("## Sky\n- Fog\n- [[Omens]]\n", "line 3: there is no table “Omens”"),
        ("## Sky\n- Fog\n- [[Sea]]\n## Sea\n- [[Sky]]\n", "line 5: a loop: Sky and Sea"),
        ("Roll,Result\n1-2,Fog\n#REF!,Hail\n3-4,Rain\n", "line 3: “#REF! Hail” has no number"),
    ],
)
def test_a_fault_is_reported_by_line_and_the_table_still_rolls(text, fault):
    (found,) = faults(text)
    assert found.startswith(f"fen.md, {fault}")
    assert "Fog" in rolled(text, 50)


@pytest.mark.parametrize(
    ("row", "limit"), [("[[Sky]]", "50 levels"), ("[[Sea]] " * 40, "1,000 tables")]
)
def test_a_roll_without_end_stops_at_a_limit(row, limit):
    with pytest.raises(Illegal, match=limit):
        rolled(f"## Sky\n- {row}\n## Sea\n- {'[[Salt]] ' * 40}\n## Salt\n- salt\n", 1)


def test_the_commands_show_check_and_roll_and_text_stays_text(tmp_path):
    row = "{{ 7*7 }} [bold]<b>%s"
    (path := tmp_path / "sky.txt").write_text(f"d6 Sky\n1-4 \x1b[31m{row}\n4-6 {row}\n")
    shown, checked = (shenk("table", verb, path, "--json") for verb in ("show", "check"))
    assert (shown.returncode, checked.returncode, shown.stdout) == (0, 1, checked.stdout)
    (table,), (problem,) = json.loads(shown.stdout).values()
    assert (table["name"], table["dice"], problem["line"]) == ("Sky", "d6", 3)
    assert [(one["min"], one["max"], one["text"]) for one in table["rows"]] == [
        (1, 4, row),
        (4, 6, row),
    ]
    told = shenk("table", "roll", path, "-n", 3).stdout
    assert re.fullmatch(rf"({re.escape(row)}  \(Sky, d6: \d\)\n){{3}}", told)
