"""Choosing a model, its style, and a player's own templates."""

import json
import os
import shutil

import pytest

from kit import Play, shenk
from shenk import ShenkError, config_folder


def sitting(server, *arguments, lines="/shenk\n"):
    """How many calls it made, and what it showed."""
    before = len(server.requests)
    seed = ["--seed", 1] if arguments[0] == "new" and "--seed" not in arguments else []
    result = shenk(*arguments, *seed, input=lines)
    assert result.returncode == 0
    return len(server.requests) - before, result.stdout + result.stderr


def test_each_campaign_remembers_its_own_gm(server, tmp_path, home):
    with_model, without, by_hand = (tmp_path / name for name in "abc")
    sitting(server, "new", "rats", without, "--quick")
    sitting(server, "new", "rats", by_hand, "--quick", "--gm", "human", lines="")
    lines = f"/model stub {server.url}\n/model budget 4,000\n"
    sitting(server, "new", "rats", with_model, "--quick", lines=lines)
    calls, shown = sitting(server, "play", with_model, lines="/model\n/shenk\n")
    assert (calls > 0, "budget 4,000" in shown) == (True, True)
    assert sitting(server, "play", without)[0] == 0
    assert "The GM is a person" in sitting(server, "play", by_hand, lines="/model\n")[1]
    sitting(server, "play", with_model, lines="/model off\n")
    assert sitting(server, "play", with_model)[0] == 0
    assert "127.0.0.1" not in with_model.read_text("utf-8")
    files = [path for path in home.rglob("*") if path.is_file()]
    assert os.name == "nt" or {path.stat().st_mode & 0o077 for path in files} == {0}


def test_a_story_that_has_had_no_model_is_not_sent_unasked(server, tmp_path):
    sitting(server, "new", "rats", tmp_path / "a", "--quick", lines=f"/model stub {server.url}\n")
    calls, shown = sitting(server, "new", "rats", tmp_path / "b", "--quick", lines="yes\n\n")
    assert (calls, "--gm model" in shown) == (0, True)
    copy = shutil.copy(tmp_path / "a", tmp_path / "from another machine")
    assert sitting(server, "play", copy)[0] == 0
    assert sitting(server, "play", copy, "--gm", "model")[0] > 0
    assert sitting(server, "play", copy)[0] > 0


def test_what_the_environment_holds_for_openai_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: hush-1\nAuthorization: Bearer hush-2")
    for name in ("OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "hush-3")
    server.seat()
    assert server.requests
    assert "hush" not in str([request.headers.items() for request in server.requests])


def test_with_nobody_to_ask_spending_stops_at_the_default_cap(server, tmp_path):
    usage = {"choices": [], "usage": {"prompt_tokens": 400_000, "completion_tokens": 0}}
    usage["usage"]["total_tokens"] = 400_000
    server.reply = lambda request: ["Rain falls.", json.dumps(usage).encode()]
    options = ["--quick", "-m", "stub", "--base-url", server.url]
    calls, shown = sitting(server, "new", "haunters", *options, lines="\n" * 20)
    assert (calls in (3, 4), shown.count("The cap of 1,000,000 tokens")) == (True, 1)


def test_a_damaged_choice_is_reported_and_play_goes_on(home):
    home.mkdir()
    (home / "model.json").write_text('{"budget": 5}')
    result = shenk("new", "rats", "--quick", input="/model off\n")
    assert (result.returncode, "model.json" in result.stderr) == (0, True)
    assert shenk("play").stderr == ""


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("gpt-4o-mini", "needs a key. Give one to `shenk model`"),
        ("claude-sonnet-4.5", "`shenk model`"),
        ("llama3.2:3b", "ollama pull llama3.2:3b"),
        ("local 127.0.0.1:1", "http://"),
        ("http://127.0.0.1:1/v1", "Give a name"),
        ("narrator gpt-4o-mini", "Choose the author"),
        ("setup", "needs a terminal"),
        ("budget 12", "from 2,000"),
        ("timeout nan", "seconds"),
        ("cap", "takes a number"),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_its_remedy(words, remedy, home):
    play = Play()
    with pytest.raises(ShenkError) as refusal:
        play.say(f"/model {words}")
    assert remedy in str(refusal.value)
    assert (play.campaign.seats.gm.name, (home / "model.json").exists()) == ("tables", False)


def test_a_model_takes_over_from_a_human_gm_in_mid_question(server):
    play = Play(gm="human")
    assert "Rain falls." in play.say(f"/model stub {server.url}")
    assert play.key == "turn"


def test_tone_language_and_length_reach_the_prompt_as_text_and_outlive_undo(server):
    play = server.seat()
    play.say("/shenk", "/tone dry {{ 7 * 7 }}", "/language Italian", "/length long", "/undo")
    server.says("I gatti dormono.")  # which in English would be the model speaking as "I"
    assert "I gatti dormono." in play.say("Is it late?")
    assert all(
        words in server.sent for words in ("dry {{ 7 * 7 }}", "Italian", "about 13 sentences")
    )
    play.say("/tone default", "/length short", "Is it late?")
    assert "Tone" not in server.sent
    assert "about 4 sentences" in server.requests[-1]["messages"][-1]["content"]


def test_a_template_in_the_config_folder_takes_the_place_of_ours(server, home):
    (home / "prompts").mkdir(parents=True)
    (home / "prompts/system.j2").write_bytes("\ufeffRun {{ game.title }}.\r\nÉlan!".encode())
    server.seat()
    assert server.requests[0]["messages"][0]["content"] == "Run Rats in the Walls.\nÉlan!"


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (b"One\nTwo {% if %}", "prose.j2, line 2"),
        (b"One\n\n{{ drfat }}", "prose.j2, line 3: 'drfat' is undefined"),
        (b"{{ game.__class__.__mro__ }}", "prose.j2, line 1"),
        (b"\n{% include 'gone.j2' %}", "line 2: there is no template gone.j2"),
        (b"Caf\xe9", "prose.j2: it is not saved as UTF-8"),
    ],
)
def test_a_broken_template_is_reported_once_by_file_and_line(server, home, text, where):
    (home / "prompts").mkdir(parents=True)
    (home / "prompts/prose.j2").write_bytes(text)
    play = server.seat()
    assert "Rain falls." in play.say("/shenk")
    (notice,) = play.texts("notice")
    assert where in notice
    assert str(home) in notice


def test_with_the_author_off_the_tables_decide_and_the_model_still_narrates(server):
    play = server.seat()
    assert "author off" in play.say("/model author off")
    before = len(server.requests)
    assert "Rain falls." in play.say("/shenk", "I look around")
    assert [request.is_author for request in server.requests[before:]] == [False, False]
    assert '"author":false' in (config_folder() / "model.json").read_text()


def test_another_model_may_narrate_and_is_sent_no_secret(server, tmp_path):
    options = ["--quick", "-m", "writer", "--base-url", server.url]
    lines = f"/model narrator teller {server.url}\n"
    sitting(server, "new", "haunters", tmp_path / "a", *options, lines=lines)
    del server.requests[:]
    _, shown = sitting(server, "play", tmp_path / "a", lines="I look around\n/model\n")
    assert {(one["model"], one.is_author) for one in server.requests} == {
        ("writer", True),
        ("teller", False),
    }
    assert ["# Secret" in one.text for one in server.requests if not one.is_author] == [False]
    assert f"(with teller at {server.url} as narrator)" in shown


@pytest.mark.parametrize("how", ["/model narrator off", "/model other {}", "-m"])
def test_a_narrator_is_not_left_behind_when_the_choice_changes(server, tmp_path, how):
    lines = f"/model writer {server.url}\n/model narrator teller {server.url}\n"
    sitting(server, "new", "freeform", tmp_path / "a", "--quick", lines=lines)
    del server.requests[:]
    options = ["-m", "other", "--base-url", server.url] if how == "-m" else []
    lines = f"{'/model' if options else how.format(server.url)}\n/shenk\n\n"
    calls, _ = sitting(server, "play", tmp_path / "a", *options, lines=lines)
    assert calls
    assert "teller" not in [one["model"] for one in server.requests]
