"""Between moves: whose turn it is, and where the shenk goes."""

from shenk import Illegal, Table, World, fold, listing, next_focus
from shenk_haunters.rules import citations, party, urge
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.solo import cases, downtime, leads, outcomes, overwhelm, scenes
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import (
    CaseFile,
    Haunter,
    Options,
    Scene,
    Script,
    actor,
    current_case,
    haunters,
)


def go_on(table: Table) -> None:
    if not haunters(table):
        table.then("last_call")
    elif not table.one(Scene).kind:
        table.then("shenk")
    else:
        party.remove_absent(table)
        party.pass_the_turn(table)


def check_shenk(world: World, text: str) -> str:
    """Return the lead that `text` names, if any. Other text says where the player goes."""
    urge.check_not_in_urge_scene(world)
    word = fold(text)
    named = [key for key in (*cases.QUESTIONS, cases.SHOWDOWN) if word and key.startswith(word)]
    if len(named) != 1:
        return ""
    if not (case := current_case(world)):
        raise Illegal("There is no case, so there is no lead to name.")
    if named[0] not in (ways := leads.available(world, case)):
        rule = citations.SHOWDOWN if named[0] == cases.SHOWDOWN else citations.CASES
        raise rule.forbids(f"The ways on are {listing(ways)}.")
    return named[0]


def shenk(table: Table, text: str) -> None:
    scene, lead = table.one(Scene), check_shenk(table, text)
    goes_own_way = bool(text and not lead)
    words = table.one(Script).said or (text if goes_own_way else "")
    if (case := current_case(table)) and cases.touches_new_limit(table, case):
        cases.put_aside(table, case)
    elif scene.open and goes_own_way:
        scene.outcome = "left"
    elif scene.open and scene.present:
        cold = " This lead will go cold." if scene.kind == "clue" and scene.topic else ""
        if not table.confirm("leave", f"Leave {scene.obstacle} behind?{cold}", seat=scene.actor):
            return
        outcomes.lose(table)
        if scene.kind == cases.SHOWDOWN and not lead:
            return  # or the suggested way on would lead straight back in
    is_solo = table.one(Options).solo  # or else it is the GM who has cut to the scene
    if goes_own_way and is_solo:
        speak(table, actor(table), text)
    party, case = haunters(table), current_case(table)
    focus = table.get(Haunter, next_focus(table, [haunter.id for haunter in party]))
    if overcome := next((one for one in party if urge.overcome(table, one)), None):
        overwhelm.give_in(table, overcome, words)
    elif not (is_solo or case or table.count(CaseFile)):
        purpose = Purpose("trouble", focus, words=words)
        spec = scenes.ask(table, purpose, "Open the next scene, which follows from the story.")
        scenes.cut_to(table, purpose, spec.place)
        scenes.stage(table, spec)
    elif case:
        if not goes_own_way:
            lead = lead if lead in leads.available(table, case) else leads.suggested(table, case)
            if is_solo:
                speak(table, actor(table), case.lines.get(lead, ""))
        leads.follow(table, case, focus, lead, words)
    elif downtime.is_due(table) and is_solo:
        downtime.begin(table, focus, words)
    else:
        leads.open_case(table, focus, words)


def check_abandon(world: World, text: str) -> None:
    urge.check_not_in_urge_scene(world)
    if not current_case(world):
        raise Illegal("There is no case to abandon.")


def abandon(table: Table, text: str) -> None:
    case, scene, haunter = current_case(table), table.one(Scene), actor(table)
    if case and table.confirm("abandon", f"Give up {case.title}, and lose it?", seat=haunter.id):
        tell(table, "leaving", Cue("abandon", "They give the case up.", haunter), leads_on=True)
        scene.outcome = scene.outcome or "left"
        cases.end(table, case, won=False)
