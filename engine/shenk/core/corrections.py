"""Commands to correct the story's record (/remember, /fact, /forget) and set lines and veils."""

import re
from functools import partial

from shenk.core import premise
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.game import Command, Game
from shenk.core.notes import LONGEST, NOTED, Forgotten, known, noted, remember
from shenk.core.prose import Text
from shenk.core.safety import Safety
from shenk.core.scenes import Spotlight
from shenk.core.stage import END
from shenk.core.state import Record, World
from shenk.core.story import Fact, Thread
from shenk.core.text import fold, listing, plural, quote

SHOWN = 15
MOST_TOPICS, LONGEST_TOPIC = 100, 80
TOPICS = {
    "lines": ("Lines, which never come up", "Name what must never come up"),
    "veils": ("Veils, which happen out of sight", "Name what happens only out of sight"),
}


def commands(game: Game) -> list[Command]:
    return [
        Command("premise", premise.command, "What the story is about, or new words for that"),
        Command("remember", partial(_remember, game), "Put a fact on the record"),
        Command("fact", _fact, "List or search the facts, or reword one by its number"),
        Command("forget", _forget, "Take a fact off the record"),
        *(
            Command(kind, partial(_edit_topics, game, kind), help, lasting=True)
            for kind, (_, help) in TOPICS.items()
        ),
    ]


def forget(world: World, record: Record, words: str) -> None:
    """Take a record out of the story. Facts that the game's rules may need stay in the state."""
    world.add(Forgotten(text=words))
    if not isinstance(record, Fact) or _is_removable(record):
        world.remove(record)
    for thread in world.all(Thread):
        thread.open &= thread.text != words


def _is_removable(fact: Fact) -> bool:
    return fact.aspect in (NOTED, END) and not fact.nailed


def _remember(game: Game, world: World, text: str) -> list[Event]:
    if not text:
        raise Illegal("Write the fact after the command: /remember The porter has a glass eye.")
    text = Text("fact", "", "", LONGEST).accept(text)
    _unforget(world, text)
    fact = next((fact for fact in known(world) if fact.text == text), None)
    if not fact:
        fact = remember(world, text, everyone := game.everyone(world))
        if died := re.fullmatch(r"(?i)(.+?) (?:is dead|has died|died)\b.*", text):
            names = ((one, name) for one in everyone for name in (one.name, *one.aliases))
            for one in (one for one, name in names if one.mortal and fold(name) == fold(died[1])):
                fact.subject, fact.aspect = one.id, END
        if re.search(r"\b(I|[Mm]y|me)\b", text):
            mine = [one.id for one in game.characters(world)]
            focus = world.one(Spotlight).focus
            fact.by = focus if focus in mine else "".join(mine[:1])
    return [Event("aside", f"Remembered, as fact {fact.id}.")]


def _fact(world: World, text: str) -> list[Event]:
    if not (correction := re.fullmatch(r"(?s)(\d+)[:.]?\s+(.+)", text)):
        found = _search_facts(world, text)
        title = plural(len(found), "fact") + (f", the latest {SHOWN}" if len(found) > SHOWN else "")
        how = (
            "/fact WORDS searches. /fact NUMBER NEW WORDS rewords one, and /forget NUMBER drops it."
        )
        return [Event("view", title, [[f.id, f.text] for f in found[-SHOWN:]]), Event("aside", how)]
    fact = next((fact for fact in known(world) if fact.id == correction[1]), None)
    if not fact:
        raise Illegal(f"There is no fact {correction[1]}. /fact lists them.")
    old, fact.text = fact.text, Text("fact", "", "", LONGEST).accept(correction[2])
    fact.from_gm = False
    world.add(Forgotten(text=old))
    _unforget(world, fact.text)
    for thread in world.all(Thread):
        thread.text = fact.text if thread.text == old else thread.text
    return [Event("view", f"Fact {fact.id}", [["was", old], ["now", fact.text]])]


def _forget(world: World, text: str) -> list[Event]:
    if not text:
        raise Illegal("Say which, by its number or some of its words. /fact lists them.")
    found: list[tuple[Record, str]] = [(fact, fact.text) for fact in _search_facts(world, text)]
    found += [p for p in noted(world) if not isinstance(p[0], Fact) and _has(p[1], text)]
    found = [pair for pair in found if fold(pair[1]) == fold(text)] or found
    if not found:
        raise Illegal(f"Nothing on the record matches {quote(text)}. /fact lists the facts.")
    if len(found) > 1:
        some = [f"{r.id} {quote(w)}" if isinstance(r, Fact) else quote(w) for r, w in found[:5]]
        raise Illegal(f"That matches {len(found)}, such as {listing(some)}. Say which.")
    record, words = found[0]
    forget(world, record, words)
    kept = " The game's own pages still list it." if world.find(type(record), record.id) else ""
    return [Event("aside", f"Forgotten: {words}{kept}")]


def _search_facts(world: World, text: str) -> list[Fact]:
    true = known(world)
    numbered = [fact for fact in true if fact.id == text]
    return numbered or [fact for fact in true if _has(fact.text, text) and not text.isdecimal()]


def _has(words: str, wanted: str) -> bool:
    return all(word in fold(words) for word in fold(wanted).split())


def _unforget(world: World, text: str) -> None:
    for forgotten in world.all(Forgotten):
        if forgotten.text == text:
            world.remove(forgotten)


def _edit_topics(game: Game, kind: str, world: World, text: str) -> list[Event]:
    """Run `/lines` or `/veils`: `spiders, drowning` adds, `drop spiders` removes, `none` clears."""
    topics: list[str] = getattr(world.one(Safety) if text else Safety.of(world), kind)
    dropping = re.match(r"(?i)(drop|remove) ", text)
    named = re.split(r"[,;\n]|\b(?:and|or)\b", text[dropping.end() if dropping else 0 :].lower())
    for typed in filter(None, (" ".join(one.split()).strip(" .\"'“”") for one in named)):
        topic = next((one for one in topics if fold(one) == fold(typed)), typed)
        if topic == "none":
            topics.clear()
        elif dropping and topic not in topics:
            raise Illegal(f"{quote(topic)} is not among the {kind}.")
        elif dropping:
            topics.remove(topic)
        elif topic not in topics:
            topics.append(Text("topic", "", "", LONGEST_TOPIC).accept(topic))
            for one in (one for one in game.everyone(world) if fold(one.name) == fold(topic)):
                topics += sorted({*map(fold, one.aliases)} - {*topics})  # such as their surname
        if len(topics) > MOST_TOPICS:
            raise Illegal(f"A campaign takes up to {MOST_TOPICS} {kind}.")
    how = f"/{kind} spiders, drowning adds some, and /{kind} drop spiders takes one away."
    title = f"{TOPICS[kind][0]}: {listing(topics) or 'none'}."
    return [Event("view", title)] if text else [Event("view", title), Event("aside", how)]
