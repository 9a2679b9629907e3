"""Banes, Flaws and Troubles: XP now, for Urge later."""

from shenk import GM, Choice, ShenkError, Table, World, identify
from shenk_haunters import rules, tags, urge
from shenk_haunters.book import URGE_BANDS
from shenk_haunters.drafts import line, tell
from shenk_haunters.state import Haunter, Options, Scene, actor

NO = "none"


def offer(table: Table, haunter: Haunter) -> None:
    """The GM calls one out, and more often as the Urge climbs."""
    if not haunter.complications:
        return
    chance = 0.3 + 0.05 * [0, *URGE_BANDS].index(urge.band(table, haunter))
    calm = table.one(Scene).kind == "showdown" or table.random.random() > chance
    draft = NO if calm else table.random.choice(list(haunter.complications))
    options = {NO: "No"} | _names(haunter)
    prompt = f"GM, call out one of {haunter.short}'s Complications?"
    if (kind := table.ask(Choice("complication", prompt, draft, options, seat=GM))) != NO:
        _put(table, haunter, kind)


def call_out(table: Table, text: str) -> None:
    _put(table, actor(table), check(table, text))


def check(world: World, text: str) -> str:
    """The type of the Complication that is meant."""
    haunter, scene = actor(world), world.one(Scene)
    names = _names(haunter)
    if not names:
        raise rules.COMPLICATION_CHOICE.forbids(f"{haunter.short} took none.")
    if not scene.open or scene.kind == "urge":
        raise rules.COMPLICATIONS.forbids("There is nothing here for it to complicate.")
    fresh = [kind for kind in names if not scene.did("complication", haunter.id, kind)]
    kind = identify(text, names) if text else next(iter(fresh), next(iter(names)))
    if kind not in fresh:
        raise rules.COMPLICATIONS.forbids(f"{names[kind]} has already come up.")
    return kind


def _names(haunter: Haunter) -> dict[str, str]:
    return {kind: complication.name for kind, complication in haunter.complications.items()}


def _put(table: Table, haunter: Haunter, kind: str) -> None:
    name, rating = haunter.complications[kind].name, haunter.complications[kind].rating
    table.one(Scene).once("complication", haunter.id, kind)
    try:
        draft = line(table, f"complication/{name.lower().replace(' ', '-')}", haunter, tag=name)
    except ShenkError:  # the player wrote this one
        draft = line(table, "complication/own", haunter, tag=name)
    tell(table, "complication", draft)
    table.teach(rules.COMPLICATIONS)
    tag, strength = tags.hindrance(table, haunter.id, name), 4 + rating
    solo = table.one(Options).solo
    terms = [f"{tags.arrow(tag, strength)} against you in this scene"] * solo
    price = ", and ".join([*terms, urge.price(table, haunter, rating)])
    prompt = f"Your {kind.title()}, {name}. Accept it for {rating} XP? It means {price}."
    if table.confirm("accept", prompt, seat=haunter.id):
        haunter.xp += rating
        table.say(
            "result", f"XP {haunter.xp - rating} → {haunter.xp}.", rules=[rules.COMPLICATIONS]
        )
        with tags.shown(table, rules=[rules.COMPLICATION_TAG]):
            tags.shift(table, tag, strength * solo)
        tell(table, "Urge", urge.gain(table, haunter, rating))
