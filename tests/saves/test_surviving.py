"""Kills, cuts, full disks and damage, mostly through the command line."""

import ctypes
import json
import os
import sys

import pytest

import campaigns
import surviving
from kit import Play, Script, sampled, shenk, shenk_process, slow
from shenk import ShenkError
from shenk.saves.log import Log

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")


@pytest.fixture
def no_bytecode(monkeypatch):
    """Under a limit on file size, Python would leave torn .pyc files for every later test."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "saves").mkdir()
    play = Play(path=tmp_path / "saves/mara.jsonl", auto_dice=True)
    play.say(*[""] * 8)
    play.log.close()
    return play.path


def errors(messages):
    return [message["message"] for message in messages if message["type"] == "error"]


@pytest.mark.parametrize("kills", [10, slow(200)])
def test_kills_lose_no_acknowledged_answer(tmp_path, kills):
    counts = surviving.all_kills(tmp_path, kills)
    assert (counts["kills"], counts["lost"]) == (kills, 0)
    assert counts["acknowledged"] > kills // 10  # or there was nothing to lose


@pytest.mark.parametrize("game", sampled(surviving.GAMES, default=["rats"]))
def test_the_last_line_cut_at_any_byte_costs_only_that_line(game, tmp_path):
    counts = surviving.cuts(game, tmp_path / "cut.jsonl")
    assert counts["cuts"] > 200
    assert counts["differed"] == 0


@pytest.mark.parametrize("game", surviving.GAMES)
def test_a_file_that_ends_after_any_line_plays_on_to_the_same_story(game):
    whole = campaigns.begun(game)
    for _ in range(12):
        campaigns.answer(whole)
    log, story = whole.history.log, whole.past()
    for lines in range(1, len(log.entries)):
        campaign = campaigns.resumed(Log(log.header, log.entries[:lines]))
        while len(campaign.history.branch) < len(log.entries):
            campaigns.answer(campaign)
        assert campaign.past() == story


def test_a_player_is_told_of_a_torn_line(path):
    path.write_bytes(path.read_bytes()[:-9])
    assert "cut short" in shenk("play", path).stdout


@linux
def test_after_a_full_disk_the_same_sitting_goes_on(path, no_bytecode):
    import resource

    before, no_limit = path.read_bytes(), resource.RLIM_INFINITY
    with Script("play", path) as script:
        question = script.last
        for room in (0, 1, 40):
            limit = (len(before) + room, no_limit)
            resource.prlimit(script.process.pid, resource.RLIMIT_FSIZE, limit)
            assert "give it again" in errors(script.say(""))[0]
            assert (script.last, path.read_bytes()) == (question, before)
        resource.prlimit(script.process.pid, resource.RLIMIT_FSIZE, (no_limit, no_limit))
        assert errors(script.say("")) == []
    with Script("play", path) as again:
        assert again.last == script.last != question


@linux
@pytest.mark.parametrize("earlier", [{}, {"story.html": "An earlier export."}])
def test_an_export_to_a_full_disk_leaves_its_folder_as_it_was(path, earlier, no_bytecode):
    import resource

    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))

    (folder := path.with_name("shared")).mkdir()
    for name, text in earlier.items():
        (folder / name).write_text(text)
    result = shenk_process("export", path, "-o", folder / "story.html", "--force", preexec_fn=full)
    assert "Cannot write" in result.stderr
    assert {one.name: one.read_text() for one in folder.iterdir()} == earlier


def as_a_mere_user():
    """Root may write anywhere, until it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


@linux
def test_a_read_only_folder_stops_only_what_it_must(path, monkeypatch):
    def run(*arguments, **options):
        return shenk_process(*arguments, preexec_fn=as_a_mere_user, **options)

    monkeypatch.setenv("SHENK_HOME", str(path.parent / "home"))
    before = path.read_bytes()
    path.parent.chmod(0o555)
    path.chmod(0o444)
    try:
        if (refused := run("new", "rats")).returncode == 0:
            pytest.skip("this user cannot be kept out of a folder")
        assert "Permission denied. Give a FILE in another folder." in refused.stderr
        assert "A copy in another folder" in run("play", path).stderr
        assert "## Scene 1" in run("export", path).stdout
        assert path.read_bytes() == before
        path.chmod(0o644)
        assert run("play", path, input="/note Still here.\n").returncode == 0
        assert b"Still here." in path.read_bytes()
    finally:
        path.parent.chmod(0o755)


def test_a_second_process_may_read_and_may_not_play(path):
    link = path.with_name("link.jsonl")
    os.link(path, link)
    with Script("play", path) as first:
        for name in (path, link):
            assert "another window" in shenk("play", name, input="\n").stderr
        assert "## Scene 1" in shenk("export", path).stdout
        assert errors(first.say("")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("meddling", ["replaced", "added to", "removed"])
def test_nothing_is_written_to_a_file_that_changed_under_the_sitting(path, meddling):
    play, data = Play(path=path), path.read_bytes()
    if meddling != "added to":
        path.unlink()
    if meddling != "removed":
        path.write_bytes(data := data + b"\n" * (meddling == "added to"))
    with pytest.raises(ShenkError, match="Another program"):
        play.say("/note Lost?")
    play.log.close()
    assert meddling == "removed" or path.read_bytes() == data


@pytest.mark.parametrize(
    ("spoil", "kept"),
    [
        (lambda lines: [*lines[:9], lines[9][:30], *lines[10:]], 9),
        (lambda lines: [*lines[:9], b"\0" * 500, *lines[12:]], 9),
        (lambda lines: [*lines[:9], b"<<<<<<< HEAD", *lines[9:]], None),
        (lambda lines: [*lines[:9], *lines[7:]], None),
    ],
    ids=["a line cut", "lines zeroed", "a stray line", "lines repeated"],
)
def test_damage_is_reported_by_line_and_the_sound_part_recovered(path, spoil, kept):
    lines = path.read_bytes().splitlines()
    path.write_bytes(damaged := b"\n".join(spoil(lines)) + b"\n")
    refusal = shenk("play", path).stderr
    assert "damaged at line 10" in refusal
    assert "shenk recover" in refusal
    assert shenk("recover", path).returncode == 0
    new = path.with_name("mara-recovered.jsonl")
    assert (new.read_bytes().splitlines(), path.read_bytes()) == (lines[:kept], damaged)
    assert "already exists" in shenk("recover", path).stderr
    assert shenk("play", new, input="\n\n").returncode == 0


@pytest.mark.parametrize("branch", ["main", "take-2"])
def test_a_lost_line_costs_only_the_branch_that_runs_through_it(path, branch):
    play = Play(path=path, auto_dice=True)
    play.say("/note Spoil main.", "/note Late on main.", "/rewind 1", "/note Spoil take-2.")
    play.say("/note Late on take-2.", "/lines spiders")
    play.log.close()
    path.write_bytes(path.read_bytes().replace(f'Spoil {branch}."'.encode(), b""))
    new = path.with_name("new.jsonl")
    assert "Kept" in shenk("recover", path, new).stdout
    for one in ("main", "take-2"):
        story = shenk("export", new, "--branch", one).stdout
        assert ("Scene 1" in story, f"Late on {one}." in story) == (True, one != branch)
    assert "spiders" in shenk("play", new, input="/lines\n\n\n/switch main\n\n").stdout


def test_a_long_paste_in_any_script_survives_play_saving_and_export(tmp_path):
    words = "Крыса ネズミ فأر עכברוש चूहा หนู 🐀 👩‍👩‍👧 🇬🇭 é "
    pasted, path = (words * 3000)[:99_000].strip(), tmp_path / "long.jsonl"
    shenk("new", "freeform", path, "--quick", input=f"{pasted}\n")
    assert pasted in shenk("show", path).stdout
    for format in ("md", "html", "lonelog"):
        assert pasted in shenk("export", path, "--format", format).stdout
    events = json.loads(shenk("export", path, "--format", "json").stdout)["events"]
    assert {"kind": "player", "text": pasted} in events
