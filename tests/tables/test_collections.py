"""What Foundry, Datasworn, Obsidian and Perchance mean by a table."""

import json
from collections import Counter
from random import Random

import pytest

from kit import fits, shenk
from shenk_tables import formats, references
from shenk_tables.checking import problems
from shenk_tables.rolling import TableRoll, result


def read(text):
    return formats.parse(text if isinstance(text, str) else json.dumps(text), "fen.md")


def rolled(text, table=0, times=2000):
    tables, random = read(text).tables, Random(1)
    siblings = references.index(tables)
    return Counter(result(TableRoll(random).on(tables[table], siblings)) for _ in range(times))


def falls_as(seen, odds):
    return fits(seen, {text: share / sum(odds.values()) for text, share in odds.items()})


def foundry(formula, *rows):
    results = [{"range": [low, high], "type": "text", **row} for low, high, row in rows]
    return {"_id": "a" * 16, "name": "Catch", "formula": formula, "results": results}


def datasworn(*tables, **more):
    contents = {table["name"]: {"_id": f"fen/oracles/{table['name']}"} | table for table in tables}
    return {"datasworn_version": "0.0.10", "oracles": {"core": {"contents": contents}}, **more}


def rows(*texts, **last):
    made = [{"min": n, "max": n, "text": text} for n, text in enumerate(texts, 1)]
    return [*made[:-1], made[-1] | last]


AGAIN = {
    "type": "document",
    "name": "Catch",
    "documentUuid": f"Compendium.fen.RollTable.{'a' * 16}",
}
FISH = {"name": "fish", "dice": "1d4", "rows": rows("eel", "dab", "ray", "cod")}


def net(**roll):
    also = [{"oracle": "fen/oracles/fish", "auto": True, "number_of_rolls": 1} | roll]
    return datasworn({"name": "net", "dice": "1d1", "rows": rows("Net", oracle_rolls=also)}, FISH)


@pytest.mark.parametrize(
    ("text", "odds"),
    [
        (
            "| | |\n|-|-|\n| **d4** | **Sky** |\n| **1-3** | fog |\n| **4** | sun |\n",
            {"fog": 3, "sun": 1},
        ),
        ("||\n|-|\n|Oar (d6)|\n|Net|\n", {"Oar (d6)": 1, "Net": 1}),
        (
            "> [!note] Sky\n> | d2 | Sky |\n> |-|-|\n> | 1 | fog |\n> | 2 | sun |\n",
            {"fog": 1, "sun": 1},
        ),
        ("| d6 | Way |\n|-|-|\n| 1,3,4,6 | left |\n| 2, 5 | right |\n", {"left": 2, "right": 1}),
        (
            "| d2 | Pence | Crowns |\n|-|-|-|\n| 1 | 5 | |\n| 2 | | 3 |\n",
            {"Pence: 5": 1, "Crowns: 3": 1},
        ),
        ("| d2 | Sky |\n|-|-|\n| 1 | fog |\n| 2 | sun |\n| -- | snow |\n", {"fog": 1, "sun": 1}),
        (
            "- `dice: [[fen#^birds]]`\n\n^met\n\nBirds\n- coot\n- rook\n\n^birds\n",
            {"coot": 1, "rook": 1},
        ),
        (
            "# Met\n- Bird\n  - coot\n  - rook\n- Otter\n",
            {"Bird: coot": 1, "Bird: rook": 1, "Otter": 2},
        ),
        ("# Spells\n- [Haste](#haste)\n- Sleep\n", {"Haste": 1, "Sleep": 1}),
        (
            "Gaff (d8)\nKnife (d6)\nDart, d4 damage\n",
            {"Gaff (d8)": 1, "Knife (d6)": 1, "Dart, d4 damage": 1},
        ),
        ("- (1d2+1) x 10 yards\n- Fog\n", {"20 yards": 1, "30 yards": 1, "Fog": 2}),
        (
            "output\n  A [hue] hare\n\nhue\n  red\n  grey^3 // usual\n",
            {"A red hare": 1, "A grey hare": 3},
        ),
        ("output\n  {1-2} {eels|dabs}\n", {"1 eels": 1, "2 eels": 1, "1 dabs": 1, "2 dabs": 1}),
        (foundry("1d4", (1, 3, {"text": ""}), (4, 4, {"text": "eel"})), {"Nothing": 3, "eel": 1}),
        (
            foundry("1d2", (1, 1, {"text": "eel"}), (2, 2, AGAIN), (2, 2, AGAIN)),
            {"eel": 1, "eel; eel": 1},
        ),
        (
            foundry("1d1", (1, 1, {"text": "[[/gmr 1d2 # how many]]{1d2 eels}"})),
            {"1 eels": 1, "2 eels": 1},
        ),
        (net(dice="1d2"), {"Net: eel": 1, "Net: dab": 1}),
    ],
    ids=range(17),
)
def test_rows_come_up_as_the_format_means_and_raise_no_alarm(text, odds):
    assert falls_as(rolled(text), odds)
    assert problems(read(text), lambda reference: False) == []


def test_datasworn_says_whether_a_further_roll_is_made_and_may_repeat():
    def repeats(duplicates):
        caught = [
            text.removeprefix("Net: ").split("; ")
            for text in rolled(net(number_of_rolls=2, duplicates=duplicates))
        ]
        return any(first == second for first, second in caught)

    assert (repeats("keep"), repeats("reroll")) == (True, False)
    assert not any("eel" in text for text in rolled(net(auto=False)))


def test_truths_and_a_site_s_features_are_tables_too():
    options = [
        {"min": 1, "max": 50, "summary": "Slow"},
        {"min": 51, "max": 100, "summary": "Sudden"},
    ]
    truths = {"flood": {"name": "The Flood", "dice": "1d100", "options": options}}
    themes = {"damp": {"name": "Damp", "features": rows("Moss", "Drips")}}
    tables = read(datasworn(FISH, truths=truths, site_themes=themes)).tables
    assert [[row.text for row in table.rows] for table in tables[1:]] == [
        ["Slow", "Sudden"],
        ["Moss", "Drips"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| Day | Night | Met |\n|-|-|-|\n| 1-5 | 1 | carter |\n| 6 | 2-6 | owl |\n",
        "Day,Night,Met\n1-5,1,carter\n6,2-6,owl\n",
    ],
)
def test_each_column_of_ranges_is_a_table(text):
    assert [table.name for table in read(text).tables] == ["Day", "Night"]
    assert falls_as(rolled(text, 0), {"carter": 5, "owl": 1})
    assert falls_as(rolled(text, 1), {"carter": 1, "owl": 5})


def test_a_weapon_s_die_over_a_list_is_not_the_list_s_die():
    book = read("# Wolves\n1 HP, bite (d6)\n- Fast\n- Grey\n\n# Gaff (d8)\n- Long\n")
    assert [(table.name, table.dice) for table in book.tables] == [
        ("Wolves", "d2"),
        ("Gaff (d8)", "d1"),
    ]


@pytest.mark.parametrize("wind", ["d2", "d4"])
def test_tables_side_by_side_under_their_own_titles_are_apart(wind):
    book = read(f"Sky,,,Wind,\nd2,Result,,{wind},Result\n1,Sun,,1,Calm\n2,Rain,,2-{wind[1]},Gale\n")
    assert [(t.name, t.dice, [row.text for row in t.rows]) for t in book.tables] == [
        ("Sky", "d2", ["Sun", "Rain"]),
        ("Wind", wind, ["Calm", "Gale"]),
    ]


def test_a_weight_is_odds_only_where_there_is_no_die_and_is_queried_beside_a_cost():
    (table,) = read("d2;Item;Weight\n1;Rope;10\n2;Lamp;2\n").tables
    assert (table.dice, table.rows[0].cells["Weight"]) == ("d2", "10")
    (problem,) = read("Item;Cost;Weight\nRope;1 gp;10\nLamp;5 gp;2\n").problems
    assert "Weight is read as the odds" in problem.message


@pytest.mark.parametrize(
    ("row", "means"),
    [
        ("`dice: 2[[fen#^g]]`", "opal; opal"),
        ("Roll on the Gems table twice", "opal; opal"),
        ("![[fen#Gems]]", "opal"),
        ("![[map.png]] A cave", "A cave"),
        ("`dice: 1d1|noform` bats", "1 bats"),
        ("`dice-mod: 1d1` rats", "1 rats"),
        ("Old mill.\n\n  It turns.", "Old mill. It turns."),
    ],
)
def test_obsidian_s_markup_in_a_row(row, means):
    assert list(rolled(f"# Met\n- {row}\n\n# Gems\n- opal\n\n^g\n", times=1)) == [means]


def test_a_game_system_s_markup_in_foundry_becomes_words():
    text = "@Check[dex|dc:15] or [[/damage 2d1 fire]], @Damage[3d1[cold]] and &Reference[prone]"
    means = "dex check, DC 15 or 2 fire, 3 cold and prone"
    assert list(rolled(foundry("1d1", (1, 1, {"text": text})), times=1)) == [means]


@pytest.mark.parametrize("row", ["{} Fog", "| {} | Fog |"])
def test_playing_cards_are_thirteen_rows(row):
    top = "| Card | Sky |\n|-|-|\n" if "|" in row else ""
    book = read(top + "\n".join(map(row.format, ["A", *range(2, 11), *"JQK"])))
    assert (book.tables[0].dice, book.problems) == ("d13", [])


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("# Names\nAda\nBo\n\n# Loot\n- ==Coin==\n", {"Names": "Ada|Bo", "Loot": "Coin"}),
        ("# Tables\n\n**Sky**\n\n- Rain\n- Sun\n", {"Sky": "Rain|Sun"}),
        ("Inns:\nThe Boar, The Crown, The Eel\n", {"Inns": "The Boar|The Crown|The Eel"}),
        ("2d6 Move\n6-: Miss\n7-9: Weak\n10+: Strong\n", {"Move": "Miss|Weak|Strong"}),
        ("d6 Met\n1-2 ....... Owl\n3-6 ....... Wolves\n", {"Met": "Owl|Wolves"}),
    ],
)
def test_lists_as_people_jot_them_down(text, tables):
    book = read(text)
    assert {one.name: "|".join(row.text for row in one.rows) for one in book.tables} == tables
    assert problems(book, lambda reference: False) == []


def test_perchance_s_own_code_is_named_and_not_run():
    (problem,) = read("output\n  [x = 7 * 7] eels\n").problems
    assert (problem.line, "Perchance's own code" in problem.message) == (2, True)


def test_check_names_the_row_whose_roll_would_be_refused(tmp_path):
    text = "".join(f"# T{n}\n- {f'[[T{n + 1}]] ' * 10}\n" for n in range(4)) + "# T4\n- eel\n"
    (path := tmp_path / "fen.md").write_text(text)
    assert "more than 1,000 tables" in shenk("table", "roll", path, "T0").stderr
    checked = shenk("table", "check", path)
    assert (checked.returncode, "limit of 1,000 tables" in checked.stdout) == (1, True)
