"""The safe scene between cases."""

from shenk import Choice, Table, World
from shenk_haunters.rules import arcs, citations, dice, tags, urge
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import scenes
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import (
    Ally,
    Case,
    Haunter,
    Ledger,
    Options,
    Scene,
    Script,
    Tag,
    actor,
    haunters,
)


def is_due(world: World) -> bool:
    ledger = world.one(Ledger)
    return not ledger.case and ledger.rested < world.count(Case)


def check(world: World, text: str) -> None:
    scene = world.one(Scene)
    if world.one(Ledger).case or scene.open:
        raise citations.DOWNTIME.forbids("There is unfinished business.")
    if any(urge.overcome(world, one) for one in haunters(world)):
        raise citations.URGE.under(world).forbids("There is no rest while the Urge has taken over.")
    if scene.kind == "downtime" or (world.one(Options).solo and not is_due(world)):
        raise citations.DOWNTIME.forbids("You have had it.")


def call(table: Table, text: str) -> None:
    begin(table, actor(table), table.one(Script).said)


def begin(table: Table, focus: Haunter, words: str) -> None:
    table.one(Ledger).rested = table.count(Case)
    scenes.cut_to(table, Purpose("downtime", focus, words=words), "Downtime")
    brief = f"A safe, quiet scene after the case, with their own people. {words}"
    tell(table, "scene", Cue(f"downtime/{focus.bond}", brief, focus), kind="scene")
    for ally in table.all(Ally):
        table.say("result", f"You part from {ally.name}.")
        tags.dismiss(table, ally)
    with tags.shown(table):
        for tag in table.all(Tag):
            if tag.lasts == "downtime" or (tag.role == "fallout" and not dice.band(tag.strength)):
                table.remove(tag)
        for haunter in haunters(table):
            tags.fade(table, haunter)
    table.teach(citations.DOWNTIME)
    prompt = "A good place to pause. Begin a new game session, so that your Arc earns XP again?"
    spent = any(haunter.arc.earned for haunter in haunters(table))
    question = Choice("session", prompt, "yes", {"yes": "Yes", "no": "No"}, routine=True)
    if spent and table.ask(question) == "yes":
        arcs.new_session(table)
