"""A case as a file: docs/cases.md has the format."""

import re
from collections.abc import Sequence

from shenk import (
    Card,
    Field,
    Fields,
    Illegal,
    Named,
    Premise,
    World,
    facts,
    fold,
    listing,
    named,
    write_card,
)
from shenk_haunters.content import CASES
from shenk_haunters.rulebook import MONSTROUS, SKILLS
from shenk_haunters.solo import cases
from shenk_haunters.solo.cases import PREVENTED, QUESTIONS, SHOWDOWN
from shenk_haunters.state import LINE, NAME, SLOT, Case, CaseFile, Clue, Part, Plot, fill

PEOPLE = "abcde"
PLACE, PASSAGE = 120, 1500
DRAWN_NAME = 30  # the most characters in a drawn name
STORY = {
    **dict.fromkeys(QUESTIONS, LINE),
    **dict.fromkeys(("mask", "goal", "threat", "edge", "strike"), NAME),
    **dict.fromkeys(("hook", "first move", "second move", "doom", "saved", "lost"), PASSAGE),
    **dict.fromkeys(("world", "story"), PASSAGE),
    **{f"{truth} lead": LINE for truth in QUESTIONS},
    **{f"{slot} {what}": LINE for slot in PEOPLE for what in ("secret", "signs")},
}
"""The longest that each field may be."""
DEFAULTS = {
    "mask": "the culprit",
    "goal": "The Trail",
    "threat": "Time Running Out",
    "edge": "The Weakness",
    "strike": "Wounded",
    "first move": "{culprit} strikes again, at somebody else.",
    "second move": "{culprit} has learned that you are looking, and strikes at you.",
    "doom": "It is too late, and {culprit} has done it.",
    "saved": "It is over.",
    "lost": "Nothing was stopped.",
}
WAY_FIELDS = [f"{beat} {trait}" for beat in "123" for trait in (*MONSTROUS, *SKILLS)]
SCENE = {
    **dict.fromkeys(("frame", "look", "won", "lost", "mercy", *WAY_FIELDS), PASSAGE),
    **{f"{beat} {what}": LINE for beat in "123" for what in ("cost", "turn")},
    **dict.fromkeys(("obstacle", "progress", "harm", "tag", "kind", "threshold"), NAME),
    **dict.fromkeys(("lead", "ground", "helps", "hinders"), LINE),
}


def load(world: World, cards: Sequence[Card]) -> str:
    scenes = {lead: card for card in cards if (lead := _lead_of(card))}
    for card in (card for card in cards if _lead_of(card) and scenes[_lead_of(card)] is not card):
        raise card.title.error(f"the case has another scene for {_lead_of(card)}, further down.")
    title = next((card for card in cards if fold(card.title.text) != "case"), cards[0]).title
    lines = [line for card in cards if not _lead_of(card) for line in _field_lines(card)]
    clues = [f"{truth} clue" for truth in QUESTIONS]
    fields = Card(title, lines=lines).fields([*STORY, *PEOPLE, "foe", "key", "threshold"], clues)
    people = {slot: _read_part(fields[slot]) for slot in PEOPLE if slot in fields or slot == "a"}
    for slot, part in people.items():
        if part.name and [fold(one.name) for one in people.values()].count(fold(part.name)) > 1:
            raise fields[slot].error(f"two people are called {part.name}.")
    names = {slot: "x" * (len(one.name) or DRAWN_NAME) for slot, one in people.items()}
    names |= {slot.upper(): name for slot, name in names.items()}
    names["culprit"] = "x" * max(DRAWN_NAME, len(fields.get("mask").text))
    needed = ("hook", *QUESTIONS)
    story = {name: _checked(fields[name], STORY[name], names) for name in needed}
    story |= {name: _checked(fields[name], STORY[name], names) for name in STORY if name in fields}
    is_stock = title.file in CASES
    file = CaseFile(
        title=title.words(PLACE) or "A case",
        key=title.file.stem if is_stock else "",
        people=people,
        foe=_foe_slot(fields["foe"], people),
        threshold=fields.get("threshold", 15).number(15, 25),
        story=DEFAULTS | story,
        clues=[_read_clue(one, names) for name in clues for one in _clue_fields(fields, name)],
        scenes={lead: _read_scene(card, lead, names) for lead, card in scenes.items()},
    )
    world.add(file)
    return file.title


def _lead_of(card: Card) -> str:
    """The lead that a card is the scene for, from a heading such as `who` or `KEY/who`."""
    section, own = (fold(title).rpartition("/")[2] for title in (card.section, card.title.text))
    lead = section if section in (*QUESTIONS, SHOWDOWN) else own
    is_scene = lead in (*QUESTIONS, SHOWDOWN) and any(":" in line.text for line in card.lines)
    return lead if is_scene else ""


def _field_lines(card: Card) -> list[Field]:
    """A card's lines without its opening remarks, which would run on from the field above."""
    first = next((at for at, line in enumerate(card.lines) if ":" in line.text), len(card.lines))
    return card.lines[first:]


def _checked(field: Field, longest: int, names: dict[str, str]) -> str:
    for slot in SLOT.findall(field.text):
        if slot not in names:
            slots = listing((f"{{{one}}}" for one in names), "or")
            raise field.error(f"{{{slot}}} stands for nobody. It may be {slots}.")
    field.with_text(fill(field.text, names)).words(longest)
    return field.text


def _read_part(field: Field) -> Part:
    """Parse `Ada Quill, a nurse`, or `she, a nurse` for somebody whose name is drawn."""
    first, _, role = map(str.strip, field.words().partition(","))
    if fold(first) in ("she", "he", "they"):
        return Part("", "" if fold(first) == "they" else fold(first), role)
    if re.match(r"(an?|the) [a-z]", field.text):
        return Part("", "", field.text)
    if not re.search(r"\w", first):
        raise field.error("give a name, or she or he, and after a comma who they are.")
    return Part(field.with_text(first).words(NAME), "", re.sub(r"(?i)^(s?he|they), *", "", role))


def _foe_slot(field: Field, people: dict[str, Part]) -> str:
    by_name = (slot for slot, one in people.items() if fold(one.name) == fold(field.text))
    return next(by_name, "") or field.with_text(field.text.strip("{}")).one_of(people)


def _clue_fields(fields: Fields, name: str) -> list[Field]:
    for extra in fields.all(name)[5:]:
        raise extra.error("a truth takes up to five clues.")
    return fields.all(name)


def _read_clue(field: Field, names: dict[str, str]) -> Clue:
    where, arrow, text = map(str.strip, field.text.partition("=>"))
    if not (where and arrow and text):
        raise field.error("a clue is written “where it is => what it shows”.")
    where, text = (
        _checked(field.with_text(t), n, names) for t, n in ((where, PLACE), (text, PASSAGE))
    )
    return Clue(where, text, field.name.split()[0])


def _read_scene(card: Card, lead: str, names: dict[str, str]) -> dict[str, str]:
    fields = card.fields([*SCENE, "place"])
    place = fields.get("place", card.title.text.rpartition("/")[2])
    scene = {"text": _checked(place, PLACE, names), "frame": fields["frame"].text}
    scene |= {name: _checked(fields[name], SCENE[name], names) for name in SCENE if name in fields}
    for name in (name for name in (*WAY_FIELDS, "mercy") if name in fields):
        action, _, result = map(str.strip, fields[name].text.partition("=>"))
        if not (action and result):
            raise fields[name].error(f"{name} is written “I do this. => This comes of it.”")
        _checked(fields[name].with_text(action), LINE, names)
        scene[name] = f"{action} => {result}"
    if "tag" in fields:
        if not (tag := re.fullmatch(r"(.*?\S)[ -]+([1-9]|1[0-4])", scene["tag"])):
            raise fields["tag"].error("a tag is a name and a strength up to 14, as in Darkness 5.")
        scene["tag"] = f"{tag[1]} {tag[2]}"
    for name in (name for name in ("helps", "hinders") if name in fields):
        traits = (*MONSTROUS, "origin", "bond", "all")
        scene[name] = ", ".join(one.one_of(traits) for one in fields[name].items())
    least = 15 if lead == SHOWDOWN else 5
    return {
        "obstacle": "",
        "progress": "Overcome",
        **scene,
        "kind": fields.get("kind", "person").one_of(("person", "creature", "thing")),
        "threshold": str(fields.get("threshold", max(10, least)).number(least, 25)),
    }


def save(world: World, title: str, secrets: bool) -> str:
    """Write a played case as a file, with the names used in play, and clues instead of scenes."""
    played = [one for one in world.all(Case) if world.find(Plot, one.id)]
    if not played:
        raise Illegal("This campaign has had no case yet.")
    closed = [one for one in played if one.outcome or secrets]
    titled = (Named(id=one.id, name=one.title) for one in played)
    case = world.get(Case, named(title, titled).id) if title else (closed or played)[-1]
    if not (case.outcome or secrets):
        raise Illegal(f"{case.title} is still open, and its file tells all. Add --secrets for it.")
    plot = world.get(Plot, case.id)
    people = dict(zip(PEOPLE, cases.suspects(world, case), strict=False))
    truths = {fact.aspect: fact.text for fact in facts(world, case.id)}
    fields: dict[str, str | list[str]] = {
        **{
            slot: f"{one.name.replace(',', '')}, {cases.role(case, one)}"[:LINE]
            for slot, one in people.items()
        },
        "foe": next(slot for slot, one in people.items() if one is cases.foe(world, case)),
        "mask": case.mask,
        "hook": plot.hook or f"Everybody is talking of {case.mask}.",
        "world": " ".join(Premise.of(world).text.split()),
        "story": plot.story,
    }
    for truth in QUESTIONS:
        fields[truth] = truths[truth].removeprefix(PREVENTED)
        fields[f"{truth} lead"] = case.lines.get(truth, "")
        fields[f"{truth} clue"] = [
            f"{c.where or 'Somewhere'} => {c.text}" for c in plot.clues if c.shows == truth
        ]
    for slot, one in people.items():
        fields[f"{slot} secret"] = "".join(
            clue.text for clue in plot.clues if clue.suspect == one.id
        )
        signs = (
            text.removeprefix(f"{one.name}: ")
            for text in plot.signs
            if text.startswith(f"{one.name}: ")
        )
        fields[f"{slot} signs"] = "".join(signs)
    fields |= dict(zip(("first move", "second move"), plot.moves, strict=False))
    fields |= {
        name: str(getattr(plot, name))
        for name in ("goal", "threat", "edge", "threshold", "strike", "doom", "saved", "lost")
    }
    truncated = {
        name: text[: STORY[name]] if name in STORY and isinstance(text, str) else text
        for name, text in fields.items()
    }
    return write_card(f"# {case.title}", truncated).replace("{", "(").replace("}", ")")
