"""The built-in tables, and an evening's play from them."""

import re
from random import Random

import pytest

from kit import Play, shenk
from repeating import GAMES, played, repeated
from shenk import World
from shenk_rats.state import Feud, Sequel
from shenk_tables.decks import Decks
from shenk_tables.drawing import Draw
from shenk_tables.library import library


def test_check_finds_nothing_wrong_in_the_built_in_tables():
    result = shenk("table", "check")
    assert result.returncode == 0
    assert re.fullmatch(r"\d{3} tables, \d{4,} rows: nothing wrong\.\n", result.stdout)


@pytest.mark.parametrize(("game", "options"), GAMES, ids=str)
def test_twenty_five_scenes_seldom_repeat_a_sentence_and_show_no_placeholder(game, options):
    events, asked = played(game, options, seed=1)
    assert repeated(events) < 0.05
    shown = "\n".join([*map(str, events), *asked])
    assert (
        re.findall(r".{,30}(?:[{}\x00]|\[\[|\w None\b|\w  ?[,.] |\b(?:a|the) the\b)", shown) == []
    )


def test_no_row_comes_again_until_its_table_is_spent_or_soon_after():
    world, random, shelf = World({}), Random(1), Decks("", library(), [])
    size = len(shelf.deck("oracle/verb"))
    drawn = [Draw(shelf, world, random, {}, "").row("oracle/verb")["text"] for _ in range(4 * size)]
    assert len(set(drawn[:size])) == size
    assert all(len(set(drawn[at : at + size // 2])) == size // 2 for at in range(3 * size))


def scenes(seed):
    """Each scene of a campaign of Rats, with the feuds that stood before it."""
    play, feuds = Play(seed, auto_dice=True), []
    for _ in range(150):
        sequel = play.world.one(Sequel)
        shown = play.say("")
        if not play.decision:
            return
        if (now := play.world.one(Sequel)).scene != sequel.scene and now.kind:
            yield now.kind, play.scene, shown, feuds
        feuds = play.world.all(Feud)


def test_a_sequel_has_the_people_and_the_place_of_an_earlier_scene_and_suits_its_outcome():
    found = [scene for seed in range(4) for scene in scenes(seed)]
    assert {kind.partition("/")[0] for kind, *_ in found} == {"sequel", "return"}
    for kind, scene, shown, feuds in found:
        (feud,) = (one for one in feuds if one.id == f"{scene.rat}/{scene.hatreds[0]}")
        assert (scene.foe, scene.ally) == (feud.foe, feud.ally)
        assert feud.place.partition(" ")[2] in shown
        assert kind.endswith("/won") == (not feud.losses)
