"""A roll that moves Tags, from the dice to the telling."""

from shenk import Choice, Form, Number, Table, World, capital
from shenk_haunters import closing, dice, rolling, rules, tags
from shenk_haunters.attempts import Attempt, aims
from shenk_haunters.book import TORMENTS
from shenk_haunters.drafts import PARAGRAPH, line, tell
from shenk_haunters.state import Actor, Ally, Haunter, Options, Scene, Script, Tag, actor

Shares = list[tuple[Tag, int]]


def check_standing(world: World) -> None:
    if (haunter := actor(world)).id not in world.one(Scene).present:
        raise rules.TAKEN_OUT.forbids(f"{haunter.short} is out of this scene.")


def check(attempt: Attempt) -> None:
    """Foes act only through costs, so without a limit anyone could heal at leisure."""
    world = attempt.world
    if attempt.target and attempt.target.role == "harm":
        if world.one(Scene).kind == "downtime":
            raise rules.DOWNTIME.forbids("Here, only Respite heals more than the rest has.")
        if world.one(Options).solo and world.one(Scene).did("mend", attempt.actor.id):
            raise rules.MENDING.forbids("You have had that roll.")


def perform(table: Table, attempt: Attempt) -> None:
    target, scene = attempt.target, table.one(Scene)
    assert target
    if target.role == "harm":
        scene.once("mend", attempt.actor.id)
    tormented = any(attempt.uses(torment.tag) for torment in TORMENTS.values())

    def effect(points: int) -> str:
        return "" if _may_choose(attempt, points) else _describe(table, _shares(attempt, points))

    with tags.shown(table):
        points, told = rolling.roll(table, attempt, effect)
        shares = _divide(table, attempt, points) if points else []
        table.teach(*[rules.TAGS] * (not target.strength), *[rules.SPLIT] * (len(shares) > 1))
        for tag, share in shares:
            tags.shift(table, tag, share)
    result = _result(table, attempt) if points else line(table, f"failure/{scene.nature}")
    advanced = points and target.role == "progress" and not tags.full(target)
    if target.role == "progress":
        scene.once("beat", str(table.one(Script).beat))
    tell(table, "outcome", result, told, PARAGRAPH, _next_beat(table) if advanced else "")
    end_turn(table, attempt.actor, attempt.helper)
    if isinstance(attempt.actor, Haunter):
        scene.opening = attempt.actor.id if tormented else ""
    closing.settle(table)


def end_turn(world: World, roller: Actor, helper: Actor | None = None) -> None:
    scene = world.one(Scene)
    scene.acted += [helper.id] if helper and helper.id not in scene.acted else []
    scene.acted += [] if scene.shield else [roller.id]  # a free turn is not one's own
    scene.shield = ""
    scene.helped.pop(roller.id, None)
    scene.hindered.pop(roller.id, None)
    world.one(Script).offered = ""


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
    return {label: aim for label, aim in found.items() if aim[0] is not attempt.target}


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
