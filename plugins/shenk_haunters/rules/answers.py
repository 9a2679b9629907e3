"""The shapes of the GM's answers. Fields with no `about` are only for the table GM."""

from typing import Annotated, Literal

from msgspec import Struct, field

from shenk import Question, Someone, about
from shenk_haunters.state import LINE, NAME

SHORT = 120


class Finding(Struct):
    number: Annotated[int, about("its number among the clues, or 0 for one of your own", ge=0)]
    text: Annotated[
        str, about("the bare evidence, in a sentence, with no conclusion", max_length=LINE)
    ] = ""


class Terms(Struct):
    """A roll, as the fields of its form have it."""

    trait: str
    aim: str
    new: str
    tags: list[str]
    against: list[str]
    step: int


class Details(Struct):
    """What comes of a player's line. For a roll, it is said before the die falls."""

    happens: Annotated[
        str,
        about(
            "for story alone, and for a narrator who knows nothing else: how the world answers, "
            "with all that people say, their lies too. For a roll, what success brings"
        ),
    ] = ""
    clues: Annotated[list[Finding], about("those that this brings to light", max_length=2)] = []
    finish: Annotated[
        str, about("for a roll on the obstacle: what happens instead if it is Taken Out")
    ] = ""
    cost: Annotated[str, about("for a roll: what a low one costs, which must hurt")] = ""
    cost_kind: Annotated[
        Literal["", "harm", "threat", "complication"],
        about("harm to them, time or warning for the foe, or the scene turning against them"),
    ] = ""
    cost_tag: Annotated[
        str, about("that harm or turn as a Tag of a word or two, old or new", max_length=NAME)
    ] = ""
    cost_on: Annotated[
        str, about("usually empty; the ally who takes that harm in their place", max_length=NAME)
    ] = ""
    remark: Annotated[
        str, about("usually empty; your answer to a question about the game", max_length=1000)
    ] = ""
    idea: Annotated[
        str, about("a short, obvious “I …” to do next, which solves nothing", max_length=LINE)
    ] = ""
    by_person: bool = False  # a human GM wrote it, so it is not checked for spoilers
    foreseen: Terms | None = None  # the roll whose odds the player was shown
    result: str = ""  # what comes of that roll
    looks: bool = False  # they take the closer look that the scene's card has
    refusal: str = ""
    likely: str = ""  # the idea that the line may mean, if that is in doubt
    blames: str = ""  # the suspect whom the line may accuse
    otherwise: "Details | None" = None  # used if the line is not a try at the obstacle after all
    is_talk: bool = False  # the line is speech, so it is less likely to be a try
    question: Question = field(default_factory=Question)  # for the player, if there is no roll

    def next_idea(self, last: str) -> str:
        """The idea to offer next. An author's last one stands until it gives another."""
        return self.idea or (last if self.happens else "")


class TrueAnswer(Struct):
    happens: Annotated[str, about("what they learn, and how, for the narrator")] = ""
    clues: Annotated[list[Finding], about("those that this brings to light", max_length=2)] = []
    truth: str = ""  # the truth to reveal outright, if any


class SceneSpec(Struct):
    place: Annotated[str, about("where it is, in a few words", max_length=SHORT)]
    people: Annotated[list[Someone], about("who is there, apart from the player", max_length=8)]
    situation: Annotated[
        str,
        about(
            "for the narrator, who knows nothing else: what is going on, what people want and say, "
            "and where it stops for the player to act"
        ),
    ]
    clues: Annotated[
        list[Finding], about("usually none; one that their line went after", max_length=2)
    ] = []
    obstacle: Annotated[
        str, about("usually empty; who or what will take several rolls to beat", max_length=NAME)
    ] = ""
    threshold: Annotated[int, about("its Threshold, 5 to 15, or else 0", ge=0, le=25)] = 0
    progress: Annotated[
        str, about("the Tag that Takes it Out, such as Cornered", max_length=NAME)
    ] = ""
    harm: Annotated[
        str, about("if it is dangerous, the Tag that it does, such as Wounded", max_length=NAME)
    ] = ""
    tag: Annotated[str, about("usually empty; a Scene Tag, such as Darkness", max_length=NAME)] = ""
    strength: Annotated[int, about("that Tag's, 3 to 7, or else 0", ge=0, le=50)] = 0
    helpful: Annotated[bool, about("whether it mostly helps them")] = False
    roused: Annotated[bool, about("whether one of a Savage's circumstances is here")] = False
    complication: Annotated[
        Literal["", "bane", "flaw", "trouble"],
        about("usually empty; one on their sheet that the situation has just made hurt"),
    ] = ""
    idea: Annotated[
        str, about("a short, obvious “I …” to do first, which solves nothing", max_length=LINE)
    ] = ""
    by_person: bool = False
    card: dict[str, str] = {}  # as docs/cases.md has it
    circumstances: list[str] = []
    cutaway: str = ""  # narration of events elsewhere, told before the scene
    question: Question = field(default_factory=Question)


class Suspect(Struct):
    name: Annotated[str, about("their full name", min_length=1, max_length=SHORT)]
    short: str = ""
    role: str = ""
    secret: Annotated[
        str, about("what they hide. An innocent's makes them look guilty", max_length=2 * LINE)
    ] = ""
    signs: Annotated[
        str, about("what can be learned of them that fits or clears a clue", max_length=LINE)
    ] = ""

    @property
    def someone(self) -> Someone:
        return Someone(self.name, self.short, self.role)


class ClueSpec(Struct):
    where: Annotated[str, about("the place or person that has it", max_length=SHORT)]
    text: Annotated[str, about("the evidence, in under 20 words", min_length=1)]


class Truth(Struct):
    text: Annotated[str, about("one sentence", min_length=1, max_length=LINE)]
    clues: Annotated[list[ClueSpec], about("from different sources", max_length=5)]
    lead: Annotated[
        str, about("an “I …” that goes after one, and gives nothing away", max_length=LINE)
    ]


class Mystery(Struct, kw_only=True):
    """What anybody can see of a case. An author writes it before the culprit is drawn."""

    title: Annotated[str, about("a few words", min_length=1, max_length=SHORT)]
    mask: Annotated[
        str, about("what people call the unknown culprit", min_length=1, max_length=NAME)
    ]
    suspects: Annotated[
        list[Someone], about("four, each with a role of under 15 words", max_length=4)
    ]
    hook: Annotated[str, about("what everybody says so far, with the mask in it", min_length=1)]
    scene: Annotated[SceneSpec, about("the first, with the player's own people in it")]


class Solution(Struct, kw_only=True):
    """The rest of a case."""

    story: Annotated[str, about("what really happened, and the false trail, in 100 words")] = ""
    suspects: Annotated[list[Suspect], about("the same four", min_length=1, max_length=5)]
    what: Annotated[Truth, about("what is really going on")]
    who: Annotated[Truth, about("who is behind it")]
    where: Annotated[Truth, about("where the foe can be faced")]
    why: Annotated[Truth, about("why they do it, which should be human and hurt")]
    weakness: Annotated[Truth, about("what gives an edge against them")]
    next: Annotated[Truth, about("how and when they mean it to end")]
    goal: Annotated[str, about("the name of the goal's Tag", min_length=1, max_length=NAME)]
    threat: Annotated[str, about("the name of the threat's Tag", min_length=1, max_length=NAME)]
    edge: Annotated[str, about("the weakness as a Tag", min_length=1, max_length=NAME)]
    threshold: Annotated[int, about("the foe's: 20, or 25 for a great monster", ge=15, le=25)]
    strike: Annotated[
        str,
        about("the harm that the foe does, as a Tag of one word", min_length=1, max_length=NAME),
    ]
    first_move: Annotated[str, about("what the foe soon does to somebody else", min_length=1)]
    second_move: Annotated[str, about("what the foe later does to “you”", min_length=1)]
    doom: Annotated[str, about("what happens if nobody stops it. Their Bond lives", min_length=1)]
    saved: Annotated[str, about("a sentence that is true however it is stopped", min_length=1)]
    lost: Annotated[str, about("one that is true however it is lost", min_length=1)]
    leads: list[str] = []  # in the order in which to suggest them
    cards: dict[str, dict[str, str]] = {}  # unless it is authored: its scenes, by lead


class CaseSpec(Solution, kw_only=True):
    """A whole case, whoever wrote it."""

    title: Annotated[str, about("a few words", min_length=1, max_length=SHORT)]
    culprit: Annotated[str, about("the name of the one who is behind it")]
    mask: Annotated[str, about("what people call them", min_length=1, max_length=NAME)]
    hook: Annotated[str, about("what everybody says so far", min_length=1)]
    scene: Annotated[SceneSpec, about("the first")]
    key: str = ""  # a written case's key in the tables, which have a card for each scene
    from_file: bool = False
    looks: list[ClueSpec] = []  # what a closer look finds in each of those scenes


class Alternative(Struct):
    action: Annotated[str, about("a short “I …”", min_length=1, max_length=LINE)]
    result: Annotated[str, about("what comes of it", min_length=1)]


class Fallout(Struct):
    """The two ways that Urge 15 can go. Each `result` is a fact from then on."""

    bond: Annotated[Alternative, about("giving in at the expense of their Bond")]
    case: Annotated[Alternative, about("giving in at the expense of the case and of a stranger")]
    stranger: Annotated[Someone, about("that stranger, who lives")]
    cards: dict[str, dict[str, str]] = {}


class Dilemma(Struct):
    place: Annotated[str, about("where it is, in a few words", max_length=SHORT)]
    situation: Annotated[str, about("what forces the choice, for the narrator", min_length=1)]
    one: Annotated[Alternative, about("one way to conclude the Arc")]
    other: Annotated[Alternative, about("the other")]


class AllySpec(Struct):
    name: Annotated[str, about("as it stands in a sentence", min_length=1, max_length=NAME)]
    role: Annotated[str, about("who they are, in a phrase", max_length=LINE)]
    trait: Annotated[str, about("their one Trait", min_length=1, max_length=LINE)]


class ComplicationSpec(Struct):
    kind: Annotated[Literal["bane", "flaw", "trouble"], about("of their kind, self or people")]
    name: Annotated[str, about("a Tag of two or three words", min_length=1, max_length=NAME)]
    rating: Annotated[int, about("1, 3 or 5")]


class ArcSpec(Struct):
    title: Annotated[str, about("a few words", min_length=1, max_length=NAME)]
    triggers: Annotated[
        list[str], about("two things that they might often do", min_length=2, max_length=2)
    ]
    conclusion: Annotated[str, about("the hard choice that ends it", min_length=1, max_length=LINE)]
    key: str = "own"


class MonsterSpec(Struct, kw_only=True):
    name: Annotated[str, about("as the player gave it", min_length=1, max_length=NAME)]
    short: Annotated[str, about("what they are called for short", max_length=NAME)]
    concept: Annotated[str, about("what they are, in a phrase", min_length=1, max_length=LINE)]
    archetype: Annotated[str, about("whichever fits, such as canny")]
    traits: Annotated[list[str], about("two of that Archetype's, the better first", max_length=2)]
    abilities: Annotated[list[str], about("as that Archetype has them", max_length=3)]
    urge: Annotated[
        str,
        about(
            "what they are obsessed with, find Solace at or thirst for",
            min_length=1,
            max_length=LINE,
        ),
    ]
    urges: Annotated[
        list[str],
        about("a sentence to “you” for each: it lingers, it intrudes, it shows", max_length=3),
    ]
    origin: Annotated[
        Literal["flesh", "former", "other"], about("human, human once, or never human")
    ]
    origin_is: Annotated[
        str,
        about("their Profession, Passion or Nature, in a phrase", min_length=1, max_length=LINE),
    ]
    arc: Annotated[ArcSpec, about("their inner struggle")]
    bond: Annotated[
        Literal["affiliation", "companion", "rumor"], about("a group, a person or a reputation")
    ]
    bond_is: Annotated[str, about("which, in a phrase", min_length=1, max_length=LINE)]
    contact: Annotated[Someone, about("the one person who stands for it")]
    knacks: Annotated[list[str], about("the four that it could best give, best first")]
    complications: Annotated[list[ComplicationSpec], about("two, of different kinds", max_length=2)]
    dice: list[int] = field(default_factory=lambda: [12, 10, 8, 8])
    skills: list[str] = field(default_factory=lambda: ["talk", "streets"])
    crafts: dict[str, str] = {}  # names that suit a hasty `craft` and a `relic`


class Opening(Struct):
    monster: Annotated[MonsterSpec, about("the player's character")]
    title: Annotated[str, about("a title for the story", max_length=200)] = ""
    language: Annotated[str, about("the player's, named in English", max_length=40)] = ""
    people: Annotated[
        list[Someone], about("any others whom the player named, and one or two more", max_length=8)
    ] = []
    facts: Annotated[
        list[str], about("three sentences on their city and their life in it", max_length=8)
    ] = []
    guessed: bool = False  # the tables made it
