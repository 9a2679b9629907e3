"""The oracles at any prompt."""

import json

import pytest

from kit import Play, at_bid, shenk
from shenk import Command, Event, ShenkError, hookimpl

LINES = ("? likely: is it locked?", "/oracle complication 2 I bribe the porter", "/roll 2d6+1")


@pytest.mark.parametrize("game", ["rats", "haunters"])
@pytest.mark.parametrize("quick", [False, True])
def test_they_go_into_the_journal_and_leave_play_as_it_would_have_been(game, quick, tmp_path):
    path = tmp_path / "game.jsonl"
    play = Play(game=game, quick=quick, path=path, auto_dice=True)
    control = Play(game=game, quick=quick, auto_dice=True)
    for door in range(6):
        play.say(*(line.replace("it locked", f"it locked {door}") for line in LINES))
        assert play.say("") == control.say("")
    play.log.close()
    again = Play(path=path, auto_dice=True)
    kept = [event.text for event in again.campaign.history.shown() if event.kind == "oracle"]
    again.log.close()
    assert kept == play.texts("oracle")
    assert len(kept) == 6 * 4
    assert len({text for text in kept if not text.startswith(("Is it", "2d6"))}) == 6 * 2


def test_a_bid_is_still_open_after_a_question():
    play = at_bid()
    asked = play.decision.describe()
    assert "(unlikely)" in play.say("?is he armed? unlikely")
    assert play.decision.describe() == asked


def test_roll_with_words_is_still_the_haunters_move():
    play = Play(game="haunters")
    play.until("turn")
    play.say("/roll I dodge it")
    assert (play.key != "turn", play.texts("oracle")) == (True, [])


def test_a_model_is_asked_only_when_there_is_a_situation_to_fit(server):
    play = server.seat()
    server.says("1. The porter has your name already.")
    calls = len(server.requests)
    play.say("/oracle twist")
    assert len(server.requests) == calls
    assert "The porter has your name already." in play.say("/oracle twist I bribe the porter")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("/oracle omen", "lists them"), ("/oracle name 11", "1 to 10"), ("/table omens", "omens")],
)
def test_a_refusal_writes_nothing(line, cause):
    play = Play()
    before = len(play.log.entries)
    with pytest.raises(ShenkError, match=cause):
        play.say(line)
    assert len(play.log.entries) == before


def test_a_plugins_command_of_the_same_name_comes_first():
    class Mine:
        @hookimpl
        def shenk_slash_commands(self, gm):
            mine = lambda world, text: [Event("aside", f"Mine: {text}")]  # noqa: E731
            return [Command(name, mine, "Mine") for name in ("roll", "oracle")]

    play = Play(plugins=[Mine()])
    assert play.say("/roll 2d6", "/oracle twist") == "Mine: 2d6\nMine: twist"
    assert "(even)" in play.say("? is it?")


def test_real_dice_are_asked_for_by_every_roll(tmp_path):
    (tmp_path / "sky.txt").write_text("d4 Sky\nfog\nrain\n1d6 crows\nsun\n")
    lines = ["/roll 2d6ro1+1", "1 4", "6", "? is it locked?", "20", "3", "5"]
    lines += [f"/tables add {tmp_path / 'sky.txt'}", "/table sky", "3", "5"]
    new = ("new", "rats", "--quick", "--seed", 1, "--dice", "ask")
    shown = shenk(*new, input="\n".join(lines)).stdout
    assert "[(1) 6 4] + 1 = 11" in shown
    assert "Is it locked? (even) No." in shown
    assert "5 crows" in shown


def test_a_program_is_asked_for_real_dice_with_an_id_of_their_own():
    new = ("new", "rats", "--quick", "--seed", 1, "--dice", "ask", "--json")
    id = json.loads(shenk(*new).stdout.splitlines()[-1])["id"]
    sent = [{"id": id, "text": "/roll 2d6"}, {"id": f"{id}/dice", "answer": [2, 5]}]
    assert "[2 5] = 7" in shenk(*new, input="\n".join(map(json.dumps, sent))).stdout


@pytest.mark.parametrize("dice", ["(2d6+3)*5", "6x 4d6kh3", "[[1d20]]", "ceil(d6/2)"])
def test_dice_are_not_taken_for_an_act_where_the_game_has_its_own_roll(dice):
    play = Play(game="haunters", auto_dice=True)
    play.until("turn")
    play.say(f"/roll {dice}")
    assert (play.key, len(play.texts("oracle"))) == ("turn", 1)
