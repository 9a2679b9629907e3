import json

from hypothesis import given
from hypothesis import strategies as st

from shenk import Record, World
from shenk.core.state import apply, diff, public, revert


class Tag(Record):
    collection = "tags"
    strength: int = 0
    secret: bool = False


edits = st.lists(st.tuples(st.sampled_from("abcd"), st.none() | st.integers(0, 3)), max_size=5)


@given(st.lists(edits, max_size=6))
def test_patches_make_the_changes_and_reverting_restores_even_the_order(moves):
    state, expected, undo = {}, {}, []
    for move in moves:
        before, world = json.dumps(state), World(state)
        for id, strength in move:
            if strength is None:
                world.remove(Tag(id=id))
                expected.pop(id, None)
            else:
                (world.find(Tag, id) or world.add(Tag(id=id))).strength = expected[id] = strength
        assert json.dumps(state) == before
        undo.append((before, apply(state, diff(world))))
        assert {tag.id: tag.strength for tag in World(state).all(Tag)} == expected
    for before, inverse in reversed(undo):
        revert(inverse)
        assert json.dumps(state) == before


def test_a_patch_holds_only_what_changed():
    world = World({"tags": {id: {"id": id, "strength": 1, "secret": False} for id in "ab"}})
    world.all(Tag)[1].strength = 2
    assert diff(world) == [("tags", "b", {"strength": 2})]


def test_secrets_and_bookkeeping_are_not_public():
    state = {"tags": {"a": {"secret": True}, "b": {"secret": False}}, "_flow": {"_flow": {}}}
    assert public(state) == {"tags": {"b": {"secret": False}}}
