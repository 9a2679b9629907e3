"""Cases, settings, Archetypes and sheets, as files."""

import re
from pathlib import Path
from random import Random

import pytest

from kit import Play, sampled, shenk
from shenk import Fact, Illegal, Spotlight, World, games
from shenk.core.state import diff
from shenk.plugins.options import load_file
from shenk.testing import assert_conforms
from shenk_haunters import Case, Haunter, Tag
from shenk_haunters.content import CASES
from shenk_haunters.state import current_case
from shenk_rats import Hatred, Rat
from shenk_rats.state import Link, Setting

FILES = {
    "nets.md": ("haunters", "case"),
    "revenant.md": ("haunters", "archetypes"),
    "haunters.md": ("haunters", "character"),
    "silver.md": ("rats", "setting"),
    "rats.md": ("rats", "character"),
}
SAVED_AS = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "bold labels": lambda text: re.sub(r"(?m)^([a-z][\w ]{0,14}):", r"**\1:**", text).encode(),
    "capitals": lambda text: re.sub(
        r"(?m)^[a-z][\w ]{0,14}:", lambda m: m[0].title(), text
    ).encode(),
    "bullets": lambda text: re.sub(r"(?m)^([a-z][\w ]{0,14}:)", r"- \1", text).encode(),
    "blank lines": lambda text: re.sub(r"(?m)^([a-z][\w ]{0,14}:)", r"\n\1", text).encode(),
    "unindented": lambda text: text.replace("\n  ", "\n").encode(),
    "from a chat": lambda text: f"Here it is:\n\n```markdown\n{text}```\n".encode(),
    "tight headings": lambda text: re.sub(r"(?m)^(#+) ", r"\1", text).encode(),
}


def loaded(name):
    game, kind = FILES[name]
    load_file(world := World({}), games()[game].file_kind(kind), name)
    return diff(world)


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new, 1), "utf-8")
    return text[: text.index(old)].count("\n") + 1


def through_the_case(play):
    shown = play.until("turn")
    while current_case(play.world):
        shown += play.say("")
    return shown


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(how):
    for name in FILES:
        clean = loaded(name)
        Path(name).write_bytes(SAVED_AS[how](Path(name).read_text("utf-8")))
        assert loaded(name) == clean, name


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("nets.md", "weakness:", "weekness:", "Did you mean weakness?"),
        ("nets.md", "foe: c", "foe: d", "foe is a, b or c"),
        ("nets.md", "is {C}.", "is {D}.", "{D} stands for nobody"),
        ("nets.md", "mask: the", "foe: the", "foe is given twice"),
        ("nets.md", "threshold: 10", "threshold: hard", "whole number from 5 to 25"),
        ("nets.md", "kind: creature", "kind: monster", "person, creature or thing"),
        ("nets.md", "harm: Wounded", "mercy: I forgive her", "I do this. => This"),
        ("nets.md", "harm: Wounded", "tag: Darkness", "as in Darkness 5"),
        ("nets.md", "goal: Loose", f"goal: {'x' * 80}", "characters, of 80"),
        ("revenant.md", "deadly,", "deathly,", "and not “deathly”"),
        ("revenant.md", "d16 d8", "d7 d8", "The dice of Haunters"),
        ("haunters.md", "unseen d10", "all-knowing d10", "a Trait of the Savage"),
        ("haunters.md", "origin: flesh", "origin: undead", "flesh, former or other"),
        ("silver.md", "year: 1881", "year: soon", "whole number"),
        ("silver.md", "## guards", "## gaurds", "a setting's tables are"),
        ("silver.md", "{rat}'s brother", "{hero}'s brother", "nothing fills {hero}"),
        ("silver.md", "| person |", "| man |", "kind is person"),
        ("rats.md", "- landlords +", "- bankers +", "nobody hates bankers"),
        ("rats.md", "love 4, ", "", "give all three"),
    ],
)
def test_a_fault_is_told_by_its_line_and_cause_and_starts_nothing(name, old, new, cause):
    line, (game, kind) = edit(name, old, new), FILES[name]
    result = shenk("new", game, "c.jsonl", "--quick", "--set", f"{kind}={name}")
    assert (result.returncode, Path("c.jsonl").exists()) == (1, False)
    assert f"{name}, line {line}: " in result.stderr and cause in result.stderr


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no heading"),
        (b"PK\x03\x04", "not plain text"),
        (b"# A\n" * 200_000, "over the limit"),
        (b"# A\n", "needs a line “a: …”"),
    ],
    ids=range(4),
)
def test_what_is_no_case_is_refused(data, cause):
    Path("x.md").write_bytes(data)
    assert cause in shenk("case", "check", "x.md").stderr


def test_new_replaces_nothing():
    edit("nets.md", "Marit", "Mine")
    assert shenk("case", "new", "nets").returncode == 1
    assert "Mine" in Path("nets.md").read_text("utf-8")


@pytest.mark.parametrize("seed", sampled(range(12), default=[0]))
@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_read_never_fails_in_play(name, seed):
    """Lines are dropped at random, for as long as it can still be read."""
    random, (game, kind) = Random(seed), FILES[name]
    lines = Path(name).read_text("utf-8").splitlines()
    for _ in range(seed * 4):
        at = random.randrange(len(lines))
        Path(name).write_text("\n".join(lines[:at] + lines[at + 1 :]), "utf-8")
        try:
            loaded(name)
            del lines[at]
        except Illegal:
            Path(name).write_text("\n".join(lines), "utf-8")
    options = {kind: name, "solo": seed % 3 != 2}
    options |= {"archetype": "revenant"} if "## Revenant" in lines else {}
    assert_conforms(game, seeds=[seed], steps=15, options=options)
    play = Play(seed, game=game, auto_dice=True, **options)
    for _ in range(150):
        if play.decision:
            assert not re.search(r"[{}]", play.say(""))


@pytest.mark.parametrize("gm", ["tables", "human", "model"])
def test_a_case_of_hook_and_truths_alone_plays_to_its_end_under_any_gm(gm, server):
    Path("nets.md").write_text(
        Path("nets.md").read_text("utf-8").partition("<!-- The rest")[0], "utf-8"
    )
    how = {"game": "haunters", "auto_dice": True, "case": "nets.md"}
    play = server.seat(**how) if gm == "model" else Play(gm=gm, **how)
    Path("nets.md").unlink()
    through_the_case(play)
    shown = "\n".join(map(str, play.events))
    assert "sailed past a drowning boy" in shown
    assert not re.search(r"(?i)constable|harbour board|\btram\b|gasworks", shown)
    if gm == "model":
        assert any("Open the next scene" in one.text for one in server.requests if one.is_author)


@pytest.mark.parametrize("path", sampled(CASES, default=CASES[:2]), ids=lambda path: path.stem)
def test_a_written_case_can_be_asked_for_by_name(path):
    play = Play(game="haunters", auto_dice=True, case=path.stem)
    through_the_case(play)
    assert [case.key for case in play.world.all(Case)] == [path.stem]
    assert path.stem in shenk("case", "list").stdout


@pytest.mark.parametrize(
    "how", [{"cases": "dealt"}, {"cases": "written"}, {"case": "nets.md"}], ids=str
)
def test_a_case_that_was_played_is_saved_and_plays_again(how):
    play = Play(game="haunters", auto_dice=True, path=Path("c.jsonl"), **how)
    play.until("turn")
    truth = play.say("/screen yes")
    assert "--secrets" in shenk("export", "c.jsonl", "--case").stderr
    through_the_case(play)
    play.log.close()
    assert shenk("export", "c.jsonl", "--case", "-o", "again.md").returncode == 0
    again = Play(2, game="haunters", auto_dice=True, case="again.md")
    again.until("turn")
    assert again.say("/screen yes").splitlines()[:8] == truth.splitlines()[:8]
    through_the_case(again)


def test_a_setting_gives_its_own_rows_first_and_then_no_numbered_names():
    edit("silver.md", "- Josefa Armenta\n- Wen Fook\n- Amos Tull\n- Birdie Kessler\n", "")
    play = Play(auto_dice=True, setting="silver.md", path=Path("c.jsonl"))
    assert play.rat.name in ("Cordelia Stroud", "Eli Barrow")
    assert {"Judge Harlan Voss", "company scrip"} < {
        play.world.get(Hatred, id).name for id in play.rat.hatreds
    }
    shown = play.say(*[""] * 30)
    assert "1881" in shown and not re.search(r"[a-z]-\d", shown)
    play.log.close()
    shenk("export", "c.jsonl", "--setting", "-o", "again.md")
    again = Play(2, auto_dice=True, setting="again.md", year=1900).world.one(Setting)
    assert (again.name, again.year, "silver town" in again.about) == ("Silver", 1900, True)


def test_a_model_is_told_of_the_setting(server):
    server.seat(setting="silver.md")
    assert "Silver, 1881. A silver town" in server.requests[0].text


def test_a_short_list_of_names_is_made_up_from_other_settings():
    Path("two.txt").write_text("Eli Barrow\nAda Stroud\n")
    shenk("table", "add", "two.txt", "--to", "modern/name", "--replace")
    assert not any(re.search(r"\d", rat.name) for rat in Play().rats)


@pytest.mark.parametrize(
    "how", [{}, {"quick": False}, {"premise": "I am Ida, a revenant."}], ids=str
)
def test_an_archetype_has_its_own_lists_numbers_and_words(how):
    play = Play(
        game="haunters", auto_dice=True, archetypes="revenant.md", archetype="revenant", **how
    )
    if play.key == "premise":
        play.say("build")
    play.until("turn")
    (haunter,) = play.world.all(Haunter)
    assert (haunter.archetype, haunter.powers, haunter.threshold) == ("revenant", "savage", 20)
    assert sorted(haunter.dice.values()) in ([8, 8, 10, 12], [6, 6, 8, 16])
    assert set(haunter.abilities) < {
        "graveyards",
        "the hour of your death",
        "a broken promise",
        "the guilty",
    }
    shown = play.say("/set urge 15") + play.say(*[""] * 15)
    assert "Urge 15: Vengeance" in shown and "Thirst" not in shown


def test_an_archetype_that_there_is_not_starts_nothing():
    result = shenk("new", "haunters", "c.jsonl", "--quick", "--set", "archetype=revenant")
    assert "canny, grotesque or savage" in result.stderr and not Path("c.jsonl").exists()


def test_a_groups_web_stands_as_given_and_a_hatred_is_shared():
    play = Play(auto_dice=True, character="rats.md", solo=False)
    mara, dev = play.rats
    assert mara.hatreds[0] == dev.hatreds[0] == "gerald-pike"
    assert (play.world.count(Hatred), play.world.count(Link), play.key) == (3, 2, "turn")
    assert mara.pools == {"love": 4, "ability": 10, "profession": 10}


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
@pytest.mark.parametrize("seed", sampled(range(1, 9), default=[1]))
def test_a_character_is_carried_to_a_new_campaign_whole(game, seed):
    how = (
        {"archetypes": "revenant.md", "archetype": "revenant"}
        if game == "haunters" and seed % 2
        else {}
    )
    play = Play(seed, game=game, auto_dice=True, path=Path("c.jsonl"), **how)
    while play.world.one(Spotlight).scene < (10 if game == "haunters" else 3):
        play.say("")
    play.until("turn")
    play.log.close()
    assert shenk("export", "c.jsonl", "--character", "-o", "one.md").returncode == 0
    shenk(
        "new",
        game,
        "d.jsonl",
        "--quick",
        "--from",
        "one.md",
        "--gm",
        "human",
        input="\n" * (game != "haunters"),
    )

    def sheet(text):
        return text.partition("## Web")[0]

    assert sheet(shenk("export", "d.jsonl", "--character").stdout) == sheet(
        Path("one.md").read_text("utf-8")
    )


def test_a_solved_case_is_not_dealt_again():
    titles = [path.read_text("utf-8").splitlines()[0].removeprefix("# ") for path in CASES]
    edit(
        "haunters.md",
        "bane:",
        "".join(f"solved: {title}\n" for title in titles[1:]) + "harm: Wounded 4\nbane:",
    )
    play = Play(game="haunters", auto_dice=True, character="haunters.md")
    assert current_case(play.world).title == titles[0]
    assert [str(tag) for tag in play.world.where(Tag, role="harm")] == ["Wounded-4"]


@pytest.mark.parametrize(
    ("game", "kind", "name"), [("rats", Rat, "Dev Anand"), ("haunters", Haunter, "Dolores Vega")]
)
def test_join_takes_a_file_once(game, kind, name):
    play = Play(game=game, auto_dice=True)
    play.until("turn")
    play.say(f"/join {game}.md")
    assert (name in play.world.values(kind, "name"), play.key) == (True, "turn")
    with pytest.raises(Illegal, match="goes by"):
        play.say(f"/join {game}.md")
    play.say(*[""] * 20)


def test_rats_who_share_a_hatred_keep_their_own_reasons_and_dates():
    text = Path("rats.md").read_text().replace("Gerald Pike: Pike had", "Pike - Pike had")
    Path("rats.md").write_text(text)
    shenk("new", "rats", "c.jsonl", "--from", "rats.md", "--seed", 1, "--set", "solo=off")
    shown = shenk("play", "c.jsonl", input="/sheet Dev\n/timeline\n").stdout
    saved = shenk("export", "c.jsonl", "--character", "Dev").stdout
    assert "Gerald Pike (person): Pike had Dev's shop" in saved and "depot" not in saved
    assert "Pike had Dev's shop" in shown.partition("/sheet Dev")[2].partition("/timeline")[0]
    assert re.findall(r"(?m)^(\d{4})\b", shown.partition("/timeline")[2]) == ["2011"]


def test_an_archetype_and_the_urge_s_lines_are_saved_whole_after_they_are_told():
    given = ("--set", "archetypes=revenant.md", "--set", "archetype=revenant", "--seed", 2)
    shenk("new", "haunters", "c.jsonl", "--quick", *given, input="\n" * 60)
    saved = shenk("export", "c.jsonl", "--character").stdout
    (first,) = re.findall(r"(?m)^urge 1: .{30}", Path("revenant.md").read_text())
    assert saved.count(first) == 2
    Path("saved.md").write_text(saved)
    assert shenk("new", "haunters", "--from", "saved.md", "--seed", 1).returncode == 0


def test_erasing_one_rat_s_reason_for_a_shared_hatred_leaves_the_other_s():
    play = Play(quick=False, auto_dice=True, character="rats.md", solo=False)
    play.until("turn")
    with play.rigging() as world:
        next(fact for fact in world.all(Fact) if "closed the depot" in fact.text).until = 1
    first, second = (play.say(f"/sheet {rat.short}") for rat in play.rats[:2])
    assert ("[erased" in first, "[erased" in second) == (True, False)
