"""Correcting the record, and keeping things out of it, with no model at all."""

import json
import re
from itertools import product

import pytest

from kit import Play, at_bid, sampled, shenk
from shenk import Fact, Illegal, Safety, known
from shenk.core.safety import FADE


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_a_fact_is_remembered_reworded_and_forgotten_and_no_die_changes(game):
    play, plain = Play(game=game, auto_dice=True), Play(game=game, auto_dice=True)
    play.until("turn")
    plain.until("turn")
    id = re.search(r"fact (\d+)", play.say("/remember I keep an otter"))[1]
    assert "I keep an otter" in Play(log=play.log).say("/fact OTTER")
    play.say(f"/fact {id} I keep a heron", "/forget heron")
    assert not any("I keep" in fact.text for fact in known(play.world))
    assert "heron" in play.say("/undo", "/fact keep")
    assert play.say("", "") == plain.say("", "")


@pytest.mark.parametrize("seed", sampled(range(1, 6), default=[1, 2]))
def test_a_fact_that_the_rules_need_is_hidden_from_the_gm_and_not_deleted(seed):
    play = Play(seed, auto_dice=True)
    texts = [fact.text for fact in known(play.world)]
    play.say(*(f"/forget {fact.id}" for fact in known(play.world)))
    assert (known(play.world), len(play.world.all(Fact))) == ([], len(texts))
    told = len(play.texts("narration"))
    play.say("/shenk", "/shenk")
    assert play.texts("narration")[told:] == []  # a scene would open by recalling some of them
    assert "The present reshapes" in play.say("/change", "")
    play.until()


def test_a_change_can_overturn_what_was_remembered():
    play = Play(auto_dice=True)
    play.say("/remember The ferry still runs from Skerry pier.", "/change", "")
    play.until("turn")
    play.rig(wrath=30)
    while play.key != "claims":
        play.say("/change" if play.key == "turn" else "")
    assert "was  The ferry still runs" in play.say("No ferry runs from Skerry pier") + play.until(
        "turn"
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/remember", "Write the fact"),
        ("/remember " + "x" * 501, "500"),
        ("/forget the", "Say which"),
        ("/forget 999", "Nothing on the record"),
        ("/fact 999 New words", "no fact 999"),
        ("/lines drop moths", "not among"),
        ("/edit moths => bats", "not in the last passage"),
        ("/length vast", "short, medium or long"),
        ("/lore nowhere.md", "no file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_command_names_its_cause_and_saves_nothing(line, cause):
    play = Play()
    saved = len(play.log.entries)
    with pytest.raises(Illegal, match=cause):
        play.say(line)
    assert len(play.log.entries) == saved


def test_in_mid_move_the_record_waits_and_a_line_does_not():
    play = at_bid()
    with pytest.raises(Illegal, match="must wait"):
        play.say("/remember It is Tuesday.")
    play.say("/lines Spiders and harm to children", "/veils surgery")
    assert play.key == "bid"
    play.say("/undo", "/redo", "/undo")
    safety = Safety.of(Play(log=play.log).world)
    assert (safety.lines, safety.veils) == (["spiders", "harm to children"], ["surgery"])


def test_the_start_of_a_command_is_enough_unless_several_share_it():
    play = Play()
    with pytest.raises(Illegal, match="/contest or /context"):
        play.say("/con")
    assert "Present 1" in play.say("/ti")


@pytest.mark.parametrize(
    ("topic", "sentence", "crosses"),
    [
        ("spiders", "A cobweb brushes your face.", True),
        ("spiders", "The web of hatred tightens.", False),
        ("drowning", "He drowned in March.", True),
        ("harm to children", "She slaps the boy.", True),
        ("harm to children", "The boy laughs.", False),
        ("clowns", "A clown’s shoe.", True),
        ("rats", "The rate is steep.", False),
        ("araignée", "Une ARAIGNEE passe.", True),
        ("蜘蛛", "大きな蜘蛛がいる。", True),
        ("(.*", "Anything at all.", False),
    ],
)
def test_a_line_is_known_by_its_kindred_words(topic, sentence, crosses):
    assert Safety(lines=[topic]).crosses(sentence) == crosses


@pytest.mark.parametrize("kind", ["lines", "veils"])
@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_the_table_gm_keeps_clear_for_a_whole_campaign(game, kind):
    def campaign(topics):
        play = Play(2, game=game, quick=False, auto_dice=True)
        play.say(f"/{kind} {topics}")
        del play.events[:]
        offered = []
        while play.decision:
            offered += getattr(play.decision, "ideas", ())
            play.say("")
        told = (e for e in play.events if e.kind in ("scene", "narration", "truth", "timeline"))
        return " ".join([*map(str, told), *offered]), play

    words = r"(?i)\b(child|children|funeral|dogs?|drown\w*|blood)\b"
    assert re.search(words, campaign("none")[0])
    told, play = campaign("children, death, dogs, drowning, blood")
    assert not re.search(words, told)
    assert sum(FADE in scene for scene in play.texts("scene")) < len(play.texts("scene")) / 2


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_the_x_card_strikes_a_scene_and_has_another_in_its_place(game):
    play = Play(game=game, quick=False, auto_dice=True)
    play.until("turn")
    sheet, struck = play.say("/sheet").split("\n")[:5], play.texts("scene")[-1]
    play.say("/note keep this", "/x")
    play.until("turn")
    recap = play.say("/recap")
    assert "Scene 1" in recap
    assert "keep this" in map(str, play.campaign.past())
    assert struck[-60:] not in recap
    assert FADE not in play.texts("scene")[-1]
    assert play.say("/sheet").split("\n")[:5] == sheet
    assert struck[-60:] not in play.say("/undo") + play.until()


def test_the_x_card_gives_no_second_roll():
    play = Play(game="haunters", auto_dice=True)
    play.until("turn")
    play.say("")
    play.until("turn")
    before, struck = json.loads(play.state), play.texts("narration")[-1]
    assert struck not in play.say("/x", "/recap")
    after = json.loads(play.state)
    assert [after[part] for part in ("tags", "haunters")] == [before["tags"], before["haunters"]]


def test_a_struck_scene_of_a_case_gives_way_to_another_with_the_same_clue():
    play = Play(game="haunters", auto_dice=True)
    while len(play.texts("heading")) < 2 or play.key != "turn":
        play.say("")
    before = json.loads(play.state)["scene"]["scene"]
    play.say("/x")
    play.until("turn")
    after = json.loads(play.state)["scene"]["scene"]
    assert (after["kind"], after["topic"]) == ("clue", before["topic"])
    assert after["obstacle"] != before["obstacle"]


def test_the_x_card_and_cancel_lose_nothing_of_the_player_s():
    play = Play(auto_dice=True)
    scene = play.texts("scene")[0]
    play.say("/remember Ilse cannot eat walnuts.", "/x")
    assert "walnuts" in play.say("/fact walnuts")
    assert scene not in play.say("/recap")
    play.say("/shenk", "", "/edit All is quiet.", "/note keep this", "/cancel")
    assert all(words in play.say("/recap") for words in ("All is quiet.", "keep this"))


def test_what_was_struck_bars_no_innocent_scrap():
    safety = Safety(struck=["It was a hard night, and now the barge is burning.", "Too late."])
    scraps = ["was", "now", "A hard night.", "Too late.", "The barge is burning all night."]
    assert list(map(safety.crosses, scraps)) == [False, False, False, True, True]


def test_what_is_struck_is_gone_from_every_view_branch_and_export(tmp_path):
    play = Play(3, path=tmp_path / "a.jsonl", auto_dice=True)
    assert "took the roof off" in play.say("/sheet")
    play.say("/branch other", "", "", "/branch main", "/x")
    views = ["/sheet", "/fact", "/timeline", "/recap", "/history 1", "/compare"]
    shown = play.say(*views, "/switch other", *views, "/undo", "/undo", *views[:-1])
    play.log.close()
    for branch, format in product(("main", "other"), ("md", "html", "lonelog", "json")):
        shown += shenk("export", play.path, "--branch", branch, "--format", format).stdout
    assert ("Debt collectors cleared" in shown, "roof off" in shown.lower()) == (True, False)
    assert "roof off" in shenk("export", play.path, "--format", "json", "--secrets").stdout


@pytest.mark.parametrize("first", [[], ["", ""]], ids=["at once", "later"])
def test_a_line_set_in_mid_scene_leaves_a_case_that_is_about_it(first):
    play = Play(3, game="haunters", auto_dice=True)
    assert "ghost" in play.say("/sheet", *first)
    shown = play.say("/lines ghosts").partition("\n")[2]
    shown += play.say("/sheet", "/tags", "/case", "/recap", "", "", "/case")
    assert "ghost" not in shown.lower()
    assert "We Regret the Error" not in play.say("/case")


@pytest.mark.parametrize("game", ["rats", "haunters"])
@pytest.mark.parametrize("seed", sampled(range(20), default=[1]))
def test_a_rolled_sheet_has_no_barred_word(game, seed):
    topics = (
        "blood, death, ghosts, children, drowning, debt, fire, church, dogs, war, police, knives"
    )
    play = Play(seed, game=game, quick=False, auto_dice=True)
    play.say(f"/lines {topics}")
    shown = play.until("turn") + play.say("/sheet")
    words = (
        r"blood|death|dead|ghosts?|child|children|drown\w*|debts?|fires?|church|dogs?|wars?|police"
    )
    assert not re.search(
        rf"(?i)\b({words})\b", re.sub(r"(?m)^.*\((book|ruling|solo).*$", "", shown)
    )


def test_a_line_holds_in_exports_and_for_a_surname_and_is_lifted_with_nothing_lost(tmp_path):
    play = Play(3, path=tmp_path / "a.jsonl", auto_dice=True)
    play.say("/lines karaoke, Barry Noakes")
    for format in ("md", "html", "lonelog"):
        assert not re.search(
            "(?i)karaoke|noakes", shenk("export", play.path, "--format", format).stdout
        )
    assert not re.search("through karaoke|Noakes", shenk("show", play.path, "--json").stdout)
    play.say("/lines none")
    play.log.close()
    assert "weeping through karaoke" in shenk("export", play.path).stdout


@pytest.mark.parametrize(("one", "many"), [("wolf", "wolves"), ("knife", "knives")])
def test_a_line_holds_for_singular_and_plural_alike(one, many):
    assert Safety(lines=[many]).crosses(f"A {one} is there.")
    assert Safety(lines=[one]).crosses(f"Two {many} are there.")
