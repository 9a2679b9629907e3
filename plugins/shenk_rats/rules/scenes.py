"""Framing a scene for a player's Rat."""

from collections.abc import Iterable
from functools import partial

from shenk import (
    Authored,
    Illegal,
    Named,
    Person,
    Place,
    Someone,
    Spotlight,
    Table,
    World,
    ask_back,
    called,
    capital,
    check_living,
    introduce,
    listing,
    mentioned,
    named_in,
    new_id,
    scene_in_words,
    set_stage,
    shenk,
)
from shenk_rats.names import NAMED
from shenk_rats.rules import citations
from shenk_rats.rules.answers import Scene
from shenk_rats.state import Echoed, Hatred, Rat, Sequel, Setting, Situation, earliest, living

NEAR_THE_END = 2  # points of Hate or of Love
SCENE_TYPES = (
    "a quiet hour with the Love, with no villain in it",
    "a consequence that falls due, fast and physical",
    "a discovery that shows a hatred in another light",
    "somebody's own move against the Rat, in public",
    "an old acquaintance who needs something",
)
"""Suggested in rotation, since a model left to itself opens every scene on a deadline."""


def frame(table: Table, rat: Rat, wish: str = "") -> None:
    """Frame a Rat's next scene, and open it. `wish` is where the player says they go."""

    def check(scene: Scene) -> None:
        scene.hatreds = [_hatred_id(table, rat, one) for one in scene.hatreds]
        check_ids(scene.hatreds, rat.hatreds, f"{rat.short}'s hatreds")
        check_ids(scene.others, [one.id for one in living(table) if one is not rat], "the Rats")
        check_living(table, scene.people, Rat, Hatred)

    brief = _brief(table, rat, wish)
    prompt = f"GM, {rat.short}'s scene. Or give your own, as “Place: what is going on”."
    scene = table.ask(
        Authored(
            "frame",
            Scene,
            prompt=prompt,
            brief=brief,
            context=(rat, wish),
            check=check,
            own_words=partial(_parse_typed_scene, table, rat),
        )
    )
    if table.one(Spotlight).scene:
        table.teach(citations.SHENK)
    shenk(table, rat.id, scene.title or f"{rat.name} · {table.one(Setting).date()}")
    newcomers = [one for one in scene.people if not called(table, one.name, Rat, Hatred)]
    _set_up_scene(table, rat, scene)
    brief = f"Open {rat.short}'s scene, in the middle of things. Stop where the player must act."
    if wish:
        brief += f" First show, with how people take it, all that they said they do: {wish}"
    text = table.narrate("scene", scene.situation, brief, kind="scene")
    if scene.stock and scene.obstacle:
        table.say("aside", _who_is_who(table, scene, text, newcomers))
    ask_back(table, scene.question, rat.id)
    if not rat.changed:
        table.teach(citations.FIRST_TIME)


def _hatred_id(world: World, rat: Rat, hatred: str) -> str:
    """A hatred's id, from the id or the name that the GM gave."""
    named = [] if hatred in rat.hatreds else mentioned(hatred, hatreds_of(world, rat))
    return named[0].id if named else hatred


def _parse_typed_scene(world: World, rat: Rat, words: str) -> Scene:
    """Parse a GM's typed scene. Its hatreds are those named, or else the longest neglected."""
    place, people, situation = scene_in_words(world, words)
    held = sorted(hatreds_of(world, rat), key=lambda hatred: hatred.last_scene)
    hatreds = [one.id for one in mentioned(words, held) or held[:1]]
    scene = Scene(title=place, place=place, people=people, hatreds=hatreds, situation=situation)
    scene.by_person = True
    return scene


def check_ids(given: Iterable[str], allowed: Iterable[str], what: str) -> None:
    for id in sorted(set(given) - set(allowed := list(allowed))):
        raise Illegal(f"{id[:80]} is not the id of one of {what}: {', '.join(allowed)}.")


def by_id(records: Iterable[Named]) -> str:
    """List records as `id = name`, for a brief."""
    return "; ".join(f"{one.id} = {one.name}" for one in records) or "none"


def hatreds_of(world: World, rat: Rat) -> list[Hatred]:
    return [world.get(Hatred, id) for id in rat.hatreds]


def give_face(table: Table, hatred: Hatred, name: str) -> None:
    if name:
        hatred.face = introduce(table, Someone(name), Rat, Hatred).id


def _who_is_who(world: World, scene: Scene, told: str, newcomers: list[Someone]) -> str:
    """Name the hatreds in play, and the people whom a table's row leaves unexplained."""
    hatreds = [world.get(Hatred, id) for id in scene.hatreds]
    notes = [f"Hatreds in play: {listing(hatred.name for hatred in hatreds)}."]
    if scene.foe and scene.foe in told and not mentioned(told, hatreds[:1]):
        notes.append(f"{capital(scene.foe)} is on the side of {hatreds[0].name}.")
    allies = (one for one in newcomers if one.name == scene.ally and one.short in told)
    return " ".join([*notes, *(f"{one.short} is {one.role}." for one in allies)])


def _set_up_scene(table: Table, rat: Rat, scene: Scene) -> None:
    number, hatred = table.one(Spotlight).scene, table.get(Hatred, scene.hatreds[0])
    stage = set_stage(table, scene.place, scene.people, Rat, Hatred)
    stage.present = [id for id in stage.present if id != rat.id]
    if scene.by_person and scene.title == scene.place and not named_in(table, scene.place, Place):
        table.add(Place(id=new_id(scene.place, table, *NAMED), name=scene.place))
    # Should the tables have to finish the scene, they need somebody in each part.
    friends = [person.name for id in stage.present if (person := table.find(Person, id))]
    setting = table.one(Setting)
    year = max(earliest(table, rat), min(scene.change_year, setting.year))
    situation = Situation(
        id=Situation.collection,
        rat=rat.id,
        hatreds=list(dict.fromkeys(scene.hatreds)),
        others=scene.others,
        foe=scene.foe or hatred.name,
        ally=scene.ally or next(iter(friends), "a bystander"),
        place=scene.place,
        love_at_stake=scene.love_at_stake,
        obstacle=scene.obstacle,
        idea=scene.idea,
        change=f"{setting.date(year)}, {scene.change}" if scene.change else "",
        stock=scene.stock,
    )
    table.add(situation)
    table.add(Sequel(id=Sequel.collection, scene=number, kind=scene.sequel, want=scene.want))
    for id in scene.echoed:
        table.add(Echoed(id=id))
    hatred.last_scene = number
    give_face(table, hatred, scene.face)


def _brief(world: World, rat: Rat, wish: str) -> str:
    waiting = sorted(hatreds_of(world, rat), key=lambda hatred: hatred.last_scene)
    parts = [f"Open a new scene for {rat.name}, in the present."]
    if wish:
        parts.append(f"The player has said where they go and why, so begin there: {wish}\n")
        parts.append("Say too what comes of anything else that they did on the way.")
        parts.append(
            "If the past has changed since they said it, show what is there instead. Give it "
            "another shape than the last scene had: not every one needs a deadline or a bargain."
        )
    elif rat.id not in world.one(Spotlight).last_scene:
        parts.append(
            "It is the first. Put the player's own people in one place, wanting different "
            "things, with a hatred pressing in and the Love at risk."
        )
    else:
        shape = SCENE_TYPES[world.one(Spotlight).scene % len(SCENE_TYPES)]
        parts.append(f"Let it follow from what has happened. If the story allows, make it {shape}.")
    number = world.one(Spotlight).scene
    if number == 1 and any(other.rival for other in living(world)):
        parts.append("If it fits, let a rival Rat cross their path, and know what they are.")
    if number >= 2:
        parts.append("Put on stage what the premise has been promising, or pay off an open thread.")
    if number >= 3 and min(rat.hate, rat.love) > NEAR_THE_END:
        parts.append("Bring one hatred to a head, and let it fight hard.")
    elif number >= 3:
        parts.append("The end is near, so bring the oldest threads to a head, and open no new one.")
    parts.append(f"\nThe Rat's hatreds, the longest neglected first: {by_id(waiting)}.")
    return " ".join(parts)
