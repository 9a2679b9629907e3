import pytest

from shenk import Fact, Illegal, Named, Present, Timeline, World, facts, mentioned


@pytest.fixture
def world():
    world = World({})
    for id, year, event, causes in [
        ("born", 1990, True, []),
        ("rich", 2005, False, ["born"]),
        ("landlord", 2010, False, ["rich"]),
        ("evicted", 2020, True, ["landlord"]),
        ("weather", 2020, False, []),
    ]:
        world.add(Fact(id=id, subject="pike", text=id, year=year, event=event, causes=causes))
    Timeline(world).change(Present(by="mara", year=2000, act="ruin him", scene=1))
    return world


def new(text):
    return Fact(subject="pike", text=text)


def test_superseding_unsettles_everything_downstream_and_deletes_nothing(world):
    poor = Timeline(world).supersede(world.get(Fact, "rich"), new("poor"))
    assert {fact.text for fact in facts(world) if fact.unsettled} == {"landlord", "evicted"}
    assert "rich" not in {fact.text for fact in facts(world)}
    assert Timeline(world).was(poor).text == "rich"
    assert poor.causes == ["born"]


def test_what_happened_before_the_change_is_out_of_reach(world):
    with pytest.raises(Illegal):
        Timeline(world).supersede(world.get(Fact, "born"), new("unborn"))


def test_a_new_fact_is_locked_for_this_change_only(world):
    timeline = Timeline(world)
    poor = timeline.supersede(world.get(Fact, "rich"), new("poor"))
    with pytest.raises(Illegal, match="nailed down"):
        timeline.supersede(poor, new("rich again"))
    timeline.change(Present(by="dev", year=2001, act="fund him", scene=2))
    timeline.supersede(poor, new("rich again"))
    assert world.get(Fact, "landlord").unsettled == 2


def test_mentions_are_whole_words_in_order():
    pike, zoe = Named(name="Gerald Pike", aliases=["Pike"]), Named(name="Zoë")
    assert mentioned("ZOE takes pike's hat", [pike, zoe]) == [zoe, pike]
    assert mentioned("the turnpike", [pike, zoe]) == []
