"""Haunters from a premise, with a large model's monster and case given back by the server."""

import json
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from msgspec import convert

from haunters.test_random_play import check_invariants
from kit import Play, fits, sampled, shenk
from remembering import GOING_ON, MYSTERY, drafted, echoing
from shenk import Fact, Illegal, Passage, Seating, Spotlight, Stage, facts
from shenk.core.table import StockRow, Table
from shenk_haunters.rules.answers import Mystery
from shenk_haunters.solo import cases, plots
from shenk_haunters.solo.plots import draw_culprit
from shenk_haunters.state import Case, Haunter, Plot, Scene, Tag, company
from shenk_llm.schemas import reply_schema

CASE = MYSTERY["case"]
SHED = {"place": "The shed", "people": [], "situation": "It smells of chalk.", "idea": "I look."}
FOE = SHED | {"obstacle": "Marj", "threshold": 15, "progress": "Talked Down", "harm": "Muddled"}
ROLL = {"trait": "mesmerizing", "aim": "Just do it"}
PRIZE_BOOK, WARM_BALLS, REPORTS, CUPBOARD = 1, 2, 3, 4


def line(move="story", text="", *, happens="Rain.", clues=(), details=(), **fields):
    found = [{"number": number, "text": f"Evidence of kind {number}."} for number in clues]
    said = {"happens": happens, "clues": found, "idea": "I go on.", **dict(details)}
    return {"line": {"move": move, "text": text}, "trait": "no roll", "details": said, **fields}


class Evening:
    """`say` gives what the author will answer, by key. The narrator counts its passages."""

    def __init__(self, server, answers=(), **options):
        self.server, server.reply = server, self.reply
        self.answers = {**MYSTERY, "mystery": CASE, "frame": SHED, **dict(answers)}
        self.play = server.seat(game="haunters", **{"premise": MYSTERY["premise"]} | options)

    def reply(self, request):
        if not request.is_author:
            return f"Passage {len(self.server.requests)}."
        decision = self.server.play.decision
        if "should have typed" in request.text:
            return json.dumps({"answer": self.answers["meaning"]})
        answer = self.answers.get(decision.key, {})
        if decision.key == "roll" or not answer:
            draft = json.loads(drafted(decision))["answer"]
            answer = draft | answer if answer else draft
        return json.dumps({"answer": answer, "record": self.answers.pop("record", [])})

    def say(self, *lines, **answers):
        self.answers |= answers
        before = len(self.server.requests)
        shown = self.play.say(*lines)
        asked = self.server.requests[before:]
        self.calls = ["author" if one.is_author else "narrator" for one in asked]
        return shown

    def find(self, *clues):
        return self.say("I look into it", roll=line(clues=clues))

    def accuse(self, name):
        return self.say(f"It was {name}, and I say so", roll=line("accuse", name), frame=FOE)

    def tag(self, id):
        return self.play.world.get(Tag, id).strength

    @property
    def case(self):
        return self.play.world.all(Case)[-1]

    @property
    def known(self):
        return set(cases.known(self.play.world, self.case))

    @property
    def truth(self):
        world = self.play.world
        truths = [f.text for f in facts(world, self.case.id) if f.aspect in cases.QUESTIONS]
        return truths, world.get(Plot, self.case.id), cases.foe(world, self.case).name


@pytest.fixture(autouse=True)
def marj_is_drawn(monkeypatch):
    monkeypatch.setattr(plots, "draw_culprit", lambda mystery: CASE["culprit"])


@pytest.fixture
def evening(server):
    return Evening(server)


def test_one_answer_brings_the_players_own_monster_and_a_case(server):
    evening = Evening(server, premise="", quick=False)
    assert evening.play.key == "premise"
    shown = evening.say(MYSTERY["premise"])
    assert (evening.play.key, evening.calls) == ("turn", ["author"] * 3 + ["narrator"])
    assert all(words in shown for words in ("Eyes Down", "A new case: Two Little Ducks", "Tobias"))
    (des,) = evening.play.world.all(Haunter)
    assert (des.name, des.archetype, des.contact) == ("Des", "savage", "marj-kowalski")
    assert (len(des.knacks), sorted(des.dice.values())) == (2, [8, 8, 10, 12])
    check_invariants(evening.play)


def spoiled(path, value):
    case = holder = deepcopy(CASE)
    *steps, last = path
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return case


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["why", "clues"], CASE["why"]["clues"][:2], "at least 3 clues to why"),
        (["suspects", 3, "name"], "A stranger", "must include Marj Kowalski"),
        (["suspects", 0, "secret"], "", "Give a secret to Tobias Finch"),
        (["why", "lead"], "I ask Marj, the Lender, why.", "gives away who"),
        (["who", "lead"], CASE["weakness"]["text"], "gives away weakness"),
    ],
)
def test_a_case_that_is_incomplete_or_gives_itself_away_is_asked_for_again(
    server, path, value, reason
):
    evening = Evening(server, {"case": spoiled(path, value)})
    assert reason in [one.text for one in server.requests if one.is_author][-1]
    assert evening.case.dealt  # the second was no better, so the tables deal the rest
    assert (evening.case.title, evening.truth[2]) == (CASE["title"], CASE["culprit"])


def test_a_haunter_cannot_be_a_suspect(server):
    Evening(server, {"mystery": spoiled(["suspects", 0, "name"], "Des")})
    assert any("A Haunter cannot be a suspect" in one.text for one in server.requests)


def test_the_culprit_is_drawn_once_the_opening_is_written():
    openings = [convert(CASE | {"hook": f"It is day {n}."}, Mystery) for n in range(400)]
    drawn = Counter(map(draw_culprit, openings))
    assert fits(drawn, {one["name"]: 1 / 4 for one in CASE["suspects"]})


def test_a_truth_that_names_the_culprit_is_stored_with_the_mask(server):
    evening = Evening(server, {"case": spoiled(["where", "text"], "Marj works in the shed.")})
    assert "the Lender works in the shed." in evening.truth[0]


def test_a_line_costs_one_call_of_each_kind_and_a_new_scene_one_more(evening):
    evening.find(PRIZE_BOOK)
    assert evening.calls == ["author", "narrator"]
    evening.say("I stare him down", "2", "take", roll=line(clues=[WARM_BALLS], **ROLL))
    assert evening.calls == ["author", "narrator"]
    with evening.play.rigging() as world:
        world.get(Tag, "threat").strength = 4  # so that the foe moves as well
    evening.say("I go to the shed", roll=line("shenk", "the shed"))
    assert evening.calls == ["author", "author", "narrator"]
    assert CASE["first_move"] in evening.server.requests[-2].text


def test_leaving_is_leaving_in_the_players_own_words_and_without_their_friend(evening):
    assert [one.short for one in company(evening.play.world)] == ["Des", "Marj"]
    said = "Forget this. I send Marj home and ring my sister from the shed"
    shown = evening.say(said, roll=line("shenk", "the shed"))
    assert (shown.count(said), "Scene 2 · The shed" in shown, evening.tag("threat")) == (1, True, 3)
    assert said in evening.server.requests[-2].text.rpartition("Task, as author")[2]
    assert [one.short for one in company(evening.play.world)] == ["Des"]
    assert Stage.of(evening.play.world).place == "The shed"


def test_the_trait_the_tags_and_the_cost_are_named_before_the_roll(evening):
    evening.say("I go", roll=line("shenk", "shed"), frame=SHED | {"tag": "Dark", "strength": 5})
    cost = {"cost": "The hip goes.", "cost_kind": "harm", "cost_tag": "Lame"}
    helped = {"tags": ["the scene/scene/dark"], "against": []}
    shown = evening.say("I loom", roll=line(clues=[CUPBOARD], details=cost, **ROLL, **helped))
    assert "Mesmerizing d12 ↑ Dark-5 = d16 · no cost 75% · at risk: Lame" in shown
    assert "+  Clue: Evidence of kind 4." in evening.say("2", "3", "take")
    assert "The hip goes." in evening.server.sent
    shown = evening.say("/undo", "fail")
    assert ("Lame-3" in shown, "Clue" in shown, evening.case.found) == (True, False, [])
    assert "Evidence of kind 4" not in evening.server.sent


def test_the_case_keeps_each_clue_and_where_and_leaves_the_conclusion_to_the_player(evening):
    evening.find(PRIZE_BOOK, WARM_BALLS)
    assert (evening.known, evening.tag("goal")) == (set(), 5)
    evening.say("I go", roll=line("shenk", "shed"))
    evening.find(REPORTS, 0)
    assert evening.known == set()
    listed = evening.say("/case")
    assert "Tuesday bingo\n·  Evidence of kind 1." in listed
    assert "The shed\n·  Evidence of kind 3.\n·  Evidence of kind 0." in listed


def test_a_truth_can_be_worked_out_from_two_clues_but_not_from_one(evening):
    evening.find(PRIZE_BOOK)
    evening.say("It's the balls!", roll=line(concludes=["what"]))
    assert evening.known == set()
    evening.say("I look", roll=line(clues=[WARM_BALLS], concludes=[]))
    evening.say("It's the balls!", roll=line(concludes=["what"]))
    assert evening.known == {"what"}


@pytest.mark.parametrize(
    "leak",
    [
        line(happens=CASE["why"]["text"]),
        line(happens=CASE["next"]["clues"][0]["text"]),
        line(happens=CASE["suspects"][0]["secret"]),
        line(details={"idea": "I confront Marj, the Lender."}),
        line("aside", CASE["weakness"]["text"]),
    ],
)
def test_what_the_author_would_give_away_is_refused(evening, leak):
    shown = evening.say("I ask about", roll=leak)
    assert "twice gave no legal answer" in shown
    assert_keeps_back(evening, shown + evening.server.sent)


def assert_keeps_back(evening, seen):
    world, case = evening.play.world, evening.case
    plot = world.get(Plot, case.id)
    secrets = [*cases.hidden(world, case).values(), plot.story, plot.doom, plot.saved, *plot.moves]
    secrets += [clue.text for clue in cases.unfound(world, case).values()]
    assert len(secrets) > 25
    assert [secret for secret in secrets if secret[:45] in seen] == []


def test_no_unfound_secret_is_in_a_narrators_prompt_a_view_or_an_export(server, tmp_path):
    evening = Evening(server, path=(save := tmp_path / "case.jsonl"))
    evening.find(PRIZE_BOOK)
    leaks = [{"kind": "fact", "name": "", "text": CASE["why"]["text"]}]
    evening.say("I think", roll=line(), record=leaks)
    evening.say("Is it the balls?", roll=line("aside", "Find out."))
    assert CASE["why"]["text"] in server.sent
    seen = [evening.say("/context")]
    evening.say("I go", "/retell", "/ask Who did it?", roll=line("shenk", "shed"))
    evening.say("/case", "/sheet", "/people", "/tags", "/recap", "/fact", "/oracle twist")
    seen += [one.text for one in server.requests if not one.is_author]
    seen += [*map(str, evening.play.events), json.dumps(evening.play.decision.describe())]
    evening.play.log.close()
    seen += [shenk("export", save, "--format", f, "--mechanics").stdout for f in FORMATS]
    seen += [shenk("show", save).stdout, shenk("show", save, "--json").stdout]
    assert all(seen)
    assert_keeps_back(evening, "\n".join(seen))


FORMATS = ("md", "html", "lonelog", "json")


def test_no_answer_retelling_or_undo_changes_the_truth(evening):
    truth = deepcopy(evening.truth)
    evening.answers["case"] = spoiled(["culprit"], "Tobias Finch")
    evening.find(PRIZE_BOOK, WARM_BALLS, REPORTS)
    ids = [fact.id for fact in evening.play.world.all(Fact) if fact.aspect in cases.QUESTIONS]
    rewrites = [{"kind": "fact", "name": id, "text": f"It was aliens, number {id}."} for id in ids]
    evening.say("I wonder", "/retell", "/veto", roll=line(), record=rewrites)
    assert evening.truth == truth
    evening.say("/undo", "/undo", "/undo", "/undo", "/redo", "/rewind 1")
    assert evening.truth == truth


def test_the_x_card_takes_back_a_reply_and_leaves_the_case(evening):
    truth = deepcopy(evening.truth)
    evening.say("I wait", roll=line(happens="A wasp crawls into the urn."))
    evening.say("/x", roll=line(happens="The fans turn."))
    evening.say("I wait again", roll=line(clues=[PRIZE_BOOK]))
    assert (len(evening.case.found), evening.truth) == (1, truth)
    assert Play(log=evening.play.log).state == evening.play.state


def test_a_wrong_accusation_costs_time_and_a_grudge_and_clears_them(evening):
    shown = evening.accuse("Tobias")
    assert ("You are wrong" in shown, evening.tag("threat"), evening.known) == (True, 4, set())
    assert CASE["suspects"][0]["secret"] in evening.server.sent
    assert "false accusation" in evening.say("/people")
    with pytest.raises(Illegal, match="has been cleared"):
        evening.say("/accuse Tobias")


def test_a_right_accusation_is_never_blocked_and_the_end_shows_the_whole_truth(evening):
    evening.find(CUPBOARD)
    with evening.play.rigging() as world:
        world.get(Tag, "threat").strength = 14
    evening.accuse("Marj")
    assert (evening.play.world.one(Scene).kind, evening.play.key) == ("showdown", "turn")
    for strength in (1, 8):
        aim = {"aim": f"Add to Talked Down-{strength}", "tags": []}
        evening.say("I tell it straight", "7", roll=line(**ROLL | aim))
    shown = evening.say("I put the kettle on, and hold her hand.", played=["2"])
    assert "hold her hand" in evening.server.requests[-2].text.rpartition("The player: ")[2]
    assert "XP 0 → 2" in shown
    assert evening.case.outcome == "won"
    assert all(CASE[truth]["text"] in shown for truth in cases.QUESTIONS)
    assert "the 1 clue that you found, and 18 that you missed" in shown
    evening.say("/ask What happens next?")
    assert f"This was prevented: {CASE['next']['text']}" in evening.server.sent
    listed = evening.say("/case")
    assert f"Found: the hall kitchen. {CASE['who']['clues'][0]['text']}" in listed
    assert f"Missed: the bingo balls. {CASE['who']['clues'][1]['text']}" in listed


def test_when_time_runs_out_on_the_players_own_way_the_foe_finds_them(evening):
    with evening.play.rigging() as world:
        world.get(Tag, "threat").strength = 14
    evening.say("I go", "Marj", roll=line("shenk", "shed"), frame=FOE)
    assert (evening.play.world.one(Scene).kind, evening.case.outcome) == ("showdown", "")


def test_the_gm_notices_an_arc_trigger_and_offers_a_complication(evening):
    shown = evening.say("I joke", "yes", roll=line(arc=["1"], complication="flaw"))
    (des,) = evening.play.world.all(Haunter)
    assert (des.xp, des.urge, evening.calls) == (5, 3, ["author", "narrator"])
    assert MYSTERY["opening"]["monster"]["urges"][0] in shown


@pytest.mark.parametrize("word", ["yes", "no"])
def test_a_yes_or_a_no_that_goes_on_to_say_what_they_do_is_played_too(evening, word):
    evening.say("I climb down", roll=line(complication="flaw"))
    said = f"{word}, and then I grab the table and swear at Col"
    shown = evening.say(said, meaning=word, roll=line(clues=[PRIZE_BOOK]))
    assert (shown.count(said), "XP 0 → 3" in shown, len(evening.case.found)) == (
        1,
        word == "yes",
        1,
    )


def test_a_take_back_goes_past_a_question_and_says_what_it_undid(evening):
    evening.find(PRIZE_BOOK)
    evening.say("Can I undo that?", roll=line("aside", "You can."))
    assert "It was “I look into it”" in evening.say("Then take it back", roll=line("undo"))
    assert evening.case.found == []


def test_the_player_is_warned_when_the_next_cost_could_lose_the_case(evening):
    evening.accuse("Marj")
    roll = line(**ROLL | {"trait": "bond", "aim": "Add to Talked Down-1", "tags": []})
    assert "and lose the case" in evening.say("I plead", "1", "8", "take", roll=roll)


def test_a_question_at_a_menu_is_answered_and_the_menu_stays(evening):
    evening.say("I climb down", roll=line(complication="flaw"))
    assert "Passage" in evening.say("Wait, what does it mean to bite?", meaning="-")
    assert evening.play.key == "accept"


def test_a_line_that_is_passed_whole_to_a_move_is_in_the_story_once(evening):
    said = "I cannot do this any more"
    assert evening.say(said, "yes", roll=line("abandon", said)).count(said) == 1


def test_a_savages_question_gets_evidence_and_not_the_name(evening):
    found = {"happens": "You smell it.", "clues": [{"number": CUPBOARD, "text": "A key was used."}]}
    shown = evening.say("I sniff: who?", "yes", roll=line("sense", "Who is it?"), truth=found)
    assert ("A key was used." in shown, "Urge 0 → 1" in shown, evening.known) == (True, True, set())


def test_a_spell_is_cast_in_prose_and_its_price_is_confirmed(evening):
    with evening.play.rigging() as world:
        des = world.all(Haunter)[0]
        des.archetype, des.abilities = "canny", ["illusion", "fire", "water"]
    fog = line(**ROLL | {"trait": "illusion of water"}, size="major")
    fog["details"]["remark"] = "It can fill the hall, but not the city."
    assert "but not the city" in evening.say("I fog the whole city", roll=fog)
    assert (evening.play.key, evening.play.decision.suggestion) == ("size", "major")
    assert "Illusion of Water d16" in evening.say("")
    evening.say("/undo", "Wait, I take it back", meaning="/cancel")
    assert (evening.play.key, evening.play.world.all(Haunter)[0].urge) == ("turn", 0)


@pytest.mark.parametrize(
    ("on", "tag"), [("Marj", "marj-kowalski/harm"), ("Col", "the scene/scene")]
)
def test_harm_that_the_author_puts_on_somebody_else_never_lands_on_the_player(evening, on, tag):
    cost = {"cost_kind": "harm", "cost_tag": "Scalded", "cost_on": on}
    evening.say("I lift the urn", "2", "3", "take", roll=line(details=cost, **ROLL))
    assert evening.tag(f"{tag}/scalded") == 3


def test_no_stock_row_reaches_the_story_the_state_or_the_model(server, monkeypatch):
    def draw(table, *arguments):
        row = usual(table, *arguments)
        stock.update(cell for cell in row.values() if isinstance(row, StockRow) and " " in cell)
        return row

    usual, stock = Table.draw, set()
    monkeypatch.setattr(Table, "draw", draw)
    evening = Evening(server)
    way = {"action": "I run.", "result": "Des ran the ibis down."}
    giving_in = {"bond": way, "case": way, "stranger": {"name": "Kev Day", "short": "", "role": ""}}
    with evening.play.rigging() as world:
        world.all(Haunter)[0].urge = 13
    evening.say("I joke", "yes", roll=line(complication="flaw"))
    evening.say("", "case", **{"giving-in": giving_in}, frame=FOE | {"threshold": 5})
    aim = {"aim": "Add to Talked Down-1", "complication": "none"}
    assert "Des ran the ibis down." in evening.say("I run", "9", roll=line(**ROLL | aim))
    evening.say("/abandon", "yes", "/shenk")
    seen = "\n".join([*map(str, evening.play.events), *(one.text for one in server.requests)])
    assert len(stock) > 100
    assert [cell for cell in stock if len(cell) > 25 and cell in seen + evening.play.state] == []


@pytest.mark.parametrize("lines", range(4))
def test_the_tables_finish_an_authored_case_from_any_point(server, lines):
    evening = Evening(server, auto_dice=True)
    steps = [
        lambda: evening.find(PRIZE_BOOK),
        lambda: evening.say("I go", roll=line("shenk", "shed"), frame=FOE),
        lambda: evening.accuse("Marj"),
    ]
    for step in steps[:lines]:
        step()
    truth, play = deepcopy(evening.truth), Play(log=evening.play.log, auto_dice=True)
    while not (case := play.world.get(Case, evening.case.id)).outcome:
        play.say("")
        check_invariants(play)
    *rest, plan = truth[0]
    plan = f"This was prevented: {plan}" if case.outcome == "won" else plan
    assert list(cases.known(play.world, case).values()) == [*rest, plan]
    assert case.faced


def test_a_written_case_is_read_by_the_author_and_keeps_its_scenes(server):
    evening = Evening(server, premise="", seed=3, archetype="canny")
    evening.play.until("turn")
    assert (evening.case.key, len(server.requests)) == ("regret-the-error", 1)
    shown = evening.say("I am kind to her", roll=line(clues=[1]))
    assert (evening.known, evening.play.world.one(Scene).outcome) == ({"what"}, "won")
    assert "Rolled" not in shown
    evening.say("I go after the medium", roll=line("shenk", "who"))
    assert (evening.calls, evening.play.world.one(Scene).topic) == (["author", "narrator"], "who")


def invented(schema, random):
    """Any value that a schema allows."""
    words = ["", "", "Marj", "Tobias Finch", "Des", "showdown", "Hot Tea", "It goes on."]
    match schema:
        case {"enum": options}:
            return options[0] if random.random() < 0.4 else random.choice(options)
        case {"type": "object", "properties": parts}:
            return {key: invented(part, random) for key, part in parts.items()}
        case {"type": "array"}:
            count = random.choice([0, 0, 1, 2]) if schema.get("maxItems", 1) else 0
            return [invented(schema["items"], random) for _ in range(count)]
        case {"type": "integer"}:
            return random.randint(schema.get("minimum", 0), schema.get("maximum", 22))
        case {"type": "boolean"}:
            return random.random() < 0.5
    return random.choice(words)


@pytest.mark.parametrize("seed", sampled(range(12), default=[0, 1]))
def test_an_author_that_answers_at_random_breaks_no_rule_and_changes_no_truth(seed):
    def hear(prompt):
        if isinstance(decision := play.decision, Passage):
            return drafted(decision)
        answer = invented(reply_schema(decision)["properties"]["answer"], random)
        return json.dumps({"answer": MYSTERY.get(decision.key, answer)})

    random, truths = Random(seed), {}
    with echoing(hear):
        seating = Seating(gm="model", model="echo", cap=0)
        play = Play(seed, game="haunters", gm=seating, auto_dice=True, quick=False)
        play.say(MYSTERY["premise"])
        for _ in range(150):
            with suppress(Illegal):
                play.say("I try something" if play.key == "turn" else GOING_ON.get(play.key, ""))
            check_invariants(play)
            for plot in play.world.all(Plot):
                assert truths.setdefault(plot.id, deepcopy(plot)) == plot
    assert play.world.one(Spotlight).scene > 2
    assert Play(log=play.log).state == play.state
