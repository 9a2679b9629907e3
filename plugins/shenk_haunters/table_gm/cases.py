"""The tables' cases, written or dealt, in the form that an authored one has."""

import re
from collections.abc import Callable, Mapping

from shenk import (
    Decision,
    Person,
    Premise,
    Someone,
    Table,
    at_hand,
    called,
    is_dead,
    names_in,
    sentences,
)
from shenk_haunters.rules.answers import CaseSpec, ClueSpec, Mystery, SceneSpec, Suspect, Truth
from shenk_haunters.rules.telling import PARAGRAPH
from shenk_haunters.solo.cases import QUESTIONS
from shenk_haunters.solo.plots import SUSPECTS, CaseRequest
from shenk_haunters.state import LINE, NAMED, Case, Culprit, Haunter, Options
from shenk_haunters.table_gm import case_files, dealing, scenes
from shenk_haunters.table_gm.draw import Card, byname, draw, line, newcomer

MOST_DRAWS = 20


def mystery(table: Table, question: Decision[Mystery]) -> Mystery:
    """A placeholder opening, whose hook is guessed from the premise for the first case."""
    told = [] if table.count(Case) else sentences(Premise.of(table).text)[1:]
    others = (one for one in told if len(one.split()) > 4 and not re.search(r"^\W*(I|My)\b", one))
    hook = " ".join("".join(others).split())[:LINE]
    return Mystery(title="?", mask="?", suspects=[], hook=hook or "?", scene=SceneSpec("", [], ""))


def case(table: Table, question: Decision[CaseSpec]) -> CaseSpec:
    wanted: CaseRequest = question.context
    if wanted.file:
        return case_files.case(table, wanted.file)
    is_dealt = Premise.of(table).text or table.one(Options).cases == "dealt"
    if is_dealt or not (spec := _draw_written_case(table)):
        spec = dealing.deal(table, _pick_suspects(table, wanted), wanted.trouble, wanted.culprit)
    spec.hook = line(table, f"referral/{wanted.focus.bond}", wanted.focus) + PARAGRAPH + spec.hook
    scenes.personalise(table, spec.scene, "clue", wanted.focus)
    return spec


def _pick_suspects(table: Table, wanted: CaseRequest) -> list[Someone]:
    """Four suspects: those whom the player names, then their story's cast, then new people."""
    people = list(wanted.suspects)
    excluded = {*table.values(Haunter, "contact"), *table.values(Culprit, "person")}
    if Premise.of(table).text:
        listed = filter(None, map(str.strip, re.split(r"[,;]| and ", wanted.names)))
        named = [next(iter(names_in(f"It is {one}")[0]), Someone(one[:120])) for one in listed]
        cast = [Someone(p.name, p.short) for p in at_hand(table)[-12:] if p.id not in excluded]
        for one in (*named, *cast):
            known = called(table, one.name, *NAMED)
            is_free = not known or (isinstance(known, Person) and not is_dead(table, known.id))
            one = Someone(known.name, known.short) if known else one
            if is_free and one.name.lower() not in [other.name.lower() for other in people]:
                people.append(one)
    while len(people) < SUSPECTS:
        taken = [one.short or one.name for one in people]
        is_own = Premise.of(table).text
        people.append(Someone(byname(table, taken)) if is_own else newcomer(table, "", "", taken))
    return people[:SUSPECTS]


def _draw_written_case(table: Table) -> CaseSpec | None:
    """Draw a written case that no Haunter has played, in this campaign or an earlier one."""
    met = table.values(Case, "title") | table.values(Haunter, "solved")
    cards = (draw(table, "case") for _ in range(MOST_DRAWS))
    if not (card := next((one for one in cards if one["text"] not in met), None)):
        return None
    people: dict[str, Someone] = {}
    for slot in "abc":
        pronoun, _, role = card[slot].partition(", ")
        people[slot] = newcomer(table, role, pronoun, [one.short for one in people.values()])
    leads = table.random.sample(list(QUESTIONS)[1:], len(QUESTIONS) - 1)
    slots = scenes.slots(people, card["mask"])
    spec = from_cards(card, people, lambda name: draw(table, f"{card['key']}/{name}", **slots))
    spec.leads = ["what", *leads]  # the first scene, which the Urge may cut short
    return spec


def from_cards(card: Card, people: Mapping[str, Someone], page: Callable[[str], Card]) -> CaseSpec:
    """Build a written case. `page` gives one of its cards by name, with `people` filled in."""
    story, pages = page("story"), {truth: page(truth) for truth in QUESTIONS}
    first: SceneSpec = scenes.from_card(pages["what"], list(people.values()))
    truths = {
        truth: Truth(
            story[truth],
            [ClueSpec(one["text"], one["won"])],
            one.get("lead", "I go back to where it began."),
        )
        for truth, one in pages.items()
    }
    return CaseSpec(
        key=card["key"],
        title=card["text"],
        suspects=[Suspect(one.name, one.short, one.role) for one in people.values()],
        culprit=people[card["foe"]].name,
        mask=card["mask"],
        what=truths["what"],
        who=truths["who"],
        where=truths["where"],
        why=truths["why"],
        weakness=truths["weakness"],
        next=truths["next"],
        looks=[ClueSpec(one["text"], one["look"]) for one in pages.values()],
        goal=story["goal"],
        threat=story["threat"],
        edge=story["edge"],
        threshold=int(page("showdown")["threshold"]),
        strike=story["strike"],
        first_move=story["first move"],
        second_move=story["second move"],
        doom=story["doom"],
        saved=story["saved"],
        lost=story["lost"],
        hook=story["hook"],
        scene=first,
    )
