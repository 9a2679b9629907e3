"""The preview of a step that is shown beside the cursor."""

from shenk import Illegal, Step, World
from shenk_haunters.rulebook import KNACKS
from shenk_haunters.rules import arcs, crafts, judging, knacks, rolls, savage, urge
from shenk_haunters.solo import acting, cases, leads
from shenk_haunters.state import Case, Haunter, Scene, Script, actor, current_case
from shenk_haunters.table_gm import commands

_MOVE_PREVIEWS = {
    "aid": "no roll: you help",
    "as": "no roll: they go first",
    "shenk": "leaves the scene",
    "accuse": "an accusation",
}


def foresee(world: World, step: Step) -> str:
    haunter, text = actor(world), step.text
    match step.move:
        case "act" if not world.one(Script).idea:  # keywords cannot foresee an author
            return _preview_line(world, text)
        case "cast" | "tag":
            return judging.foresee(commands.attempt(world, step.move, text))
        case "stretch":
            return rolls.foresee(savage.stretched(commands.attempt(world, step.move, text)))
        case "indulge":
            return rolls.foresee(acting.indulged(commands.attempt(world, step.move, text)))
        case "craft":
            return rolls.foresee(crafts.attempt(world, haunter))
        case "sense":
            return f"a true answer · {urge.price(world, haunter, savage.SENSE)}"
        case "knack" if text in KNACKS:
            return f"{KNACKS[text].about} · {rolls.foresee(knacks.attempt(world, haunter))}"
        case "use" if text in KNACKS:
            return KNACKS[text].name
        case "arc":
            return _preview_arc(haunter, text)
        case "shenk" if case := current_case(world):
            return _preview_lead(world, case, text)
    return ""


def _preview_line(world: World, text: str) -> str:
    try:
        step, attempt = commands.read(world, text)
    except Illegal as refusal:
        return str(refusal)
    if not attempt:
        return _MOVE_PREVIEWS.get(step.move, "no roll" if world.one(Scene).open else "")
    target = attempt.target
    aim = f"{target.name}: " if target and target.role != "progress" else ""
    return aim + judging.foresee(attempt)


def _preview_arc(haunter: Haunter, text: str) -> str:
    if text == arcs.END:
        return f"{haunter.arc.title} concludes: 6 XP"
    return "your Arc: 2 XP" if text else "; ".join(arcs.unearned(haunter).values())


def _preview_lead(world: World, case: Case, lead: str) -> str:
    if lead not in leads.available(world, case):
        return ""
    if cases.is_lost(world, leads.delay(world, case, lead)):
        return "Too late: the threat would be full"
    return "the showdown" if lead == cases.SHOWDOWN else f"{lead}?"
