"""A long campaign is the same with a snapshot as without one."""

import shutil
from contextlib import closing

import pytest

import campaigns
from shenk import ShenkError
from shenk.frontends.commands import run_command
from shenk.saves import history
from shenk.saves.history import History
from shenk.saves.log import FileLog, read


@pytest.fixture(params=["rats", "haunters"])
def path(request, tmp_path, monkeypatch):
    """It has a snapshot, and then more play. A short reach makes it long enough."""
    monkeypatch.setattr(history, "REACH", 10)
    path = tmp_path / "long.jsonl"
    campaigns.save(campaigns.begun(request.param), path)
    for commands in (["/lines spiders", "/edit It snows.", "/branch b"], ["/veils war", "/undo"]):
        with closing(FileLog(path)) as log:
            campaign = campaigns.resumed(log)
            for command in commands:
                for _ in range(9):
                    campaigns.answer(campaign)
                run_command(campaign, command)
            if len(commands) == 3:
                campaign.history.mark()
    return path


def standing(path):
    past = History(read(path))
    return past.state, past.branch, +past.counts, past.undone, past.shown()


def afresh(path, home):
    shutil.rmtree(home / "cache", ignore_errors=True)
    return standing(path)


def test_it_opens_the_same(path, home):
    assert read(path).snapshot
    assert standing(path) == afresh(path, home)


def test_undo_and_rewind_go_back_past_it(path, home):
    with closing(FileLog(path)) as log:
        campaign = campaigns.resumed(log)
        for command in [*["/undo"] * 30, "/redo", "/branch main", "/rewind 1", "/branch b"]:
            run_command(campaign, command)
            assert campaign.history.state == afresh(path, home)[0]


def test_one_that_is_spoilt_is_ignored(path, home):
    expected = standing(path)
    for snapshot in (home / "cache").iterdir():
        snapshot.write_bytes(snapshot.read_bytes().replace(b"spiders", b"kittens"))
    assert not read(path).snapshot
    assert standing(path) == expected


def test_it_never_hides_damage(path):
    path.write_bytes(path.read_bytes().replace(b'{"id":3,', b'{"id":3;'))
    with pytest.raises(ShenkError, match="damaged at line 4"):
        read(path)


def test_the_cache_deletes_only_its_own_files(path, home):
    mine = [home / "cache" / f"{number}-notes.txt" for number in range(30)]
    for file in mine:
        file.write_text("Mine.")
    for snapshot in (home / "cache").glob("*.snapshot-*"):
        snapshot.unlink()
    standing(path)
    assert read(path).snapshot
    assert all(file.exists() for file in mine)


def test_what_is_struck_is_in_no_snapshot_and_stays_struck(path, home):
    with closing(FileLog(path)) as log:
        run_command(campaign := campaigns.resumed(log), "/x")
        struck = campaign.safety.struck
    assert not read(path).snapshot
    expected = standing(path)  # which makes a new one
    kept = b"".join(one.read_bytes() for one in (home / "cache").iterdir())
    assert (bool(read(path).snapshot), [one for one in struck if one.encode() in kept]) == (
        True,
        [],
    )
    assert standing(path) == expected
    assert expected[0]["_safety"]["_safety"]["struck"] == struck != []
