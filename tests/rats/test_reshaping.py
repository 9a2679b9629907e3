import pytest

from kit import dice, ready
from shenk import Fact, Illegal, Present, Thread, facts
from shenk_rats.grammar import told
from shenk_rats.rules import web
from shenk_rats.state import Hatred, kind_of


def claiming(succeeds, act="", **options):
    """A Rat who has gone back against their first hatred, a person, and is about to claim.

    With no `act` it is the tables' own, from which they can tell what follows.
    """
    play = ready({"born": 1970}, **options)
    play.foe = play.world.get(Hatred, play.rat.hatreds[0])
    play.say("/change", act)
    play.until(f"{play.rat.id}-hate")
    play.say(f"{dice(succeeds, 9)} {dice(5 - succeeds, 2)}")
    return play


def gm_rolls(play, succeeds):
    play.until("gm-free")
    return play.say(f"{dice(succeeds, 9)} {dice(10 - succeeds, 2)}")


def ripples(play):
    return [f for f in facts(play.world) if f.since and not f.nailed and f.aspect != "profession"]


@pytest.mark.parametrize("succeeds", range(11))
def test_the_gm_spends_each_succeed_on_one_fact(succeeds):
    play = claiming(1, seed=succeeds)
    play.say("love")
    gm_rolls(play, succeeds)
    assert len(ripples(play)) == succeeds


def test_a_claim_supersedes_a_fact_and_the_gm_starts_with_what_it_unsettled():
    play = claiming(1)
    old = play.fact(play.foe.id, "standing")
    play.say("b: A pauper now")
    unsettled = {fact.id for fact in facts(play.world) if fact.unsettled}
    assert len(unsettled) == 1 + len(web.links_of(play.world, play.foe.id))
    shown = gm_rolls(play, 1)
    assert f"was  {old.text}\nnow  A pauper now." in shown
    assert play.world.get(Fact, old.id).until == 1
    assert [
        f.id in unsettled for f in play.world.all(Fact) if f.replaced_by == ripples(play)[0].id
    ] == [True]


@pytest.mark.parametrize(
    ("claim", "aspect"),
    [
        ("{foe} is a road sweeper", "standing"),
        ("{foe} has never heard of me", "hold"),
        ("I own a house by the sea", "home"),
        ("I have a yacht", "life"),
        ("{foe} is dead", "end"),
        ("I never kill {foe}", "hold"),
        ("{foe}'s dog is dead", "standing"),
    ],
)
def test_a_typed_claim_finds_the_fact_that_it_overturns(claim, aspect):
    play = claiming(1)
    play.say(claim.format(foe=play.foe.short))
    assert [fact.aspect for fact in facts(play.world) if fact.nailed] == [aspect]


def test_the_dead_stay_out_of_later_scenes():
    play = claiming(1, solo="off")
    play.say(f"{play.foe.short} drowned")
    gm_rolls(play, 10)
    assert kind_of(play.world, play.foe) == "legacy"
    play.rig(hate=1).say("/shenk")
    assert play.scene.hatreds[0] == play.foe.id
    assert play.scene.foe != play.foe.name


@pytest.mark.parametrize("seed", range(6))
def test_the_ripples_reach_another_rat(seed):
    play = claiming(0, seed=seed)
    gm_rolls(play, 2)
    theirs = {id for rat in play.rats[1:] for id in rat.hatreds}
    assert theirs & {fact.subject for fact in ripples(play)}


def test_the_gm_cannot_touch_what_is_nailed_down():
    play = claiming(3, gm="human")
    play.say("b: A pauper now; love; profession")
    gm_rolls(play, 10)
    offered = play.decision.options
    assert "A pauper now." not in offered.values()
    assert not {"love", play.fact(play.rat.id, "love").id} & set(offered)
    play.say("")
    assert f"profession-{play.rat.id}" not in [field.key for field in play.decision.fields]


def test_the_gm_cannot_spend_more_than_was_rolled():
    play = claiming(0, gm="human")
    gm_rolls(play, 2)
    with pytest.raises(Illegal):
        play.say("1 2 3")


def test_love_costs_the_gm_a_succeed_and_profession_is_free():
    play = claiming(0, gm="human")
    gm_rolls(play, 1)
    play.campaign.answer(["love"])
    play.campaign.answer({"love": "the sea", f"profession-{play.rat.id}": "judge"})
    assert (play.rat.loves, play.rat.love, play.rat.trade) == ("the sea", 4, "judge")

    play = claiming(0, gm="human")
    gm_rolls(play, 0)
    with pytest.raises(Illegal, match="only 0 Succeeds"):
        play.campaign.answer({"love": "the sea"})
    play.campaign.answer({f"profession-{play.rat.id}": "judge"})
    assert play.rat.trade == "judge"


@pytest.mark.parametrize("consent", ["yes", "no"])
def test_another_rats_profession_changes_only_with_permission(consent):
    play = claiming(0, gm="human", players=2, solo="off")
    other = play.rats[1]
    gm_rolls(play, 0)
    play.campaign.answer({f"profession-{other.id}": "judge"})
    assert (play.key, play.decision.seat) == ("permit", other.id)
    play.say(consent)
    assert (play.rats[1].trade == "judge") == (consent == "yes")


def test_a_change_can_unwrite_a_defeat():
    play = ready()
    play.say("", "a1", "2")
    play.say(dice(play.decision.pool.count, 9))
    play.until("turn")
    defeat = play.fact(play.scene.hatreds[0], "lost")
    play.say("/change", "", "9 2 2 2 2")
    letter = next(letter for letter, text in play.decision.rows if text == told(play.world, defeat))
    play.say(f"{letter}: I stayed at home that day")
    assert play.world.get(Fact, defeat.id).until == 1
    assert not play.world.get(Thread, defeat.id).open


def test_later_scenes_use_the_new_present_and_never_the_old():
    play = claiming(1, solo="off")
    play.say(f"b: {play.foe.name} sweeps the streets")
    gm_rolls(play, 6)
    erased = [fact.text for fact in play.world.all(Fact) if fact.until]
    later = play.say(*["/shenk"] * 25)
    assert "sweeps the streets" in later
    assert [text for text in erased if text in later] == []


def test_the_timeline_shows_this_present_and_the_erased_ones():
    play = claiming(1)
    old = play.fact(play.foe.id, "standing").text
    play.say("b: A pauper now")
    gm_rolls(play, 0)
    erased, _, current = play.say("/timeline").partition("Present 2, this one")
    assert "Present 1, erased in scene 1" in erased
    assert play.world.all(Present)[0].act in erased
    assert old in erased
    assert old not in current
    assert "A pauper now. [nailed]" in current
    assert "[unsettled]" in current
    first = play.say("/timeline 1")
    assert old in first
    assert "pauper" not in first


@pytest.mark.parametrize("claim", ["Profession", "prof", "I keep my job."])
def test_a_descriptor_is_nailed_in_any_plain_wording(claim):
    play = claiming(1)
    with pytest.raises(Illegal, match="a line each"):
        play.say("my love and my profession")
    play.say(claim)
    assert f"kept  {play.rat.short}'s Profession" in gm_rolls(play, 0)
