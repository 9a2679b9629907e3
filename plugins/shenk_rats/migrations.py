"""Upgrade a saved campaign from each version to the next."""

from itertools import pairwise
from typing import Any

from shenk import World
from shenk_rats import grammar
from shenk_rats.state import Rat
from shenk_rats.table_gm.parse import year_and_act

State = dict[str, dict[str, dict[str, Any]]]


def to_2(state: State, answers: list[dict[str, Any]]) -> list[str]:
    """Version 2 stores the GM's answers as whole records, in their final words."""
    scene = state.get("situation", {}).get("situation", {})
    if stakes := scene.get("stakes"):
        world = World(state)
        stakes["details"] = _to_details(world, world.get(Rat, scene["rat"]), stakes.pop("obstacle"))
    if scene.get("beaten") and scene["outcome"] == "won":
        state["hatreds"][scene["hatreds"][0]]["beaten_by"] = [scene["rat"]]
    for answer in answers:
        if answer["key"] == "start" and "rats" not in state:  # which the premise has replaced
            verb = "ready-made" if answer["value"] == "quick" else answer["value"]
            answer.update(key="premise", value={"verb": verb})
        if answer["key"] == "reshape":
            worded = answer["value"]
            keys = [key for key in worded if key.startswith(("fact-", "new-"))]
            worded["ripples"] = [
                {"was": key[5:] if key.startswith("fact-") else "", "now": worded.pop(key)}
                for key in keys
            ]
    made_up = ["opening", "character", "weave", "frame", "cutaway", "reading", "nailing"]
    return [*made_up, "lands-on", "tie", "payoff", "peace", "inheritance"]


def _to_details(world: World, rat: Rat, obstacle: dict[str, str] | None) -> dict[str, str]:
    if not obstacle:
        return {}
    details = {key: obstacle[key] for key in ("skill", "gain", "loss")}
    details |= {key: grammar.stake_to_you(world, rat, obstacle[key]) for key in ("win", "lose")}
    return details | {key: grammar.addressed(world, rat, obstacle[key]) for key in ("won", "lost")}


def to_3(state: State, answers: list[dict[str, Any]]) -> list[str]:
    """Version 3 asks what is true after a typed First Time. Answer that for one under way."""
    for at, (intent, journey) in enumerate(pairwise(answers)):
        is_under_way = (intent["key"], journey["key"]) == ("intent", "journey")
        if is_under_way and not World(state).get(Rat, intent["seat"]).changed:
            result = f"I went back to {year_and_act(intent['value'], 0)[1]}, and it worked."
            answers.insert(at + 2, intent | {"key": "claim", "value": result})
            break
    return []


MIGRATIONS = {2: to_2, 3: to_3}
