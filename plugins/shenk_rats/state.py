"""What a campaign of Rats in the Walls keeps."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from shenk import (
    GM,
    Named,
    Premise,
    Present,
    Question,
    Record,
    Spotlight,
    World,
    about,
    is_absent,
    is_dead,
    plural,
)

KINDS = {
    "person": "A person",
    "group": "A group of people",
    "idea": "An idea",
    "object": "An object",
    "activity": "An activity",
    "place": "A place",
}
POOLS = ("ability", "profession", "love")
MOST_PLAYERS = 6
NAME, FACT = 80, 500
"""The longest name, and the longest fact, that may be typed, in characters."""

HatredCount = Annotated[int, Meta(ge=3, le=30)]


class Options(Record):
    """Set with `--set` or `/rules`, and listed in docs/rats-rulings.md."""

    collection = "options"
    setting: Literal["modern", "medieval", "japan", "colonial", "moon", "own"] = "modern"
    year: Annotated[int, Meta(ge=-(10**8), le=10**8, description="The present, or 0")] = 0
    players: Annotated[int, Meta(ge=1, le=MOST_PLAYERS)] = 1
    hate: Annotated[HatredCount, Meta(description="The fewest hatreds for a new Rat")] = 5
    max_hate: Annotated[HatredCount, Meta(description="The most hatreds for a new Rat")] = 10
    solo: Annotated[bool, Meta(description="All the solo procedures")] = True
    rivals: Annotated[int, Meta(ge=0, le=4, description="How many rivals are kept up")] = 2
    free_dice: Annotated[bool, Meta(description="Nobody is left with no die to roll")] = True
    recovery: Annotated[bool, Meta(description="Game sessions restore your pools")] = True
    change_dice_from_pool: Annotated[bool, Meta(description="The GM pays for Reshaping")] = False
    narrate_each: Annotated[bool, Meta(description="One narration for each Succeed")] = False
    suicide: Annotated[bool, Meta(description="Allowed as a claim and as an ending")] = False


class Setting(Record):
    collection = "setting"
    name: str = ""
    year: int = 0  # BC is negative
    era: str = ""  # what follows a year in an invented calendar
    tables: str = "own"
    from_file: bool = False
    about: str = ""

    def date(self, year: int | None = None) -> str:
        """Write a year in this setting's calendar. The default is the present year."""
        year = self.year if year is None else year
        if not (self.year or self.era):  # a story with no dates counts back from now
            return plural(-year, "year") + " ago" if year < 0 else "the present"
        if self.era:
            return f"{year} {self.era}"
        return f"{-year} BC" if year < 0 else str(year)


class SettingTable(Record):
    """The rows that a setting file supplies for one table. The id is the table's name."""

    collection = "_setting_tables"
    rows: list[dict[str, str]] = []


class Ledger(Record):
    """The GM's Challenge Points, and the count of game sessions."""

    collection = "gm"
    challenge: int = 0
    session: int = 1
    session_offered: int = 0  # the scene after which a new session was last offered


class Rat(Named):
    collection = "rats"
    born: int = 0
    rival: bool = False
    hatreds: list[str] = []
    pools: dict[str, int] = {}
    starting: dict[str, int] = {}
    wrath: int = 0
    loves: str = ""
    love_kind: str = "thing"
    trade: str = ""
    skills: list[str] = []  # none for a typed Profession, which may fit anything
    changed: bool = False  # the First Time is over
    released: list[str] = []
    reasons: dict[str, str] = {}  # shared hatred's id → id of the fact with this Rat's reason
    fate: Literal["", "hate", "love", "murder", "suicide", "retired"] = ""
    left: int = 0  # the scene in which they met that fate
    waiting: bool = False  # murdered, and hoping for a Change
    foe: bool = False  # lost their Love, and lives
    grudge: str = ""  # the id of the Rat who murdered them

    @property
    def hate(self) -> int:
        return len(self.hatreds)

    @property
    def love(self) -> int:
        return self.pools["love"]

    @property
    def seat(self) -> str:
        return GM if self.rival else self.id


class Hatred(Named):
    """A hatred in the web, kept even after it is let go. `rat` is the Rat who first held it."""

    collection = "hatreds"
    mortal = True
    kind: str = "person"
    rat: str = ""
    reason: str = ""
    face: str = ""  # the member of the cast who stands for it
    undo: str = ""  # an act in the past that would avert the reason
    undone: str = ""  # the fact that would follow from `undo`
    last_scene: int = 0
    beaten_by: list[str] = []  # the Rats who won their last contest against it


class Link(Record):
    """A line on the web. Its description is a fact, so that a Change can rewrite it."""

    collection = "links"
    ends: list[str]


class Echoed(Record):
    """Marks a fact that the table GM has recalled, so that later scenes recall other facts."""

    collection = "_echoed"


class Feud(Record):
    """How a Rat's last contest over a hatred ended, for a later scene to take up."""

    collection = "_feuds"
    fact: str  # the outcome, which a Change may unwrite
    scene: int
    foe: str
    ally: str
    place: str
    losses: int = 0  # in a row
    want: str = ""  # the ally's request, if the Rat has failed to meet it


class Sequel(Record):
    """The sequel table that the latest player scene was drawn from. `kind` is empty if none."""

    collection = "_sequel"
    scene: int = 0
    kind: str = ""
    want: str = ""


class Obstacle(Struct):
    """A contest in waiting: one row of a situation table."""

    skill: str = "nerve"
    difficulty: str = "serious"
    action: str = ""
    win: str = ""
    lose: str = ""
    won: str = ""
    lost: str = ""
    gain: str = ""
    loss: str = ""


class Details(Struct):
    """What each outcome of a contest would bring, settled before the dice fall."""

    profession: Annotated[str, about("how it would be used, in a few words to “you”")] = ""
    love: Annotated[str, about("how it would be drawn on, likewise")] = ""
    attempt: Annotated[
        str,
        about(
            "finished prose to “you”, four to six sentences, shown before the bid: how people take "
            "what the player has just done, up to the moment when it could go either way"
        ),
    ] = ""
    won: Annotated[str, about("kept back for a win: the name, sum, admission or turn")] = ""
    lost: Annotated[str, about("kept back for a loss: what happens, leading somewhere new")] = ""
    gain: Annotated[str, about("a win as one sentence for the record, by name")] = ""
    loss: Annotated[str, about("a loss, likewise")] = ""
    win: str = ""  # the stakes that these were written for
    lose: str = ""
    skill: str = "nerve"
    victim: str = ""
    question: Question = field(default_factory=Question)  # for the player, if there is no roll
    unsure: str = ""  # the likelier of `story` and `roll`, if the player is to be asked


class Stakes(Struct):
    """A contest as agreed. With difficulty `none` the GM is not a side."""

    win: str = ""
    lose: str = ""
    difficulty: str = "serious"
    applies: list[str] = []  # besides Ability
    hatreds: list[str] = []
    against: list[str] = []
    victim: str = ""
    details: Details = field(default_factory=Details)

    @property
    def contested(self) -> bool:
        return self.difficulty != "none" or bool(self.against)


class Situation(Record):
    """The scene in play."""

    collection = "situation"
    rat: str = ""  # the id of the acting Rat
    hatreds: list[str] = []  # the first is what the scene is about
    others: list[str] = []  # the other Rats with a stake in it
    foe: str = ""
    ally: str = ""
    place: str = ""
    love_at_stake: bool = False
    obstacle: Obstacle | None = None
    idea: str = ""  # what Enter does, where there is no obstacle
    change: str = ""  # the suggested intent for a Change
    stock: bool = True  # the tables framed it, so their sentences suit it
    stakes: Stakes | None = None
    beaten: bool = False  # the last contest was won, with the first of the hatreds at stake
    lulls: int = 0  # actions that needed no roll
    outcome: Literal["", "won", "lost", "changed"] = ""


def living(world: World) -> list[Rat]:
    """The Rats whose story has not ended, rivals included."""
    return world.where(Rat, fate="")


def still_there(world: World) -> list[Rat]:
    """The living Rats, and the murdered ones whom a Change may yet revive."""
    ids = {rat.id for rat in (*living(world), *world.where(Rat, waiting=True))}
    return world.where(Rat, id=ids)


def at_the_table(world: World) -> list[Rat]:
    """The living Rats, except any whose player is absent."""
    return [rat for rat in living(world) if not is_absent(world, rat.id)]


def counted(world: World) -> list[Rat]:
    """The Rats who count towards a Change's price, and may Interfere.

    In an authored campaign rivals start out hidden, and each counts from its first scene.
    """
    seen, hidden = world.one(Spotlight).last_scene, is_authored(world)
    return [rat for rat in living(world) if not (rat.rival and hidden) or rat.id in seen]


def is_authored(world: World) -> bool:
    """Whether a model or a human GM made the campaign up. The tables give it no title."""
    return bool(Premise.of(world).title)


def players(world: World) -> list[Rat]:
    return [rat for rat in living(world) if not rat.rival]


def actor(world: World) -> Rat:
    return world.get(Rat, world.one(Situation).rat)


def earliest(world: World, rat: Rat) -> int:
    """The earliest year that a Rat can go back to."""
    return min([rat.born, *world.values(Present, "year")])


def kind_of(world: World, hatred: Hatred) -> str:
    """A hatred's kind, or `legacy` in a present where it is dead or destroyed."""
    return "legacy" if is_dead(world, hatred.id) else hatred.kind
