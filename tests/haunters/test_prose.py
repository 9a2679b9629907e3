"""What the table GM makes of a player's own words."""

import pytest

from haunting import HIT, facing, resting
from shenk import Person
from shenk_haunters.state import current_case

LINES = {
    "why": "I find out what the inspector carries in those sacks.",
    "who": "I ask after the landlord.",
    "where": "I trace the money to the bank.",
    "weakness": "I read the parish register.",
    "next": "I listen at the lodge door.",
}


def between_scenes():
    play = facing(threshold=5)
    play.say(HIT, "5")
    with play.rigging() as world:
        current_case(world).lines |= LINES
        world.add(Person(id="vida", name="Vida Kovac", role="a sanitary inspector"))
    return play


@pytest.mark.parametrize(
    ("words", "lead"),
    [
        ("I find out what the inspector has in her sacks", "why"),
        ("I follow Vida Kovac after dark to see what's in her sacks", "why"),
        ("who", "who"),
        ("I hunt for its weakness", "weakness"),
    ],
)
def test_words_that_are_plainly_a_lead_follow_it(words, lead):
    play = between_scenes()
    play.say(words)
    assert (play.scene.topic, play.tag("threat")) == (lead, 3)


def test_a_doubtful_lead_is_put_to_the_player_before_any_time_is_lost():
    play = between_scenes()
    play.say("I follow the money")
    assert (play.key, play.decision.suggestion) == ("meaning", LINES["where"])
    play.say("none")
    assert (play.scene.topic, play.tag("threat")) == ("what", 1)
    play.say("I leave")
    assert (play.key, play.tag("threat")) == ("meaning", 1)


def test_idling_between_scenes_is_answered_and_the_way_on_is_pointed_out():
    play = between_scenes()
    assert "To move on" in play.say("I light a cigarette")
    assert (play.key, play.tag("threat")) == ("turn", 1)


def test_the_foe_can_be_confronted_in_your_own_words():
    play = between_scenes()
    play.say("where")
    play.until("turn")
    play.stage(5).say(HIT, "5", "I head there to end this")
    assert play.key == "suspect" or play.scene.kind == "showdown"


def test_a_craft_can_be_made_in_your_own_words():
    play = resting()
    play.say("I make a charm out of red wool")
    assert play.key == "craft"


@pytest.mark.parametrize(("words", "helped"), [("I let {} talk", False), ("I help {}", True)])
def test_a_friend_can_be_left_to_it_or_helped(words, helped):
    play = facing(players=2)
    friend = play.party[1]
    assert "no roll" in play.decision.foresee(play.decision.read(words.format(friend.short)))
    play.say(words.format(friend.short))
    assert (play.decision.seat, friend.id in play.scene.helped) == (friend.id, helped)


def test_a_friend_can_be_bandaged_and_the_unhurt_cannot():
    play = facing(players=2).put("Wounded", 9, who=1)
    assert "not hurt" in play.refused("I patch myself up")
    play.say(f"I pull {play.party[1].short} clear and bandage the arm", "4", "1", "take")
    assert (play.tag("Wounded"), play.tag("progress")) == (5, 1)


def test_when_no_trait_seems_to_apply_the_player_may_say_that_one_does():
    play = facing()
    play.say("I sneak past it", "deadly")
    assert play.decision.pool.die.name == "d10"


def test_a_cannys_own_matter_is_magic_unless_the_words_say_otherwise():
    play = facing("canny")
    play.say("I set the wool on fire")
    assert play.key == "size"
    play = facing("canny")
    play.say("I kick it into the fire")
    assert play.decision.kind == "dice"


def test_asking_leave_is_not_answered_by_chance():
    play = facing()
    play.say("Can I grab the spoon?")
    assert play.key == "try"
