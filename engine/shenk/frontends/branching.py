"""`/history`, `/search`, `/rewind`, `/branch` and `/compare`: looking back, and going back."""

import re
from collections.abc import Iterator

from shenk.campaign import branches
from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal, faults
from shenk.core.events import PROSE, Event
from shenk.core.notes import known
from shenk.core.scenes import Spotlight
from shenk.core.story import Fact
from shenk.core.text import fold, plural, quote, sentences
from shenk.journal.recap import recap
from shenk.journal.scenes import JournalScene, opening, scenes
from shenk.saves import branches as tree
from shenk.saves.format import HUMAN

LONGEST_SEARCH = 500
LISTED, FOUND, DIFFERENCES = 15, 12, 8
"""How many scenes, passages and facts are shown at once."""


def history(campaign: Campaign, text: str) -> list[Event]:
    if text and fold(text) != "all":
        return [
            event
            for one in _numbered(campaign, text)
            for event in (Event("heading", one.title), *map(_as_read, one.events))
        ]
    if not (every := _scenes(campaign)[1:]):
        raise Illegal("There has been no scene yet.")
    rows = [[str(one.number), _in_brief(one)] for one in (every if text else every[-LISTED:])]
    more = " /history all lists every one." * (len(rows) < len(every))
    return [
        Event("view", f"The scenes of {tree.playing(campaign.history)}", rows),
        Event("aside", f"/history N reads a scene again, and /rewind N goes back to it.{more}"),
    ]


def search(campaign: Campaign, text: str) -> list[Event]:
    """Passages that have every one of the words. Those in quotation marks must be together."""
    if len(text) > LONGEST_SEARCH:
        raise Illegal(f"A search may have up to {LONGEST_SEARCH} characters.")
    words = [fold(one or other) for one, other in re.findall(r'["“]([^"”]+)["”]|(\S+)', text)]
    if not (words := list(filter(None, words))):
        raise Illegal("Write the words after the command: /search the clerk")
    found = [
        (one.number, passage)
        for one in _scenes(campaign)
        for passage in (one.title, *map(str, one.events))
        if all(map(fold(passage).__contains__, words))
    ]
    if not found:
        return [Event("view", f"Nothing on this branch has {quote(text)}.")]
    rows = [[f"Scene {n}" if n else "Before", _excerpt(one, words)] for n, one in found[-FOUND:]]
    latest = f", of which these are the last {FOUND}" * (len(found) > FOUND)
    return [Event("view", plural(len(found), "passage") + latest, rows)]


def rewind(campaign: Campaign, text: str) -> list[Event]:
    """Alone, it goes back to the opening of this scene."""
    scene = _numbered(campaign, text)[0] if text else _scenes(campaign)[-1]
    if (line := opening(campaign.history, scene)) == campaign.history.head:
        raise Illegal("You have done nothing since then. /history lists the earlier scenes.")
    with campaign.unwatched():
        told = branches.rewind(campaign, line)
    return _arrival(campaign, told)


def branch(campaign: Campaign, text: str) -> list[Event]:
    if not (name := text.strip('"“”')):
        return _branches(campaign)
    if fold(name) == "undone" and not tree.named(campaign.history, name):
        return _undone(campaign)
    if tree.named(campaign.history, name):
        return switch(campaign, name)
    verb, _, rest = name.partition(" ")
    with campaign.unwatched():
        if fold(verb) in ("drop", "delete", "remove"):
            whole = tree.named(campaign.history, rest) or rest
            return [Event("notice", branches.drop(campaign, whole))]
        if fold(verb) == "rename":
            if not rest.strip():
                raise Illegal("Give the new name: /branch rename the long way")
            return [Event("notice", branches.fork(campaign, rest.strip(), renaming=True))]
        return [Event("notice", branches.fork(campaign, name))]


def switch(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        return _branches(campaign)
    name = tree.find(campaign.history, text.strip('"“”'))
    with campaign.unwatched():
        branches.switch(campaign, name)
    return _arrival(campaign, f"You are on {tree.playing(campaign.history)}.")


class _Side:
    """A branch, as a comparison sees it. It is made while the history is visiting its tip."""

    def __init__(self, campaign: Campaign, name: str, secrets: set[str]) -> None:
        world = campaign.house.world(campaign.history.state)
        self.name, self.lines = name, set(campaign.history.branch)
        self.scenes = scenes(campaign.history)
        self.facts = dict.fromkeys(fact.text for fact in known(world))
        self.spoils = not secrets.isdisjoint(f.text for f in world.where(Fact, secret=False))
        with faults():
            self.status = campaign.game.status(world)

    def apart_from(self, other: "_Side") -> Iterator[Event]:
        own = [one for one, its in zip(self.scenes, other.scenes, strict=False) if one != its]
        own += self.scenes[len(other.scenes) :]
        rows = [[str(one.number), _in_brief(one, -1)] for one in own]
        yield Event("heading", self.name)
        if self.spoils:
            yield Event("view", self.status)
            yield Event(
                "aside", "The rest would give away something that you have yet to find out."
            )
            return
        yield Event("view", self.status, _some(rows))
        if facts := [["·", fact] for fact in self.facts if fact not in other.facts]:
            yield Event("view", f"True only in {self.name}", _some(facts))


def compare(campaign: Campaign, text: str) -> list[Event]:
    history, sides = campaign.history, []
    secrets = {fact.text for fact in campaign.world.where(Fact, secret=True)}
    for name in _two(campaign, text.replace('"', "")):
        with history.visiting(tree.tip(history, name)):
            sides.append(_Side(campaign, name, secrets))
    one, other = sides
    if one.lines == other.lines:
        return [Event("view", f"{one.name} and {other.name} are the same so far.")]
    fork = max(one.lines & other.lines)
    parting = [scene for scene in one.scenes if scene.line <= fork][-1].number
    where = f"in scene {parting}" if parting else "before the first scene"
    opened = Event("view", f"{one.name} and {other.name} part {where}.")
    return [opened, *one.apart_from(other), *other.apart_from(one)]


def _two(campaign: Campaign, text: str) -> tuple[str, str]:
    """Two names, which may have spaces in them. The branch being played goes without saying."""
    history = campaign.history
    here, names = tree.playing(history), list(tree.tips(history))
    if len(names) == 1:
        raise Illegal("There is only one branch. /branch NAME or /rewind starts another.")
    if not text:
        return names[-2], here
    for gap in re.finditer(r",? (?:and |with |vs )?", text[:200]):
        pair = (tree.named(history, part) for part in (text[: gap.start()], text[gap.end() :]))
        if (one := next(pair)) and (other := next(pair)):
            return one, other
    return tree.find(history, text), here


def _branches(campaign: Campaign) -> list[Event]:
    history, rows, here = campaign.history, [], tree.playing(campaign.history)
    for name, tip in tree.tips(history).items():
        with history.visiting(tip), faults():
            world = campaign.world if name == here else campaign.house.world(history.state)
            standing = f"scene {world.one(Spotlight).scene}: {campaign.game.status(world)}"
        rows.append([name + " (here)" * (name == here), standing])
    how = "/branch NAME starts one from here, or goes to one. /compare sets two side by side."
    how += " There are also /branch rename NAME, /branch drop NAME and /branch undone."
    return [Event("view", "Branches", rows), Event("aside", how)]


def _undone(campaign: Campaign) -> list[Event]:
    """What is on no named branch, by the last thing that a player said in it."""
    history, rows = campaign.history, []
    for name, last in tree.undone(history).items():
        lines = [*map(history.line, history.way_to(last)[1])]
        said = [e.text for line in lines for e in line.shown if e.kind in ("player", "note")]
        said = said or [
            f"an answer to {line.key}" for line in lines if line.by == HUMAN and line.key
        ]
        rows.append([name, _short(said[-1], 110) if said else ""])
    title = "Undone or dropped, and kept" if rows else "All that was played is on a branch."
    return [Event("view", title, rows), Event("aside", "/branch NAME goes to one.")]


def _arrival(campaign: Campaign, told: str) -> list[Event]:
    scene = recap(campaign.house, campaign.history, campaign.unanswered, sheet=False)
    return [Event("notice", told), *map(_as_read, scene)]


def _scenes(campaign: Campaign) -> list[JournalScene]:
    return scenes(campaign.history, campaign.unanswered)


def _numbered(campaign: Campaign, text: str) -> list[JournalScene]:
    every, number = _scenes(campaign)[1:], fold(text).removeprefix("to ").removeprefix("scene ")
    if not (found := [one for one in every if str(one.number) == number]):
        span = f"from 1 to {every[-1].number}" if every else "once there has been one"
        raise Illegal(f"Give a scene's number, {span}. /history lists them.")
    return found


def _as_read(event: Event) -> Event:
    """A screen leaves out the player's own words, unless they are being read back."""
    return Event("said", event.text) if event.kind == "player" else event


def _in_brief(scene: JournalScene, which: int = 0) -> str:
    """Its title, and the first thing that a player said in it, or the last. Or else the GM."""
    said = [event.text for event in scene.events if event.kind == "player"]
    told = said or [event.text.split("\n")[-1] for event in scene.events if event.kind in PROSE]
    title = scene.title.removeprefix(f"Scene {scene.number} · ") or "Before the first scene"
    return f"{title}. {_short(told[which], 110)}" if told else title


def _excerpt(passage: str, words: list[str]) -> str:
    best = max(sentences(passage), key=lambda one: sum(word in fold(one) for word in words))
    at = max(0, *(fold(best).find(word) - 80 for word in words[:1]))
    return "…" * bool(at) + _short(best[at:], 220)


def _short(text: str, most: int) -> str:
    text = " ".join(text[: 2 * most].split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def _some(rows: list[list[str]]) -> list[list[str]]:
    more = len(rows) - DIFFERENCES
    return [["", f"({more} earlier)"], *rows[more:]] if more > 1 else rows
