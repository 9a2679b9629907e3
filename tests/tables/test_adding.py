"""A player's own tables, among the built-in ones."""

import json

import pytest

from kit import Play, shenk
from shenk import Illegal, games
from shenk_tables.library import library

OWN = {"A goose gets in.", "The floor is wet."}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "my list.txt").write_text("\n".join(sorted(OWN)))
    return path


def given(*arguments):
    result = shenk("oracle", "complication", "-n", 500, "--json", *arguments)
    return {one["text"] for one in json.loads(result.stdout)["complications"]}


def test_a_table_extends_or_replaces_for_every_campaign_until_it_is_removed(file):
    shenk("table", "add", file, "--to", "complication")
    assert given("--game", "haunters") > OWN
    shenk("table", "add", file, "--to", "complication", "--replace", "--game", "rats")
    file.unlink()  # a copy is kept
    assert given("--game", "rats") == OWN
    assert not given() & OWN
    assert "my list.txt" in shenk("table", "list").stdout
    shenk("table", "remove", "my list")
    assert not given("--game", "rats") & OWN


def test_a_table_for_one_campaign_is_kept_in_it(file, tmp_path):
    Play(path=(path := tmp_path / "rats.jsonl")).log.close()
    shenk("table", "add", file, "--to", "complication", "--replace", "--campaign", path)
    file.unlink()
    assert given("--campaign", path) == OWN
    assert not given("--game", "rats") & OWN
    play = Play(path=path)
    assert play.say("/table my list").removeprefix("my list: ") in OWN
    play.say("/tables remove my list")
    assert play.say("/oracle complication") not in OWN
    play.log.close()


def test_a_table_named_for_a_built_in_one_feeds_both_gms(tmp_path, server):
    (path := tmp_path / "walls.md").write_text("## scurry\n- A goose leads you to {year}.\n")
    assert shenk("table", "add", path, "--replace").returncode == 0
    lines = ("/change", "2020, hide the letter")
    assert "A goose leads you to 2020." in Play().say(*lines)
    server.seat().say(*lines)
    assert any("A goose leads you to 2020." in request.text for request in server.requests)


def test_a_table_added_in_the_middle_of_a_move_leaves_it_open(file):
    play = Play(auto_dice=True)
    play.until("bid")
    asked = play.decision.describe()
    play.say(f"/tables add {file} --to setback --replace")
    assert play.decision.describe() == asked
    assert any(row in play.until() for row in OWN)


@pytest.mark.parametrize(
    ("text", "to", "cause"),
    [
        ("Fog\nRain", "situation/person", "line 1: situation/person needs where"),
        ("text,kind\nmy cat,animal\nmy hat,thing", "moon/love", "line 2: kind is person or thing"),
        ("Fog\nRain", "complicaton", "Did you mean complication"),
    ],
)
def test_rows_that_a_game_could_not_use_are_refused(text, to, cause, file):
    file.write_text(text)
    with pytest.raises(Illegal, match=cause):
        Play().say(f"/tables add {file} --to {to}")


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_a_game_plays_to_its_end_with_every_list_replaced_by_one_row(game, tmp_path):
    built_in = library(*games()[game].tables)
    lists = [
        name
        for name in built_in.names
        if all(list(row.cells) == ["text"] for one in built_in.tables(name) for row in one.rows)
    ]
    (path := tmp_path / "all.md").write_text("".join(f"## {name}\n- A goose.\n" for name in lists))
    play = Play(game=game, quick=False, auto_dice=True)
    play.say(f"/tables add {path} --replace")
    assert play.until().count("A goose") > 30
    assert play.decision is None


def test_a_file_that_is_added_again_goes_on_feeding_what_it_fed(tmp_path):
    (path := tmp_path / "fen.md").write_text("## Mishaps\n- A goose.\n## Turns\n- An eel.\n")
    shenk("table", "add", path, "--table", "Mishaps", "--to", "complication", "--replace")
    shenk("table", "add", path, "--table", "Turns", "--to", "twist")
    path.write_text(path.read_text().replace("goose", "heron"))
    said = shenk("table", "add", path).stdout
    assert "replaces oracle/complication; extends oracle/twist" in said
    assert "takes the place of" in said
    assert given() == {"A heron."}


@pytest.mark.parametrize("game", games())
def test_a_players_complications_each_break_into_one_scene(game, file):
    file.write_text(file.read_text() + "\nAn old worry: {thread}")  # which no scene can fill
    shenk("table", "add", file, "--to", "complication")
    played = shenk("new", game, "--quick", "--seed", 1, input="\n" * 250).stdout
    assert [" ".join(played.split()).count(row) for row in OWN] == [1, 1]


@pytest.mark.parametrize("in_campaign", [False, True])
def test_a_namesake_is_kept_too_and_removing_needs_the_whole_name_and_can_be_undone(
    file, tmp_path, in_campaign
):
    Play(path=(path := tmp_path / "rats.jsonl")).log.close()
    where = ["--campaign", path] if in_campaign else []
    (other := tmp_path / "other" / file.name).parent.mkdir()
    other.write_text("A heron.\nAn eel.")
    for one in (file, other, file, other):
        shenk("table", "add", one, "--to", "complication", *where)
    assert given(*where) > OWN | {"A heron."}
    assert "whole name" in shenk("table", "remove", "my", *where).stderr
    file.unlink()
    shenk("table", "remove", file.name, *where)
    assert not given(*where) & OWN
    assert "Put back" in shenk("table", "add", file.name, *where).stdout
    assert given(*where) > OWN
    assert len(json.loads(shenk("table", "list", "--json", *where).stdout)["added"]) == 2
