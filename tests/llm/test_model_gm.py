"""The real llm library, against an OpenAI-compatible server on loopback."""

import json
import re
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kit import Play, Script, shenk
from shenk import Fact, Seating, ShenkError, Timeline, facts


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "key": self.headers["Authorization"]})
        reply = self.server.reply(request)
        if isinstance(reply, int):
            return self.send_error(reply)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for chunk in [reply] if isinstance(reply, str) else reply:
            if isinstance(chunk, str):
                chunk = json.dumps(
                    {"choices": [{"index": 0, "delta": {"content": chunk}}]}
                ).encode()
            self.wfile.write(b"data: " + chunk + b"\n\n")
        return self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *arguments): ...


@pytest.fixture
def server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *arguments: None  # a client that has given up hangs up
    server.requests, server.release = [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    server.reply = lambda request: "Rain falls."
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.release.set()
    server.shutdown()
    server.server_close()


def seated(server, timeout=30, **options):
    seating = Seating(gm="model", model="stub", base_url=server.url, timeout=timeout)
    return Play(gm=seating, **options)


def texts(play, kind):
    return [event.text for event in play.events if event.kind == kind]


def fields(request):
    return (
        request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("required")
    )


def test_the_model_gets_the_draft_and_its_prose_streams_as_it_comes(server):
    def reply(request):
        yield from ("<thi", "nk>Hmm. Yes.</think>Rain \x1b[3", "1mfalls. A door", " opens.")

    server.reply = reply
    play = seated(server)
    assert play.streamed == ["Rain falls.", " A door opens."]
    assert texts(play, "scene") == ["Rain falls. A door opens."]
    system, prompt = (message["content"] for message in server.requests[0]["messages"])
    assert "Rats in the Walls" in system
    assert texts(Play(), "scene")[0] in prompt
    assert server.requests[0]["stream"]


def test_the_model_picks_words_and_code_makes_the_numbers(server):
    play = seated(server)
    stakes = {"difficulty": "Desperate", "win": "you get out", "lose": "you burn", "bid": 99}
    server.reply = lambda request: f"Certainly!\n```json\n{json.dumps(stakes)}\n```"
    shown = play.say("I run at the {{ 7 * 7 }} window")
    assert "Win, and you get out. Lose, and you burn." in shown
    assert "GM bids 7" in play.decision.prompt
    assert "{{ 7 * 7 }}" in server.requests[-1]["messages"][-1]["content"]


def test_the_model_words_the_reshaping_and_then_sees_only_the_new_present(server):
    def reply(request):
        keys = fields(request)
        return json.dumps({key: f"Geese rule {key}." for key in keys}) if keys else "Rain falls."

    server.reply = reply
    play = seated(server)
    play.say("/change", "")
    assert sum("Geese" in fact.text for fact in facts(play.world)) == 4
    true_now = server.requests[-1]["messages"][-1]["content"].partition("True now:")[2]
    erased = [fact.text for fact in play.world.all(Fact) if fact.until]
    assert "Geese" in true_now
    assert not any(text in true_now for text in erased)


@pytest.mark.parametrize(
    "reply",
    [
        "no idea",
        "{}",
        '{"difficulty": "impossible"}',
        '{"win": 7}',
        '{"win": {"verb": "x"}}',
        "[" * 5000,
    ],
    ids=lambda reply: reply[:20],
)
def test_an_illegal_choice_gives_a_notice_and_the_draft(server, reply):
    play = seated(server)
    server.reply = lambda request: reply
    play.say("/contest")
    play.say("no", "I tell them what I think")
    assert len(texts(play, "notice")) == 1
    assert texts(play, "stakes")[0] == texts(play, "stakes")[1]


@pytest.mark.parametrize(
    "reply",
    [
        401,
        404,
        "",
        '{"scene": "Rain."}',
        "<think>Let me see.",
        ["Rain falls. And", b"{broken"],
        ["Rain falls. And", b'{"error": {"message": "overloaded"}}'],
        ["Rain", b'{"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]}'],
    ],
    ids=str,
)
def test_any_failure_gives_a_notice_and_the_draft(server, reply):
    server.reply = lambda request: reply
    play = seated(server)
    assert len(texts(play, "notice")) == 1
    assert play.state == Play().state
    assert texts(play, "scene") == texts(Play(), "scene")


def test_a_stalled_model_is_given_up_on_and_then_rested(server):
    server.reply = lambda request: server.release.wait(60) and ""
    play = seated(server, timeout=0.3)
    play.say("/shenk", "/shenk")
    assert len(texts(play, "scene")) == 3
    assert ["--timeout" in text for text in texts(play, "notice")] == [True, True]


def test_a_model_that_trickles_for_ever_meets_the_same_deadline(server):
    def trickle(request):
        while not server.release.is_set():
            time.sleep(0.02)
            yield "a"

    server.reply = trickle
    assert "took more than" in texts(seated(server, timeout=0.5), "notice")[0]


def test_a_refused_connection_is_a_notice(server):
    with socket.socket() as closed:  # bound, so that nothing else can be listening there
        closed.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert "Connection error" in texts(seated(server), "notice")[0]


def test_a_key_goes_only_where_it_was_given_for_and_is_never_saved(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "openai-secret")
    seated(server)
    monkeypatch.setenv("SHENK_API_KEY", "local-secret")
    seated(server, path=tmp_path / "keyed.jsonl").log.close()
    assert [request["key"] for request in server.requests] == ["Bearer none", "Bearer local-secret"]
    saved = (tmp_path / "keyed.jsonl").read_text("utf-8")
    assert "local-secret" not in saved
    assert server.url not in saved


def test_reopening_and_redo_do_not_ask_the_model_again(server):
    play = seated(server)
    play.say("/shenk", "/undo", "/redo")
    seated(server, log=play.log)
    assert len(server.requests) == 2


def test_a_model_known_to_llm_is_reached_by_name(server, tmp_path):
    (tmp_path / "llm").mkdir()
    known = [{"model_id": "mine", "model_name": "stub", "api_base": server.url}]
    (tmp_path / "llm" / "extra-openai-models.yaml").write_text(json.dumps(known))
    with Script("new", "rats", "--quick", "-m", "mine") as script:
        assert {"type": "event", "kind": "scene", "text": "Rain falls."} in script.opening


def test_streamed_prose_is_printed_once(server):
    result = shenk("new", "rats", "--quick", "-m", "stub", "--base-url", server.url)
    assert result.stdout.count("Rain falls.") == 1


def test_an_unknown_model_is_a_notice():
    play = Play(gm=Seating(gm="model", model="no-such-model"))
    assert "llm models" in texts(play, "notice")[0]


@pytest.mark.parametrize("model", [None, "", " "])
def test_no_model_is_ever_chosen_by_default(model):
    with pytest.raises(ShenkError, match="-m MODEL"):
        Play(gm=Seating(gm="model", model=model))


def test_a_fact_that_the_model_hands_back_unchanged_gets_its_draft(server):
    def parrot(request):
        prompt = request["messages"][-1]["content"]
        old = dict(re.findall(r"- (fact-\d+): .* instead of: (.*)", prompt))
        return json.dumps(old) if old else "Rain falls."

    server.reply = parrot
    play = seated(server)
    play.say("/change", "")
    timeline = Timeline(play.world)
    pairs = [(timeline.was(fact), fact) for fact in facts(play.world) if fact.since]
    assert (len(pairs), texts(play, "notice")) == (5, [])
    assert all(not was or was.text != now.text for was, now in pairs)


def test_in_haunters_the_model_picks_the_trait_and_is_told_no_secret(server):
    play = seated(server, game="haunters")
    play.until("turn")
    server.reply = lambda request: '{"trait": "bond"}' if fields(request) else "Rain falls."
    assert "Bond d" in play.say("I punch it")
    sent = json.dumps(server.requests, ensure_ascii=False)
    secrets = [fact.text for fact in facts(play.world) if fact.secret]
    assert len(secrets) == 6
    assert "Haunters" in sent
    assert not any(secret[:30] in sent for secret in secrets)
