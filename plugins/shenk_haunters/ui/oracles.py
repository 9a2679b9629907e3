"""Haunters' own oracles, and the names that a campaign puts into the general ones."""

from shenk import Oracle, Person, Reading, Table, World, capital
from shenk_haunters.rules.characters import check_archetype
from shenk_haunters.rules.dials import URGE_LIMIT
from shenk_haunters.solo import cases
from shenk_haunters.state import (
    Culprit,
    Haunter,
    Options,
    Scene,
    archetypes,
    contact,
    current_case,
    haunters,
)
from shenk_haunters.table_gm.draw import Card, newcomer


def slots(table: Table) -> dict[str, str]:
    """Names for the oracles' slots. An unknown foe goes by their mask, so nothing is spoiled."""
    if not (haunter := _current_haunter(table)):
        return {}
    friend = contact(table, haunter)
    found = {"urge": haunter.urge_is, "origin": haunter.origin_is, "contact": friend.short}
    excluded = {friend.id}
    if case := current_case(table):
        found["culprit"] = cases.culprit(table, case)
        # Leaving a foe out of the draw while they are still unknown would point at them.
        excluded |= set() if table.get(Culprit, case.id).secret else {cases.foe(table, case).id}
    others = [one.name for one in table.all(Person) if one.id not in excluded and not one.secret]
    return found | {"person": table.random.choice(others or ["an old acquaintance"])}


def scene(table: Table, situation: str) -> Reading:
    return _scene_reading(table.draw("trouble", slots(table)))


def urge(table: Table, situation: str) -> Reading:
    """Draw an Urge scene for the Archetype that `situation` names, or else the Haunter's own."""
    haunter, words = _current_haunter(table), situation.lower()
    kinds = archetypes(table)
    named = (key for key, kind in kinds.items() if key in words or kind.urge.lower() in words)
    archetype = next(named, haunter.archetype if haunter else table.one(Options).archetype)
    kind = check_archetype(
        table, table.random.choice(list(kinds)) if archetype == "any" else archetype
    )
    given = slots(table) | ({"name": haunter.short} if haunter else {})
    victim = newcomer(table, "")
    given |= {"stranger": victim.name, "person": victim.short}
    card = table.draw(
        f"urge/{kind.powers}/{table.random.choice(['bond', 'case'])}",
        given,
        "" if kind.id == kind.powers else "yours",
    )
    why = ["Urge", f"{kind.urge}, for a {kind.name} at {URGE_LIMIT.read(table)}."]
    return _scene_reading(card, why, ["Fallout", card["fallout"]])


def case(table: Table, situation: str) -> Reading:
    """A case in brief. None of these is one that the table GM runs, so nothing is spoiled."""
    card = dict(table.draw("oracle/case"))
    title, hook = card.pop("text"), card.pop("hook")
    return Reading(f"{title}. {hook}", rows=[[capital(key), text] for key, text in card.items()])


def _scene_reading(card: Card, *rows: list[str]) -> Reading:
    effect = f"{capital(card['obstacle'])}: Threshold {card['threshold']}, "
    effect += f"Taken Out by {card['progress']}. Scene Tag {'-'.join(card['tag'].rsplit(' ', 1))}."
    effect += f" The harm is {card['harm']}." if card.get("harm") else ""
    clue = ["A closer look", card["look"]]
    return Reading(f"{card['text']}. {card['frame']}", effect, [clue, *rows])


def _current_haunter(world: World) -> Haunter | None:
    party = haunters(world)
    return next((one for one in party if one.id == world.one(Scene).actor), next(iter(party), None))


ORACLES = [
    Oracle("scene", "An obstacle, with its Threshold and Tags", scene),
    Oracle("cost", "The price of a roll of 1 to 4"),
    Oracle("case", "A whole case in brief: its hook, suspects and truth", case),
    Oracle("urge", "The scene that is played when the Urge takes over", urge),
]
