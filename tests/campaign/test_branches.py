"""`/history`, `/search`, `/rewind`, `/branch`, `/compare`, `/reroll` and `final_dice`."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from kit import Play, sampled, shenk
from shenk import Illegal, Spotlight
from shenk.campaign.branches import Branches, tips
from shenk.core.state import public
from shenk.saves import branches as tree

both = pytest.mark.parametrize("game", ["rats", "haunters"])


def scene(play):
    return play.world.one(Spotlight).scene


def to_scene(play, number):
    while scene(play) < number:
        play.say("")
    return play


def standing(play):
    return repr(public(play.campaign.history.state)), play.decision.prompt, play.campaign.past()


def rolls(play):
    return [line.value for line in play.campaign.history.since(0) if line.seat == "dice"]


def rolled(game, **options):
    play = Play(game=game, auto_dice=True, **options)
    while not rolls(play):
        play.say("")
    return play


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
def test_rewinding_comes_to_any_scene_as_it_first_stood_and_loses_nothing(game):
    play, opened = Play(game=game, auto_dice=True), {}
    while scene(play) < 6:
        opened.setdefault(scene(play), standing(play))
        play.say("/shenk" if game == "freeform" else "")
    play.say("/note The far end.")
    end = standing(play)
    for number, first in opened.items():
        assert "What came after is kept: /branch main" in play.say(f"/rewind {number}")
        assert standing(play) == first
        play.say("/branch main")
        assert standing(play) == end


@both
def test_branches_go_their_own_ways_and_last_between_sittings(game, tmp_path):
    play = to_scene(Play(game=game, auto_dice=True, path=tmp_path / "c.jsonl"), 2)
    play.say("/branch The Dark Road", "/note Only in the dark.")
    dark = standing(to_scene(play, 4))
    play.say("/switch main", "/note Only in the light.")
    play.log.close()
    play = Play(path=play.path, auto_dice=True)
    assert "Nothing on this branch" in play.say("/search only dark")
    assert "main (here)" in play.say("/branch")
    compared = play.say("/compare main the dark road")
    assert "main and The Dark Road part in scene 2." in compared
    play.say("/branch the dark road")
    assert standing(play) == dark
    play.log.close()
    assert "Only in the dark." in shenk("export", play.path).stdout
    assert "Only in the light." in shenk("export", play.path, "--branch", "main").stdout


def test_a_comparison_has_what_is_true_on_one_side_alone():
    play = Play(game="freeform")
    play.say("/remember The bridge is up.", "/branch b", "/remember The ferry has sunk.")
    only = play.say("/compare").partition("True only in b")[2]
    assert "The ferry has sunk." in only
    assert "bridge" not in only


def test_a_rewind_can_be_named_or_redone():
    play = to_scene(Play(auto_dice=True), 3)
    play.say("/rewind 1", "/redo")
    assert (scene(play), play.world.one(Branches).playing) == (3, "main")
    play.say("/rewind 2", "/branch gentler")
    assert "take-" not in play.say("/branch")


def test_history_lists_the_scenes_and_reads_one_back():
    play = to_scene(Play(auto_dice=True), 3)
    assert [line.split()[0] for line in play.say("/history").split("\n")[1:4]] == ["1", "2", "3"]
    assert play.texts("scene")[0] in play.say("/history 1")


def test_search_ignores_case_and_accents_and_keeps_a_phrase_together():
    play = Play(game="freeform")
    play.say("I pay Zoë the ferry money. (a+b)*", "/shenk", "/note Money for the ferry is gone.")
    assert "2 passages" in play.say("/search FERRY money")
    assert "Scene 1  I pay Zoë" in play.say('/search "ferry money" zoe')
    assert "1 passage" in play.say("/search (a+b)*")


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("/rewind 9", "from 1 to 1"),
        ("/rewind", "done nothing since"),
        ("/history soon", "from 1 to 1"),
        ("/switch nowhere", "No branch is called"),
        ("/branch main", "already"),
        ("/branch " + "x" * 61, "up to 60"),
        ("/compare", "only one branch"),
        ("/search", "Write the words"),
        ("/reroll", "No dice"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(line, refusal):
    with pytest.raises(Illegal, match=refusal):
        Play().say(line)


@both
def test_a_reroll_gives_other_dice_and_shows_in_every_export(game, tmp_path):
    play = rolled(game, path=tmp_path / "c.jsonl")
    seen = [rolls(play)]
    for _ in range(4):
        assert "Rerolled. The dice had shown" in play.say("/reroll")
        seen.append(rolls(play))
    assert len(set(map(repr, seen))) > 2
    play.log.close()
    for format in ("md", "html", "lonelog", "json"):
        assert shenk("export", play.path, "--format", format).stdout.count("Rerolled.") == 4


@pytest.mark.parametrize("auto_dice", [True, False])
def test_a_reroll_is_undone_and_redone_exactly_with_what_was_said_since(auto_dice):
    play = Play(seed=5, auto_dice=auto_dice)
    play.until("narration")
    play.say("My long paragraph.")
    before = standing(play)
    assert "/undo brings it all back" in play.say("/reroll")
    after = standing(play)
    play.say("/undo")
    assert standing(play) == before != after
    play.say("/redo")
    assert standing(play) == after


def test_a_branch_can_be_renamed_dropped_and_found_by_its_start():
    play = Play()
    play.say("/branch mian", "/branch Mercy Path", "/branch rename Mercy Road", "/switch mai")
    play.say("/branch drop mian", "/switch mercy")
    assert set(tips(play.campaign.history)) == {"main", "Mercy Road"}
    for line, refusal in (("/branch drop mercy road", "first"), ("/branch rename MAIN", "already")):
        with pytest.raises(Illegal, match=refusal):
            play.say(line)


@both
def test_rewinding_is_no_way_to_other_dice(game):
    play = rolled(game)
    first = rolls(play)
    play.say("/rewind 1")
    while not rolls(play):
        play.say("")
    assert rolls(play) == first


@both
def test_with_final_dice_nothing_goes_back_past_a_roll(game):
    play = Play(game=game, auto_dice=True)
    play.say("/rules set final_dice=on", "/note Before.", "/undo", "/branch b")
    while not rolls(play):
        play.say("")
    before = standing(play)
    for line in ("/undo", "/reroll", "/rewind 1", "/branch main"):
        with pytest.raises(Illegal, match="final_dice"):
            play.say(line)
    play.say("/note After.", "/undo")
    assert standing(play) == before


@pytest.mark.parametrize(
    "between", [["/branch alt", "/branch main"], ["/roll 7d13"], ["/rewind", "/branch main"]]
)
def test_redo_brings_back_what_was_undone_before_a_detour(between):
    play = Play(game="freeform", auto_dice=True)
    play.say("I do ONE", "I do TWO", "I do THREE")
    state = json.loads(play.state)["_flow"]
    play.say("/undo", "/undo", *between, "/redo", "/redo")
    told = " ".join(map(str, play.campaign.past()))
    assert re.search(r"(?s)ONE.*TWO.*THREE", told)
    assert (json.loads(play.state)["_flow"], "7d13" in told) == (state, "/roll 7d13" in between)


def test_a_dropped_branch_can_be_had_back_and_a_misspelt_one_makes_none():
    play = Play(game="freeform", auto_dice=True)
    play.say("I do ONE", "/rewind", "I do TWO")
    with pytest.raises(Illegal, match="No branch is called “mian”"):
        play.say("/branch drop mian")
    back = re.search(r"/branch undone-\d+", play.say("/branch drop main"))[0]
    assert "I do ONE" in play.say("/branch undone")
    assert "I do ONE" in play.say(back)


@pytest.mark.parametrize("seed", sampled(range(30), default=range(3)))
def test_whatever_was_played_stays_reachable(seed):
    random, said = Random(seed), []
    play = Play(game="freeform", auto_dice=True)
    commands = ["/undo", "/undo", "/redo", "/rewind", "/shenk", "/roll d6", "/cancel", "/x"]
    commands += [f"/branch {verb}{name}" for verb in ("", "drop ") for name in ("main", "a", "b")]
    for number in range(60):
        line = f"I say w{number}w" if random.random() < 0.4 else random.choice(commands)
        with suppress(Illegal):
            play.say(line)
            said += re.findall(r"w\d+w", line)
        if random.random() < 0.1:
            play = Play(log=play.log, game="freeform", auto_dice=True)
    names = re.findall(
        r"(?m)^(undone-\d+|main|a|b|take-\d+)\b", play.say("/branch", "/branch undone")
    )
    history, told = play.campaign.history, ""
    for name in names:
        with history.visiting(tree.tip(history, name)):
            told += str([line.value for line in history.since(0)])
    assert len(said) > 10
    assert [words for words in said if words not in told] == []


def test_an_old_campaigns_ending_survives_an_undo_and_a_redo(tmp_path):
    frozen = Path(__file__).parents[1] / "saves/format-1-rats-ended.jsonl"
    play = Play(path=Path(shutil.copy(frozen, tmp_path)))
    ending = play.ending
    play.say("/undo", "/redo")
    play.log.close()
    assert play.ending == ending is not None
