"""What a legal Haunter is, and bringing one into the game."""

from shenk import Illegal, Person, Table, World, called, fold, introduce, listing, new_id
from shenk_haunters import book
from shenk_haunters.book import ARCHETYPES, BONDS, KNACKS
from shenk_haunters.rules import citations
from shenk_haunters.rules.answers import MonsterSpec
from shenk_haunters.state import NAMED, Arc, Complication, Haunter, Options

_TRAITS = " ".join(
    f"A {key} ({kind.about}) has the Traits {listing(kind.traits)}."
    for key, kind in ARCHETYPES.items()
)
CHOICES = (
    f"{_TRAITS} A canny's abilities are three keywords from these two lists, and at least one from "
    f"each. Masteries: {listing(book.MASTERIES)}. Matters: {listing(book.MATTERS)}. A grotesque's "
    f"is one Torment: {listing(book.TORMENTS, 'or')}. A savage's are two places, fears or triggers "
    f"that rouse them, in a few words each. The Knacks are {listing(KNACKS)}."
)
"""What a GM is told of the book's lists."""


def check(world: World, spec: MonsterSpec) -> None:
    allowed = ARCHETYPES[spec.archetype].traits
    if len(set(map(fold, spec.traits)) & set(allowed)) != 2:
        raise citations.TRAITS.forbids(f"Those of a {spec.archetype} are {listing(allowed)}.")
    abilities = set(map(fold, spec.abilities))
    if spec.archetype == "canny":
        if len(abilities & {*book.MASTERIES, *book.MATTERS}) != 3:
            raise citations.KEYWORDS.forbids("Those are not three keywords.")
        check_keywords(list(abilities))
    elif spec.archetype == "grotesque" and not abilities & set(book.TORMENTS):
        raise citations.TORMENT.forbids(f"It is {listing(book.TORMENTS, 'or')}.")
    elif spec.archetype == "savage" and len(abilities - {""}) != 2:
        raise citations.CIRCUMSTANCES.forbids("Name two.")
    if len({one.kind for one in spec.complications}) < len(spec.complications):
        raise citations.COMPLICATION_CHOICE.forbids("Those are of one type.")
    for one in spec.complications:
        check_rating(one.rating)
    contact = called(world, spec.contact.name, *NAMED)
    if fold(spec.contact.name) in map(fold, (spec.name, spec.short)) or not isinstance(
        contact, Person | None
    ):
        raise Illegal("The one who stands for the Bond must be somebody else.")


def check_keywords(keywords: list[str]) -> None:
    for group, name in ((book.MASTERIES, "Mastery"), (book.MATTERS, "Matter")):
        if not set(keywords) & set(group):
            raise citations.KEYWORDS.forbids(f"None of those is a {name}.")


def check_rating(rating: int) -> None:
    if rating not in book.RATINGS:
        raise citations.COMPLICATION_CHOICE.forbids(f"{rating} is not a rating.")


def made(world: World, spec: MonsterSpec) -> Haunter:
    """A Haunter who is not yet in the game."""
    abilities = spec.abilities if spec.archetype == "savage" else list(map(fold, spec.abilities))
    if spec.archetype == "grotesque":
        abilities = [one for one in abilities if one in book.TORMENTS][:1]
    knacks = dict.fromkeys([*(key for key in map(fold, spec.knacks) if key in KNACKS), *KNACKS])
    urges = {f"urge {at}": text for at, text in zip(book.URGE_BANDS, spec.urges, strict=False)}
    return Haunter(
        name=spec.name,
        aliases=[spec.short or spec.name],
        concept=spec.concept,
        archetype=spec.archetype,
        dice=dict(zip([*map(fold, spec.traits), "origin", "bond"], spec.dice, strict=True)),
        abilities=list(filter(None, abilities)),
        urge_is=spec.urge,
        origin=spec.origin,
        origin_is=spec.origin_is,
        skills=list(spec.skills),
        arc=Arc(spec.arc.key, spec.arc.title, list(spec.arc.triggers), spec.arc.conclusion),
        bond=spec.bond,
        bond_is=spec.bond_is,
        knacks=list(knacks)[: BONDS[spec.bond].knacks],
        complications={one.kind: Complication(one.name, one.rating) for one in spec.complications},
        colour=spec.crafts | urges,
        threshold=world.one(Options).threshold,
    )


def enrol(table: Table, spec: MonsterSpec) -> Haunter:
    haunter = made(table, spec)
    haunter.id = new_id(haunter.short, table, *NAMED)
    haunter.contact = introduce(table, spec.contact).id
    return table.add(haunter)
