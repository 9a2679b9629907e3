"""Banes, Flaws and Troubles: XP now, for Urge later."""

from shenk import GM, Choice, Table, World, identify
from shenk_haunters.rules import citations, tags, urge
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.state import Haunter, Options, Scene, actor, haunters

NO = "none"


def offer(table: Table, haunter: Haunter, suggestion: str) -> None:
    """Let the GM call out a Complication as a scene opens."""
    if not (names := available(table, haunter)):
        return
    prompt = f"GM, call out one of {haunter.short}'s Complications?"
    draft = suggestion if suggestion in names else NO
    kind = table.ask(Choice("complication", prompt, draft, {NO: "No"} | names, seat=GM))
    if kind != NO:
        invoke(table, haunter, kind)


def available(world: World, haunter: Haunter) -> dict[str, str]:
    """The names of the Complications that can come up now, by type."""
    scene = world.one(Scene)
    if scene.kind in ("urge", "downtime") or haunter.id not in scene.present:
        return {}
    taken = haunter.complications.items()
    return {k: one.name for k, one in taken if not scene.did("complication", haunter.id, k)}


def call_out(table: Table, text: str) -> None:
    haunter, kind = check(table, text)
    name = haunter.complications[kind].name
    invoke(table, haunter, kind, f"{haunter.short}'s {kind}, {name}, gets in the way here.")


def check(world: World, text: str) -> tuple[Haunter, str]:
    """Whose Complication is meant, and its type. A player may call out another's."""
    haunter = actor(world)
    party = [haunter, *(one for one in haunters(world) if one is not haunter)]
    found = {
        kind if one is haunter else f"{one.id} {kind}": (one, kind)
        for one in party
        for kind in one.complications
    }
    if not found:
        raise citations.COMPLICATION_CHOICE.forbids(f"{haunter.short} took none.")
    names = {key: one.complications[kind].name for key, (one, kind) in found.items()}
    usable = [key for key, (one, kind) in found.items() if kind in available(world, one)]
    key = identify(text, names) if text else next(iter(usable or found))
    if key not in usable:
        raise citations.COMPLICATIONS.forbids(f"{names[key]} cannot come up again, or not here.")
    return found[key]


def invoke(table: Table, haunter: Haunter, kind: str, brief: str = "") -> None:
    """Offer the player a Complication. No `brief` means that a model has narrated it already."""
    name, rating = haunter.complications[kind].name, haunter.complications[kind].rating
    table.one(Scene).once("complication", haunter.id, kind)
    tell(table, "complication", Cue("complication", brief, haunter, {"tag": name}))
    tag, strength = tags.hindrance(table, haunter.id, name), 4 + rating
    solo = table.one(Options).solo
    hinders = "it hinders you in this scene, " if solo else ""
    price = urge.price(table, haunter, rating)
    prompt = (
        f"Your {kind.title()}, {name}. Let it bite? You earn {rating} XP, {hinders}and {price}."
    )
    if table.confirm("accept", prompt, seat=haunter.id):
        haunter.xp += rating
        earned = f"XP {haunter.xp - rating} → {haunter.xp}."
        table.say(
            "result", earned, why=map(str, (citations.COMPLICATIONS, citations.COMPLICATION_TAG))
        )
        if solo:
            tags.shift(table, tag, strength)
        urge.narrate(table, urge.gain(table, haunter, rating))
