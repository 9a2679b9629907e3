"""What the tables suggest, for each question that has a `DRAFT` in it."""

import re
from collections.abc import Callable
from typing import Any

from shenk import (
    Choice,
    Decision,
    Heard,
    Person,
    Premise,
    Question,
    Record,
    Someone,
    Spotlight,
    Stage,
    Step,
    Table,
    arrival,
    at_hand,
    capital,
    hear,
    names_in,
    opening_row,
    own_name,
    reply_to,
    sentences,
    story_row,
)
from shenk_freeform.clocks import Clock
from shenk_freeform.scenes import Drafted, Opening, Scene
from shenk_freeform.sheet import unfinished

SURPRISES = {"broken into": "oracle/trouble", "altered": "altered"}


class Start(Record):
    """The ready-made opening that the player was offered."""

    collection = "_start"
    row: dict[str, str] = {}


def hero(table: Table, question: Decision[Any]) -> dict[str, str]:
    start = {**table.draw("start"), "name": _draw_text(table, "oracle/name")}
    table.add(Start(id=Start.collection, row=start))
    return start


def opening(table: Table, question: Decision[Opening]) -> Opening:
    if premise := Premise.of(table).text:
        return _opening_from_premise(premise)
    start = question.context
    if "premise" not in start:
        start = hero(table, question) | start
    if (drawn := table.one(Start).row).get("premise") == start["premise"]:
        start = drawn | start  # or else its threat and its thread belong to another story
    name, concept, premise = start["name"], start["concept"], start["premise"]
    scene = Scene("", [], f"You are {name}, {concept}. {premise}")
    threat, thread = start.get("threat", "")[:80], start.get("thread", "")
    return Opening("", name, concept, [premise], threat, thread, scene)


def _opening_from_premise(premise: str) -> Opening:
    name, (people, places) = own_name(premise) or "You", names_in(premise)
    facts = [one.strip()[:500] for one in sentences(premise) if len(one.split()) > 3][:8]
    asked = Question("Where are you as it begins, and what has just happened?", "How it began")
    scene = Scene(next(iter(places), ""), [], "The story is yours.", asked)
    cast = [one for one in people if one.name != name][:12]
    return Opening("", name, "", facts, "", "", scene, people=cast)


def _scene_from_player(table: Table, expected: str, surprise: str) -> Scene:
    """A scene where the player has said that they go, or else with one of their people."""
    heard, living = _classify(table, expected), at_hand(table)
    if expected:
        who, (text, asked) = arrival(table, heard, table.all(Person))
    else:
        who = table.random.choice(living).short if living and table.random.random() < 0.7 else ""
        text, asked = opening_row(table, "scene" if who else "alone", who)
    if surprise == "broken into":
        twist, asked = story_row(table, "twist", who)
        text = f"{text} {twist}"
    elif surprise:
        asked = Question(
            "It is not quite as you expected. What is different?", "What was different"
        )
    place = heard.place or (f"With {who}" if who else "" if heard.kind == "go" else expected)
    return Scene(capital(place)[:60], [Someone(who[:120])] if who else [], text[-4000:], asked)


def frame(table: Table, question: Decision[Scene]) -> Scene:
    expected, surprise = question.context
    if Premise.of(table).text or _classify(table, expected).kind == "go":
        return _scene_from_player(table, expected, surprise)
    site, people = capital(expected or _draw_text(table, "oracle/site")), []
    parts = [] if expected and len(site) < 60 else [f"{site}." if site[-1].isalnum() else site]
    if surprise:
        parts.append(_draw_text(table, SURPRISES[surprise]))
    if not expected:
        parts.append(_draw_text(table, "oracle/feature"))
        if not table.count(Person) or table.random.random() < 0.4:
            name, role = _draw_text(table, "oracle/name"), _draw_text(table, "oracle/role")
            people.append(Someone(name[:120], role=role[:500]))
            parts.append(f"Here is {name}, {role}, who wants {_draw_text(table, 'oracle/want')}.")
        sequel = unfinished(table) and table.one(Spotlight).scene % 3 == 2
        parts.append(_draw_text(table, "sequel" if sequel else "oracle/trouble"))
    parts.append(table.draw("intrusion")["text"])  # now and then, one of the player's complications
    situation = " ".join(parts).strip()[-4000:] or "Where are you, as it begins?"
    return Scene(site if len(site) < 60 else f"{site[:57]}…", people, situation)


def reading(table: Table, question: Decision[Any]) -> dict[str, Any]:
    if re.search(
        r"(?i)\b(that's a miss|it's a miss|I (miss|fail)(ed)?([.!,]|$))", question.context
    ):
        return {"step": Step("miss", question.context), "happens": ""}
    steps = {"go": Step("shenk", question.context), "undo": Step("undo")}
    step = steps.get(_classify(table, question.context).kind, Step("story"))
    return {"step": step, "happens": ""}


def reply(table: Table, question: Decision[str]) -> str:
    heard = _classify(table, question.context)
    if heard.kind == "risk":
        return "That could go wrong. Roll for it, or ask with ?, and give /miss if it does."
    if Premise.of(table).text or heard.kind in ("ask", "say", "kind", "question"):
        return _remember_draft(table, *reply_to(table, heard, table.all(Person)))
    return _draw_text(table, "reply")


def twist(table: Table, question: Decision[str]) -> str:
    if Premise.of(table).text:
        return _remember_draft(table, *story_row(table, "twist"))
    return _draw_text(table, "oracle/event")


def miss(table: Table, question: Decision[str]) -> str:
    if Premise.of(table).text:
        return _remember_draft(table, *story_row(table, "miss"))
    complication = _draw_text(table, "oracle/complication", situation=question.context)
    threatened = any(clock.threat for clock in table.all(Clock))
    return f"{complication} {_draw_text(table, 'omen')}" if threatened else complication


def nearer(table: Table, question: Choice) -> str:
    return table.random.choice(list(question.options))


def _classify(table: Table, text: str) -> Heard:
    people = table.all(Person)
    return hear(text, people, [one for one in people if one.id in Stage.of(table).present])


def _remember_draft(table: Table, text: str, question: Question) -> str:
    drafted = table.one(Drafted)
    drafted.text, drafted.question = text, question
    return text


def _draw_text(table: Table, name: str, **slots: str) -> str:
    """A row of a table, with the story's own people and threads in it."""
    found = {"person": [one.name for one in at_hand(table)]}
    if name == "sequel" or table.random.random() < 0.2:  # seldom, or one thread is overused
        found["thread"] = [thread.text for thread in unfinished(table)]
    slots |= {slot: table.random.choice(texts) for slot, texts in found.items() if texts}
    return capital(text) if (text := table.draw(name, slots)["text"]).endswith(".") else text


DRAFTS: dict[str, Callable[[Table, Any], Any]] = {
    "hero": hero,
    "opening": opening,
    "frame": frame,
    "reading": reading,
    "reply": reply,
    "twist": twist,
    "miss": miss,
    "nearer": nearer,
    "reckoning": lambda table, question: f"{question.context} {table.draw('reckoning')['text']}",
}
