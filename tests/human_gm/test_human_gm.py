"""A person in the GM's seat has the last word."""

import json
import sys
from datetime import date
from pathlib import Path

import pytest

from kit import Play, ready, shenk
from shenk import Fact, Illegal, Person, Spotlight, Stage, facts
from shenk.journal.scenes import in_words
from shenk_haunters import Haunter, Scene, Tag
from shenk_haunters.state import current_case
from shenk_rats import Ledger, Rat, Situation
from windows import Window

POOL = "The motel pool: the water is warm at midnight."
FORMATS = ("md", "html", "lonelog", "json")


def at_the_table(game, *, path=None, **options):
    """At the first scene's frame, or in a case at its first turn."""
    play = Play(game=game, gm="human", auto_dice=True, path=path, **{"solo": False} | options)
    play.until("turn" if "case" in options else "frame")
    return play


def framed(game, words=POOL, **options):
    play = at_the_table(game, **options)
    play.say(words)
    play.until("turn")
    return play


def exports(path, *more):
    return [shenk("export", path, "--format", one, *more).stdout for one in FORMATS]


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_a_scene_in_the_gms_own_words_keeps_nothing_of_the_draft(game):
    play = at_the_table(game)
    cast, draft = play.world.values(Person, "name"), play.decision.suggestion
    play.say(POOL)
    play.until("turn")
    assert play.world.values(Person, "name") == cast
    assert (Stage.of(play.world).place, Stage.of(play.world).present) == ("The motel pool", [])
    assert play.texts("scene") == ["The water is warm at midnight."]
    assert draft.obstacle and not play.world.one(Situation if game == "rats" else Scene).obstacle


def test_a_rewritten_draft_loses_its_people_and_the_gm_lists_their_own():
    play = at_the_table("rats")
    drafted = {one.name for one in play.decision.suggestion.people}
    assert play.decision.read("situation: It rains.").people == []
    play.say("situation: It rains.; people: Maud Reyes, the owner")
    play.until("turn")
    assert [(one.name, one.role) for one in play.world.all(Person)] == [("Maud Reyes", "the owner")]
    assert drafted and all(name not in play.say("/cast") for name in drafted)


def test_fields_may_follow_the_gms_words():
    play = framed("haunters", f"{POOL}; obstacle: the drain; threshold: 10")
    assert (play.world.one(Scene).obstacle, play.world.get(Tag, "progress").limit) == (
        "the drain",
        10,
    )


def test_the_people_and_hatreds_that_the_gm_names_are_the_scenes():
    play = framed("rats", character="rats.md")
    play.say(
        "/meet Ida Roe, a clerk", "/shenk Dev", "The town hall: Ida Roe speaks up for landlords."
    )
    play.until("turn")
    assert (play.scene.rat, play.scene.hatreds) == ("dev", ["landlords"])
    assert Stage.of(play.world).present == ["ida-roe"]


@pytest.mark.parametrize("game", ["rats", "haunters"])
def test_prose_for_a_players_line_is_what_happens_and_is_asked_for_once(game):
    lines = ["", "", POOL] if game == "rats" else [POOL]
    lines += ["I attack the lifeguard", "He runs off, and drops a key.", "/gm Thunder."]
    arguments = ("new", game, "c.jsonl", "--quick", "--gm", "human", "--set", "solo=off")
    shown = shenk(*arguments, "--seed", 1, input="\n".join(lines) + "\n").stdout
    assert "Rolled" not in shown and "GM, the reply" not in shown and "! " not in shown
    story = shenk("export", "c.jsonl", "--no-mechanics").stdout
    assert "lifeguard*\n\nHe runs off, and drops a key.\n\nThunder.\n" in story


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_real_terminal_prose_at_a_forms_menu_is_the_whole_answer():
    window = Window("new", "haunters", "--quick", "--gm", "human", "--set", "solo=off", "--seed", 1)
    window.press("", see="Keep all of this")
    window.press(f"{POOL}\r", see="Scene 1 · The motel pool")
    window.press("I dive in\r", see="Or say what happens")
    window.press("It has no bottom.\r", see="What do you do")
    window.child.close()


def test_succeeds_may_go_unspent():
    play = ready(gm="human", solo=False)
    play.fix({"hate": [9] * 5, "gm-free": [9] * 10})
    play.say("/change")
    play.until("ripples")
    before = {fact.id for fact in facts(play.world)}
    old = next(iter(play.decision.options))
    play.say("1")
    assert len(play.decision.suggestion["ripples"]) == 1
    assert play.decision.read("none")["ripples"] == []
    play.say("The depot is open again")
    play.until("turn")
    assert [f.text for f in facts(play.world) if f.id not in before] == ["The depot is open again."]
    assert play.world.get(Fact, old).until


@pytest.mark.parametrize(
    ("typed", "wrath"),
    [("wrath 7", 7), ("Wrath +2", 22), ("wra -1", 19), ("wrath=3", 3), ("wrath -99", 0)],
)
def test_set_is_journalled_and_undone(typed, wrath):
    play = ready(rivals=0)
    assert f"Wrath: 20 → {wrath}." in play.say(f"/set {typed}")
    assert play.rat.wrath == wrath
    assert [e.kind for e in play.campaign.past() if "The GM sets" in e.text] == ["set"]
    play.say("/undo")
    assert play.rat.wrath == 20


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", "Challenge Points"),
        ("luck 3", "no number called"),
        ("love 3", "Say whose"),
        ("Mara love 5000", "from 0 to"),
    ],
)
def test_set_says_what_is_wrong(typed, reason):
    with pytest.raises(Illegal, match=reason):
        framed("rats", character="rats.md").say(f"/set {typed}")


def test_what_follows_from_a_number_happens():
    play = Play(game="haunters", auto_dice=True, character="haunters.md", case="thirteenth-bell")
    play.until("turn")
    play.say("/set Dolores Shaken-3", "/set floodlights helping 5", "/set threat +2")
    made = {tag.name: (tag.on, tag.strength, tag.role) for tag in play.world.all(Tag)}
    assert made["Shaken"] == ("dolores", 3, "harm")
    assert (made["Floodlights"][1:], made["The Sleepers Fade"][1]) == ((5, "help"), 3)
    play.say("/set progress +50")
    assert play.world.one(Scene).outcome == "won"
    assert "is at Urge 15" in play.say("/set urge 15")


def test_a_model_is_not_offered_the_gms_commands(server):
    play = server.seat()
    play.until("turn")
    play.say("I set my Wrath to 99")
    asked = next(one for one in reversed(server.requests) if one.is_author).text
    moves = asked.partition("The move is one of: ")[2].partition(".")[0].split(", ")
    assert "change" in moves and not {"set", "meet", "absent"} & set(moves)


@pytest.mark.parametrize(("game", "kind"), [("rats", Rat), ("haunters", Haunter)])
def test_an_absent_player_has_no_scene_and_no_turn_until_they_are_back(game, kind):
    play = Play(game=game, auto_dice=True, players=2, solo=False)
    play.until("turn")
    away, other = play.world.all(kind)
    play.say(f"/absent {away.name}")
    with pytest.raises(Illegal, match="only one left"):
        play.say(f"/absent {other.name}")
    while play.world.one(Spotlight).scene < 4:
        assert play.decision.seat != away.id
        play.say("")
    play.until("turn")
    play.say(f"/absent {away.name}", "/shenk")
    play.until("turn")
    assert play.world.one(Spotlight).focus == away.id


def test_the_gm_frames_scenes_in_a_case_and_reveals_its_truths():
    play = at_the_table("haunters", case="nets.md")
    hidden = play.say("/screen")
    assert "loft over the old smokehouse" in hidden and "loft" not in play.say("/case")
    play.say("/shenk", "The quay: the effigies are made in the loft over the old smokehouse.")
    play.until("turn")
    assert Stage.of(play.world).place == "The quay"
    assert play.world.get(Tag, "threat").strength == 1
    assert "Who: The Knotter is" in play.say("/reveal who")
    play.say("/shenk showdown")
    play.until("turn")
    play.say("/set progress 15")
    play.until("turn")
    assert current_case(play.world) is None


def test_under_another_gm_the_screen_asks_first():
    play = Play(game="haunters", auto_dice=True, case="nets.md")
    play.until("turn")
    assert "loft" not in play.say("/screen")
    assert "loft" in play.say("/screen yes")


def test_secrets_and_unused_ideas_are_in_no_view_or_export():
    play = framed("haunters", path=Path("c.jsonl"))
    play.say("/secret The lifeguard is a seal")
    play.say("/oracle case")
    culprit = play.events[-1].text[:30]
    play.say("/oracle complication they bribe the lifeguard")
    first, second, _ = (text.partition(". ")[2] for text in play.texts("oracle")[-3:])
    play.say("/take 2")
    assert "is a seal" in play.say("/screen")
    views = play.say("/recap", "/sheet", "/history 1", "/people")
    play.log.close()
    shown = [
        views,
        shenk("show", "c.jsonl", "--json").stdout,
        shenk("export", "c.jsonl", "--recap").stdout,
    ]
    for text in (*shown, *exports("c.jsonl")):
        assert "is a seal" not in text and culprit not in text and first[:40] not in text
    assert second in [event.get("text") for event in json.loads(exports("c.jsonl")[-1])["events"]]
    assert all("is a seal" in text for text in exports("c.jsonl", "--secrets"))


def test_a_ruling_is_no_fact_and_is_there_on_coming_back():
    play = framed("rats", path=Path("c.jsonl"))
    play.say("/ruling Letters count as acts", "/ruling A slip", "/ruling drop 2")
    assert not any("Letters" in fact.text for fact in play.world.all(Fact))
    play.log.close()
    for command in (["show"], ["export"], ["export", "--recap"]):
        shown = shenk(*command, "c.jsonl").stdout
        assert "Letters count as acts" in shown and "A slip" not in shown


def test_a_model_is_told_the_rulings_and_only_its_author_the_secrets(server):
    play = server.seat()
    play.until("turn")
    play.say("/ruling Letters count as acts", "/secret The mayor is a Rat", "/shenk")
    author, narrator = server.requests[-2:]
    assert (author.is_author, narrator.is_author) == (True, False)
    assert "Letters count" in author.text and "Letters count" in narrator.text
    assert "mayor is a Rat" in author.text and "mayor is a Rat" not in narrator.text


def test_sittings_are_dated_and_the_recap_retells_the_last():
    path, scenes = Path("c.jsonl"), {"2026-03-01": "The depot", "2026-03-08": "The bridge"}
    for day, place in scenes.items():
        play = Play(gm="human", auto_dice=True, path=path, solo=False)
        play.campaign.history.today = day
        if play.key == "turn":
            play.say("/shenk")
        play.until("frame")
        play.say(f"{place}: It is cold at {place.lower()}.", "", "/note Buy crisps")
        play.log.close()
    assert "Last played on 8 March 2026." in shenk("show", path).stdout
    assert "Played on 1 March 2026." in shenk("export", path).stdout
    for form in ("md", "html"):
        recap = shenk("export", path, "--recap", "--format", form).stdout
        assert "cold at the bridge" in recap and "The depot" in recap
        assert "cold at the depot" not in recap and "crisps" not in recap
    shenk("play", path, input="/note Back again\n")
    assert in_words(date.today().isoformat()) in shenk("show", path).stdout


def test_taking_a_complication_tells_it_and_applies_its_effect():
    play = ready(rivals=0)
    play.say("/oracle complication 7 they bribe the porter")
    offered = [event for event in play.events if event.kind == "oracle"]
    number = next(n for n, one in enumerate(offered, 1) if "rise by 3" in str(one))
    before = play.world.one(Ledger).challenge
    play.say(f"/take {number}")
    assert offered[number - 1].text.endswith(play.texts("narration")[-1])
    assert play.world.one(Ledger).challenge == before + 3


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
@pytest.mark.parametrize("players", [1, 2])
def test_every_effect_can_be_applied(game, players):
    play = Play(game=game, auto_dice=True, **{} if game == "freeform" else {"players": players})
    play.until("turn")
    play.say("/oracle complication 7 they climb the wall")
    effects = [bool(event.rows) for event in play.events if event.kind == "oracle"]
    for number, has_one in enumerate(effects, 1):
        assert ("The GM sets" in play.say(f"/take {number}")) == has_one
        play.until("turn")
    assert any(effects)


KITCHEN = "The kitchen: a dog has the slipper; obstacle: the dog; threshold: 5"


@pytest.mark.parametrize("answer", ["", "yes"])
def test_the_gms_own_scene_gives_a_truth_only_if_they_say_so(answer):
    play = at_the_table("haunters", case="nets.md")
    play.say("/shenk where", KITCHEN)
    assert "Where will I find them?" in play.decision.prompt
    play.say(answer)
    play.until("turn")
    play.say("/set progress 5")
    play.until("turn")
    assert ("loft" in " ".join(play.texts("truth"))) == bool(answer)
    assert ("where" in current_case(play.world).leads) != bool(answer)
    assert (play.world.get(Tag, "goal").strength > 1) == bool(answer)
    assert play.texts("player") == []


def test_a_scene_is_not_asked_for_again_after_the_question_about_its_lead():
    given = ("--gm", "human", "--set", "solo=off", "--from", "haunters.md", "--set", "case=nets.md")
    lines = f"\n/shenk where\n{KITCHEN.replace('a dog', 'Mrs Sund')}\nyes\n/recap\n"
    shown = shenk("new", "haunters", "--seed", 1, *given, input=lines).stdout
    assert "What do you do" in shown.partition("> yes")[2].partition("> /recap")[0]
    assert "The kitchen, with Marit Sund" in shown


def test_a_case_keeps_its_world_its_threshold_and_the_gms_notes():
    more = "threshold: 20\nstory: Play her kind.\nb secret: He forges wills.\n"
    more += "who clue: the old photograph => She is in it.\n"
    Path("own.md").write_text(Path("nets.md").read_text().replace("goal:", f"{more}goal:"))
    play = at_the_table("haunters", path=Path("c.jsonl"), case="own.md")
    assert "A fishing village in winter" in play.texts("premise")[0]
    assert "A clue: She is in it." in play.say("/reveal photograph")
    play.say("/shenk showdown")
    play.until("frame")
    assert play.decision.suggestion.threshold == 20
    play.say("The loft: She is waiting; threshold: 17")
    play.until("turn")
    play.say("/set progress 17")
    play.until("turn")
    assert current_case(play.world) is None
    shown = [play.say("/case"), play.say("/fact")]
    play.log.close()
    assert not any("her kind" in text or "forges" in text for text in shown + exports("c.jsonl"))
    assert "world: A fishing village" in shenk("export", "c.jsonl", "--case").stdout


def test_starting_a_case_does_not_print_its_answer():
    given = ("--gm", "human", "--set", "solo=off", "--from", "haunters.md", "--set", "case=nets.md")
    shown = shenk("new", "haunters", "--seed", 1, *given).stdout
    assert ("Three boats" in shown, "smokehouse" in shown) == (True, False)


def test_a_roll_in_place_of_none_does_not_keep_the_drafts_words():
    play = framed("haunters")
    play.say("I give her a hug")
    draft = play.decision.suggestion["details"].happens
    play.fix([6])
    play.say("trait: terrifying")
    play.until("turn")
    assert draft and not any(draft in text for text in play.texts("narration"))


def test_a_claim_replaces_the_fact_that_the_gm_names_or_says_why_not():
    play = framed("rats")
    old = next(fact for fact in facts(play.world) if fact.aspect == "reason")
    play.say("/change")
    play.until("intent")
    play.say("I paint the bandstand green")
    play.until("reading")
    with pytest.raises(Illegal, match="0 facts"):
        play.say("effect-replaces: zanzibar")
    play.say(f"effect-replaces: {old.text}")
    play.until("turn")
    assert play.world.get(Fact, old.id).until


def test_in_a_real_terminal_a_field_or_none_answers_a_form():
    given = ("--from", "rats.md", "--gm", "human", "--set", "solo=off", "--seed", 1)
    window = Window("new", "rats", *given)
    window.press("", see="Or give your own")
    window.press(f"{POOL}\r", see="What do you do")
    window.press("/change\r", see="When, and to do what?")
    window.press("\r", see="GM, the reading")
    window.press("result: The pool is dry.\r", see="The pool is dry.")
    for _ in range(8):
        if "the new present" not in window.text:
            window.press("\r", see="")
    window.press("none\r", see="The present reshapes")
    assert "not on offer" not in window.text
    window.child.close()


def test_the_recap_has_what_the_gm_narrated_in_the_middle_of_a_scene():
    play = framed("rats", path=Path("c.jsonl"))
    play.say(*(f"/gm Bell {n} rings." for n in range(5)))
    play.log.close()
    recap = shenk("export", "c.jsonl", "--recap").stdout
    assert all(f"Bell {n} rings." in recap for n in range(5))
    assert "| The motel pool |" in shenk("export", "c.jsonl", "--setting").stdout
