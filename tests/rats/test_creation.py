import pytest

from kit import Play, slow
from shenk import Illegal, ShenkError
from shenk_rats.content import SETTINGS
from shenk_rats.rules import web
from shenk_rats.state import Hatred, Link, Rat, Setting


def guided(**options):
    play = Play(quick=False, **options)
    play.say("build")
    return play


def assert_legal_web(play):
    for hatred in play.world.all(Hatred):
        owners = [play.world.get(Hatred, id).rat for id in web.neighbours(play.world, hatred.id)]
        assert len(owners) >= 2
        assert set(owners) - {hatred.rat} or len(play.rats) == 1
    assert all(web.description(play.world, link).text for link in play.world.all(Link))


def test_a_scene_comes_two_answers_after_choosing_the_game():
    play = Play(quick=False)
    play.say("", "")
    assert play.key == "turn"
    assert len(play.scene.hatreds) >= 2


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("hate", [3, 5, 10])
def test_a_quick_start_is_legal_in_every_setting(setting, hate):
    play = Play(hate, setting=setting, hate=hate)
    assert [rat.hate for rat in play.rats] == [hate, 3, 3]
    for rat in play.rats:
        assert 5 * rat.love + 2 * rat.pools["ability"] + rat.pools["profession"] == 10 * rat.hate
        assert rat.love >= 0.8 * rat.hate
        assert rat.wrath == 0
    assert play.challenge == 5 * (hate + 6)
    assert_legal_web(play)
    counts = [len(web.links_of(play.world, h.id)) for h in play.world.all(Hatred)]
    assert max(counts) - min(counts) <= 2


@pytest.mark.parametrize(("players", "hate"), [(1, 3), (6, 8), slow(6, 30)])
def test_the_smallest_and_largest_groups_get_a_web(players, hate):
    play = Play(players=players, hate=hate, solo="off")
    assert len({hatred.name for hatred in play.world.all(Hatred)}) == players * hate
    assert_legal_web(play)


def test_everything_can_be_typed():
    play = guided(hate=3)
    play.say("own", "A drowned city", "340", "", "1", "Ysolde Ré", "31")
    play.say("my father", "", "He sold the boat", "He is harbourmaster")
    play.say("Tide Guild", "group", "They took the rest", "", "{weather}", "idea", "", "", "done")
    play.say("my sister", "", "diver", "l3 a5 p5", "", "")
    rat, father = play.rat, play.world.get(Hatred, play.rat.hatreds[0])
    assert (rat.name, rat.born, rat.trade) == ("Ysolde Ré", 309, "diver")
    assert (rat.loves, rat.love_kind) == ("Ysolde's sister", "person")
    assert (father.name, father.kind, father.reason) == (
        "Ysolde's father",
        "person",
        "He sold the boat.",
    )
    assert play.world.one(Setting).name == "A drowned city"
    assert "{weather}" in play.say("/web")
    assert "your father" in play.say("/recap")


def test_enter_alone_builds_a_rat():
    play = guided()
    play.until("turn")
    assert play.rat.hate == 5
    assert_legal_web(play)


def test_hatreds_run_from_five_to_ten_with_no_repeats():
    play = guided()
    play.until("hatred")
    first = play.decision.suggestion
    for count in range(10):
        assert ("done" in play.decision.verbs) == (count >= 5)
        play.say(f"thing {count}" if count else "")
        play.until("hatred", "love")
        if count == 0:
            with pytest.raises(Illegal, match="already"):
                play.say(first.upper())
    assert play.key == "love"


def test_point_buy():
    play = guided()
    play.until("traits")
    for spend, message in [("l4 a10 p11", "comes to 51"), ("l4", "comes to 20"), ("a25", "Love")]:
        with pytest.raises(Illegal, match=message):
            play.say(spend)
    assert "fragile" in play.say("l3 a10 p15")
    assert "fragile" not in play.say("/undo", "l4 a10 p10")


def test_links_can_be_added_reworded_and_cut_but_only_within_the_rules():
    play = guided()
    play.until("web")
    count = len(play.world.all(Link))
    play.say("add", "1", "1", "old school friends")
    assert len(play.world.all(Link)) == count + 1
    play.say("reword", "1", "they are cousins")
    assert "they are cousins" in play.say("/web")
    with pytest.raises(Illegal, match="No link can be spared"):
        for _ in range(count):
            play.say("cut")
            play.until("web")
    assert len(play.world.all(Link)) < count
    assert_legal_web(play)


@pytest.mark.parametrize("solo", ["on", "off"])
def test_a_new_rat_joins_the_web_and_adds_challenge_points(solo):
    play = Play(solo=solo)
    before = play.challenge
    play.say("/join", "quick")
    assert play.challenge == before + 25
    assert_legal_web(play)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hate": 2}, "from 3 to 30"),
        ({"solo": "perhaps"}, "on or off"),
        ({"setting": "mars"}, "moon"),
        ({"hat": 3}, "no option"),
    ],
)
def test_a_bad_option_says_what_is_allowed(options, message):
    with pytest.raises(ShenkError, match=message):
        Play(**options)


def test_with_several_players_each_hatred_is_linked_to_another_players():
    world = Play(players=3).world
    players = {rat.id for rat in world.all(Rat) if not rat.rival}
    for hatred in (one for one in world.all(Hatred) if one.rat in players):
        owners = {world.get(Hatred, id).rat for id in web.neighbours(world, hatred.id)}
        assert owners & players - {hatred.rat}
