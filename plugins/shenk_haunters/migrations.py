"""Upgrade saved state, and the answers of an unfinished move, from one version to the next."""

import re
from typing import Any

import msgspec

from shenk import GM, Person, Someone, World, capital
from shenk_haunters.content import FOLDER
from shenk_haunters.solo import cases, plots
from shenk_haunters.state import Case, Plot, current_case
from shenk_haunters.table_gm import scenes
from shenk_haunters.table_gm.cases import from_cards

State = dict[str, dict[str, dict[str, Any]]]
Answers = list[dict[str, Any]]


def to_3(state: State, answers: Answers) -> list[str]:
    """Version 3 stores each case's whole plot, and asks the GM to frame scenes and read lines."""
    world = World(state)
    if case := current_case(world):
        state["_plots"] = {case.id: msgspec.to_builtins(_rebuild_plot(world, case))}
        _mark_found_clues(state, world, case)
    if scene := state.get("scene", {}).get("scene"):
        friends = [id for id, one in state.get("allies", {}).items() if one["kind"] == "contact"]
        state["stage"] = {"stage": {"id": "stage", "place": scene["place"], "present": friends}}
        if scene["kind"] == "urge":
            scene["topic"] = scene["actor"]
    keys = [answer["key"] for answer in answers]
    if "gm" in state:  # the unfinished move should reach the Urge's slip, unless it was past it
        state["gm"]["gm"]["held_in"] = "slip" in keys or "complication" not in keys
    for answer in answers:
        _upgrade_answer(state, answer)
    # Drop the tables' scene narration: it is written again for whichever scene is now drawn.
    answers[:] = [one for one in answers if (one["key"], one.get("by")) != ("scene", "tables")]
    new = ["case", "giving-in", "conclusion", "henchmen", "ally", "truth"]
    if state.get("options", {}).get("options", {}).get("solo", True):
        new.append("frame")
    if any(a["key"] == "turn" and a["value"]["move"] in ("roll", "cast") for a in answers):
        new.append("roll")
    return new


def _upgrade_answer(state: State, answer: dict[str, Any]) -> None:
    key, value = answer["key"], answer["value"]
    if key == "start" and "haunters" not in state:  # "premise" replaces this question
        answer.update(key="premise", value={"verb": "ready-made" if value == "quick" else value})
    elif key == "reading":
        answer.update(key="roll", value={"details": {"likely": value.removeprefix("stay")}})
    elif key == "trouble" and answer["seat"] == GM:
        tag, strength = re.findall(r"(?s)^(.*?)(?:[ -](\d{1,2}))?$", value["tag"])[0]
        scene = {"people": [], "situation": "", "tag": tag, "strength": min(50, int(strength or 0))}
        scene |= {"threshold": int(value["threshold"]), "harm": value["harm"].removeprefix("none")}
        answer.update(key="frame", value=value | scene)


def _rebuild_plot(world: World, case: Case) -> Plot:
    path = FOLDER / "cases" / f"{case.key}.md"
    if not path.exists():  # it is from the player's own tables, which still have its scenes
        ended = f"{case.title} is over."
        return Plot(
            "", [], "", [], "The Weakness", 15, "Wounded", [], ended, ended, ended, id=case.id
        )
    persons = {slot: world.get(Person, id) for slot, id in case.people.items()}
    people = {slot: Someone(one.name, one.short) for slot, one in persons.items()}
    slots, cards = scenes.slots(people, case.mask), {}
    text = re.sub(r"\n  +", " ", path.read_text("utf-8"))
    text = re.sub(r"\{(\w+)\}", lambda slot: slots[slot[1]], text)
    for name, title, body in re.findall(r"(?m)^## (?:.*/)?(.*)\n+### (.*)\n((?:.+\n?)+)", text):
        fields = dict(re.findall(r"(?m)^([^:\n]+): (.*)", body))
        cards[name] = {"text": title, **fields}
    spec = from_cards(cards["case"], people, cards.__getitem__)
    spec.first_move, spec.second_move = capital(spec.first_move), capital(spec.second_move)
    return plots.plot(spec, case.id, {})


def _mark_found_clues(state: State, world: World, case: Case) -> None:
    """Mark as found the clues whose scenes were played and whose truths are known."""
    known, found = cases.known(world, case), []
    for number, clue in enumerate(state["_plots"][case.id]["clues"], 1):
        visit = f"{case.id}/{clue['shows']}/{clue['where']}"
        if clue["shows"] in known and visit in state.get("_visited", {}):
            id = f"{case.id}-clue-{number}"
            state["facts"][id] = {
                "id": id,
                "subject": case.id,
                "aspect": "clue",
                "text": clue["text"],
            }
            found.append({"fact": id, "where": clue["where"], "number": number})
    state["cases"][case.id]["found"] = found


def to_4(state: State, answers: Answers) -> list[str]:
    """Version 4 asks an author for a case's opening before its culprit is drawn."""
    return ["mystery"]


MIGRATIONS = {3: to_3, 4: to_4}
