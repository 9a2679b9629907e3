"""`shenk export`."""

import json

import pytest
from markdown_it import MarkdownIt

from kit import Play, shenk

TYPED = ["# <b>*Bold*</b> [x](y) `z` &amp; a|b", "1. one", "- two", "~~~", "    code", "==="]


@pytest.fixture
def path(tmp_path):
    play = Play(game="freeform", path=tmp_path / "story.jsonl")
    play.say("\n".join(TYPED), "/note " + "\n".join(TYPED))
    play.log.close()
    return tmp_path / "story.jsonl"


def test_markdown_keeps_what_was_typed_as_text(path):
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(shenk("export", path).stdout)
    assert {token.tag for token in tokens} == {"", "h1", "h2", "p", "blockquote"}
    words = [child for token in tokens for child in token.children or ()]
    assert {word.type for word in words} == {"text", "hardbreak"}
    assert [[word.content for word in words].count(line.strip()) for line in TYPED] == [2] * 6


def test_json_has_the_state_and_the_events(path):
    exported = json.loads(shenk("export", path, "--format", "json").stdout)
    assert {"kind": "player", "text": "\n".join(TYPED)} in exported.pop("events")
    assert exported == json.loads(shenk("show", path, "--json").stdout)


def test_it_writes_a_file_but_never_over_a_campaign(path, tmp_path):
    before = path.read_bytes()
    assert shenk("export", path, "-o", tmp_path / "out.md").returncode == 0
    assert (tmp_path / "out.md").read_text("utf-8") == shenk("export", path).stdout
    for wrong in (["-o", path], ["-o", tmp_path], ["--format", "pdf"]):
        result = shenk("export", path, *wrong)
        assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert path.read_bytes() == before
