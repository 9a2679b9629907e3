"""`shenk export` and `/export`."""

import json
import re
from collections import Counter
from html.parser import HTMLParser
from itertools import combinations
from random import Random

import pytest
from markdown_it import MarkdownIt

from kit import Play, shenk
from shenk import Fact, Knot, Spotlight
from shenk.journal import drawings
from shenk.journal.readable import Tie
from shenk_rats.state import Hatred, Link

TYPED = [
    "# <b>*Bold*</b> [x](y) `z` &amp; a|b {{ 7 * 7 }}",
    "</p><script>alert(1)</script> ![[note]] %%hidden%% $x$ ==y==",
    *("1. one", "- two", "~~~", "```", "    code", "===", "@ [N:Nobody|fake] -> no"),
]
HOSTILE = '"]<img src=x onerror=alert(1)>`; click k0 --> %% </text>'
READABLE = ("md", "html", "lonelog")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data.strip())


def export(play, *how):
    result = shenk("export", play.path, *how)
    assert result.returncode == 0, result.stderr
    return result.stdout


def played(game, tmp_path, scenes):
    play = Play(game=game, path=tmp_path / "story.jsonl", auto_dice=True)
    while play.world.one(Spotlight).scene < scenes:
        play.say("")
    return play


@pytest.fixture
def typed(tmp_path):
    play = Play(game="freeform", path=tmp_path / "story.jsonl")
    play.say("\n".join(TYPED), "/note Thus:\n" + "\n".join(TYPED))
    yield play
    play.log.close()


@pytest.fixture
def rats(tmp_path):
    yield (play := played("rats", tmp_path, 4))
    play.log.close()


@pytest.fixture
def haunters(tmp_path):
    yield (play := played("haunters", tmp_path, 2))
    play.log.close()


def test_markdown_keeps_what_was_typed_as_text(typed):
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(export(typed))
    words = [child for token in tokens for child in token.children or ()]
    texts = [word.content for word in words if word.type == "text"]
    assert [texts.count(line.strip()) for line in TYPED] == [2] * len(TYPED)
    assert not {"html_inline", "code_inline", "link_open", "image"} & {w.type for w in words}


def test_html_keeps_what_was_typed_as_text(typed):
    page = Page(export(typed, "--format", "html"))
    assert [page.texts.count(line.strip()) for line in TYPED] == [2] * len(TYPED)
    assert "script" not in page.tags


def test_lonelog_keeps_what_was_typed_out_of_its_notation(typed):
    text = export(typed, "--format", "lonelog")
    assert "[N:Nobody" not in text
    assert text.replace("\u2060", "").count("[N:Nobody|fake] -> no") == 2
    fences = [one for one in MarkdownIt().parse(text) if one.type == "fence"]
    assert sum(one.content.count("alert(1)") for one in fences) == 2


def test_a_hostile_name_stays_a_label_in_the_web(rats):
    rats.until("turn")
    with rats.rigging() as world:
        world.all(Hatred)[0].name = HOSTILE
    page = Page(export(rats, "--format", "html"))
    assert HOSTILE in page.texts
    assert "img" not in page.tags
    [graph] = re.findall(r"(?s)```mermaid\ngraph TD\n(.*?)\n```", export(rats))
    line = r"""  k\d+(\["([\w ,.'-]|#\d+;)+"\]| --- k\d+)"""
    assert [one for one in graph.split("\n") if not re.fullmatch(line, one)] == []
    assert graph.count(" --- ") == rats.world.count(Link)


def test_the_mechanics_can_be_left_out(rats):
    story, whole = export(rats, "--no-mechanics"), export(rats)
    assert rats.texts("scene")[-1].split(". ")[0] in story
    assert "A contest." in story
    assert ("→" in story, "→" in whole) == (False, True)


def test_the_page_needs_nothing_else_and_has_every_part(rats):
    html = export(rats, "--format", "html")
    page, world = Page(html), rats.world
    links = [value for name, value in page.attributes if name in ("href", "src")]
    ids = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert links
    assert set(links) <= ids
    assert not re.search(r"https?:|url\(|@import", html)
    parts = ("Chapter 2", "The sheet", "The cast", "The timeline", "The web of hatred", "Wrath")
    assert [part for part in parts if part not in page.texts] == []
    assert page.tags["rect"] == page.tags["circle"] == world.count(Hatred)
    assert page.tags["del"] >= len([fact for fact in world.all(Fact) if fact.until])


def test_the_gauges_end_where_the_sheet_stands(rats):
    rats.until("turn")
    last = json.loads(export(rats, "--format", "json"))["gauges"][rats.rat.name][-1]
    assert (last["Love"], last["Wrath"]) == (rats.rat.love, rats.rat.wrath)


def test_secrets_stay_out_unless_asked(haunters):
    hidden = [fact.text for fact in haunters.world.all(Fact) if fact.secret]
    starts = [max(re.findall(r"[A-Za-z ]+", text), key=len).strip() for text in hidden]
    assert len(starts) > 2
    for format in (*READABLE, "json"):
        told, all_told = (export(haunters, "--format", format, *s) for s in ([], ["--secrets"]))
        assert [words for words in starts if words in told or words not in all_told] == []


def test_lonelog_has_its_headings_and_notation(haunters):
    text = export(haunters, "--format", "lonelog")
    assert text.startswith('---\ntitle: "story"\nruleset: "Haunters"\n')
    forms = (
        "## Session 1$",
        r"### S2 \*",
        "@ ",
        "d: ",
        "-> ",
        r"\[PC:.*Urge",
        r"\[Track:.* \d+/\d+",
    )
    assert [form for form in forms if not re.search(f"(?m)^{form}", text)] == []


def test_json_has_what_show_has_and_with_secrets_the_whole_file(typed):
    exported = json.loads(export(typed, "--format", "json"))
    assert {"kind": "player", "text": "\n".join(TYPED)} in exported["events"]
    assert exported.items() >= json.loads(shenk("show", typed.path, "--json").stdout).items()
    whole = json.loads(export(typed, "--format", "json", "--secrets"))
    lines = list(map(json.loads, typed.path.read_bytes().splitlines()))
    assert [whole["header"], *whole["lines"]] == [
        {key: value for key, value in line.items() if key != "sum"} for line in lines
    ]


def test_it_writes_a_file_but_never_over_a_campaign(typed, tmp_path):
    before = typed.path.read_bytes()
    for name, format in (("out.md", "md"), ("out.HTML", "html")):
        export(typed, "-o", tmp_path / name)
        assert (tmp_path / name).read_text("utf-8") == export(typed, "--format", format)
    for wrong in (["-o", typed.path], ["-o", tmp_path], ["--format", "pdf"]):
        result = shenk("export", typed.path, *wrong)
        assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert typed.path.read_bytes() == before


def test_in_play_it_finds_a_free_name(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "My Tale.md").write_text("Mine.")
    typed.say("/export html", *["/export lonelog"] * 2, "/export with mechanics My Tale.md")
    assert notes.read_text() == "Mine."
    made = {"story.html", "story.lonelog.md", "story-2.lonelog.md", "My Tale-2.md"}
    assert made <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("seed", range(2))
def test_in_a_web_of_30_no_boxes_meet_and_few_ties_pass_behind_one(seed):
    knots = [Knot(str(n), f"The hatred numbered {n} of them all", "", {}) for n in range(30)]
    pairs = {(n, (n + 1) % 30) for n in range(30)}
    pairs |= set(Random(seed).sample(list(combinations(range(30), 2)), 15))
    drawing = drawings.net(knots, [Tie(knots[a], knots[b], "") for a, b in sorted(pairs)])
    at, (wide, tall) = [point for _, point, _ in drawing.knots], drawings.BOX

    def near(one, other, boxes):
        return abs(one[0] - other[0]) < wide * boxes and abs(one[1] - other[1]) < tall * boxes

    def is_hidden(a, b):
        way = [[p + (q - p) * n / 99 for p, q in zip(at[a], at[b], strict=True)] for n in range(99)]
        return any(near(point, at[c], 0.5) for c in {*range(30)} - {a, b} for point in way)

    assert not any(near(one, other, 1) for one, other in combinations(at, 2))
    assert sum(is_hidden(*pair) for pair in pairs) <= 1


HEIST = """
from shenk import Event, Game, Keepsake, Knot, Move, Record, Step, Turn, View, hookimpl, shenk
class Options(Record): collection = "options"
@hookimpl
def shenk_game():
    return Game(
        name="heist", title="Heist", about="a job", options=Options, status=lambda world: "",
        moves=[Move("begin", lambda table, text: shenk(table, "vi", "In")),
               Move("act", lambda table, text: table.say("player", text))],
        turn=lambda table: Turn("turn", "Well?", Step(text="I wait.")),
        views=[View("sheet", lambda world, text: [Event("view", "Vi", [["Loot", 7]])], "Vi")],
        keepsake=Keepsake(%s),
    )
"""


def heist(tmp_path, keepsake):
    (game := tmp_path / "heist.py").write_text(HEIST % keepsake)
    assert shenk("new", "heist", "--with", game).returncode == 0
    return game


def test_a_game_of_ones_own_adds_to_the_story(tmp_path):
    knots = '[Knot("v", "Vi", "", {"t": "owes", "gone": "?"}), Knot("t", "Ty", "", {})]'
    game = heist(tmp_path, f"web=lambda world: {knots}")
    story = shenk("export", "heist-1", "--with", game).stdout
    assert "- Loot: 7\n" in story
    assert story.endswith("\n\n- Vi – Ty: owes\n")
    assert "Without heist" in shenk("export", "heist-1").stderr


@pytest.mark.parametrize("keepsake", ['gauges=lambda w: {"Loot": 3}', "chapter=lambda w: 1"])
def test_a_keepsake_of_the_wrong_shape_is_laid_at_its_line(keepsake, tmp_path):
    game = heist(tmp_path, keepsake)
    for command in (
        ("export", "heist-1", "-o", tmp_path / "x.html", "--with"),
        ("plugin", "check"),
    ):
        assert "heist.py, line 12: it returned" in shenk(*command, game).stderr


@pytest.mark.parametrize("game", ["freeform", "rats", "haunters"])
def test_lonelog_has_every_game_s_characters_and_clocks(game, tmp_path):
    clock = "/clock Flood 4\n\n/tick Flood 2\n" if game == "freeform" else ""
    shenk("new", game, tmp_path / "a", "--quick", "--seed", 1, input=clock)
    written = shenk("export", tmp_path / "a", "--format", "lonelog").stdout
    assert "[PC:" in written
    assert ("[Clock:Flood 2/4]" in written) == bool(clock)
