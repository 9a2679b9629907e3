"""A whole campaign as it reads, so that any change to play shows up in a diff.

After a change that is meant, set SHENK_RECORD=1, run this test and read what changed.
"""

import os
from pathlib import Path

import pytest

from kit import shenk_process


@pytest.mark.parametrize(("game", "option"), [("rats", "hate=3"), ("haunters", "archetype=savage")])
def test_a_campaign_of_enter_alone_reads_as_recorded(game, option):
    golden = Path(__file__).with_name(f"{game}.txt")
    played = shenk_process("new", game, "--seed", 3, "--set", option, input="\n" * 1000).stdout
    if os.environ.get("SHENK_RECORD"):
        golden.write_text(played, "utf-8")
    assert "The campaign has ended" in played
    assert played == golden.read_text("utf-8")
