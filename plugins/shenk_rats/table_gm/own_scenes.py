"""Scenes that ask the player for details: in a story with a premise, or where they choose to go."""

import msgspec

from shenk import (
    Question,
    Someone,
    Spotlight,
    Table,
    arrival,
    at_hand,
    capital,
    facts,
    hear,
    mentioned,
    opening_row,
    recalled,
)
from shenk_rats import grammar
from shenk_rats.names import people
from shenk_rats.rules.answers import Scene
from shenk_rats.state import Hatred, Obstacle, Rat, at_the_table, kind_of
from shenk_rats.table_gm.draw import draw
from shenk_rats.table_gm.premise import default_reason

QUIET_EVERY = 5  # scenes


def is_quiet(table: Table) -> bool:
    return (table.one(Spotlight).scene + 1) % QUIET_EVERY == 0


def quiet_scene(table: Table, rat: Rat, hatred: Hatred) -> Scene:
    """A scene with the Love, and no contest."""
    row = draw(table, "yours/quiet", rat)
    there = mentioned(rat.loves, at_hand(table))[:1] if rat.love_kind == "person" else []
    scene = _build_scene(rat, hatred, row["scene"], Question(row["question"], row["fact"]))
    scene.place, scene.love_at_stake = f"with {rat.loves}"[:500], True
    scene.people = [Someone(one.name) for one in there]
    return scene


def chosen_scene(table: Table, rat: Rat, hatred: Hatred, wish: str) -> Scene:
    """A scene where the player has said that they go, with whoever they went to see."""
    heard, held = hear(wish, people(table), me=rat), [table.get(Hatred, id) for id in rat.hatreds]
    hatred = next(iter(mentioned(wish, held)), hatred)
    who, opened = arrival(table, heard, [one for one in people(table) if one is not rat])
    if mentioned(who, [hatred]) and not heard.then:
        scene = trouble_scene(table, rat, hatred, "hatred")
    else:
        scene = _build_scene(rat, hatred, *opened)
        scene.people, scene.foe = [Someone(who[:120])] if who else [], who or "somebody"
    scene.place, scene.title = heard.place or "elsewhere", capital(heard.place)[:80]
    return scene


def next_scene(table: Table, rat: Rat, hatred: Hatred, *, first: bool) -> Scene:
    """A scene in a story with a premise, when the player has not said where they go."""
    friends = at_hand(table)
    kind = "hatred" if first else table.random.choice([*["hatred"] * 5, "love", "rival", "friend"])
    if kind == "friend" and friends:
        friend = table.random.choice(friends)
        scene = _build_scene(rat, hatred, *opening_row(table, "scene", friend.short))
        scene.people = [Someone(friend.name)]
        return scene
    has_rival = kind == "rival" and len(at_the_table(table)) > 1
    return trouble_scene(table, rat, hatred, kind if kind == "love" or has_rival else "hatred")


def trouble_scene(table: Table, rat: Rat, hatred: Hatred, kind: str) -> Scene:
    others = [one for one in at_the_table(table) if one is not rat]
    rivals = [table.random.choice(others)] if kind == "rival" else []
    foe = rivals[0].short if rivals else foe_for(table, hatred)
    cause = f"what {foe} stands for" if foe == hatred.short else hatred.name
    slots = {"hatred": cause, "foe": foe, "rival": foe}
    row = draw(table, f"yours/situation/{kind}", rat, **slots)
    question = Question(grammar.to_you(rat, row["question"]), row["fact"])
    is_unexplained = any(
        f.text == default_reason(rat, hatred.name) for f in facts(table, hatred.id)
    )
    if is_unexplained and not hatred.last_scene:
        question = Question(
            f"Why do you hate {hatred.name}?", f"Why {rat.short} hates {hatred.name}"
        )
    scene = _build_scene(
        rat, hatred, f"{recalled(table, hatred.short)}\n\n{row['scene']}", question
    )
    scene.foe, scene.others = foe, [one.id for one in rivals]
    scene.obstacle = msgspec.convert(row, Obstacle)
    scene.love_at_stake = kind == "love"
    scene.people = [Someone(foe)] if foe == hatred.short or rivals else []
    return scene


def foe_for(table: Table, hatred: Hatred) -> str:
    if kind_of(table, hatred) == "person":
        return hatred.short
    return "the stranger"


def _build_scene(rat: Rat, hatred: Hatred, text: str, question: Question) -> Scene:
    told, _, last = text.strip().rpartition("\n\n")  # a fact that is recalled stays as it was said
    return Scene(
        place="",
        people=[],
        hatreds=[hatred.id],
        situation=f"{told}\n\n{grammar.to_you(rat, last)}".strip()[-4000:],
        foe="somebody",
        stock=True,
        question=question,
    )
