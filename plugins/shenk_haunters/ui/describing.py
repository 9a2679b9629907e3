"""A Haunter from one sentence: the GM picks and words what it can, and the player edits it."""

from dataclasses import replace

from shenk import DRAFT, GM, Choice, Form, Table, Text
from shenk_haunters.rules import characters
from shenk_haunters.rules.answers import MonsterSpec
from shenk_haunters.state import LINE, NAME
from shenk_haunters.table_gm.characters import kinds
from shenk_haunters.table_gm.sheet import Sheet
from shenk_haunters.ui import views

EXAMPLE = "A drowned ferryman who still meets the last boat, and dotes on his granddaughter"
DRAFTED = {
    "name": "a given name and a surname",
    "concept_is": "what they are, in a line that starts with a small letter",
    "traits": "",
    "keywords": "at least one Mastery and one Matter",
    "torment": "",
    "circumstances": "",
    "urge_is": "a short phrase",
    "origin_is": "a short phrase",
    "bond_is": "the people or person who tie them to humanity, in a short phrase",
}
"""The questions of guided creation that the GM answers, and what each needs besides its prompt."""


def show(table: Table, spec: MonsterSpec) -> MonsterSpec:
    event = views.character(table, characters.build(table, spec), spec.contact.name)
    table.say(event.kind, event.text, event.rows)
    return spec


def describe(table: Table) -> MonsterSpec:
    about = table.ask(Text("concept", "What is your monster, in a sentence?", EXAMPLE, LINE))
    brief = f"Make a monster. The player describes it so: {about}\nKeep all that the player says."
    fields = [
        Choice(
            key,
            f"{key.title()}:",
            DRAFT,
            {name: option.about for name, option in options.items()},
            brief="whichever fits best",
        )
        for key, options in kinds(table).items()
    ]
    chosen = table.ask(
        Form.of("kind", "GM, the kind of monster.", *fields, seat=GM, brief=brief, improvise=True)
    )
    rolled = Sheet(table, guided=False, wishes={key: [value] for key, value in chosen.items()})
    asked = [
        replace(question, brief=f"{question.prompt} {DRAFTED[question.key]}", verbs={})
        for question in rolled.asked
        if question.key in DRAFTED
    ]
    contact = "a given name and a surname, for the one person who stands for that tie"
    asked.append(Text("contact", "Who stands for it?", rolled.contact.name, NAME, brief=contact))
    form = Form.of("concept", "GM, the monster.", *asked, seat=GM, brief=brief, improvise=True)
    if (drafted := table.ask(form)) == form.suggestion:
        table.say("aside", "No model drafted that (see /model), so this one is rolled.")
        sheet = rolled
    else:
        wishes = {key: [value] for key, value in (chosen | drafted).items()}
        sheet = Sheet(table, guided=False, wishes=wishes)
    answers = {"go": "Begin", "edit": "Edit it, a question at a time"}
    while True:
        show(table, sheet.spec)
        if table.ask(Choice("go", "Ready?", "go", answers)) == "go":
            return sheet.spec
        sheet = Sheet(table, guided=True, wishes=sheet.answers)
