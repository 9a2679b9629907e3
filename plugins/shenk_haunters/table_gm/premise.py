"""Making a monster from keywords in the player's premise, without the ready-made city."""

import re
from typing import Literal, NamedTuple

from shenk import Premise, Someone, Table, fold, names_in, own_name, sentences
from shenk_haunters.rulebook import ARRAYS, KNACKS, TORMENTS
from shenk_haunters.rules.answers import SHORT, ArcSpec, ComplicationSpec, MonsterSpec, Opening
from shenk_haunters.state import LINE, NAME, Archetype, Options, archetypes
from shenk_haunters.table_gm.draw import byname
from shenk_haunters.table_gm.sheet import random_abilities


class Kind(NamedTuple):
    words: str
    archetype: str
    traits: str
    abilities: str
    urge: str
    origin: Literal["flesh", "former", "other"]
    bane: str


KINDS = [
    Kind("vampir|strigoi|jiangshi|lamia", "savage", "mesmerizing unseen",
         "darkness,fresh blood", "blood", "former", "Daylight"),
    Kind("wolf|were[a-z]|beast|jaguar|tiger|shapeshift", "savage", "deadly terrifying",
         "darkness,a chase", "the hunt", "flesh", "Silver"),
    Kind("ghoul|zombie|wendigo|ogre|troll", "savage", "deadly unseen",
         "darkness,the smell of death", "flesh", "former", "Salt"),
    Kind("siren|mermaid|selkie|rusalka|fox|succub", "savage", "mesmerizing unseen",
         "darkness,being admired", "devotion", "other", "Iron"),
    Kind("witch|sorcer|wizard|mage|shaman|necromanc|oracle", "canny", "all-knowing mesmerizing",
         "manipulation,fire,spirit", "what lies past death", "flesh", "Iron"),
    Kind("ghost|spirit|wraith|spect|phantom|drowned|revenant|dead", "canny", "unseen all-knowing",
         "illusion,air,spirit", "the life that you lost", "former", "Salt"),
    Kind("demon|devil|djinn|jinn|god|fae|fairy", "canny", "mesmerizing all-knowing",
         "creation,fire,air", "a perfect bargain", "other", "Iron"),
    Kind("golem|clay|gargoyle|statue|construct|robot|android|mumm|giant|gorgon", "grotesque",
         "unrelenting terrifying", "", "a place where nobody looks", "other", "Running Water"),
]  # fmt: skip
DEFAULT_KINDS = {"savage": KINDS[2], "canny": KINDS[5], "grotesque": KINDS[7]}
DEFAULT_ARC = ArcSpec(
    "Among People",
    ["Put somebody else's need before your own", "Let somebody see what you are"],
    "Choose between the one who knows you and what you are",
)
_CONCEPT_PATTERN = r"(?:\bI'm|\bI’m|\bI am|I play|{0},|{0} is) ((?:an?|the) [^.;!?]+)"


def opening(table: Table, name: str = "") -> Opening:
    premise = Premise.of(table).text
    name = name or own_name(premise) or byname(table)
    what = re.search(_CONCEPT_PATTERN.format(re.escape(name)), premise)
    others = [one for one in names_in(premise)[0] if fold(one.name) != fold(name)][:8]
    friend = next((one for one in others if one.role.startswith("your ")), None)
    if not friend and (
        kin := re.search(r"\b[Mm]y ((?:sist|broth|moth|fath|daught)er|son|friend)\b", premise)
    ):
        friend = Someone(f"your {kin[1]}", role="who knows what you are")
    spec = monster(table, name, what[1][:LINE] if what else "", friend)
    facts = [one.strip()[:LINE] for one in sentences(premise) if len(one.split()) > 3]
    return Opening(spec, people=others, facts=facts[:8], guessed=True)


def _kind_from_archetype(table: Table, kind: Archetype) -> Kind:
    traits, abilities = " ".join(kind.traits[:2]), ",".join(random_abilities(table, kind))
    urge = kind.urge_for or "what was taken from you"
    return Kind(re.escape(kind.id), kind.id, traits, abilities, urge, "former", "Iron")


def monster(
    table: Table, name: str, concept: str = "", friend: Someone | None = None
) -> MonsterSpec:
    options, told = table.one(Options), fold(concept or Premise.of(table).text)
    own = {one.id: _kind_from_archetype(table, one) for one in table.all(Archetype)}
    allowed = [key for key in archetypes(table) if fold(options.archetype) in ("any", key)]
    kinds = (*own.values(), *(one for one in KINDS if one.archetype not in own))
    named = (
        one for one in kinds if one.archetype in allowed and re.search(rf"\b({one.words})", told)
    )
    kind = next(named, None) or (DEFAULT_KINDS | own)[table.random.choice(allowed)]
    friend = friend or Someone(byname(table, [name]), role="who knows what you are")
    return MonsterSpec(
        name=name[:NAME],
        short=name.split()[0][:NAME],
        concept=re.sub(r"\bmy\b", "your", concept) or "a monster",
        archetype=kind.archetype,
        traits=kind.traits.split(),
        abilities=kind.abilities.split(",")
        if kind.abilities
        else [table.random.choice(list(TORMENTS))],
        urge=kind.urge,
        urges=[],
        origin=kind.origin if options.origin == "any" else options.origin,
        origin_is="the life that you have led",
        arc=DEFAULT_ARC,
        bond="companion" if options.bond == "any" else options.bond,
        bond_is=f"{friend.name}, {friend.role}"[:SHORT],
        contact=friend,
        knacks=table.random.sample(list(KNACKS), 4),
        complications=[ComplicationSpec("bane", kind.bane, 3)],
        dice=list(table.random.choice(archetypes(table)[kind.archetype].arrays or ARRAYS)),
    )
