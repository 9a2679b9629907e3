"""A written case, dealt with new names and put in the form that an authored one has."""

from collections.abc import Callable, Mapping

from shenk import Decision, Someone, Table
from shenk_haunters.rules.answers import CaseSpec, ClueSpec, SceneSpec, Suspect, Truth
from shenk_haunters.rules.telling import PARAGRAPH
from shenk_haunters.solo.cases import QUESTIONS
from shenk_haunters.table_gm import scenes
from shenk_haunters.table_gm.draw import Card, draw, line, newcomer


def case(table: Table, question: Decision[CaseSpec]) -> CaseSpec:
    card, people = draw(table, "case"), dict[str, Someone]()
    for slot in "abc":
        pronoun, _, role = card[slot].partition(", ")
        people[slot] = newcomer(table, role, pronoun, [one.short for one in people.values()])
    leads = table.random.sample(list(QUESTIONS)[1:], len(QUESTIONS) - 1)
    slots = scenes.slots(people, card["mask"])
    spec = from_cards(card, people, lambda name: draw(table, f"{card['key']}/{name}", **slots))
    spec.leads = ["what", *leads]  # the first scene, which the Urge may cut short
    focus = question.context
    spec.hook = line(table, f"referral/{focus.bond}", focus) + PARAGRAPH + spec.hook
    scenes.colour(table, spec.scene, "clue", focus)
    return spec


def from_cards(card: Card, people: Mapping[str, Someone], page: Callable[[str], Card]) -> CaseSpec:
    """`page` gives one of the case's own cards, with these people in it."""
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
