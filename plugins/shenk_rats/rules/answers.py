"""The shapes of the GM's answers. A field with no description is filled only by the table GM."""

from typing import Annotated, Literal

from msgspec import Struct, field

from shenk import Question, Someone, about
from shenk_rats.state import Obstacle

MAX_YEAR = 10**9  # years
Kind = Literal["person", "group", "idea", "object", "activity", "place"]
Effect = Literal["fact", "ends", "revives", "love", "profession", "suicide"]


def _name(description: str) -> object:
    return about(description, min_length=1, max_length=200)


def _sentence(description: str) -> object:
    return about(description, min_length=1, max_length=1500)


def _year(description: str) -> object:
    return about(f"{description}, as a number; negative for BC", ge=-MAX_YEAR, le=MAX_YEAR)


class HatredSpec(Struct, kw_only=True):
    name: Annotated[str, _name("a person's full name, or else a few words, as in mid-sentence")]
    short: Annotated[str, about("what it is called for short", max_length=200)] = ""
    kind: Annotated[Kind, about("its sort")]
    reason: Annotated[str, _sentence("one sentence naming them both: the wrong that it did")]
    year: Annotated[int, _year("when that was, within their life")]
    standing: Annotated[str, about("one sentence naming it: how it stands today", max_length=1500)]
    aliases: list[str] = []
    hold: str = ""
    is_dated: bool = True  # if false, `year` means nothing
    years: list[int] = []  # when `standing` and `hold` became true
    undo: str = ""
    undone: str = ""


class RatSpec(Struct, kw_only=True):
    name: Annotated[str, _name("their full name")]
    short: Annotated[str, _name("the one name that they go by, with no title")]
    age: Annotated[int, about("in years", ge=10, le=10_000)]
    profession: Annotated[str, _name("their trade, in a few words")]
    love: Annotated[str, _name("the one person or thing that they love, named in a few words")]
    love_kind: Annotated[Literal["person", "thing"], about("which that is")]
    bond: Annotated[str, _sentence("one sentence: something particular that they share with it")]
    hatreds: Annotated[list[HatredSpec], about("the deepest first", max_length=30)]
    home: str = ""
    skills: list[str] = []
    pools: dict[str, int] = {}


class Opening(Struct, kw_only=True):
    language: Annotated[str, about("the player's, named in English", max_length=40)] = ""
    title: Annotated[str, about("a title for the story", max_length=200)] = ""
    setting: Annotated[str, about("the place, in a few words", min_length=1, max_length=500)]
    year: Annotated[int, _year("the present year")]
    era: Annotated[
        str, about("what follows a year in an invented calendar, or else empty", max_length=60)
    ] = ""
    rat: Annotated[RatSpec, about("the player's Rat")]
    people: Annotated[
        list[Someone], about("the others in their life, the Love too if a person", max_length=12)
    ] = []
    facts: Annotated[
        list[str],
        about("a sentence for each thing that the player said, and no reason has", max_length=20),
    ] = []
    stock: bool = False


class LinkSpec(Struct):
    a: Annotated[str, _name("a hatred's name, exactly")]
    b: Annotated[str, _name("another's")]
    text: Annotated[str, _sentence("one short, concrete sentence that ties them, naming both")]


class Web(Struct):
    rivals: Annotated[list[RatSpec], about("the new rival Rats", max_length=4)]
    links: Annotated[list[LinkSpec], about("the new links", max_length=500)]


class Scene(Struct, kw_only=True):
    title: Annotated[str, about("a few words for its heading", max_length=80)] = ""
    place: Annotated[str, about("where it is", max_length=500)]
    people: Annotated[list[Someone], about("who is there with the Rat", max_length=8)]
    hatreds: Annotated[
        list[str], about("the ids of one to three that bear on it, the chief first", min_length=1)
    ]
    situation: Annotated[
        str,
        about(
            "for the narrator: what is going on, what each person wants, and the moment that "
            "it stops on",
            min_length=1,
        ),
    ]
    idea: Annotated[
        str, about("an obvious thing to try, which solves nothing, as “I …”", max_length=500)
    ] = ""
    change: Annotated[
        str, about("an act in the past that might tempt them now, as “do this”", max_length=500)
    ] = ""
    change_year: Annotated[int, _year("when that would be")] = 0
    stock: bool = False
    foe: str = ""
    ally: str = ""
    face: str = ""  # the name of whoever stands for the first hatred from now on
    others: list[str] = []
    love_at_stake: bool = False
    obstacle: Obstacle | None = None
    echoed: list[str] = []  # the facts that it recalls
    by_person: bool = False
    sequel: str = ""
    want: str = ""
    question: Question = field(default_factory=Question)


class Claim(Struct, kw_only=True):
    """What a claim means to the rules."""

    effect: Annotated[
        Effect,
        about(
            "ends if it kills or destroys its subject, revives if it brings back a dead one, love "
            "or profession for a bare request to keep that on the sheet, and otherwise fact"
        ),
    ] = "fact"
    subject: Annotated[str, about("the id or full name of whom or what it is chiefly about")] = ""
    replaces: Annotated[str, about("the number of a fact that it makes untrue, or empty")] = ""
    strikes: Annotated[
        str, about("the id of another Rat whose life, Love or hatred it strikes at, or empty")
    ] = ""
    refusal: Annotated[
        str, about("empty, unless it packs in several separate wishes: then kindly ask for one")
    ] = ""
    by_person: bool = False


class Intent(Struct, kw_only=True):
    """What a Rat goes back to do."""

    year: Annotated[int, _year("the year that they go to")]
    act: Annotated[str, _sentence("the act, in the player's own words without the year")]
    hatred: Annotated[str, about("the id of the hatred that it bears on most")]
    targets: Annotated[
        list[str], about("the ids of other Rats, met already, whom it would plainly wound; seldom")
    ] = []
    result: Annotated[str, _sentence("one sentence, by name: what is true if it works")]
    effect: Annotated[Claim, about("what that result means")] = field(default_factory=Claim)
    claims: Annotated[
        list[str], about("two more short sentences that they might want to make true", max_length=9)
    ] = []
    counters: Annotated[
        list[str],
        about("if it has targets, two that a Rat who foils it would make true", max_length=9),
    ] = []
    journey: Annotated[str, about("finished prose, to be shown as it is")] = ""
    refusal: str = ""
    stock: bool = False
    unread: bool = False  # it is in words that the tables cannot follow, so the player is asked

    @property
    def own_words(self) -> list[str]:
        """The claims that the GM has suggested."""
        return [self.result, *self.claims, *self.counters]


class Cutaway(Struct, kw_only=True):
    aim: Annotated[str, about("one sentence naming the rival: what they are working towards")] = ""
    situation: Annotated[
        str, about("for the narrator: where the rival is, and what drives them to it", min_length=1)
    ]
    year: Annotated[int, _year("the year that they go to")]
    act: Annotated[str, _sentence("what they will do there, to follow “goes back to”")]
    hatred: Annotated[str, about("the id of the player's hatred that it touches")]
    claims: Annotated[
        list[str],
        about("three sentences that they would make true, the chief first", min_length=1),
    ]
    counters: Annotated[
        list[str], about("two that the player's Rat might make true by foiling it", max_length=9)
    ] = []
    effect: Annotated[Claim, about("what the chief claim means")] = field(default_factory=Claim)
    stock: bool = False
    foe: str = ""
    ally: str = ""
    face: str = ""
    people: list[Someone] = []


class Ripple(Struct, kw_only=True):
    was: Annotated[str, about("the number of the fact that it overturns, or empty")] = ""
    how: Annotated[str, about("one sentence: what happened, and led to it")] = ""
    now: Annotated[str, _sentence("one short sentence, by name: what is true instead")]
    dead: Annotated[str, about("the name of somebody, no Rat, who is dead by it, or empty")] = ""
    question: Question = field(default_factory=Question)  # whose answer takes the place of `now`


class Arrival(Struct, kw_only=True):
    """Where the player's Rat stands in the new present."""

    place: Annotated[str, about("where they now are", max_length=500)] = ""
    people: Annotated[list[Someone], about("who is with them", max_length=8)] = []
    situation: Annotated[
        str, about("for the narrator: the moment that they walk into, gain and cost together")
    ] = ""
    idea: Annotated[str, about("an obvious first thing to do, as “I …”", max_length=500)] = ""
    roles: Annotated[
        list[Someone], about("known people whose description is now untrue, each with a new role")
    ] = []
    renamed: dict[str, dict[str, str]] = {}  # the row behind a new Love or Profession, by its key
    doubted: dict[str, bool] = {}  # facts that the Change may have undone, and which seem to be
