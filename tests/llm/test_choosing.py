"""The model's choices: it picks words, the rules check them, and the player has a say."""

import json
import re
from random import Random

import pytest

from haunters.test_random_play import check_invariants as haunters_hold
from haunting import Haunting
from kit import Play, slow
from rats.test_random_play import check_invariants as rats_hold
from remembering import GOING_ON, PROSE, drafted, echoing
from shenk import Fact, Illegal, Seating, Timeline, facts
from shenk_haunters.state import Haunter


def test_the_model_picks_words_and_code_makes_the_numbers(server):
    play = server.seat()
    stakes = {"difficulty": "Desperate", "win": "you get out", "lose": "you burn", "bid": 99}
    reply = json.dumps(stakes | {"applies": ["love"]})
    server.reply = lambda request: f"Certainly!\n```json\n{reply}\n```"
    assert "Win, and you get out. Lose, and you burn." in play.say("I run at the {{ 7 * 7 }} door")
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
    ["no idea", "{}", '{"difficulty": "vast"}', '{"win": 7}', "[" * 5000],
    ids=lambda r: r[:20],
)
def test_an_illegal_choice_gives_a_notice_and_the_draft(server, reply):
    play, plain = server.seat(), server.seat()
    plain.say("I kick the door in")  # and the model hands back the draft
    server.reply = lambda request: reply
    play.say("I kick the door in")
    assert len(play.texts("notice")) == 1
    assert play.decision.describe() == plain.decision.describe()


def test_one_illegal_field_spoils_no_other(server):
    server.says(difficulty="vast", win="you get out", lose="a tarantula bites you")
    play = server.seat()
    shown = play.say("/lines spiders", "I kick the door in")
    assert "you get out" in shown
    assert "tarantula" not in shown


def test_the_model_chooses_and_words_the_ripples_of_a_change(server):
    def reply(request):
        if request.fields == ["ripples"]:
            picked.update(re.findall(r"(?m)^  (\d+) = (.*)", request.text)[-2:])
            return json.dumps({"ripples": list(map(int, picked))})
        if not request.fields:
            return "Rain falls."
        return json.dumps({key: f"Geese rule {key}." for key in request.fields})

    play, picked = server.seat(auto_dice=True), {}
    server.reply = reply
    play.say("/change", "")
    assert sum("Geese" in fact.text for fact in facts(play.world)) == 4
    assert [play.world.get(Fact, id).until for id in picked] == [1, 1]


def test_a_fact_that_the_model_hands_back_unchanged_gets_its_draft(server):
    def parrot(request):
        old = dict(re.findall(r'"(fact-\d+)": .* instead of: (.*)', request.text))
        parroted.update(old)
        return json.dumps(old) if old else drafted(request.text)

    server.reply, parroted = parrot, {}
    play = server.seat(auto_dice=True)
    play.say("/change", "")
    timeline = Timeline(play.world)
    pairs = [(timeline.was(fact), fact) for fact in facts(play.world) if fact.since]
    assert (len(pairs), bool(parroted), play.texts("notice")) == (5, True, [])
    assert all(not was or was.text != now.text for was, now in pairs)


def test_in_haunters_a_roll_that_the_player_was_not_shown_is_put_to_them(server):
    server.says(trait="bond")
    play = server.seat(game="haunters")
    play.until("turn")
    state = play.state
    play.say("I punch it")
    assert "Bond d" in play.decision.prompt
    assert "Rain falls." in play.say("no")
    assert json.loads(play.state)["tags"] == json.loads(state)["tags"]
    assert "Bond d" not in play.say("I punch it", "instead")
    play.say("/undo")
    assert "Bond d" in play.say("")
    assert play.decision.kind == "dice"


def test_one_sentence_gives_a_rat_and_a_web_to_edit(server):
    drafts = {"hatred-1": "Gerald Pike", "reason-1": "Pike evicted her", "hatred-2": "Gerald Pike"}
    drafts |= {"link-1": "They drink together.", "kind-1": "person", "love": "my mother"}
    server.says(name="Mara Voss", age=400, profession="nurse", **drafts)
    play = server.seat(quick=False)
    play.say("describe", "", "A nurse who hates her landlord", "profession: midwife")
    assert "A nurse who hates her landlord" in server.requests[0].text
    assert play.key == "web"
    assert "They drink together." in play.say("", "/web")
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
    server.says(archetype="canny", origin="former", keywords=["fire", "water", "air"], **words)
    play = Haunting(gm=Seating(gm="model", model="stub", base_url=server.url), quick=False)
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
JUNK_NOTES = [
    *("person: Bell, ", "person: Bell, a \x1b[2J ghost", "place: Bell Rock - a rock", "close: yes"),
    *(
        "fact: A bell rings N times.",
        "thread: A bell rings N times.",
        "settled: A bell rings N times.",
    ),
    *(
        "summary: A bell rings N times.",
        "person: N, nobody",
        "fact: " + "bell " * 200,
        "person: , ",
    ),
]


def garbage(prompt, random):
    keys = re.findall(r'(?m)^"([^"]+)"', prompt.rpartition("\n# Now\n")[2])
    if random.random() < 0.2:
        return "".join(map(chr, random.choices(range(1, 900), k=random.randint(1, 80))))
    if keys:
        options = re.findall(r"(?m)^  ([\w-]+)", prompt) or [""]
        values = [*JUNK, *options[-20:], options[-9::2]]
        return json.dumps({key: random.choice(values) for key in [*keys, "wrath"]})
    count = "".join(random.choices("bcdfghjklm", k=6))
    notes = "\n".join(random.sample(JUNK_NOTES, 4))
    return f"A bell rings N times at Bell Rock.\nNOTES\n{notes}".replace(" N", f" {count.title()}")


@pytest.mark.parametrize(("start", "hold"), [(Play, rats_hold), (Haunting, haunters_hold)])
@pytest.mark.parametrize("decisions", [100, slow(1000)])
def test_decisions_of_garbage_break_no_rule(start, hold, decisions):
    random, asked = Random(1), []

    def hear(prompt):
        asked.append(None)
        return garbage(prompt, random).strip() or "x"

    with echoing(hear):
        seating = Seating(gm="model", model="echo", budget=3000)
        while len(asked) < decisions:
            play = start(len(asked), gm=seating, auto_dice=True, quick=False)
            play.say(random.choice(["describe", "quick"]))
            for _ in range(120):
                own = play.key == "turn" and random.random() < 0.4
                try:
                    play.say(random.choice(PROSE) if own else GOING_ON.get(play.key, ""))
                except Illegal:
                    play.say("")
                if play.key == "turn":
                    hold(play)
            play.say(*(f"/{view.name}" for view in play.campaign.game.views))
            assert not [notice for notice in play.texts("notice") if "That failed at" in notice]
            assert Play(log=play.log).state == play.state
            assert "noted" in play.state
