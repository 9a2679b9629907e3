"""A decision whose answer is a struct, and a game of somebody else's that asks one."""

from typing import Annotated

import pytest
from msgspec import Struct

from shenk import Authored, Illegal, about
from shenk.testing import assert_conforms


class Guest(Struct):
    name: Annotated[str, about("their name", min_length=1)]
    age: Annotated[int, about("in years", ge=0)]


class Party(Struct):
    guests: Annotated[list[Guest], about("who comes")]
    dishes: Annotated[list[str], about("what is eaten")] = []
    row: int = 0


QUESTION = Authored("party", Party, suggestion=Party([Guest("Ada", 30)], ["soup"], row=7))


def test_the_schema_has_the_described_fields_and_no_references():
    schema = QUESTION.schema()
    guest = schema["properties"]["guests"]["items"]
    assert (schema["type"], schema["required"]) == ("object", ["guests", "dishes"])
    assert guest["properties"]["age"] == {
        "type": "integer",
        "description": "in years",
        "minimum": 0,
    }


def test_a_person_gives_json_or_changes_fields_and_the_tables_own_go_with_the_old_words():
    assert QUESTION.read("").row == QUESTION.read("guests-1-age: 31").row == 7
    assert QUESTION.read("guests-1-age: 31").guests == [Guest("Ada", 31)]
    assert QUESTION.read("dishes: eel") == Party([Guest("Ada", 30)], ["eel"])
    assert QUESTION.read('{"guests": [{"name": " B\\u001b[2Jo ", "age": 1}]}').guests == [
        Guest("Bo", 1)
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "truncated"),
        ('{"guests": [{"name": "", "age": 1}]}', "length"),
        ("guests-1-age: -1", ">= 0"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(text, cause):
    with pytest.raises(Illegal, match=cause):
        QUESTION.read(text)


GAME = """
from typing import Annotated
from msgspec import Struct
from shenk import Authored, Game, Move, Record, Step, Turn, about, hookimpl

class Options(Record):
    collection = "options"

class Room(Struct):
    smell: Annotated[str, about("what it smells of")]

def act(table, text):
    table.say("result", table.ask(Authored("room", Room, brief="Make a room.")).smell)

@hookimpl
def shenk_game():
    return Game(
        name="rooms", title="Rooms", about="", options=Options, status=lambda world: "",
        moves=[Move("begin", lambda table, text: None), Move("act", act)],
        turn=lambda table: Turn("turn", "Well?", Step(text="On.")),
        drafts={"room": lambda table, question: Room(table.random.choice(["Damp.", "Tar."]))},
    )
"""


def test_another_persons_game_gets_the_author_for_nothing(server, tmp_path):
    (path := tmp_path / "rooms.py").write_text(GAME)
    assert_conforms("rooms", [path], seeds=[1], steps=5, gm="human")
    server.says(smell="Oranges.", record=[("fact", "", "The cellar is flooded.")])
    play = server.seat(game="rooms", plugins=[path])
    assert play.say("").splitlines()[1:3] == ["Oranges.", "+  The cellar is flooded."]
    assert not any(draft in server.sent for draft in ("Damp.", "Tar."))
