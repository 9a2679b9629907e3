"""Murder and suicide, and the Changes that take a death back."""

from shenk import (
    GM,
    Choice,
    Fact,
    Person,
    Spotlight,
    Table,
    Timeline,
    World,
    called,
    named,
)
from shenk_rats.rules import citations
from shenk_rats.state import Options, Rat, Setting, Stakes, actor, living


def murder_stakes(victim: Rat) -> Stakes:
    """The stakes of a murder in the present: a contest between two Rats."""
    return Stakes(
        win=f"{victim.name} is dead",
        lose=f"{victim.name} lives, and knows who tried",
        difficulty="none",
        against=[victim.id],
        victim=victim.id,
    )


def named_victim(world: World, text: str) -> Rat:
    return named(text, (rat for rat in living(world) if rat is not actor(world)))


def murder(table: Table, victim: Rat, killer: Rat, year: int | None = None) -> Fact:
    year = table.one(Setting).year if year is None else year
    victim.fate, victim.grudge, victim.left = "murder", killer.id, table.one(Spotlight).scene
    table.say("result", f"{victim.name} is dead.", rules=[citations.MURDER])
    options = {"wait": "Wait for another Rat's Change", "retire": "End their story here"}
    choice = Choice(
        "murdered", f"What becomes of {victim.short}?", "wait", options, seat=victim.seat
    )
    victim.waiting = table.ask(choice) == "wait"
    if not victim.waiting:
        table.then("epilogue", victim.id)
    died = f"{victim.name} died in {table.one(Setting).date(year)}, by {killer.short}'s doing."
    return _record_death(table, victim, died, year)


def find_rat(world: World, id_or_name: str) -> Rat | None:
    one = world.find(Rat, id_or_name) or called(world, id_or_name, Rat)
    return one if isinstance(one, Rat) else None


def suicide_refusal(world: World) -> str:
    """Why a claim of suicide is refused, if it is."""
    if world.one(Options).suicide:
        return ""
    return "Suicide is off in this campaign. /retire ends a Rat's story another way."


def suicide(table: Table, rat: Rat) -> Fact:
    rat.fate, rat.left = "suicide", table.one(Spotlight).scene
    table.teach(citations.SUICIDE)
    table.then("epilogue", rat.id)
    return _record_death(table, rat, f"{rat.name} did not live to see this present.", None)


def offer_reversals(table: Table, traveller: Rat) -> None:
    """In another Rat's Change the GM may, for free, declare that a murder never happened."""
    for victim in table.where(Rat, waiting=True):
        if death := revocable(table, victim):
            # A rival stays dead through their killer's own Changes, so that murder is worth it.
            draft = not (victim.rival and victim.grudge == traveller.id)
            prompt = f"GM, does this Change undo {victim.short}'s murder?"
            if table.confirm("reversal", prompt, seat=GM, suggestion=draft):
                revoke_death(table, victim, death)


def revocable(world: World, rat: Rat) -> Fact | None:
    """The fact of a Rat's death, unless it is this Change's own doing."""
    loose = Timeline(world).loose(world.where(Fact, subject=rat.id, aspect="death"))
    return next(iter(loose), None)


def revoke_death(table: Table, rat: Rat, death: Fact) -> Fact:
    """Undo a death. A Rat who was waiting plays on; one whose story had ended joins the cast."""
    if rat.waiting:
        rat.fate, rat.waiting = "", False
        table.then("revived", rat.id)
    else:
        table.add(
            Person(id=f"{rat.id}-again", name=rat.name, aliases=[rat.short], role="a former Rat")
        )
    fact = Fact(subject=rat.id, text=f"{rat.name} is alive, and never died.", aspect="revival")
    return Timeline(table).supersede(death, fact)


def _record_death(table: Table, rat: Rat, text: str, year: int | None) -> Fact:
    return Timeline(table).add(Fact(subject=rat.id, text=text, aspect="death", year=year))
