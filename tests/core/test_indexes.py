"""What is found through an index is what reading every record would find."""

from copy import copy

from hypothesis import given
from hypothesis import strategies as st

from shenk import Person, World, mentioned, named_in
from shenk.core.state import apply, diff, revert

ids, roles = st.sampled_from("abcde"), st.sampled_from(["", "cook", "spy"])
names = st.sampled_from(["Al", "Al Poe", "Zoë O'Poe", "李", "the 3rd"])
people = st.builds(Person, id=ids, name=names, aliases=st.lists(names, max_size=2), role=roles)
edits = st.lists(st.one_of(people, ids, st.tuples(ids, roles)), max_size=4)


def edit(world, changes):
    for change in changes:
        if isinstance(change, Person):
            world.add(copy(change))
        elif person := world.find(Person, change[0]):
            if isinstance(change, str):
                world.remove(person)
            else:
                person.role = change[1]
    return world


@given(st.lists(st.tuples(edits, st.booleans()), max_size=8))
def test_through_edits_saves_and_undos(moves):
    state, inverses = {}, []
    for changes, undo in moves:
        world, everyone = edit(World(state), changes), edit(World(state), changes).all(Person)
        assert world.count(Person) == len(everyone)
        assert world.last(Person, 2) == everyone[-2:]
        assert world.values(Person, "role") == {one.role for one in everyone}
        assert world.where(Person, role={"", "spy"}) == [p for p in everyone if p.role != "cook"]
        assert world.where(Person, aliases="Al") == [p for p in everyone if "Al" in p.aliases]
        for text in ("zoe o’poe saw 李四", "Alan met AL POE on the 3rd"):
            assert named_in(world, text, Person) == mentioned(text, everyone)
        inverses.append(apply(state, diff(world)))
        if undo:
            revert(inverses.pop())
