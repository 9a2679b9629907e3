"""Opening a scene: the place, the obstacle, the Tags in play, and what each Haunter brings."""

from collections.abc import Sequence
from typing import Any

from shenk import (
    GM,
    Choice,
    Form,
    Person,
    Table,
    Text,
    capital,
    listing,
    named_in,
    shenk,
)
from shenk_haunters import complications, rules, tags, urge
from shenk_haunters.book import CIRCUMSTANCES, TERRITORIES, THRESHOLDS, TORMENTS
from shenk_haunters.costs import HARMS
from shenk_haunters.drafts import PARAGRAPH, Card, draw, items, line, tell
from shenk_haunters.rolling import heightened
from shenk_haunters.state import (
    LINE,
    NAME,
    Ally,
    Haunter,
    Options,
    Scene,
    Script,
    Tag,
    contact,
    current_case,
    haunters,
)

COMES_ALONG = {"affiliation": 0.2, "companion": 0.35, "rumor": 0.15}
CONTACT_DIE, CONTACT_THRESHOLD = 6, 5
TORMENT = 5


def cut_to(table: Table, kind: Any, place: str, focus: Haunter, topic: str = "") -> Scene:
    """Clear the last scene away, and begin one with nothing in it yet."""
    party = haunters(table)
    _strike_set(table, party)
    shenk(table, focus.id, place if len(party) == 1 else f"{focus.short} · {place}")
    present = [focus, *(other for other in party if other is not focus and kind != "urge")]
    scene = Scene(id=Scene.collection, kind=kind, topic=topic, place=place, actor=focus.id)
    scene.present = [haunter.id for haunter in present]
    table.add(Script(id=Script.collection))
    if case := current_case(table):
        case.scenes += 1
    for haunter in present:
        if haunter.archetype == "grotesque":
            torment = TORMENTS[haunter.abilities[0]]
            tags.shift(table, tags.advantage(table, haunter.id, *torment), TORMENT)
    return table.add(scene)


def stage(table: Table, card: Card, *more: tuple[Tag, int]) -> None:
    """Set an obstacle in the scene, tell it, and show what is in play."""
    scene = table.one(Scene)
    table.one(Script).card = dict(card)
    scene.obstacle, scene.nature, scene.harm = card["obstacle"], card["kind"], card.get("harm", "")
    scene.circumstances = items(card.get("ground", ""))
    limit = int(card["threshold"])
    progress = Tag(
        id=tags.PROGRESS, name=card["progress"], on=tags.SCENE, role="progress", limit=limit
    )
    for tag, points in ((progress, 1), *_scene_tag(table, card), *more):
        tags.shift(table, tag, points)
    party = [table.get(Haunter, id) for id in scene.present]
    colour = table.one(Options).solo and scene.kind != "urge"
    brought = [*_bring(table, party), table.draw("intrusion")["text"]] if colour else []
    tell(table, "scene", card["frame"], PARAGRAPH, *brought, kind="scene")
    _show(table, party)
    if colour:
        urge.slip(table, party[0])
        complications.offer(table, party[0])


def trouble(table: Table, focus: Haunter) -> None:
    """A scene outside any case. The GM may put an obstacle of their own in the draft's place."""
    card = draw(table, "trouble", focus)
    thresholds = {str(number): f"{number}: {what}" for number, what in THRESHOLDS.items()}
    fields = (
        Text("place", "Where?", card["text"], NAME),
        Text("obstacle", "What stands in the way?", card["obstacle"], NAME),
        Choice("kind", "It is a", card["kind"], {k: k for k in ("person", "creature", "thing")}),
        Choice("threshold", "Its Threshold:", card["threshold"], thresholds),
        Text("progress", "The Tag that Takes it Out:", card["progress"], NAME),
        Choice(
            "harm",
            "The harm that it does:",
            card.get("harm", "none"),
            {h: h for h in ("none", *HARMS)},
        ),
        Text("tag", "A Scene Tag, and its strength:", card["tag"], LINE),
    )
    own = table.ask(Form.of("trouble", "GM, the scene.", *fields, seat=GM))
    if own["obstacle"] != card["obstacle"]:
        obstacle = own["obstacle"]
        card = {"frame": f"In your way: {obstacle}.", "won": f"That settles {obstacle}."}
        card |= {"hinders": tags.ALL}
    cut_to(table, "trouble", own["place"], focus)
    stage(table, {**card, **own, "harm": own["harm"].removeprefix("none")})


def _scene_tag(table: Table, card: Card) -> list[tuple[Tag, int]]:
    name, _, strength = card.get("tag", "").replace("-", " ").rpartition(" ")
    if not (name and strength.isdecimal() and len(strength) < 4):
        return []
    bears = {way: items(card.get(way, "")) for way in ("helps", "hinders")}
    name = card["tag"][: len(name)]
    return [(tags.draft(table, tags.SCENE, name, "scene", **bears), int(strength))]


def _strike_set(table: Table, party: Sequence[Haunter]) -> None:
    tags.clear(table, [tag for tag in table.all(Tag) if tag.lasts == "scene"])
    for ally in table.all(Ally):
        if ally.kind == "contact":
            tags.dismiss(table, ally)
    for haunter in party:
        if down := [tag for tag in tags.on(table, haunter.id, "harm") if tags.full(tag)]:
            tell(table, "waking", line(table, "come-round", haunter))
            with tags.shown(table):
                for tag in down:
                    tags.shift(table, tag, -5)


def _bring(table: Table, party: Sequence[Haunter]) -> list[str]:
    """What the GM adds to any scene from these sheets: a friend, a circumstance, the Urge."""
    scene, focus, told = table.one(Scene), party[0], []
    chance = COMES_ALONG[focus.bond] + 0.25 * (focus.archetype == "grotesque")
    willing = len(party) == 1 and tags.strain(table, focus).strength < 5
    if willing and scene.kind == "clue" and table.random.random() < chance:
        friend = contact(table, focus)
        ally = Ally(id=friend.id, name=friend.name, aliases=friend.aliases, helps=True)
        ally.dice, ally.threshold = {"profession": CONTACT_DIE}, CONTACT_THRESHOLD
        table.add(ally)
        told.append(line(table, f"along/{focus.bond}", focus))
    for savage in (haunter for haunter in party if haunter.archetype == "savage"):
        movable = [one for one in savage.abilities if one not in TERRITORIES]
        if movable and not heightened(table, savage) and table.random.random() < 0.45:
            scene.circumstances.append(one := table.random.choice(movable))
            told.append(
                line(table, f"circumstance/{one if one in CIRCUMSTANCES else 'own'}", tag=one)
            )
    return [*told, urge.colour(table, focus)]


def _show(table: Table, party: Sequence[Haunter]) -> None:
    scene = table.one(Scene)
    people = named_in(table, table.one(Script).card["frame"], Person)
    notes = [f"{person.name}: {person.role}." for person in people if scene.topic != "what"]
    for haunter in party:
        if heightened(table, haunter):
            here = [CIRCUMSTANCES.get(c, c) for c in haunter.abilities if c in scene.circumstances]
            notes.append(f"{capital(listing(here))}: {haunter.short}'s Savage abilities apply.")
    if notes:
        table.say("aside", " ".join(notes))
    holders = {tags.SCENE, *scene.present}
    in_play = [tag for tag in table.all(Tag) if tag.on in holders]
    danger = f"Danger: a cost here leaves you {scene.harm}." if scene.harm else ""
    table.say("tags", danger, tags.bars(table, in_play))
    table.teach(*[rules.CIRCUMSTANCES] * any(heightened(table, haunter) for haunter in party))
