"""Scenes, and what the GM is asked in them."""

from typing import Annotated

from msgspec import Struct, field

from shenk import (
    DRAFT,
    GM,
    PLAYER,
    Authored,
    Choice,
    Die,
    Fact,
    Form,
    Pool,
    Premise,
    Question,
    Record,
    Rule,
    Someone,
    Spotlight,
    Step,
    Table,
    Text,
    Thread,
    Turn,
    about,
    ask_back,
    ask_premise,
    check_living,
    follow,
    introduce,
    scene_in_words,
    set_stage,
    shenk,
    which_step,
)
from shenk_freeform.clocks import Clock, advance
from shenk_freeform.sheet import Hero

D6 = Die("d6", {n: {"points": n} for n in range(1, 7)})
SURPRISES = {1: "broken into", 2: "altered"}
SURPRISE = Rule(
    "Surprises",
    "solo procedure",
    "A scene that you expect is rolled for: on a d6, 1 breaks into it and 2 alters it.",
)
DICE = Rule(
    "Your own rules",
    "solo procedure",
    "/roll 2d6 rolls any dice, ? asks yes or no, and /miss tells the GM that it went badly. "
    "/clock, /thread, /meet and /trait write on your /sheet.",
)


class Options(Record):
    collection = "options"
    surprises: bool = True
    replies: bool = True


class Pace(Record):
    collection = "_pace"
    stirred: int = 0  # the last scene in which the GM made a move


class Scene(Struct):
    place: Annotated[str, about("where it is, in a few words", max_length=200)]
    people: Annotated[list[Someone], about("who is there, apart from the player", max_length=8)]
    situation: Annotated[
        str, about("what is going on, and what each person wants, for the narrator", min_length=1)
    ]
    question: Question = field(default_factory=Question)


class Drafted(Record):
    """The tables' last draft of a passage, and the question to ask if it is narrated unchanged."""

    collection = "_drafted"
    text: str = ""
    question: Question = field(default_factory=Question)


class Opening(Struct):
    title: Annotated[str, about("a title for the story", max_length=200)]
    name: Annotated[str, about("the player's character's name", min_length=1, max_length=500)]
    concept: Annotated[str, about("who they are, in a phrase", max_length=500)]
    facts: Annotated[list[str], about("a few sentences that are true at the start", max_length=8)]
    threat: Annotated[str, about("what will happen if they fail, in a few words", max_length=80)]
    thread: Annotated[str, about("the unfinished matter, in a sentence")]
    scene: Annotated[Scene, about("the first scene, with the player's own people in it")]
    language: Annotated[str, about("the player's, named in English", max_length=40)] = ""
    people: list[Someone] = []  # whom the tables found in the premise


def begin(table: Table, text: str) -> None:
    is_ready_made = ask_premise(table, quick=text == "quick")
    premise, hero = Premise.of(table).text, {}
    if given := table.find(Hero, "hero"):  # from a file
        hero = {"name": given.name, "concept": given.concept}
        premise = f"The player is {given.name}, {given.concept}. {premise}"
    elif is_ready_made:
        asked = {"name": "Your name:", "concept": "You are:", "premise": "How things stand:"}
        fields = (Text(key, prompt, DRAFT, 500) for key, prompt in asked.items())
        hero = table.ask(Form.of("hero", "Who are you?", *fields))
        premise = "The player is {name}, {concept}. {premise}".format(**hero)
    brief = f"Begin a story. Keep all that the player says: {premise or 'they leave it to you.'}"
    opening = table.ask(Authored("opening", Opening, brief=brief, context=hero))
    name = given.name if given else opening.name
    table.add(
        given or Hero(id="hero", name=name, aliases=name.split()[:1], concept=opening.concept)
    )
    for fact in filter(None, opening.facts):
        table.add(Fact(subject="hero", text=fact))
    for someone in opening.people:
        introduce(table, someone, Hero)
    if opening.threat:
        table.add(Clock(name=opening.threat))
    if opening.thread:
        table.add(Thread(subject="hero", text=opening.thread))
    if opening.title:
        told = table.one(Premise)
        told.title, told.language = opening.title, opening.language
    shenk(table, "hero", opening.title or name)
    _open_scene(table, opening.scene)
    table.teach(DICE)


def turn(table: Table) -> Turn:
    ideas = {"Something happens": Step("twist"), "shenk, on to the next scene": Step("shenk")}
    stirred = table.one(Pace).stirred == table.one(Spotlight).scene
    return Turn("turn", "What do you do?", Step("shenk" if stirred else "twist"), ideas=ideas)


def next_scene(table: Table, expected: str) -> None:
    expected, surprise, rolled = " ".join(expected.split()), "", None
    brief = "Open the next scene. Let it follow from the story, and differ in kind from the last."
    if expected:
        brief = f"Open the next scene, which the player expects to be this: {expected}"
    if expected and table.one(Options).surprises:
        rolled = table.roll("scene", Pool(1, D6, "scene", "hero"), "The scene")
        if surprise := SURPRISES.get(max(1, rolled["points"]), ""):
            brief += f"\nThe dice say that it is {surprise} by something that they do not expect."
    scene = table.ask(
        Authored(
            "frame",
            Scene,
            brief=brief,
            context=(expected, surprise),
            check=lambda scene: check_living(table, scene.people),
            prompt="GM, the scene. Or give your own, as “Place: what is going on”.",
            own_words=lambda words: Scene(*scene_in_words(table, words)),
        )
    )
    shenk(table, "hero", scene.place or "Elsewhere")
    if rolled:
        table.say(
            "result", f"Rolled {rolled}: it is {surprise or 'as you expect'}.", rules=[SURPRISE]
        )
    _open_scene(table, scene)


def _open_scene(table: Table, scene: Scene) -> None:
    set_stage(table, scene.place, scene.people, Hero)
    table.narrate("scene", scene.situation, "Open the scene.", "scene")
    ask_back(table, scene.question, PLAYER)


def act(table: Table, text: str) -> None:
    if not table.one(Options).replies:
        table.say("player", text)
        return
    wanted = "for story: how the world and its people answer, in particulars, for the narrator"
    reading = table.ask(
        Form.of(
            "reading",
            "GM, what comes of that?",
            which_step(table, text),
            Text("happens", "What happens:", DRAFT, 4000, optional=True, brief=wanted),
            seat=GM,
            improvise=True,
            context=text,
            brief=(
                "Say what comes of the player's line. If it could fail and they have given no "
                f"result, stop short of one, which is for their own dice.\nThe player: {text}"
            ),
        )
    )
    if reading["step"] == Step("shenk", text):  # that move does not echo the player's line
        table.say("player", text)
    if not follow(table, reading["step"], text):
        happens = reading["happens"]
        brief, draft = "Answer the player.", happens or DRAFT
        told = table.narrate("reply", draft, brief, improvise=not happens, context=text)
        _ask_follow_up(table, told)


def _ask_follow_up(table: Table, told: str) -> None:
    if drafted := table.find(Drafted, Drafted.collection):
        table.remove(drafted)
        if told == drafted.text:
            ask_back(table, drafted.question, PLAYER)


def twist(table: Table, text: str) -> None:
    table.one(Pace).stirred = table.one(Spotlight).scene
    brief = "Something that follows from the story so far breaks into the scene."
    _ask_follow_up(table, table.narrate("twist", DRAFT, brief, improvise=True))


def miss(table: Table, text: str) -> None:
    table.one(Pace).stirred = table.one(Spotlight).scene
    table.say("player", text or "It goes badly.")
    brief = "The player's roll went badly. Tell what comes of it, and let it cost something."
    told = table.narrate("miss", DRAFT, brief, outcome="failure", improvise=True, context=text)
    _ask_follow_up(table, told)
    if threats := {clock.id: clock.name for clock in table.all(Clock) if clock.threat}:
        brief = "The player's roll went badly. Say which threat that brings nearer."
        which = Choice("nearer", "GM, which clock ticks?", DRAFT, threats, seat=GM, brief=brief)
        advance(table, table.get(Clock, table.ask(which)), 1)


def end(table: Table, text: str) -> None:
    if table.confirm("end", "End the story here?"):
        table.say("player", text or table.ask(Text("epilogue", "How does it end?", "The end.")))
        table.narrate("farewell", "", "Close the story, as the player has it.", improvise=True)
        table.end("told")
