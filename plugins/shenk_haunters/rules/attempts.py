"""An attempt before it is rolled: its die, what steps it, and the odds."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from shenk import Rule, World, percent
from shenk_haunters.rules import citations, dice, tags
from shenk_haunters.rules.answers import Details
from shenk_haunters.state import Actor, Ally, Craft, Options, Scene, Tag, company

NONE = "none"
"""The Trait of someone who has no relevant one."""


@dataclass
class Attempt:
    """A roll that is about to be made. With no `target`, it moves no Tag.

    `trait` is one of the actor's, a craft's id, `NONE`, or a spell's name with its `die`.
    """

    world: World
    actor: Actor
    trait: str
    target: Tag | None = None
    lower: bool = False
    result: str = ""  # the draft of what comes of it
    die: int = 0
    step: int = 0  # the GM's steps for circumstance
    own_step: int = 0  # what an ability or a Bond does to the die before anything else
    relevant: list[str] | None = None  # the ids of the Tags that apply, if not the default
    against: list[str] | None = None  # the ids of the Tags that hinder, if not the default
    details: Details = field(default_factory=Details)
    urge: int = 0
    deliberate: bool = False  # the player wants every choice
    alone: bool = False  # nobody can help

    @property
    def craft(self) -> Craft | None:
        return None if self.trait in self.actor.dice else self.world.find(Craft, self.trait)

    @property
    def label(self) -> str:
        if self.craft:
            return self.craft.name
        label = self.actor.label(self.trait).replace(" Of ", " of ")
        return "No Trait" if self.trait == NONE else label

    @property
    def base(self) -> int:
        if self.craft:
            return self.craft.die
        return self.die or self.actor.dice.get(self.trait, dice.LADDER[0])

    def candidate_tags(self) -> list[Tag]:
        """The Tags on the actor or the scene that could step this roll."""
        mine = (self.actor.id, tags.SCENE) if self.world.one(Scene).live else (self.actor.id,)
        return [t for t in self.world.all(Tag) if t.on in mine and (t.helps or t.hinders)]

    def hinders(self, tag: Tag) -> bool:
        if self.against is not None:
            return tag.id in self.against or tag.role in ("harm", "fallout")
        return self.trait in tag.hinders or tags.ALL in tag.hinders or not tag.helps

    def steps_from(self, tag: Tag) -> int:
        """The steps that a Tag gives this roll if it is relevant: negative if it hinders."""
        steps = dice.band(tag.strength)
        return -steps if self.hinders(tag) else steps

    def relevant_tags(self) -> list[Tag]:
        """The Tags that are relevant. A Tag does not step a roll to change it."""
        if self.relevant is not None:
            return [t for t in self.candidate_tags() if t.id in self.relevant and t != self.target]
        return [
            tag
            for tag in self.candidate_tags()
            if {self.trait, tags.ALL} & {*tag.helps, *tag.hinders} and tag != self.target
        ]

    @cached_property
    def helper(self) -> Actor | None:
        """Whoever has given their turn to help this roll, or an ally who is set to help."""
        scene = self.world.one(Scene)
        for other in [] if self.alone else company(self.world):
            ready = isinstance(other, Ally) and other.helps and other.id not in scene.acted
            standing_by = ready and scene.open and not isinstance(self.actor, Ally)
            if standing_by or scene.helped.get(self.actor.id) == other.id:
                return other
        return None

    def steps(self) -> list[tuple[int, str, Rule]]:
        ranked = sorted(self.relevant_tags(), key=lambda tag: (self.steps_from(tag), tag.strength))
        best = [tag for tag in ranked[-1:] if self.steps_from(tag) > 0]
        worst = [tag for tag in ranked[:1] if self.steps_from(tag) < 0]
        steps = [(self.steps_from(tag), str(tag), citations.STEPS) for tag in best + worst]
        if self.helper:
            steps.append((1, f"{self.helper.short} helping", citations.HELPING))
        if self.actor.id in self.world.one(Scene).hindered:
            steps.append((-1, "interference", citations.HELPING))
        if self.step:
            steps.append((self.step, "circumstance", citations.STEPS))
        return steps

    @property
    def net(self) -> int:
        """The sum of the steps, capped by the `most_steps` option."""
        most = self.world.one(Options).most_steps
        return max(-most, min(most, sum(steps for steps, _, _ in self.steps())))

    @property
    def sides(self) -> int:
        return dice.step(self.base, self.own_step + self.net)

    @property
    def risk(self) -> Fraction:
        """The chance of a cost."""
        return dice.odds(self.world, self.sides, self.actor.id)["cost"]

    @property
    def odds(self) -> str:
        return f"no cost {percent(1 - self.risk)}"

    def __str__(self) -> str:
        """`Deadly d10 ↑ Grotesque Body-5 ↓ Wounded-6 = d10`"""
        parts = [f"{_arrows(steps)} {cause}" for steps, cause, _ in self.steps()]
        if self.own_step:
            parts.insert(0, _arrows(self.own_step))
        if self.net != sum(steps for steps, _, _ in self.steps()):
            parts.append(f"(the limit is {_arrows(self.net)})")
        if parts:
            parts.append(f"= d{self.sides}")
        return " ".join([f"{self.label} d{self.base}", *parts])


def _arrows(steps: int) -> str:
    return ("↑" if steps > 0 else "↓") + (str(abs(steps)) if abs(steps) > 1 else "")


def crafts_for(world: World, actor: Actor) -> list[Craft]:
    """The crafts that an actor can use: their own, and hasty ones among the last twelve made."""
    shared = {craft.id for craft in world.last(Craft, 12) if not craft.expert}
    own = {craft.id for craft in world.where(Craft, maker=actor.id)}
    return world.where(Craft, id=own | shared) if own | shared else []


def traits(world: World, actor: Actor) -> dict[str, str]:
    """Everything that this actor can roll, with labels."""
    keys = [*actor.dice, *(craft.id for craft in crafts_for(world, actor)), NONE]
    attempts = (Attempt(world, actor, key) for key in keys)
    return {attempt.trait: f"{attempt.label} d{attempt.base}" for attempt in attempts}


def aims(world: World) -> dict[str, tuple[Tag, bool]]:
    """What a roll can do to the Tags in play: each Tag, and whether it is lowered, by label."""
    scene = world.one(Scene)
    here = [one.id for one in company(world)] + ([tags.SCENE] if scene.live else [])
    names = {one.id: f" ({one.short})" for one in company(world) if one.id != scene.actor}
    found = {}
    for tag in sorted(world.all(Tag), key=lambda tag: tag.role != "progress"):
        if tag.on in here and tag.role not in ("clock", "fallout"):
            label = f"{tag}{names.get(tag.on, '')}"
            if tag.role != "harm" and not tags.full(tag):
                found[f"Add to {label}"] = tag, False
            if tag.role != "progress":
                found[f"Take from {label}"] = tag, True
    return found
