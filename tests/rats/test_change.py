import pytest

from kit import Play, dice, ready
from shenk import Illegal, Present
from shenk_rats.state import Hatred


def sheet(rat):
    return rat.pools, rat.hatreds, rat.wrath, rat.loves, rat.trade


def rolled(faces, **options):
    play = ready(**options)
    play.say("/change", "2020, open a window")
    play.until(f"{play.rat.id}-hate")
    play.say(faces)
    return play


@pytest.mark.parametrize("seed", range(8))
def test_the_first_time_is_one_answer_with_no_price_roll_or_change_to_any_sheet(seed):
    play = Play(seed)
    before, challenge = [sheet(rat) for rat in play.rats], play.challenge
    shown = play.say("/change", "")
    assert play.key == "turn"
    assert ([sheet(rat) for rat in play.rats], play.challenge) == (before, challenge)
    assert "was" in shown
    with pytest.raises(Illegal, match="costs 7 Wrath"):
        play.say("/change")


def test_the_books_example_love_4_and_three_rats_cost_7_wrath():
    play = ready({"love": 4, "wrath": 6}, players=3, solo="off")
    with pytest.raises(Illegal, match=r"7 Wrath \(Love 4 \+ 3 Rats\)"):
        play.say("/change")
    play.rig(wrath=7).say("/change", "2020, open a window", dice(5, 2))
    assert play.rat.wrath == 0  # paid though nothing Succeeded


def test_only_living_rats_count_toward_the_price():
    play = ready({"wrath": 6})
    play.rig(play.rats[1].id, fate="hate")
    play.say("/change", "2020, open a window", dice(5, 2))
    assert play.rat.wrath == 0


@pytest.mark.parametrize("first_time", [True, False])
def test_age_limits_every_change(first_time):
    play = ready({"born": 1990, "changed": not first_time})
    play.say("/change")
    for year in (1989, 2027):
        with pytest.raises(Illegal, match="1990 to 2026"):
            play.say(f"{year}, open a window")
    play.say("1990, open a window")
    assert play.world.all(Present)[0].year == 1990


def test_an_older_rats_change_opens_the_way():
    play = Play(players=2, solo="off")
    old, young = play.rats
    play.rig(old.id, born=1950).rig(young.id, born=2000)
    play.say("/change", "1960, open a window")
    play.until("turn")
    play.say(f"/as {young.short}", "/change")
    with pytest.raises(Illegal, match="1960 to 2026"):
        play.say("1959, shut it")
    play.say("1960, shut it")
    assert play.world.all(Present)[1].by == young.id


@pytest.mark.parametrize(
    ("typed", "year", "act"),
    [
        ("2009, outbid him", 2009, "outbid him"),
        ("In 2009 steal 500 pounds", 2009, "steal 500 pounds"),
        ("steal 500 pounds in 2009", 2009, "steal 500 pounds"),
        ("I go back to 2009 and outbid him.", 2009, "outbid him"),
        ("10 years ago, outbid him", 2016, "outbid him"),
    ],
)
def test_the_year_is_found_however_it_is_put(typed, year, act):
    play = Play()
    play.say("/change", typed)
    present = play.world.all(Present)[0]
    assert (present.year, present.act) == (year, act)


@pytest.mark.parametrize("face", range(1, 13))
def test_the_change_chart(face):
    play = rolled(f"{face} 2 2 2 2")
    if play.key == "price":
        play.say("ability" if face in (1, 12) else "loss")
    assert play.rat.love == (3 if 5 <= face <= 8 else 4)
    assert play.rat.pools["ability"] == (11 if face in (1, 12) else 10)
    assert (play.key == "claims") == (face >= 7)


def test_letting_go_cancels_all_the_loss_and_keeps_the_points():
    play = rolled("5 6 7 8 12")
    hatred = play.rat.hatreds[2]
    play.say("let go", "3", "I forgive it.", "love")
    assert (play.rat.love, play.rat.hate, play.rat.released) == (5, 4, [hatred])


def test_letting_go_needs_a_loss_and_points_never_raise_hate_or_wrath():
    assert list(rolled("1 2 3 4 12").decision.options) == ["love", "ability", "profession", "split"]


def test_love_stops_at_zero_and_a_point_brings_it_back():
    play = rolled("5 6 5 6 1", rat={"love": 2})
    play.say("love")
    play.until("turn")
    assert (play.rat.love, play.rat.fate) == (1, "")


def test_points_can_be_split_and_rename_what_they_raise():
    play = rolled("1 1 1 2 2")
    play.say("split")
    with pytest.raises(Illegal):
        play.say("l1 p1")  # not banked
    play.say("l1 a1 p1", "my garden", "judge")
    rat = play.rat
    assert rat.pools == {"love": 5, "ability": 11, "profession": 11}
    assert (rat.loves, rat.trade) == (f"{rat.short}'s garden", "judge")


def test_a_change_takes_three_answers():
    play = ready(auto_dice=True, seed=2)
    play.say("/change")
    asked = []
    while play.key != "turn":
        asked.append(play.key)
        play.say("")
    assert asked == ["intent", "price", "claims"]


def test_there_is_one_claim_for_each_succeed():
    play = rolled("9 9 2 2 2")
    with pytest.raises(Illegal, match="up to 2 lines"):
        play.say("one; two; three")


def test_the_gm_rolls_twice_the_hate_that_set_out_for_free():
    play = rolled("5 2 2 2 2")
    before = play.challenge
    play.say("let go", "", "")
    assert play.decision.pool.count == 10
    play.say(dice(10, 5))
    assert play.challenge == before


def test_the_gm_may_add_challenge_points_at_their_risk():
    play = rolled(dice(5, 2), gm="human")
    play.until("gm-dice")
    before = play.challenge
    play.say("2", "7 8", dice(10, 2))
    assert (play.challenge, play.decision.most) == (before - 2, 2)


def test_by_option_the_gms_dice_come_from_the_pool():
    play = rolled(dice(5, 2), change_dice_from_pool="on")
    before = play.challenge
    play.say(dice(10, 5))
    assert play.challenge == before - 10


def test_the_risk_is_shown_before_the_roll():
    assert "risk to your last point of Love is 3.5%" in ready().say("/change")


def test_love_left_at_zero_after_the_points_ends_the_rat():
    play = rolled("5 1 2 2 2", rat={"love": 1})
    play.say("ability")
    play.until("fate", "turn")
    assert (play.key, play.rat.love) == ("fate", 0)


@pytest.mark.parametrize("name", ["...", "my " + "x" * 150])
def test_any_name_that_is_taken_can_be_played_with(name):
    play = rolled("1 1 2 2 2")
    play.say("split", "l1 p1", name, name)
    play.until()
    assert play.rat.fate


def test_a_typed_first_time_replaces_the_wrong_and_is_kept_in_the_players_words():
    play = Play()
    foe = play.world.get(Hatred, play.rat.hatreds[0])
    play.say("/change", f"Back in the summer of '98 I get {foe.short} out of my life")
    assert play.decision.suggestion == f"I went back to get {foe.short} out of my life."
    play.say("")
    play.campaign.answer([play.fact(foe.id, "reason").id])
    play.until("turn")
    assert play.world.all(Present)[0].year == 1998
    assert f"{foe.reason} [erased" in play.say("/sheet")


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("ten years ago, tear up the contract", 2016),
        ("9 November 2008: tear up the contract", 2008),
        ("I go back to August 2013 and tear up the contract", 2013),
        ("on March 3rd, 2011, tear up the contract", 2011),
    ],
)
def test_the_tables_read_a_date_as_people_write_it(text, year):
    play = Play(auto_dice=True)
    play.say("/change", text)
    (present,) = play.world.all(Present)
    assert (present.year, present.act) == (year, "tear up the contract")


def test_a_year_bc_is_not_taken_for_one_ad():
    play = Play()
    with pytest.raises(Illegal, match="10 BC is out of reach"):
        play.say("/change", "10 BC, burn the letter")
