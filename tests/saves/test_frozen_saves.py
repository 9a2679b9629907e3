"""Campaigns saved by each format, with the state that each held. These files never change."""

import json
import re
import shutil
from pathlib import Path

import pytest

from kit import Play, shenk
from shenk.core.safety import FADE
from shenk.journal.recap import summary
from shenk.saves.history import History
from shenk.saves.log import read

SAVES = sorted(Path(__file__).parent.glob("*.jsonl"))


@pytest.mark.parametrize("save", SAVES, ids=lambda save: save.stem)
def test_a_frozen_campaign_opens_whole_and_plays_to_an_end(save, tmp_path):
    path = Path(shutil.copy(save, tmp_path))
    struck = "The Evening Clarion ran Marisol's photograph over another person's crime."
    expected = json.loads(save.with_suffix(".json").read_text("utf-8").replace(struck, FADE))
    assert summary(History(read(path))) == expected
    assert json.loads(shenk("show", path, "--json").stdout)["scene"] >= expected["scene"]
    assert path.read_bytes() == save.read_bytes()
    play = Play(path=path, auto_dice=True)
    assert (play.decision is None) == expected["ended"]
    play.say(*(f"/{view.name}" for view in play.campaign.game.views), "/undo")
    if play.campaign.game.name == "freeform":  # which goes on until it is told to stop
        play.until("turn")
        play.say("/end")
    play.until()
    play.log.close()
    assert path.read_bytes().startswith(save.read_bytes())


def test_a_save_whose_state_was_edited_into_nonsense_gives_no_traceback(tmp_path):
    path = tmp_path / "edited.jsonl"
    save = Path(__file__).with_name("format-1-rats-ended.jsonl")
    path.write_bytes(save.read_bytes().replace(b'"wrath":', b'"born":"x","wrath":'))
    before = path.read_bytes()
    result = shenk("play", path)
    assert (result.returncode, path.read_bytes()) == (1, before)
    assert "born" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_frozen_campaign_keeps_its_settings_its_rewordings_and_what_was_noted(tmp_path):
    save = Path(__file__).with_name("format-1-rats-with-a-model.jsonl")
    play = Play(path=Path(shutil.copy(save, tmp_path)))
    shown = play.say("/recap", "/lines", "/tone", "/lore", "/cast", "/fact swim")
    play.log.close()
    kept = ("Sleet settles", "spiders", "dry", "harbour.md", "a ferry clerk", "I cannot swim.")
    assert [words for words in kept if words not in shown] == []
    assert "Tom Ash" not in shown


def test_a_frozen_campaign_keeps_its_tables_and_what_the_oracles_said(tmp_path):
    save = Path(__file__).with_name("format-1-rats-with-tables.jsonl")
    play = Play(path=Path(shutil.copy(save, tmp_path)))
    journal = "\n".join(map(str, play.campaign.history.shown()))
    shown = play.say("/oracle complication 2", "/table beasts")
    play.log.close()
    assert "Is it locked? (likely)" in journal
    assert "A goose gets in." in shown
    assert re.search(r"beasts: (an eel|a heron)", shown)


def test_a_frozen_campaign_keeps_its_house_rules_their_options_and_their_state(tmp_path):
    save = Path(__file__).with_name("format-1-freeform-with-house-rules.jsonl")
    play = Play(path=Path(shutil.copy(save, tmp_path)))
    shown = play.say("/sheet", "/rules", "/rules options")
    play.log.close()
    kept = ("Wits  2", "1 of 4, a threat", "doom-clock  on", "segments  9", "3 of 9")
    assert [words for words in kept if words not in shown] == []


def test_a_frozen_campaign_keeps_its_branches_its_reroll_and_its_open_move(tmp_path):
    save = Path(__file__).with_name("format-1-rats-with-branches.jsonl")
    play = Play(path=Path(shutil.copy(save, tmp_path)))
    assert (play.key, play.campaign.dice_are_final) == ("bid", True)
    assert "the gentle way (here)" in play.say("/branch")
    play.say("/switch main")
    assert re.search(r"(?s)Rerolled\..*Only on main\.", play.say("/history 1"))
    play.log.close()
