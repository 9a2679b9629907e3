"""Beginning a campaign, and Rats who join it later."""

from shenk import PLAYER, Choice, Illegal, Number, Table, Text, World
from shenk_rats import rules, views, web
from shenk_rats.describing import describe, word_links
from shenk_rats.drafts import FACT
from shenk_rats.sheet import Sheet
from shenk_rats.state import (
    MOST_PLAYERS,
    SETTINGS,
    Hatred,
    Ledger,
    Link,
    Options,
    Rat,
    Setting,
    living,
    still_there,
)
from shenk_rats.state import players as living_players
from shenk_rats.weaving import edit_web

STARTS = {
    "quick": "Quick start: a Rat is rolled for you",
    "build": "Build your own",
    "describe": "Describe your Rat in a sentence, for a model to draft",
}


def begin(table: Table, text: str) -> None:
    options = table.one(Options)
    table.say(
        "premise",
        "You are a Rat: an ordinary person who hates a few things so much that you can crawl back "
        "through the walls of time and change them. Each Change wears away the one thing you love.",
    )
    settle_in(table, options.setting)
    start = text or table.ask(Choice("start", "How will you begin?", "quick", STARTS))
    if guided := start == "build":
        _choose_setting(table)
        prompt = "How many players share this keyboard?"
        options.players = table.ask(Number("players", prompt, options.players, 1, MOST_PLAYERS))
        if options.players > 1 and options.solo:
            prompt = "Add rival Rats and the other aids to solo play? A group can do without."
            options.solo = table.confirm("solo", prompt, seat=PLAYER, suggestion=False)
    if start == "describe":
        _choose_setting(table)
    first = describe if start == "describe" else _audition
    rats = [] if guided or text else [first(table).enrol()]
    rats += [Sheet(table, guided).enrol() for _ in range(options.players - len(rats))]
    rivals = options.rivals if options.solo else 0
    prompt = "Write the rival Rats yourself? If not, they are rolled."
    by_hand = (
        guided and rivals > 0 and table.confirm("rivals", prompt, seat=PLAYER, suggestion=False)
    )
    rats += [Sheet(table, by_hand, rival=True).enrol() for _ in range(rivals)]
    _join_web(table, rats, start, seen=int(start == "quick" and not text))
    table.then("shenk")


def join(table: Table, text: str) -> None:
    """A new player's Rat enters the same web."""
    start = table.ask(Choice("start", "How will the new Rat be made?", "quick", STARTS))
    sheet = describe(table) if start == "describe" else Sheet(table, start == "build")
    _join_web(table, [sheet.enrol()], start)


def check_join(world: World, text: str) -> None:
    if len(living_players(world)) >= MOST_PLAYERS:
        raise Illegal(f"{MOST_PLAYERS} players are as many as one keyboard takes.")


def replace_rivals(table: Table) -> None:
    """A rival who is gone for good leaves room for another."""
    options = table.one(Options)
    for rat in table.where(Rat, rival=True, waiting=True):
        if all(other.id == rat.grudge for other in living(table)):
            rat.waiting = False  # only their killer is left to make a Change
    rivals = [rat for rat in still_there(table) if rat.rival]
    if options.solo and len(rivals) < options.rivals:
        _join_web(table, [Sheet(table, guided=False, rival=True).enrol()], "quick")


def settle_in(table: Table, name: str) -> None:
    setting = table.one(Setting)
    table.one(Options).setting = setting.tables = name  # type: ignore[assignment]
    setting.name, setting.year = SETTINGS[name]


def _choose_setting(table: Table) -> None:
    setting = table.one(Setting)
    names = {key: name for key, (name, _) in SETTINGS.items()}
    settle_in(
        table, table.ask(Choice("setting", "Where and when?", table.one(Options).setting, names))
    )
    if setting.tables == "own":
        draft = "A city that has outgrown its walls"
        setting.name = table.ask(Text("world", "Describe it in a line.", draft, FACT))
        setting.year = table.ask(Number("year", "What year is it there?", setting.year, 1, 9999))
        prompt = "Rolled names and places should be like those of:"
        setting.tables = table.ask(Choice("like", prompt, "own", names | {"own": "No one period"}))


def _audition(table: Table) -> Sheet:
    """Roll Rats until the player likes one."""
    answers = {"go": "Begin", "another": "Roll another Rat", "setting": "Change the setting"}
    while True:
        sheet = Sheet(table, guided=False)
        _show(table, sheet.rat, [hatred for hatred, _ in sheet.hatreds])
        answer = table.ask(Choice("go", f"{table.one(Setting).name}. Ready?", "go", answers))
        if answer == "go":
            return sheet
        if answer == "setting":
            _choose_setting(table)


def _show(table: Table, rat: Rat, hatreds: list[Hatred]) -> None:
    for event in views.character(table, rat, hatreds):
        table.say(event.kind, event.text, event.rows)


def _join_web(table: Table, rats: list[Rat], start: str, seen: int = 0) -> None:
    before = table.values(Link, "id")
    web.weave(table, rats)
    if start == "describe":
        word_links(table, rats[0])
    if start != "quick":
        table.teach(rules.WEB)
        edit_web(table, settled=before)
    for rat in rats[seen:]:
        if rat.rival:
            table.say("aside", f"A rival Rat: {views.in_brief(table, rat)}")
        else:
            _show(table, rat, [table.get(Hatred, id) for id in rat.hatreds])
    why = [f"Challenge Points are now {table.one(Ledger).challenge}.", str(rules.CHALLENGE)]
    table.say("aside", "/sheet, /web and /help work at any prompt.", why=why)
