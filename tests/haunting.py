"""Haunters, put into a known position. The dice are typed."""

import pytest

from kit import Play
from shenk import Illegal
from shenk_haunters.rules import tags
from shenk_haunters.state import Ally, Case, Haunter, Plot, Scene, Script, Tag

DICE = {"deadly": 10, "all-knowing": 8, "origin": 8, "bond": 8}
ABILITIES = {
    "canny": ["illusion", "fire", "water"],
    "grotesque": ["body"],
    "savage": ["streets", "moon"],
}
CARD = {"1 deadly": "I hit it. => It reels.", "won": "It is over.", "lost": "It gets away."}
CARD |= {"mercy": "I spare it. => It weeps.", "fallout": "It is not forgotten."}
HIT = "I hit it."


class Haunting(Play):
    def __init__(self, seed=1, **options):
        super().__init__(seed, game="haunters", **options)

    @property
    def party(self):
        return self.world.all(Haunter)

    @property
    def haunter(self):
        return self.party[0]

    @property
    def scene(self):
        return self.world.one(Scene)

    @property
    def case(self):
        return self.world.all(Case)[-1]

    @property
    def plot(self):
        return self.world.get(Plot, self.case.id)

    @property
    def allies(self):
        return self.world.all(Ally)

    def tag(self, name):
        """The strength of the Tag with this id or name, or 0."""
        return next((t.strength for t in self.world.all(Tag) if name in (t.id, t.name)), 0)

    def rig(self, who=0, /, **fields):
        with self.rigging() as world:
            for name, value in fields.items():
                setattr(world.all(Haunter)[who], name, value)
        return self

    def put(self, name, strength, kind="harm", who=0):
        """Set a case's or the obstacle's Tag by its id, or give a Haunter one."""
        with self.rigging() as world:
            haunter = world.all(Haunter)[who]
            tag = world.find(Tag, name) or (
                tags.harm(world, haunter, name)
                if kind == "harm"
                else getattr(tags, kind)(world, haunter.id, name)
            )
            tags.shift(world, tag, strength - tag.strength)
        return self

    def stage(self, threshold=10, harm="Wounded", circumstances=()):
        """Make this scene a plain one: a ghoul, and no Tags but a Torment."""
        self.until("turn")
        with self.rigging() as world:
            scene = world.one(Scene)
            scene.obstacle, scene.nature, scene.harm = "the ghoul", "creature", harm
            scene.circumstances, scene.spent = list(circumstances), []
            world.add(Script(id=Script.collection, card=CARD))
            tags.clear(world, [t for t in world.all(Tag) if t.role == "scene"])
            progress = world.get(Tag, tags.PROGRESS)
            progress.name, progress.limit = "Cornered", threshold
            for ally in world.all(Ally):
                if ally.kind == "contact":
                    world.remove(ally)
        return self

    def refused(self, line):
        state = self.state
        with pytest.raises(Illegal) as error:
            self.say(line)
        assert self.state == state
        return str(error.value)


def facing(archetype="savage", threshold=10, harm="Wounded", circumstances=(), **options):
    """At the first turn of a case, with Deadly d10, d8s, no Complications and no Urge."""
    play = Haunting(archetype=archetype, **options)
    while play.key != "turn":
        play.say("no" if play.key == "accept" else "")
    with play.rigging() as world:
        tags.clear(world, [tag for tag in world.all(Tag) if tag.role == "help"])
        for haunter in world.all(Haunter):
            haunter.dice, haunter.abilities = dict(DICE), list(ABILITIES[archetype])
            haunter.complications, haunter.skills = {}, ["hands", "books"]
            if archetype == "grotesque":
                body = tags.advantage(world, haunter.id, "Grotesque Body", ["deadly"])
                tags.shift(world, body, 5)
    return play.stage(threshold, harm, circumstances)


def resting(*knacks, xp=30, bond="affiliation", **options):
    """In Downtime after a lost case, which will not come back, with a Bond of d8."""
    play = facing(**options).rig(knacks=list(knacks), xp=xp, bond=bond)
    play.say("/abandon", "yes", "/shenk")
    return play


def on_next_case(play, **scene):
    play.say("/shenk")
    return play.stage(**scene)
