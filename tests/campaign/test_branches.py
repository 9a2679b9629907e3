"""`/history`, `/search`, `/rewind`, `/branch`, `/compare`, `/reroll` and `final_dice`."""

import pytest

from kit import Play, shenk
from shenk import Illegal, Spotlight
from shenk.campaign.branches import Branches, tips
from shenk.core.state import public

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
