"""Rolled monsters, and the allies that a Bond sends."""

from typing import Any

from shenk import Decision, Table
from shenk_haunters.rulebook import BONDS, ORIGINS
from shenk_haunters.rules.answers import AllySpec, MonsterSpec, Opening
from shenk_haunters.state import archetypes
from shenk_haunters.table_gm import premise
from shenk_haunters.table_gm.draw import byname, draw


def kinds(table: Table) -> dict[str, Any]:
    return {"archetype": archetypes(table), "origin": ORIGINS, "bond": BONDS}


def kind(table: Table, question: Decision[Any]) -> dict[str, str]:
    return {key: table.random.choice(list(options)) for key, options in kinds(table).items()}


def opening(table: Table, question: Decision[Opening]) -> Opening:
    return premise.opening(table)


def monster(table: Table, question: Decision[MonsterSpec]) -> MonsterSpec:
    return premise.monster(table, byname(table), "a monster")


def henchmen(table: Table, question: Decision[AllySpec]) -> AllySpec:
    row = draw(table, "henchmen")
    return AllySpec(row["name"], "", row["trait"])


def guardian(table: Table, question: Decision[AllySpec]) -> AllySpec:
    row = draw(table, "guardian")
    return AllySpec(row["name"], row["role"], row["trait"])
