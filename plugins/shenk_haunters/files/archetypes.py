"""Archetypes as a file, with a heading for each: docs/characters.md has the format."""

import re
from collections.abc import Sequence

from shenk import Card, Field, Fields, Illegal, World, fold, listing, write_card
from shenk_haunters import rulebook
from shenk_haunters.rules import characters, dice
from shenk_haunters.state import NAME, Archetype, archetypes

URGE_FIELDS = ("urge 1", "urge 5", "urge 10")
FIELDS = (
    "powers",
    "about",
    "traits",
    "abilities",
    "urge",
    "urge for",
    "threshold",
    "starting urge",
)


def load(world: World, cards: Sequence[Card]) -> str:
    found = [read(world, card) for card in cards if any(":" in line.text for line in card.lines)]
    if not found:
        raise cards[0].title.error("there is no Archetype. One is a heading, with fields under it.")
    return listing(one.name for one in found)


def read(world: World, card: Card) -> Archetype:
    """Add the Archetype on a card. Named like one of the book's, it overrides the fields given."""
    fields = card.fields([*FIELDS, *URGE_FIELDS], ["dice"])
    name = re.sub(r"(?i)^(archetype:? )?(the )?", "", card.title.words(NAME))
    if not re.search(r"\w", name) or fold(name) == "any":
        raise card.title.error("an Archetype needs a name of its own.")
    powers = (
        fold(name)
        if fold(name) in rulebook.ARCHETYPES
        else fields["powers"].one_of(rulebook.ARCHETYPES)
    )
    base = archetypes(World({}))[powers]
    traits = [one.one_of(rulebook.MONSTROUS) for one in fields.get("traits").items()] or base.traits
    if len(set(traits)) < 2:
        raise fields["traits"].error("an Archetype has at least two Monstrous Traits.")
    return world.add(
        Archetype(
            id=fold(name),
            name=name,
            about=fields.get("about", fields.get("", base.about).text).words(),
            powers=powers,
            traits=list(dict.fromkeys(traits)),
            abilities=_read_abilities(fields, powers),
            urge=fields.get("urge", base.urge).words(NAME),
            urge_for=fields.get("urge for").words(),
            lines=[fields.get(line).words() for line in URGE_FIELDS],
            arrays=list(map(_read_dice_array, fields.all("dice"))),
            threshold=fields["threshold"].number(10, 50) if "threshold" in fields else 0,
            starting_urge=fields.get("starting urge", 0).number(0, 4),
        )
    )


def write(kind: Archetype) -> str:
    fields: dict[str, object] = {
        "powers": kind.powers,
        "about": kind.about,
        "traits": ", ".join(kind.traits),
        "abilities": ", ".join(kind.abilities),
        "urge": kind.urge,
        "urge for": kind.urge_for,
        **dict(zip(URGE_FIELDS, kind.lines, strict=False)),
        "dice": [" ".join(f"d{sides}" for sides in array) for array in kind.arrays],
        "threshold": kind.threshold or "",
        "starting urge": kind.starting_urge or "",
    }
    return write_card(f"## Archetype: {kind.name}", fields)


def _read_abilities(fields: Fields, powers: str) -> list[str]:
    """Read the abilities that a Haunter of this Archetype may choose among."""
    if "abilities" not in fields:
        return []
    field = fields["abilities"]
    lists = {
        "canny": (*rulebook.MASTERIES, *rulebook.MATTERS),
        "grotesque": tuple(rulebook.TORMENTS),
    }
    chosen = [
        one.one_of(lists[powers]) if powers in lists else one.words(NAME) for one in field.items()
    ]
    chosen = list({fold(one): one for one in chosen}.values())
    if len(chosen) < (least := rulebook.ABILITIES[powers]):
        raise field.error(f"a Haunter with the {powers}'s powers needs {least} to choose from.")
    try:
        if powers == "canny":
            characters.check_keywords(chosen)
    except Illegal as error:
        raise field.error(str(error)) from None
    return chosen


def read_die(field: Field) -> int:
    try:
        return dice.parse(field.text)
    except Illegal as error:
        raise field.error(str(error)) from None


def _read_dice_array(field: Field) -> list[int]:
    sides = [read_die(field.with_text(one)) for one in re.split(r"[\s,;]+", field.text.strip(",;"))]
    if len(sides) != 4:
        raise field.error("a Haunter has four dice, as in d12 d10 d8 d8.")
    return sides
