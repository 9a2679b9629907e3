import json
import re
import shlex
import subprocess
import sys

import pytest

from kit import SHENK, shenk, shenk_process, slow


def test_plain_play_through_a_pipe_has_no_escapes_and_reads_windows_lines():
    lines = "\ufeffI punch \x1b[31mthem\r\nbanana\r\n2A\r\n/sheet\r\n"
    result = shenk_process("new", "rats", "--quick", "--seed", 1, input=lines)
    assert result.returncode == 0
    assert "is not a list of pools and points. Use up to 10 Ability" in result.stdout
    assert re.search(r"\nAbility: \d+ \d+, ", result.stdout)
    assert not set("\x1b─→\ufeff") & set(result.stdout)


def test_plain_play_has_words_for_bars_and_arrows():
    played = shenk("new", "haunters", "--quick", "--seed", 1, input="\n" * 30).stdout
    assert "-1: of 15: the threat" in played
    assert not set("█░↑↓→") & set(played)


def test_launching_offers_the_campaigns_played_so_far_wherever_they_are(tmp_path):
    shenk("new", "rats", "--quick")
    shenk("new", "rats", tmp_path / "away.jsonl", "--quick", input="/shenk\n")
    listed = json.loads(shenk("list", "--json").stdout)["campaigns"]
    assert [(one["name"], one["scene"]) for one in listed] == [("away", 2), ("rats-1", 1)]
    launched = shenk(input="\n").stdout
    assert "1: Continue away, scene 2" in launched
    assert "Scene 2" in launched
    assert "Scene 1" in shenk("show", "rats-1").stdout


def test_new_never_overwrites(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    assert "already exists" in shenk("new", "rats", path).stderr
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("new chess", "no game called"),
        ("new rats --set hate", "KEY=VALUE"),
        ("new rats --set hate=1", "from 3 to 30"),
        ("new rats --gm oracle", "tables, model or human"),
        ("new rats --gm model", "-m MODEL"),
        ("new rats -m x --base-url localhost", "needs an address"),
        ("play", "no campaign to continue"),
        ("play nowhere.jsonl", "no campaign at"),
        ("play .", "folder"),
        ("show .", "Cannot read"),
        ("odds rats --dice -1 --gm 1", "not in the range"),
        ("simulate rats --set luck=7", "no option"),
    ],
)
def test_an_error_names_its_cause_and_leaves_nothing_behind(arguments, message, home):
    result = shenk(*arguments.split())
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not home.exists()


def test_odds():
    result = shenk("odds", "rats", "--dice", 3, "--love", 2, "--gm", 5, "--json")
    assert json.loads(result.stdout) == {"win": "163/256", "tie": "7/32", "lose": "37/256"}


@pytest.mark.parametrize("third", [4, slow(100)])
def test_solo_campaigns_all_end_at_a_good_length(third):
    count = 3 * third + 1  # the odd one goes to the first temperament
    report = json.loads(shenk_process("simulate", "rats", "-n", count, "--json").stdout)
    assert report["campaigns"] == report["ended"] == count
    assert {"love", "hate"} <= set(report["endings"])
    assert 15 <= report["scenes"]["median"] <= 45
    assert report["figures"]["Changes a Rat"]["median"] >= 2
    shares = [group["campaigns"] for group in report["temperaments"].values()]
    assert shares == [third + 1, third, third]


def test_a_simulation_stops_at_its_cap_and_repeats_with_its_seed():
    arguments = ("simulate", "rats", "-n", 12, "--scenes", 6, "--seed", 9, "--json")
    report = json.loads(shenk_process(*arguments).stdout)
    assert report["scenes"]["max"] == 6
    assert report["ended"] < 12
    assert json.loads(shenk_process(*arguments).stdout) == report


def test_play_with_no_model_never_imports_llm():
    program = (
        "import sys, atexit; from shenk.cli import main;"
        "atexit.register(lambda: print('llm' in sys.modules, 'shenk_rats' in sys.modules)); main()"
    )
    command = [sys.executable, "-c", program, "new", "rats", "--quick"]
    output = subprocess.run(command, input=b"\n" * 9, capture_output=True).stdout
    assert output.split()[-2:] == [b"False", b"True"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell's pipe")
def test_output_that_is_cut_short_by_head_gives_no_error():
    command = f"yes '' | PYTHONUNBUFFERED=1 {shlex.join(SHENK)} new rats --seed 1 | head -1"
    assert subprocess.run(["bash", "-c", command], capture_output=True, check=True).stderr == b""
