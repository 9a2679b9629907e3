import contextlib
import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shenk import (
    Choice,
    Form,
    Illegal,
    Lines,
    Number,
    Picks,
    Pool,
    Spread,
    Step,
    Text,
    Turn,
    Verb,
    bar,
)
from shenk.core.amounts import Faces
from shenk_rats.rules.dice import d12

D12, LOVE_DIE = d12(7), d12(7, love=True)

OPTIONS = {"love": "Point to Love", "let go": "Let go of a hatred", "loss": "Take the loss"}
CHOICE = Choice("price", "?", "love", OPTIONS)
PICKS = Picks("some", "?", [], OPTIONS, 0, 2)
NUMBER = Number("dice", "?", 1, 0, 5)
BID = Spread("bid", "?", {"ability": 2}, {"ability": 9, "profession": 4}, 1).or_else(drop="lose")
TEXT = Text("name", "?", "Mara", 20)
LINES = Lines("claims", "?", ["one"], 3)
FORM = Form.of("form", "?", CHOICE, TEXT)
FACES = Faces("roll", "?", [1, 2], Pool(2, D12))
TURN = Turn("turn", "?", Step("shenk"), moves={"shenk": "", "change": ""})
ALL = [CHOICE, PICKS, NUMBER, BID, TEXT, LINES, FORM, FACES, TURN]


@pytest.mark.parametrize(
    ("decision", "text", "answer"),
    [
        *[
            (BID, text, {"ability": 2, "profession": 1})
            for text in (
                "a2 p1", "2a 1p", "P1 A2", "a2p1", "2a1p", " a 2 ,  p 1 ", "a2 1p", "a=2 p=1",
                "ability 2 and prof 1", "2 Ability + 1 Profession", "\uff41\uff12 p1", "a1 a1 p1",
            )
        ],
        (BID, "3", {"ability": 3}),
        (BID, "DR", Verb("drop")),
        (BID, "drop out", Verb("drop")),
        (BID, "", {"ability": 2}),
        *[(CHOICE, text, "let go") for text in ("2", "2.", "LET  GO", "le", "hatred")],
        (PICKS, "1 3", ["love", "loss"]),
        (PICKS, "take, let", ["loss", "let go"]),
        (PICKS, "None", []),
        (NUMBER, " 3 dice", 3),
        (TEXT, " Ada\n Lee ", "Ada Lee"),
        (TEXT, "\x1b[31mAda\x1b]0;title\x07", "Ada"),
        (TEXT, "\ud83d\udc00 \ud800", "🐀 \ufffd"),
        (LINES, "a; b;\nc;", ["a", "b", "c"]),
        (LINES, "-", []),
        (FORM, "2; Ada", {"price": "let go", "name": "Ada"}),
        (FORM, "Name: Ada", {"price": "love", "name": "Ada"}),
        (FACES, "12, 7", [12, 7]),
        (TURN, "Shenk!", Step("shenk")),
        (TURN, "/ch 2009, run", Step("change", "2009, run")),
        (TURN, "change the subject", Step("act", "change the subject")),
    ],
)  # fmt: skip
def test_reads_what_people_type(decision, text, answer):
    assert decision.read(text) == answer


@pytest.mark.parametrize(
    ("decision", "text", "message"),
    [
        (BID, "a10", "Ability cannot take 10. Use up to 9 Ability and 4 Profession"),
        (BID, "a0", "comes to 0"),
        (BID, "a-1", "not a list of pools"),
        (BID, "l1", "not on offer.*Or say drop"),
        (CHOICE, "4", "no option 4. Give a number from 1 to 3"),
        (CHOICE, "l", "could mean"),
        (PICKS, "1 2 3", "Pick 0 to 2"),
        (NUMBER, "6", "from 0 to 5"),
        (NUMBER, "9" * 5000, "from 0 to 5"),
        (TEXT, "x" * 21, "up to 20 characters"),
        (TURN, "x" * 100_001, "limit is 100,000"),
        (LINES, "a; b; c; d", "up to 3 lines"),
        (FACES, "1", "Give 2 numbers from 1 to 12"),
        (Faces("roll", "?", [7], Pool(1, LOVE_DIE)), "3", "rerolling under 7"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_illegal_answer_says_what_is_allowed(decision, text, message):
    with pytest.raises(Illegal, match=message):
        decision.read(text)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["love", "a", "drop"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["verb", "ability", "move", "text", "name"]), inner)
    ),
)


@pytest.mark.parametrize("decision", ALL, ids=lambda decision: decision.kind)
@given(text=st.text() | st.text("ap1239²٣ ,;:/-"), value=json_values)
def test_any_input_is_refused_or_survives_a_save(decision, text, value):
    answers = [decision.read("")]
    with contextlib.suppress(Illegal):
        answers.append(decision.read(text))
    with contextlib.suppress(Illegal):
        answers.append(decision.accept(value))
    for answer in answers:
        assert decision.accept(json.loads(msgspec.json.encode(answer))) == answer


def test_a_turns_ideas_are_taken_by_number_or_by_their_words():
    ideas = {"I wait.": Step(text="I wait."), "I go home.": Step("shenk")}
    turn = Turn("turn", "?", Step("shenk"), moves={"shenk": ""}, ideas=ideas)
    for text in ("2", "2.", "i go HOME", turn.hint()):
        assert turn.read(text) == Step("shenk")
    assert turn.read("2 guards fall") == Step(text="2 guards fall")
    assert [idea["label"] for idea in turn.describe()["ideas"]] == list(ideas)
    with pytest.raises(Illegal, match="from 1 to 2"):
        turn.read("3")


def test_options_that_are_numbers_can_be_given_as_themselves():
    assert Choice("size", "?", "5", {"5": "Five", "25": "Huge"}).read("25") == "25"


@pytest.mark.parametrize(("value", "cells"), [(0, 0), (1, 1), (13, 6), (24, 9), (25, 10), (30, 10)])
def test_a_bar_is_empty_only_at_zero_and_full_only_at_its_end(value, cells):
    assert bar(value, 25) == "█" * cells + "░" * (10 - cells)


def test_menus_take_answers_as_people_give_them():
    assert (
        Choice("k", "?", "yes", {"yes": "Yes", "no": "No"}).read("No thanks, I send her home")
        == "no"
    )
    traits = Picks("k", "?", [], {"unseen": "Unseen", "deadly": "Deadly"})
    assert traits.read("unseen and deadly") == ["unseen", "deadly"]
    assert Picks("k", "?", [], {"f": "Flesh and Blood"}).read("flesh and blood") == ["f"]
    price = Choice("k", "?", "loss", {"loss": "Take the loss", "go": "Let go of a hatred"})
    assert price.read("I let go of Craig") == "go"
    assert Picks("k", "?", [], {"f": "Flesh and Blood", "o": "Other"}).read("1 and 2") == ["f", "o"]
    with pytest.raises(Illegal, match="Did you mean Build your own"):
        Choice("k", "?", "a", {"a": "Quick", "b": "Build your own"}).read("build my own")
