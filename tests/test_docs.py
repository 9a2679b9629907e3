"""The docs list what the code has."""

import re
import sys
from importlib import import_module
from inspect import signature
from pathlib import Path

import msgspec
import pytest

import capture
import shenk
from kit import Play
from shenk import testing
from shenk.frontends.commands import commands
from shenk.plugins.loading import SPECS

ROOT = Path(__file__).parent.parent


def missing(names, page):
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text("utf-8")))
    return [name for name in names if not re.search(rf"(?<!\w){name}\b", quoted)]


def introduced(text):
    """The names that head a code span, alone or in use: `Die`, `Die(...)` or `Game.plus`."""
    spans = re.findall(r"`([^`\n]+)`", text)
    return {found[1] for span in spans if (found := re.fullmatch(r"(\w+)([.(].*)?", span))}


def test_a_name_that_is_only_mentioned_is_not_introduced():
    mentions = "`shenk show`, `help(Fact)`, `seat=GM`, `table.Roll`, and Pool beside `Form.of(key)`"
    assert introduced(mentions) == {"help", "table", "Form"}


def test_the_public_api_is_listed():
    # The page's opening speaks of the package `shenk`, which is also the name of a function.
    sections = (ROOT / "docs/api.md").read_text("utf-8").partition("\n## ")[2]
    own, _, for_tests = sections.partition("\n## Testing\n")
    assert set(shenk.__all__) - introduced(own) == set()
    assert set(testing.__all__) - introduced(for_tests) == set()


def test_the_public_names_are_those_that_were_promised():
    """Other people's plugins import these, so the list changes only on purpose."""
    promised = Path(__file__).with_name("public_names.txt").read_text("utf-8").split()
    public = {f"{m.__name__}.{name}": (m, name) for m in (shenk, testing) for name in m.__all__}
    assert set(public) == set(promised)
    assert [path for path, (module, name) in public.items() if not hasattr(module, name)] == []


def test_every_hook_is_listed_with_its_arguments():
    page = (ROOT / "docs/hooks.md").read_text("utf-8")
    calls = [f"`{n}({', '.join(signature(spec).parameters)})`" for n, spec in SPECS.items()]
    assert [call for call in calls if call not in page] == []


@pytest.mark.parametrize("game", shenk.games().values(), ids=shenk.games())
def test_every_dial_move_and_record_is_listed(game):
    due = [move.name for move in game.moves if not move.help]
    records = import_module(f"shenk_{game.name}").__all__
    assert missing([*(dial.name for dial in game.dials), *due, *records], "hooks.md") == []


@pytest.mark.parametrize(
    ("game", "rulings"),
    [("rats", "rats-rulings.md"), ("haunters", "haunters-rulings.md"), ("freeform", "playing.md")],
)
def test_every_command_and_option_is_listed(game, rulings):
    campaign = Play(game=game).campaign
    assert missing([f"/{name}" for name in commands(campaign)], "playing.md") == []
    options = [field.name for field in msgspec.structs.fields(campaign.game.options)]
    assert missing([option for option in options if option != "id"], rulings) == []


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (p, to) for p in pages for to in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text("utf-8"))
    ]
    assert links
    assert [to for page, to in links if not (page.parent / to).exists()] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_readme_shows_what_the_program_does():
    assert capture.BLOCK.search(capture.README.read_text("utf-8"))[0] == capture.capture()
