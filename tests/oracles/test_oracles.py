"""`shenk oracle`, as a GM at a table uses it."""

import json
import re
from collections import Counter
from random import Random

import pytest

from kit import Play, fits, shenk
from serving import refusal
from shenk import Person, games
from shenk.campaign.oracles import OracleRunner, oracles_of
from shenk.core.game import ANY_GAME
from shenk.plugins.house_rules import HouseRules
from shenk.plugins.registry import Plugins
from shenk_tables.library import library

BRIBE = "they bribe the night porter"
GAMES = {"": ANY_GAME, **games()}
PLACEHOLDER = re.compile(r"[{}\x00]|\[\[|\w None\b")


def complications(*arguments, **options):
    result = shenk("oracle", "complication", *arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["complications"]


def runner(game="", state=None):
    state = state or {"options": {"options": {}}} if game else {}
    return OracleRunner(HouseRules(Plugins(), GAMES[game], state), state, Random(1))


def diviners(game, count):
    """One for each seed, with a fresh deck. They share their rules, which are dear to load."""
    state = {"options": {"options": {}}} if game else {}
    house = HouseRules(Plugins(), GAMES[game], state)
    return (OracleRunner(house, state, Random(seed)) for seed in range(count))


def test_complications_are_distinct_suit_the_situation_and_have_effects():
    given = complications(BRIBE, "--game", "haunters", "-n", 3, "--seed", 1)
    assert len({one["text"] for one in given}) == 3
    assert any("night porter" in one["text"] for one in given)
    assert all(one["effect"] and one["text"].endswith(one["effect"]) for one in given)


def test_the_situation_may_come_on_standard_input():
    assert complications("--seed", 2, input=f"\ufeff{BRIBE}\r\n") == complications(
        BRIBE, "--seed", 2
    )


def test_what_was_drawn_this_evening_is_not_drawn_again():
    texts = [one["text"] for _ in range(3) for one in complications("-n", 20)]
    assert len(set(texts)) == 60


@pytest.mark.parametrize("played", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_every_oracle_gives_finished_words_with_or_without_a_campaign(game, played):
    state = None
    if game and played:
        play = Play(game=game, auto_dice=True)
        play.say(*[""] * 25)
        state = play.campaign.history.state
    for oracle in (one for one in oracles_of(GAMES[game]).values() if one.name != "follow-up"):
        count = 5 if oracle.read else 50
        texts = [str(one) for one in runner(game, state).read(oracle, BRIBE, count)]
        assert len(set(texts)) == len(texts) >= min(count, 40), oracle.name
        assert [text for text in texts if PLACEHOLDER.search(text) or not text[0].strip()] == []


@pytest.mark.parametrize(("game", "name"), [("", "name"), ("haunters", "case")])
def test_from_a_fresh_deck_each_row_is_as_likely_as_another(game, name):
    (table,) = library(*GAMES[game].tables).tables(f"oracle/{name}")
    seen = Counter(one.row(f"oracle/{name}")["text"] for one in diviners(game, 1500))
    assert fits(seen, {row.text: 1 / len(table.rows) for row in table.rows})


def test_a_row_for_another_kind_of_situation_is_held_back():
    (table,) = library().tables("oracle/complication")
    kinds = {row.cells["when"] for row in table.rows}
    drawn = [one.row("oracle/complication", BRIBE) for one in diviners("haunters", 200)]
    suited = Counter("bribe" in row["when"] if row["when"] else None for row in drawn)
    assert len(kinds) > 10
    assert (suited[True] > 150, suited[False]) == (True, 0)


def test_a_campaign_lends_its_own_names_and_is_not_changed(tmp_path):
    play = Play(path=(path := tmp_path / "rats.jsonl"), auto_dice=True)
    play.say(*[""] * 20)
    before = path.read_bytes()  # and it is still open for play
    texts = " ".join(one["text"] for one in complications("--campaign", path, "-n", 400))
    assert any(person.short in texts for person in play.world.all(Person))
    assert path.read_bytes() == before
    play.log.close()
    assert (
        "not of haunters"
        in shenk("oracle", "twist", "--campaign", path, "--game", "haunters").stderr
    )


def test_a_model_fits_the_words_and_the_effects_stay(server):
    arguments = (BRIBE, "--game", "haunters", "-n", 2, "--seed", 1)
    drafts = complications(*arguments)
    server.says("Here you are:\n1. **The porter sneezes.**\n2. The porter \x1b[31mbolts.")
    fitted = complications(*arguments, "-m", "stub", "--base-url", server.url)
    assert [one["effect"] for one in fitted] == [one["effect"] for one in drafts]
    assert fitted[0]["text"].startswith("The porter sneezes.")
    assert "\x1b" not in fitted[1]["text"]
    prompt = shenk("oracle", "complication", *arguments, "--prompt").stdout
    assert prompt.split() == server.sent.split()
    assert BRIBE in prompt
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [refusal(401, "no key"), "I would rather not."])
def test_a_model_that_fails_leaves_the_tables_own(server, reply):
    server.reply = lambda request: reply
    arguments = ("oracle", "complication", BRIBE, "-n", 2, "--seed", 1)
    result = shenk(*arguments, "-m", "stub", "--base-url", server.url)
    assert (result.returncode, result.stdout) == (0, shenk(*arguments).stdout)
    assert "from the tables" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["omen"], "lists the oracles"),
        (["cost", "--game", "rats"], "no cost oracle"),
        (["twist", "--game", "chess"], "chess"),
        (["twist", "--campaign", "absent.jsonl"], "absent.jsonl"),
        (["twist", "x" * 20_001], "20,000"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    result = shenk("oracle", *arguments)
    assert (result.returncode, result.stdout, cause in result.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("situation", "who"),
    [
        (BRIBE, "the night porter"),
        ("I convince the mayor it is safe", "the mayor"),
        ("I persuade Sarah I am a doctor", "Sarah"),
        ("I question Dr. Smith", "Dr Smith"),
        ("I lie to my mother", "your mother"),
        ("the thief threatens the king's watchmen", "one of the king's watchmen"),
        ("I ask what the pin is for", "the person in charge"),
    ],
)
def test_a_row_happens_to_whoever_is_being_dealt_with(situation, who, tmp_path):
    (path := tmp_path / "mine.txt").write_text("Enter {who}.")
    shenk("table", "add", path, "--to", "complication", "--replace")
    assert complications(situation)[0]["text"] == f"Enter {who}."
