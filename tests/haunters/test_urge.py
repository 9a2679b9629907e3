"""The Urge, its bands and its three scenes; and the Complications that feed it."""

import pytest

from haunting import HIT, facing, resting
from shenk import Thread, facts
from shenk_haunters.rulebook import ARCHETYPES
from shenk_haunters.state import Complication


def moves(play):
    return [step.move for step in play.decision.ideas.values()]


@pytest.mark.parametrize(
    ("urge", "harm", "tempted"),
    [(0, "Wounded", False), (1, "Wounded", True), (4, "", False), (5, "", True)],
)
def test_the_band_decides_where_the_gm_tempts(urge, harm, tempted):
    assert ("indulge" in moves(facing().rig(urge=urge).stage(harm=harm))) == tempted


def test_temptation_steps_up_for_two_urge_once_a_scene():
    play = facing().rig(urge=1).stage(25)
    assert "Deadly d10 ↑ circumstance = d12" in play.say("/indulge")
    play.say("5")
    assert (play.haunter.urge, "indulge" in moves(play)) == (3, False)


def test_a_choice_that_crosses_a_band_is_warned_of_and_can_be_dropped():
    play = facing().rig(urge=8).stage()
    warning = "Urge 8 → 10, where it shows"
    assert warning in play.decision.describe()["ideas"][-1]["preview"]
    play.say("/indulge")
    assert warning in play.decision.prompt
    play.say("no")
    assert (play.key, play.haunter.urge) == ("turn", 8)


def test_a_grotesque_is_warned_of_the_band_that_a_cost_would_cross():
    play = facing("grotesque").rig(urge=14)
    assert "Urge 14 → 15" in play.decision.foresee(play.decision.read(HIT))


@pytest.mark.parametrize("archetype", ARCHETYPES)
@pytest.mark.parametrize(("urge", "band"), [(0, None), (4, 1), (5, 5), (9, 5), (10, 10), (14, 10)])
def test_each_band_has_its_own_lines(archetype, urge, band):
    play = facing(archetype, threat_growth=0).rig(urge=urge)
    for _ in range(5):
        play.say("/shenk", "yes")
        play.until("turn")
    drawn = [name for name in play.campaign.history.state["_drawn"] if name.startswith("urge/")]
    assert drawn == [f"urge/{archetype}/{band}"] * bool(band)


@pytest.mark.parametrize(
    ("answer", "tag", "strength"), [("hold", "Holding It In", 5), ("slip", "Strained Bond", 2)]
)
def test_from_ten_somebody_pays_for_passing_as_normal(answer, tag, strength):
    play = facing().rig(urge=10)
    play.say("/shenk", "yes")
    assert play.key == "turn"
    play.say("/shenk", "yes")
    play.say(answer)
    assert play.tag(tag) == strength


def overcome(archetype="savage", **options):
    """At the question of who pays."""
    play = facing(archetype, 25, **options).rig(urge=14).stage(25)
    assert "is at Urge 15" in play.say("/indulge", "yes", "5")
    assert play.haunter.urge == 15
    play.say("")
    return play


def see_through(play):
    while play.scene.open:
        play.say("5" if play.key == "trait" and play.decision.pool.die.name != "d4" else "")


@pytest.mark.parametrize("archetype", ARCHETYPES)
@pytest.mark.parametrize("price", ["bond", "case"])
def test_urge_fifteen_is_a_scene_that_must_be_won_to_reset_it(archetype, price):
    play = overcome(archetype)
    assert ARCHETYPES[archetype].urge in play.say(price)
    assert f"urge/{archetype}/{price}" in play.campaign.history.state["_drawn"]
    for escape in ("/shenk", "I leave", "/abandon"):
        assert "The Urge's scene (ruling)" in play.refused(escape)
    assert play.haunter.urge == 15
    see_through(play)
    assert play.haunter.urge == 0
    (fallout,) = facts(play.world, play.haunter.id)
    assert fallout.text in play.say("/sheet")


def test_fallout_on_the_bond_outlasts_downtime_until_amends_are_made():
    play = overcome()
    play.say("bond")
    see_through(play)
    play.rig(knacks=["access"], xp=5, bond="affiliation")
    play.say("/abandon", "yes", "/shenk")
    assert "Bond d8 ↓ Strained Bond-5 = d6" in play.say("/knack access")
    play.say("5")
    with play.rigging() as world:
        world.all(Thread)[-1].open = False  # the escaped foe would come first
    while play.scene.kind != "return":
        play.say("/shenk", *["yes"] * play.scene.open)
        play.until("turn")
    assert play.tag("Strained Bond") == 5
    see_through(play)
    assert play.tag("Strained Bond") == 0


def test_fallout_on_the_case_feeds_the_threat_and_leaves_a_grudge():
    play = overcome()
    play.say("case")
    assert play.tag("threat") == 4
    assert "has not forgotten" in play.say("/people")


def test_the_lead_that_the_urge_broke_off_stays_open():
    play = facing(threshold=25)
    play.say("/shenk why", "yes")
    play.rig(urge=14).stage(25).say("/indulge", "yes", "5")
    assert (play.scene.outcome, "why" in play.case.leads) == ("left", True)


def test_a_roll_that_wins_and_reaches_fifteen_still_wins():
    play = facing().rig(urge=14).stage()
    shown = play.say("/indulge", "yes", "9")
    assert shown.index("It is over.") < shown.index("is at Urge 15")
    assert play.scene.outcome == "won"


def test_in_a_party_the_others_carry_on_and_follow_into_the_urge():
    play = facing(players=2).rig(urge=14).stage()
    first, second = (haunter.id for haunter in play.party)
    play.say("/indulge", "yes", "5")
    assert (play.scene.present, play.decision.seat) == ([second], second)
    play.say(HIT, "5", "/shenk", "bond")
    assert (play.scene.kind, play.scene.present) == ("urge", [first, second])
    play.stage(5).say(f"/as {second}", "I punch it", "5")
    assert play.haunter.urge == 0


def test_being_taken_out_ends_the_scene_of_the_urge():
    play = overcome()
    play.say("bond")
    play.stage(25).put("Wounded", 14).say(HIT, "1", "1", "take", "no")
    assert (play.scene.open, play.haunter.urge) == (False, 0)


def test_downtime_and_respite_leave_the_urge_alone():
    play = facing().rig(urge=9, knacks=["respite"], xp=5, bond="affiliation").put("Wounded", 9)
    play.say("/abandon", "yes", "/shenk", "/knack respite", "8", "8")
    assert (play.haunter.urge, play.tag("Wounded")) == (9, 0)


@pytest.mark.parametrize("rating", [1, 3, 5])
@pytest.mark.parametrize("name", ["Silver", "a {bad} knee"])
def test_a_complication_earns_its_rating_in_xp_and_urge_once_a_scene(rating, name):
    play = facing().rig(complications={"bane": Complication(name, rating)})
    play.say("/complication")
    assert f"Urge 0 → {rating}, where it" in play.decision.prompt
    play.say("yes")
    assert (play.haunter.xp, play.haunter.urge, play.tag(name)) == (rating, rating, rating + 4)
    assert "Complications (ruling)" in play.refused("/complication")


def test_declining_a_complication_is_free():
    play = facing().rig(complications={"flaw": Complication("Vain", 5)})
    play.say("/complication vain", "no")
    assert (play.haunter.xp, play.haunter.urge, play.tag("Vain")) == (0, 0, 0)


def test_a_grotesques_cost_in_downtime_can_bring_on_solace():
    play = resting("access", archetype="grotesque").rig(urge=14)
    assert "Urge 15: Solace" in play.say("/knack access", "1", "take")


def test_without_the_solo_procedures_a_complication_is_only_xp_and_urge():
    play = facing(solo="off").rig(complications={"bane": Complication("Silver", 3)})
    play.say("/complication", "yes")
    assert (play.haunter.xp, play.haunter.urge, play.tag("Silver")) == (3, 3, 0)
