"""The docs list what the code has."""

import re
from pathlib import Path

import msgspec
import pytest

import shenk
from kit import Play
from shenk.campaign import hookspecs
from shenk.frontends.commands import commands

ROOT = Path(__file__).parent.parent


def missing(names, page):
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text("utf-8")))
    return [name for name in names if not re.search(rf"(?<!\w){name}\b", quoted)]


def test_the_public_api_and_the_hooks_are_listed():
    hooks = [name for name in vars(hookspecs) if name.startswith("shenk_")]
    assert missing([*shenk.__all__, *hooks], "architecture.md") == []


@pytest.mark.parametrize(
    ("game", "rulings"), [("rats", "rulings.md"), ("haunters", "haunters-rulings.md")]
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
