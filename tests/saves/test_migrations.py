"""Migrations, restarts, and the names that a save depends on."""

import json
from pathlib import Path

import msgspec
import pytest

import shenk
import shenk_llm.lore
import shenk_llm.style  # noqa: F401 (their records are found by subclass)
from kit import Play
from kit import shenk as run
from shenk import Record

GAME = """
from shenk import GM, Game, Move, Number, Record, Step, Text, Turn, hookimpl

class Options(Record):
    collection = "options"

class Purse(Record):
    collection = "purse"
    FIELD: int = 0

def act(table, text):
    EXTRA
    table.say("result", table.ask(Text("wish", "Wish?", "None.")))
    table.one(Purse).FIELD += table.ask(Number("take", "Take?", 1, 0, MOST))

def rename(state, answers):
    for purse in state.get("purse", {}).values():
        purse["gold"] = purse["coins"]

@hookimpl
def shenk_game():
    return Game(
        name="purse", title="Purse", about="", options=Options, VERSION
        status=lambda world: str(world.one(Purse).FIELD),
        moves=[Move("begin", lambda table, text: None), Move("act", act)],
        turn=lambda table: Turn("turn", "Well?", Step(text="On.")),
    )
"""
OLD = {"FIELD": "coins", "EXTRA": "pass", "MOST": "9", "VERSION": ""}
NEW = OLD | {"FIELD": "gold", "VERSION": "version=2, migrations={2: rename},"}
NEW |= {"EXTRA": 'table.ask(Text("omen", "", "A crow.", seat=GM))'}


@pytest.fixture
def purse(tmp_path):
    def opened(version):
        source, folder = GAME, tmp_path / version["FIELD"] / version["MOST"]
        for word, code in version.items():
            source = source.replace(word, code)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "purse.py").write_text(source)
        while plays:
            plays.pop().log.close()
        plays.append(Play(game="purse", plugins=[folder / "purse.py"], path=tmp_path / "c.jsonl"))
        return plays[0]

    plays = []
    yield opened
    plays[0].log.close()


def held(play):
    return int(play.campaign.game.status(play.world))


def test_a_renamed_field_keeps_its_value_through_undo_redo_and_reopening(purse):
    purse(OLD).say("", "Rain.", "6", "", "Sun.", "2", "/undo")
    play = purse(NEW)
    assert (play.key, held(play)) == ("take", 6)
    assert [one.value for one in play.campaign.history.open_move() if one.key == "wish"] == ["Sun."]
    lines = len(play.log.entries)
    play = purse(NEW)
    assert len(play.log.entries) == lines
    play.say("/redo")
    assert (play.key, held(play)) == ("turn", 8)
    play.say(*["/undo"] * 4)
    assert (play.key, held(play)) == ("take", 0)


def test_a_command_that_only_reads_migrates_in_memory(purse, tmp_path):
    purse(NEW | {"MOST": "8"}).log.close()
    (path := tmp_path / "c.jsonl").unlink()
    purse(OLD).say("", "Rain.", "6")
    before = path.read_bytes()
    shown = run("show", path, "--json", "--with", tmp_path / "gold/8/purse.py").stdout
    assert (json.loads(shown)["state"]["purse"]["purse"]["gold"], path.read_bytes()) == (6, before)


def test_an_answer_that_no_longer_fits_is_shown_as_it_is_dropped(purse):
    purse(OLD).say("", "Rain on the roof.")
    play = purse(OLD | {"MOST": "5", "EXTRA": 'table.confirm("sure", "Sure?")'})
    assert play.key == "sure"
    assert "wish: “Rain on the roof.”" in play.texts("notice")[-1]


def saved_names():
    """Each record's fields and types, and each game's due moves, beside the game's version."""
    games, kinds = shenk.games(), Record.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    own = ("shenk", "shenk_tables", "shenk_llm", *(f"shenk_{name}" for name in games))
    stored = [k for k in kinds if k.__module__.split(".")[0] in own and hasattr(k, "collection")]
    names = {f"{game.name} version {game.version}" for game in games.values()}
    names |= {f"{g.name} move {move.name}" for g in games.values() for move in g.moves}
    for kind in stored:
        names.update(fields_of(kind, f"{kind.__module__.split('.')[0]} {kind.collection}"))
    return names


def fields_of(kind, path):
    (root,), components = msgspec.json.schema_components([kind], ref_template="{name}")

    def walk(node, path):
        node = components.get(node.get("$ref"), node)
        inner = [*node.get("anyOf", ()), node.get("items"), node.get("additionalProperties")]
        if "type" in node and "properties" not in node:
            yield f"{path} {node['type']}"
        for part in filter(None, inner):
            yield from walk(part, path)
        for name, part in node.get("properties", {}).items():
            yield from walk(part, f"{path}.{name}")

    return walk(root, path)


def test_no_saved_name_changes_without_a_migration():
    """A name may be added. To rename or drop one, write a migration, and then edit the list."""
    listed = Path(__file__).with_name("saved_names.txt").read_text("utf-8").splitlines()
    assert sorted(saved_names()) == listed
