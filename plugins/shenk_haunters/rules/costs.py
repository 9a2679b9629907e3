"""What a roll of 1 to 4 costs, and who pays."""

from dataclasses import dataclass
from functools import partial

from msgspec import structs

from shenk import GM, Choice, Form, Number, Rule, Table, Text, World, fold, mentioned
from shenk_haunters.rules import citations, dice, tags, urge
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.rules.telling import Cue, Part
from shenk_haunters.state import (
    LINE,
    NAME,
    Actor,
    Ally,
    Craft,
    Haunter,
    Ledger,
    Options,
    Scene,
    Script,
    Tag,
    actor,
    company,
)

FOE_DICE = {5: 4, 10: 6, 15: 8, 25: 12}
HARMS = ("Wounded", "Shaken", "Drained", "Cursed")
HAZARDS = ("Unwanted Attention", "Confusion")
DELAY = 2
KINDS = {
    "harm": "Harm: the foe's die goes on a Tag",
    "threat": "The threat grows",
    "complication": "A Scene Tag turns against them",
}


@dataclass
class Cost:
    attempt: Attempt
    kind: str
    name: str  # of the Tag
    on: Actor  # the roller, or an ally
    prose: str  # if a GM or a house rule has given it
    amount: int
    working: str  # how the amount was reached, for /why

    def payer(self, *, failed: bool) -> Actor | Craft:
        """Who pays: perhaps a craft, a Grotesque or an ally, but the roller on a Failure."""
        attempt, world = self.attempt, self.attempt.world
        shield = world.find(Haunter, world.one(Scene).shield)
        return attempt.actor if failed else shield or attempt.craft or self.on

    def shifts(self, *, failed: bool) -> list[tuple[Tag, int]]:
        world, payer = self.attempt.world, self.payer(failed=failed)
        shielded = payer.id == world.one(Scene).shield and payer is not self.attempt.actor
        amount = -(-self.amount // 2) if shielded else self.amount
        if isinstance(payer, Craft):
            return [(tags.harm(world, payer, "Worn"), amount)]
        prepared = [t for t in self.attempt.relevant_tags() if t.helps and t.lasts == "downtime"]
        wear = [(tag, -amount) for tag in prepared[:1]]
        if self.kind == "threat":
            return [(tag, amount) for tag in world.all(Tag) if tag.id == tags.THREAT] + wear
        if self.kind == "harm":
            return [(tags.harm(world, payer, self.name), amount), *wear]
        if world.one(Scene).live:
            return [(tags.hindrance(world, tags.SCENE, self.name), amount), *wear]
        # The scene is over, so a Scene Tag would cost nothing. The payer carries it instead.
        return [(tags.hindrance(world, payer.id, self.name, lasts="downtime"), amount), *wear]

    def describe(self, *, failed: bool) -> str:
        roller, payer = self.attempt.actor, self.payer(failed=failed)
        parts = []
        for tag, points in self.shifts(failed=failed):
            whose = f"{payer.short} takes " if tag.role == "harm" and payer is not roller else ""
            out = " and Taken Out" if tag.role == "harm" and tags.full(tag, points) else ""
            grows = f"the threat grows, {tag.strength} → {tags.after(tag, points)} of {tag.limit}"
            parts.append(
                grows if tag.id == tags.THREAT else f"{whose}{tags.arrow(tag, points)}{out}"
            )
        if self._feeds_next_threat:
            parts.append(f"the next threat starts {self.amount} higher")
        if self._grotesque:
            parts.append(urge.price(self.attempt.world, self._grotesque, 1))
        return ", ".join(parts)

    def rules(self) -> list[Rule]:
        shifts = self.shifts(failed=False)
        worn = any(tag.name == "Worn" or points < 0 for tag, points in shifts)
        applying = {citations.WEAR: worn, citations.GROTESQUE_URGE: bool(self._grotesque)}
        return [rule for rule, applies in applying.items() if applies]

    def pay(self, table: Table, *, failed: bool) -> list[Part]:
        """Apply the cost, and return the parts of its narration."""
        named = self.prose or self.attempt.details.cost
        told = [Cue(brief="The price:"), named or self._narration(table, self.payer(failed=failed))]
        for tag, points in self.shifts(failed=failed):
            tags.shift(table, tag, points)
        table.one(Ledger).head_start += self.amount if self._feeds_next_threat else 0
        return [*told, urge.gain(table, self._grotesque, 1)] if self._grotesque else told

    @property
    def _feeds_next_threat(self) -> bool:
        return self.kind == "threat" and not self.attempt.world.find(Tag, tags.THREAT)

    @property
    def _grotesque(self) -> Haunter | None:
        roller = self.attempt.actor
        if isinstance(roller, Haunter) and roller.powers == "grotesque":
            return None if urge.overcome(self.attempt.world, roller) else roller
        return None

    def _narration(self, table: Table, payer: Actor | Craft) -> Part:
        roller, scene, script = self.attempt.actor, table.one(Scene), table.one(Script)
        if isinstance(payer, Craft):
            return Cue("hurt/craft", f"It damages {payer.name}.", slots={"craft": payer.name})
        hurt = f"It leaves {payer.short} {self.name}."
        if payer.id == scene.shield and payer is not roller:
            return Cue("hurt/shield", hurt, slots={"ally": roller.short})
        if self.kind == "harm" and (payer is not roller or isinstance(payer, Ally)):
            return Cue("hurt/ally", hurt, slots={"ally": payer.short})
        haunter = roller if isinstance(roller, Haunter) else actor(table)
        if self._feeds_next_threat:
            return Cue("knack/cost", "It has a price, which will tell later.", haunter)
        if self.kind == "complication":
            return Cue("worse", f"It brings {self.name}.", haunter)
        fits = scene.open and (self.kind == "harm") == bool(scene.harm)
        written = script.card.get(f"{script.beat} cost")
        if written and fits and scene.once("cost", str(script.beat)):
            return written
        if self.kind == "threat":
            return Cue("delay", "It takes too long, or word of it gets out.", haunter)
        return Cue(f"hurt/{(self.name if self.name in HARMS else HARMS[0]).lower()}", hurt, haunter)


def die_for(threshold: int) -> int:
    """The die of a foe with that Threshold."""
    return FOE_DICE[max(one for one in FOE_DICE if one <= max(5, threshold))]


def foe_die(world: World) -> int:
    scene, progress = world.one(Scene), world.find(Tag, tags.PROGRESS)
    if not (progress and scene.harm and scene.open):
        return dice.LADDER[0]
    return dice.step(die_for(progress.limit), -scene.wavering)


def default_cost(attempt: Attempt) -> tuple[str, str]:
    """The default kind of cost and its Tag's name, following the GM's if it has named them."""
    world, named = attempt.world, attempt.details
    scene, threat = world.one(Scene), world.find(Tag, tags.THREAT)
    hazards = [tag.name for tag in tags.on(world, tags.SCENE) if tag.hinders]
    hazards = [name for name in hazards if not _undoes(attempt, name)]
    hazard = next(name for name in (*hazards, *HAZARDS) if not _undoes(attempt, name))
    own = "" if _undoes(attempt, named.cost_tag) else named.cost_tag
    if named.cost_on and not _ally_named(attempt):  # a bystander has no Tags, so use the scene
        return "complication", own or hazard
    in_danger = scene.harm and scene.open and named.cost_kind in ("", "harm")
    if isinstance(attempt.actor, Ally) or in_danger:
        return "harm", _harm_name(attempt)
    if named.cost_kind == "harm":
        return "harm", own or _harm_name(attempt)
    # A GM's cost never loses the case, since the player was shown no warning of it.
    if named.cost_kind == "threat" and threat and not tags.full(threat, DELAY):
        return "threat", hazard
    if named.cost_kind:
        return "complication", own or hazard
    written = not scene.did("cost", str(world.one(Script).beat))
    is_delay = _may_feed_threat(world) and (written or not hazards or not scene.open)
    return "threat" if is_delay else "complication", hazard


def _ally_named(attempt: Attempt) -> Actor | None:
    return next(iter(mentioned(attempt.details.cost_on, company(attempt.world))), None)


def at_risk(attempt: Attempt) -> str:
    """Name what a roll risks, in a word or two."""
    kind, name = default_cost(attempt)
    return "time" if kind == "threat" else name


def _may_feed_threat(world: World) -> bool:
    between = world.one(Options).solo and not world.one(Scene).open
    return between or bool(world.find(Tag, tags.THREAT))


def propose(table: Table, attempt: Attempt) -> Cost:
    kind, name = default_cost(attempt)
    kinds = {k: label for k, label in KINDS.items() if _may_feed_threat(table) or k != "threat"}
    here = {one.id: one for one in (attempt.actor, *company(table))}
    names = {id: one.short for id, one in here.items()}
    fields = (
        Choice("kind", "What sort?", kind, kinds),
        Text("tag", "Which Tag, unless it is the threat?", name, NAME),
        Choice("on", "Who takes any harm?", (_ally_named(attempt) or attempt.actor).id, names),
        Text("prose", "How it is told, unless by the tables:", "", LINE, optional=True),
    )

    def check(answer: dict[str, str]) -> None:
        if answer["kind"] != "threat" and _undoes(attempt, answer["tag"]):
            raise citations.NO_UNDOING.forbids("Name another.")

    prompt = "GM, the cost. Or say how it is told."
    form = Form.of(
        "cost", prompt, *fields, seat=GM, check=check, own_words=lambda words: {"prose": words}
    )
    kind, name, on, prose = table.ask(form).values()
    cost, sides = partial(Cost, attempt, kind, name, here[on], prose), foe_die(table)
    if not table.one(Options).foe_dice:
        draft = DELAY if kind == "threat" else sides // 2
        amount = table.ask(Number("amount", "GM, how much?", draft, 1, 25, seat=GM))
        return cost(amount, f"The GM sets the cost at {amount}.")
    if kind == "threat":
        return cost(DELAY, f"A delay adds {DELAY} to the threat.")
    amount = max(0, dice.roll(table, "foe", sides, GM, "The cost")["points"])
    return cost(amount, f"For the cost, a d{sides} shows {amount}.")


def warning(attempt: Attempt) -> str:
    """What a cost could lead to, if that is worth knowing before the roll."""
    world, roller, risks = attempt.world, attempt.actor, []
    scene, threat = world.one(Scene), world.find(Tag, tags.THREAT)
    if scene.harm and scene.open:
        hurt = tags.harm(world, roller, _harm_name(attempt))
        if not (attempt.craft or scene.shield) and tags.full(hurt, foe_die(world)):
            risks.append("could Take you Out")
    elif threat and tags.full(threat, DELAY):
        risks.append("could lose the case")
    if isinstance(roller, Haunter) and roller.powers == "grotesque":
        paid = structs.replace(roller, urge=urge.after(world, roller, attempt.urge))
        if urge.crosses(world, paid, 1):
            risks.append(f"means {urge.price(world, paid, 1)}")
    return f"a cost {' and '.join(risks)}" if risks else ""


def _harm_name(attempt: Attempt) -> str:
    usual = attempt.world.one(Scene).harm or "Shaken"
    names = filter(None, (usual, attempt.details.cost_tag, *HARMS))
    return next(name for name in names if not _undoes(attempt, name))


def _undoes(attempt: Attempt, name: str) -> bool:
    """Whether a cost on this Tag would take back what the roll did."""
    return bool(attempt.lower and attempt.target and fold(attempt.target.name) == fold(name))
