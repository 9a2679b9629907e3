"""A chat app as GM, through the official client."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from functools import wraps
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from kit import Play, shenk, slow
from remembering import MYSTERY, drafted
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins
from shenk_mcp.server import server
from shenk_mcp.sitting import sitting


class Refused(Exception):
    pass


class App:
    """It answers as the tables would, and numbers its passages."""

    def __init__(self, client, plugins):
        self.client, self.plugins = client, plugins
        self.waiting, self.events, self.calls, self.told, self.heard = None, [], 0, [], ""

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        if result.is_error:
            raise Refused(result.content[0].text)
        reply, self.calls = result.structured_content, self.calls + 1
        self.waiting = reply.get("waiting", self.waiting)
        self.id = self.waiting["id"] if self.waiting else getattr(self, "id", "")
        self.events += reply["events"]
        self.heard = "\n".join(event["text"] for event in reply["events"])
        passages = [one for one in reply["events"] if one["kind"] in ("scene", "narration")]
        self.told += (f"Passage {len(self.events)}-{at}." for at in range(len(passages)))
        return reply

    @property
    def name(self):
        return self.id.partition("#")[0]

    def draft(self):
        with sitting(self.name, self.plugins) as opened:
            return json.loads(drafted(opened.campaign.decision))["answer"]

    async def author(self):
        while self.waiting and self.waiting["for"] == "gm":
            await self.call("answer", id=self.id, value=self.draft())

    async def start(self, game, **options):
        await self.call("start", game=game, **{"seed": 1, "quick": True} | options)
        await self.author()

    async def say(self, *lines):
        for text in lines:
            told, self.told = "\n---\n".join(self.told), []
            await self.call("play", id=self.id, text=text, told=told)
            await self.author()


@asynccontextmanager
async def connected(*extra, over=None, **options):
    plugins = Plugins(*extra)
    async with Client(over or server(plugins, Amendment()), **options) as client:
        yield App(client, plugins)


def in_a_chat(test):
    """The test's `app` is connected in this process."""

    @wraps(test)
    def run(app, **fixtures):
        async def main():
            async with connected() as app:
                await test(app=app, **fixtures)

        asyncio.run(main())

    return run


@pytest.fixture
def app():
    """A name for `in_a_chat` to fill."""


def save(home):
    (path,) = (home / "campaigns").iterdir()
    return path


@pytest.mark.parametrize(
    ("game", "mode"), [slow("rats", "auto"), slow("haunters", "legacy"), ("freeform", "auto")]
)
def test_the_official_client_plays_to_an_end_over_standard_streams(game, mode, home):
    async def main():
        env = {"SHENK_HOME": str(home)}
        program = StdioServerParameters(
            command=sys.executable, args=["-m", "shenk", "mcp"], env=env
        )
        async with connected(over=program, mode=mode) as app:
            await app.start(game)
            for number in range(3000):
                await app.say("/end" if (game, number) == ("freeform", 5) else "")
                if not app.waiting:
                    break
            if closing := re.search(r'call play with id "(.*?)"', app.heard):
                await app.call("play", id=closing[1], text="", told="Passage of the end.")
            return re.findall(r"Passage [^.]*", save(home).read_text("utf-8"))[-1]

    last = asyncio.run(main())
    assert json.loads(shenk("show", save(home), "--json").stdout)["ended"]
    assert last in shenk("export", save(home)).stdout
    assert (last == "Passage of the end") == (game == "freeform")  # the others ask one thing more


@in_a_chat
async def test_the_tools_are_few_and_short(app):
    tools = (await app.client.list_tools()).tools
    listed = json.dumps([one.model_dump(mode="json", exclude_none=True) for one in tools])
    assert (len(tools) <= 10, len(listed + app.client.instructions) <= 8000) == (True, True)
    assert (
        max(len(one) for one in (app.client.instructions, *(t.description for t in tools))) < 2048
    )


@pytest.mark.parametrize("game", ["rats", "haunters", "freeform"])
@in_a_chat
async def test_a_line_takes_two_calls_and_the_apps_words_reach_the_journal(app, game, home):
    await app.start(game)
    first, before = list(app.told), app.calls
    await app.say("Is it late?")
    assert (app.calls - before, app.waiting["for"]) == (2, "player")
    last = list(app.told)
    await app.say("/quit")
    story = shenk("export", save(home)).stdout
    assert re.findall(r"Passage [\d-]+\.", story) == first + last != []
    assert last[-1] in shenk("play", save(home)).stdout  # while the server is still up


@in_a_chat
async def test_a_stale_a_repeated_and_an_illegal_call_change_nothing(app, home):
    await app.start("rats")
    stale = app.id
    await app.call("play", id=stale, text="I shove past him", told="Rain.")
    draft, before = app.draft(), save(home).read_bytes()
    for tool, arguments, cause in (
        ("play", {"id": stale, "text": "I shove past him", "told": "Snow."}, "stale"),
        ("oracle", {"id": stale, "name": "dice", "words": "d6"}, "stale"),
        ("play", {"id": app.id, "text": "I win"}, "yours, as GM"),
        ("answer", {"id": app.id, "value": draft | {"difficulty": "99"}}, "difficulty"),
        ("answer", {"id": app.id, "value": "I win"}, "not an object"),
        ("answer", {"id": "../../x#1"}, "No campaign"),
    ):
        with pytest.raises(Refused, match=cause):
            await app.call(tool, **arguments)
    assert save(home).read_bytes() == before
    await app.call("answer", id=app.id)  # the tables answer
    with pytest.raises(Refused, match="the player's"):
        await app.call("answer", id=app.id, value=1)


@in_a_chat
async def test_two_calls_at_once_give_one_answer(app):
    await app.start("freeform")
    calls = (app.client.call_tool("play", {"id": app.id, "text": "I wait"}) for _ in range(4))
    assert sorted(one.is_error for one in await asyncio.gather(*calls)) == [False, True, True, True]


@in_a_chat
async def test_the_app_cannot_roll_again_change_a_rule_or_reach_a_file(app, home):
    await app.start("haunters")
    while '"seat":"dice"' not in save(home).read_text("utf-8"):
        await app.say("")
    await app.say("/quit")
    before = save(home).read_bytes()
    for line in (
        *("/undo", "/reroll", "/rewind", "/branch b", "/rules set goal=1", "/model gpt-5"),
        *("/export md", f"/lore {__file__}", f"/tables add {__file__}", "/rer", "/veto"),
    ):
        with pytest.raises(Refused, match="terminal"):
            await app.say(line)
    with pytest.raises(Refused, match="only"):
        await app.call("look", id=app.id, what="note hello")
    assert save(home).read_bytes() == before


@in_a_chat
async def test_a_line_with_no_roll_is_taken_back_with_its_passage(app, home):
    await app.start("freeform")
    await app.say("I whistle")
    whistled = app.told[-1]
    await app.say("/undo")
    story = shenk("export", save(home)).stdout
    assert (whistled in story, "whistle" in story, "Passage" in story) == (False, False, True)


@in_a_chat
async def test_a_secret_is_only_in_the_gms_questions_and_the_case_cannot_be_undone(app):
    await app.start("haunters", quick=False)
    await app.say(MYSTERY["premise"])
    while app.waiting["key"] != "turn":
        await app.say("")
    secret, seen = MYSTERY["case"]["why"]["text"], [app.waiting]
    with pytest.raises(Refused, match="stand"):
        await app.say("/undo")
    for what in ("sheet", "case", "recap", "help"):
        seen.append(await app.call("look", id=app.id, what=what))
    seen.append(await app.call("resume", campaign=app.name))
    await app.call("play", id=app.id, text="I look around")
    assert secret[-40:] in app.waiting["prompt"]
    assert secret[-40:] not in str([seen, app.events])


@in_a_chat
async def test_lines_and_the_x_card_hold_for_the_apps_words(app, home):
    await app.start("freeform")
    await app.say("/lines spiders", "I open the door")
    assert "Never mention  spiders" in app.heard
    app.told = ["The door creaks. A spider drops."]
    await app.say("I go in")
    app.told = ["A hand closes on your ankle."]
    await app.say("/x")
    story = shenk("export", save(home)).stdout
    assert [words in story for words in ("creaks", "spider drops", "ankle")] == [True, False, False]


@in_a_chat
async def test_a_fresh_conversation_picks_up_only_what_is_shared_with_it(app, tmp_path):
    await app.start("rats", premise="A lamplighter in Trieste")
    await app.say("/remember Ilse cannot eat walnuts.")
    Play(path=tmp_path / "private.jsonl").log.close()
    async with connected() as fresh:
        await fresh.call("resume")
        assert ("rats-1: rats, scene 1" in fresh.heard, "private" in fresh.heard) == (True, False)
        await fresh.call("resume", campaign="rats-1")
        assert fresh.waiting == app.waiting
        assert all(words in fresh.heard for words in ("Trieste", "walnuts", "Passage"))
        for name in ("private", str(tmp_path / "private.jsonl")):
            with pytest.raises(Refused, match="--share"):
                await fresh.call("resume", campaign=name)
        shenk("mcp", "--share", tmp_path / "private.jsonl")
        assert (await fresh.call("resume", campaign="private"))["waiting"]["key"] == "turn"


@in_a_chat
async def test_a_campaign_that_the_terminal_has_open_is_refused(app, home):
    await app.start("freeform")
    play = Play(path=save(home))
    with pytest.raises(Refused, match="another"):
        await app.say("I wait")
    play.log.close()


@in_a_chat
async def test_oracles_and_rules_are_there(app):
    await app.start("rats")
    for name, words, found in (
        ("ask", "likely: is it locked?", r"(?i)\b(yes|no)\b"),
        ("dice", "2d1+1", r"\b3\b"),
        ("complication", "I bribe the porter", r"\w+ \w+"),
        ("", "", "/oracle complication"),
    ):
        await app.call("oracle", id=app.id, name=name, words=words)
        assert re.search(found, app.heard)
    await app.call("rules", game="rats", words="What does Wrath pay for?")
    assert "Wrath" in app.heard.splitlines()[0]


def test_it_plays_a_third_partys_game(tmp_path):
    page = (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8")
    (game := tmp_path / "climb.py").write_text(re.search(r"(?s)# climb.py\n.*?(?=```)", page)[0])
    game.with_suffix(".md").write_text(re.search(r"(?s)## slip\n.*?(?=```)", page)[0])

    async def main():
        async with connected(game) as app:
            await app.start("climb")
            while app.waiting:
                await app.say("")
            return app.events

    assert any("brief" in event for event in asyncio.run(main()))
