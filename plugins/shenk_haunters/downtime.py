"""The safe scene between cases."""

from shenk import PLAYER, Table, World
from shenk_haunters import arcs, dice, framing, rules, tags, urge
from shenk_haunters.drafts import line, tell
from shenk_haunters.state import Ally, Case, Haunter, Ledger, Options, Scene, Tag, actor, haunters


def is_due(world: World) -> bool:
    ledger = world.one(Ledger)
    return not ledger.case and ledger.rested < world.count(Case)


def check(world: World, text: str) -> None:
    scene = world.one(Scene)
    if world.one(Ledger).case or scene.open:
        raise rules.DOWNTIME.forbids("There is unfinished business.")
    if any(urge.overcome(world, one) for one in haunters(world)):
        raise rules.URGE.forbids("There is no rest while the Urge has taken over.")
    if scene.kind == "downtime" or (world.one(Options).solo and not is_due(world)):
        raise rules.DOWNTIME.forbids("You have had it.")


def call(table: Table, text: str) -> None:
    begin(table, actor(table))


def begin(table: Table, focus: Haunter) -> None:
    table.one(Ledger).rested = table.count(Case)
    framing.cut_to(table, "downtime", "Downtime", focus)
    tell(table, "scene", line(table, f"downtime/{focus.bond}", focus), kind="scene")
    for ally in table.all(Ally):
        table.say("result", f"You part from {ally.name}.")
        tags.dismiss(table, ally)
    with tags.shown(table):
        for tag in table.all(Tag):
            if tag.lasts == "downtime" or (tag.role == "fallout" and not dice.band(tag.strength)):
                table.remove(tag)
        for haunter in haunters(table):
            tags.fade(table, haunter)
    table.teach(rules.DOWNTIME)
    prompt = "A good place to pause. Begin a new game session, so that your Arc earns XP again?"
    spent = any(haunter.arc.earned for haunter in haunters(table))
    if spent and table.confirm("session", prompt, seat=PLAYER):
        arcs.new_session(table)
