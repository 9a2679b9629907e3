"""Haunters' sheets as a file, with a heading for each: docs/characters.md has the format."""

import re
from collections.abc import Sequence

from shenk import (
    Card,
    Field,
    Fields,
    Illegal,
    Someone,
    World,
    facts,
    fold,
    listing,
    named,
    write_card,
)
from shenk_haunters import rulebook
from shenk_haunters.files import archetypes as archetype_file
from shenk_haunters.rules import characters, tags, urge
from shenk_haunters.rules.answers import ArcSpec, ComplicationSpec, MonsterSpec
from shenk_haunters.state import (
    MOST_PLAYERS,
    NAME,
    Archetype,
    Case,
    Craft,
    Haunter,
    Newcomer,
    archetypes,
    contact,
    haunters,
)
from shenk_haunters.table_gm.premise import DEFAULT_ARC
from shenk_haunters.table_gm.sheet import short_name

FIELDS = (
    *("short", "concept", "archetype", "dice", "abilities", "urge for", "origin", "skills", "bond"),
    *("contact", "knacks", "arc", "conclusion", "moments", *rulebook.COMPLICATIONS),
    *("xp", "urge", "threshold", *archetype_file.URGE_FIELDS),
)
REPEATED = ("trigger", "harm", "craft", "relic", "in hand", "fallout", "solved")


def load(world: World, cards: Sequence[Card]) -> str:
    sheets, names = [card for card in cards if any(":" in line.text for line in card.lines)], []
    for card in (card for card in sheets if _is_archetype(card)):
        archetype_file.read(world, card)
    for card in (card for card in sheets if not _is_archetype(card)):
        party = [*haunters(world), *(one.haunter for one in world.all(Newcomer))]
        new = _read_sheet(world, card.fields(FIELDS, REPEATED))
        if any(fold(one.short) == fold(new.haunter.short) for one in party):
            raise card.title.error(f"another Haunter goes by {new.haunter.short}. Give a “short”.")
        if len(party) == MOST_PLAYERS:
            raise card.title.error(f"{MOST_PLAYERS} players are as many as one keyboard takes.")
        names.append(world.add(new).haunter.name)
    if not names:
        raise cards[0].title.error("there is no sheet. One is a name as a heading, and its fields.")
    return listing(names)


def _is_archetype(card: Card) -> bool:
    return fold(card.title.text).startswith("archetype")


def _read_sheet(world: World, fields: Fields) -> Newcomer:
    spec = _read_spec(world, fields)
    try:
        characters.check(world, spec)
    except Illegal as error:
        raise fields.title.error(f"{spec.name}: {error}") from None
    haunter = characters.build(world, spec)
    haunter.xp = fields.get("xp", 0).number(0, 1000)
    haunter.urge = fields.get("urge", haunter.urge).number(0, 30)
    haunter.threshold = fields.get("threshold", haunter.threshold).number(5, 50)
    haunter.arc.moments = fields.get("moments", 0).number(0, 1000)
    haunter.solved = [one.words() for one in fields.all("solved")]
    for held in fields.all("in hand"):
        knack, roll = _read_rated(held, 5, 100)
        haunter.favours[_read_knack(knack)] = roll
    crafts = [_read_craft(one) for name in ("craft", "relic") for one in fields.all(name)]
    harms = (_read_rated(one, 1, haunter.threshold - 1) for one in fields.all("harm"))
    return Newcomer(
        haunter=haunter,
        contact=spec.contact,
        harms={name.words(NAME): strength for name, strength in harms},
        crafts=crafts,
        fallout=[one.words() for one in fields.all("fallout")],
    )


def _read_spec(world: World, fields: Fields) -> MonsterSpec:
    name = fields.title.words(NAME)
    if not name:
        raise fields.title.error("the heading is the Haunter's name.")
    kinds = archetypes(world)
    given = fields["archetype"]
    kind = kinds[given.with_text(re.sub(r"(?i)^the ", "", given.text)).one_of(kinds)]
    sides = dict(map(_read_trait, fields["dice"].items()))
    traits = [trait for trait in sides if trait in rulebook.MONSTROUS]
    if len(traits) != 2 or len(sides) != 4:
        raise fields["dice"].error("give four, as in: deadly d12, unseen d10, origin d8, bond d8.")
    for trait in traits:
        fields["dice"]._replace(text=trait, name=f"a Trait of the {kind.name}").one_of(kind.traits)
    origin, origin_is = _read_kind(
        fields["origin"], {k: one.name for k, one in rulebook.ORIGINS.items()}
    )
    bond, bond_is = _read_kind(fields["bond"], {k: one.name for k, one in rulebook.BONDS.items()})
    friend, _, role = map(str.strip, fields.get("contact", bond_is).words().partition(","))
    complications = [
        (key, *_read_rated(fields[key], 3, 5)) for key in rulebook.COMPLICATIONS if key in fields
    ]
    for _, extra, _ in complications[2:]:
        raise extra.error("a Haunter has up to two Complications.")
    keys = {fold(label): key for key, label in rulebook.CIRCUMSTANCES.items()}
    abilities = [one.words(NAME) for one in fields["abilities"].items()]
    return MonsterSpec(
        name=name,
        short=fields.get("short", short_name(name)).words(NAME),
        concept=fields.get("concept", f"a {kind.name}").words(),
        archetype=kind.id,
        traits=traits,
        abilities=[keys.get(fold(one), one) for one in abilities],
        urge=fields["urge for"].words(),
        urges=[fields.get(line).words() for line in archetype_file.URGE_FIELDS],
        origin=origin,  # type: ignore[arg-type]
        origin_is=origin_is,
        arc=_read_arc(fields),
        bond=bond,  # type: ignore[arg-type]
        bond_is=bond_is,
        contact=Someone(friend[:NAME] or bond_is[:NAME], short_name(friend[:NAME] or "?"), role),
        knacks=list(map(_read_knack, fields.get("knacks").items())),
        complications=[ComplicationSpec(key, one.words(NAME), n) for key, one, n in complications],  # type: ignore[arg-type]
        dice=[sides[trait] for trait in (*traits, "origin", "bond")],
        skills=[
            one.one_of(rulebook.SKILLS) for one in fields.get("skills", "talk, streets").items()
        ],
    )


def _read_trait(field: Field) -> tuple[str, int]:
    """Parse `Deadly d12`. An Origin's die may go by its own name, such as Profession."""
    name, _, sides = field.text.rpartition(" ")
    name = "origin" if name.title() in (one.trait for one in rulebook.ORIGINS.values()) else name
    trait = field.with_text(name.rstrip(":=")).one_of((*rulebook.MONSTROUS, "origin", "bond"))
    return trait, archetype_file.read_die(field.with_text(sides))


def _read_kind(field: Field, names: dict[str, str]) -> tuple[str, str]:
    """Parse `former, a nurse` into a kind, given by key or by name, and a description."""
    sort, _, what = map(str.strip, re.sub(r"[:;]", ",", field.words(), count=1).partition(","))
    keys = {fold(name): key for key, name in names.items()}
    key = keys.get(fold(sort)) or field.with_text(sort).one_of(names)
    return key, what or names[key]


def _read_rated(field: Field, default: int, most: int) -> tuple[Field, int]:
    """Parse `Silver 3`, `Silver-3` or `Silver (3)` into a name and a number."""
    if not (rated := re.fullmatch(r"(.*?\S)[ ,(-]+(?:rated )?(\d+)\)?", field.words())):
        return field, default
    return field.with_text(rated[1]), field.with_text(rated[2]).number(1, most)


def _read_knack(field: Field) -> str:
    keys = {fold(knack.name): key for key, knack in rulebook.KNACKS.items()}
    return keys.get(fold(field.text)) or field.one_of(rulebook.KNACKS)


def _read_arc(fields: Fields) -> ArcSpec:
    """Read a sheet's Arc. One from the book needs only its title."""
    title = fields.get("arc", DEFAULT_ARC.title).words(NAME)
    default = ArcSpec(title, DEFAULT_ARC.triggers, DEFAULT_ARC.conclusion)
    for key, arc in rulebook.ARCS.items():
        if fold(arc.title) == fold(title):
            default = ArcSpec(arc.title, list(arc.triggers), arc.conclusion, key)
    if len(triggers := [one.words() for one in fields.all("trigger")]) not in (0, 2):
        raise fields["trigger"].error("an Arc has two triggers, on a line each.")
    conclusion = fields.get("conclusion", default.conclusion).words()
    return ArcSpec(default.title, triggers or default.triggers, conclusion, default.key)


def _read_craft(field: Field) -> Craft:
    """Parse `Jam-Jar Lantern, d8, 5`: a craft's name, die and Threshold."""
    if not (parts := re.fullmatch(r"(.*?\S),? (d\d+)(?:,? (\d+))?", field.words())):
        raise field.error("give its name, its die and its Threshold: Lantern, d8, 5.")
    return Craft(
        name=field.with_text(parts[1]).words(NAME),
        die=archetype_file.read_die(field.with_text(parts[2])),
        threshold=field.with_text(parts[3] or "5").number(1, 50),
        expert=field.name == "relic",
    )


def save(world: World, name: str, secrets: bool) -> str:
    if not (party := haunters(world) or world.all(Haunter)):
        raise Illegal("There is no Haunter yet.")
    party = [named(name, world.all(Haunter))] if name else party[-MOST_PLAYERS:]
    own = filter(
        None, (world.find(Archetype, key) for key in dict.fromkeys(h.archetype for h in party))
    )
    return "".join([*(_write_sheet(world, one) for one in party), *map(archetype_file.write, own)])


def _write_sheet(world: World, haunter: Haunter) -> str:
    friend, arc = contact(world, haunter), haunter.arc
    crafts = world.where(Craft, maker=haunter.id)
    harms = tags.on(world, haunter.id, "harm")
    solved = [*haunter.solved, *(case.title for case in world.all(Case) if case.outcome)]
    fields = {
        "short": haunter.short,
        "concept": haunter.concept,
        "archetype": haunter.archetype,
        "dice": ", ".join(f"{trait} d{sides}" for trait, sides in haunter.dice.items()),
        "abilities": ", ".join(one.replace(",", "") for one in haunter.abilities),
        "urge for": haunter.urge_is,
        "origin": f"{haunter.origin}, {haunter.origin_is}",
        "skills": ", ".join(haunter.skills),
        "bond": f"{haunter.bond}, {haunter.bond_is}",
        "contact": f"{friend.name}, {friend.role}".strip(", "),
        "knacks": ", ".join(haunter.knacks),
        "arc": arc.title,
        "trigger": arc.triggers,
        "conclusion": arc.conclusion,
        "moments": arc.moments,
        **{kind: f"{one.name} {one.rating}" for kind, one in sorted(haunter.complications.items())},
        **{
            line: haunter.colour.get(line) or haunter.colour.get(f"{line}, told", "")
            for line in archetype_file.URGE_FIELDS
        },
        "xp": haunter.xp,
        "urge": min(haunter.urge, urge.limit(world, haunter) - 1),
        "threshold": haunter.threshold,
        "harm": [f"{tag.name} {min(tag.strength, haunter.threshold - 1)}" for tag in harms],
        "craft": [f"{c.name}, d{c.die}, {c.threshold}" for c in crafts if not c.expert],
        "relic": [f"{c.name}, d{c.die}, {c.threshold}" for c in crafts if c.expert],
        "in hand": [f"{knack} {roll}" for knack, roll in haunter.favours.items() if roll],
        "fallout": [fact.text for fact in facts(world, haunter.id) if not fact.aspect],
        "solved": list(dict.fromkeys(solved)),
    }
    return write_card(f"## {haunter.name}", fields)
