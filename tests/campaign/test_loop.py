"""The engine, through a toy game shaped unlike Rats: other dice, Tags and a rising threshold."""

import dataclasses

import pytest

from kit import Play
from shenk import (
    Choice,
    Die,
    Game,
    Illegal,
    Move,
    Pool,
    Record,
    ShenkError,
    Step,
    Track,
    Turn,
    hookimpl,
)
from shenk.saves.log import read

D16 = Die("d16", {face: {"points": face} for face in range(1, 17)})


class Options(Record):
    collection = "options"


class Monster(Record):
    collection = "monsters"
    urge: int = 0


class Toy:
    def __init__(self, bonus=0, **changes):
        self.bonus, self.changes = bonus, changes

    def act(self, table, text):
        monster = table.one(Monster)
        monster.urge += table.roll("urge", Pool(1, D16), "Urge")["points"] + self.bonus
        options = {"keep": "Keep", "calm": "Calm down", "crash": "Crash"}
        match table.ask(Choice("cost", "And?", "keep", options, seat="ghoul")):
            case "calm":
                monster.urge = 0
            case "crash":
                raise ZeroDivisionError("a bad rule")

    @hookimpl
    def shenk_game(self):
        game = Game(
            name="toy",
            title="Toy",
            about="",
            options=Options,
            moves=[
                Move("begin", lambda table, text: table.one(Monster)),
                Move("act", self.act),
                Move("rest", lambda table, text: None, "Do nothing"),
                Move("thirst", lambda table, id: table.say("result", f"{id} thirst")),
            ],
            tracks=[Track(Monster, lambda monster: monster.urge, 15, "thirst")],
            turn=lambda table: Turn("turn", "Well?", Step(text="I lurk"), seat="ghoul"),
            status=lambda world: "",
        )
        return dataclasses.replace(game, **self.changes)


def toy(plugin=None, **options):
    return Play(game="toy", plugins=[plugin or Toy()], **options)


def urge(play):
    return play.world.one(Monster).urge


def test_a_threshold_is_tested_when_the_move_closes_and_fires_once():
    play = toy()
    assert play.say("", "16", "calm") == ""
    assert play.say("", "15", "keep") == "monsters thirst"
    assert play.say("", "1", "keep") == ""


def test_undo_and_idle_moves_cannot_fish_for_dice():
    play = toy(auto_dice=True)
    rolls = []
    for _ in range(6):
        play.say("")
        rolls.append(urge(play))
        play.say("/undo", "/rest", "something else")
        assert urge(play) == rolls[-1]
        play.say("calm")
    assert len(set(rolls)) > 2


def test_undo_and_redo_walk_every_state_and_survive_reopening(tmp_path):
    path = tmp_path / "toy.jsonl"
    play, seen = toy(path=path), []
    for line in ("", "3", "keep", "/note hungry", "", "4"):
        seen.append((play.state, play.key, urge(play)))
        play.say(line)
    end = (play.state, play.key, urge(play))
    for earlier in reversed(seen):
        play.say("/undo")
        assert (play.state, play.key, urge(play)) == earlier
    with pytest.raises(Illegal, match="nothing to undo"):
        play.say("/undo")
    play.log.close()

    play = toy(path=path)
    for later in [*seen[1:], end]:
        play.say("/redo")
        assert (play.state, play.key, urge(play)) == later
    play.say("/undo", "5")
    with pytest.raises(Illegal, match="nothing to redo"):
        play.say("/redo")
    play.log.close()


def test_cancel_backs_out_only_until_dice_fall():
    play = toy()
    play.say("", "/cancel")
    assert play.key == "turn"
    for play in (toy(), toy(auto_dice=True)):
        play.until("cost")
        with pytest.raises(Illegal, match="nothing to cancel"):
            play.say("/cancel")


def test_a_rule_that_crashes_is_named_and_writes_nothing(tmp_path):
    path = tmp_path / "toy.jsonl"
    play = toy(path=path)
    play.say("", "3")
    before = path.read_bytes()
    with pytest.raises(ShenkError, match=r"test_loop.py, line \d+ \(ZeroDivisionError"):
        play.say("crash")
    assert path.read_bytes() == before
    play.say("keep")
    assert urge(play) == 3
    assert read(path).entries[-1].patch
    play.log.close()


def test_a_changed_rule_leaves_finished_play_alone_and_plays_the_open_move_again():
    play = toy()
    play.say("", "3", "keep", "", "4")
    same = toy(log=play.log)
    assert (same.key, same.events) == ("cost", [])
    changed = toy(Toy(bonus=1), log=play.log)
    assert "rules have changed" in changed.events[0].text
    assert (changed.key, urge(changed)) == ("cost", 3 + 4 + 1)
    changed.say("/undo", "/undo")
    assert (changed.key, urge(changed)) == ("turn", 3)


def test_a_campaign_from_a_newer_game_is_refused():
    log = toy(Toy(version=2)).log
    with pytest.raises(ShenkError, match="version 2 of Toy"):
        toy(log=log)


def test_a_misspelt_hook_is_caught():
    class Typo:
        @hookimpl
        def shenk_gaem(self): ...

    with pytest.raises(Exception, match="shenk_gaem"):
        toy(Typo())
