"""A roll that moves Tags, and the end of a turn."""

from shenk import Choice, Form, Number, Table, World, capital
from shenk_haunters.rulebook import TORMENTS
from shenk_haunters.rules import citations, dice, rolls, tags, urge
from shenk_haunters.rules.attempts import Attempt, aims
from shenk_haunters.state import Actor, Ally, Haunter, Options, Scene, Script, Tag, actor

Shares = list[tuple[Tag, int]]


def check_in_scene(world: World) -> None:
    haunter = actor(world)
    if haunter.id not in world.one(Scene).present:
        rule = citations.URGE.under(world) if urge.overcome(world, haunter) else citations.TAKEN_OUT
        raise rule.forbids(f"{haunter.short} is out of this scene.")


def check(attempt: Attempt) -> None:
    if isinstance(attempt.actor, Haunter):
        check_in_scene(attempt.world)
    if attempt.target and attempt.target.role == "harm" and not _may_mend(attempt):
        resting = attempt.world.one(Scene).kind == "downtime"
        reason = "Here, only Respite heals any more." if resting else "You have had that roll."
        raise citations.MENDING.forbids(reason)


def _may_mend(attempt: Attempt) -> bool:
    """Whether a roll may heal. Solo play limits it, or anyone could heal at leisure."""
    scene = attempt.world.one(Scene)
    spent = scene.kind == "downtime" or scene.did("mend", attempt.actor.id)
    return not (spent and attempt.world.one(Options).solo)


def roll(table: Table, attempt: Attempt) -> rolls.Outcome:
    """Roll, pay the cost, move the Tags and end the turn. The caller narrates the outcome."""
    target, scene, helper = attempt.target, table.one(Scene), attempt.helper
    opening = _makes_opening(attempt)

    def effect(points: int) -> str:
        if not target or _may_split(attempt, points):
            return ""
        if target.role == "progress" and attempt.details.happens:  # an author's scene shows no bar
            total = f"That makes {tags.after(target, points)} of {target.limit}."
            return "That does it." if tags.full(target, points) else total
        return _describe_shares(table, _default_shares(attempt, points))

    outcome = rolls.roll(table, attempt, effect)
    shares = _ask_split(table, attempt, outcome.points) if target and outcome.points else []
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
    if isinstance(helper, Ally):  # a Haunter who helps has spent their turn already
        scene.acted.append(helper.id)
    if scene.open and not scene.shield:  # a free turn does not use up the roller's own
        scene.acted.append(roller.id)
    scene.shield = ""
    scene.helped.pop(roller.id, None)
    scene.hindered.pop(roller.id, None)
    world.one(Script).offered = ""


def _makes_opening(attempt: Attempt) -> bool:
    """Whether a roll lets a Grotesque grant a free turn. Free turns do not chain."""
    roller = attempt.actor
    if not isinstance(roller, Haunter) or roller.powers != "grotesque":
        return False
    torment = tags.advantage(attempt.world, roller.id, TORMENTS[roller.abilities[0]].tag)
    return torment in attempt.relevant_tags() and not attempt.world.one(Scene).shield


def _default_shares(attempt: Attempt, points: int) -> Shares:
    """The default split of a roll's points between Tags."""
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


def _other_tags(attempt: Attempt) -> dict[str, tuple[Tag, bool]]:
    """The other Tags that a 10+ could be split with, by label."""
    found = aims(attempt.world)
    goal = attempt.world.find(Tag, tags.GOAL)
    if goal and attempt.world.one(Scene).kind == "clue" and not tags.full(goal):
        found[f"Add to {goal}"] = goal, False
    return {
        label: (tag, lower)
        for label, (tag, lower) in found.items()
        if tag is not attempt.target and (tag.role != "harm" or _may_mend(attempt))
    }


def _may_split(attempt: Attempt, points: int) -> bool:
    existing = attempt.target and attempt.target.strength
    return bool(attempt.deliberate and points >= dice.STRONG and existing and _other_tags(attempt))


def _ask_split(table: Table, attempt: Attempt, points: int) -> Shares:
    shares = _default_shares(attempt, points)
    if not _may_split(attempt, points):
        return shares
    others, (target, _), (spared, spare) = _other_tags(attempt), shares[0], shares[-1]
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
    if spare:
        shares.append((other, -spare if lower else spare))
    table.say("result", _describe_shares(table, shares))
    return shares


def _describe_shares(world: World, shares: Shares) -> str:
    parts = []
    for tag, points in shares:
        parts.append(tags.arrow(tag, points))
        if tag.role == "progress":
            parts[-1] += ", Taken Out" if tags.full(tag, points) else f" of {tag.limit}"
    return capital("; ".join(parts)) + "."
