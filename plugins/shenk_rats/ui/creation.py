"""Beginning a campaign, and Rats who join it later."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from shenk import (
    PLAYER,
    Authored,
    Choice,
    Illegal,
    Number,
    Premise,
    Table,
    Text,
    World,
    ask_premise,
    introduce,
    listing,
)
from shenk_rats.content import SETTINGS
from shenk_rats.rules import characters, citations, newcomers, web
from shenk_rats.rules.answers import MAX_YEAR, Opening, RatSpec
from shenk_rats.rules.characters import enrol
from shenk_rats.rules.newcomers import Newcomers
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.solo.rivals import announce
from shenk_rats.state import (
    FACT,
    MOST_PLAYERS,
    NAME,
    Hatred,
    Ledger,
    Link,
    Options,
    Rat,
    Setting,
    SettingTable,
    is_authored,
    living,
    players,
)
from shenk_rats.table_gm import premise
from shenk_rats.table_gm.sheet import Sheet
from shenk_rats.ui import views
from shenk_rats.ui.describing import describe, reword_links
from shenk_rats.ui.weaving import edit_web

STARTS = {
    "quick": "Quick start: a Rat is made for you",
    "build": "Build your own",
    "describe": "Describe your Rat in a sentence, for a model to draft",
}


@dataclass(frozen=True)
class Year(Number):
    """A question whose answer is a year, which may be written `44 BC`."""

    def _parse(self, text: str) -> int:
        before = re.fullmatch(r"(?i)(\d{1,9}) ?(BCE?|B\.C\.)", text)
        return -int(before[1]) if before else super()._parse(text)


def begin(table: Table, text: str) -> None:
    options = table.one(Options)
    table.say(
        "premise",
        "You are a Rat: an ordinary person who hates a few things so much that you can crawl back "
        "through the walls of time and change them. Each Change wears away the one thing you love.",
    )
    use_setting(table, options.setting)
    if table.find(Newcomers, Newcomers.collection):
        _begin_from_a_file(table)
        return
    own = {"build": "make a Rat step by step", "describe": "a Rat in a sentence, and a setting"}
    verb = ask_premise(table, quick=bool(text), **own)
    start = verb if verb in own else "quick"
    chosen = bool(verb)
    if start != "quick" and not table.one(Setting).from_file:
        _choose_setting(table)
    if guided := start == "build":
        prompt = "How many players share this keyboard?"
        options.players = table.ask(Number("players", prompt, options.players, 1, MOST_PLAYERS))
        if options.players > 1 and options.solo:
            prompt = "Add rival Rats and the other aids to solo play? A group can do without."
            options.solo = table.confirm("solo", prompt, seat=PLAYER, suggestion=False)
    if start == "quick":
        opening = _offer_rats(table) if chosen else _confirm_opening(table, quick=bool(text))
        rats = [_apply_opening(table, opening)]
    else:
        rats = [_new_rat(table, start)]
    rats += [_new_rat(table, "build" if guided else "quick") for _ in range(options.players - 1)]
    rivals = options.rivals if options.solo else 0
    prompt = "Write the rival Rats yourself? If not, they are made for you."
    if guided and rivals and table.confirm("rivals", prompt, seat=PLAYER, suggestion=False):
        rats += [_new_rat(table, "build", rival=True) for _ in range(rivals)]
        rivals = 0
    _join_web(table, rats, rivals, start, seen=int(chosen and start == "quick"))
    table.then("shenk")


def _begin_from_a_file(table: Table) -> None:
    """Begin with Rats loaded from a file, taking only the setting from the GM's opening."""
    options, waiting = table.one(Options), table.one(Newcomers).rats
    if Premise.of(table).text:
        given = "; ".join(f"{one.spec.name}, who loves {one.spec.love}" for one in waiting)
        _apply_setting(
            table, _ask_opening(table, f"The players have made their Rats already: {given}.")
        )
    _add_loaded_rats(table, options.rivals if options.solo else 0)
    options.players = len(players(table))
    table.then("shenk")


def _add_loaded_rats(table: Table, rivals: int) -> None:
    """Add the Rats from a file. Their web gains only the links that rivals and the book need."""
    rats, has_web = newcomers.bring_in(table)
    if rivals or not has_web or len(living(table)) > len(rats):
        rats += web.weave(table, [] if has_web else rats, rivals)
    _introduce(table, rats)


def join(table: Table, text: str) -> None:
    """A new player's Rat enters the same web."""
    if table.find(Newcomers, Newcomers.collection):
        _add_loaded_rats(table, 0)
        return
    start = table.ask(Choice("start", "How will the new Rat be made?", "quick", STARTS))
    _join_web(table, [_new_rat(table, start)], 0, start)


def check_join(world: World, text: str) -> None:
    if len(players(world)) >= MOST_PLAYERS:
        raise Illegal(f"{MOST_PLAYERS} players are as many as one keyboard takes.")


def use_setting(table: Table, name: str) -> None:
    setting = table.one(Setting)
    if not setting.from_file:
        table.one(Options).setting = setting.tables = name  # type: ignore[assignment]
        setting.name, setting.year = SETTINGS[name]
    setting.year = table.one(Options).year or setting.year


def _choose_setting(table: Table) -> None:
    setting = table.one(Setting)
    names = {key: name for key, (name, _) in SETTINGS.items()}
    question = Choice("setting", "Where and when?", table.one(Options).setting, names)
    use_setting(table, table.ask(question))
    if setting.tables == "own":
        draft = "A city that has outgrown its walls"
        setting.name = table.ask(Text("world", "Describe it in a line.", draft, FACT))
        prompt = "What year is it there?"
        setting.year = table.ask(Year("year", prompt, setting.year, -MAX_YEAR // 2, MAX_YEAR // 2))
        prompt = "Rolled names and places should be like those of:"
        setting.tables = table.ask(Choice("like", prompt, "own", names | {"own": "No one period"}))


def _ask_opening(table: Table, more: str = "") -> Opening:
    """Ask the GM for an opening. A ready-made setting is passed on as part of the premise."""
    setting = table.one(Setting)
    words = Premise.of(table).text or "The rest is up to you."
    if setting.from_file or table.one(Options).year or not Premise.of(table).text:
        where = f"{setting.name}, " if setting.from_file or not Premise.of(table).text else ""
        names = (
            row["name"] for one in table.all(SettingTable) for row in one.rows[:8] if "name" in row
        )
        known = f"It has {listed}." if (listed := listing(names)) else ""
        words = " ".join(filter(None, [f"{where}{setting.date()}.", setting.about, known, words]))
    brief = (
        "Begin a campaign from the player's premise. Keep every person, name, date and grief as "
        "they gave it, and invent the rest to belong with it. The Rat must be old enough to reach "
        f"what they would undo. {characters.hatreds_brief(table)} Write facts in the third "
        f"person, and roles so that no change to the past could make them untrue. Leave the "
        f"record empty.\n{words} {more}"
    )

    def check(opening: Opening) -> None:
        characters.check(table, opening.rat)

    return table.ask(Authored("opening", Opening, brief=brief, check=check))


def _confirm_opening(table: Table, *, quick: bool) -> Opening:
    """Get an opening. If the tables guessed it from a premise, let the player correct it."""
    opening, text = _ask_opening(table), Premise.of(table).text
    if quick or not (text and opening.stock):
        return opening
    wished = premise.guess_rat(text)
    wished.name = wished.name or table.ask(
        Text("name", "What is your name?", opening.rat.name, NAME)
    )
    if not premise.gives_present_year(text):
        wished.year = table.ask(Text("year", "What year is it?", "as the story has it", NAME))
    prompt = "Whom or what do you hate? Name one or several, with commas between."
    wished.hatreds = table.ask(Text("hatreds", prompt, wished.hatreds, FACT))
    wished.love = table.ask(Text("love", "And who or what is your one Love?", wished.love, NAME))
    return premise.opening(table, wished)


def _apply_setting(table: Table, opening: Opening) -> None:
    setting = table.one(Setting)
    if Premise.of(table).text and not setting.from_file:
        setting.name, setting.era, setting.tables = opening.setting, opening.era, "own"
        setting.year = table.one(Options).year or opening.year
    if opening.title:
        told = table.one(Premise)
        told.title, told.language = opening.title, opening.language
        table.say("view", opening.title)


def _apply_opening(table: Table, opening: Opening) -> Rat:
    _apply_setting(table, opening)
    rat = enrol(table, opening.rat)
    for someone in opening.people:
        introduce(table, someone, Rat, Hatred)
    characters.add_life_facts(table, rat, opening.facts)
    return rat


def _offer_rats(table: Table) -> Opening:
    """Make Rats until the player likes one."""
    answers = {"go": "Begin", "another": "Another Rat", "setting": "Change the setting"}
    if table.one(Setting).from_file:
        del answers["setting"]
    while True:
        opening = _ask_opening(table)
        _show_sheet(table, *characters.build_records(table, opening.rat))
        answer = table.ask(Choice("go", f"{table.one(Setting).name}. Ready?", "go", answers))
        if answer == "go":
            return opening
        if answer == "setting":
            _choose_setting(table)


def _new_rat(table: Table, start: str, *, rival: bool = False) -> Rat:
    """Make and enrol a Rat. What the player says of them stands, and the GM fills in the rest."""
    setting = table.one(Setting)
    brief = f"Make another player's Rat, for {setting.name}, {setting.date()}."
    if start == "quick":
        brief = f"{brief} {characters.hatreds_brief(table)}"
        question = Authored(
            "character", RatSpec, brief=brief, check=lambda spec: characters.check(table, spec)
        )
        return enrol(table, table.ask(question))
    built = (describe(table) if start == "describe" else Sheet(table, True, rival)).spec()

    def check(spec: RatSpec) -> None:
        if len(spec.hatreds) != len(built.hatreds):
            raise Illegal(f"The player gave {len(built.hatreds)} hatreds. Keep them, in order.")

    brief += (
        f" Keep all of this: {built.name}, {built.age}, {built.profession}, who loves {built.love}."
        + "".join(f"\nHates {one.name}: {one.reason}" for one in built.hatreds)
    )
    spec = table.ask(Authored("character", RatSpec, brief=brief, context=built, check=check))
    hatreds = [
        replace(mine, year=one.year, hold=one.hold, years=one.years)
        for mine, one in zip(built.hatreds, spec.hatreds, strict=True)
    ]
    if start == "describe":  # where the player was not asked how each one stands
        for mine, one in zip(hatreds, spec.hatreds, strict=True):
            mine.standing = one.standing
    return enrol(
        table, replace(built, bond=spec.bond, home=spec.home, hatreds=hatreds), rival=rival
    )


def _show_sheet(table: Table, rat: Rat, hatreds: list[Hatred]) -> None:
    for event in views.character(table, rat, hatreds):
        table.say(event.kind, event.text, event.rows)


def _join_web(table: Table, rats: list[Rat], rivals: int, start: str, seen: int = 0) -> None:
    before = table.values(Link, "id")
    rats = [*rats, *web.weave(table, rats, rivals)]
    if start == "describe":
        reword_links(table, rats[0])
    if start != "quick":
        table.teach(citations.WEB)
        edit_web(table, settled=before)
    _introduce(table, rats, seen)


def _introduce(table: Table, rats: list[Rat], seen: int = 0) -> None:
    for rat in rats[seen:]:
        if not rat.rival:
            _show_sheet(table, rat, hatreds_of(table, rat))
    if not is_authored(table):  # an author brings them into the story
        announce(table, [rat for rat in rats if rat.rival])
    why = [f"Challenge Points are now {table.one(Ledger).challenge}.", str(citations.CHALLENGE)]
    table.say("aside", "/sheet, /web and /help work at any prompt.", why=why)
