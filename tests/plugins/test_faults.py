"""A plugin that goes wrong is named with its file and line, and costs nothing."""

import json
from pathlib import Path

import pytest

from kit import Play, Script, shenk
from shenk import Illegal, ShenkError

COUNTING = """
class Count(Record):
    collection = "count"
    moves: int = 0

@hookimpl
def shenk_after(table, move):
    table.one(Count).moves += 1
    if move == "twist":
        table.then("later")

@hookimpl
def shenk_amend(game):
    return game.plus(moves=[Move("later", lambda table, text: table.confirm("later", "Well?"))])
"""
UNLOADABLE = {
    "def (:": (5, "SyntaxError"),
    "x = 1\nimport nowhere": (6, "No module named 'nowhere'"),
    "raise SystemExit(3)": (5, "SystemExit"),
    "x = 1": (1, "it has no hooks"),
    "@hookimpl\ndef shenk_rol(roll): ...": (6, "Did you mean shenk_roll?\n"),
    "def shenk_roll(roll): ...": (5, "needs @hookimpl"),
    "@hookimpl\ndef shenk_pool(dice): ...": (6, "It may take world and pool"),
    "@hookimpl(wrapper=True)\ndef shenk_pool(): yield": (6, "cannot be a wrapper"),
    "GAMES = 3\n@hookimpl\ndef shenk_pool(): ...": (5, "GAMES must be a list"),
    "class Options(Record):\n n: int = 1\n@hookimpl\ndef shenk_pool(): ...": (5, "name of its own"),
    "class Mine(Record):\n n: int = 1\n@hookimpl\ndef shenk_pool(): ...": (5, "needs a line"),
    "class Mine(Record):\n collection = 'rats'\n@hookimpl\ndef shenk_pool(): ...": (
        5,
        "taken by Rat",
    ),
    "class Mine(Record):\n collection = 'm'\n seen = []\n@hookimpl\ndef shenk_pool(): ...": (
        7,
        "seen needs a type: seen: list",
    ),
    "@hookimpl\ndef shenk_amend(game): return game.plus(moves=[Move('m', lambda table: 1)])": (
        6,
        "the move m, which must be a function of (table, text)",
    ),
    "@hookimpl\ndef shenk_decision(decision):\n Turn('', '', Step()).suggesting('pray', 'Pray')": (
        7,
        "takes a Step",
    ),
    "@hookimpl\ndef shenk_scene(): return 'rain'": (6, "which is not None"),
    "@hookimpl\ndef shenk_amend(game): return 1": (6, "returned 1, which is not a Game"),
    "@hookimpl\ndef shenk_amend(game): return game.plus(tables=['no.md'])": (6, "not a file"),
    "@hookimpl\ndef shenk_game(): return 'chess'": (6, "not a Game"),
    "@hookimpl\ndef shenk_after(): return 1 / 0": (6, "ZeroDivisionError"),
}
MID_MOVE = {
    "def shenk_roll(roll): return 1 / 0": "ZeroDivisionError",
    "def shenk_roll(roll): return 7": "returned 7, which is not a Roll",
    "def shenk_roll(roll): return replace(roll, faces=(13,))": "13, which is not a face",
    "def shenk_roll(table): table.draw('nowhere')": "no table called nowhere",
    "def shenk_roll(table): table.then('nowhere')": "no move nowhere",
    "def shenk_roll(table): table.say('It is raining.')": "takes a kind",
    "def shenk_roll(table): table.ask(Choice('a', 'b', 'c', ['c', 'd']))": "not a dict",
    "def shenk_roll(table): table.ask(Choice('a', 'b', 'z', {'c': 'C', 'd': 'D'}))": "no legal",
    "def shenk_roll(table): table.one(Spotlight).scene /= 2": "Expected `int`, got `float`",
    "def shenk_roll(table): table.one(Spotlight).focus = object()": "cannot be saved",
    "def shenk_pool(pool): return replace(pool, bonus=1)": "a bonus of 1, which is not a dict",
    "def shenk_pool(pool): return pool.plus(points=1)": "gain and lose, and not points",
    "def shenk_pool(pool): return pool.count + 1": "not a Pool",
    "def shenk_pool(pool): return replace(pool, count=-1)": "not from 0 to 1,000",
    "def shenk_pool(pool): return replace(pool, die=pool.die.rerolling(99))": "number of faces",
    "def shenk_pool(world): world.one(Spotlight).scene += 1": "may only read",
    "def shenk_dial(name): return 1.5 if name.startswith('wrath') else None": "not a whole number",
}


@pytest.mark.parametrize("source", UNLOADABLE)
def test_a_rule_that_cannot_start_leaves_no_file(write, source):
    line, words = UNLOADABLE[source]
    result = shenk("new", "rats", "c.jsonl", "--quick", "--with", write(source))
    assert (result.returncode, Path("c.jsonl").exists()) == (1, False)
    assert f"mine failed at {Path('mine.py').absolute()}, line {line}: " in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize("source", MID_MOVE)
def test_a_fault_in_a_move_writes_nothing_and_play_goes_on_without_the_rule(write, source):
    play = Play(path=Path("c.jsonl"), auto_dice=True, plugins=[write(f"@hookimpl\n{source}")])
    play.until("bid")
    before, state = Path("c.jsonl").read_bytes(), play.state
    assert play.decision.describe() and play.decision.foresee(play.decision.suggestion)
    with pytest.raises(ShenkError, match=r"house rule mine failed at \S+mine.py, line 6") as error:
        play.say("")
    assert MID_MOVE[source] in str(error.value)
    assert (Path("c.jsonl").read_bytes(), play.state, play.key) == (before, state, "bid")
    play.say("/rules off mine")
    assert play.key == "bid"
    assert "succeed" in play.say("")
    play.log.close()


def test_a_program_is_told_how_to_go_on(write):
    rule = write(
        "@hookimpl\ndef shenk_slash_commands(): return 1 / 0\n@hookimpl\ndef shenk_pool(): ..."
    )
    with Script("new", "freeform", "--quick", "--with", rule) as script:
        (error,) = script.say("/help")
        assert error["message"].endswith("or go on with /rules off mine")
        assert script.say("/rules off mine")[0]["text"] == "House rules: mine is off."
        assert script.say("/help")[0]["type"] == "event"


@pytest.mark.parametrize("returned", ["'words'", "None", "['words']", "1 / 0"])
def test_a_view_that_goes_wrong_is_named(write, returned):
    view = f"View('look', lambda world, text: {returned}, 'Look')"
    play = Play(
        plugins=[write(f"@hookimpl\ndef shenk_amend(game): return game.plus(views=[{view}])")]
    )
    with pytest.raises(ShenkError, match=r"mine.py, line 6"):
        play.say("/look")


def test_a_rule_that_loops_or_is_impure_is_stopped(write):
    loop = (
        "@hookimpl\ndef shenk_after(table, move): move == 'twist' and table.then('twist') or None"
    )
    with pytest.raises(ShenkError, match="round in circles"):
        Play(game="freeform", plugins=[write(loop)]).say("/twist")
    fickle = "@hookimpl\ndef shenk_roll(table): table.confirm(str(random.random()), 'Well?')"
    play = Play(auto_dice=True, plugins=[write(fickle)])
    play.until("bid")
    play.say("")
    play.say("yes")
    with pytest.raises(ShenkError, match="not pure"):
        play.say("yes")


def notices(script):
    return " ".join(one["text"] for one in script.opening if one.get("kind") == "notice")


def moves():
    return json.loads(shenk("show", "c.jsonl", "--json").stdout)["state"]["count"]["count"]["moves"]


def test_a_missing_rule_is_reported_and_its_state_waits_for_it(write):
    with Script("new", "freeform", "c.jsonl", "--quick", "--with", write(COUNTING)) as script:
        script.say("/twist")
        assert script.last["key"] == "later"
    assert "mine.py" not in Path("c.jsonl").read_text("utf-8")
    with Script("play", "c.jsonl") as script:  # the file is right there, and is not loaded
        assert "mine is missing" in notices(script)
        script.say("/shenk")
        assert (script.last["key"], moves()) == ("turn", 2)
    with Script("play", "c.jsonl", "--with", "mine.py") as script:
        assert notices(script) == ""
        script.say("/shenk")
    assert moves() == 3
    assert "--with mine.py" in shenk("play", "c.jsonl", "--with", "mine.py").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_changed_rule_is_reported_once_and_saving_it_otherwise_is_no_change(write, encoding):
    rule = Path(write(COUNTING + "# café\n"))
    shenk("new", "freeform", "c.jsonl", "--quick", "--with", rule)
    rule.write_text(rule.read_text("utf-8"), encoding, newline="\r\n")
    with Script("play", "c.jsonl", "--with", rule) as script:
        assert notices(script) == ""
    write(COUNTING.replace("+= 1", "+= 10"))
    for said in (True, False):
        with Script("play", "c.jsonl", "--with", rule) as script:
            assert ("mine has changed" in notices(script)) == said
            script.say("/shenk")
    assert moves() == 21


@pytest.mark.parametrize(
    "source",
    ["def (:", *(f"@hookimpl\ndef shenk_{h}(): 1 / 0" for h in ("amend", "sheet", "decision"))],
)
def test_a_kept_rule_that_breaks_is_left_out_of_the_sitting(write, home, source):
    shenk("plugin", "add", write(COUNTING))
    shenk("new", "rats", "c.jsonl", "--quick", "--with", "mine")
    Path(write(source)).replace(home / "plugins/mine.py")
    with Script("play", "c.jsonl") as script:
        assert "mine.py, line" in notices(script)
        assert script.say("")[0]["type"] == "event"
    for command in (["list"], ["show", "c.jsonl"], ["export", "c.jsonl"], ["new", "rats"]):
        assert shenk(*command).returncode == 0


def test_a_file_that_no_longer_loads_leaves_its_last_reading_in_force(write):
    play = Play(game="freeform", plugins=[write(COUNTING)])
    for source in ("def (:", "@hookimpl\ndef shenk_amend(): 1 / 0"):
        with pytest.raises(ShenkError, match=r"mine\.py, line"):
            play.say(f"/rules on {write(source)}")
    play.say("/twist")
    assert play.key == "later"


def test_a_campaign_whose_game_is_missing_can_be_read_and_exported(write):
    game = write(
        """
        from shenk_freeform import GAME

        @hookimpl
        def shenk_game():
            return replace(GAME, name="mine")
        """
    )
    shenk("new", "mine", "c.jsonl", "--quick", "--with", game, input="I count the spoons.\n")
    before = Path("c.jsonl").read_bytes()
    for command in (
        ["play"],
        ["play", "--json"],
        ["show"],
        ["export"],
        ["export", "--format=json"],
    ):
        result = shenk(*command, "c.jsonl", input="I go on.\n")
        assert result.returncode == 0
        assert "I count the spoons." in result.stdout
        assert ("can be read and not played" in result.stdout) == ("play" in command)
    assert "the game mine is not installed" in shenk("list").stdout
    assert Path("c.jsonl").read_bytes() == before
    assert "Saved." in shenk("play", "c.jsonl", "--with", game).stdout


def test_a_rule_may_refuse_an_answer(write):
    rule = write(
        "@hookimpl\ndef shenk_after(move):\n if move == 'twist': raise Illegal('Not now.')"
    )
    with pytest.raises(Illegal, match=r"^Not now\.$"):
        Play(game="freeform", plugins=[rule]).say("/twist")
