"""Rival Rats: replacing those who are gone, and the scenes in which they make Changes."""

from shenk import (
    DRAFT,
    GM,
    Authored,
    Choice,
    Illegal,
    Spotlight,
    Table,
    Thread,
    World,
    introduce,
    listing,
    set_stage,
    shenk,
)
from shenk_rats.rules import citations, web
from shenk_rats.rules.answers import Cutaway, Intent
from shenk_rats.rules.change import travel
from shenk_rats.rules.scenes import by_id, check_ids, give_face, hatreds_of
from shenk_rats.state import Hatred, Options, Rat, Setting, Situation, earliest, living, still_there


def replace_rivals(table: Table) -> None:
    """Add a rival, if one who is gone for good has left room."""
    options = table.one(Options)
    for rat in table.where(Rat, rival=True, waiting=True):
        if all(other.id == rat.grudge for other in living(table)):
            rat.waiting = False  # only their killer is left to make a Change
    if options.solo and sum(rat.rival for rat in still_there(table)) < options.rivals:
        announce(table, web.weave(table, [], rivals=1))


def announce(table: Table, rivals: list[Rat]) -> None:
    for rat in rivals:
        table.say("aside", f"A rival Rat: {summary(table, rat)}")


def summary(world: World, rat: Rat) -> str:
    hatreds = listing(hatred.name for hatred in hatreds_of(world, rat))
    return f"{rat.name}, {rat.trade}, who hates {hatreds}."


def cut_away(table: Table, rival: Rat) -> None:
    last, before = table.one(Spotlight).last_scene, table.one(Situation)
    in_play = sorted(still_there(table), key=lambda rat: last.get(rat.id, 0))
    names = {rat.id: rat.name for rat in in_play if not rat.rival}
    prompt = f"GM, on whom does {rival.short}'s Change land?"
    rat = table.get(Rat, table.ask(Choice("lands-on", prompt, DRAFT, names, seat=GM)))
    setting, ours = table.one(Setting), rat.hatreds or rat.released

    def check(cutaway: Cutaway) -> None:
        check_ids([cutaway.hatred], ours, f"{rat.short}'s hatreds")
        if not earliest(table, rival) <= cutaway.year <= setting.year:
            raise Illegal(f"{rival.short} can reach {earliest(table, rival)} to {setting.year}.")

    brief = _brief(table, rival, rat, [table.get(Hatred, id) for id in ours])
    cutaway = table.ask(
        Authored("cutaway", Cutaway, brief=brief, context=(rival, rat), check=check)
    )
    shenk(table, rival.id, f"{rival.name}, a rival Rat", cutaway=True)
    rival.grudge = "" if rival.grudge == rat.id and not rat.fate else rival.grudge
    hatred = table.get(Hatred, cutaway.hatred)
    for someone in cutaway.people:
        introduce(table, someone, Rat, Hatred)
    give_face(table, hatred, cutaway.face)
    scene = Situation(id=Situation.collection, rat=rat.id, hatreds=[hatred.id], stock=cutaway.stock)
    scene.foe, scene.ally = cutaway.foe or hatred.name, cutaway.ally or before.ally
    scene.place, scene.change = f"{rat.short}'s home", before.change
    table.add(scene)
    set_stage(table, "", [])
    if cutaway.aim:
        table.add(Thread(id=rival.id, subject=rival.id, text=cutaway.aim))
    brief = (
        f"This once, there is no “you”: cut away to {rival.name}, in about seven sentences in the "
        "third person. Stop before they go back."
    )
    table.narrate("scene", cutaway.situation, brief, kind="scene")
    plan = f"{rival.short} goes back to {setting.date(cutaway.year)}: {cutaway.act.rstrip('.')}."
    table.say("stakes", plan, rules=[citations.RIVALS])
    intent = Intent(
        year=cutaway.year,
        act=cutaway.act,
        hatred=hatred.id,
        targets=[rat.id],
        result=cutaway.claims[0],
        effect=cutaway.effect,
        claims=cutaway.claims[1:],
        counters=cutaway.counters,
        stock=cutaway.stock,
    )
    travel(table, rival, intent, felt_by=rat)


def _brief(world: World, rival: Rat, rat: Rat, ours: list[Hatred]) -> str:
    theirs = " ".join(hatred.reason for hatred in hatreds_of(world, rival))
    murder = f" They mean to kill {rat.name}, who murdered them." if rival.grudge == rat.id else ""
    return (
        f"Cut away to a rival Rat. {summary(world, rival)} They love {rival.loves}. {theirs}\n"
        "They go back to change the past, for a reason that the player can respect, as the next "
        f"step in a plan of their own. It must threaten one thing that {rat.name} has won or "
        f"loves, and leave the rest standing.{murder}\n"
        f"They can reach {earliest(world, rival)} or later. {rat.short}'s hatreds: {by_id(ours)}."
    )
