"""Beginning a campaign, and Haunters who join it later."""

from shenk import PLAYER, Choice, Illegal, Number, Table, World
from shenk_haunters.describing import describe
from shenk_haunters.sheet import Sheet
from shenk_haunters.state import MOST_PLAYERS, Options, Scene, haunters

STARTS = {
    "quick": "Quick start: a monster is rolled for you",
    "build": "Build your own",
    "describe": "Describe your monster in a sentence, for a model to draft",
}


def begin(table: Table, text: str) -> None:
    options = table.one(Options)
    table.say(
        "premise",
        "You are a monster, living at the edge of a city of people. When something worse comes for "
        "them, they come to you. But your powers feed an Urge, and it will have its night.",
    )
    start = text or table.ask(Choice("start", "How will you begin?", "quick", STARTS))
    if guided := start == "build":
        prompt = "How many players share this keyboard?"
        options.players = table.ask(Number("players", prompt, options.players, 1, MOST_PLAYERS))
        if options.players > 1 and options.solo:
            prompt = "Have the GM run cases? If not, you frame scenes yourselves."
            options.solo = table.confirm("solo", prompt, seat=PLAYER)
    if start == "describe":
        describe(table).enrol()
    elif not (guided or text):
        _audition(table)
    while len(haunters(table)) < options.players:
        Sheet(table, guided).show().enrol()
    table.say("aside", "/sheet, /case and /help work at any prompt.")


def check_join(world: World, text: str) -> None:
    if len(haunters(world)) >= MOST_PLAYERS:
        raise Illegal(f"{MOST_PLAYERS} players are as many as one keyboard takes.")


def join(table: Table, text: str) -> None:
    start = table.ask(Choice("start", "How will the new Haunter be made?", "quick", STARTS))
    sheet = describe(table) if start == "describe" else Sheet(table, start == "build").show()
    haunter, scene = sheet.enrol(), table.one(Scene)
    if len(haunters(table)) == 1:
        scene.actor = haunter.id
        table.then("shenk")
    else:
        table.say("aside", f"{haunter.short} comes in at the next scene.")


def _audition(table: Table) -> None:
    """Roll monsters until the player likes one."""
    answers = {"go": "Begin", "another": "Roll another"}
    while True:
        sheet = Sheet(table, guided=False).show()
        if table.ask(Choice("go", "Ready?", "go", answers)) == "go":
            sheet.enrol()
            return
