"""Murder and suicide, and the Changes that take a death back."""

from shenk import (
    GM,
    Choice,
    Fact,
    Illegal,
    Person,
    Spotlight,
    Table,
    Timeline,
    World,
    identify,
    listing,
)
from shenk_rats import rules
from shenk_rats.state import Rat, Setting, Situation, Stakes, actor, living


def attempt_murder(table: Table, text: str) -> None:
    """By mundane means: a contest between two Rats, with a life at stake."""
    victim, scene = named_victim(table, text), table.one(Situation)
    scene.stakes = Stakes(
        win=f"{victim.name} is dead",
        lose=f"{victim.name} lives, and knows who tried",
        difficulty="none",
        against=[victim.id],
        victim=victim.id,
    )
    scene.stakes.hatreds = [
        id for id in scene.hatreds if any(id in r.hatreds for r in living(table))
    ]
    table.then("resolve")


def named_victim(world: World, text: str) -> Rat:
    names = {rat.id: rat.name for rat in living(world) if rat is not actor(world)}
    if not names:
        raise Illegal("There is no other Rat.")
    try:
        return world.get(Rat, identify(text or "nobody", names))
    except Illegal:
        raise Illegal(f"Name another Rat: {listing(names.values(), 'or')}.") from None


def murder(table: Table, victim: Rat, killer: Rat, year: int | None = None) -> Fact:
    year = table.one(Setting).year if year is None else year
    victim.fate, victim.grudge, victim.left = "murder", killer.id, table.one(Spotlight).scene
    table.say("result", f"{victim.name} is dead.", rules=[rules.MURDER])
    options = {"wait": "Wait for another Rat's Change", "retire": "End their story here"}
    prompt = f"What becomes of {victim.short}?"
    victim.waiting = (
        table.ask(Choice("murdered", prompt, "wait", options, seat=victim.seat)) == "wait"
    )
    if not victim.waiting:
        table.then("epilogue", victim.id)
    return _record(table, victim, f"{victim.name} died in {year}, by {killer.short}'s doing.", year)


def suicide(table: Table, rat: Rat) -> list[Fact]:
    if rat.fate:
        return []
    rat.fate, rat.left = "suicide", table.one(Spotlight).scene
    table.teach(rules.SUICIDE)
    table.then("epilogue", rat.id)
    return [_record(table, rat, f"{rat.name} did not live to see this present.", None)]


def offer_reversals(table: Table, traveller: Rat) -> None:
    """In another Rat's Change the GM may, for free, declare that a murder never happened."""
    for victim in table.all(Rat):
        if victim.waiting and victim is not traveller and revocable(table, victim):
            # A rival stays dead through their killer's own Changes, so that murder is worth it.
            draft = not (victim.rival and victim.grudge == traveller.id)
            prompt = f"GM, does this Change undo {victim.short}'s murder?"
            if table.confirm("reversal", prompt, seat=GM, suggestion=draft):
                revoke(table, victim)


def revocable(world: World, rat: Rat) -> Fact | None:
    loose = Timeline(world).loose()
    return next((f for f in loose if f.subject == rat.id and f.aspect == "death"), None)


def revoke(table: Table, rat: Rat) -> Fact:
    """One who was waiting plays on. One whose story had ended is the GM's now."""
    death = revocable(table, rat)
    assert death
    if rat.waiting:
        rat.fate, rat.waiting = "", False
        table.then("revived", rat.id)
    else:
        table.add(
            Person(id=f"{rat.id}-again", name=rat.name, aliases=[rat.short], role="a former Rat")
        )
    fact = Fact(subject=rat.id, text=f"{rat.name} is alive, and never died.", aspect="life")
    return Timeline(table).supersede(death, fact)


def _record(table: Table, rat: Rat, text: str, year: int | None) -> Fact:
    return Timeline(table).add(Fact(subject=rat.id, text=text, aspect="death", year=year))
