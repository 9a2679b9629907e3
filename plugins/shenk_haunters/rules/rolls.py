"""The roll: total success, success at a cost, or a Failure that the player chooses."""

from collections.abc import Callable
from typing import NamedTuple

from shenk import Choice, Roll, Rule, Table, World, listing
from shenk_haunters.rulebook import MONSTROUS
from shenk_haunters.rules import citations, costs, dice, tags, urge
from shenk_haunters.rules.attempts import NONE, Attempt
from shenk_haunters.rules.dials import SUCCESS_ON
from shenk_haunters.rules.telling import Part
from shenk_haunters.state import Haunter, Options, Scene

Effect = Callable[[int], str]
"""What a roll of so many points would do, in a sentence."""


class Outcome(NamedTuple):
    points: int  # 0 for a Failure
    told: list[Part]  # the cost, and the Urge stirring


def foresee(attempt: Attempt) -> str:
    """The working and the odds, for before the player commits."""
    parts = [str(attempt), attempt.odds]
    if attempt.urge and isinstance(attempt.actor, Haunter):
        parts.append(urge.price(attempt.world, attempt.actor, attempt.urge))
    return " · ".join(filter(None, [*parts, costs.warning(attempt)]))


def roll(table: Table, attempt: Attempt, effect: Effect) -> Outcome:
    """Roll, and pay what it costs. What the points do is for the caller to apply."""
    roller, sides = attempt.actor, attempt.sides
    told: list[Part] = [_show_working(table, attempt)]
    again, why, pool = "", [f"{attempt}."], dice.trait(sides, roller.id)
    fell = table.roll("trait", pool, attempt.label, stands=False)
    reroll, cost = _reroll_price(table, attempt), None
    while True:
        points = max(1, fell["points"])  # 0 is kept for a Failure
        clean = points >= SUCCESS_ON.apply(table, roller.id)
        verdict = "total success" if clean else "success at a cost"
        text = f"Rolled {_made_of(points, fell)}{again}: {verdict}. {effect(points)}".strip()
        why += map(str, _rules(attempt))
        table.say("result", text, why=why, rules=[citations.ROLL])
        if not (clean or cost):
            cost = costs.propose(table, attempt)
            text = f"The cost: {cost.describe(failed=False)}."
            if isinstance(roller, Haunter) and reroll != 0 and not attempt.deliberate:
                text += " You may say fail, or reroll." if reroll else " You may say fail."
            table.say("result", text, why=[cost.working, str(citations.COSTS)], rules=cost.rules())
        answer = "take"
        if isinstance(roller, Haunter) and not (
            clean and (not attempt.deliberate or points >= sides)
        ):
            answer = _choose(table, attempt, roller, None if clean else cost, reroll)
        if answer != "reroll" or not isinstance(roller, Haunter):
            break
        told.append(urge.gain(table, roller, reroll or 0))
        fell, reroll = table.roll("trait", pool, attempt.label, stands=False), None
        again, why = " on the reroll", [f"{attempt}, rerolled.", str(citations.REROLL)]
    if answer != "fail":
        table.let_stand(pool, fell)
    if cost and not clean:
        told[:0] = cost.pay(table, failed=answer == "fail")
    if answer == "fail" and isinstance(roller, Haunter):
        points = 0
        _fail(table, roller)
    return Outcome(points, told)


def heightened(world: World, haunter: Haunter) -> bool:
    """Whether a Savage is in their circumstances."""
    here = world.one(Scene).circumstances
    return haunter.powers == "savage" and any(one in here for one in haunter.abilities)


def _show_working(table: Table, attempt: Attempt) -> str:
    """Show the roll that is about to be made, and pay for it."""
    roller, scene = attempt.actor, table.one(Scene)
    whose = f"{roller.short}: " * (roller.id != scene.actor or len(scene.present) > 1)
    table.say("stakes", f"{whose}{attempt} · {attempt.odds} · at risk: {costs.foretold(attempt)}")
    if not (attempt.urge and isinstance(roller, Haunter)):
        return ""
    table.say("result", f"{urge.price(table, roller, attempt.urge)}.")
    return urge.gain(table, roller, attempt.urge)


def _rules(attempt: Attempt) -> list[Rule]:
    return [citations.FALLBACK] * (attempt.trait == NONE) + [rule for _, _, rule in attempt.steps()]


def _reroll_price(world: World, attempt: Attempt) -> int | None:
    roller = attempt.actor
    if not (isinstance(roller, Haunter) and heightened(world, roller)) or attempt.own_step:
        return None
    return 0 if attempt.trait in MONSTROUS else 1 if attempt.trait == "origin" else None


def _choose(
    table: Table, attempt: Attempt, haunter: Haunter, cost: costs.Cost | None, reroll: int | None
) -> str:
    """It is routine, unless the player set the roll up or the cost would Take somebody Out."""
    options = {"take": "Yes, take it"}
    if cost:
        same = cost.describe(failed=True) == cost.describe(failed=False)
        price = "the same cost" if same else cost.describe(failed=True)
        xp = "1 XP" if _failure_pays(table, haunter) else "no more XP this scene"
        options["fail"] = f"Fail: {price}, nothing gained, {xp}"
    if reroll is not None:
        options["reroll"] = f"Reroll: {urge.price(table, haunter, reroll) if reroll else 'free'}"
    suggestion = "reroll" if cost and reroll == 0 else "take"
    prompt = f"Do you take it, {haunter.short}?"
    grave = cost and any(tags.full(*shift) for shift in cost.shifts(failed=False))
    routine = not (attempt.deliberate or grave)
    return table.ask(
        Choice("outcome", prompt, suggestion, options, seat=haunter.id, routine=routine)
    )


def _failure_pays(world: World, haunter: Haunter) -> bool:
    options = world.one(Options)
    return not (options.solo and options.failure_once and world.one(Scene).did("fail", haunter.id))


def _fail(table: Table, haunter: Haunter) -> None:
    earned = _failure_pays(table, haunter)
    table.one(Scene).once("fail", haunter.id)
    haunter.xp += earned
    text = f"Failure: the roll counts as zero.{f' XP {haunter.xp - 1} → {haunter.xp}.' * earned}"
    table.say("result", text, rules=[citations.FAILURE, *[citations.FAILURE_ONCE] * (not earned)])


def _made_of(points: int, fell: Roll) -> str:
    """A house rule can make a roll more than the face of one die."""
    parts = [*map(str, fell.faces + fell.dropped), *(f"{n:+}" for n in fell.bonus.values() if n)]
    return str(points) if parts == [str(points)] else f"{points}, from {listing(parts)}"
