"""What must not be lost, given away or exhausted by a command as it is ordinarily typed."""

import os
import subprocess
import sys

import pytest

from kit import SHENK, Play, shenk
from shenk import Illegal, ShenkError, facts, typed_path
from shenk.core import paths

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and limits")


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play = Play(game="haunters", path=tmp_path / "tale.jsonl", auto_dice=True)
    yield play
    play.log.close()


def test_an_export_replaces_a_file_only_by_force(play, tmp_path):
    (notes := tmp_path / "notes.md").write_text("Mine.")
    assert "--force" in shenk("export", play.path, "-o", notes).stderr
    assert notes.read_text() == "Mine."
    shenk("export", play.path, "-o", notes, "--force")
    assert "Scene 1" in notes.read_text("utf-8")
    shenk("export", play.path, "-o", "page.htm")
    assert (tmp_path / "page.htm").read_text("utf-8").lower().startswith("<!doctype")


@pytest.mark.parametrize(
    ("words", "name", "has_secrets"),
    [
        ("md Tom and Jerry.md", "Tom and Jerry.md", False),
        ("md story", "story.md", False),
        ("html without secrets", "tale.html", False),
        ("html no secrets", "tale.html", False),
        ("html with no secrets", "tale.html", False),
        ("md secrets of the deep.md", "secrets of the deep.md", False),
        ("md with mechanics and secrets", "tale.md", True),
        ("md gm.md --secrets", "gm.md", True),
        ("secrets", "tale.md", True),
        ("html hide the secrets", None, False),
        ("html minus secrets", None, False),
        ("html sans secrets please", None, False),
        ("html secrets=no", None, False),
    ],
)
def test_export_in_play_takes_the_name_as_typed_and_secrets_only_if_asked(
    play, tmp_path, words, name, has_secrets
):
    if name:
        play.say(f"/export {words}")
    else:
        with pytest.raises(Illegal):
            play.say(f"/export {words}")
    made = [
        path
        for path in tmp_path.iterdir()
        if path.suffix in (".md", ".html", "") and path.is_file()
    ]
    assert [path.name for path in made] == ([name] if name else [])
    assert all(("Secrets" in path.read_text("utf-8")) == has_secrets for path in made)


def test_compare_does_not_spoil_an_open_case(play):
    truths = [fact.text for fact in facts(play.world) if fact.secret]
    play.say("/branch lost", "/abandon", "yes", "/branch main")
    shown = play.say("/compare")
    assert (bool(truths), [truth for truth in truths if truth in shown]) == (True, [])


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_retire_asks_about_the_one_who_is_named(game):
    play = Play(game=game, players=2, auto_dice=True)
    play.until("turn")
    other = next(
        one for one in play.campaign.game.characters(play.world) if one.id != play.decision.seat
    )
    with pytest.raises(Illegal, match="Name one of these"):
        play.say("/retire Zzyzx")
    play.say(f"/retire {other.short}")
    assert other.short in play.decision.prompt
    play.say("yes")
    play.until("turn")
    assert other.id not in [one.id for one in play.campaign.game.characters(play.world)]


def test_a_path_that_names_no_user_is_only_refused(play):
    with pytest.raises(ShenkError, match=r"~lucky\.py") as refusal:
        play.say("/rules on ~lucky.py")
    assert "RuntimeError" not in str(refusal.value)
    with pytest.raises(Illegal, match="up to 500"):
        play.say("/search " + "a" * 99_000)


def test_on_windows_a_backslash_is_kept_and_quoting_suits_cmd(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(paths.os, "name", "nt")
        typed, line = typed_path(r'"C:\My Games\fen.csv"'), paths.command_line(r"C:\My Games\a")
    assert (typed, line) == (r"C:\My Games\fen.csv", r'"C:\My Games\a"')


def capped(*arguments, **options):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1_000_000_000, 1_000_000_000))

    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*SHENK, *map(str, arguments)], preexec_fn=cap, timeout=120, **options)


@linux
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_input_with_no_end_is_refused(options):
    with open("/dev/zero") as zeros:  # noqa: PTH123
        result = capped("new", "freeform", "--quick", *options, stdin=zeros)
    assert (result.returncode, b"longer than the limit" in result.stderr) == (1, True)


@linux
def test_a_save_with_a_vast_last_line_is_refused_and_recovered(play, tmp_path):
    (vast := tmp_path / "vast.jsonl").write_bytes(play.path.read_bytes())
    os.truncate(vast, 1_200_000_000)
    assert b"limit of 50 MB" in capped("show", vast).stderr
    assert capped("recover", vast, tmp_path / "new").returncode == 0
    assert (tmp_path / "new").read_bytes() == play.path.read_bytes()


@linux
def test_output_to_a_full_disk_says_so(play):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = capped("export", play.path, stdout=full)
    assert result.stderr == b"Error: The disk is full, so the output is not complete.\n"


@pytest.mark.parametrize("given", [True, False], ids=["with its rule", "without"])
def test_show_export_and_the_sheet_agree_about_a_rule_given_by_path(tmp_path, given):
    rule, save = tmp_path / "luck.py", tmp_path / "lucky.jsonl"
    rule.write_text(
        "from shenk import hookimpl\n\n\n@hookimpl\ndef shenk_sheet(world):\n"
        "    return [['Luck', 'a hare foot']]\n"
    )
    shenk("new", "rats", save, "--quick", "--with", rule)
    options = ["--with", rule] if given else []
    views = [
        shenk(command, save, *options, input="/sheet\n") for command in ("show", "export", "play")
    ]
    assert ["a hare foot" in view.stdout for view in views] == [given] * 3
    assert ["--with" in view.stdout + view.stderr for view in views[:2]] == [not given] * 2
