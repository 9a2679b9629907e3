"""`shenk model` and `shenk model check`, against mocks of the providers."""

import json
import os
import subprocess
import sys

import pytest

from kit import shenk
from serving import refusal
from shenk.campaign import model_trial
from shenk_llm.setup import installing
from windows import Window

KEY = "sk-made-up-1234"


def chosen(home):
    path = home / "model.json"
    return json.loads(path.read_text()) if path.exists() else None


def stored(tmp_path):
    return json.loads((tmp_path / "llm/keys.json").read_text())


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("openai", "gpt-5-mini"),
        ("anthropic", "claude-sonnet-5"),
        ("gemini", "gemini-flash-latest"),
        ("openrouter", "openrouter/anthropic/claude-sonnet-5"),
    ],
)
def test_a_hosted_model_takes_a_key_and_one_call(providers, home, tmp_path, provider, model):
    providers.key = KEY
    result = shenk("model", input=f"{provider}\n {KEY} \n\n")
    assert (result.returncode, chosen(home)) == (0, {"model": model})
    assert (len(providers.bodies), "Rain falls." in result.stdout) == (1, True)
    assert (stored(tmp_path), KEY in result.stdout) == ({provider: KEY}, False)
    assert os.name == "nt" or (tmp_path / "llm/keys.json").stat().st_mode & 0o077 == 0


def test_a_stored_key_is_found_and_a_wrong_one_is_asked_for_again(providers, home, tmp_path):
    providers.key = KEY
    (tmp_path / "llm/keys.json").write_text('{"gemini": "stale", "other": "kept"}')
    result = shenk("model", input=f"\n\n\ny\n\n{KEY}\n2\n")
    assert all(words in result.stdout for words in ("Gemini (your key was found)", "valid key"))
    assert stored(tmp_path) == {"gemini": KEY, "other": "kept"}
    assert chosen(home) == {"model": "gemini-3.1-pro-preview"}


def test_damaged_keys_are_named_and_left_as_they_are(providers, tmp_path):
    (tmp_path / "llm/keys.json").write_text('{"openai": "half')
    result = shenk("model", input="n\n")
    assert (result.returncode, "Cannot read" in result.stdout) == (1, True)
    assert (tmp_path / "llm/keys.json").read_text() == '{"openai": "half'


@pytest.mark.parametrize("is_ollama", [False, True])
def test_a_local_server_is_found_when_it_is_asked_for(providers, home, monkeypatch, is_ollama):
    monkeypatch.setenv("SHENK_LOCAL_PORTS", str(providers.server_port))
    providers.models = ["nomic-embed-text", "qwen3:8b"]
    if not is_ollama:
        monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:1")
    assert "shenk model check" in shenk("model", input="A model on\n\n").stdout
    expected = {"model": "qwen3:8b", "base_url": providers.url}
    assert chosen(home) == ({"model": "ollama/qwen3:8b"} if is_ollama else expected)


def test_a_server_is_given_by_its_address_with_its_own_key(providers, home, tmp_path):
    providers.key = KEY
    shenk("model", input=f"another\n{providers.url}/\n{KEY}\n\n")
    assert chosen(home) == {"model": "stub", "base_url": providers.url}
    assert stored(tmp_path) == {f"127.0.0.1:{providers.server_port}": KEY}


@pytest.mark.parametrize(
    ("lines", "words"),
    [("", ""), ("chat\n", "shenk mcp"), ("local\nn\n", "No model was found"), ("x\n", "not on")],
)
def test_giving_up_changes_nothing(providers, home, lines, words):
    result = shenk("model", input=lines)
    assert (result.returncode, chosen(home), providers.bodies) == (1, None, [])
    assert all(one in result.stdout for one in (words, "No model was chosen."))


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_plugin_is_installed_only_by_a_yes_and_a_failure_is_named(monkeypatch, tool):
    def run(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1, "", "ERROR: No route to the index")

    commands = []
    monkeypatch.setattr(installing, "find_spec", lambda name: name == tool or None)
    monkeypatch.setattr(installing.shutil, "which", lambda name: name)
    monkeypatch.setattr(installing.subprocess, "run", run)
    shenk("model", input="anthropic\nn\n")
    assert commands == []
    assert "No route to the index" in shenk("model", input="anthropic\ny\nn\n").stdout
    assert {tool, sys.executable, "llm-anthropic"} <= set(commands[0])


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("way", ["launch", "/model"])
def test_a_new_player_reaches_a_models_first_scene_by_the_screen(providers, tmp_path, way):
    if way == "launch":
        window = Window()
        window.press("", see="First set up an AI game master")
        window.press("first\r", see="Which AI is to be your GM?", prompt=False)
    else:
        window = Window("new", "freeform")
        window.press("", see="/model sets up an AI one")
        window.press("/model\r", see="Set up an AI game master now?")
        window.press("y\r", see="Which AI is to be your GM?", prompt=False)
    window.press("1\r", see="It will not be shown", prompt=False)
    window.press(f"{KEY}\r", see="Which model?", prompt=False)
    window.press("\r", see="It works.")
    if way == "launch":
        window.press("new: free\r", see="Have gpt-5-mini as GM?")
        window.press("\r", see="What is your story about?")
    providers.says("Snow lies on the pass.")
    window.press("A pedlar in the Alps\r", see="Snow lies on the pass.")
    assert KEY not in window.text
    window.child.close()


def answering(moves, friend):
    answer = {f"line{number}": move for number, move in enumerate(moves, 1)}
    answer["scene"] = {"place": "A quay", "people": [{"name": friend}]}
    return lambda request: json.dumps({"answer": answer}) if request.is_author else "Fog lifts."


RIGHT = list(model_trial.LINES.values())


@pytest.mark.parametrize(
    ("reply", "verdict", "advice"),
    [
        (answering(RIGHT, "Osk"), "can author and narrate", ""),
        (answering(["talk"] * 5, "Osk"), "can only narrate", "misread 4 of 5"),
        (answering(RIGHT, "Bob"), "can only narrate", "cutting long prompts"),
        (lambda request: "Fog lifts.", "can only narrate", "/model author off"),
        (lambda request: refusal(401, "no"), "can neither", "valid key"),
    ],
)
def test_check_says_what_a_model_can_do_and_how_to_mend_it(server, reply, verdict, advice):
    server.reply, options = reply, ["-m", "stub", "--base-url", server.url]
    plain, data = (shenk("model", "check", *options, *more) for more in ([], ["--json"]))
    assert (verdict in plain.stdout, advice in plain.stdout) == (True, True)
    assert plain.returncode == data.returncode == ("neither" in verdict)
    found = json.loads(data.stdout)
    assert (found["author"], found["narrate"]) == ("and" in verdict, "neither" not in verdict)


def test_check_with_no_model_calls_none():
    result = shenk("model", "check")
    assert (result.returncode, "No model has been chosen" in result.stderr) == (1, True)
