"""A roll that moves Tags, from the dice to the telling."""

from shenk import Choice, Form, Number, Table, World, capital
from shenk_haunters import closing, dice, rolling, rules, tags, urge
from shenk_haunters.attempts import Attempt, aims
from shenk_haunters.book import TORMENTS
from shenk_haunters.drafts import PARAGRAPH, line, tell_roll
from shenk_haunters.state import Actor, Ally, Haunter, Options, Scene, Script, Tag, actor

Shares = list[tuple[Tag, int]]


def check_standing(world: World) -> None:
    haunter = actor(world)
    if haunter.id not in world.one(Scene).present:
        rule = rules.URGE if urge.overcome(world, haunter) else rules.TAKEN_OUT
        raise rule.forbids(f"{haunter.short} is out of this scene.")


def check(attempt: Attempt) -> None:
    if attempt.target and attempt.target.role == "harm" and not _may_mend(attempt):
        resting = attempt.world.one(Scene).kind == "downtime"
        reason = "Here, only Respite heals any more." if resting else "You have had that roll."
        raise rules.MENDING.forbids(reason)


def _may_mend(attempt: Attempt) -> bool:
    """Foes act only through costs, so without a limit anyone could heal at leisure."""
    scene = attempt.world.one(Scene)
    spent = scene.kind == "downtime" or scene.did("mend", attempt.actor.id)
    return not (spent and attempt.world.one(Options).solo)


def perform(table: Table, attempt: Attempt) -> None:
    target, scene = attempt.target, table.one(Scene)
    assert target
    opening = _makes_opening(attempt)

    def effect(points: int) -> str:
        return "" if _may_choose(attempt, points) else _describe(table, _shares(attempt, points))

    with tags.shown(table):
        points, told = rolling.roll(table, attempt, effect)
        shares = _divide(table, attempt, points) if points else []
        table.teach(*[rules.TAGS] * (not target.strength), *[rules.SPLIT] * (len(shares) > 1))
        for tag, share in shares:
            tags.shift(table, tag, share)
    if any(tag.role == "harm" for tag in (target, *(tag for tag, _ in shares))):
        scene.once("mend", attempt.actor.id)
    result = _result(table, attempt) if points else line(table, f"failure/{scene.nature}")
    advanced = points and target.role == "progress" and not tags.full(target)
    if target.role == "progress":
        scene.once("beat", str(table.one(Script).beat))
    tell_roll(table, points, result, told, PARAGRAPH, _next_beat(table) if advanced else "")
    end_turn(table, attempt.actor, attempt.helper)
    if isinstance(attempt.actor, Haunter):
        scene.opening = attempt.actor.id if opening else ""
    closing.settle(table)


def end_turn(world: World, roller: Actor, helper: Actor | None = None) -> None:
    scene = world.one(Scene)
    scene.acted += [helper.id] if isinstance(helper, Ally) else []  # a Haunter has paid already
    scene.acted += [] if scene.shield else [roller.id]  # a free turn is not one's own
    scene.shield = ""
    scene.helped.pop(roller.id, None)
    scene.hindered.pop(roller.id, None)
    world.one(Script).offered = ""


def _makes_opening(attempt: Attempt) -> bool:
    """A free turn makes none, or two Grotesques could trade them for ever."""
    roller = attempt.actor
    if not isinstance(roller, Haunter) or roller.archetype != "grotesque":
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
    split = Form.of("split", prompt, *fields, seat=attempt.actor.seat, rule=rules.SPLIT)
    label, spare = table.ask(split).values()
    other, lower = others[label]
    shares = [(target, spare - points if attempt.lower else points - spare)]
    shares += [(other, -spare if lower else spare)] * bool(spare)
    table.say("result", _describe(table, shares))
    return shares


def _describe(world: World, shares: Shares) -> str:
    parts = []
    for tag, points in shares:
        out = tag.role == "progress" and tags.full(tag, points)
        parts.append(tags.arrow(tag, points) + ", Taken Out" * out)
    return capital("; ".join(parts)) + "."


def _result(table: Table, attempt: Attempt) -> str:
    target, scene = attempt.target, table.one(Scene)
    assert target
    if attempt.result:
        return attempt.result
    if target.role == "harm":
        return line(table, "mend")
    if target.role != "progress":
        return line(table, "tag/lower" if attempt.lower else "tag/raise")
    if isinstance(attempt.actor, Ally):
        return line(table, "ally/act", ally=attempt.actor.short)
    return "" if tags.full(target) else line(table, f"headway/{scene.nature}")


def _next_beat(table: Table) -> str:
    script = table.one(Script)
    turn = script.card.get(f"{script.beat + 1} turn", "")
    script.beat += bool(turn)
    return turn
