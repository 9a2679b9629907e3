"""What the tables suggest, for each question that has a `DRAFT` in it."""

from collections.abc import Callable
from typing import Any

from shenk import (
    Choice,
    Decision,
    Person,
    Premise,
    Record,
    Someone,
    Spotlight,
    Step,
    Table,
    capital,
    is_dead,
)
from shenk_freeform.clocks import Clock
from shenk_freeform.scenes import Opening, Scene
from shenk_freeform.sheet import unfinished

SURPRISES = {"broken into": "oracle/trouble", "altered": "altered"}


class Start(Record):
    """The ready-made opening that the player was offered."""

    collection = "_start"
    row: dict[str, str] = {}


def hero(table: Table, question: Decision[Any]) -> dict[str, str]:
    start = {**table.draw("start"), "name": _line(table, "oracle/name")}
    table.add(Start(id=Start.collection, row=start))
    return start


def opening(table: Table, question: Decision[Opening]) -> Opening:
    if premise := Premise.of(table).text:  # of which the tables know nothing
        return Opening("", "You", "", [], "", "", Scene("", [], premise[:4000]))
    start = question.context or hero(table, question)
    if (drawn := table.one(Start).row).get("premise") == start["premise"]:
        start = drawn | start  # or else its threat and its thread belong to another story
    name, concept, premise = start["name"], start["concept"], start["premise"]
    scene = Scene("", [], f"You are {name}, {concept}. {premise}")
    threat, thread = start.get("threat", "")[:80], start.get("thread", "")
    return Opening("", name, concept, [premise], threat, thread, scene)


def frame(table: Table, question: Decision[Scene]) -> Scene:
    expected, surprise = question.context
    site, people = capital(expected or _line(table, "oracle/site")), []
    parts = [] if expected and len(site) < 60 else [f"{site}." if site[-1].isalnum() else site]
    if surprise:
        parts.append(_line(table, SURPRISES[surprise]))
    if not expected:
        parts.append(_line(table, "oracle/feature"))
        if not table.count(Person) or table.random.random() < 0.4:
            name, role = _line(table, "oracle/name"), _line(table, "oracle/role")
            people.append(Someone(name[:120], role=role[:500]))
            parts.append(f"Here is {name}, {role}, who wants {_line(table, 'oracle/want')}.")
        sequel = unfinished(table) and table.one(Spotlight).scene % 3 == 2
        parts.append(_line(table, "sequel" if sequel else "oracle/trouble"))
    parts.append(table.draw("intrusion")["text"])  # now and then, one of the player's complications
    situation = " ".join(parts).strip()[-4000:] or "Where are you, as it begins?"
    return Scene(site if len(site) < 60 else f"{site[:57]}…", people, situation)


def miss(table: Table, question: Decision[str]) -> str:
    complication = _line(table, "oracle/complication", situation=question.context)
    threatened = any(clock.threat for clock in table.all(Clock))
    return f"{complication} {_line(table, 'omen')}" if threatened else complication


def nearer(table: Table, question: Choice) -> str:
    return table.random.choice(list(question.options))


def _line(table: Table, name: str, **slots: str) -> str:
    """A row of a table, with the story's own people and threads in it."""
    found = {"person": [one.name for one in table.all(Person) if not is_dead(table, one.id)]}
    if name == "sequel" or table.random.random() < 0.2:  # or a lone thread would wear thin
        found["thread"] = [thread.text for thread in unfinished(table)]
    slots |= {slot: table.random.choice(texts) for slot, texts in found.items() if texts}
    return capital(text) if (text := table.draw(name, slots)["text"]).endswith(".") else text


DRAFTS: dict[str, Callable[[Table, Any], Any]] = {
    "hero": hero,
    "opening": opening,
    "frame": frame,
    "reading": lambda table, question: {"step": Step("story"), "happens": ""},
    "reply": lambda table, question: _line(table, "reply"),
    "twist": lambda table, question: _line(table, "oracle/event"),
    "miss": miss,
    "nearer": nearer,
    "reckoning": lambda table, question: f"{question.context} {table.draw('reckoning')['text']}",
}
