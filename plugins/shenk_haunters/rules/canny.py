"""The Canny's magic: a Mastery, a Matter and a size."""

from dataclasses import replace

from shenk import Choice, Table, World
from shenk_haunters.rulebook import EFFECTS, MASTERIES, MATTERS
from shenk_haunters.rules import actions, citations, urge
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.state import Actor, Haunter, actor

TRICK = "trick"


def held(haunter: Haunter, group: tuple[str, ...]) -> list[str]:
    return [keyword for keyword in haunter.abilities if keyword in group]


def spells(caster: Actor) -> dict[str, str]:
    """The spells that a Canny can roll in place of a Trait, such as `illusion of fire`."""
    if not (isinstance(caster, Haunter) and caster.powers == "canny"):
        return {}
    pairs = ((a, b) for a in held(caster, MASTERIES) for b in held(caster, MATTERS))
    return {f"{a} of {b}": f"Magic: {a.title()} of {b.title()}" for a, b in pairs}


def is_spell(attempt: Attempt) -> bool:
    return attempt.trait in spells(attempt.actor)


def check(world: World, text: str = "") -> None:
    if (haunter := actor(world)).powers != "canny":
        raise citations.KEYWORDS.forbids(f"{haunter.short} is not Canny.")
    actions.check_in_scene(world)


def sized(spell: Attempt, size: str) -> Attempt:
    return replace(spell, die=EFFECTS[size].die, urge=EFFECTS[size].urge)


def foresee(spell: Attempt) -> str:
    return f"{spell.label}: d6, d10 or d16, for 2, 4 or 8 Urge"


def ask_size(table: Table, haunter: Haunter, spell: Attempt, suggestion: str) -> str:
    options = {}
    for size, (_, die, price) in EFFECTS.items():
        one = sized(spell, size)
        roll = f"d{one.sides}, {one.odds}" if die else "no roll"
        options[size] = f"{size.title()}: {roll}. {urge.price(table, haunter, price)}"
    question = Choice(
        "size",
        f"{spell.label}. How large an effect?",
        suggestion,
        options,
        seat=haunter.id,
        rule=citations.MAGIC,
        routine=suggestion == TRICK
        and bool(spell.details.happens)
        and not urge.crosses(table, haunter, 1),
        preview=lambda size: EFFECTS[size].about,
    )
    return table.ask(question)
