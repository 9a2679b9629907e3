"""The docs' examples, run as a reader would run them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kit import shenk, slow
from shenk import Choice
from shenk.testing import Play, assert_conforms
from shenk_haunters import Haunter
from shenk_rats import Rat

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def write_files(page):
    """Each block whose first line names a file."""
    names = []
    for language, text in blocks(page):
        if language not in ("console", "sh"):
            names.append(re.match(r"(?:#|<!--) (\S+)", text)[1])
            Path(names[-1]).write_text(text, "utf-8")
    return names


def type_in(command):
    typed, _, command = command.rpartition(" | ")
    program, *arguments = shlex.split(command)
    assert program == "shenk"
    keys = typed and typed.removeprefix("echo").strip() + "\n"
    return shenk(*arguments, input=keys)


@pytest.mark.parametrize(
    ("page", "left_out"),
    [
        # These two play whole campaigns of Rats. The small game in games.md has them both.
        ("house-rules.md", ("shenk simulate", "shenk plugin check")),
        slow("house-rules.md", ()),
        ("hooks.md", ()),
        ("games.md", ()),
        ("writing-a-gm.md", ()),
        ("characters.md", ()),
    ],
)
def test_each_command_prints_what_the_page_says(page, left_out):
    write_files(page)
    sessions = "".join(text for language, text in blocks(page) if language == "console")
    steps = [step.splitlines() for step in f"\n{sessions}".split("\n$ ")[1:]]
    steps = [step for step in steps if not step[0].startswith(left_out)]
    assert steps
    for command, *lines in steps:
        result = type_in(command)
        assert [line for line in lines if line not in result.stdout + result.stderr] == [], result
        assert bool(result.returncode) == any(line.startswith("Error:") for line in lines), result


def test_the_tutorials_tests_pass_and_so_do_those_that_plugin_new_writes():
    write_files("house-rules.md")
    Path("pyproject.toml").unlink()
    type_in("shenk plugin new two-words")
    env = os.environ | {"PYTEST_ADDOPTS": ""}
    result = subprocess.run(
        [sys.executable, "-m", "pytest"], capture_output=True, text=True, env=env
    )
    assert "4 passed" in result.stdout, result.stdout


def test_the_gm_tutorials_tests_pass():
    write_files("writing-a-gm.md")
    env = os.environ | {"PYTEST_ADDOPTS": ""}
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "test_guide.py"], capture_output=True, text=True, env=env
    )
    assert "2 passed" in result.stdout, result.stdout


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("rats", ["steady", "dearer", "weary", "omens"]),
        ("haunters", ["fumbles", "no_mercy", "omens"]),
    ],
)
def test_the_references_rules_conform_all_at_once(game, rules, steps):
    write_files("hooks.md")
    assert_conforms(game, [f"{rule}.py" for rule in rules], seeds=[1], steps=steps)


def test_the_references_rules_do_what_they_say():
    write_files("hooks.md")
    play = Play("haunters", ["fumbles.py"], dice={"trait": [1]}, answers={"accept": "no"})
    shown = play.say("1") + play.until("turn")
    assert "Urge 0 → 1" in shown and "Rattled-5" in shown

    mercy = Choice(
        "mercy", "", "mercy", {"mercy": "", "end": ""}, seat=play.world.all(Haunter)[0].id
    )
    play = Play("haunters", ["no_mercy.py"], answers={"accept": "no"})
    assert play.world.house.decision(play.world, mercy) == mercy
    play.world.all(Haunter)[0].urge = 10
    assert play.world.ask(mercy) == "end"

    play = Play("rats", ["dearer.py", "weary.py", "omens.py"])
    with play.rigging() as world:
        rat = world.all(Rat)[0]
        rat.changed, rat.released = True, [rat.hatreds.pop()]
    assert f"a Change costs {rat.love + 3 + 1}" in play.say("/sheet")
    omen = play.say("/omen")
    assert omen.splitlines()[0] in play.say("/omens")
    assert "is weary" in play.until()


def test_a_gm_plugin_that_cuts_every_draft_short_plays_a_whole_campaign(tmp_path):
    """Every passage has a draft, even where the tables have nothing to say."""
    page = (Path(__file__).parents[2] / "docs/hooks.md").read_text("utf-8")
    (path := tmp_path / "extras.py").write_text(re.search(r"(?s)# extras.py.*?(?=```)", page)[0])
    play = Play("rats", [path], gm="terse", options={"hate": 3})
    play.until()
    assert [event for event in play.events if event.kind == "notice" or event.text == "-"] == []
