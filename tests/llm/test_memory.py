"""What the model is told: what is true on this branch, within the budget, and no secret."""

import re

import pytest

import remembering
from kit import Play, slow
from remembering import given_as_true
from shenk import Fact, Illegal, Seating, facts
from shenk_llm.prompting import tokens


@pytest.mark.parametrize(
    ("game", "premise", "most_bytes", "least_reused"),
    [
        ("rats", "", 20_000, 0.75),
        # A case's secrets come after the shared background, so they are never a reused prefix.
        ("haunters", "", 22_000, 0.7),
        ("haunters", "A mystery.", 27_000, 0.7),
    ],
)
@pytest.mark.parametrize(("later", "scenes"), [(8, 15), slow(40, 60)])
def test_a_long_campaign_is_cheap_within_budget_and_remembered(
    game, premise, most_bytes, least_reused, later, scenes
):
    figures = remembering.measure(game, Seating.budget, premise, later=later, scenes=scenes)
    assert figures["calls a line"] <= 2
    assert figures["bytes a line"] <= most_bytes
    assert figures["prefix reused"] >= least_reused
    assert figures["largest prompt"] <= Seating.budget
    assert figures["planted facts recalled"] >= 48
    assert figures["erased facts given as true"] == 0


def test_nothing_undone_or_forgotten_is_sent_again(server):
    server.says("Rain falls. The ferryman keeps tame otters.", "Snow lies.", difficulty="none")
    play = server.seat()
    play.say("/remember The ferryman keeps tame otters.", "/remember Ilse has a glass eye.")
    play.say("I whistle a shanty")
    assert all(words in server.sent for words in ("otters", "Ilse", "shanty"))
    play.say("/undo", "/undo", "/forget otters", "/ask Well?")
    assert not any(words in server.sent for words in ("otters", "Ilse", "shanty", "Snow"))
    assert "Rain falls." in server.sent


def test_a_corrected_fact_is_sent_in_its_new_words_only(server):
    play = server.seat()
    reason = play.fact(play.rat.hatreds[0], "reason")
    play.say(f"/fact {reason.id} It was all about a goat.", "/ask Well?")
    assert "It was all about a goat." in server.sent
    assert reason.text[-30:] not in server.sent


def test_after_a_change_the_old_present_is_marked_as_erased(server):
    play = server.seat(auto_dice=True)
    play.say("/change", "", "/ask Well?")
    erased = [fact.text for fact in play.world.all(Fact) if fact.until]
    assert erased[-1] in server.sent
    assert not any(text in given_as_true(server.sent) for text in erased)
    assert all(fact.text in given_as_true(server.sent) for fact in facts(play.world) if fact.nailed)
    play.say("/undo", "/undo", "/ask Well?")
    assert "Erased" not in server.sent


def test_what_the_player_only_mentioned_comes_back_when_they_name_it_again(server):
    server.says(difficulty="none", trait="no roll")
    play = server.seat(game="haunters", auto_dice=True, budget=2000)
    play.until("turn")
    play.say("I think of my aunt Zenobia, who bred ferrets.")
    play.say(
        *(f"I count the bricks of wall {n}, one after another, to the top." for n in range(60))
    )
    assert "ferrets" not in server.sent
    play.say("I write to Zenobia.")
    assert "ferrets" in server.sent


def test_no_secret_is_sent_until_it_is_found_out(server):
    def reply(request):
        secrets = [fact.text for fact in facts(play.world) if fact.secret]
        leaks.extend(secret for secret in secrets if secret[:40] in request.text)
        return remembering.drafted(play.decision) if "Task, as" in request.text else "Well."

    play, leaks = server.seat(game="haunters", auto_dice=True), []
    truths = {fact.aspect: fact.text for fact in facts(play.world) if fact.secret}
    server.reply = reply
    play.say(f"/ask {' '.join(sorted(truths['who'].split()))}?")
    while not play.texts("truth"):
        play.say("")
    play.say("/ask Well?")
    assert (len(truths), leaks) == (6, [])
    assert truths["what"] in server.sent
    assert truths["who"] not in play.say("/context all", "/fact")
    with pytest.raises(Illegal, match="Nothing on the record"):
        play.say(f"/forget {truths['who']}")


def test_an_enormous_line_and_a_full_table_still_fit_a_small_budget(server):
    server.says(difficulty="none")
    server.play = play = Play(players=6, hate=10)
    play.say(f"/model stub {server.url}", "/model budget 4000")
    play.say("I mutter " * 10_000, "I look around")
    assert len(play.texts("notice")) == 2  # those of /model
    assert max(tokens(request.text) for request in server.requests) <= 4000


def test_context_shows_what_was_sent_and_what_was_left_out(server):
    play = server.seat(budget=2000)
    shown = play.say("/context all")
    sent, _, left_out = shown.partition("Left out")
    assert server.sent in sent
    assert re.search(r"about 1,\d\d\d tokens, of a budget of 2,000", sent)
    assert all(fact.text in shown for fact in facts(play.world))
    assert not any(fact.text in sent and fact.text in left_out for fact in facts(play.world))
