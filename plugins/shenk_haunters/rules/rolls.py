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
    told: list[Part]  # narration of the cost and of any Urge gained


def foresee(attempt: Attempt) -> str:
    """Preview a roll before the player commits: its steps, odds, Urge and risks."""
    parts = [str(attempt), attempt.odds]
    if attempt.urge and isinstance(attempt.actor, Haunter):
        parts.append(urge.price(attempt.world, attempt.actor, attempt.urge))
    return " · ".join(filter(None, [*parts, costs.warning(attempt)]))


def roll(table: Table, attempt: Attempt, effect: Effect) -> Outcome:
    """Roll, and pay what it costs. What the points do is for the caller to apply."""
    roller, sides = attempt.actor, attempt.sides
    told: list[Part] = [_announce(table, attempt)]
    again, why, pool = "", [f"{attempt}."], dice.trait(sides, roller.id)
    rolled = table.roll("trait", pool, attempt.label, stands=False)
    reroll, cost = _reroll_price(table, attempt), None
    while True:
        points = max(1, rolled["points"])  # 0 is kept for a Failure
        clean = points >= SUCCESS_ON.apply(table, roller.id)
        verdict = "total success" if clean else "success at a cost"
        total = _describe_total(points, rolled)
        text = f"Rolled {total}{again}: {verdict}. {effect(points)}".strip()
        why += map(str, _rules_applied(attempt))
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
            answer = _ask_outcome(table, attempt, roller, None if clean else cost, reroll)
        if answer != "reroll" or not isinstance(roller, Haunter):
            break
        told.append(urge.gain(table, roller, reroll or 0))
        rolled, reroll = table.roll("trait", pool, attempt.label, stands=False), None
        again, why = " on the reroll", [f"{attempt}, rerolled.", str(citations.REROLL)]
    if answer != "fail":
        table.let_stand(pool, rolled)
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


def _announce(table: Table, attempt: Attempt) -> str:
    """Show the roll's stakes and gain its Urge. Return any narration for that Urge."""
    roller, scene = attempt.actor, table.one(Scene)
    whose = f"{roller.short}: " if roller.id != scene.actor or len(scene.present) > 1 else ""
    table.say("stakes", f"{whose}{attempt} · {attempt.odds} · at risk: {costs.at_risk(attempt)}")
    if not (attempt.urge and isinstance(roller, Haunter)):
        return ""
    table.say("result", f"{urge.price(table, roller, attempt.urge)}.")
    return urge.gain(table, roller, attempt.urge)


def _rules_applied(attempt: Attempt) -> list[Rule]:
    rules = [rule for _, _, rule in attempt.steps()]
    return [citations.FALLBACK, *rules] if attempt.trait == NONE else rules


def _reroll_price(world: World, attempt: Attempt) -> int | None:
    roller = attempt.actor
    if not (isinstance(roller, Haunter) and heightened(world, roller)) or attempt.own_step:
        return None
    return 0 if attempt.trait in MONSTROUS else 1 if attempt.trait == "origin" else None


def _ask_outcome(
    table: Table, attempt: Attempt, haunter: Haunter, cost: costs.Cost | None, reroll: int | None
) -> str:
    """Ask to take, fail or reroll. It is routine unless set up by hand or a Tag would fill."""
    options = {"take": "Yes, take it"}
    if cost:
        same = cost.describe(failed=True) == cost.describe(failed=False)
        price = "the same cost" if same else cost.describe(failed=True)
        xp = "1 XP" if _failure_earns_xp(table, haunter) else "no more XP this scene"
        options["fail"] = f"Fail: {price}, nothing gained, {xp}"
    if reroll is not None:
        options["reroll"] = f"Reroll: {urge.price(table, haunter, reroll) if reroll else 'free'}"
    suggestion = "reroll" if cost and reroll == 0 else "take"
    prompt = f"Do you take it, {haunter.short}?"
    fills_a_tag = cost and any(tags.full(*shift) for shift in cost.shifts(failed=False))
    routine = not (attempt.deliberate or fills_a_tag)
    return table.ask(
        Choice("outcome", prompt, suggestion, options, seat=haunter.id, routine=routine)
    )


def _failure_earns_xp(world: World, haunter: Haunter) -> bool:
    options = world.one(Options)
    return not (options.solo and options.failure_once and world.one(Scene).did("fail", haunter.id))


def _fail(table: Table, haunter: Haunter) -> None:
    earned = _failure_earns_xp(table, haunter)
    table.one(Scene).once("fail", haunter.id)
    haunter.xp += earned
    xp = f" XP {haunter.xp - 1} → {haunter.xp}." if earned else ""
    rules = [citations.FAILURE] if earned else [citations.FAILURE, citations.FAILURE_ONCE]
    table.say("result", f"Failure: the roll counts as zero.{xp}", rules=rules)


def _describe_total(points: int, rolled: Roll) -> str:
    """Show a roll's total, with its parts if a house rule has added dice or bonuses."""
    bonuses = (f"{n:+}" for n in rolled.bonus.values() if n)
    parts = [*map(str, rolled.faces + rolled.dropped), *bonuses]
    return str(points) if parts == [str(points)] else f"{points}, from {listing(parts)}"
