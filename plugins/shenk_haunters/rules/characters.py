"""Validating a Haunter's sheet, and adding the Haunter to the game."""

from shenk import (
    Fact,
    Illegal,
    Person,
    Someone,
    Table,
    World,
    called,
    fold,
    introduce,
    listing,
    new_id,
)
from shenk_haunters import rulebook
from shenk_haunters.rulebook import BONDS, KNACKS
from shenk_haunters.rules import citations, tags, urge
from shenk_haunters.rules.answers import MonsterSpec
from shenk_haunters.state import (
    NAMED,
    Arc,
    Archetype,
    Complication,
    Haunter,
    Newcomer,
    Options,
    archetypes,
)


def choices(world: World) -> str:
    """Describe the Archetypes, abilities and Knacks, for a GM who is making a monster."""
    kinds = []
    for key, kind in archetypes(world).items():
        kinds.append(f"A {key} ({kind.about}) has the Traits {listing(kind.traits)}.")
        if kind.powers != key or kind.abilities:
            among = f", from among {listing(kind.abilities)}" if kind.abilities else ""
            kinds.append(f"Its abilities are as a {kind.powers}'s{among}.")
    if (wanted := fold(world.one(Options).archetype)) != "any":
        kinds.append(f"This one is a {wanted}.")
    return (
        f"{' '.join(kinds)} A canny's abilities are three keywords from these two lists, and at "
        f"least one from each. Masteries: {listing(rulebook.MASTERIES)}. Matters: "
        f"{listing(rulebook.MATTERS)}. A grotesque's is one Torment: "
        f"{listing(rulebook.TORMENTS, 'or')}. "
        "A savage's are two places, fears or triggers that rouse them, in a few words each. The "
        f"Knacks are {listing(KNACKS)}."
    )


def check_archetype(world: World, name: str) -> Archetype:
    kinds = archetypes(world)
    if fold(name) not in kinds:
        how = " A file of them is given as archetypes=FILE." if "." in name else ""
        raise Illegal(f"The archetype is {listing(kinds, 'or')}, and not “{name[:80]}”.{how}")
    return kinds[fold(name)]


def check(world: World, spec: MonsterSpec) -> None:
    kind = check_archetype(world, spec.archetype)
    if len(set(map(fold, spec.traits)) & set(kind.traits)) != 2:
        raise citations.TRAITS.forbids(f"Those of a {kind.id} are {listing(kind.traits)}.")
    abilities = set(map(fold, spec.abilities))
    if kind.powers == "canny":
        if len(abilities & {*rulebook.MASTERIES, *rulebook.MATTERS}) != 3:
            raise citations.KEYWORDS.forbids("Those are not three keywords.")
        check_keywords(list(abilities))
    elif kind.powers == "grotesque" and not abilities & set(rulebook.TORMENTS):
        raise citations.TORMENT.forbids(f"Its ability is {listing(rulebook.TORMENTS, 'or')}.")
    elif kind.powers == "savage" and len(abilities - {""}) != 2:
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
    for group, name in ((rulebook.MASTERIES, "Mastery"), (rulebook.MATTERS, "Matter")):
        if not set(keywords) & set(group):
            raise citations.KEYWORDS.forbids(f"None of those is a {name}.")


def check_rating(rating: int) -> None:
    if rating not in rulebook.RATINGS:
        raise citations.COMPLICATION_CHOICE.forbids(f"{rating} is not a rating.")


def build(world: World, spec: MonsterSpec) -> Haunter:
    """Build a Haunter from a spec, without adding them to the game."""
    kind = check_archetype(world, spec.archetype)
    abilities = spec.abilities if kind.powers == "savage" else list(map(fold, spec.abilities))
    if kind.powers == "grotesque":
        abilities = [one for one in abilities if one in rulebook.TORMENTS][:1]
    knacks = dict.fromkeys([*(key for key in map(fold, spec.knacks) if key in KNACKS), *KNACKS])
    urges = {
        f"urge {at}": text
        for at, text in zip(rulebook.URGE_BANDS, spec.urges, strict=False)
        if text
    }
    return Haunter(
        name=spec.name,
        aliases=[spec.short or spec.name],
        concept=spec.concept,
        archetype=kind.id,
        plays_as=kind.powers if kind.powers != kind.id else "",
        urge=kind.starting_urge,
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
        threshold=kind.threshold or world.one(Options).threshold,
    )


def enrol(table: Table, spec: MonsterSpec) -> Haunter:
    return _add(table, build(table, spec), spec.contact)


def bring_in(table: Table, new: Newcomer) -> Haunter:
    """Add a Haunter from a file to the game, with their harm, crafts and fallout."""
    table.remove(new)
    haunter = _add(table, new.haunter, new.contact)
    haunter.urge = min(haunter.urge, urge.limit(table, haunter) - 1)
    for name, strength in new.harms.items():
        tags.shift(table, tags.harm(table, haunter, name), strength)
    for craft in new.crafts:
        craft.id, craft.maker = new_id(craft.name, table, *NAMED), haunter.id
        table.add(craft)
    for text in new.fallout:
        table.add(Fact(subject=haunter.id, text=text))
    return haunter


def _add(table: Table, haunter: Haunter, contact: Someone) -> Haunter:
    haunter.id = new_id(haunter.short, table, *NAMED)
    haunter.contact = introduce(table, contact).id
    return table.add(haunter)
