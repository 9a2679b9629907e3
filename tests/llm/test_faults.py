"""Whatever a model or its server does, there is one notice, and the table GM carries on."""

import json
import socket
import time
from itertools import groupby
from types import SimpleNamespace

import pytest

from kit import Play, Script
from serving import Plain, event, refusal
from shenk import Seating, ShenkError
from shenk_llm import client
from shenk_llm.client import thoughts

JSON = {"Content-Type": "application/json"}
CUT = Plain(200, f"data: {event('Rain falls. And').decode()}\n\n", {"Content-Length": "9999"})

FAULTS = {
    "401": (refusal(401, "bad key"), "shenk model"),
    "404": (Plain(404), "Check the name"),
    "429": (refusal(429, "slow down", **{"Retry-After": "50"}), "rate-limited"),
    "500": (refusal(500, "out of \x1b[31mmemory"), "500: out of memory). Check its server"),
    "overflow": (refusal(400, "exceeds the available context size"), "a context of 12,288"),
    "empty": ([event("", "stop")], "sent nothing"),
    "no events": ([], "sent nothing"),
    "html": (Plain(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "ends in /v1"),
    "refusal": ([event(refusal="No."), event(finish="stop")], "refused"),
    "only thoughts": ("<think>Let me see.", "sent nothing"),
    "only reasoning": ([event(reasoning_content="Hmm."), event(finish="length")], "cut short"),
    "json": ('{"scene": "Rain."}', "data, not prose"),
    "fenced json": ('```json\n{"scene": "Rain."}\n```', "data, not prose"),
    "no full stop": ("rain " * 400, "finish a sentence"),
    "endless thought": (["<think>", *["hmm " * 2000] * 6], "would not stop"),
}
MIDWAY = {
    "cut": (CUT, "/model"),
    "malformed event": (["Rain falls. And", b"{broken"], "/model"),
    "error event": (["Rain falls. And", b'{"error": {"message": "overloaded"}}'], "overloaded"),
    "ends early": ("Rain falls. And", "broke off"),
    "length": (["Rain falls. And", event(finish="length")], "/length short"),
    "filter": (["Rain falls. And", event(finish="content_filter")], "/tone"),
}


@pytest.mark.parametrize("fault", [*FAULTS, *MIDWAY])
def test_a_fault_ends_in_one_notice_that_says_what_to_do_and_then_the_draft(server, fault):
    reply, remedy = (FAULTS | MIDWAY)[fault]
    server.says(situation="A barge comes in.")
    usual = server.reply
    server.reply = lambda request: usual(request) if request.is_author else reply
    play = server.seat()
    (notice,) = play.texts("notice")
    assert remedy in notice
    assert len(notice) < 240
    shown = "Rain falls.\n\n" if fault in MIDWAY else ""
    assert play.texts("scene") == [f"{shown}A barge comes in."]


@pytest.mark.parametrize("fault", ["401", "empty", "cut", "length"])
def test_when_the_author_fails_the_tables_answer_with_one_notice(server, fault):
    server.reply = lambda request: (FAULTS | MIDWAY)[fault][0]
    play = server.seat()
    assert len(play.texts("notice")) == 1
    assert play.state == Play().state


@pytest.mark.parametrize("chunk", [None, "Rain", event(reasoning_content="hm"), event("")], ids=str)
def test_a_stall_a_trickle_and_endless_reasoning_all_meet_the_deadline(server, chunk):
    def stall(request):
        while not server.release.wait(0.02):
            yield from [chunk] * bool(chunk)

    server.reply = stall
    (notice,) = server.seat(timeout=0.5).texts("notice")
    assert "/model timeout 1.5" in notice


def test_a_refused_connection_is_a_notice(server):
    with socket.socket() as closed:  # bound, so that nothing else can be listening there
        closed.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert "Check that it is up" in server.seat().texts("notice")[0]


def test_a_dead_model_is_rested_for_longer_each_time_until_it_is_called_back(server, monkeypatch):
    clock = SimpleNamespace(skipped=0)
    monkeypatch.setattr(
        client, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + clock.skipped)
    )
    server.reply = lambda request: Plain(503)
    play = server.seat(game="haunters", auto_dice=True)  # which opens with several passages
    assert len(server.requests) == len(play.texts("notice")) == 1
    play.until("turn")
    play.say(*["I look around"] * 5)
    assert len(server.requests) == 2
    assert "2 minutes" in play.texts("notice")[-1]
    clock.skipped = 121
    assert "4 minutes" in play.say("I look around", "I look around")
    server.says()
    assert "Rain falls." in play.say("/model retry", "I look around")


def test_ctrl_c_keeps_what_was_shown_adds_the_draft_and_hangs_up(server, tmp_path):
    play = server.seat(path=tmp_path / "kept.jsonl")

    def endless(request):
        yield "Snow falls. It"
        while not server.release.wait(0.01):
            yield event("")
            yield " "

    def stream(text):
        play.stream = play.streamed.append
        raise KeyboardInterrupt

    scene = {"place": "A quay", "people": [], "hatreds": ["karaoke"], "situation": "A barge."}
    frame, play.stream = json.dumps({"answer": scene}), stream
    server.reply = lambda request: frame if request.is_author else endless(request)
    assert "Stopped." in play.say("/shenk")
    assert server.hung_up.wait(30)
    play.log.close()
    recap = Play(path=tmp_path / "kept.jsonl").say("/recap")
    assert "Snow falls.\n\nA barge." in recap


def test_a_server_that_can_neither_stream_nor_take_a_schema_still_plays(server):
    def basic(request):
        if request.fields:
            return refusal(400, "response_format is not supported")
        text = f"Sure:\n```json\n{usual(request)}```" if request.is_author else "Rain falls."
        choice = {"message": {"content": text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 700, "completion_tokens": 9, "total_tokens": 709}
        return Plain(200, json.dumps({"choices": [choice], "usage": usage}), JSON)

    server.says(difficulty="desperate")
    usual, server.reply = server.reply, basic
    play = server.seat()
    play.say("I run at the window")
    assert (play.texts("scene"), play.texts("notice")) == (["Rain falls."], [])
    assert "GM bids 7" in play.decision.prompt
    assert [request["stream"] for request in server.requests][:4] == [True, True, False, False]
    assert "7 calls" in (usage := play.say("/usage"))
    assert "Tokens sent  3,500\nTokens received  45" in usage


def test_the_cap_hands_over_to_the_table_gm_until_it_is_raised(server):
    play = server.seat(cap=12_000, auto_dice=True)
    play.say("/shenk", "/shenk")
    used = play.campaign.seats.seating.used
    assert 0 < used["in"] + used["out"] <= 12_000
    assert ["/model cap" in notice for notice in play.texts("notice")] == [True]
    assert "Rain falls." in play.say("/model cap 90k", "Is it late?")


def test_a_key_goes_only_where_it_was_given_for_and_is_never_saved(server, monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "openai-secret")
    server.seat()
    monkeypatch.setenv("SHENK_API_KEY", "flag-secret")
    play = server.seat(path=tmp_path / "keyed.jsonl")
    play.say(f"/model other {server.url}", "/ask Hello?")
    (tmp_path / "llm").mkdir(exist_ok=True)
    stored = {f"127.0.0.1:{server.server_port}": "stored-secret", "openai": "openai-secret"}
    (tmp_path / "llm" / "keys.json").write_text(json.dumps(stored))
    server.reply = lambda request: refusal(500, f"no good: {request.headers['Authorization']}")
    play.say("/model retry", "/shenk")
    play.log.close()
    keys = [request.headers["Authorization"].removeprefix("Bearer ") for request in server.requests]
    assert [key for key, _ in groupby(keys)] == ["none", "flag-secret", "none", "stored-secret"]
    assert "openai-secret" not in str([request.headers.items() for request in server.requests])
    kept = (tmp_path / "keyed.jsonl").read_text("utf-8")
    assert server.url not in kept
    assert "-secret" not in kept + (tmp_path / "home/model.json").read_text() + str(play.events)


def test_a_model_known_to_llm_is_reached_by_name(server, tmp_path):
    (tmp_path / "llm").mkdir()
    known = [{"model_id": "mine", "model_name": "stub", "api_base": server.url}]
    (tmp_path / "llm" / "extra-openai-models.yaml").write_text(json.dumps(known))
    with Script("new", "rats", "--quick", "-m", "mine") as script:
        assert {"type": "event", "kind": "scene", "text": "Rain falls."} in script.opening


def test_a_failed_response_of_the_newer_openai_kind_is_a_notice(server, tmp_path):
    (tmp_path / "llm").mkdir()
    known = [{"model_id": "new", "model_name": "stub", "api_base": server.url, "responses": True}]
    (tmp_path / "llm" / "extra-openai-models.yaml").write_text(json.dumps(known))
    failed = {"type": "response.failed", "response": {"status": "failed", "output": []}}
    server.reply = lambda request: [json.dumps(failed).encode()]
    play = Play(gm=Seating(gm="model", model="new"))
    assert "input" in server.requests[0]
    assert len(play.texts("notice")) == 1
    assert play.texts("scene") == Play().texts("scene")


def test_an_unknown_model_is_a_notice():
    play = Play(gm=Seating(gm="model", model="no-such-model"))
    assert "shenk model" in play.texts("notice")[0]


@pytest.mark.parametrize("model", [None, "", " "])
def test_no_model_is_ever_chosen_by_default(model):
    with pytest.raises(ShenkError, match="-m MODEL"):
        Play(gm=Seating(gm="model", model=model))


@pytest.mark.parametrize(
    "reply",
    [
        ["[THINK]Gloom would suit. ", "Yes.[/TH", "INK]The latch lifts. ", "A gull lands."],
        ["Gloom would suit. Yes. ", "Go on.</think>", "The latch lifts. A gull lands."],
        "<|channel|>analysis<|message|>Gloom.<|end|><|start|>assistant<|channel|>final<|message|>"
        "The latch lifts. A gull lands.<|return|>",
        "<|channel>thought\nGloom.<channel|>The latch lifts. A gull lands.",
        'The latch lifts. {"status": {"health": 70, "log": ["Hurt. Badly."]}} A gull lands.',
        "The latch <i>lifts</i>. <status>Health is low. Rest.</status> A gull lands.",
        ["The latch lifts. ```json\nOne. ", "Two. Three.\n``` A gull lands."],
        [
            event([{"type": "thinking", "thinking": [{"type": "text", "text": "Gloom."}]}]),
            event([{"type": "text", "text": "The latch lifts. A gull lands."}]),
        ],
    ],
    ids=["THINK", "no opening tag", "harmony", "channel", "json", "tags", "fence", "parts"],
)
def test_thoughts_and_data_stay_out_of_the_story(server, reply):
    server.says(reply)
    play = server.seat()
    assert play.texts("scene") == ["".join(play.streamed)] == ["The latch lifts. A gull lands."]


def test_a_model_that_has_started_in_mid_thought_is_waited_for_after_that(server, monkeypatch):
    def slowly():
        yield "Gloom would suit. Yes. "
        server.release.wait(0.3)
        yield "</think>A gull lands."

    monkeypatch.setattr(thoughts, "FIRST_LOOK", 0)
    server.says("Gloom.</think>The latch lifts.", slowly())
    play = server.seat(game="freeform")
    play.say("I look up")
    assert "".join(play.streamed) == "The latch lifts.A gull lands."


def test_an_invented_check_is_screened_out(server):
    server.says("The rope holds. Athletics check: 11 + 4 = 17, a success.", "You are across.")
    assert server.seat().texts("scene") == ["The rope holds. You are across."]


def test_thousands_of_blank_lines_are_one_gap_and_within_the_deadline(server):
    server.says(["The latch lifts.", *["\n" * 10] * 1200, "A gull lands."])
    assert server.seat().texts("scene") == ["The latch lifts.\n\nA gull lands."]


def test_a_timeout_hangs_up_on_a_thinking_model_and_counts_its_thoughts(server):
    def thinking(request):
        while not server.release.wait(0.01):
            yield event(reasoning_content="Let me think about that. ")

    server.reply = thinking
    used = server.seat(timeout=1).campaign.seats.seating.used
    assert server.hung_up.wait(30)
    assert used["out"] > 0


def test_a_line_with_no_end_is_not_held_whole(server):
    server.reply = lambda request: [b"x" * 12_000_000]
    assert "had no end" in server.seat().texts("notice")[0]
