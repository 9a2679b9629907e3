"""The tables' answer to a line that needs no roll."""

from shenk import Heard, Person, Premise, Table, capital, mentioned, reply_to
from shenk_haunters.rules.answers import Details, Finding
from shenk_haunters.solo import cases
from shenk_haunters.state import Case, Scene, Script, current_case


def fill_in(table: Table, heard: Heard, details: Details) -> None:
    """Put a reply to the line in `details`. If none is put, the tables give a stock line."""
    scene, case = table.one(Scene), current_case(table)
    people, is_own = table.where(Person, secret=False), bool(Premise.of(table).text)
    is_look = heard.kind == "look" or (heard.kind == "question" and not heard.is_yes_or_no)
    if is_look and "look" in table.one(Script).card and not scene.did("look"):
        details.looks = True
    elif case and _add_clue(table, case, heard, details):
        pass
    elif is_own or heard.kind not in ("wait", "do"):
        about = (
            mentioned(f"{heard.who} {heard.clause}", cases.suspects(table, case)) if case else []
        )
        is_fixed = bool(case and (about or not is_own))
        details.happens, details.question = reply_to(table, heard, people, truth_is_fixed=is_fixed)


def _add_clue(table: Table, case: Case, heard: Heard, details: Details) -> bool:
    """Add any clue to `details`: a questioned suspect's secret, or one from a new place."""
    scene, left = table.one(Scene), cases.unfound(table, case)
    asked = (
        mentioned(heard.who, cases.suspects(table, case)) if heard.kind in ("ask", "risk") else []
    )
    own = [number for number, clue in left.items() if asked and clue.suspect == asked[0].id]
    is_fresh = (
        case.dealt and not scene.obstacle and all(one.where != scene.place for one in case.found)
    )
    planned = [number for number, clue in left.items() if clue.shows not in ("", "what")]
    if own:
        details.happens = f"{asked[0].short} owns up to something."
    elif is_fresh and planned and heard.kind in ("look", "ask") and not asked:
        is_told = heard.kind == "ask" and heard.who
        details.happens = (
            f"{capital(heard.who)} has heard one thing." if is_told else "You find this."
        )
    for number in (own or planned)[:1] if details.happens else ():
        details.happens += f" {left[number].text}"
        details.clues = [Finding(number)]
    return bool(details.clues)
