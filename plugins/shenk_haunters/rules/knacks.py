"""Buying a Knack from your Bond."""

from collections.abc import Callable

from shenk import DRAFT, Authored, Choice, Spread, Table, Text, World, identify, new_id
from shenk_haunters.rulebook import BONDS, KNACKS, MONSTROUS
from shenk_haunters.rules import actions, citations, crafts, dice, rolls, tags
from shenk_haunters.rules.answers import AllySpec
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.rules.dials import KNACK_PRICE
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.state import NAME, NAMED, Ally, Haunter, Scene, actor

FAVOURS = ("counsel", "sanctuary", "access", "transportation")
HENCHMEN_THRESHOLD, GUARDIAN_THRESHOLD = 5, 15
PREPARED = 10

Slots = dict[str, str]


def check(world: World, text: str) -> str:
    """Return the key of the Knack that `text` names, if any. Raise if it cannot be bought."""
    haunter = actor(world)
    if world.one(Scene).kind != "downtime":
        raise citations.KNACKS.forbids("This is not Downtime.")
    actions.check_in_scene(world)
    key = identify(text, {key: knack.name for key, knack in KNACKS.items()}) if text else ""
    if world.one(Scene).did("knack", haunter.id, key):
        raise citations.ONE_ATTEMPT.forbids(refusal(world, haunter, key))
    if reason := refusal(world, haunter, key) if key else "":
        raise citations.KNACKS.forbids(reason)
    if not on_offer(world, haunter):
        raise citations.KNACKS.forbids(" ".join(refusal(world, haunter, k) for k in haunter.knacks))
    return key


def price_of(world: World, haunter: Haunter, key: str) -> int:
    return KNACK_PRICE.read(world, haunter.id, KNACKS[key].price)


def refusal(world: World, haunter: Haunter, key: str) -> str:
    name, price = KNACKS[key].name, price_of(world, haunter, key)
    if key not in haunter.knacks:
        return f"{name} is not one of {haunter.short}'s Knacks."
    if world.one(Scene).did("knack", haunter.id, key):
        return f"{name} has been tried."
    if haunter.xp < price:
        return f"{name} costs {price} XP, and {haunter.short} has {haunter.xp}."
    if key in haunter.favours:
        return f"{name} is still waiting to be used."
    if key == "respite" and not tags.worst(world, haunter.id):
        return "There is no harm for Respite to heal."
    return ""


def on_offer(world: World, haunter: Haunter) -> list[str]:
    return [key for key in haunter.knacks if not refusal(world, haunter, key)]


def wanted(world: World, haunter: Haunter) -> str:
    """The Knack to suggest: Respite if hurt, or else the least bought. None while saving up."""
    offered, hurt = on_offer(world, haunter), tags.worst(world, haunter.id)
    if "respite" in offered and hurt and dice.band(hurt.strength):
        return "respite"
    usable = [
        k
        for k in haunter.knacks
        if k in offered or 0 < price_of(world, haunter, k) - haunter.xp <= 10
    ]
    usable = [key for key in usable if key != "respite" and key not in haunter.favours]
    wish = min(usable, key=lambda k: (haunter.tally.get(k, 0), -KNACKS[k].price), default="")
    return wish if wish in offered else ""


def attempt(world: World, haunter: Haunter) -> Attempt:
    """The Bond roll for a Knack. Only a Strained Bond steps it, and no other Tag."""
    strained = [tag.id for tag in tags.on(world, haunter.id, "fallout")]
    return Attempt(world, haunter, "bond", own_step=BONDS[haunter.bond].step, relevant=strained)


def buy(table: Table, text: str) -> None:
    haunter, key = actor(table), check(table, text)
    if not key:
        offered = {k: "{}, {} XP: {}".format(*KNACKS[k]) for k in on_offer(table, haunter)}
        draft = wanted(table, haunter) or next(iter(offered))
        key = table.ask(
            Choice("knack", "Which?", draft, offered, seat=haunter.id, rule=citations.KNACKS)
        )
    name, price = KNACKS[key].name, KNACK_PRICE.apply(table, haunter.id, KNACKS[key].price)
    table.one(Scene).once("knack", haunter.id, key)
    table.teach(citations.KNACKS, citations.ONE_ATTEMPT)
    bought = f"{name}, for XP {haunter.xp} → {haunter.xp - price}."
    with tags.shown(table):
        points, told = rolls.roll(table, attempt(table, haunter), lambda points: bought)
        if points:
            haunter.xp -= price
            haunter.count(key)
            slots = GRANTS.get(key, _grant_favour(key))(table, haunter, points)
    asked = f"{haunter.short} asks their Bond for {KNACKS[key].about}"
    if points:
        given = Cue(
            f"knack/{key}", f"{asked}, and has it. {' '.join(slots.values())}", haunter, slots
        )
    else:
        given = Cue("knack/failure", f"{asked}, and goes without.", haunter)
    tell(table, "outcome", given, *told)
    table.one(Scene).helped.pop(haunter.id, None)
    table.one(Scene).hindered.pop(haunter.id, None)


def _grant_expert_craft(table: Table, haunter: Haunter, points: int) -> Slots:
    name = crafts.ask_name(table, haunter, "relic", "Old Key")
    crafts.make(table, haunter, name, haunter.dice["bond"], expert=True)
    table.say("result", f"{name} d{haunter.dice['bond']}, Threshold {crafts.EXPERT}.")
    return {"craft": name}


def _grant_henchmen(table: Table, haunter: Haunter, points: int) -> Slots:
    brief = (
        f"{haunter.short}'s Bond sends a few helpers. Their Trait is Profession, Passion or "
        "Nature, then a colon and what it is."
    )
    spec = table.ask(Authored("henchmen", AllySpec, brief=brief))
    trait = spec.trait.partition(":")[0].lower()
    ally = Ally(name=spec.name, kind="henchmen", threshold=HENCHMEN_THRESHOLD)
    ally.dice = {trait: dice.step(haunter.dice["bond"], -1)}
    return _add_ally(table, ally, spec.trait)


def _grant_guardian(table: Table, haunter: Haunter, points: int) -> Slots:
    brief = f"{haunter.short}'s Bond sends one powerful ally, whose Trait is among {MONSTROUS}."
    spec = table.ask(Authored("ally", AllySpec, brief=brief))
    prompt = f"{spec.name}, {spec.role}. Which Monstrous Trait?"
    draft = spec.trait.lower() if spec.trait.lower() in MONSTROUS else MONSTROUS[0]
    options = {trait: trait.title() for trait in MONSTROUS}
    trait = table.ask(Choice("guardian", prompt, draft, options, seat=haunter.id))
    ally = Ally(name=spec.name, kind="guardian", threshold=GUARDIAN_THRESHOLD)
    ally.dice = {trait: dice.step(haunter.dice["bond"], 1)}
    return _add_ally(table, ally, trait.title())


def _add_ally(table: Table, ally: Ally, trait: str) -> Slots:
    ally.id = new_id(ally.name, table, *NAMED)
    table.add(ally)
    (die,) = ally.dice.values()
    table.say("result", f"With you: {ally.name}. {trait} d{die}, Threshold {ally.threshold}.")
    return {"ally": ally.name}


def _grant_respite(table: Table, haunter: Haunter, points: int) -> Slots:
    second = dice.roll(table, "respite", haunter.dice["bond"], haunter.id, "Respite")["points"]
    hurts = sorted(tags.on(table, haunter.id, "harm"), key=lambda tag: -tag.strength)
    pools = {"".join(filter(str.isalpha, tag.name.lower())) or "harm": tag for tag in hurts}
    total = left = min(points + second, sum(tag.strength for tag in pools.values()))
    draft = {}
    for pool, tag in pools.items():
        draft[pool] = min(left, tag.strength)
        left -= draft[pool]
    table.say(
        "result", f"The Bond's d{haunter.dice['bond']} adds {second}: {points + second} in all."
    )
    if len(pools) > 1:
        limits = {pool: tag.strength for pool, tag in pools.items()}
        draft = {pool: share for pool, share in draft.items() if share}
        draft = table.ask(
            Spread("respite", "Divide it.", draft, limits, total, total, seat=haunter.id)
        )
    for pool, share in draft.items():
        tags.shift(table, pools[pool], -share)
    return {}


def _grant_preparation(table: Table, haunter: Haunter, points: int) -> Slots:
    name = table.ask(Text("preparation", "Name the Tag.", DRAFT, NAME, seat=haunter.id))
    tags.shift(table, tags.advantage(table, haunter.id, name, lasts="downtime"), PREPARED)
    return {}


def _grant_favour(key: str) -> Callable[[Table, Haunter, int], Slots]:
    def promise(table: Table, haunter: Haunter, points: int) -> Slots:
        haunter.favours[key] = points
        table.teach(citations.FAVOURS)
        return {}

    return promise


GRANTS = {
    "craft": _grant_expert_craft,
    "henchmen": _grant_henchmen,
    "guardian": _grant_guardian,
    "respite": _grant_respite,
    "preparation": _grant_preparation,
}
