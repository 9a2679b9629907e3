"""Each provider through its real plugin, against a mock that refuses what the provider would."""

import json
import re

import pytest

from kit import sampled
from providers import CACHED, Refused
from remembering import MYSTERY
from shenk import Thread

GPT, CLAUDE, OLD_CLAUDE = "gpt-5-mini", "claude-sonnet-5", "claude-opus-4.5"
GEMINI, ROUTED, OLLAMA = "gemini-3.5-flash", "openrouter/anthropic/claude-sonnet-5", "qwen3:8b"
KINDS = [GPT, CLAUDE, GEMINI, ROUTED, OLLAMA, "stub"]
OTHERS = ["gpt-4o", OLD_CLAUDE, "gemini-2.5-flash", "openrouter/small/plain", "ollama/llama3.2:3b"]


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "LLM_GEMINI_KEY", "OPENROUTER_KEY"):
        monkeypatch.setenv(name, "made-up")


def used(play):
    return play.campaign.seats.seating.used


@pytest.mark.parametrize("game", sampled(["haunters", "rats", "freeform"], default=["haunters"]))
@pytest.mark.parametrize("model", [*KINDS, *OTHERS])
def test_it_authors_and_narrates_with_nothing_refused(providers, model, game):
    providers.says(record=[("thread", "", "The ferry is late.")])
    play = providers.seat(model, game=game, premise=MYSTERY["premise"], auto_dice=True)
    play.until("turn")
    play.say("I look around")
    assert (providers.refused, play.texts("notice")) == ([], [])
    assert play.texts("scene")[0] == "Rain falls."
    assert "The ferry is late." in [thread.text for thread in play.world.all(Thread)]
    assert "gloom" not in str(play.events)
    assert providers.requests[-1].text.startswith("You are the game master")  # so it was not cut
    assert used(play)["calls"] == len(providers.bodies)
    assert used(play)["in"] == sum(len(request.text) // 4 for request in providers.requests)


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        (GPT, '"reasoning": {"effort": "low"}'),
        (GPT, '"strict": true'),
        ("gpt-4o", '"strict": true'),
        (CLAUDE, '"effort": "low"'),
        (GEMINI, '"thinkingLevel": "low"'),
        (GEMINI, '"propertyOrdering": ["plan", "answer", "record"]'),
        (ROUTED, '"prompt_cache_breakpoint"'),
        (OLLAMA, '"think": false'),
        (OLLAMA, '"num_ctx": 12288'),
    ],
)
def test_it_is_asked_in_its_own_terms(providers, model, sent):
    providers.seat(model)
    assert sent in json.dumps(providers.bodies[0])


@pytest.mark.parametrize("model", [CLAUDE, OLD_CLAUDE])
def test_claude_reads_the_shared_start_from_its_cache(providers, model):
    play = providers.seat(model, game="freeform", auto_dice=True)
    play.say(*(f"I count to {number}" for number in range(8)))
    assert used(play)["cached"] > used(play)["in"] / 3


@pytest.mark.parametrize("model", [GPT, GEMINI, "stub"])
def test_usage_shows_cached_tokens(providers, model):
    shown = providers.seat(model).say("/usage")
    assert f"Of those sent, cached  {CACHED * len(providers.bodies):,}" in shown


@pytest.mark.parametrize("model", KINDS)
@pytest.mark.parametrize(
    ("ending", "words"),
    [("cut", "still thinking"), ("refused", "refused"), ("failed", "failed .*(Upstream|error)")],
)
def test_a_reply_that_ends_badly_is_named_and_is_not_sent_again(providers, model, ending, words):
    providers.ending = "cut" if (model, ending) == (OLLAMA, "refused") else ending  # it has none
    play = providers.seat(model)
    (notice,) = play.texts("notice")
    assert re.search(words if providers.ending == ending else "cut short", notice)
    assert "{" not in notice
    assert [request.is_author for request in providers.requests].count(False) == 1


def test_refusals_do_not_rest_a_model(providers):
    providers.ending = "refused"
    play = providers.seat(CLAUDE)
    play.say("/shenk", "/shenk", "/shenk")
    assert "left alone" not in str(play.texts("notice"))


@pytest.mark.parametrize("model", [GPT, CLAUDE, GEMINI, "stub"])
def test_a_short_rate_limit_is_waited_out(providers, model):
    providers.refusals = [Refused("Over quota. Retry in 0.1s.", 429, **{"Retry-After": "0.1"})]
    play = providers.seat(model)
    assert (play.texts("notice"), play.texts("scene")) == ([], ["Rain falls."])


@pytest.mark.parametrize("model", [GPT, CLAUDE, GEMINI, ROUTED])
def test_a_bad_key_is_named_and_a_closed_door_is_not_blamed_on_it(providers, model):
    providers.key = "another"
    assert "wants a valid key" in providers.seat(model).texts("notice")[0]
    providers.refusals = [Refused("Your country is not supported", 403)]
    notice = providers.seat(model).texts("notice")[0]
    assert ("Your country is not supported" in notice, "valid key" in notice) == (True, False)


@pytest.mark.parametrize("model", ["gpt-4", "gpt-5.2-chat-latest"])
def test_an_option_that_is_refused_is_left_out_from_then_on(providers, model):
    play = providers.seat(model)
    play.say("/shenk")
    assert (len(providers.refused), play.texts("notice")) == (1, [])
    assert used(play)["calls"] == len(providers.bodies)


def test_a_word_in_an_error_turns_nothing_off(providers):
    providers.refusals = [Refused("Upstream provider error")]
    providers.seat().say("/shenk")
    assert all(body["stream"] for body in providers.bodies)


@pytest.mark.parametrize("game", ["rats", "haunters"])
@pytest.mark.parametrize("context", [4096, 8192])
def test_prompts_are_fitted_to_a_small_context(providers, game, context):
    providers.context = context
    providers.says(*(f"The tide turns, and boat {n} comes in. " * 9 for n in range(99)))
    play = providers.seat(game=game, auto_dice=True)
    for _ in range(25):
        play.say("I look around" if play.key == "turn" and len(play.events) % 2 else "")
    assert (len(providers.refused) < 3, play.texts("notice")) == (True, [])
