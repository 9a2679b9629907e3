"""What a modder needs of `plugin check`, `--with`, the hooks and the dials."""

import json
from pathlib import Path

import pytest

from kit import Play, shenk
from shenk import ShenkError
from shenk_haunters import Haunter, Tag

GAME = '''
"""A tiny game."""
from shenk import *
D6 = Die("d6", {n: {"points": n} for n in range(1, 7)})
class Options(Record):
    collection = "options"
def act(table, text):
    table.say("result", str(table.roll("go", Pool(2, D6).plus(points=1), "Your move")))
@hookimpl
def shenk_game():
    rows = [["Luck", 3], ["Hope", bar(3, 10)]]
    sheet = View("sheet", lambda w, t: [Event("view", "You", rows)], "You")
    return Game(
        name="tiny", title="Tiny", about="", options=Options, views=[sheet],
        moves=[Move("begin", lambda table, text: shenk(table, "you", "Here")), Move("act", act)],
        oracles=[Oracle("omen", "An omen", lambda table, words: Reading("A crow."))],
        turn=lambda table: Turn("turn", "Well?", Step(text="On.")), status=lambda world: "",
    )
'''
GM = """
from shenk import *
class Tarot(GameMaster):
    name = "cards"
    def takes(self, decision):
        return decision.key in ("frame", "scene")
    def answer(self, decision, briefing):
        briefing.stream(f"The Tower, for the {decision.key}.")
        return decision.suggestion
@hookimpl
def shenk_gm(seating):
    return Tarot() if seating.gm == "cards" else None
"""


def plugin(source, name="mine.py"):
    Path(name).write_text(source, "utf-8")
    return name


def test_a_new_game_reopens_and_has_its_odds_its_oracle_and_its_bars():
    given = ("--with", plugin(GAME))
    shenk("new", "tiny", "c.jsonl", *given, input="\n")
    shown = shenk("play", "c.jsonl", *given, input="/odds\n").stdout
    assert "Luck: 3\nHope: 3/10 full" in shown
    assert "8 points: 17%, 58% for that or more" in shown
    assert "8 points: 17%" in shenk("odds", "tiny", *given).stdout
    assert "A crow." in shenk("oracle", "omen", *given).stdout
    assert "Hope: 3/10 full" in shenk("export", "c.jsonl", *given).stdout
    assert "mine" in shenk("plugin", "list", f"--with={given[1]}").stdout
    assert "not installed" not in shenk("list", *given).stdout


def test_a_rules_oracle_is_there_on_the_command_line():
    rule = "from shenk import *\n@hookimpl\ndef shenk_amend(game):\n"
    rule += "    return game.plus(oracles=[Oracle('omen', 'x', lambda t, w: Reading('A crow.'))])"
    assert "A crow." in shenk("oracle", "omen", "--with", plugin(rule)).stdout


def test_what_a_gm_streams_is_kept_and_it_is_checked_and_simulated():
    given = ("--with", plugin(GM))
    shown = shenk("new", "rats", "c.jsonl", "--quick", "--seed", 1, "--gm", "cards", *given).stdout
    assert shown.endswith("shenk play c --with mine.py\n")
    story = shenk("export", "c.jsonl", "--no-mechanics").stdout
    for words in ("The Tower, for the frame.", "The Tower, for the scene."):
        assert shown.count(words) == story.count(words) == 1
    checked = shenk("plugin", "check", "mine.py", "--game", "freeform", "-n", 1)
    assert "passed in freeform, as the GM cards" in checked.stdout
    asked = ("simulate", "freeform", "-n", 2, "--scenes", 3, "--json", *given)
    assert json.loads(shenk(*asked, "--gm", "cards").stdout)
    assert "no person or model" in shenk(*asked, "--gm", "model").stderr


def test_a_gm_that_raises_fails_its_check_and_its_simulation():
    name = plugin(GM.replace("return decision.suggestion", "return 1 / 0"))
    asked = ("simulate", "freeform", "-n", 2, "--scenes", 3, "--gm", "cards", "--with", name)
    for result in (shenk("plugin", "check", name, "--game", "freeform", "-n", 1), shenk(*asked)):
        assert (result.returncode, "ZeroDivisionError" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "source",
    [
        "def shenk_slash_commands(): return [Command('oracle', lambda w, t: [], 'x')]",
        "def shenk_commands(cli): cli.command('roll')(lambda: None)",
    ],
)
def test_a_command_that_clashes_fails_the_check(source):
    name = plugin(f"from shenk import *\n@hookimpl\n{source}")
    assert "Rename" in shenk("plugin", "check", name, "--game", "freeform", "-n", 1).stderr


def test_the_check_leaves_out_the_users_own_tables(home):
    (home / "tables").mkdir(parents=True)
    (home / "tables" / "mine.json").write_text("not JSON")
    assert shenk("plugin", "check", "doom-clock", "--game", "freeform", "-n", 1).returncode == 0


def rolling(*faces, **options):
    play = Play(game="haunters", auto_dice=True, archetype="savage", **options)
    play.until("turn")
    play.fix({"trait": faces})
    return play


def test_a_rule_sees_only_the_roll_that_stands_and_makes_a_tag_that_works():
    source = """
from shenk import *
from shenk_haunters import add_tag
@hookimpl
def shenk_result(table, pool, roll):
    if pool.name == "trait":
        add_tag(table, f"Rolled {roll['points']}", 5, on=pool.who)
"""
    play = rolling(1, 2, 3, plugins=[plugin(source), "push-your-luck"])
    play.script({"push": "yes"})
    play.say("")
    play.until("turn")
    assert [tag.name for tag in play.world.all(Tag) if tag.name.startswith("Rolled")] == [
        "Rolled 2"
    ]
    assert "↓ Rolled 2-5" in play.decision.foresee(play.decision.suggestion)


def test_a_rule_supplies_a_costs_prose():
    source = """
from shenk import *
@hookimpl
def shenk_decision(decision):
    if decision.key == "cost":
        own = {"kind": "harm", "tag": "Bleeding", "prose": "The old wound opens."}
        return decision.drafted(own)
"""
    play = rolling(1, plugins=[plugin(source)])
    shown = play.say("") + play.until("turn")
    assert "The cost: Bleeding-" in shown and "The old wound opens." in shown


def test_a_misspelt_meaning_is_an_error():
    source = "from shenk import *\n@hookimpl\ndef shenk_roll(roll): roll['pionts']"
    with pytest.raises(ShenkError, match="means pionts, but see points"):
        rolling(1, plugins=[plugin(source)]).say("")


def test_texts_follow_the_dials():
    play = rolling(9, urge_limit=12, success_on=7)
    shown = play.say("") + play.until("turn") + play.say("/set urge 12", "/why")
    assert "cleanly on 7 or more" in shown and "At 12 it takes over" in shown
    assert play.world.all(Haunter)[0].urge == 12
    assert "Urge 15" not in shown and "At 15" not in shown
    assert "9 or more Succeeds" in Play(succeeds_on=9, auto_dice=True).until("bid")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("return decision.suggestion", "pass", "returned no answer"),
        ('if seating.gm == "cards" else None', "", "takes every seat"),
    ],
)
def test_a_gm_s_usual_mistakes_are_named(old, new, cause):
    name = plugin(GM.replace(old, new))
    assert cause in shenk("plugin", "check", name, "--game", "freeform", "-n", 1).stderr


def test_a_gm_that_uses_chance_of_its_own_passes_the_check():
    name = plugin("import random\n" + GM.replace("{decision.key}", "{random.random()}"))
    assert shenk("plugin", "check", name, "--game", "freeform", "-n", 1).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Here")', '"Here" if text else table.nmae)', "nmae"),
        (
            'Oracle("omen", "An omen", lambda table, words: Reading("A crow."))',
            'Oracle("omen", "x")',
            "oracle/omen",
        ),
        ('status=lambda world: ""', "status=lambda world: 3", "Expected `str`"),
        ('Reading("A crow.")', '"A crow."', "must return a Reading"),
        ("oracles=[", "oracles=['mark', ", "Oracles"),
        ("views=", "scores=lambda table: [], views=", "function of (table"),
        ("views=", "effect=lambda w, k: Effect('x', 'air -1'), views=", "no number called"),
        ("views=", "scores=lambda t, n: [Score('a', 1, print, 'you')], views=", "Named record"),
        ("views=", "scores=lambda t, n: [Score('a', 1, lambda n: 1 / 0)], views=", "ZeroDivision"),
        ("views=", "tracks=[Track(Options, lambda o: 0, 6, 'cought')], views=", "no move cought"),
    ],
)
def test_the_check_reaches_creation_oracles_scores_and_tracks(old, new, cause):
    checked = shenk("plugin", "check", plugin(GAME.replace(old, new)), "-n", 1)
    assert (checked.returncode, cause in checked.stderr) == (1, True)


def test_a_move_that_spoils_a_record_is_not_saved():
    source = GAME.replace('"options"\n', '"options"\n    heat: int = 0\n')
    given = (
        "--with",
        plugin(source.replace("text):\n", "text):\n    table.one(Options).heat = 0.5\n")),
    )
    assert "could not be read back" in shenk("new", "tiny", "c.jsonl", *given, input="\n").stdout
    assert '"heat":0.5' not in Path("c.jsonl").read_text()
