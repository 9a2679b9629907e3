"""The docs list what the code has."""

import re
from pathlib import Path

import msgspec

import shenk
from kit import Play
from shenk.campaign import hookspecs
from shenk.frontends.commands import commands
from shenk_rats.state import Options

ROOT = Path(__file__).parent.parent


def missing(names, page):
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text("utf-8")))
    return [name for name in names if not re.search(rf"(?<!\w){name}\b", quoted)]


def test_the_public_api_and_the_hooks_are_listed():
    hooks = [name for name in vars(hookspecs) if name.startswith("shenk_")]
    assert missing([*shenk.__all__, *hooks], "architecture.md") == []


def test_every_command_and_option_is_listed():
    assert missing([f"/{name}" for name in commands(Play().campaign)], "playing.md") == []
    options = [field.name for field in msgspec.structs.fields(Options) if field.name != "id"]
    assert missing(options, "rulings.md") == []


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (p, to) for p in pages for to in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text("utf-8"))
    ]
    assert links
    assert [to for page, to in links if not (page.parent / to).exists()] == []
