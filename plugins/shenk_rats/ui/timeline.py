"""`/timeline`: this present, and the erased ones that only the Rats remember."""

import math

from shenk import Event, Fact, Illegal, Present, World, capital
from shenk_rats.grammar import told
from shenk_rats.state import Hatred, Rat, Setting

PRESENTS_IN_DETAIL = 3
"""How many erased presents are shown with what they lost. Older ones get a line."""


def timeline(world: World, text: str) -> list[Event]:
    presents = world.all(Present)
    if text:
        if text not in map(str, range(1, len(presents) + 2)):
            raise Illegal(f"Give a present from 1 to {len(presents) + 1}, or nothing for them all.")
        return _present_in_full(world, int(text) - 1)
    older, events, date = [], [], world.one(Setting).date
    for number, present in enumerate(presents, 1):
        act = (
            f"{world.get(Rat, present.by).short} went back to {date(present.year)}: {present.act}."
        )
        if number <= len(presents) - PRESENTS_IN_DETAIL:
            older.append([str(number), f"Scene {present.scene}. {act}"])
        else:
            lost = [["was", told(world, fact)] for fact in world.all(Fact) if fact.until == number]
            title = f"Present {number}, erased in scene {present.scene}. {act}"
            events.append(Event("timeline", title, lost))
    if older:
        events.insert(
            0, Event("timeline", "Erased long ago (/timeline 1 shows one in full)", older)
        )
    return events + _present_in_full(world, len(presents))


def _present_in_full(world: World, number: int) -> list[Event]:
    """The players' lives in one present, a subject at a time. `/web` has the links."""
    theirs = [rat for rat in world.all(Rat) if not rat.rival]
    subjects = {id: world.get(Hatred, id).name for r in theirs for id in (*r.hatreds, *r.released)}
    subjects |= {rat.id: f"{rat.short}'s life" for rat in theirs}
    elsewhere: list[list[str]] = []
    groups: dict[str, list[list[str]]] = {id: [] for id in subjects}
    for fact in sorted(world.all(Fact), key=lambda fact: fact.year or math.inf):
        true = fact.since <= number < (fact.until or number + 1)
        news = number and fact.since == number
        if true and fact.aspect != "unwritten" and (news or fact.subject in subjects):
            text = told(world, fact) + _status_tag(fact, number)
            when = world.one(Setting).date(fact.year) if fact.year else "today"
            groups.get(fact.subject, elsewhere).append([when, text])
    which = "this one" if number == len(world.all(Present)) else "erased"
    events = [Event("reshape", f"Present {number + 1}, {which}")]
    events += [
        Event("timeline", capital(subjects[id]), rows) for id, rows in groups.items() if rows
    ]
    return [*events, Event("timeline", "New elsewhere", elsewhere)] if elsewhere else events


def _status_tag(fact: Fact, number: int) -> str:
    if number and fact.since == number and not fact.event:
        return " [nailed]" if fact.nailed else " [new]"
    return " [unsettled]" if 0 < fact.unsettled <= number else ""
