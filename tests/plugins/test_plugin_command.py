"""`shenk plugin`, and plugins that are installed as packages."""

import json
import os
from functools import partial
from pathlib import Path

import pytest

from kit import shenk, shenk_process

SHEET = "@hookimpl\ndef shenk_sheet(): return [['Luck', 3]]"


def listed(run=shenk):
    return {p["name"]: p for p in json.loads(run("plugin", "list", "--json").stdout)["plugins"]}


def sheet(*arguments, run=shenk):
    return run("new", "freeform", "--quick", *arguments, input="/sheet\n").stdout


@pytest.fixture
def install(tmp_path):
    """Lays a module out as pip would, and gives a shenk that sees it. `.ci/run` uses pip."""

    def install(file, name):
        (info := tmp_path / "site" / "theirs-2.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: theirs\nVersion: 2.0\n")
        (info / "entry_points.txt").write_text(f"[shenk]\n{name} = {Path(file).stem}\n")
        Path(file).replace(info.parent / file)
        return partial(shenk_process, env=os.environ | {"PYTHONPATH": str(info.parent)})

    return install


def test_new_writes_a_rule_that_plays_and_never_overwrites():
    assert shenk("plugin", "new", "lucky").returncode == 0
    played = shenk("new", "haunters", "--quick", "--with", "lucky.py", input="\n" * 8).stdout
    assert "lucky (house rule): Your own rolls get an extra die" in played
    Path("lucky.py").write_text("mine")
    for name in ("lucky", "../up", "two words", "rats", "doom_clock"):
        assert shenk("plugin", "new", name).returncode == 1
    assert Path("lucky.py").read_text() == "mine"
    assert sorted(path.name for path in Path().glob("*.py")) == ["lucky.py", "test_lucky.py"]


def test_add_keeps_a_copy_that_is_off_until_asked_for(write, home):
    Path("mine.md").write_text("## x\n- y\n")
    assert "It is off until" in shenk("plugin", "add", write(SHEET)).stdout
    Path("mine.py").unlink()
    assert ("Luck: 3" in sheet(), "Luck: 3" in sheet("--with", "mine")) == (False, True)
    assert listed()["mine"]["source"] == str(home / "plugins/mine.py")

    assert shenk("plugin", "add", write("def (:")).returncode == 1
    assert shenk("plugin", "add", home / "plugins/mine.py").returncode == 0
    assert sorted(path.name for path in (home / "plugins").iterdir()) == ["mine.md", "mine.py"]
    assert "Luck: 3" in sheet("--with", "mine")
    undo = shenk("plugin", "remove", "mine").stdout.partition("shenk plugin add ")[2].strip()
    assert "mine" not in listed()
    shenk("plugin", "add", undo)
    assert ("mine" in listed(), (home / "plugins/mine.md").exists()) == (True, True)


def test_a_namesake_sets_the_kept_plugin_aside_with_its_tables(write, home):
    Path("mine.md").write_text("## x\n- y\n")
    shenk("plugin", "add", write(SHEET))
    Path("mine.md").unlink()
    told = shenk("plugin", "add", write(SHEET.replace("3", "4"))).stdout
    earlier = Path(told.partition("is now in ")[2].splitlines()[0])
    assert ("3" in earlier.read_text(), earlier.with_suffix(".md").exists()) == (True, True)


def test_list_gives_source_hooks_and_options():
    doom = listed()["doom-clock"]
    assert doom["source"].startswith("shenk_house_rules.doom_clock, in the package shenk ")
    assert doom["hooks"] == ["shenk_after", "shenk_amend", "shenk_sheet"]
    assert doom["options"]["doom-clock.segments"]["allowed"] == "a whole number from 1 to 100"
    assert {"hate", "change_price"} < listed()["rats"]["options"].keys()


def test_a_packaged_rule_works_as_a_kept_one_does(write, install):
    run = install(write(SHEET), "good_luck")
    assert "theirs 2.0" in listed(run)["good-luck"]["source"]
    assert "Luck" not in sheet(run=run)
    assert "Luck" in sheet("--with", "good-luck", run=run)


@pytest.mark.parametrize(
    "source",
    ["x = 1\n1 / 0", *(f"@hookimpl\ndef shenk_{hook}(): 1 / 0" for hook in ("game", "commands"))],
)
def test_a_broken_package_stops_nothing_else(write, install, source):
    run = install(write(source), "bad")
    result = run("odds", "rats", "--dice", 1, "--gm", 1, "--set", "hate=4")
    assert result.stdout.startswith("win 25%")
    assert "The plugin bad failed at" in result.stderr
    assert "mine.py, line 6" in result.stderr


def test_a_package_with_no_rule_hook_needs_no_turning_on_and_keeps_its_names(write, install):
    source = """
        import click

        @hookimpl
        def shenk_slash_commands():
            return [Command("rules", lambda world, text: [Event("view", "Be kind.")], "Ours")]

        @hookimpl
        def shenk_commands(cli):
            cli.add_command(click.Command("ours", callback=lambda: print("Ours.")))

        @hookimpl(wrapper=True)
        def shenk_game():
            return [replace(game, status=lambda world: "Wrapped") for game in (yield)]
        """
    run = install(write(source), "theirs")
    assert "Be kind." in run("new", "rats", input="/rules\n").stdout
    assert run("ours").stdout == "Ours.\n"
    assert "Wrapped" in run("list").stdout


def test_two_files_of_one_name_are_refused_and_neither_is_passed_over(write):
    Path("other").mkdir()
    Path("other/mine.py").write_text(Path(first := write(SHEET)).read_text())
    result = shenk("new", "rats", "--quick", "--with", first, "--with", "other/mine.py")
    assert "have one name" in result.stderr
