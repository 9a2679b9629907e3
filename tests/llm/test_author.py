"""The author: it answers in JSON, the rules check it, and the player has a say."""

import json
import re
from contextlib import suppress
from random import Random

import pytest

from haunters.test_random_play import check_invariants as haunters_hold
from haunting import Haunting
from kit import Play, sampled, slow
from rats.test_random_play import check_invariants as rats_hold
from remembering import GOING_ON, PROSE, drafted, echoing
from shenk import Fact, Illegal, Person, Place, Seating, Thread, facts
from shenk_haunters.state import Haunter
from shenk_rats.state import Hatred


def test_the_model_picks_words_and_code_makes_the_numbers(server):
    play = server.seat()
    server.says(difficulty="Desperate", win="you get out", lose="you burn", applies=["love"])
    usual = server.reply
    server.reply = lambda request: f"Certainly!\n```json\n{usual(request)}\n```"
    assert "Win  You get out.\nLose  You burn." in play.say("I run at the {{ 7 * 7 }} door")
    assert "GM bids 7" in play.decision.prompt
    assert "love" in play.decision.suggestion
    assert "{{ 7 * 7 }}" in server.sent
    assert "Nothing is settled" in play.say("no")


def test_the_player_may_call_for_a_roll_that_the_model_would_not(server):
    server.says(difficulty="none")
    play = server.seat()
    play.say("I pick the lock")
    assert play.key == "turn"
    play.say("/contest I pick the lock")
    assert play.key == "bid"


@pytest.mark.parametrize(
    "reply",
    ["no idea", "{}", '{"answer": {"difficulty": "vast"}}', '{"answer": 7}', "[" * 5000],
    ids=lambda r: r[:20],
)
def test_a_reply_that_is_refused_twice_gives_one_notice_and_the_draft(server, reply):
    plain = server.seat()
    plain.say("I kick the door in")  # and the model hands back the draft
    play = server.seat()
    server.reply, before = lambda request: reply, len(server.requests)
    play.say("I kick the door in")
    assert (len(server.requests) - before, len(play.texts("notice"))) == (2, 1)
    assert play.decision.describe() == plain.decision.describe()


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"difficulty": "vast"}, 'In "difficulty"'),
        ({"lose": "a tarantula bites you"}, "wants kept out"),
        ({"win": ""}, "both a win and a lose"),
        ({"step": {"move": "murder", "text": "Nobody"}}, "Name one of these"),
    ],
)
def test_a_refused_reply_is_asked_for_again_with_the_reason(server, wrong, reason):
    play = server.seat()
    server.says(**wrong)
    first = server.reply
    server.says(win="you get out")
    second = server.reply
    server.reply = lambda request: (second if "was refused" in request.text else first)(request)
    shown = play.say("/lines spiders", "I kick the door in")
    assert reason in server.sent.partition("was refused")[2]
    assert ("You get out" in shown, play.texts("notice")) == (True, [])
    assert "tarantula" not in shown + server.sent


def test_the_second_try_has_only_the_time_that_the_first_one_left(server):
    def slowly(request):
        server.release.wait(0.7)
        return "no idea"

    play = server.seat(timeout=1)
    server.reply = slowly
    assert "took more than 1 seconds" in play.say("I kick the door in")


FERRY = [
    ("person", "Oda Wren", "a ferry clerk"),
    ("place", "Tide Office", "where tickets are sold"),
    ("fact", "", "Oda Wren has a glass eye."),
    ("thread", "", "Oda wants her brass key back."),
]


@pytest.mark.parametrize(
    ("game", "view"), [("rats", "/cast"), ("haunters", "/people"), ("freeform", "/sheet")]
)
def test_the_author_adds_to_the_record_in_any_game_and_undo_takes_it_off(server, game, view):
    play = server.seat(game=game, auto_dice=True)
    play.until("turn")
    before = play.state
    server.says(record=FERRY, difficulty="none", trait="no roll")
    assert "+  Oda Wren: a ferry clerk" in play.say("I look around")
    listed = play.say(view, "/fact glass")
    assert all(words in listed for words in ("ferry clerk", "brass key", "glass eye"))
    play.say("/undo")
    assert play.state == before


def noting(server, play, *record):
    server.says(record=record, difficulty="none")
    return play.say("I look around")


def test_one_person_keeps_one_name_and_two_people_keep_two(server):
    play = server.seat()
    names = ["Hal Brandt", "Brandt", "Mrs Brandt", "van der Berg", play.rat.name, play.rat.short]
    noting(server, play, *(("person", name, "a clerk") for name in names))
    new = [one.short for one in play.world.all(Person) if one.id.startswith("noted")]
    assert new == ["Hal Brandt", "Mrs Brandt", "van der Berg"]


def test_who_is_here_and_who_is_dead_are_state_that_every_gm_obeys(server):
    play = server.seat()
    noting(server, play, *FERRY[:1], ("here", "Oda Wren", ""), ("away", "Barry Noakes", ""))
    killed = [("dead", name, f"{name} has drowned.") for name in ("Oda Wren", play.rat.name)]
    assert play.rat.name not in noting(server, play, *killed)
    assert "With the player: Bethan Gittins, Oda Wren." in server.sent
    server.says(people=[{"name": "Oda Wren"}])
    play.say("/shenk")
    assert "Oda Wren is dead, and cannot be there" in server.requests[-2].text
    play.say("/model off", *["/shenk", "/undo"] * 3, "/shenk")
    assert not [scene for scene in play.texts("scene") if "Oda" in scene]


def test_a_fact_is_brought_up_to_date_and_a_thread_is_settled(server):
    play = server.seat()
    noting(server, play, ("fact", "", "The box is under the bed."), FERRY[3])
    (box,), (thread,) = play.world.last(Fact, 1), play.world.all(Thread)
    noting(server, play, ("fact", box.id, "The box is at the bank."), ("settled", thread.id, ""))
    assert f"[{thread.id}] Oda wants" in server.sent
    assert [fact.text for fact in facts(play.world) if "box" in fact.text] == [
        "The box is at the bank."
    ]
    assert not play.world.get(Thread, thread.id).open


def test_the_author_cannot_overwrite_what_the_player_put_on_the_record(server):
    play = server.seat()
    noting(server, play, ("fact", "", "The box is under the bed."))
    play.say("/remember The porter has a glass eye.")
    box, eye = sorted(play.world.last(Fact, 2), key=lambda fact: fact.text)
    play.say(f"/fact {box.id} The box is in the loft.")
    noting(server, play, ("fact", box.id, "Mice ate it."), ("fact", eye.id, "Ned sees well."))
    true = {fact.text for fact in facts(play.world)}
    assert true >= {"The box is in the loft.", "The porter has a glass eye."}


def test_a_promise_is_the_authors_secret_until_it_falls_due(server):
    play = server.seat(rivals=0)
    shown = noting(server, play, ("promise", "", "The bailiffs will take the piano."))
    shown += play.say("/shenk", "/cast", "/recap", "/shenk", "I look around")
    author, narrator = server.requests[-2:]
    assert "take the piano. (Due now.)" in author.text
    assert "piano" not in shown + narrator.text


def test_the_players_own_rows_are_offered_to_the_author_and_stock_rows_are_not(server, tmp_path):
    rule = tmp_path / "geese.py"
    rule.write_text(
        "from shenk import hookimpl\n@hookimpl\n"
        "def shenk_draw(name): return {'text': 'A goose gets in.'} if name == 'intrusion' else None"
    )
    server.seat(plugins=[rule])
    offered = re.findall("From the player's own tables.*", server.requests[2].text)
    assert offered == ["From the player's own tables, to use if you can: A goose gets in."]


def test_one_sentence_gives_a_rat_and_a_web_to_edit(server):
    drafts = {"hatred-1": "Gerald Pike", "reason-1": "Pike evicted her", "hatred-2": "Gerald Pike"}
    drafts |= {"kind-1": "person", "love": "my mother"}
    server.says(name="Mara Voss", age=40, profession="nurse", **drafts)
    play = server.seat(quick=False)
    play.say("describe", "", "A nurse who hates her landlord", "profession: midwife")
    assert "A nurse who hates her landlord" in server.requests[0].text
    assert play.key == "web"
    assert "Gerald Pike (person" in play.say("", "/web")
    assert "There is no Rat" not in server.sent
    rat = play.rat
    assert (rat.name, rat.trade, rat.loves, rat.hate) == (
        "Mara Voss",
        "midwife",
        "Mara's mother",
        5,
    )
    assert "Pike evicted her." in play.say("/sheet")
    rats_hold(play)


def test_one_sentence_gives_a_haunter_to_edit(server):
    words = {"name": "Old Tam", "urge_is": "the last boat", "concept_is": "a drowned ferryman"}
    server.says(
        archetype="canny", origin="former", keywords=["destruction", "fire", "air"], **words
    )
    seating = Seating(gm="model", model="stub", base_url=server.url)
    server.play = play = Haunting(gm=seating, quick=False)
    assert "Old Tam, a drowned ferryman" in play.say("describe", "A drowned ferryman")
    drafted_as = play.texts("view")[-1]
    play.say("edit")
    play.until("urge_is")
    assert play.decision.suggestion == "the last boat"
    play.say("the far shore")
    play.until("turn")
    (haunter,) = play.world.all(Haunter)
    assert (haunter.archetype, haunter.urge_is) == ("canny", "the far shore")
    assert play.texts("view")[-1] == drafted_as
    haunters_hold(play)


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_the_table_gm_admits_that_it_cannot_read_a_description(game):
    play = Play(game=game, quick=False, auto_dice=True)
    assert "No model drafted that" in play.say("describe") + play.until("turn")


JUNK = [
    *(None, True, -1, 10**30, 1.5, "", "none", "no", "amend", "1", "love", "x" * 600, "\ud800\x00"),
    *([], [[]], ["1", "1", "999"], {}, {"verb": "drop"}, "{{ 7 * 7 }} {rat}", "I kill Meera"),
]
KINDS = [
    "person",
    "place",
    "fact",
    "dead",
    "here",
    "away",
    "thread",
    "promise",
    "settled",
    "summary",
]
MOVES = [
    "story",
    "story",
    "aside",
    "undo",
    "shenk",
    "change",
    "eliminate",
    "murder",
    "clock",
    "tick",
]


def spoiled(value, random, words):
    """A sound answer with junk in a few places, so that much of it gets as far as the rules."""
    if random.random() < 0.03:
        return random.choice(JUNK)
    if isinstance(value, dict) and "move" in value:
        return {"move": random.choice(MOVES), "text": random.choice(["", "", *words[:3]])}
    if isinstance(value, dict):
        return {key: spoiled(part, random, words) for key, part in value.items()}
    if isinstance(value, list):
        return [spoiled(part, random, words) for part in value]
    return random.choice(words) if isinstance(value, str) and random.random() < 0.1 else value


def garbage(play, random):
    if random.random() < 0.1:
        return "".join(map(chr, random.choices(range(1, 900), k=random.randint(1, 80))))
    if not (reply := drafted(play.decision)).startswith('{"plan'):
        return reply
    everyone = play.campaign.game.everyone(play.world)
    words = [word for one in everyone for word in (one.name, one.id)]
    words = ["a \x1b[2J bell", "ends", "revives", *map(str, range(40)), *words]
    record = [
        {"kind": random.choice(KINDS), "name": random.choice(words), "text": random.choice(words)}
        for _ in range(3)
    ]
    return json.dumps(spoiled(json.loads(reply) | {"record": record}, random, words))


HOLDS = {"rats": rats_hold, "haunters": haunters_hold, "freeform": lambda play: None}


@pytest.mark.parametrize("game", HOLDS)
@pytest.mark.parametrize("answers", [100, slow(1000)])
def test_answers_of_garbage_break_no_rule(game, answers):
    random, asked = Random(1), []
    seating = Seating(gm="model", model="echo", budget=4000, cap=0)

    def hear(prompt):
        asked.append(None)
        return garbage(play, random).strip() or "x"

    with echoing(hear):
        while len(asked) < answers:
            play = Play(len(asked), game=game, gm=seating, auto_dice=True, quick=False)
            play.say(random.choice(["describe", ""]))
            for _ in range(80):
                own = play.key in ("turn", "intent", "claims") and random.random() < 0.4
                with suppress(Illegal):
                    play.say(random.choice(PROSE) if own else GOING_ON.get(play.key, ""))
                assert not play.decision or play.decision.seat != "gm"
                if play.key == "turn":
                    HOLDS[game](play)
            play.say(*(f"/{view.name}" for view in play.campaign.game.views))
            assert not [notice for notice in play.texts("notice") if "That failed at" in notice]
            assert "\x1b" not in "".join(map(str, play.events))
            assert Play(log=play.log).state == play.state
            assert "noted" in play.state


@pytest.mark.parametrize("seed", sampled(range(1, 9), default=[1]))
def test_a_barred_hatred_is_in_no_prompt_but_as_what_to_keep_out(server, seed):
    play = server.seat(seed=seed, auto_dice=True)
    barred = play.world.get(Hatred, play.rat.hatreds[1]).name
    server.says(hatreds=play.rat.hatreds[:1])
    play.say(f"/lines {barred}")
    del server.requests[:]
    play.say(*[""] * 20)
    sent = re.sub(r"Never mention: .*", "", "\n".join(one.text for one in server.requests))
    schemas = json.dumps([request.get("response_format") for request in server.requests])
    assert len(server.requests) > 10
    assert (
        set(re.findall(rf"(?i).{{,60}}{barred.replace(' ', '.')}.{{,30}}", sent + schemas)) == set()
    )


def test_what_a_struck_scene_brought_in_is_gone_from_a_branch_that_went_on_from_it(server):
    play = server.seat(auto_dice=True)
    known = play.world.get(Hatred, play.rat.hatreds[0]).name
    breeder = {"name": "Oda Voss", "short": "Oda", "role": "who breeds pale eels"}
    record = [("fact", "", "The cellar tank leaks into the nursery.")]
    server.says("Oda waits.", record=record, place=known, people=[breeder])
    play.say("/shenk")
    play.until("turn")
    assert all(words in play.state for words in ("pale eels", "cellar tank"))
    play.say("/branch other", "/note went on", "Is it late?", "/branch main", "/x", "/switch other")
    assert not re.search("pale eels|cellar tank", str(play.world.all(Person) + facts(play.world)))
    assert "Oda Voss" in play.state
    assert play.world.get(Hatred, play.rat.hatreds[0]).name == known


def test_a_place_spelt_another_way_is_the_same_place(server):
    play = server.seat(game="freeform")
    for name in ("Salt Gate Inn", "The Saltgate Inn", "Salt-Gate inn"):
        server.says(record=[("place", name, "An inn.")])
        play.say("I look for a bed")
    assert [place.name for place in play.world.all(Place)] == ["Salt Gate Inn"]
