"""Turning rules on and off, and options from `--set`, TOML and `/rules`."""

import json
from pathlib import Path

import pytest

from haunting import facing
from kit import Play, at_bid, dice, ready, shenk
from shenk import Illegal, ShenkError, games
from shenk.testing import assert_conforms


def state(file):
    return json.loads(shenk("show", file, "--json").stdout)


def test_a_switch_is_journalled_undone_and_kept_on_reopening():
    play = Play(game="freeform", path=Path("c.jsonl"), auto_dice=True)
    assert play.say("/rules on Doom_Clock") == "House rules: doom-clock is on."
    assert play.say("/rules segments = 3") == "House rules: doom-clock.segments is 3."
    assert "0 of 3" in play.say("/sheet")
    assert "Doom" not in play.say("/undo", "/undo", "/sheet")
    play.say("/redo", "/redo")
    play.log.close()
    assert state("c.jsonl")["rules"] == ["doom-clock"]

    play = Play(game="freeform", path=Path("c.jsonl"), auto_dice=True)
    assert "Doom" not in play.say("/rules doom-clock off", "/sheet")
    assert "0 of 3" in play.say("/rules doom-clock", "/sheet")
    assert play.say("/rules on doom-clock") == "That is so already."
    play.log.close()
    assert "doom-clock is off" in shenk("export", "c.jsonl").stdout


def test_the_move_in_hand_goes_on_unless_the_change_would_alter_it():
    play = at_bid()
    play.say("a2", "/rules narrate_each on")
    assert play.key.endswith("-ability")
    play.say("12 2")
    shown = play.say("/rules on exploding-twelves")
    assert shown.count("exploding-twelves is on") == 1
    assert "played again with the same answers" in shown
    assert "exploding-twelves  on" in play.say("/rules")
    assert "narrate_each  on" in play.say("/rules options")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("on slower-urge", "a rule for haunters, not rats"),
        ("on doom-clok", "Did you mean doom-clock?"),
        ("off doom-clock", "None is."),
        ("on tables", "needs no turning on"),
        ("rivals=9", "a whole number from 0 to 4"),
        ("rivalz=1", "Did you mean rivals?"),
        ("setting=moon", "set when a campaign starts"),
        ("doom-clock.segments=3", "only while it is on"),
        ("succeeds_on 13", "from 2 to 12"),
        ("what", "/rules on NAME"),
    ],
)
def test_what_cannot_be_set_is_refused(line, words):
    play = Play()
    before = play.state
    with pytest.raises(Illegal, match=words):
        play.say(f"/rules {line}")
    assert play.state == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_toml_file_is_a_rule_of_numbers_and_set_has_the_last_word(encoding):
    text = 'with = "doom-clock"\nhate = 3\nFree-Dice = false\n[rats]\nrivals = 1\n'
    text += "[doom_clock]\nsegments = 2\n"
    Path("grim.toml").write_text(text, encoding, newline="\r\n")
    shenk("new", "rats", "c.jsonl", "--quick", "--with", "grim.toml", "--set", "hate=4")
    saved = state("c.jsonl")["state"]
    options = saved["options"]["options"]
    assert (options["hate"], options["free_dice"], options["rivals"]) == (4, False, 1)
    assert saved["doom-clock"]["doom-clock"]["segments"] == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hate = ", "line 1"),
        ("hate = [1]", "hate cannot be"),
        ("hait = 3", "no option"),
        ('with = ["mine.py"]', "not files"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_toml_file_starts_nothing(text, words):
    Path("bad.toml").write_text(text + "\n")
    result = shenk("new", "rats", "c.jsonl", "--with", "bad.toml")
    assert (result.returncode, Path("c.jsonl").exists()) == (1, False)
    assert words in result.stderr


def test_the_dials_of_rats():
    play = ready(change_price=2, rat={"wrath": 2})
    assert "2 Wrath (by a house rule" in play.say("/change")
    play.say("")
    assert play.rat.wrath == 0
    assert "change_price (house rule)" in play.say("/why")

    play = at_bid(succeeds_on=9, wrath_gained=10, gm_bid=2, challenge_per_hate=1)
    assert play.challenge == sum(rat.hate for rat in play.rats)
    assert "8 8  none" in play.say("a2", "8 8", "9 2")
    assert play.rat.wrath == 10

    play = at_bid(wrath_shed=0, rat={"wrath": 4})
    play.say("a1", "9", dice(3, 2))
    assert play.rat.wrath == 4


def test_the_dials_of_haunters():
    assert "Rolled 3: total success" in facing(success_on=3).say("I hit it.", "3")
    play = facing("grotesque", urge_gained=3, urge_limit=6).rig(urge=3)
    assert "is at Urge 6" in play.say("I hit it.", "1", "1", "")
    assert "urge_limit (house rule)" in play.say("/why")
    assert facing(knack_price=1).say("/sheet").count(" 1 XP") >= 2


def test_a_dial_can_be_freed_again():
    play = ready(change_price=1)
    assert "a Change costs 1" in play.say("/sheet")
    assert f"costs {play.rat.love + 3}" in play.say("/rules change_price=usual", "/sheet")


@pytest.mark.parametrize("end", ["least", "most"])
@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_the_games_bear_every_dial_at_its_limit(game, end, steps):
    options = {dial.name: getattr(dial, end) for dial in games()[game].dials}
    assert_conforms(game, seeds=[1], steps=steps, options=options)


@pytest.mark.parametrize("count", ["0", "pool.count + 5"])
@pytest.mark.parametrize("game", games())
def test_the_games_bear_any_number_of_dice(write, game, count, steps):
    rule = write(f"@hookimpl\ndef shenk_pool(pool): return replace(pool, count={count})")
    assert_conforms(game, [rule], seeds=[2], steps=steps)


def test_rules_apply_in_the_order_that_they_came_on_and_dials_keep_their_bounds(write):
    hook = "@hookimpl\ndef shenk_dial(name, value): return {} if name == 'change_price' else None"
    more, double, vast = (
        write(hook.format(sum), name)
        for name, sum in {"more": "value + 1", "double": "value * 2", "vast": "10**9"}.items()
    )
    for rules, price in (([more, double], 8), ([double, more], 7), ([vast], 100)):
        assert f"costs {price}" in ready(plugins=rules, change_price=3).say("/sheet")


def test_a_rules_guidance_and_sheet_reach_a_model_and_its_tables_join_the_games(write, server):
    Path("mine.md").write_text(
        "## oracle/complication\n" + "".join(f"- Goose {n}.\n" for n in range(999))
    )
    rule = write(
        """
        @hookimpl
        def shenk_amend(game):
            return game.plus(guidance="Geese are sacred.", tables=["mine.md"])

        @hookimpl
        def shenk_sheet():
            return [["Geese owed", "seven"]]
        """
    )
    play = server.seat(game="freeform", plugins=[rule])
    play.say("I wait.")
    assert "Geese are sacred." in server.sent
    assert "Geese owed" in server.sent
    for game in games():
        drawn = shenk(
            "oracle", "complication", "--game", game, "--with", rule, "-n", 60, "--seed", 1
        )
        assert 0 < drawn.stdout.count("Goose") < 60


def test_a_rule_is_read_afresh_by_its_name_and_can_open_a_scene(write):
    source = "@hookimpl\ndef shenk_scene(table, who): table.say('result', f'WEATHER on {who}')"
    play = Play(game="freeform", plugins=[write(source.replace("WEATHER", "Rain"))])
    write(source.replace("WEATHER", "Snow"))
    assert "has changed" in play.say("/rules on mine")
    assert play.say("/shenk").splitlines()[2] == "Snow on hero"


def test_a_record_that_no_longer_fits_says_how_to_mend_it(write):
    source = """
    class Mine(Record):
        collection = "mine"
        mood: FIELD

    @hookimpl
    def shenk_after(table): table.one(Mine).mood *= 2
    """
    play = Play(game="freeform", plugins=[write(source.replace("FIELD", "int = 1"))])
    write(source.replace("FIELD", "str = 'x'"))
    play.say("/rules on mine")
    with pytest.raises(ShenkError, match="a new name to one whose type has changed"):
        play.say("/twist")
