"""A campaign from the player's premise, with a large model's opening given back by the server."""

import json
import re

import pytest

from interpreting import CAMPAIGN
from kit import Play, dice
from rats.test_random_play import check_invariants
from shenk import Fact, Illegal, Person, Premise, Stage, Timeline, facts, is_dead
from shenk.core.table import StockRow, Table
from shenk_rats.state import Hatred, Link, Setting

NO_ROLL = {"difficulty": "none", "win": "", "lose": "", "applies": [], "hatreds": [], "against": []}
DETAILS = {
    "profession": "you know a lie by its pulse",
    "attempt": "Francis steps between you and the door.",
    "won": "It was forty pounds, from Maule.",
    "lost": "He pockets the form.",
    "gain": "Francis took forty pounds from Maule.",
    "loss": "Francis has the form.",
}
ROLL = NO_ROLL | {"difficulty": "easy", "win": "he names the sum", "lose": "he takes the form"}
ROLL |= {"applies": ["profession"], "hatreds": ["francis-toal"], "details": DETAILS}
BOAT = {
    "year": 1974,
    "act": "put Ciaran on the boat",
    "hatred": "francis-toal",
    "result": "Ciaran is alive, in Liverpool.",
    "claims": ["Nobody saw him go."],
    "journey": "The quay smells of cattle.",
}
ARRIVAL = {"place": "The hall", "people": [], "situation": "A postcard is on the mat."}


def line(move="story", text="", **fields):
    unsaid = {"details": {}, "happens": "", "gives_up": [], "remark": "", "idea": ""}
    return {"step": {"move": move, "text": text}, **unsaid, **NO_ROLL, **fields}


class Evening:
    """`say` gives what the author will answer, by key. The narrator counts its passages."""

    def __init__(self, server, opening=CAMPAIGN["opening"], **options):
        self.server, server.reply = server, self.reply
        self.answers = {**CAMPAIGN, "opening": opening}
        self.play = server.seat(premise=CAMPAIGN["premise"], **options)

    def reply(self, request):
        if not request.is_author:
            return f"Passage {len(self.server.requests)}."
        key = "meaning" if "should have typed" in request.text else self.server.play.key
        if isinstance(answer := self.answers[key], str | list):
            return json.dumps({"answer": answer})
        unchanged = (key for key in request.fields or () if key.startswith(("love", "profession")))
        return json.dumps({"answer": dict.fromkeys(unchanged, "") | answer})

    def say(self, *lines, **answers):
        self.answers |= answers
        before = len(self.server.requests)
        shown = self.play.say(*lines)
        self.calls = [
            "author" if one.is_author else "narrator" for one in self.server.requests[before:]
        ]
        return shown

    def go_back(self, **reshape):
        reshape = {"follows": [], "ripples": [], "arrival": ARRIVAL, **reshape}
        said = "I go back to that October and put Ciaran on the boat"
        return self.say(said, stakes=line("change", said), reading=BOAT, reshape=reshape)

    def win(self):
        self.say("I ask Francis what he was paid", stakes=line(**ROLL))
        return self.say("a2", "9 9", "9 2")


@pytest.fixture
def evening(server):
    return Evening(server)


def test_the_premise_is_the_first_question_and_one_answer_brings_a_scene(server):
    evening = Evening.__new__(Evening)
    evening.server, server.reply, evening.answers = server, evening.reply, CAMPAIGN
    play = server.seat(quick=False)
    assert play.key == "premise"
    shown = play.say(CAMPAIGN["premise"])
    assert (play.key, play.texts("notice"), len(server.requests)) == ("turn", [], 4)
    assert all(words in shown for words in ("The Front Left Handle", "Scene 1 · Friday Communion"))
    assert (play.rat.name, play.rat.loves, play.rat.born) == ("Nora Devlin", "Bridie Devlin", 1945)
    assert all(CAMPAIGN["premise"] in request.text for request in server.requests)
    assert "bridie-devlin" in Stage.of(play.world).present
    check_invariants(play)


def test_the_premise_can_be_read_and_changed(evening):
    assert CAMPAIGN["premise"] in evening.say("/premise")
    evening.say("/premise It is really about pigeons.", "I wait", stakes=line(happens="Rain."))
    assert "really about pigeons" in evening.server.sent
    evening.say("/undo", "/undo")
    assert Premise.of(evening.play.world).text == CAMPAIGN["premise"]
    with pytest.raises(Illegal, match="a premise may have 8,000"):
        evening.say("/premise " + "x" * 9000)


def test_no_stock_row_reaches_the_story_the_state_or_the_model(server, monkeypatch):
    def draw(table, *arguments):
        row = usual(table, *arguments)
        stock.update(cell for cell in row.values() if isinstance(row, StockRow) and " " in cell)
        return row

    stock, usual = set(), Table.draw
    monkeypatch.setattr(Table, "draw", draw)
    evening = Evening(server)
    evening.say("", stakes=line(happens="He will not swear."))
    evening.win()
    evening.say("", "/eliminate", "")
    evening.go_back()
    evening.say("/retire", "yes", "", "")
    play = evening.play
    state = {name: one for name, one in json.loads(play.state).items() if name != "_suggested"}
    seen = " ".join([json.dumps(state), *map(str, play.events), *(r.text for r in server.requests)])
    assert (play.ending, play.texts("notice"), len(stock) > 40) == ("retired", [], True)
    assert [words for words in stock if len(words) > 10 and words in seen] == []


def test_an_ordinary_line_costs_one_call_of_each_and_a_change_two_more(evening):
    evening.say("I ask who is at the door", stakes=line(happens="It is the coalman."))
    assert evening.calls == ["author", "narrator"]
    assert "It is the coalman." in evening.server.sent
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    assert evening.calls == ["author"]
    for lines in (["a2", "9 9", "9 2"], [""]):
        evening.say(*lines)
        assert evening.calls == ["narrator"]
    evening.go_back()
    assert evening.calls == ["author", "author", "author", "narrator"]
    evening.say("I go to the hospital", stakes=line("shenk", "I go to the hospital"))
    assert evening.calls == ["author", "author", "narrator"]
    assert "begin there: I go to the hospital" in evening.server.requests[-2].text


def test_the_terms_come_before_the_bid_and_the_particulars_only_after_a_win(evening):
    terms = evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    assert "Hatreds  Francis Toal.\nProfession  You know a lie by its pulse." in terms
    assert "forty" not in terms
    assert terms.index(DETAILS["attempt"]) < terms.index("A contest.")
    evening.say("a2", "9 9", "9 2")
    assert DETAILS["won"] not in evening.server.sent
    evening.say("")
    assert DETAILS["won"] in evening.server.sent
    assert evening.play.fact("francis-toal", "won").text == DETAILS["gain"]


@pytest.mark.parametrize(
    ("mine", "theirs", "blows", "prompt"),
    [
        ("9 9 9", "9 2 2", "1 blow.*will have the last word", "You have 3 Succeeds to spend"),
        ("9 2 2", "9 9 9", "2 blows.*is going to lose", "you have 1 Succeed to spend"),
        ("9 2 2", "2 2 2", "", "How do you win it"),
    ],
)
def test_the_gm_spends_its_succeeds_and_then_the_player_answers(
    evening, mine, theirs, blows, prompt
):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL | {"difficulty": "serious"}))
    evening.say("a3", mine, theirs)
    assert evening.calls == (["narrator"] if blows else [])
    assert re.search(blows, evening.server.sent)
    assert prompt in evening.play.decision.prompt


@pytest.mark.parametrize(("said", "calls"), [("I bar the door.", ["narrator"]), ("pass", [])])
def test_when_both_sides_have_several_succeeds_they_trade_them(evening, said, calls):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL | {"difficulty": "serious"}))
    evening.say("a3", "9 9 9", "9 9 2")
    assert re.search("1 blow.*wide open", evening.server.sent)
    assert "Spend one of your 3 Succeeds" in evening.play.decision.prompt
    evening.say(said)
    assert evening.calls == calls
    assert f"You have {3 - len(calls)} Succeeds" in evening.play.decision.prompt


def test_what_a_loser_does_with_their_succeeds_holds(evening):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say("a2", "9 2", "9 9", "I keep the carbon.")
    assert "holds as far as the loss allows: I keep the carbon." in evening.server.sent


def test_a_loss_with_no_succeed_is_told_in_one_passage(evening):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say("a2", "2 2", "9 9")
    assert (evening.calls, evening.play.key) == (["narrator"], "turn")


def test_a_victory_that_the_player_narrates_is_answered_and_is_what_is_recorded(evening):
    evening.win()
    evening.say("He weeps, and says it was only twelve.", forgives=[])
    assert evening.calls == ["author", "narrator"]
    assert evening.play.fact("francis-toal", "won").text == "He weeps, and says it was only twelve."


def test_a_tie_lost_love_and_letting_go_are_told_as_story(evening):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say("a1", "2", "2 2")
    assert "The contest is tied" in evening.server.sent
    evening.say("l1", "7", "2 2", "")
    assert "memory of Bridie Devlin" in evening.server.sent
    shown = evening.say("I forgive him.", stakes=line(gives_up=["francis-toal"]))
    assert (evening.calls, evening.play.rat.released) == (["author", "narrator"], ["francis-toal"])
    assert shown.count("I forgive him.") == 1


def test_no_prompt_gives_two_values_for_one_number(evening):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say("l1", "7", "2 2", "")
    assert re.findall(r"Love:? (\d)", evening.server.sent) == ["3"]


def test_a_tie_between_the_gm_and_a_rival_is_not_played_out(evening):
    evening.say("I beg Teresa", stakes=line(**ROLL | {"against": ["teresa"]}))
    evening.say("a1", "9 9", "2", "9 9")
    assert (evening.play.key, evening.play.scene.outcome) == ("turn", "lost")
    assert evening.calls == ["narrator"]


def test_a_victory_may_be_narrated_as_forgiveness(evening):
    evening.win()
    shown = evening.say("He weeps, and I find that I forgive him.", forgives=["francis-toal"])
    assert (evening.play.key, evening.play.rat.released) == ("turn", ["francis-toal"])
    assert (shown.count("I forgive him"), evening.calls) == (1, ["author", "narrator"])
    assert "lets go of hating Francis Toal" in evening.server.sent


def test_the_author_reads_prose_at_a_menu_and_may_find_no_answer_in_it(evening):
    evening.say("/retire")
    with pytest.raises(Illegal, match="Say yes or no"):
        evening.say("Let me think about what she wants", meaning="-")
    assert "Taken as: No." in evening.say("On second thoughts, she fights on", meaning="no")
    assert evening.play.key == "turn"
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say("I look him in the eye, with a3 and no more", meaning="a3")
    evening.say("2 2 2", "9 9")
    assert "The player: I look him in the eye" in evening.server.sent


def test_one_sentence_at_the_price_of_a_change_says_whether_what_and_how(evening):
    evening.play.rig(changed=True, wrath=9)
    evening.say("/change", "1974, the boat", "7 2 2 2 2", reading=BOAT)
    meanings, usual = iter(["let go", "Father"]), evening.server.reply
    evening.server.reply = lambda request: (
        json.dumps({"answer": next(meanings)}) if "should have" in request.text else usual(request)
    )
    shown = evening.say("I forgive the priest, who was only afraid.")
    assert "Nora: I forgive the priest, who was only afraid." in shown
    assert (evening.play.key, evening.play.rat.released) == ("claims", ["father-aloysius-keane"])


def test_a_line_may_give_a_hatred_up_and_do_something_else_too(evening):
    first, second = evening.play.rat.hatreds[:2]
    evening.say("I forgive him, and beg", stakes=line(**ROLL | {"gives_up": [first]}))
    assert (evening.play.key, evening.play.rat.released) == ("bid", [first])
    evening.say("amend", "")
    evening.say("a2", "9 9", "2 2 2", "")
    said = "I forgive her too, and go home"
    assert "Scene 2" in evening.say(said, stakes=line("shenk", said, gives_up=[second]))
    assert evening.play.rat.released == [first, second]


def test_giving_up_every_hatred_brings_the_final_contest_and_no_other(evening):
    evening.say("It is all gone", stakes=line(**ROLL | {"gives_up": evening.play.rat.hatreds}))
    assert (evening.play.key, evening.play.scene.stakes) == ("final", None)


def test_the_gm_may_have_a_word_with_the_player_after_a_passage(evening):
    shown = evening.say("I pity him", stakes=line(happens="He nods.", remark="Is that peace?"))
    assert shown.endswith("Is that peace?")


def test_enter_stays_in_a_scene_until_the_author_has_no_more_for_it(evening):
    evening.say("I listen", stakes=line(happens="A knock.", idea="I open the door."))
    assert evening.play.decision.suggestion.text == "I open the door."
    evening.say("", stakes=line(happens="Nobody is there."))
    assert evening.play.decision.suggestion.move == "change"
    evening.go_back(arrival=ARRIVAL | {"idea": "I read the card."})
    assert evening.play.decision.suggestion.text == "I read the card."


def test_the_players_own_words_are_remembered_after_the_past_has_changed(evening):
    evening.say("I pocket three brass screws", stakes=line(happens="Nobody sees."))
    evening.say("What is Wrath?", stakes=line("aside", "It pays for Changes."))
    evening.say(*["/shenk"] * 2)
    evening.go_back()
    assert "- > Nora: I pocket three brass screws" in evening.server.sent
    assert "- > Nora: What is Wrath" not in evening.server.sent.partition("## Scene")[0]


def test_a_winner_of_the_final_contest_may_refuse_a_new_hatred(evening):
    evening.play.rig(ability=1)
    evening.say("It is all gone", "", "9", "2", stakes=line(gives_up=evening.play.rat.hatreds))
    evening.say("none", "", "")
    assert evening.play.ending == "retired"


def test_an_authors_rival_counts_towards_the_price_from_their_first_scene(evening):
    assert "costs 5 Wrath (Love 4 + 1 Rat)" in evening.go_back()
    cutaway = {"situation": "Teresa counts.", "year": 1969, "act": "burn the street"}
    cutaway |= {"hatred": "francis-toal", "claims": ["The street burned."]}
    evening.say("/shenk", "/shenk", "/shenk", cutaway=cutaway)
    assert "a Change costs 6" in evening.say("/sheet")


def test_a_reshaping_shows_its_causes_and_can_overturn_a_reason_and_a_link(evening):
    play = evening.play
    reason, link = play.fact("francis-toal", "reason"), play.world.all(Link)[0]
    tie = play.fact(link.id, "link")
    follows = [{"was": reason.id, "now": "Francis named Ciaran, and there was no coffin."}]
    ripples = [{"was": tie.id, "how": "They blamed the priest.", "now": "They no longer speak."}]
    coffin = play.fact(play.rat.id, "life")
    ripples += [{"was": coffin.id, "how": "Somebody had to pay.", "now": "Mulhern was shot."}]
    ripples[-1]["dead"] = "Mulhern"
    shown = evening.go_back(follows=follows, ripples=ripples)
    assert (f"now  {BOAT['result']}" in shown, "Mulhern was shot" in shown) == (True, False)
    assert "They blamed the priest. They no longer speak." in evening.server.sent
    listed = f"Was: {coffin.text}\n·  How: Somebody had to pay.\n·  Now: Mulhern was shot."
    assert listed in play.say("/why")
    assert "[erased, but not forgotten]" in play.say("/sheet")
    assert (Stage.of(play.world).place, is_dead(play.world, "desmond-mulhern")) == (
        "The hall",
        True,
    )
    (nailed,) = play.world.where(Fact, nailed=True)
    assert (nailed.text, nailed.year) == (BOAT["result"], 1974)
    assert Timeline(play.world).was(nailed) is None
    assert tie.text not in evening.server.sent.partition("# Erased")[0]
    check_invariants(play)


@pytest.mark.parametrize(
    ("ripples", "reason"),
    [
        ([{"now": f"Ripple {n}."} for n in range(5)], "only 4 Succeeds"),
        ([{"was": "9999", "now": "No."}], "not one that may change"),
    ],
)
def test_the_author_cannot_overspend_or_touch_what_is_out_of_reach(evening, ripples, reason):
    evening.go_back(ripples=ripples)
    assert any(reason in request.text for request in evening.server.requests)
    assert not [fact for fact in facts(evening.play.world) if fact.text == ripples[0]["now"]]


def test_words_that_confirm_a_change_are_read_beside_what_they_confirm(evening):
    evening.play.rig(changed=True, wrath=9)
    evening.say("/change the boat", "Ja, genau so!", reading=BOAT)
    assert "only agree to it: 1974, put Ciaran on the boat" in evening.server.sent


def test_a_change_that_is_out_of_reach_is_refused_and_asked_again(evening):
    evening.say("/change")
    with pytest.raises(Illegal, match=r"1916 is out of reach.*Age \(book\)"):
        evening.say("Easter 1916, stop it all", reading=BOAT | {"year": 1916})
    assert evening.play.key == Play(log=evening.play.log).key == "intent"


@pytest.mark.parametrize("gm", ["model", "tables"])
def test_a_forbidden_answer_that_was_saved_before_it_was_read_does_not_stop_reopening(server, gm):
    log = Play().log
    Play(log=log, gm="human").say("/change", "1901, stop it all")
    server.says()
    play = server.seat(log=log) if gm == "model" else Play(log=log)
    assert play.key == "intent"
    assert "1901 is out of reach" in play.texts("notice")[0]


@pytest.mark.parametrize(
    ("year", "era", "written"),
    [(-44, "", "44 BC"), (640, "of the Second Reign", None), (31204, "", "31204")],
)
def test_any_calendar_works(server, year, era, written):
    evening = Evening(server, CAMPAIGN["opening"] | {"year": year, "era": era})
    assert (written or f"{year} {era}") in evening.say("/sheet")
    then = evening.play.world.one(Setting).date(year - 10)
    reshape = {"follows": [], "ripples": [], "arrival": ARRIVAL}
    evening.say(
        "/change", "ten years ago, burn it", reading=BOAT | {"year": year - 10}, reshape=reshape
    )
    assert f"went back to {then}" in evening.say("/timeline")


def test_a_question_is_answered_with_the_rules_to_hand_and_changes_nothing(evening):
    before = json.loads(evening.play.state)
    evening.say("What does a Change cost?", stakes=line("aside", "Your first is free."))
    assert (evening.calls, evening.play.texts("gm")) == (["author"], ["Your first is free."])
    assert "Wrath equal to your Love plus the number of Rats" in evening.server.sent
    assert json.loads(evening.play.state)["situation"] == before["situation"]


def test_prose_takes_a_move_back_and_redo_restores_it(evening):
    before = evening.play.state
    evening.win()
    evening.say("")
    after = evening.play.state
    assert "taken back" in evening.say("No, scrap that.", stakes=line("undo"))
    assert evening.play.state == before
    evening.say("/redo")
    assert (evening.play.state, evening.play.key) == (after, "turn")


def test_prose_cannot_take_back_a_roll_that_is_final(server):
    evening = Evening(server, final_dice=True)
    evening.win()
    evening.say("")
    after = evening.play.state
    assert "final_dice is on" in evening.say("No, scrap that.", stakes=line("undo"))
    assert evening.play.state == after


def test_prose_in_place_of_a_bid_is_heard(evening):
    before = evening.play.state
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    evening.say(
        "But what happens on a tie?", meaning="wait", stakes=line("aside", "You bid again.")
    )
    assert evening.play.key == "bid"
    with pytest.raises(Illegal, match="Love cannot take 9"):
        evening.say("a2 l9")
    evening.say("Sorry, I take that back", stakes=line("undo"))
    assert (evening.play.key, evening.play.state) == ("turn", before)


def test_prose_at_a_tie_is_heard_and_the_bid_stays_open(evening):
    evening.say("I ask Francis what he was paid", stakes=line(**ROLL))
    assert "A tie at 1" in evening.say("a2", "9 2", "9 2")
    aside = {"move": "aside", "text": "You would lose."}
    assert "You would lose." in evening.say("And if I drop out?", meaning="wait", step=aside)
    asked = evening.server.requests[-1].text
    assert all(words in asked for words in ("The rules, should the player", "if I drop out?"))
    shown = evening.say("I kneel in front of him", step={"move": "story", "text": ""})
    assert "I kneel in front of him" in shown
    assert (evening.calls[-1], evening.play.key) == ("narrator", "bid")
    evening.say("I go back to that October", step={"move": "change", "text": "1974"})
    assert evening.play.key == "bid"
    assert "Nora wins, 2 to 1" in evening.say("a2", "9 9", "9 2")


def test_forgiveness_in_a_victory_may_be_of_a_hatred_that_was_beaten_earlier(evening):
    earlier = evening.play.rat.hatreds[1]
    evening.say("I face them", stakes=line(**ROLL | {"hatreds": [earlier]}))
    evening.say("a2", "9 9", "9 2", "They give way.", forgives=[])
    evening.win()
    evening.say("He weeps, and it is the others that I forgive.", forgives=[earlier])
    assert (evening.play.key, evening.play.rat.released) == ("turn", [earlier])


def test_naming_a_hatred_that_is_not_beaten_gives_up_no_other(evening):
    evening.win()
    other = evening.play.world.get(Hatred, evening.play.rat.hatreds[1])
    with pytest.raises(Illegal, match="must first be destroyed"):
        evening.say("", f"/eliminate {other.name}")
    assert evening.play.rat.released == []


def test_a_rival_who_is_beaten_in_the_walls_does_not_get_their_way(evening):
    cutaway = {"situation": "Teresa counts.", "year": 1969, "act": "burn the street"}
    cutaway |= {"hatred": "francis-toal", "claims": ["The street burned."], "aim": "Teresa plots."}
    cutaway |= {"counters": ["The street stands."]}
    evening.say("/shenk", "/shenk", "/shenk", "9 2 2", cutaway=cutaway)
    assert evening.play.key == "interfere"
    evening.say("2", "9 9", "", reshape={"follows": [], "ripples": [], "arrival": ARRIVAL})
    evening.say(dice(6, 2))
    assert "none of it came true" in evening.server.requests[-2].text
    assert [f.text for f in facts(evening.play.world) if f.nailed] == ["The street stands."]


def test_the_tables_can_finish_a_story_that_the_author_began(evening):
    evening.say("/model off")
    evening.play.until()
    assert evening.play.ending
    assert evening.play.world.get(Hatred, "francis-toal").name == "Francis Toal"


def test_reopening_tells_what_has_happened_what_is_open_and_where_we_are(evening):
    def reply(request):
        reply = usual(request)
        return json.dumps(json.loads(reply) | {"record": record}) if request.is_author else reply

    record = [{"kind": "summary", "name": "", "text": "Nora would not sign."}]
    record += [{"kind": "thread", "name": "", "text": "Mulhern calls at six."}]
    usual, evening.server.reply = evening.server.reply, reply
    evening.say("/shenk")
    recap = Play(log=evening.play.log).say("/recap")
    assert "What has happened\n1  Nora would not sign." in recap
    assert "What is open\n·  Mulhern calls at six." in recap
    assert "Where we are: The Devlins' kitchen, off the Falls Road, with" in recap
    assert evening.play.world.get(Person, "bridie-devlin").name in recap.rpartition("Where we")[2]


def test_in_freeform_the_author_makes_the_opening_and_prose_does_what_a_command_does(server):
    scene = {"place": "The lock", "people": [{"name": "Oda Wren"}], "situation": "Ice."}
    opening = {"title": "Thaw", "name": "Ida", "concept": "a spy", "facts": ["It is 1961."]}
    server.says(**opening, threat="The wall goes up", thread="Who talked?", scene=scene)
    play = server.seat(game="freeform", premise="Berlin. I spy.")
    assert "Berlin. I spy." in server.requests[0].text
    assert all(words in play.say("/sheet") for words in ("Ida, a spy", "Oda Wren", "Who talked?"))
    server.says(step={"move": "tick", "text": "wall 2"})
    assert "2 of 6" in play.say("Put two more on that clock")
    server.says(step={"move": "clock", "text": ""})
    with pytest.raises(Illegal, match="Give a short name"):
        play.say("Start a clock")
    assert play.key == "turn"
