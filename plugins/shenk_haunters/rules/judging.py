"""Agreeing a roll: which Trait, on which Tag, what steps it, and what would come of it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from shenk import (
    DRAFT,
    GM,
    Authored,
    Choice,
    Decision,
    Form,
    Number,
    Picks,
    Step,
    Table,
    Text,
    World,
)
from shenk_haunters.rulebook import MONSTROUS
from shenk_haunters.rules import actions, canny, citations, rolls, tags
from shenk_haunters.rules.answers import Details, Terms
from shenk_haunters.rules.attempts import NONE, Attempt, aims, traits
from shenk_haunters.state import NAME, Actor, Tag

NO_ROLL, NEW, NO_TAG = "no roll", "Create a Tag", "Just do it"
Answer = dict[str, Any]


class RollRequest(NamedTuple):
    """What a roll is asked for: a move, the player's words, and who would roll."""

    move: str
    text: str
    roller: Actor


def ask(
    table: Table,
    call: RollRequest,
    *more: Decision[Any],
    brief: str = "",
    secrets: Sequence[str] = (),
    check: Callable[[Answer], object] = lambda answer: None,
) -> Answer:
    """Ask the GM to set the roll up, in one form with any `more` fields."""

    def legal(answer: Answer) -> None:
        check(answer)
        if attempt := agreed(table, call.roller, answer):
            actions.check(attempt)

    form = Form.of(
        "roll",
        "The roll. Or say what happens, with no roll." if call.move == "act" else "The roll.",
        *_roll_fields(table, call),
        *more,
        Authored(
            "details", Details, prompt="What comes of it:", brief="leave empty what is not so"
        ),
        seat=GM,
        brief=brief,
        secrets=secrets,
        improvise=True,
        context=call,
        own_words=_story_answer if call.move == "act" else None,
        check=legal,
        preview=lambda answer: foresee(agreed(table, call.roller, answer)),
    )
    return table.ask(form)


def _story_answer(words: str) -> Answer:
    return {"trait": NO_ROLL, "line": Step("story"), "details": Details(words, by_person=True)}


def amend(table: Table, call: RollRequest, attempt: Attempt) -> Attempt | None:
    """Have the player set the roll up, starting from the GM's."""
    drafted = terms(attempt)
    details = structs.replace(attempt.details, foreseen=drafted, result=attempt.result)

    def amended(answer: Answer) -> Attempt | None:
        if attempt := agreed(table, call.roller, answer | {"details": details}):
            actions.check(attempt)
        return attempt

    form = Form.of(
        "roll",
        "The roll.",
        *_roll_fields(table, call),
        seat=call.roller.seat,
        check=amended,
        preview=lambda answer: foresee(agreed(table, call.roller, answer | {"details": details})),
    )
    return amended(table.ask(form.drafted(structs.asdict(drafted))))


def agreed(world: World, roller: Actor, answer: Mapping[str, Any]) -> Attempt | None:
    """The roll that an answer calls for, if it calls for one."""
    if answer["trait"] == NO_ROLL:
        return None
    details = answer["details"]
    if details.foreseen and details.foreseen.trait == NO_ROLL and not details.by_person:
        details = Details()  # the tables' words were for a line with no roll
    attempt = Attempt(world, roller, answer["trait"], step=answer["step"], details=details)
    if answer["aim"] == NEW:
        attempt.target = new_tag(world, answer["new"] or "Advantage")
    elif answer["aim"] != NO_TAG:
        attempt.target, attempt.lower = aims(world)[answer["aim"]]
    seen = details.foreseen
    if not seen or (answer["tags"], answer["against"]) != (seen.tags, seen.against):
        attempt.relevant, attempt.against = answer["tags"], answer["against"]
    if seen and (answer["trait"], answer["aim"]) == (seen.trait, seen.aim):
        attempt.result = details.result
    return attempt


def terms(attempt: Attempt) -> Terms:
    """The form's answer that would call for this roll: the inverse of `agreed`."""
    target, found = attempt.target, aims(attempt.world).items()
    aim = next((label for label, aim in found if aim == (target, attempt.lower)), NEW)
    return Terms(
        trait=attempt.trait,
        aim=aim if target else NO_TAG,
        new=target.name if target and aim == NEW else "",
        tags=[tag.id for tag in attempt.relevant_tags()],
        against=[tag.id for tag in attempt.candidate_tags() if attempt.hinders(tag)],
        step=attempt.step,
    )


def new_tag(world: World, name: str) -> Tag:
    return tags.advantage(world, tags.SCENE, name)


def _roll_fields(world: World, call: RollRequest) -> list[Decision[Any]]:
    in_play = {tag.id: str(tag) for tag in Attempt(world, call.roller, NONE).candidate_tags()}
    return [
        Choice(
            "trait",
            "Which Trait?",
            DRAFT,
            _trait_options(world, call),
            brief="the most relevant to what they do",
            rule=citations.ROLL.under(world),
        ),
        Choice(
            "aim",
            "To do what?",
            DRAFT,
            {label: label for label in (*aims(world), NO_TAG, NEW)},
            brief=f"“{NO_TAG}” unless they work on a Tag in play, or prepare an advantage",
            rule=citations.TAGS,
        ),
        Text("new", "A new Tag is called", DRAFT, NAME, optional=True, brief="a new Tag's name"),
        Picks("tags", "Which Tags are relevant?", DRAFT, in_play, brief="those that bear on it"),
        Picks("against", "Which would hinder?", DRAFT, in_play, brief="which of those hinder it"),
        Number(
            "step",
            "Steps for circumstance:",
            DRAFT,
            -2,
            2,
            brief="nearly always 0; 1 if they use hard evidence or a plan, and -1 if it is rash",
            rule=citations.STEPS,
        ),
    ]


def _trait_options(world: World, call: RollRequest) -> dict[str, str]:
    own, spells = traits(world, call.roller), canny.spells(call.roller)
    match call.move:
        case "cast":
            return spells
        case "stretch" | "indulge":
            return {key: label for key, label in own.items() if key in MONSTROUS}
        case "ally":
            return {key: own[key] for key in call.roller.dice}
    return own | spells | {NO_ROLL: "No roll"}


def foresee(attempt: Attempt | None) -> str:
    if attempt and canny.is_spell(attempt):
        return canny.foresee(attempt)
    return rolls.foresee(attempt) if attempt else NO_ROLL
