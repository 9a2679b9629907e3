"""Between moves: whose turn it is, and where the shenk goes."""

from shenk import Illegal, Table, World, identify, listing, next_focus
from shenk_haunters import cases, closing, downtime, framing, overwhelm, party, rules, trail, urge
from shenk_haunters.drafts import line, speak, tell
from shenk_haunters.state import Haunter, Options, Scene, actor, current_case, haunters


def go_on(table: Table) -> None:
    if not haunters(table):
        table.then("last_call")
    elif not table.one(Scene).kind:
        table.then("shenk")
    else:
        party.pass_the_turn(table)


def check_shenk(world: World, text: str) -> str:
    """The lead that is named, if one is."""
    urge.check_composed(world)
    if not text:
        return ""
    if not (case := current_case(world)):
        raise Illegal("There is no case, so there is no lead to name.")
    lead = identify(text, {key: key for key in (*cases.QUESTIONS, trail.SHOWDOWN)})
    if lead not in (ways := trail.ways_on(world, case)):
        rule = rules.SHOWDOWN if lead == trail.SHOWDOWN else rules.CASES
        raise rule.forbids(f"The ways on are {listing(ways)}.")
    return lead


def shenk(table: Table, text: str) -> None:
    scene, lead = table.one(Scene), check_shenk(table, text)
    if (case := current_case(table)) and cases.is_barred(table, case):
        cases.put_aside(table, case)
    elif scene.open and scene.present:
        cold = " This lead will go cold." * (scene.kind == "clue")
        if not table.confirm("leave", f"Leave {scene.obstacle} behind?{cold}", seat=scene.actor):
            return
        closing.lose(table)
        if scene.kind == trail.SHOWDOWN and not lead:
            return  # or the suggested way on would lead straight back in
    party, case = haunters(table), current_case(table)
    focus = table.get(Haunter, next_focus(table, [haunter.id for haunter in party]))
    if overcome := next((one for one in party if urge.overcome(table, one)), None):
        overwhelm.give_in(table, overcome)
    elif not table.one(Options).solo:
        framing.trouble(table, focus)
    elif case:
        lead = lead if lead in trail.ways_on(table, case) else trail.suggested(table, case)
        speak(table, actor(table), case.lines.get(lead, ""))
        trail.follow(table, case, focus, lead)
    elif downtime.is_due(table):
        downtime.begin(table, focus)
    else:
        trail.open_case(table, focus)


def check_abandon(world: World, text: str) -> None:
    urge.check_composed(world)
    if not current_case(world):
        raise Illegal("There is no case to abandon.")


def abandon(table: Table, text: str) -> None:
    case, scene, haunter = current_case(table), table.one(Scene), actor(table)
    if case and table.confirm("abandon", f"Give up {case.title}, and lose it?", seat=haunter.id):
        tell(table, "leaving", line(table, "abandon", haunter))
        scene.outcome = scene.outcome or "left"
        cases.end(table, case, won=False)
