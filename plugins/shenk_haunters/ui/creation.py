"""Beginning a campaign, and Haunters who join it later."""

from shenk import (
    PLAYER,
    Authored,
    Choice,
    Fact,
    Illegal,
    Number,
    Premise,
    Table,
    Text,
    World,
    ask_premise,
    fold,
    introduce,
    own_name,
    sentences,
)
from shenk_haunters.rules import characters
from shenk_haunters.rules.answers import MonsterSpec, Opening
from shenk_haunters.state import (
    MOST_PLAYERS,
    NAME,
    SLOT,
    CaseFile,
    Haunter,
    Newcomer,
    Options,
    Scene,
    contact,
    haunters,
)
from shenk_haunters.table_gm.premise import opening as from_premise
from shenk_haunters.table_gm.sheet import Sheet
from shenk_haunters.ui import views
from shenk_haunters.ui.describing import describe, show

STARTS = {
    "quick": "Quick start: a monster is made for you",
    "build": "Build your own",
    "describe": "Describe your monster in a sentence, for a model to draft",
}


def begin(table: Table, text: str) -> None:
    options = table.one(Options)
    world = "".join(file.story.get("world", "") for file in table.all(CaseFile)[:1])
    table.say(
        "premise",
        f"{SLOT.sub('somebody', world)} You are a monster, living at the edge of "
        f"{'the people there' if world else 'a city of people'}. When something worse comes for "
        "them, they come to you. But your powers feed an Urge, and it will have its night.".strip(),
    )
    if fold(options.archetype) != "any":
        characters.check_archetype(table, options.archetype)
    has_premise = bool(Premise.of(table).text)
    for file in (file for file in table.all(CaseFile) if not (file.key or has_premise)):
        table.one(Premise).text = _premise_for(file)  # so that nothing of the port city comes in
    own = {"build": "make a monster step by step", "describe": "a monster in a sentence"}
    verb = "" if _bring_in_newcomers(table) else ask_premise(table, quick=bool(text), **own)
    is_for_a_case = bool(Premise.of(table).text and table.count(CaseFile) and not has_premise)
    if is_for_a_case and not (text or verb or haunters(table)):
        start = table.ask(Choice("start", "How will the Haunters be made?", "quick", STARTS))
        verb = start if start in own else ""
    if verb == "build":
        prompt = "How many players share this keyboard?"
        options.players = table.ask(Number("players", prompt, options.players, 1, MOST_PLAYERS))
        if options.players > 1 and options.solo:
            prompt = "Have the GM run cases? If not, you frame scenes yourselves."
            options.solo = table.confirm("solo", prompt, seat=PLAYER)
    if verb in own:
        _create_haunter(table, verb)
    elif Premise.of(table).text and not (is_for_a_case or haunters(table)):
        _create_from_premise(table, quick=bool(text))
    elif verb:
        _roll_until_accepted(table)
    while len(haunters(table)) < options.players:
        _create_haunter(table, "build" if verb == "build" else "quick")
    table.say("aside", "/sheet, /case and /help work at any prompt.")


def _premise_for(file: CaseFile) -> str:
    """A premise for a case file: its `world`, or else the hook's sentences that name nobody."""
    told = (one.strip() for one in sentences(file.story["hook"]) if not SLOT.search(one))
    return SLOT.sub("somebody", file.story.get("world", "")) or " ".join(told) or file.title


def _bring_in_newcomers(table: Table) -> list[Haunter]:
    """Add and show the Haunters who were loaded from a file."""
    brought = [characters.bring_in(table, one) for one in table.all(Newcomer)]
    for haunter in brought:
        event = views.character(table, haunter, contact(table, haunter).name)
        table.say(event.kind, event.text, event.rows)
    return brought


def _create_from_premise(table: Table, *, quick: bool) -> None:
    """Make the monster and its world from the premise."""
    premise = table.one(Premise)
    brief = (
        "Begin a campaign from the player's premise. Keep every person, name and grief as they "
        "gave it, and invent the rest to belong with it. Say nothing yet of any mystery, and leave "
        f"the record empty. {characters.choices(table)}\n{premise.text}"
    )
    opening = table.ask(
        Authored(
            "opening", Opening, brief=brief, check=lambda one: characters.check(table, one.monster)
        )
    )
    if opening.title:
        premise.title, premise.language = opening.title, opening.language
        table.say("view", opening.title)
    elif opening.guessed and not (quick or own_name(premise.text)):
        name = table.ask(Text("name", "What are you called?", opening.monster.name, NAME))
        opening = from_premise(table, name)
        characters.check(table, opening.monster)
    characters.enrol(table, show(table, opening.monster))
    for someone in opening.people:
        introduce(table, someone, Haunter)
    for fact in filter(None, opening.facts):
        table.add(Fact(subject="", aspect="life", text=fact))


def check_join(world: World, text: str) -> None:
    if len(haunters(world)) >= MOST_PLAYERS:
        raise Illegal(f"{MOST_PLAYERS} players are as many as one keyboard takes.")


def join(table: Table, text: str) -> None:
    if not (new := _bring_in_newcomers(table)):
        start = table.ask(Choice("start", "How will the new Haunter be made?", "quick", STARTS))
        new = [_create_haunter(table, start)]
    if len(haunters(table)) == len(new):
        table.one(Scene).actor = new[0].id
        table.then("shenk")
        return
    for haunter in new:
        table.say("aside", f"{haunter.short} comes in at the next scene.")


def _create_haunter(table: Table, start: str) -> Haunter:
    if start == "describe":
        return characters.enrol(table, describe(table))
    if start == "build" or not Premise.of(table).text:
        return characters.enrol(table, show(table, Sheet(table, start == "build").spec))
    brief = f"Make another player's monster, who belongs in this story. {characters.choices(table)}"
    question = Authored(
        "monster", MonsterSpec, brief=brief, check=lambda spec: characters.check(table, spec)
    )
    return characters.enrol(table, show(table, table.ask(question)))


def _roll_until_accepted(table: Table) -> None:
    """Roll monsters until the player likes one."""
    answers = {"go": "Begin", "another": "Roll another"}
    while True:
        spec = show(table, Sheet(table, guided=False).spec)
        if table.ask(Choice("go", "Ready?", "go", answers)) == "go":
            characters.enrol(table, spec)
            return
