"""Opening a scene: the place, who is there, any obstacle, and the Tags in play."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from shenk import (
    Authored,
    Choice,
    Person,
    Table,
    World,
    ask_back,
    capital,
    check_living,
    is_absent,
    listing,
    scene_in_words,
    set_stage,
    shenk,
)
from shenk_haunters.rulebook import CIRCUMSTANCES, TORMENTS, URGE_BANDS
from shenk_haunters.rules import citations, complications, dice, tags, urge
from shenk_haunters.rules.answers import SceneSpec
from shenk_haunters.rules.rolls import heightened
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import clues, threads
from shenk_haunters.state import (
    Ally,
    Haunter,
    Ledger,
    Options,
    Scene,
    Script,
    Tag,
    contact,
    current_case,
    haunters,
)

CONTACT_DIE, CONTACT_THRESHOLD = 6, 5
TORMENT_STRENGTH = 5
HOLDING, SLIP = 5, 2
LEAST_THRESHOLD = 5


class Purpose(NamedTuple):
    """What a scene is for. `kind` and `topic` are as a `Scene` has them."""

    kind: Any
    focus: Haunter
    topic: str = ""
    words: str = ""  # the player's own
    foe_moved: bool = False
    card: dict[str, str] | None = None  # if the table GM has drawn it already


def ask(table: Table, purpose: Purpose, brief: str) -> SceneSpec:
    """Ask the GM to frame a scene. With no `brief`, the table GM's scene is used."""

    def check(spec: SceneSpec) -> None:
        if not (spec.card or spec.by_person) and purpose.kind != "showdown":
            check_living(table, spec.people)
            clues.screen(table, [spec.place, spec.situation, spec.idea], spec.clues)

    if brief and (band := urge.band(table, purpose.focus)):
        brief += f" Their Urge {URGE_BANDS[band]}, so put something here that calls to it."
    if brief and purpose.kind == "clue" and purpose.focus.urge < 5 and purpose.focus.complications:
        brief += " If one of their Complications could hurt here, let it."
    if brief and purpose.words:
        brief += (
            " Carry out all of the player's line, with what people say in answer, up to the first "
            f"thing that needs a roll.\nThe player's line: {purpose.words}"
        )
    secrets = clues.secrets(table)
    return table.ask(
        Authored(
            "frame",
            SceneSpec,
            prompt="GM, the scene. Or give your own, as “Place: what is going on”.",
            brief=brief,
            secrets=secrets,
            context=purpose,
            check=check,
            own_words=lambda words: SceneSpec(*scene_in_words(table, words), by_person=True),
        )
    )


def cut_to(table: Table, purpose: Purpose, title: str) -> Scene:
    """Clear the last scene away, and begin one with nothing in it yet."""
    party, focus = haunters(table), purpose.focus
    _clear_previous_scene(table, party)
    heading = title if len(party) == 1 else f"{focus.short} · {title}"
    shenk(table, focus.id, heading, aloud=not purpose.words)  # their own words have ended it
    others = (one for one in party if one is not focus and not urge.overcome(table, one))
    present = [focus, *(one for one in others if not is_absent(table, one.id))]
    scene = Scene(id=Scene.collection, kind=purpose.kind, topic=purpose.topic, actor=focus.id)
    scene.place, scene.present = title, [haunter.id for haunter in present]
    table.add(Script(id=Script.collection))
    set_stage(table, "", [])
    if case := current_case(table):
        case.scenes += 1
    for haunter in present:
        if haunter.powers == "grotesque":
            torment = TORMENTS[haunter.abilities[0]]
            tags.shift(table, tags.advantage(table, haunter.id, *torment), TORMENT_STRENGTH)
    return table.add(scene)


def stage(table: Table, spec: SceneSpec, *more: tuple[Tag, int], headway: int = 0) -> None:
    """Fill the scene, tell it, and show what is in play."""
    scene, script = table.one(Scene), table.one(Script)
    party = [table.get(Haunter, id) for id in scene.present]
    script.card, script.idea = dict(spec.card), spec.idea
    scene.place, scene.obstacle = spec.place, spec.obstacle
    scene.nature, scene.harm = spec.card.get("kind", "person"), spec.obstacle and spec.harm
    scene.circumstances = list(spec.circumstances)
    if spec.roused:
        scene.circumstances += (one.abilities[0] for one in party if one.powers == "savage")
    here = set_stage(table, spec.place, spec.people, Haunter)
    here.present = [id for id in here.present if table.find(Person, id)]
    if scene.kind == "clue" and len(party) == 1 and party[0].contact in here.present:
        friend = contact(table, party[0])
        ally = Ally(id=friend.id, name=friend.name, aliases=friend.aliases, helps=True)
        ally.dice, ally.threshold = {"profession": CONTACT_DIE}, CONTACT_THRESHOLD
        table.add(ally)
    for tag, points in (*_opening_tags(table, spec, headway), *more):
        tags.shift(table, tag, points)
    tell(table, "scene", spec.situation, clues.cue(spec.clues), kind="scene")
    clues.find(table, spec.clues)
    if spec.card:
        _show_card_scene(table, party, spec)
    else:
        _show_authored_scene(table)
    ask_back(table, spec.question, scene.actor)
    if table.one(Options).solo and scene.kind != "urge":
        _offer_slip(table, party[0])
        complications.offer(table, party[0], spec.complication)


def _opening_tags(world: World, spec: SceneSpec, headway: int) -> list[tuple[Tag, int]]:
    found = []
    if spec.obstacle:
        name, limit = spec.progress or "Overcome", max(LEAST_THRESHOLD, spec.threshold)
        progress = Tag(id=tags.PROGRESS, name=name, on=tags.SCENE, role="progress", limit=limit)
        found.append((progress, 1 + headway))
    if spec.tag:
        bears = {"helps" if spec.helpful else "hinders": [tags.ALL]}
        if spec.card:
            listed = {way: spec.card.get(way, "") for way in ("helps", "hinders")}
            bears = {way: text.replace(",", " ").split() for way, text in listed.items()}
        found.append((tags.draft(world, tags.SCENE, spec.tag, "scene", **bears), spec.strength))
    return found


def _clear_previous_scene(table: Table, party: Sequence[Haunter]) -> None:
    tags.clear(table, [tag for tag in table.all(Tag) if tag.lasts == "scene"])
    for ally in table.all(Ally):
        if ally.kind == "contact":
            tags.dismiss(table, ally)
    for haunter in party:
        if down := [tag for tag in tags.on(table, haunter.id, "harm") if tags.full(tag)]:
            waking = Cue("come-round", f"{haunter.short} comes round, still hurt.", haunter)
            tell(table, "waking", waking, leads_on=True)
            with tags.shown(table):
                for tag in down:
                    tags.shift(table, tag, -5)


def _show_card_scene(table: Table, party: Sequence[Haunter], spec: SceneSpec) -> None:
    scene, friends = table.one(Scene), [contact(table, one).name for one in party]
    people = [one for one in spec.people if scene.topic != "what" and one.name not in friends]
    notes = [f"{person.name}: {person.role}." for person in people if person.role]
    roused = [haunter for haunter in party if heightened(table, haunter)]
    for haunter in roused:
        here = [CIRCUMSTANCES.get(c, c) for c in haunter.abilities if c in scene.circumstances]
        notes.append(f"{capital(listing(here))}: {haunter.short}'s Savage abilities apply.")
    if notes:
        table.say("aside", " ".join(notes), rules=[citations.CIRCUMSTANCES] if roused else [])
    in_play = [tag for tag in table.all(Tag) if tag.on in (tags.SCENE, *scene.present)]
    danger = f"Danger: a cost here leaves you {scene.harm}." if scene.harm else ""
    table.say("tags", danger, tags.bars(table, in_play))


def _show_authored_scene(table: Table) -> None:
    """Sum up the obstacle and Scene Tags of an author's scene in one line."""
    scene, parts = table.one(Scene), []
    if progress := table.find(Tag, tags.PROGRESS):
        goal = f"{progress.name} from {progress.strength} to {progress.limit}"
        parts.append(f"In your way: {scene.obstacle}. Your rolls must bring {goal}.")
    for tag in tags.on(table, tags.SCENE):
        if tag.role != "progress" and dice.band(tag.strength):
            parts.append(f"{'For' if tag.helps else 'Against'} you: {tag.name}.")
    if parts:
        table.say("aside", " ".join(parts))


def _offer_slip(table: Table, haunter: Haunter) -> None:
    """From Urge 10, in every other scene, have the player hold it in or strain their Bond."""
    if urge.band(table, haunter) != 10:
        return
    ledger, friend = table.one(Ledger), contact(table, haunter).short
    ledger.held_in = not ledger.held_in
    if ledger.held_in:
        return
    held, strain = tags.hindrance(table, haunter.id, "Holding It In"), tags.strain(table, haunter)
    options = {
        "hold": f"Hold it in: {tags.arrow(held, HOLDING)} for this scene",
        "slip": f"Take it out on {friend}: {tags.arrow(strain, SLIP)}",
    }
    table.teach(citations.SLIPPING)
    suggestion = "slip" if table.one(Scene).harm else "hold"
    prompt = f"Urge {haunter.urge}. It is starting to show, {haunter.short}."
    with tags.shown(table):
        if table.ask(Choice("slip", prompt, suggestion, options, seat=haunter.id)) == "hold":
            tags.shift(table, held, HOLDING)
        else:
            brief = f"In three sentences: {haunter.short} has taken their Urge out on {friend}."
            tell(table, "slip", Cue(f"slip/{haunter.powers}", brief, haunter))
            threads.strain_bond(table, haunter, SLIP)
