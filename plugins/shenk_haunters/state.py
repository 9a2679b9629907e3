"""The records saved in a Haunters campaign, and helpers for looking them up."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from shenk import GM, Named, Person, Record, Someone, Stage, Step, World
from shenk_haunters.rulebook import ARCHETYPES, ORIGINS

MOST_PLAYERS = 6
NAME, LINE = 80, 500
"""The longest name, and the longest description, in characters."""


class Options(Record):
    """Set with `--set` or `/rules`, and listed in docs/haunters-rulings.md."""

    collection = "options"
    players: Annotated[int, Meta(ge=1, le=MOST_PLAYERS)] = 1
    archetype: Annotated[str, Meta(description="Any, or one by name")] = "any"
    origin: Literal["any", "flesh", "former", "other"] = "any"
    bond: Literal["any", "affiliation", "companion", "rumor"] = "any"
    solo: bool = True
    cases: Annotated[Literal["written", "dealt"], Meta(description="With no premise")] = "written"
    threshold: Annotated[int, Meta(ge=10, le=50, description="A new Haunter's Threshold")] = 15
    most_steps: Annotated[int, Meta(ge=1, le=6, description="The most net steps on a roll")] = 2
    recovery: Annotated[int, Meta(ge=0, le=50, description="What harm falls by at Downtime")] = 5
    failure_once: Annotated[bool, Meta(description="Failure earns XP once a scene")] = True
    foe_dice: Annotated[bool, Meta(description="The amount of a cost is rolled")] = True
    goal: Annotated[int, Meta(ge=10, le=50, description="Where a new case is won")] = 25
    threat: Annotated[int, Meta(ge=5, le=50, description="Where a new case is lost")] = 15
    threat_growth: Annotated[int, Meta(ge=0, le=10, description="What each shenk adds")] = 2


class Ledger(Record):
    """The GM's campaign-wide bookkeeping."""

    collection = "gm"
    session: int = 1
    case: str = ""  # the id of the open case
    head_start: int = 0  # added to the next case's starting threat
    rested: int = 0  # how many cases there had been at the last Downtime
    held_in: bool = False  # an Urge of 10 or more did not show in the last scene


class Actor(Named):
    """Anyone who takes a turn."""

    dice: dict[str, int] = {}  # by Trait
    threshold: int = 0

    @property
    def seat(self) -> str:
        return GM

    def label(self, trait: str) -> str:
        return trait.title()


class Arc(Struct):
    key: str  # its key in the tables; `own` if the player wrote it
    title: str
    triggers: list[str]
    conclusion: str
    earned: list[int] = []  # the triggers earned in this game session, numbered from 1
    moments: int = 0  # how many triggers have been earned since the Arc began


class Complication(Struct):
    name: str
    rating: int


class Archetype(Record, kw_only=True):
    """An Archetype, from the book or a file. It plays by the rules of the book's `powers`."""

    collection = "archetypes"
    name: str
    about: str
    powers: str
    traits: list[str]
    urge: str  # its Urge's name, such as Thirst
    abilities: list[str] = []  # to choose from, if not the book's
    urge_for: str = ""  # a suggested object for the Urge
    lines: list[str] = []  # narration for Urge 1, 5 and 10
    arrays: list[list[int]] = []
    threshold: int = 0
    starting_urge: int = 0


class Haunter(Actor, kw_only=True):
    """A player character. `dice` has two Monstrous Traits, `origin` and `bond`."""

    collection = "haunters"
    concept: str = ""
    archetype: str = ""
    plays_as: str = ""  # for a custom Archetype, the book's one whose rules it uses
    abilities: list[str] = []  # keywords, a Torment or circumstances
    urge: int = 0
    urge_is: str = ""
    origin: str = ""
    origin_is: str = ""
    skills: list[str] = []  # what the Origin Trait covers
    arc: Arc
    bond: str = ""
    bond_is: str = ""
    contact: str = ""  # the member of the cast who stands for the Bond
    knacks: list[str] = []
    favours: dict[str, int] = {}  # narrative Knacks bought and not yet used, with their rolls
    complications: dict[str, Complication] = {}  # by type
    xp: int = 0
    concluded: int = 0  # the game session in which they last concluded an Arc
    colour: dict[str, str] = {}  # this monster's own Urge narration and craft names
    tally: dict[str, int] = {}  # Knacks bought, and times overcome and recovered
    fate: Literal["", "epilogue", "death"] = ""
    left: int = 0  # the scene in which they met that fate
    solved: list[str] = []  # the titles of the cases of earlier campaigns

    @property
    def powers(self) -> str:
        """The book's Archetype whose rules they play by."""
        return self.plays_as or self.archetype

    @property
    def seat(self) -> str:
        return self.id

    def label(self, trait: str) -> str:
        return ORIGINS[self.origin].trait if trait == "origin" else trait.title()

    def count(self, what: str) -> None:
        self.tally[what] = self.tally.get(what, 0) + 1


class Ally(Actor):
    collection = "allies"
    kind: Literal["contact", "henchmen", "guardian"] = "contact"
    helps: bool = False  # instead of rolling


class Craft(Named):
    """A Temporary Trait."""

    collection = "crafts"
    die: int = 0
    threshold: int = 0
    maker: str = ""
    expert: bool = False


class Newcomer(Record):
    """A Haunter from a file, who has yet to be brought in."""

    collection = "_newcomers"
    haunter: Haunter
    contact: Someone
    harms: dict[str, int]
    crafts: list[Craft]
    fallout: list[str]


class Tag(Record):
    """A Tag. `on` is its holder's id, or the scene. `helps` and `hinders` list Traits."""

    collection = "tags"
    name: str
    on: str
    role: Literal["harm", "help", "scene", "progress", "clock", "fallout"]
    strength: int = 0
    limit: int = 0
    helps: list[str] = []
    hinders: list[str] = []
    lasts: Literal["scene", "downtime", "on"] = "scene"

    def __str__(self) -> str:
        return f"{self.name}-{self.strength}"


class Scene(Record):
    """The scene in play."""

    collection = "scene"
    kind: Literal["", "clue", "showdown", "urge", "return", "trouble", "downtime"] = ""
    topic: str = ""  # by kind: the lead's truth, the returning thread's id or the Haunter's id
    place: str = ""
    obstacle: str = ""  # empty in a quiet scene
    nature: str = "thing"  # whether the obstacle is a person, creature or thing
    harm: str = ""  # the Tag that costs add to, if there is danger
    wavering: bool = False  # the foe's reasons are known, which steps their die down
    circumstances: list[str] = []
    outcome: Literal["", "won", "lost", "left"] = ""
    present: list[str] = []  # the Haunters who are in it and on their feet
    actor: str = ""
    acted: list[str] = []  # in this round
    helped: dict[str, str] = {}  # who is helped on their next roll, to their helper
    hindered: dict[str, str] = {}
    opening: str = ""  # the Grotesque who may grant a free turn
    shield: str = ""  # the Grotesque who granted the current free turn, and takes its cost
    spent: list[str] = []  # the once-a-scene events that have happened

    @property
    def open(self) -> bool:
        """Whether an obstacle still stands."""
        return bool(self.obstacle) and not self.outcome

    @property
    def live(self) -> bool:
        """Whether Scene Tags count."""
        return not self.outcome and self.kind != "downtime"

    def end_if_empty(self) -> None:
        """End the scene if nobody is left in it. It is not lost, so its lead stays open."""
        if not self.present:
            self.outcome = self.outcome or "left"

    def once(self, *what: str) -> bool:
        """Record a once-a-scene event, and return whether this is its first time."""
        if is_first := not self.did(*what):
            self.spent.append("/".join(what))
        return is_first

    def did(self, *what: str) -> bool:
        return "/".join(what) in self.spent


class Way(Struct, frozen=True):
    """An action that the GM can offer, with draft narration for its result."""

    move: str
    trait: str
    action: str
    result: str


class Script(Record):
    """The GM's notes for the scene."""

    collection = "_script"
    card: dict[str, str] = {}
    beat: int = 1
    ways: list[Way] = []  # on offer
    offered: str = ""  # the Haunter and scene outcome that `ways` were drawn for
    moves: dict[str, Step] = {}  # on offer between obstacles, by their words
    idea: str = ""  # an author's suggested action, offered instead of a menu
    lulls: int = 0  # lines in a row with no roll and no clue
    said: str = ""  # the player's own words for the move that is due

    def way(self, move: str, action: str | None = None) -> Way | None:
        """Find a way on offer for a move, matching the words of `action` if it is given."""
        offered = (way for way in self.ways if way.move == move)
        return next((way for way in offered if action in (None, way.action)), None)


class Clue(Struct):
    where: str
    text: str
    shows: str = ""  # the truth that it leads to
    suspect: str = ""  # whose own secret it is


class Plot(Record):
    """The GM's secret, unchanging notes on the case with the same id."""

    collection = "_plots"
    story: str
    signs: list[str]  # what can be learned of each suspect
    decoy: str  # the name of the innocent who looks most guilty
    clues: list[Clue]  # numbered from 1
    edge: str
    threshold: int
    strike: str
    moves: list[str]
    doom: str
    saved: str
    lost: str
    cards: dict[str, dict[str, str]] = {}  # the scenes of a dealt case or a file's, by lead
    hook: str = ""  # these three are kept for saving it as a file
    goal: str = ""
    threat: str = ""


class Part(Struct):
    """One of the people of a case file. If there is no name, one is drawn."""

    name: str
    pronoun: str
    role: str


class CaseFile(Record):
    """A case that is waiting to be opened. Its words have slots, such as `{a}`."""

    collection = "_case_files"
    title: str
    key: str  # if it is one of the written cases
    people: dict[str, Part]
    foe: str
    threshold: int
    story: dict[str, str]
    clues: list[Clue]
    scenes: dict[str, dict[str, str]]


SLOT = re.compile(r"\{([^{}]{0,40})\}")


def fill(text: str, names: dict[str, str]) -> str:
    """Put names into the slots, such as `{a}`, of a case file's text."""
    return SLOT.sub(lambda slot: names[slot[1]], text)


class Found(Struct):
    """A clue that the players have seen."""

    fact: str  # the id of the Fact that holds its text
    where: str
    number: int = 0  # in the plot, if it was planned


class Case(Record):
    """What the players know of a case. Its truth is six facts about it, secret until found."""

    collection = "cases"
    title: str
    key: str  # its key in the tables, if it is a written case
    people: dict[str, str]  # the suspects' ids, by their slot
    mask: str  # what people call the unknown culprit
    roles: dict[str, str] = {}  # what anybody could say of each, by id
    found: list[Found] = []
    cleared: list[str] = []  # suspects who were wrongly accused
    leads: list[str] = []  # the truths that still have a scene
    lines: dict[str, str] = {}  # the "I ..." line that follows each lead
    interrupted: bool = False  # an earlier thread has come back during this case
    faced: bool = False  # a showdown has begun at least once
    headway: int = 0  # progress against the foe, kept if the Urge interrupts the showdown
    moves: int = 0  # how many moves the foe has made
    scenes: int = 0
    outcome: Literal["", "won", "lost"] = ""
    dealt: bool = False
    from_file: bool = False

    @property
    def has_cards(self) -> bool:
        """Whether its scenes come from the tables, rather than from an author."""
        return bool(self.key) or self.dealt


class KeptOut(Record):
    """The lines and veils that were in force when the case with the same id began."""

    collection = "_kept_out"
    topics: list[str] = []


class Visited(Record):
    """Marks a lead as followed already. The id is `case/lead/place`."""

    collection = "_visited"


class Culprit(Record):
    """Who is behind the case of the same id."""

    collection = "culprits"
    person: str
    secret: bool = True


class Echo(Record):
    """How the thread of the same id will come back."""

    collection = "_echoes"
    kind: Literal["grudge", "amends", "nemesis", "favour", "plea"]
    haunter: str = ""
    case: str = ""  # the one in which it began


def archetypes(world: World) -> dict[str, Archetype]:
    """Every Archetype by id: the book's, then the campaign's own."""
    usual = {
        key: Archetype(
            id=key, name=key.title(), about=about, powers=key, traits=[*traits], urge=urge
        )
        for key, (about, traits, urge) in ARCHETYPES.items()
    }
    return usual | {one.id: one for one in world.all(Archetype)}


def archetype_of(world: World, haunter: Haunter) -> Archetype:
    return archetypes(world)[haunter.archetype]


def haunters(world: World) -> list[Haunter]:
    """The Haunters who are still in the game."""
    return world.where(Haunter, fate="")


def actor(world: World) -> Haunter:
    return world.get(Haunter, world.one(Scene).actor)


def company(world: World) -> list[Actor]:
    """Everyone in the scene who can take a turn. No ally follows a Haunter into their Urge."""
    scene, here = world.one(Scene), Stage.of(world).present
    allies = [] if scene.kind == "urge" else world.all(Ally)
    allies = [ally for ally in allies if ally.kind != "contact" or ally.id in here]
    return [*(world.get(Haunter, id) for id in scene.present), *allies]


def contact(world: World, haunter: Haunter) -> Person:
    return world.get(Person, haunter.contact)


def current_case(world: World) -> Case | None:
    return world.find(Case, world.one(Ledger).case)


NAMED: tuple[type[Named], ...] = (Haunter, Ally, Craft, Person)
"""The record types that can be named or carry a Tag. Their ids must not collide."""
