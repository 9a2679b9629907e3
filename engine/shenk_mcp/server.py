"""The MCP tools. Their docstrings and `INSTRUCTIONS` are all that an app is told about them."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from inspect import getdoc
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from shenk.campaign.start import new_log
from shenk.cli import reports
from shenk.core.errors import ShenkError, faults
from shenk.core.events import Event
from shenk.core.text import clean, fold, keywords
from shenk.frontends import oracles
from shenk.frontends.commands import told as explained
from shenk.journal.recap import recap
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins
from shenk.saves import locations, log
from shenk_mcp import commands, sharing
from shenk_mcp.journal import save_narration
from shenk_mcp.sitting import Reply, Sitting, sitting

MOST_RULES = 8
INSTRUCTIONS = """\
You are the game master of a solo tabletop game. shenk rolls the dice, keeps the sheet and checks \
your answers. You never roll, and never choose for the player.

Begin with start or resume. Each reply has `events`, and `waiting`, which says who is next.
- For "gm": call answer at once, and say nothing to the player. Such a prompt may hold secrets. \
Never show it or hint at it.
- For "player": write one message, from all the events since they last spoke. Narrate each scene \
or narration event, by its `brief` and its `text`, and invent no clue or outcome beyond them. Give \
stakes, dice and results briefly and exactly, where they fall. Keep `guidance` to yourself, and \
put a rule in a few words. If the question is more than "what do you do?", ask it plainly, with \
its options and the suggested answer. Then wait.

When the key is "turn", give all that the player says to play, word for word, even a question or \
a take-back. At any other question, give only their answer to it: reply to asides yourself, and \
keep what else they do for the next turn. With each call to play, pass what you last narrated as \
`told`, so that the journal has your words."""


class Tools:
    def __init__(self, plugins: Plugins, amendment: Amendment) -> None:
        self._plugins, self._amendment = plugins, amendment
        self._lock = threading.Lock()  # the SDK makes each call in a thread of its own

    def start(
        self, game: str, premise: str = "", seed: int | None = None, quick: bool = False
    ) -> Reply:
        """Start a new campaign. `premise` is the player's own idea for the story, word for word,
        so ask for one first. `quick` skips the questions about their character."""
        with self._locked():
            rules, seed = self._plugins.game(game), secrets.randbits(48) if seed is None else seed
            new = new_log(rules, seed, self._amendment, quick=quick, premise=premise)
            name = sharing.share(locations.unused(rules.name), seed)
            with sitting(name, self._plugins, new) as opened:
                opened.events.insert(0, Event("guidance", opened.agent.guidance(opened.campaign)))
                return opened.reply()

    def resume(self, campaign: str = "") -> Reply:
        """Pick a campaign up by its name, with the story so far and the open question. Use it too
        if you have lost track. With no name, list the campaigns."""
        with self._locked():
            if not campaign:
                return _text_reply("view", "\n".join(self._campaigns()) or "There are none yet.")
            with sitting(campaign.rpartition("#")[0] or campaign, self._plugins) as opened:
                played = opened.campaign
                opened.events = [
                    Event("guidance", opened.agent.guidance(played)),
                    *(event for event in opened.events if event.kind == "notice"),
                    *recap(played.house, played.history, played.unanswered, sheet=False),
                ]
                return opened.reply()

    def play(self, id: str, text: str, told: str = "") -> Reply:
        """Give the player's answer, when waiting is for "player". `id` is waiting's. `text` is
        their own words, and "" takes the suggestion. Where the question wants an option or
        numbers, give the ones that they mean, in the form that it asks for. Their slash commands
        go here too: /help lists them, /undo takes an answer back, /x strikes what you last said,
        and /lines bars a subject. `told` is the story that you narrated since they last spoke,
        word for word, without dice or questions, with a line of --- between the passages for
        different events. When they stop for the day, send "/quit" with it."""
        with self._open_campaign(id) as opened:
            if fold(text).strip("/") == "quit":
                save_narration(opened.campaign, told)
                return _text_reply("notice", f"Saved. To come back, resume {opened.name}.")
            opened.play(text, told)
            return opened.reply()

    def answer(self, id: str, value: Any = None, record: list[dict[str, str]] = []) -> Reply:  # noqa: B006
        """Answer as GM, when waiting is for "gm". `value` must fit waiting's schema, which its
        prompt explains. If it is refused, nothing has changed, so mend it and call again. With no
        value, shenk's random tables answer. `record` is rarely needed: notes of {kind, name,
        text} for shenk to remember, as the guidance describes."""
        with self._open_campaign(id) as opened:
            opened.answer(value, record)
            return opened.reply()

    def look(self, id: str, what: str = "sheet") -> Reply:
        """Look at a campaign, and change nothing: "sheet", "why" for the arithmetic of the last
        result, "recap", "search WORDS", or "help" for this game's other views."""
        with self._open_campaign(id, even_if_stale=True) as opened:
            commands.run(opened.campaign, what, read_only=True)
            return {"events": opened.events_json()}

    def oracle(self, id: str, name: str = "", words: str = "") -> Reply:
        """Ask chance, for the player or for an idea, and put it in the journal. It settles no
        roll of the game's. `name` is "ask" for a yes or no, with words such as "likely: is it
        locked?"; "dice", with words such as "2d6+1"; "complication", with the situation; or
        empty, to list the rest."""
        with self._open_campaign(id) as opened:
            if name == "dice":
                opened.events += oracles.roll(opened.campaign, words)
            else:
                commands.run(opened.campaign, f"oracle {name} {words}", read_only=False)
            return opened.reply()

    def rules(self, game: str, words: str = "") -> Reply:
        """Look up a game's rules by a few words. With none, list their names."""
        with self._locked():
            known, asked = self._plugins.game(game).rules, keywords(words)
        scores = {
            str(rule): 3 * len(asked & keywords(rule.name)) + len(asked & keywords(rule.text))
            for rule in known
        }
        best = sorted(filter(scores.get, scores), key=scores.__getitem__, reverse=True)
        names = "The rules are: " + "; ".join(rule.name for rule in known)
        return _text_reply("rule", "\n".join(best[:MOST_RULES]) or names)

    def _campaigns(self) -> Iterator[str]:
        for name, shared in reversed(sharing.shared().items()):
            with suppress(ShenkError):
                if log.read(path := Path(shared.path)).header.seed == shared.seed:
                    standing = reports.standing(path, self._plugins)
                    yield f"{name}: {standing['game']}, {reports.in_words(standing)}"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock, faults():
                yield
        except ShenkError as error:
            raise ToolError(clean(explained(error))) from None

    @contextmanager
    def _open_campaign(self, id: str, *, even_if_stale: bool = False) -> Iterator[Sitting]:
        name = id.rpartition("#")[0] or id
        with self._locked(), sitting(name, self._plugins) as opened:
            opened.expect(opened.id if even_if_stale else id)
            yield opened


def _text_reply(kind: str, text: str) -> Reply:
    return {"events": [{"kind": kind, "text": text}]}


def server(plugins: Plugins, amendment: Amendment) -> MCPServer[None]:
    made = MCPServer[None](
        "shenk", instructions=INSTRUCTIONS, version=version("shenk"), log_level="WARNING"
    )
    tools = Tools(plugins, amendment)
    games = "; ".join(f"{n} ({game.title}: {game.about})" for n, game in plugins.games().items())
    for name in ("start", "resume", "play", "answer", "look", "oracle", "rules"):
        words = " ".join(f"{getdoc(tool := getattr(tools, name))}".split())
        hints = ToolAnnotations(read_only_hint=name in ("look", "rules"), destructive_hint=False)
        made.add_tool(
            tool,
            description=f"{words} `game` is one of: {games}." if name == "start" else words,
            annotations=hints,
        )
    return made
