"""A roll that moves Tags, and the end of a turn."""

from shenk import Choice, Form, Number, Table, World, capital
from shenk_haunters.rulebook import TORMENTS
from shenk_haunters.rules import citations, dice, rolls, tags, urge
from shenk_haunters.rules.attempts import Attempt, aims
from shenk_haunters.state import Actor, Ally, Haunter, Options, Scene, Script, Tag, actor

Shares = list[tuple[Tag, int]]


def check_standing(world: World) -> None:
    haunter = actor(world)
    if haunter.id not in world.one(Scene).present:
        rule = citations.URGE.under(world) if urge.overcome(world, haunter) else citations.TAKEN_OUT
        raise rule.forbids(f"{haunter.short} is out of this scene.")


def check(attempt: Attempt) -> None:
    if isinstance(attempt.actor, Haunter):
        check_standing(attempt.world)
    if attempt.target and attempt.target.role == "harm" and not _may_mend(attempt):
        resting = attempt.world.one(Scene).kind == "downtime"
        reason = "Here, only Respite heals any more." if resting else "You have had that roll."
        raise citations.MENDING.forbids(reason)


def _may_mend(attempt: Attempt) -> bool:
    """Foes act only through costs, so without a limit anyone could heal at leisure."""
    scene = attempt.world.one(Scene)
    spent = scene.kind == "downtime" or scene.did("mend", attempt.actor.id)
    return not (spent and attempt.world.one(Options).solo)


def roll(table: Table, attempt: Attempt) -> rolls.Outcome:
    """Roll, pay the cost, move the Tags and end the turn. The telling is for the caller."""
    target, scene, helper = attempt.target, table.one(Scene), attempt.helper
    opening = _makes_opening(attempt)

    def effect(points: int) -> str:
        if not target or _may_choose(attempt, points):
            return ""
        if target.role == "progress" and attempt.details.happens:  # whose Tag has no bar on show
            total = f"That makes {tags.after(target, points)} of {target.limit}."
            return "That does it." if tags.full(target, points) else total
        return _describe(table, _shares(attempt, points))

    outcome = rolls.roll(table, attempt, effect)
    shares = _divide(table, attempt, outcome.points) if target and outcome.points else []
    if target and not target.strength:
        table.teach(citations.TAGS)
    if len(shares) > 1:
        table.teach(citations.SPLIT)
    for tag, share in shares:
        tags.shift(table, tag, share)
    if any(tag and tag.role == "harm" for tag in (target, *(tag for tag, _ in shares))):
        scene.once("mend", attempt.actor.id)
    end_turn(table, attempt.actor, helper)
    if isinstance(attempt.actor, Haunter):
        scene.opening = attempt.actor.id if opening else ""
    return outcome


def end_turn(world: World, roller: Actor, helper: Actor | None = None) -> None:
    scene = world.one(Scene)
    scene.acted += [helper.id] if isinstance(helper, Ally) else []  # a Haunter has paid already
    if scene.open and not scene.shield:  # a free turn is not one's own
        scene.acted.append(roller.id)
    scene.shield = ""
    scene.helped.pop(roller.id, None)
    scene.hindered.pop(roller.id, None)
    world.one(Script).offered = ""


def _makes_opening(attempt: Attempt) -> bool:
    """A free turn makes none, or two Grotesques could trade them for ever."""
    roller = attempt.actor
    if not isinstance(roller, Haunter) or roller.powers != "grotesque":
        return False
    torment = tags.advantage(attempt.world, roller.id, TORMENTS[roller.abilities[0]].tag)
    return torment in attempt.bearing() and not attempt.world.one(Scene).shield


def _shares(attempt: Attempt, points: int) -> Shares:
    """Where the points go, unless the player says otherwise."""
    target, goal = attempt.target, attempt.world.find(Tag, tags.GOAL)
    assert target
    if not target.strength:
        return [(target, dice.CLEAN if points >= dice.STRONG else 1)]
    spare = points - (target.limit - target.strength)
    clue = target.role == "progress" and attempt.world.one(Scene).kind == "clue"
    clue = clue and not attempt.details.happens
    if points >= dice.STRONG and spare > 0 and clue and goal and not tags.full(goal):
        return [(target, points - spare), (goal, spare)]
    return [(target, -points if attempt.lower else points)]


def _others(attempt: Attempt) -> dict[str, tuple[Tag, bool]]:
    """What else a 10+ could go to."""
    found = aims(attempt.world)
    goal = attempt.world.find(Tag, tags.GOAL)
    if goal and attempt.world.one(Scene).kind == "clue" and not tags.full(goal):
        found[f"Add to {goal}"] = goal, False
    return {
        label: (tag, lower)
        for label, (tag, lower) in found.items()
        if tag is not attempt.target and (tag.role != "harm" or _may_mend(attempt))
    }


def _may_choose(attempt: Attempt, points: int) -> bool:
    existing = attempt.target and attempt.target.strength
    return bool(attempt.deliberate and points >= dice.STRONG and existing and _others(attempt))


def _divide(table: Table, attempt: Attempt, points: int) -> Shares:
    shares = _shares(attempt, points)
    if not _may_choose(attempt, points):
        return shares
    others, (target, _), (spared, spare) = _others(attempt), shares[0], shares[-1]
    drafted = next((label for label, (tag, _) in others.items() if tag is spared), "")
    fields = (
        Choice("tag", "The other Tag:", drafted or next(iter(others)), {k: k for k in others}),
        Number("points", "Points for it:", spare if drafted else 0, 0, points - 1),
    )
    prompt = f"Split the {points} between {target} and another Tag?"
    split = Form.of("split", prompt, *fields, seat=attempt.actor.seat, rule=citations.SPLIT)
    label, spare = table.ask(split).values()
    other, lower = others[label]
    shares = [(target, spare - points if attempt.lower else points - spare)]
    shares += [(other, -spare if lower else spare)] * bool(spare)
    table.say("result", _describe(table, shares))
    return shares


def _describe(world: World, shares: Shares) -> str:
    parts = []
    for tag, points in shares:
        parts.append(tags.arrow(tag, points))
        if tag.role == "progress":
            parts[-1] += ", Taken Out" if tags.full(tag, points) else f" of {tag.limit}"
    return capital("; ".join(parts)) + "."
