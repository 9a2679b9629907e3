import pytest

from haunting import Haunting
from shenk_haunters.rulebook import ARRAYS
from shenk_haunters.state import contact


def building(*answers, until, **options):
    play = Haunting(quick=False, **options)
    play.say("build", "1", *answers)
    play.until(until)
    return play


def test_a_scene_is_two_answers_from_a_new_campaign():
    assert "Scene 1" in Haunting(quick=False).say("", "")


def test_a_guided_monster_is_what_was_typed():
    play = building("savage", "strange", until="traits")
    play.say("unseen, terr", "own", "libraries; thunder", "ink", "bookworm", "books, streets")
    play.say("write", "title: Unread; first: finish a book", "companion", "my bookseller")
    play.say("Ida Crane", "respite, guardian", "flaw", "Shy", "5", "trouble", "Overdue", "1")
    play.say("d16 d8 d6 d6", "d6", "d16", "d6", "Mr Foxing", "a silverfish grown large")
    haunter = play.haunter
    assert haunter.dice == {"unseen": 6, "terrifying": 16, "origin": 6, "bond": 8}
    assert (haunter.short, contact(play.world, haunter).name) == ("Mr Foxing", "Ida Crane")
    assert (haunter.abilities, haunter.knacks) == (
        ["libraries", "thunder"],
        ["respite", "guardian"],
    )
    assert (haunter.arc.title, haunter.arc.triggers[0]) == ("Unread", "finish a book")
    assert [(c.name, c.rating) for c in haunter.complications.values()] == [
        ("Shy", 5),
        ("Overdue", 1),
    ]
    assert "Nature  d6: bookworm" in play.say("/sheet")
    assert haunter.colour == {}


@pytest.mark.parametrize(
    ("archetype", "traits"),
    [
        ("canny", "unseen unrelenting all-knowing mesmerizing"),
        ("grotesque", "deadly unrelenting all-knowing terrifying"),
        ("savage", "deadly unseen mesmerizing terrifying"),
    ],
)
def test_each_archetype_has_its_four_traits(archetype, traits):
    assert list(building(archetype, until="traits").decision.options) == traits.split()


@pytest.mark.parametrize(
    ("origin", "trait", "arcs"),
    [
        ("flesh", "Profession", ["Strange Bedfellows", "A Gift or Curse?"]),
        ("former", "Passion", ["The Unsettled Past", "Out of Time, Out of Place"]),
        ("other", "Nature", ["These Strange Creatures", "Becoming One of Us"]),
    ],
)
def test_each_origin_has_its_trait_and_arcs(origin, trait, arcs):
    play = building("", origin, until="origin_is")
    assert trait in play.decision.prompt
    play.until("arc")
    assert list(play.decision.options.values()) == [*arcs, "Write your own"]


@pytest.mark.parametrize(("bond", "count"), [("affiliation", 3), ("companion", 2), ("rumor", 4)])
def test_each_bond_has_its_number_of_knacks(bond, count):
    knacks = building(until="knacks", bond=bond).decision
    assert (knacks.least, knacks.most, len(knacks.options)) == (count, count, 9)


def test_the_five_arrays():
    assert list(building(until="array").decision.options) == [
        "d10 d10 d10 d10", "d12 d10 d10 d6", "d12 d10 d8 d8", "d12 d12 d6 d6", "d16 d8 d6 d6",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("archetype", "key", "answer", "rule"),
    [
        ("canny", "traits", "deadly, unseen", "Monstrous Traits (book)"),
        ("canny", "traits", "1 2 3", "Monstrous Traits (book)"),
        ("canny", "keywords", "fire, water, air", "None of those is a Mastery. Keywords (book)"),
        ("canny", "keywords", "1 2 3", "None of those is a Matter. Keywords (book)"),
        ("canny", "keywords", "illusion, fire", "Keywords (book)"),
        ("grotesque", "torment", "body, spirit", "Torment (book)"),
        ("savage", "circumstances", "1 2 3", "Circumstances (book)"),
        ("savage", "arc", "Nobody's Arc", "Choosing an Arc (book)"),
        ("savage", "knacks", "1 2 3 4 5", "Bonds (book)"),
        ("savage", "rating", "2", "Taking Complications (book)"),
        ("savage", "array", "d20 d20 d20 d20", "Trait dice (ruling)"),
    ],
)
def test_an_illegal_build_is_refused_with_its_rule(archetype, key, answer, rule):
    assert rule in building(archetype, until=key).refused(answer)


def test_a_die_is_assigned_only_once():
    play = building(until="array")
    play.say("d16 d8 d6 d6", "d16")
    assert "Trait dice (ruling)" in play.refused("d16")


def test_two_complications_are_the_most_and_their_types_differ():
    play = building(until="complication")
    play.say("bane", "", "")
    assert "You already have a Bane. Taking Complications (book)" in play.refused("bane")
    play.say("flaw", "", "")
    assert play.key == "array"


def test_complications_are_optional():
    play = building(until="complication")
    play.say("none")
    play.until("turn")
    assert play.haunter.complications == {}


def test_six_quick_monsters_of_one_sort_are_six_people():
    play = Haunting(players=6, archetype="canny", origin="flesh", bond="companion")
    assert len({haunter.short for haunter in play.party}) == 6
    assert len({haunter.contact for haunter in play.party}) == 6
    for haunter in play.party:
        assert tuple(sorted(haunter.dice.values(), reverse=True)) in ARRAYS
