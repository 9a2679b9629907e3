import json

import pytest

from kit import Script, shenk


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def test_enter_alone_plays_a_whole_campaign(path):
    with Script("new", "rats", path, "--seed", 3) as script:
        keys = []
        while script.last["type"] == "decision":
            keys.append(script.last["key"])
            assert "error" not in [message["type"] for message in script.say("")]
        assert {"turn", "bid", "intent", "price", "claims", "epilogue"} <= set(keys)
        assert script.say("anything")[0]["type"] == "error"
        script.say("/undo")
        assert script.last["key"] == keys[-1]
        script.say("")
    assert script.process.returncode == 0
    shown = json.loads(shenk("show", path, "--json").stdout)
    assert (shown["game"], shown["ended"]) == ("rats", True)
    assert shown["scene"] > 4


def test_bad_input_is_an_error_and_the_decision_is_repeated(path):
    with Script("new", "rats", path, "--quick", "--seed", 1) as script:
        stale = script.last["id"]
        script.say("")
        decision, id = script.last, script.last["id"]
        for line in [
            "", "not json", "[1]", "[" * 100_000, {"id": id}, {"text": "a1"}, {"id": id, "text": 5},
            {"id": stale, "text": "a1"}, {"id": id, "text": "a99"}, {"id": id, "answer": None},
            {"id": id, "answer": {"ability": True}}, {"id": id, "text": "/shenk"},
            {"id": id, "text": "/sheeet"}, {"id": id, "text": "x" * 200_000},
        ]:  # fmt: skip
            assert [message["type"] for message in script.send(line)] == ["error"]
            assert script.last == decision
        assert decision["pools"]["ability"] == 10
        replies = script.send({"id": id, "answer": {"ability": 2}})
        assert replies[0]["kind"] == "roll"


def test_being_killed_mid_contest_loses_nothing(path):
    with Script("new", "rats", path, "--quick", "--dice", "ask") as script:
        script.say("I demand to see the ledger")
        script.say("a2")
        script.say("9 10")
        script.process.kill()
    with Script("play", path, "--dice", "ask") as again:
        assert again.last == script.last
        assert again.opening[0]["kind"] == "recap"
        assert "I demand to see the ledger" in again.opening[0]["text"]


def test_show_reads_a_campaign_that_is_being_played_and_a_second_player_is_refused(path):
    with Script("new", "rats", path, "--quick"):
        assert json.loads(shenk("show", path, "--json").stdout)["scene"] == 1
        assert "another window" in shenk("play", path, "--json").stderr


def test_a_human_gm_is_asked_with_the_draft_as_the_suggestion(path):
    with Script("new", "rats", path, "--quick", "--gm", "human") as script:
        for key in ("opening", "weave", "frame"):
            assert (script.last["seat"], script.last["key"]) == ("gm", key)
            assert script.last["schema"]["type"] == "object"
            script.say("")
        assert (script.last["seat"], script.last["key"]) == ("gm", "scene")
        assert len(script.last["suggestion"]) > 100
        assert script.say("A cellar.")[0] == {"type": "event", "kind": "scene", "text": "A cellar."}
