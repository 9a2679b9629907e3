"""The REPL, in a real terminal."""

import json
import shlex
import sys

import pytest

from kit import SHENK, shenk
from windows import Window

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

ENTER, TAB, UP, ALT_ENTER, CTRL_C, CTRL_D = "\r", "\t", "\x1b[A", "\x1b\r", "\x03", "\x04"


@pytest.fixture
def window():
    windows = []

    def open_window(*arguments, see, **options):
        windows.append(Window(*arguments, **options))
        windows[-1].press("", see=see)
        return windows[-1]

    yield open_window
    for opened in windows:
        opened.child.close(force=True)


def quick(window, *more, **options):
    return window("new", "rats", "--quick", "--seed", 1, *more, see="What do you do", **options)


def test_from_launch_to_a_scene_then_away_mid_contest_and_back(window):
    first = window(see="What shall we play?")
    first.press(ENTER, see="What is your story about?")
    first.press(ENTER, see="Ready?")
    first.press(ENTER, see="Scene 1")
    assert "Hate 5 Love 4 Ability 10" in " ".join(first.status.split())
    first.press("I demand the truth" + ENTER, see="Your bid")
    first.press(CTRL_D, see="Saved. To come back: shenk play rats-1")
    assert first.child.exitstatus == 0

    second = window("play", see="Your bid")
    assert "the story so far" in second.text
    assert "I demand the truth" in second.text


def test_odds_follow_the_bid_as_it_is_typed(window):
    game = quick(window)
    game.press(ENTER, see="The GM bids 3")
    game.press("a1", see="win 6% · tie 25% · lose 69%")
    game.press(" 2p", see="win 34% · tie 31% · lose 34%")
    game.press(" l9", see="Love cannot take 9")
    game.press(CTRL_C, see="Enter: a3")
    game.press(CTRL_C, see="Cancelled.")
    game.press(CTRL_C, see="nothing to cancel")


def test_commands_complete_and_a_mistyped_one_gets_a_suggestion(window):
    game = quick(window)
    game.press("/ti", see="This present and the erased")
    game.press(TAB, see="› /timeline")
    game.press(ENTER, see="Present 1, this one")
    game.press("/shete" + ENTER, see="Did you mean /sheet?")
    game.press(UP + UP, see="Did you mean /sheet? /help lists the commands. › /timeline")


def test_several_lines_are_one_answer_and_markup_stays_text(window):
    game = quick(window)
    game.press(f"/note [bold]one{ALT_ENTER}two\\{ENTER}<b>three{ENTER}", see="Note:")
    assert "Note: [bold]one two <b>three" in game.text


def test_a_change_with_real_dice_fits_in_fifty_columns(window):
    game = quick(window, "--dice", "ask", columns=50)
    for keys, see in [
        ("/change", "When, and to do what?"), ("", "The present reshapes"),
        ("/contest", "Your bid"), ("a9", "roll 9d12"), ("2 2 2 2 2 2 2 2 2", "The GM, from"),
        ("9 9", "enough for a Change"), ("/change", "This costs 7 Wrath"), ("", "roll 5d12"),
        ("9 9 9 2 2", "Make 3 things true"), ("I own a lighthouse", "2 ›"), ("love", "3 ›"),
        ("-", "roll 10d12"), ("", "now Femi: “I own a lighthouse.” kept Femi's Love"),
    ]:  # fmt: skip
        game.press(keys + ENTER, see=see)
    assert all(line.endswith(" ") for line in game.screen.display)


def test_a_form_is_changed_a_field_at_a_time(window):
    game = quick(window)
    game.press(ENTER, see="Your bid")
    game.press("amend" + ENTER, see="Keep all of this")
    game.press("lose" + ENTER, see="› Lose, and…")
    game.press(CTRL_C, see="Starting that answer again.")
    game.press("win" + ENTER, see="› Win, and…")
    game.press("the roof holds" + ENTER, see="3 Win, and… the roof holds")
    game.press(ENTER, see="Win The roof holds.")


@pytest.mark.parametrize("columns", [80, 50])
def test_haunters_shows_bars_ideas_and_odds_and_keeps_only_the_story(window, columns):
    arguments = ("new", "haunters", "--quick", "--seed", 1, "--dice", "ask", "--set", "solo=off")
    game = window(*arguments, see="Your own words, or a number", columns=columns)
    assert "█░░░░" in game.text
    assert "Urge 0/15" in game.status
    game.press("I sneak past", see="no cost")
    game.press(CTRL_C + "1" + ENTER, see="roll 1d")
    game.press("1" + ENTER, see="Rolled 1: success at a cost")
    assert "or a number" not in game.text
    assert "› I " in game.text
    assert all(line.endswith(" ") for line in game.screen.display)


def test_a_spinner_shows_the_wait_and_ctrl_c_keeps_what_has_come(window, server):
    def slow(request):
        yield (
            "Snow falls on the quay. " * 2
            + "A long grey barge noses in under the bridge, late. The"
        )
        server.release.wait(60)

    opened = quick(window, columns=50)
    scene = {"place": "The quay", "people": [], "hatreds": ["karaoke"], "situation": "Snow."}
    server.reply = lambda asked: json.dumps({"answer": scene}) if asked.is_author else slow(asked)
    opened.press(f"/model stub {server.url}{ENTER}", see="The GM is model stub")
    opened.press(f"/shenk{ENTER}", see="bridge, late.", prompt=False)
    opened.press("", see="Ctrl-C stops it", prompt=False)
    opened.press(CTRL_C, see="Stopped.")
    assert opened.text.count("Snow falls on the quay. A long grey barge noses in under") == 1
    assert "stops it" not in opened.text
    opened.press(f"/edit{ENTER}", see="/edit Snow falls")
    opened.press(f" It is Tuesday.{ENTER}", see="It is Tuesday.")
    opened.press(f"/recap{ENTER}", see="the story so far")
    assert "It is Tuesday." in opened.text.partition("the story so far")[2]


def test_a_house_rule_that_fails_is_mended_without_leaving(window, tmp_path):
    rule = tmp_path / "mine.py"
    source = "from shenk import hookimpl\n@hookimpl\ndef shenk_scene(table): table.say('x', {})"
    play = quick(window)
    rule.write_text(source.format("1 / 0"))
    play.press(f"/rules on {rule}{ENTER}", see="House rules: mine is on.")
    play.press(f"/shenk{ENTER}", see="line 3: ZeroDivisionError")
    rule.write_text(source.format("'[b]Sleet.'"))
    play.press(f"/rules on mine{ENTER}", see="mine has changed")
    play.press(f"/shenk{ENTER}", see="[b]Sleet.")


def test_a_simulation_shows_its_progress():
    shown = Window("simulate", "rats", "-n", 4, "--with", "doom-clock", "--compare")
    shown.press("", see="Endings", prompt=False)
    assert "Playing [####" in shown.text
    assert "4/4" in shown.text


def test_a_story_goes_to_a_model_only_after_a_yes_and_the_cap_asks_too(window, server, tmp_path):
    lines = f"/model stub {server.url}\n/model cap 7500\n"
    shenk("new", "haunters", tmp_path / "a", "--quick", input=lines)
    old = (tmp_path / "a").rename(tmp_path / "from another machine")
    question = "This campaign's story will be sent to it."
    game = window("play", old, see=question)
    game.press(ENTER, see="GM: tables")
    game.press(CTRL_D, see="Saved.")
    assert question not in window("play", old, see="GM: tables").text
    assert server.requests == []

    game = window("new", "haunters", "--quick", "--seed", 1, see=question)
    game.press(ENTER, see="What do you do")
    game.press(ENTER, see="Go on, for 7,500 more?")
    calls = len(server.requests)
    game.press("yes" + ENTER, see="What do you do")
    assert len(server.requests) > calls > 0


def test_the_up_key_recalls_this_campaigns_lines_and_no_others(window, home):
    game = quick(window)
    game.press("/note zanzibar" + ENTER, see="Note:")
    game.press("I look about me" + ENTER, see="› I look about me")
    game.press(CTRL_D, see="Saved.")
    again = window("play", see="the story so far")
    again.press(UP + "!", see="› I look about me!")
    quick(window).press(UP + "!", see="› !")
    holding = [
        one.name for one in home.rglob("*") if one.is_file() and b"zanzibar" in one.read_bytes()
    ]
    assert holding == ["rats-1.jsonl"]


def test_the_records_new_lines_are_by_the_cursor_until_the_next_answer(window, server):
    record = [{"kind": "fact", "name": "", "text": "The ferry leaks."}]
    answer = {"step": {"move": "aside", "text": "It is late."}, "details": {}, "happens": ""}
    answer |= dict.fromkeys(("win", "lose", "remark", "idea"), "") | {"difficulty": "none"}
    answer |= {key: [] for key in ("applies", "hatreds", "against", "gives_up")}
    server.reply = lambda request: json.dumps({"answer": answer, "record": record})
    game = quick(window)
    game.press(f"/model stub {server.url}{ENTER}", see="The GM is model stub")
    game.press("Is it late" + ENTER, see="+ The ferry leaks.")
    game.press("/fact ferry" + ENTER, see="1 fact")
    assert ("+ The ferry" in game.text, "+ marks" in game.text) == (False, False)


def test_lines_pasted_while_a_model_speaks_wait_as_one_answer(window, server):
    def slow(request):
        yield "Snow falls on the quay, and on the long grey barge under the bridge. The"
        server.release.wait(60)
        yield " end."

    opened = quick(window, columns=50)
    scene = {"place": "The quay", "people": [], "hatreds": ["karaoke"], "situation": "Snow."}
    server.reply = lambda asked: json.dumps({"answer": scene}) if asked.is_author else slow(asked)
    opened.press(f"/model stub {server.url}{ENTER}", see="The GM is model stub")
    opened.press(f"/shenk{ENTER}", see="Ctrl-C stops it", prompt=False)
    opened.press("", see="Snow falls", prompt=False)
    calls = len(server.requests)
    opened.paste("I wave.\rI shout.\rI swim.")
    server.release.set()
    opened.press("", see="I swim.")
    assert "› I wave. I shout. I swim." in opened.text
    assert len(server.requests) == calls


def test_ctrl_z_gives_the_shell_back_and_fg_resumes():
    shell = Window(program=["bash", "--norc", "-i"])
    shell.press(f"{shlex.join(SHENK)} new rats --quick --seed 1{ENTER}", see="What do you do")
    shell.press("I wait\x1a", see="Stopped", prompt=False)
    shell.press(f"fg{ENTER}", see="-m shenk new rats", prompt=False)
    shell.press(" here", see="› I wait here")
    shell.child.close(force=True)
