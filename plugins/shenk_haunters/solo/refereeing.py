"""What a GM can overrule: the numbers for `/set`, a complication's effect, and a hidden truth."""

from functools import partial

from shenk import Effect, Illegal, Score, Table, World, fold, identify, listing
from shenk_haunters.rules import dice, tags, urge
from shenk_haunters.rules.answers import Finding
from shenk_haunters.rules.costs import HARMS
from shenk_haunters.solo import cases, clues, outcomes
from shenk_haunters.state import NAME, NAMED, Haunter, Scene, Tag, current_case, haunters

HELPING = " helping"
SCENE_TAGS = {
    "time": "Out of Time",
    "foe": "Outmatched",
    "seen": "Exposed",
    "loss": "Caught Short",
    "find": "Wrong-Footed",
}


def scores(table: Table, new: str) -> list[Score]:
    """The numbers that `/set` can change. A `new` Tag hinders, unless it ends in "helping"."""
    found = [score for haunter in haunters(table) for score in _sheet_scores(table, haunter)]
    for tag in table.all(Tag):
        found.append(_tag_score(table, tag, tag.name))
        if tag.id in (tags.GOAL, tags.THREAT, tags.PROGRESS):
            found.append(_tag_score(table, tag, tag.id.title()))
        if tag.id == tags.PROGRESS and table.one(Scene).open:
            put = partial(_set_limit, table, tag)
            found.append(Score("Obstacle's Threshold", tag.limit, put, None, 1, 50))
    if not new or len(new) > NAME:
        return found
    if fold(new) in (tags.GOAL, tags.THREAT, tags.PROGRESS):
        raise Illegal(f"There is no {fold(new)} just now.")
    name = new[: -len(HELPING)] if new.lower().endswith(HELPING) else new
    name = name.title() if name.islower() else name
    make = tags.advantage if len(name) < len(new) else tags.hindrance
    own = [
        tags.harm(table, one, name)
        if name in HARMS
        else make(table, one.id, name, lasts="downtime")
        for one in haunters(table)
    ]
    drafts = own if name in HARMS else [make(table, tags.SCENE, name), *own]
    return [_tag_score(table, tag, new) for tag in drafts]


def _sheet_scores(table: Table, haunter: Haunter) -> list[Score]:
    def put(field: str, value: int) -> None:
        setattr(haunter, field, value)
        for tag in tags.on(table, haunter.id, "harm") if field == "threshold" else ():
            _set_limit(table, tag, value)

    def put_die(trait: str, sides: int) -> None:
        haunter.dice[trait] = dice.parse(str(sides))

    return [
        Score("Urge", haunter.urge, partial(put, "urge"), haunter, 0, urge.limit(table, haunter)),
        Score("XP", haunter.xp, partial(put, "xp"), haunter),
        Score("Threshold", haunter.threshold, partial(put, "threshold"), haunter, 5, 50),
        *(
            Score(haunter.label(trait), sides, partial(put_die, trait), haunter, 4, 20)
            for trait, sides in haunter.dice.items()
        ),
    ]


def _tag_score(table: Table, tag: Tag, name: str) -> Score:
    def put(value: int) -> None:
        with tags.shown(table):
            tags.shift(table, tag, value - tag.strength)
        outcomes.settle(table)

    holder = next(filter(None, (table.find(kind, tag.on) for kind in NAMED)), None)
    least = int(tag.role in ("clock", "progress"))
    return Score(name, tag.strength, put, holder, least, tag.limit)


def _set_limit(table: Table, tag: Tag, value: int) -> None:
    tag.limit, tag.strength = value, min(tag.strength, value)
    outcomes.settle(table)


def effect(world: World, kind: str) -> Effect:
    haunter = world.find(Haunter, world.one(Scene).actor)
    who, whose = (haunter.short, f"{haunter.short} ") if haunter else ("One Haunter", "")
    if kind == "harm":
        return Effect(f"{who} takes Shaken-3.", f"{whose}Shaken +3")
    if kind == "price":
        return Effect(f"{who} gains 2 Urge, from the strain of it.", f"{whose}Urge +2")
    if kind == "time" and current_case(world):
        return Effect("The threat grows by 2.", "Threat +2")
    name = SCENE_TAGS[kind]
    return Effect(f"Scene Tag {name}-5, against every roll.", f"{name} +5")


def reveal(table: Table, text: str) -> None:
    if not (case := current_case(table)):
        raise Illegal("There is no case.")
    hidden = {truth: truth for truth in cases.unknown(table, case)}
    if not (text and hidden):
        raise Illegal(
            f"Name a truth that is still hidden ({listing(hidden, 'or') or 'none is'}), "
            "or where a clue is, as /screen has it."
        )
    there = (
        number
        for number, clue in cases.unfound(table, case).items()
        if fold(text) not in cases.QUESTIONS and fold(text) in fold(clue.where)
    )
    if number := next(there, 0):
        clues.find(table, [Finding(number, "")], aloud=True)
    else:
        cases.reveal(table, case, identify(text, hidden))
