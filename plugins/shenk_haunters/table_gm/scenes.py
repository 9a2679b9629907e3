"""The table GM's scenes: drawn from cards, then fitted to the Haunters' sheets."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

from shenk import (
    Decision,
    Heard,
    Named,
    Person,
    Safety,
    Someone,
    Table,
    Thread,
    arrival,
    capital,
    hear,
    is_dead,
    mentioned,
    named_in,
)
from shenk_haunters.rulebook import CIRCUMSTANCES, MOST_URGE, TERRITORIES, URGE_BANDS
from shenk_haunters.rules import tags, urge
from shenk_haunters.rules.answers import (
    SHORT,
    Alternative,
    Details,
    Dilemma,
    Fallout,
    Finding,
    SceneSpec,
)
from shenk_haunters.rules.telling import PARAGRAPH, joined
from shenk_haunters.solo import cases
from shenk_haunters.solo.overwhelm import NEGLECT
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import (
    LINE,
    Case,
    Echo,
    Haunter,
    Options,
    Plot,
    Scene,
    Visited,
    actor,
    contact,
    current_case,
    haunters,
)
from shenk_haunters.table_gm import replies
from shenk_haunters.table_gm.draw import Card, draw, items, line, newcomer, way

CONTACT_CHANCE = {"affiliation": 0.2, "companion": 0.35, "rumor": 0.15}
CUTAWAY_CHANCE, CIRCUMSTANCE_CHANCE = 0.3, 0.45


def frame(table: Table, question: Decision[SceneSpec]) -> SceneSpec:
    purpose: Purpose = question.context
    cutaway = recap = ""
    if purpose.kind in ("clue", "return") and purpose.topic and not purpose.foe_moved:
        if table.random.random() < CUTAWAY_CHANCE:
            cutaway = line(table, f"meanwhile/{purpose.focus.bond}", purpose.focus)
        else:
            recap = _previous_outcome_line(table)
    if not (card := _card_for(table, purpose)):
        return _improvised_scene(table, purpose.words)
    people = named_in(table, card["frame"], Person)
    spec = from_card(card, [Someone(one.name, one.short, one.role) for one in people])
    spec.situation, spec.cutaway = joined([recap, PARAGRAPH, spec.situation]), cutaway
    if (case := current_case(table)) and purpose.kind == cases.SHOWDOWN:
        spec.threshold = table.get(Plot, case.id).threshold
    if case and not spec.obstacle:  # so nothing guards its clue
        left = cases.unfound(table, case).items()
        spec.clues = [
            Finding(n, clue.text[:LINE]) for n, clue in left if clue.shows == purpose.topic
        ][:1]
    personalise(table, spec, purpose.kind, purpose.focus)
    return spec


def _improvised_scene(table: Table, words: str) -> SceneSpec:
    """Improvise a scene at a place that has no card, with whoever the player went to see."""
    people, case, details = table.where(Person, secret=False), current_case(table), Details()
    who, (text, question) = arrival(table, heard := hear(words, people), people)
    if case and mentioned(who, cases.suspects(table, case)):  # a suspect's facts are fixed
        if heard.then:
            replies.fill_in(table, Heard(heard.then, who), details)
        text, question = f"You find {who}. {details.happens}".strip(), details.question
    place = capital(heard.place) or (f"A visit to {who}" if who else "Elsewhere")
    there = [Someone(who)] if who else []
    return SceneSpec(place[:SHORT], there, text, details.clues, question=question)


def from_card(card: Card, people: Sequence[Someone]) -> SceneSpec:
    """Build a scene from a card. Any of `people` whom its frame names are present."""
    tag, _, strength = card.get("tag", " 0").rpartition(" ")
    named = (Named(id=str(n), name=one.name, aliases=[one.short]) for n, one in enumerate(people))
    return SceneSpec(
        place=card["text"],
        people=[people[int(one.id)] for one in mentioned(card["frame"], named)][:8],
        situation=card["frame"],
        obstacle=card["obstacle"],
        threshold=int(card["threshold"]),
        progress=card["progress"],
        harm=card.get("harm", ""),
        tag=tag,
        strength=int(strength),
        circumstances=items(card.get("ground", "")),
        card={key: text for key, text in card.items() if key != "frame"},
    )


def slots(people: Mapping[str, Someone], culprit: str) -> dict[str, str]:
    """The names that fill the slots of a written case's cards."""
    names = {slot.upper(): one.name for slot, one in people.items()}
    return {"culprit": culprit, **names, **{slot: one.short for slot, one in people.items()}}


def _card_for(table: Table, purpose: Purpose) -> Card | None:
    case, focus = current_case(table), purpose.focus
    if purpose.card:
        return purpose.card
    if purpose.kind == "return":
        thread, echo = table.get(Thread, purpose.topic), table.get(Echo, purpose.topic)
        person, past = table.get(Person, thread.subject), table.find(Case, echo.case)
        title = past.title if past else ""
        return draw(table, f"return/{echo.kind}", focus, person=person.short, past=title)
    if purpose.kind == "urge":
        return _urge_card(table, focus, "bond", Someone(""))
    if not case:
        return draw(table, "trouble", focus)
    if not (name := "showdown" if purpose.kind == "showdown" else purpose.topic):
        return None
    dealt = table.get(Plot, case.id).cards.get(name)
    is_written = case.key and not case.from_file
    card = dealt or (_written_card if is_written else _plain_card)(table, case, name)
    if name != "showdown" and Safety.of(table).fade(card["frame"]) != card["frame"]:
        card = draw(table, "trouble", focus)  # the clue lies elsewhere, then
    visit = f"{case.id}/{name}/{card['text']}"
    is_the_first = name == "what" and cases.has_scene(table, case, name)
    if card["obstacle"] and (table.find(Visited, visit) or is_the_first):
        return {**card, "frame": line(table, "again", obstacle=card["obstacle"])}
    table.add(Visited(id=visit))
    return card


def _written_card(table: Table, case: Case, name: str) -> Card:
    people = {slot: table.get(Person, id) for slot, id in case.people.items()}
    named = {slot: Someone(one.name, one.short) for slot, one in people.items()}
    return draw(table, f"{case.key}/{name}", **slots(named, cases.culprit(table, case)))


def _plain_card(table: Table, case: Case, name: str) -> Card:
    """Make a card from a case's own clues, for a lead that has no written scene."""
    if name == "showdown":
        foe = cases.foe(table, case)
        card = {"text": "The showdown", "obstacle": foe.short, "kind": "person", "threshold": "15"}
        where = cases.known(table, case).get("where", "")
        return card | {
            "progress": "Stopped",
            "frame": f"{where} {foe.name} is waiting for you.".strip(),
        }
    left = (clue for clue in cases.unfound(table, case).values() if clue.shows == name)
    clue, people = next(left, None), cases.suspects(table, case)
    living = [one for one in people if not is_dead(table, one.id)]
    # The culprit may be asked like anybody else, but would not own up.
    asked = [one for one in living if name != "who" or one is not cases.foe(table, case)]
    if clue and clue.where:
        asked = mentioned(clue.where, living)
    elif name not in ("who", "why", "next"):
        asked = []
    if asked:
        who = table.random.choice(asked).short
        card = {**draw(table, "lead/person", suspect=who), "obstacle": who, "kind": "person"}
    else:
        card = {**draw(table, "lead/thing"), "kind": "thing"}
    if clue and clue.where:
        card |= {"text": clue.where, "won": clue.text}
    return card | {"threshold": "10", "clue": clue.text if clue else ""}


def _previous_outcome_line(table: Table) -> str:
    """An opening line that recalls how the previous scene ended."""
    last = table.one(Scene)
    if last.kind not in ("clue", "return") or not last.outcome:
        return ""
    before = re.sub(r"^(The|An?) ", "the ", re.sub(r"^(Under|Behind) ", "", last.place))
    return line(table, "wake/won" if last.outcome == "won" else "wake/lost", before=before)


def personalise(table: Table, spec: SceneSpec, kind: str, focus: Haunter) -> None:
    """Add what comes from these sheets: a friend, a circumstance, the Urge, a Complication."""
    if kind == "urge" or not table.one(Options).solo:
        return
    party, told, band = haunters(table), [], urge.band(table, focus)
    chance = CONTACT_CHANCE[focus.bond] + (0.25 if focus.powers == "grotesque" else 0)
    willing = len(party) == 1 and tags.strain(table, focus).strength < 5
    if willing and kind == "clue" and table.random.random() < chance:
        spec.people = [*spec.people[:7], Someone(contact(table, focus).name)]
        told.append(line(table, f"along/{focus.bond}", focus))
    for savage in (haunter for haunter in party if haunter.powers == "savage"):
        movable = [one for one in savage.abilities if one not in TERRITORIES]
        is_roused = set(savage.abilities) & set(spec.circumstances)
        if movable and not is_roused and table.random.random() < CIRCUMSTANCE_CHANCE:
            spec.circumstances.append(one := table.random.choice(movable))
            name = one if one in CIRCUMSTANCES else "own"
            told.append(line(table, f"circumstance/{name}", tag=one))
    if band not in (0, MOST_URGE) and table.random.random() <= 0.4 + band * 0.06:
        told.append(line(table, f"urge/{focus.powers}/{band}", focus))
    spec.situation = joined([spec.situation, PARAGRAPH, *told, table.draw("intrusion")["text"]])
    chance = 0.3 + 0.05 * [0, *URGE_BANDS].index(band)
    if focus.complications and kind != "showdown" and table.random.random() <= chance:
        spec.complication = cast(Any, table.random.choice(list(focus.complications)))


def giving_in(table: Table, question: Decision[Fallout]) -> Fallout:
    haunter = question.context
    victim = newcomer(table, f"someone who met {haunter.short} on a bad night")
    cards = {price: dict(_urge_card(table, haunter, price, victim)) for price in ("bond", "case")}
    bond, case = (Alternative(card["choice"], card["fallout"]) for card in cards.values())
    return Fallout(bond, case, victim, cards)


def _urge_card(table: Table, haunter: Haunter, price: str, victim: Someone) -> Card:
    name = f"urge/{haunter.powers}/{price}"
    return draw(table, name, haunter, stranger=victim.name, person=victim.short)


def who_pays(table: Table, question: Decision[str]) -> str:
    is_hurried = cases.is_lost(table, NEGLECT + 6)
    return "bond" if is_hurried else table.random.choice(["bond", "case"])


def conclusion(table: Table, question: Decision[Dilemma]) -> Dilemma:
    haunter = actor(table)
    card = draw(table, f"arc/{haunter.arc.key}/end", haunter, tag=haunter.arc.title)
    one, other = (Alternative(w.action, w.result) for w in (way(card["one"]), way(card["other"])))
    return Dilemma(card["text"], card["frame"], one, other)
