"""Choosing a model, its style, and a player's own templates."""

import pytest

from kit import Play, shenk
from shenk import ShenkError, config_folder


def test_a_model_chosen_in_play_is_remembered_until_it_is_switched_off(server):
    def session(lines, *options):
        before = len(server.requests)
        result = shenk("new", "rats", "--quick", *options, input=lines)
        assert result.returncode == 0
        return len(server.requests) - before, result.stdout

    calls, shown = session(f"/model stub {server.url}\n/model budget 3,000\n/shenk\n")
    assert (calls, shown.count("Rain falls.")) == (3, 1)  # two of them for a frame, in vain
    assert "budget 3,000" in session("/model\n")[1]
    assert session("", "--gm", "tables")[0] == 0
    assert session("/model off\n/shenk\n")[0] > 0
    assert session("")[0] == 0


def test_a_damaged_choice_is_reported_and_play_goes_on(home):
    home.mkdir()
    (home / "model.json").write_text('{"budget": 5}')
    result = shenk("new", "rats", "--quick", input="/model off\n")
    assert (result.returncode, "model.json" in result.stderr) == (0, True)
    assert shenk("play").stderr == ""


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("gpt-4o-mini", "llm keys set openai"),
        ("claude-sonnet-4.5", "llm install llm-anthropic && llm keys set anthropic"),
        ("llama3.2:3b", "llm install llm-ollama"),
        ("local 127.0.0.1:1", "http://"),
        ("http://127.0.0.1:1/v1", "Give a name"),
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
