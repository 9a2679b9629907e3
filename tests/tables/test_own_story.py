"""With no model: the player's own story, and what the tables make of the player's words."""

import re

import pytest

from haunting import facing
from kit import Play, sampled
from shenk import Person, Present, Spotlight, Stage, facts, hear, names_in, own_name
from shenk_freeform.scenes import Pace

BRONZE = (
    "I am Enheda, a scribe in Ur, 2100 BC. My brother Amar was drowned on the word of Lugal. "
    "I hate Lugal and the temple of Nanna. I love my daughter Ninsun."
)
LATER = (
    r"(?i)\b(telephone|phone|council|kettle|tea|coffee|police|newspaper|car|bus|train|lawyer|office"
    r"|clock|church|gun|street|pounds?|letter|paper|photograph|glass|window|pub|cigarette)s?\b"
)
FOR_ANY_WORLD = ("yours/", "story/", "dealt/", "byname")


@pytest.mark.parametrize("seed", sampled(range(8), default=[0]))
@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
def test_enter_alone_plays_a_bronze_age_premise_with_nothing_of_a_stock_setting(game, seed):
    play = Play(seed, game=game, premise=BRONZE, auto_dice=True)
    if game == "freeform":  # which ends when the player says so
        play.say(*[""] * 80)
        play.until("turn")
        play.say("/end", "yes", "")
    play.until()
    story = " ".join(str(event) for event in play.events if event.kind != "rule")
    assert re.findall(LATER, story) == []
    assert not re.search(r"[{}\0]", story)
    drawn = play.campaign.history.state["_drawn"]
    assert [name for name in drawn if not name.startswith(FOR_ANY_WORLD)] == []


def bronze(game="rats", seed=1):
    play = Play(seed, game=game, premise=BRONZE, auto_dice=True)
    play.until("turn")
    return play


def true(play):
    return " ".join(fact.text for fact in facts(play.world))


@pytest.mark.parametrize("game", ["rats", "freeform"])
def test_an_answer_becomes_a_fact_that_later_scenes_bring_back(game):
    play = Play(game=game, premise=BRONZE, auto_dice=True)
    assert play.key == "detail"
    play.say("A seal of green stone")
    assert "A seal of green stone" in true(play)
    later = ""
    for n in range(20):
        later += play.say("/shenk")
        if play.key == "detail":
            play.say(f"A seal of green stone, number {n}")
        play.until("turn")
    assert later.count("A seal of green stone") >= 3
    assert "Amar" not in later.replace("Amar was drowned", "")


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
def test_the_player_goes_anywhere_and_whoever_they_name_is_there_and_answers(game):
    play = bronze(game)
    play.say("Forget this. I go to the quay and find Shulgi")
    play.until("turn")
    stage = Stage.of(play.world)
    assert [play.world.get(Person, id).name for id in stage.present] == ["Shulgi"]
    assert "Shulgi" in play.say("I give him some bread")


def test_a_change_offers_the_facts_that_it_touches_and_asks_how_somebody_pays():
    play = bronze()
    play.say("I go back to 2110 BC and stop Amar from being drowned", "", "Amar lives")
    assert play.key == "untrue"
    assert [play.decision.options[id] for id in play.decision.suggestion] == [
        "Enheda: “My brother Amar was drowned on the word of Lugal.”"
    ]
    play.say("")
    assert play.key == "detail"
    play.say("He took her place at the loom")
    assert "He took her place" in true(play) and "was drowned" not in true(play)
    assert "Amar lives" in play.say("? Is Amar alive")


def test_only_a_miss_is_taken_for_one():
    play = bronze("freeform")
    play.say("I fail to see why Lugal cares")
    play.until("turn")
    assert not play.world.one(Pace).stirred
    play.say("I fail.")
    assert play.world.one(Pace).stirred


def test_the_oracle_keeps_to_its_answer():
    play = bronze("freeform")
    first = play.say("? Is Lugal at home").partition("? (")[2].splitlines()[0]
    assert all(first in play.say("? is Lugal at home?") for _ in range(10))


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("I do not attack Noakes. I just leave quietly", "go"),
        ("I want to hit him, but I sit down", "wait"),
        ("Forget this. I go home and telephone my sister", "go"),
        ("I walk over to the window", "do"),
        ("Where is my brother buried?", "question"),
        ("I ask Niamh if she will drive me", "ask"),
        ("Come in, Iris. Come in and get warm", "kind"),
        ("I snatch the key", "risk"),
        ("I grab a knife and go for Vargas", "risk"),
        ("I climb the belfry to see Baudouin", "go"),
        ("I defenestrate him", "unsure"),
        ("Lugal was my teacher", "fact"),
        ("scratch that", "undo"),
        ("I take that last move back", "undo"),
        ("I take my coat back", "do"),
        ("I undo my collar", "do"),
    ],
)
def test_what_a_line_is_heard_as(line, kind):
    assert hear(line).kind == kind


@pytest.mark.parametrize(
    ("line", "who"),
    [
        ('"Lucian, why is your bag packed?"', "Lucian Voss"),
        ('"Go on, Doctor. The truth is what?"', "Crewe"),
        ("I find Ruth, give her Benny's cap", "Ruth"),
        ("I ask him about Ruth", "Crewe"),
        ("I hug my father and ask him whether he is lonely", "your father"),
    ],
)
def test_it_is_whoever_is_spoken_to_who_answers(line, who):
    people = [Person(id=name, name=name) for name in ("Crewe", "Lucian Voss", "Ruth", "Benny")]
    assert hear(line, people, people[:1]).who == who


@pytest.mark.parametrize(
    ("premise", "name"),
    [
        ("I am a ghost librarian in Cardiff named Mair.", "Mair"),
        ("I am a cook who loves a sailor called Ifan.", ""),
    ],
)
def test_a_name_after_a_description_is_the_player_s_own(premise, name):
    assert own_name(premise) == name


def test_what_is_no_name_joins_no_cast():
    assert names_in("On Sundays the Number 9 WASN'T here, and Mam lost the X-ray.") == ([], [])


def test_people_and_places_are_told_apart():
    people, places = names_in(BRONZE)
    assert [(one.name, one.role) for one in people][:3] == [
        ("Enheda", "a scribe in Ur"),
        ("Amar", "your brother"),
        ("Lugal", ""),
    ]
    assert places == ["Ur", "Nanna"]


def test_a_dated_change_and_a_departure_are_understood_in_a_ready_made_setting():
    play = Play(3)
    play.say("I go back to August 2013 and stop the cheque")
    assert (play.key, play.decision.suggestion) == ("intent", "2013, stop the cheque")
    play.say("/cancel", "I do not attack him. I just leave quietly")
    assert play.world.one(Spotlight).scene == 2


@pytest.mark.parametrize(
    ("lines", "intent"),
    [
        (["I go back three years and warn Tom"], (2023, "warn Tom")),
        (["I go back to last summer and warn Tom"], (2025, "warn Tom")),
        (["I want to change the past. In 1998 I warn Tom"], (1998, "warn Tom")),
        (["I go back to the morning of 21 July 2001 and warn Tom"], (2001, "warn Tom")),
        (["/change Fine, 1995. Warn Tom"], (1995, "Fine, 1995. Warn Tom")),
        (["In 2001 I warn Tom", "No, it was 2019."], (2019, "warn Tom")),
    ],
)
def test_a_change_keeps_its_date_and_its_deed(lines, intent):
    play = Play()
    play.say(*lines)
    play.until("turn")
    assert [(one.year, one.act) for one in play.world.all(Present)] == [intent]


def test_no_roll_is_guessed():
    play = Play()
    play.say("I defenestrate him")
    assert (play.key, play.decision.suggestion) == ("meaning", "story")
    play.say("roll")
    assert play.key == "bid"


def test_kindness_is_asked_about_and_is_never_rolled_as_violence():
    play = facing()
    play.say("I share my flask with it")
    assert play.key == "try" and "Deadly" not in play.decision.options["roll"]
    assert "Rolled" not in play.say("")


def test_the_dead_do_not_answer():
    play = bronze()
    play.say("/change", "2105 BC, kill Lugal")
    play.until("turn")
    assert "Lugal is dead" in play.say("I ask Lugal why he did it")
