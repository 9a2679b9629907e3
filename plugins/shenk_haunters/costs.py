"""What a roll of 1 to 4 costs, and who pays."""

from dataclasses import dataclass, replace

from msgspec import structs

from shenk import GM, Choice, Form, Number, Rule, Table, Text, World, fold
from shenk_haunters import dice, rules, tags, urge
from shenk_haunters.attempts import Attempt
from shenk_haunters.drafts import line
from shenk_haunters.state import (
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
    amount: int
    working: str

    def payer(self, *, failed: bool) -> Actor | Craft:
        """A craft or a Grotesque takes a cost, but a Failure is the roller's own."""
        attempt, world = self.attempt, self.attempt.world
        shield = world.find(Haunter, world.one(Scene).shield)
        return attempt.actor if failed else shield or attempt.craft or attempt.actor

    def shifts(self, *, failed: bool) -> list[tuple[Tag, int]]:
        world, payer = self.attempt.world, self.payer(failed=failed)
        shielded = isinstance(payer, Haunter) and payer is not self.attempt.actor
        amount = -(-self.amount // 2) if shielded else self.amount
        if isinstance(payer, Craft):
            return [(tags.harm(world, payer, "Worn"), amount)]
        prepared = [tag for tag in self.attempt.bearing() if tag.helps and tag.lasts == "downtime"]
        wear = [(tag, -amount) for tag in prepared[:1]]
        if self.kind == "threat":
            return [(tag, amount) for tag in world.all(Tag) if tag.id == tags.THREAT] + wear
        if self.kind == "harm":
            return [(tags.harm(world, payer, self.name), amount), *wear]
        if world.one(Scene).open:
            return [(tags.hindrance(world, tags.SCENE, self.name), amount), *wear]
        # On a scene that is over it would cost nothing.
        return [(tags.hindrance(world, payer.id, self.name, lasts="downtime"), amount), *wear]

    def describe(self, *, failed: bool) -> str:
        roller, payer = self.attempt.actor, self.payer(failed=failed)
        parts = []
        for tag, points in self.shifts(failed=failed):
            whose = f"{payer.short} takes " * (tag.role == "harm" and payer is not roller)
            out = " and Taken Out" * (tag.role == "harm" and tags.full(tag, points))
            parts.append(f"{whose}{tags.arrow(tag, points)}{out}")
        if self._deferred:
            parts.append(f"the next threat starts {self.amount} higher")
        if self._tormented:
            parts.append(urge.price(self.attempt.world, self._tormented, 1))
        return ", ".join(parts)

    def rules(self) -> list[Rule]:
        worn = any(tag.name == "Worn" or points < 0 for tag, points in self.shifts(failed=False))
        return [rules.COSTS, *[rules.WEAR] * worn, *[rules.GROTESQUE_URGE] * bool(self._tormented)]

    def pay(self, table: Table, *, failed: bool) -> str:
        """Returns the draft of how it happens."""
        told = self._draft(table, self.payer(failed=failed))
        for tag, points in self.shifts(failed=failed):
            tags.shift(table, tag, points)
        table.one(Ledger).head_start += self.amount * self._deferred
        return f"{told} {urge.gain(table, self._tormented, 1)}".strip() if self._tormented else told

    @property
    def _deferred(self) -> bool:
        return self.kind == "threat" and not self.attempt.world.find(Tag, tags.THREAT)

    @property
    def _tormented(self) -> Haunter | None:
        roller = self.attempt.actor
        if isinstance(roller, Haunter) and roller.archetype == "grotesque":
            return None if urge.overcome(self.attempt.world, roller) else roller
        return None

    def _draft(self, table: Table, payer: Actor | Craft) -> str:
        roller, scene, script = self.attempt.actor, table.one(Scene), table.one(Script)
        if isinstance(payer, Craft):
            return line(table, "hurt/craft", craft=payer.name)
        if payer is not roller:
            return line(table, "hurt/shield", ally=roller.short)
        if not isinstance(roller, Haunter):
            return line(table, "hurt/ally", ally=roller.short)
        if self._deferred:
            return line(table, "knack/cost", roller)
        if self.kind == "complication":
            return line(table, "worse", roller)
        fits = scene.open and (self.kind == "harm") == bool(scene.harm)
        written = script.card.get(f"{script.beat} cost")
        if written and fits and scene.once("cost", str(script.beat)):
            return written
        if self.kind == "threat":
            return line(table, "delay", roller)
        return line(
            table, f"hurt/{(self.name if self.name in HARMS else HARMS[0]).lower()}", roller
        )


def foe_die(world: World) -> int:
    scene, progress = world.one(Scene), world.find(Tag, tags.PROGRESS)
    if not (progress and scene.harm and scene.open):
        return dice.LADDER[0]
    return dice.step(FOE_DICE[progress.limit], -scene.wavering)


def propose(table: Table, attempt: Attempt) -> Cost:
    scene, solo = table.one(Scene), table.one(Options).solo
    hazards = [tag.name for tag in tags.on(table, tags.SCENE) if tag.hinders]
    hazards = [name for name in hazards if not _undoes(attempt, name)]
    clock = table.find(Tag, tags.THREAT) or (solo and not scene.open)
    written = not scene.did("cost", str(table.one(Script).beat))
    if (scene.harm and scene.open) or isinstance(attempt.actor, Ally):
        kind, name = "harm", _harm(attempt)
    else:
        kind = "threat" if clock and (written or not hazards or not scene.open) else "complication"
        name = next(name for name in (*hazards, *HAZARDS) if not _undoes(attempt, name))
    kinds = {key: label for key, label in KINDS.items() if clock or key != "threat"}
    fields = (
        Choice("kind", "What sort?", kind, kinds),
        Text("tag", "Which Tag, unless it is the threat?", name, NAME),
    )

    def check(answer: dict[str, str]) -> None:
        if answer["kind"] != "threat" and _undoes(attempt, answer["tag"]):
            raise rules.NO_UNDOING.forbids("Name another.")

    form = Form.of("cost", "GM, the cost.", *fields, seat=GM)
    kind, name = table.ask(replace(form, check=check)).values()
    sides = foe_die(table)
    if not table.one(Options).foe_dice:
        draft = DELAY if kind == "threat" else sides // 2
        amount = table.ask(Number("amount", "GM, how much?", draft, 1, 25, seat=GM))
        return Cost(attempt, kind, name, amount, f"The GM sets the cost at {amount}.")
    if kind == "threat":
        return Cost(attempt, kind, name, DELAY, f"A delay adds {DELAY} to the threat.")
    amount = max(0, dice.roll(table, "foe", sides, GM, "The cost")["points"])
    return Cost(attempt, kind, name, amount, f"For the cost, a d{sides} shows {amount}.")


def warning(attempt: Attempt) -> str:
    """What a cost could lead to, if that is worth knowing before the roll."""
    world, roller, risks = attempt.world, attempt.actor, []
    scene, threat = world.one(Scene), world.find(Tag, tags.THREAT)
    if scene.harm and scene.open:
        hurt = tags.harm(world, roller, _harm(attempt))
        if not (attempt.craft or scene.shield) and tags.full(hurt, foe_die(world)):
            risks.append("could Take you Out")
    elif threat and tags.full(threat, DELAY):
        risks.append("could lose the case")
    if isinstance(roller, Haunter) and roller.archetype == "grotesque":
        paid = structs.replace(roller, urge=urge.after(world, roller, attempt.urge))
        if urge.crosses(world, paid, 1):
            risks.append(f"means {urge.price(world, paid, 1)}")
    return f"a cost {' and '.join(risks)}" if risks else ""


def _harm(attempt: Attempt) -> str:
    usual = attempt.world.one(Scene).harm or "Shaken"
    return next(name for name in (usual, *HARMS) if not _undoes(attempt, name))


def _undoes(attempt: Attempt, name: str) -> bool:
    """Whether a cost on this Tag would take back what the roll did."""
    return bool(attempt.lower and attempt.target and fold(attempt.target.name) == fold(name))
