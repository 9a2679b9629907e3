"""The tables keep to docs/cases.md."""

import re

import pytest

from kit import tables_in
from shenk import ShenkError
from shenk_haunters import GAME, rulebook
from shenk_haunters.rules.costs import HARMS
from shenk_haunters.solo.cases import QUESTIONS
from shenk_haunters.table_gm.draw import items

TABLES = tables_in(*GAME.tables)
CASES = {card["key"]: card for card in TABLES["case"]}
SCENES = [(name, card) for name, cards in TABLES.items() for card in cards if "threshold" in card]


def slots(*texts):
    return set(re.findall(r"\{([\w-]+)\}", " ".join(texts)))


def test_every_scene_is_whole():
    assert len(SCENES) > 170
    for name, card in SCENES:
        assert card["kind"] in ("person", "creature", "thing"), name
        assert int(card["threshold"]) in rulebook.THRESHOLDS, name
        assert card.get("harm", HARMS[0]) in HARMS, name
        assert set(items(card.get("ground", ""))) <= set(rulebook.TERRITORIES), name
        assert set(items(f"{card.get('helps', '')},{card.get('hinders', '')}")) <= {
            *rulebook.MONSTROUS
        }
        assert re.fullmatch(r".+ [3-7]", card["tag"]), name
        assert {"frame", "progress", "look", "won"} <= set(card), name
        assert ("lost" in card) != ("urge/" in name), name
        for beat in {key[0] for key in card if key[0].isdecimal()}:
            parts = {key[2:]: text for key, text in card.items() if key[0] == beat}
            ways = set(parts) - {"turn", "cost"}
            assert "cost" in parts and ("turn" in parts) == (beat != "1"), name
            assert len(ways) >= 4 and ways <= {*rulebook.MONSTROUS, *rulebook.SKILLS}, name
            assert all(re.fullmatch(r".{,80} => .+", parts[way]) for way in ways), name


@pytest.mark.parametrize("key", CASES)
def test_a_case_has_a_scene_for_each_truth_and_keeps_its_foe_back(key):
    case, (story,) = CASES[key], TABLES[f"{key}/story"]
    scenes = {truth: TABLES[f"{key}/{truth}"][0] for truth in (*QUESTIONS, "showdown")}
    foe = {case["foe"], case["foe"].upper()}
    assert all(re.match(r"(she|he), ", case[slot]) for slot in "abc")
    assert slots(story["hook"]) >= {"A", "B", "C"}
    assert slots(story["who"]) & foe
    assert not slots(*(story[t] for t in ("where", "why", "weakness", "next"))) & foe
    assert story["strike"] in HARMS and {"edge", "doom", "saved", "lost"} <= set(story)
    assert all("lead" in scenes[truth] for truth in list(QUESTIONS)[1:])
    assert " => " in scenes["showdown"]["mercy"] and "harm" in scenes["showdown"]
    texts = [text for card in (story, *scenes.values()) for text in card.values()]
    assert slots(*texts) <= {*"abcABC", "culprit"}


@pytest.mark.parametrize("archetype", rulebook.ARCHETYPES)
@pytest.mark.parametrize("origin", rulebook.ORIGINS)
def test_every_quick_monster_is_a_legal_build(archetype, origin):
    for card in TABLES[f"monster/{archetype}/{origin}"]:
        traits, abilities = set(items(card["traits"])), set(items(card["abilities"]))
        assert len(traits) == 2 and traits <= set(rulebook.ARCHETYPES[archetype].traits)
        groups, count = {
            "canny": ((rulebook.MASTERIES, rulebook.MATTERS), 3),
            "grotesque": ((rulebook.TORMENTS,), 1),
            "savage": ((rulebook.TERRITORIES, rulebook.THREATS_AND_TRIGGERS), 2),
        }[archetype]
        held = [len(abilities & set(group)) for group in groups]
        assert min(held) >= 1 and sum(held) == len(abilities) == count
        assert set(items(card["skills"])) <= set(rulebook.SKILLS)
        for name in (card["bane"], card["flaw"]):
            assert TABLES[f"complication/{name.lower().replace(' ', '-')}"]


def test_cards_wrap_and_a_stray_line_is_named(tmp_path):
    path = tmp_path / "cards.md"
    path.write_bytes(b"\xef\xbb\xbf## t\r\nA comment.\r\n### One\r\nsaid: a: b\r\n  and c\r\n")
    assert tables_in(path) == {"t": [{"text": "One", "said": "a: b and c"}]}
    (path := tmp_path / "stray.md").write_text("## t\n### One\nsaid: a\nand c\n")
    with pytest.raises(ShenkError, match=r"stray\.md, line 4"):
        tables_in(path)
