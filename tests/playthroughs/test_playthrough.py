"""A whole campaign as it reads, so that any change to play shows up in a diff.

After a change that is meant, set SHENK_RECORD=1, run this test and read what changed.
"""

import os
from pathlib import Path

from kit import shenk

GOLDEN = Path(__file__).with_name("rats.txt")


def test_a_campaign_of_enter_alone_reads_as_recorded():
    played = shenk("new", "rats", "--seed", 3, "--set", "hate=3", input="\n" * 1000).stdout
    if os.environ.get("SHENK_RECORD"):
        GOLDEN.write_text(played, "utf-8")
    assert "The campaign has ended" in played
    assert played == GOLDEN.read_text("utf-8")
