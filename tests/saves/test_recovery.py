"""A save that was changed, or played in two places, never gives another game in silence."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from kit import Play, shenk
from shenk import ShenkError
from shenk.saves.history import History
from shenk.saves.log import read

FROZEN = Path(__file__).parent


def played(path, *lines, game="freeform"):
    play = Play(path=path, game=game, auto_dice=True)
    play.say(*lines)
    play.log.close()
    return path


def as_format_1(path):
    """As the release that wrote no checksums would have left it."""
    data = re.sub(rb',"sum":"\w{8}"}', b"}", path.read_bytes())
    path.write_bytes(data.replace(b'{"shenk":2', b'{"shenk":1'))


def story(path, branch=None):
    whole = json.loads(
        shenk("export", path, "--format", "json", *["--branch", branch] * bool(branch)).stdout
    )
    return whole["events"], whole["state"]


def test_any_changed_digit_or_letter_is_named_by_its_line(tmp_path):
    path = played(tmp_path / "a.jsonl", *[""] * 12, game="rats")
    data, random = path.read_bytes(), Random(1)
    for at in random.sample([hit.start() for hit in re.finditer(rb"[0-8a-y]", data)], 150):
        path.write_bytes(data[:at] + bytes([data[at] + 1]) + data[at + 1 :])
        line = 1 + data[:at].count(b"\n")
        # The header's checksum is in the line after it.
        with pytest.raises(
            ShenkError, match=rf"line {line}:|line 2:|format 3" if line == 1 else rf"line {line}:"
        ):
            read(path)


def test_an_edit_is_left_out_unless_it_is_accepted(tmp_path):
    path = played(tmp_path / "a.jsonl", "/trait Gold: 10", "I sit down")
    path.write_bytes(path.read_bytes().replace(b'"Gold":"10"', b'"Gold":"99"'))
    assert "--accept-edits" in shenk("play", path).stderr
    assert "1 line had been changed: left out" in shenk("recover", path, tmp_path / "b").stdout
    assert "I sit down" not in shenk("export", tmp_path / "b").stdout
    shenk("recover", path, tmp_path / "c", "--accept-edits")
    assert re.search(r"(?s)Gold: 99.*I sit down", shenk("show", tmp_path / "c").stdout)


def test_a_wrong_parent_in_format_1_is_named_and_put_right(tmp_path):
    frozen = FROZEN / "format-1-rats-ended.jsonl"
    edited = frozen.read_bytes().replace(b'{"id":379,"parent":378', b'{"id":379,"parent":178')
    (path := tmp_path / "a.jsonl").write_bytes(edited)
    assert "line 380: it does not follow" in shenk("export", path).stderr
    assert "put right" in shenk("recover", path, tmp_path / "b").stdout
    assert story(tmp_path / "b") == story(frozen)


def test_two_files_of_lore_with_one_name_both_survive_a_join(tmp_path):
    copies = two_machines(tmp_path, 2)[1:]
    for copy in copies:
        (notes := tmp_path / f"on-{copy.name}" / "notes.md").parent.mkdir()
        notes.write_text(f"# From the {copy.name}\nIt rains.")
        played(copy, f"/lore {notes}")
    shenk("recover", copies[0], tmp_path / "new", "--and", copies[1])
    lines = "/lore show notes.md\n/lore show notes.md (2)\n"
    shown = shenk("play", tmp_path / "new", input=lines).stdout
    assert all(f"From the {copy.name}" in shown for copy in copies)


def test_new_lines_in_a_format_1_file_have_checksums(tmp_path):
    as_format_1(path := played(tmp_path / "a.jsonl", "I wait"))
    played(path, "I sit down")
    path.write_bytes(path.read_bytes().replace(b"I sit down", b"I ride in"))
    assert "has been changed" in shenk("show", path).stderr


def test_a_value_that_the_game_cannot_hold_is_named_and_can_be_left_out(tmp_path):
    path = Path(shutil.copy(FROZEN / "format-1-haunters-mid-roll.jsonl", tmp_path))
    path.write_bytes(re.sub(rb'"players":2', b'"players":200', path.read_bytes()))
    refusal = shenk("play", path, input="\n\n\n/sheet\n").stderr
    assert ("line 2: players in options" in refusal, "plugin" in refusal) == (True, False)
    assert "Left out a value on line 2" in shenk("recover", path, tmp_path / "b").stdout
    assert shenk("play", tmp_path / "b", input="\n").returncode == 0


def two_machines(tmp_path, format):
    base = played(tmp_path / "base.jsonl", "/trait Gold: 10")
    copies = [Path(shutil.copy(base, tmp_path / name)) for name in ("laptop", "desktop")]
    played(copies[0], "I sell the horse", "/trait Horse: sold", "/lines spiders", "I rest")
    played(copies[1], "I rob the bank", "/branch loot", "/trait Gold: 500", "/lines drowning")
    played(copies[1], "I rest", "I ride away", "I hide", "/undo")
    for path in (base, *copies) if format == 1 else ():
        as_format_1(path)
    return base, *copies


def by_git(*options):
    def merge(base, ours, theirs, path):
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        command = ["git", "merge-file", "-p", *options, ours, base, theirs]
        path.write_bytes(subprocess.run(command, capture_output=True).stdout)

    return merge


def by_a_sync_tool(base, ours, theirs, path):
    shutil.copy(ours, path)
    shutil.copy(theirs, path.with_stem(f"{path.stem} (Ana's conflicted copy 2026-01-05)"))
    assert "may hold play from another machine" in shenk("play", path).stdout


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    "merge",
    [by_git(), by_git("--diff3"), by_git("--union"), by_a_sync_tool],
    ids=["git", "diff3", "union", "sync"],
)
def test_a_campaign_played_on_two_machines_comes_back_as_each_was_played(tmp_path, format, merge):
    base, laptop, desktop = two_machines(tmp_path, format)
    merge(base, laptop, desktop, path := tmp_path / "tale.jsonl")
    told = shenk("recover", path, new := tmp_path / "new.jsonl").stdout
    assert "no line had to be left out" in told
    assert story(new, "main") == story(laptop)
    assert story(new, "loot") == story(desktop)
    assert story(new, "main-2") == story(desktop, "main")
    shown = shenk("play", new, input="/lines\n/branch undone\nI go on\n").stdout
    assert all(words in shown for words in ("spiders and drowning", "I hide", "I go on"))


def test_a_copy_that_has_only_gone_further_makes_no_branch(tmp_path):
    base, laptop, _ = two_machines(tmp_path, 2)
    shenk("recover", base, new := tmp_path / "new.jsonl", "--and", laptop)
    assert new.read_bytes() == laptop.read_bytes()


def test_a_marker_on_the_first_line_costs_nothing_even_between_two_campaigns(tmp_path):
    ours, theirs = played(tmp_path / "a", "I wait"), played(tmp_path / "b", "", game="rats")
    parts = [
        b"<<<<<<< HEAD\n",
        ours.read_bytes(),
        b"=======\n",
        theirs.read_bytes(),
        b">>>>>>> b\n",
    ]
    (path := tmp_path / "tale.jsonl").write_bytes(b"".join(parts))
    assert "shenk recover" in shenk("play", path).stderr
    assert "is a campaign" in shenk("export", ours, "-o", path, "--force").stderr
    shenk("recover", path)
    for name, original in (("tale-recovered", ours), ("tale-recovered-2", theirs)):
        assert path.with_stem(name).read_bytes() == original.read_bytes()


def test_an_edit_of_the_same_size_stops_a_sitting_and_a_touch_does_not(tmp_path):
    play = Play(path=(path := played(tmp_path / "a.jsonl", "I wait")), game="freeform")
    os.utime(path, (0, 0))
    play.say("/note Still here.")
    with path.open("r+b") as file:
        file.write(data := path.read_bytes().replace(b"I wait", b"I wail"))
    os.utime(path, (1, 1))  # a clock may not have ticked since the last write
    with pytest.raises(ShenkError, match="Another program"):
        play.say("/note Lost?")
    play.log.close()
    assert path.read_bytes() == data


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_the_owner_can_read_a_save_and_a_copy_keeps_its_mode(tmp_path):
    path = played(tmp_path / "a.jsonl", "I wait")
    for mode, new in ((0o600, tmp_path / "b"), (0o640, tmp_path / "c")):
        assert mode != 0o600 or path.stat().st_mode & 0o777 == mode
        path.chmod(mode)
        shenk("recover", path, new)
        assert new.stat().st_mode & 0o777 == mode


def test_a_tuple_in_a_house_rules_state_does_not_restart_the_open_move(tmp_path):
    path = tmp_path / "a.jsonl"
    shenk(
        "new", "rats", path, "--quick", "--seed", 1, "--with", "earned-letting-go", input="\n" * 6
    )
    for _ in range(12):
        assert "rules have changed" not in shenk("play", path, input="\n").stdout
    assert History(read(path)).state["earned-letting-go"]["earned-letting-go"]["pairs"]


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_show_and_export_agree_with_the_sheet_in_the_middle_of_a_move(tmp_path, game):
    play, differed = Play(path=tmp_path / "a.jsonl", game=game, auto_dice=True), 0
    for _ in range(14):
        play.say("")
        sheet = [str(event) for event in play.campaign.game.sheet(play.world)]
        saved = play.campaign.house.world(play.campaign.history.state)
        if sheet == [str(event) for event in play.campaign.game.sheet(saved)]:
            continue
        differed += 1
        play.say(f"/export {tmp_path / f'{differed}.md'}")
        inside = (tmp_path / f"{differed}.md").read_text("utf-8")
        assert shenk("export", play.path, "--no-mechanics").stdout == inside
        numbers = re.findall(r"\d+", " ".join(sheet))
        assert " ".join(numbers) in " ".join(re.findall(r"\d+", shenk("show", play.path).stdout))
        assert "The sheet" in inside
        assert set(numbers) <= set(re.findall(r"\d+", inside.partition("The sheet")[2]))
    play.log.close()
    assert differed
