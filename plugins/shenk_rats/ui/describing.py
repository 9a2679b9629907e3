"""A Rat from one sentence: the GM drafts all that is words, and the player edits it."""

from dataclasses import replace
from typing import Any

from shenk import GM, PLAYER, Choice, Decision, Form, Illegal, Number, Table, Text, fold, listing
from shenk_rats import grammar
from shenk_rats.names import given_name
from shenk_rats.rules import web
from shenk_rats.state import FACT, KINDS, NAME, Hatred, Link, Options, Rat, Setting
from shenk_rats.table_gm.sheet import Description, Sheet

EXAMPLE = "A night-shift nurse who hates the landlord who evicted her mother"


def describe(table: Table) -> Sheet:
    about = table.ask(Text("concept", "Who is your Rat, in a sentence?", EXAMPLE, FACT))
    fields = _sheet_fields(Sheet(table, guided=False))
    brief = (
        f"Make a character for this setting: {table.one(Setting).name}. "
        f"The player describes them so: {about}\nKeep all that the player says. Invent the rest."
    )
    form = Form.of("concept", "GM, the Rat.", *fields, seat=GM, brief=brief, improvise=True)
    drafted = table.ask(form)
    if drafted == form.suggestion:
        table.say("aside", "No model drafted that (see /model), so this one is rolled.")
    fields = [replace(field, suggestion=drafted[field.key]) for field in fields]

    def check(answers: dict[str, Any]) -> None:
        if fold(short := given_name(answers["name"])) in (fold(r.short) for r in table.all(Rat)):
            raise Illegal(f"Another Rat goes by {short}. Choose a name apart.")

    answers = table.ask(Form.of("sheet", "Your Rat.", *fields, seat=PLAYER, check=check))
    # A reason that is still as it was rolled has the rolled name in it.
    rolled_as, short = given_name(form.suggestion["name"]), given_name(answers["name"])
    hatreds = [
        (
            answers[f"hatred-{n}"],
            answers[f"kind-{n}"],
            grammar.sentence(answers[f"reason-{n}"].replace(rolled_as, short)),
        )
        for n in range(1, table.one(Options).hate + 1)
    ]
    love = answers["love"].replace(rolled_as, short)
    description = Description(answers["name"], answers["age"], love, answers["profession"], hatreds)
    return Sheet(table, guided=False, description=description)


def reword_links(table: Table, rat: Rat) -> None:
    """A person in the GM's seat may reword the links among this Rat's own hatreds."""
    fields, links = [], [one for one in table.all(Link) if set(one.ends) <= set(rat.hatreds)]
    for n, link in enumerate(links, 1):
        pair = listing(table.get(Hatred, end).name for end in link.ends)
        draft = web.description(table, link).text
        fields.append(Text(f"link-{n}", f"{pair}:", draft, FACT))
    worded = table.ask(Form.of("links", "GM, the web.", *fields, seat=GM))
    for link, text in zip(links, worded.values(), strict=True):
        if text != (fact := web.description(table, link)).text:
            web.reword(table, fact, text)


def _sheet_fields(rolled: Sheet) -> list[Decision[Any]]:
    rat, year = rolled.rat, rolled.table.one(Setting).year
    fields: list[Decision[Any]] = [
        Text("name", "Name:", rat.name, NAME, brief="a given name and a surname"),
        Number("age", "Age:", year - rat.born, 10, 100, brief="in years"),
        Text("profession", "Profession:", rat.trade, NAME, brief="their trade, in a word or two"),
        Text("love", "Love:", rat.loves, NAME, brief="who or what they love most"),
    ]
    for n, (hatred, _) in enumerate(rolled.hatreds, 1):
        what = "another person, group, place or thing"
        if n == 1:
            what = "a person: invent their full name"
        why = "a full sentence: what it once did to the character, naming them both"
        fields += [
            Text(f"hatred-{n}", f"Hatred {n}:", hatred.name, NAME, brief=f"what they hate: {what}"),
            Choice(f"kind-{n}", "Its kind:", hatred.kind, KINDS, brief="which sort that is"),
            Text(f"reason-{n}", "Why:", hatred.reason, FACT, brief=why),
        ]
    return fields
