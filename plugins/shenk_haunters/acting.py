"""What a Haunter says they do, and the GM's answer: a roll, or a few words."""

import re
from dataclasses import replace

from shenk import Choice, Illegal, Table, World
from shenk_haunters import actions, canny, reading, rolling, rules, urge
from shenk_haunters.attempts import NONE, Attempt, aims, traits
from shenk_haunters.drafts import line, speak
from shenk_haunters.judging import judge, new_tag
from shenk_haunters.state import NAME, Haunter, Options, Scene, Script, actor

TEMPTED = 2


def check(world: World, text: str) -> None:
    haunter = actor(world)
    reading.check(world, haunter, text)
    if reading.is_leaving(text):
        urge.check_composed(world)
    elif canny.is_spell(world, haunter, text):
        canny.check(world, text)
    else:
        actions.check(reading.read(world, haunter, text))


def foresee(world: World, text: str) -> str:
    haunter = actor(world)
    if reading.is_leaving(text):
        return "leaves the scene" if world.one(Scene).open else ""
    if canny.is_spell(world, haunter, text):
        return canny.foresee(world, text)
    attempt = reading.read(world, haunter, text)
    if not attempt.target:
        return "no roll" if world.one(Scene).open else ""
    aim = "" if attempt.target.role == "progress" else f"{attempt.target.name}: "
    return aim + rolling.foresee(attempt)


def act(table: Table, text: str) -> None:
    haunter = actor(table)
    if canny.is_spell(table, haunter, text):
        canny.cast(table, text)
        return
    speak(table, haunter, text)
    if reading.is_leaving(text) and table.one(Scene).open:
        table.then("shenk")
        return
    offered, scene = table.one(Script).way("act", text), table.one(Scene)
    scene.spent += [f"way/{text}"] * bool(offered)
    draft = reading.read(table, haunter, text)
    brief = f"Which Trait is rolled for this, if any?\nThe player: {text}"
    if scene.open or draft.target:
        attempt = judge(table, draft, brief="" if offered else brief)
        if attempt and not offered:
            attempt = _second_opinion(table, draft, attempt)
        if attempt:
            actions.perform(table, attempt)
            return
    _reply(table, haunter, text)


def _second_opinion(table: Table, foreseen: Attempt, attempt: Attempt) -> Attempt | None:
    """A GM can misread prose, and in solo play the player judges what is relevant."""
    if not table.one(Options).solo:
        return attempt
    if (attempt.trait, attempt.target) != (foreseen.trait, foreseen.target):
        return _called_for(table, foreseen, attempt)
    if attempt.trait != NONE or attempt.lower:
        return attempt
    question = Choice(
        "relevant",
        "No Trait of yours seems to apply. Does one?",
        NONE,
        traits(table, attempt.actor),
        seat=attempt.actor.seat,
        preview=lambda trait: rolling.foresee(replace(attempt, trait=trait)),
    )
    return replace(attempt, trait=table.ask(question))


def _called_for(table: Table, foreseen: Attempt, attempt: Attempt) -> Attempt | None:
    """The GM wants another roll than the one whose odds the player saw."""
    assert attempt.target
    rolls: dict[str, Attempt | None] = {"roll": attempt, "shown": foreseen, "no": None}
    answers = {"roll": "Roll it"}
    if foreseen.target:
        answers["shown"] = f"Instead, {foreseen.target.name}: {rolling.foresee(foreseen)}"
    answers |= {"amend": "Set it up myself", "no": "No roll after all"}
    prompt = f"The GM calls for a roll. {attempt.target.name}: {rolling.foresee(attempt)}"
    draft = "no" if attempt.trait == NONE and not foreseen.target else "roll"
    answer = table.ask(Choice("called", prompt, draft, answers, seat=attempt.actor.seat))
    return rolls[answer] if answer in rolls else judge(table, attempt, seat=attempt.actor.seat)


def set_up(world: World, text: str) -> Attempt:
    """The draft of a roll that the player has called for."""
    if re.match(r"(?i)\d*\s*d\s*(\d|%|f\b)", text):
        raise Illegal("Those are dice, and not an act.")  # so the engine rolls them
    haunter, targets = actor(world), aims(world).values()
    reading.check(world, haunter, text)
    actions.check_standing(world)
    if canny.is_spell(world, haunter, text):
        canny.check(world, text)
        return canny.attempt(world, text, "minor")
    draft = replace(reading.read(world, haunter, text), deliberate=True)
    if not targets:
        raise rules.TAGS.forbids("There is no Tag here to roll for.")
    if not draft.target:
        draft.target, draft.lower = next(iter(targets))
    actions.check(draft)
    return draft


def roll(table: Table, text: str) -> None:
    """The player sets the roll up, and is asked about every choice in it."""
    if canny.is_spell(table, haunter := actor(table), text):
        canny.cast(table, text, deliberate=True)
        return
    speak(table, haunter, text)
    if attempt := judge(table, set_up(table, text), seat=haunter.id):
        actions.perform(table, attempt)


def check_tag(world: World, text: str) -> None:
    if not world.one(Scene).open:
        raise rules.TAGS.forbids("A Scene Tag would end with this scene, which is over.")
    if not 0 < len(text) <= NAME:
        raise Illegal(f"Name the Tag, in up to {NAME} characters: /tag High Ground")
    if text.lower() == "urge":
        raise rules.URGE.forbids("No roll can move it.")
    actions.check(tagging(world, text))


def tagging(world: World, text: str) -> Attempt:
    """A roll to create a Tag. For one in play, to add to it if it helps, or else to cut it down."""
    named = (aim for aim in aims(world).values() if aim[0].name.lower() == text.lower())
    attempt = reading.read(world, actor(world), "")
    attempt.target, attempt.lower = next(named, (new_tag(world, " ".join(text.split())), False))
    return attempt


def tag(table: Table, text: str) -> None:
    if attempt := judge(table, tagging(table, text)):
        actions.perform(table, attempt)


def indulging(world: World, text: str = "") -> Attempt:
    if not (way := world.one(Script).way("indulge")):
        raise rules.TEMPTATION.forbids("It is not on offer now, with a Trait that applies.")
    return replace(reading.at_obstacle(world, actor(world), way), step=1, urge=TEMPTED)


def indulge(table: Table, text: str) -> None:
    haunter = actor(table)
    if table.one(Script).way("indulge", text) or urge.agree(table, haunter, TEMPTED):
        table.one(Scene).once("indulge", haunter.id)
        speak(table, haunter, text)
        table.teach(rules.TEMPTATION)
        actions.perform(table, indulging(table))


def _reply(table: Table, haunter: Haunter, text: str) -> None:
    scene, lull = table.one(Scene), reading.lull(text)
    look = table.one(Script).card.get("look")
    if lull == "may I":
        draft = "You can try."
    elif lull == "yes or no":
        draft = line(table, f"reply/{table.random.choice(['yes', 'no'])}", haunter)
    elif look and (lull or scene.open) and scene.once("look"):
        draft = look
    else:
        when = "look" if scene.open else "downtime" if scene.kind == "downtime" else "after"
        draft = line(table, f"reply/{when}", haunter)
    table.narrate("reply", draft, "Nothing is won or lost by it.", improvise=True)
    if not scene.open and scene.once("nudge"):
        table.say("aside", "Stay as long as you like. To move on, give one of the numbers.")
