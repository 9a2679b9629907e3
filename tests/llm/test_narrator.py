"""The model's prose: screened as it streams, and subject to the player's last word."""

import json

import pytest

import screening
from kit import Play, at_bid, dice
from shenk import Illegal, Seating, ShenkError

FERRY = "Oda Wren waits at the Tide Office. She has a glass eye, and wants her brass key back."


def test_prose_streams_by_the_sentence_without_thoughts_or_escapes(server):
    chunks = [
        "<thi",
        "nk>Hmm. Yes.</think>Rain \x1b[3",
        "1mfalls. A [/bold] \ud83d",
        "\udc00 runs.",
    ]
    server.says([*chunks, " \x1b]0;Evil. Title", '\x07"Stop. Now," says Mr. Pike.'])
    play = server.seat()
    assert play.streamed == ["Rain falls.", " A [/bold] 🐀 runs.", ' "Stop. Now," says Mr. Pike.']
    assert play.texts("scene") == ["".join(play.streamed)]
    assert Play().texts("scene")[0][-40:] in server.sent


def test_the_dice_are_on_disk_and_on_screen_before_the_model_is_asked(server, tmp_path):
    play = at_bid(gm=Seating(gm="model", model="stub", base_url=server.url), path=tmp_path / "c")
    seen = []

    def reply(request):
        seen.append((play.texts("result")[-1], (tmp_path / "c").read_text("utf-8")))
        return ["You succeed at last. Rain falls.", "The door stays shut."][len(seen) - 1]

    server.reply = reply
    play.say("a1", "2", dice(3, 9))
    assert "loses" in seen[0][0]
    assert "[9,9,9]" in seen[0][1]
    assert play.texts("narration")[-1] == "The door stays shut."


@pytest.mark.parametrize(
    "fault",
    [
        "You punch the wall and leave.",
        '"Not today. Not ever," you say.',
        "You feel a wave of shame.",
        "You roll a 17.",
        "Your Wrath rises to 9.",
        "A tarantula crosses the ceiling.",
        "As an AI, I cannot go on.",
    ],
)
def test_what_was_shown_stands_and_a_fault_gets_one_retry_and_then_the_draft(server, fault):
    play = server.seat()
    passages = (
        f"Snow falls. {fault} Never seen.",
        "A bell rings.",
        f"Hail falls. {fault}",
        f"{fault} {fault}",
    )
    server.says(*passages, situation="A barge comes in.")
    play.say("/lines spiders", "/shenk", "/shenk")
    assert play.texts("scene")[1:] == [
        "Snow falls. A bell rings.",
        "Hail falls.\n\nA barge comes in.",
    ]
    assert len(play.texts("notice")) == 1
    assert fault not in str([play.streamed, server.sent])


def test_a_rambling_or_repeating_model_is_cut_off(server):
    server.says(" ".join(f"Bell {n} rings. It is late." for n in range(200)))
    (scene,) = server.seat().texts("scene")
    assert scene.count("It is late.") == 1
    assert 2 < scene.count("Bell") < 50


def test_the_screen_does_as_well_as_the_docs_say():
    passages = screening.passages("held-out")
    assert screening.stopped([p for p in passages if p["fault"]]) == (30, 45)
    assert screening.stopped([p for p in passages if not p["fault"]]) == (2, 58)


def test_a_sentence_that_was_just_shown_is_not_shown_again(server):
    tide = "The tide drags another mooring chain across the stones."
    server.says(tide, f"{tide} A gull lands.", tide, "Fog comes in.", difficulty="none")
    play = server.seat()
    play.say("I look around", "I look again")
    assert play.texts("narration") == ["A gull lands.", "Fog comes in."]


def test_retell_changes_the_words_everywhere_and_the_state_nowhere(server):
    play = server.seat(game="haunters")
    play.until("turn")
    play.say("", "5")
    play.until("turn")
    state, decision = play.state, play.decision.describe()
    server.says("Your attempt fails.", FERRY)
    shown = play.say("/retell more salt")
    assert "more salt" in server.sent
    assert "fails" not in shown
    assert (play.state, play.decision.describe()) == (state, decision)
    assert "glass eye" in Play(log=play.log).say("/recap")
    play.say("/ask Well?")
    assert "glass eye" in server.sent
    assert "glass eye" not in play.say("/undo", "/recap")


def test_a_failed_retelling_leaves_the_passage(server):
    play = server.seat()
    server.reply = lambda request: "Snow falls. And"
    with pytest.raises(ShenkError, match="The passage stands"):
        play.say("/retell")
    assert "Rain falls." in play.say("/recap")
    assert "Snow" not in play.say("/recap")


def test_veto_puts_back_what_the_author_settled_and_never_a_stand_in(server):
    server.says(FERRY, "A gull lands.", situation="A barge comes in.", happens="")
    play = server.seat()
    assert "A barge comes in." in play.say("/veto")
    assert play.say("I look around", "/veto").endswith("It is out of the story.")
    play.say("/ask Well?")
    assert not any(words in server.sent + play.say("/recap") for words in ("Oda", "gull"))


def test_a_passage_can_be_vetoed_or_edited_before_its_move_has_closed(server):
    play = server.seat()
    play.say("/shenk", "/shenk")
    server.says(FERRY)
    play.say("/shenk")  # a rival's scene, which waits for dice
    assert play.key != "turn"
    play.say("/edit glass eye => wooden leg")
    reopened = Play(log=play.log)
    assert "wooden leg" in reopened.say("/recap")
    assert "glass eye" not in str(reopened.events)
    reopened.say("/veto")
    reopened.until("turn")
    assert "Oda" not in reopened.state + reopened.say("/recap")


def test_edit_and_veto_work_on_the_table_gm_and_the_rest_say_what_they_need():
    play = Play()
    state, scene = play.state, play.texts("scene")[0]
    assert "All is quiet." in play.say("/edit All is quiet.", "/recap")
    assert scene in play.say("/veto")
    play.say("/veto")
    assert scene not in play.say("/recap")
    assert play.state == state
    for command in ("/retell", "/ask Why?", "/context"):
        with pytest.raises(Illegal, match="/model"):
            play.say(command)


def test_asking_out_of_character_is_no_part_of_the_story(server):
    play = server.seat()
    saved = len(play.log.entries)
    server.says("I think you should roll 2 dice. You decide.")
    play.say("/ask What now?")
    assert play.texts("gm") == ["I think you should roll 2 dice. You decide."]
    assert "What now?" in server.sent
    assert len(play.log.entries) == saved


def test_reopening_and_redo_do_not_ask_the_model_again(server):
    play = server.seat()
    play.say("/shenk", "/undo", "/redo")
    server.seat(log=play.log)
    assert len(server.requests) == 6


def test_the_x_card_strikes_a_model_s_stakes_or_its_telling_and_keeps_the_dice(server):
    server.says(difficulty="serious", lose="her terrier mauls your hand")
    play = server.seat()
    play.say("I punch her")
    assert "terrier" not in play.say("/x")
    server.says("Glass showers the whole saloon bar.", "The door shuts.")
    play.say("a1", "2", dice(3, 9))
    state = json.loads(play.state)
    assert "Glass" not in play.say("/x", "/recap")
    assert (play.key, json.loads(play.state)["rats"]) == ("turn", state["rats"])
    assert "rules have changed" not in str(play.events)
    assert play.texts("heading").count(play.texts("heading")[0]) == 2  # once in the recap


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('She nods. "What do you say, cash or card?" A till rings.', ""),
        ("She nods. 'You owe it, and you pay it. I'm sorry, but no.' A till rings.", ""),
        ('She nods. "Ring him yourself: +44 7700 900123." A till rings.', ""),
        ("It reads:\n\n> With compliments.\n\nShe has a pad headed NOTES in red.", ""),
        ("No. Not him. Go on. She sighs. It is late. Very late. She finds a key.", ""),
        ("彼女は振り返る。「誰\uff1f」と言う。", ""),
        ("Sure! Here is the passage:\n\nShe *nods*. What do you do?", "She nods."),
        ("She nods.\n\n1. Pay\n2. Leave", "She nods."),
        ("She nods. (OOC: want more?)", "She nods."),
        ("Okay, the user wants a reply. Let me think.</think>She nods.", "She nods."),
    ],
)
def test_good_prose_is_shown_whole_and_what_surrounds_it_is_not(server, reply, shown):
    play = server.seat()
    server.says(list(reply), difficulty="none")
    play.say("I ask about the bill")
    assert (play.texts("narration")[-1], play.texts("notice")) == (shown or reply, [])


def test_in_a_second_try_one_doubtful_sentence_is_only_left_out(server):
    play = server.seat()
    server.says("Snow falls. You feel shame.", "You feel shame. A bell rings.")
    play.say("/shenk")
    assert (play.texts("scene")[-1], play.texts("notice")) == ("Snow falls. A bell rings.", [])


def test_the_story_looks_away_from_a_veil_and_goes_on(server):
    play = server.seat()
    server.says("A door shuts. The jailer tortures the boy. He screams.", "Morning comes.")
    play.say("/veils torture", "/shenk")
    assert play.texts("scene")[-1] == "A door shuts. [The story looks away.] Morning comes."
    assert "tortures" not in str(play.streamed)


@pytest.mark.parametrize(
    ("language", "line", "sentence"),
    [
        ("German", "Spinnen", "Eine Spinne kriecht von der Decke herab."),
        ("Deutsch", "Gewalt gegen Kinder", "Dem Kind wird Gewalt angetan."),
        ("French", "araignées", "Une araignée descend du plafond."),
        ("Brazilian Portuguese", "afogamento", "Fala-se de afogamentos no porto."),
        ("Turkish", "örümcekler", "Örümceği görüyorsun."),
        ("Russian", "пауки", "Она смотрит на паука."),
    ],
)
def test_a_line_holds_in_other_forms_of_the_word_in_the_storys_language(
    server, language, line, sentence
):
    play = server.seat()
    server.says(f"Alpha. {sentence}", "Omega.")
    play.say(f"/language {language}", f"/lines {line}", "/shenk")
    assert play.texts("scene")[-1] == "Alpha. Omega."
