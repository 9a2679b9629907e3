"""Agreeing a roll: which Trait, on which Tag, and what steps it."""

from dataclasses import replace
from typing import Any

from shenk import GM, Choice, Form, Number, Picks, Table, Text, World
from shenk_haunters import actions, rolling, rules, tags
from shenk_haunters.attempts import Attempt, aims, traits
from shenk_haunters.state import NAME, Tag

NO_ROLL, NEW = "no roll", "Create a Tag"


def judge(
    table: Table, draft: Attempt, *, seat: str = GM, brief: str = "", settled: bool = False
) -> Attempt | None:
    """Put a draft to a seat, as one answer. With `settled` it is rolled, and by this Trait."""
    choices = {draft.trait: draft.label} if settled else traits(table, draft.actor)
    choices |= {} if settled else {NO_ROLL: "No roll"}
    targets = aims(table)
    aim = next((label for label, aim in targets.items() if aim == (draft.target, draft.lower)), NEW)
    name = draft.target.name if draft.target and aim == NEW else "Advantage"
    usual = [tag.id for tag in draft.bearing()]
    fields = (
        Choice(
            "trait",
            "Which Trait?",
            draft.trait if draft.target else NO_ROLL,
            choices,
            brief=f"the most relevant; none if no Trait is; {NO_ROLL} if nothing is at stake",
            rule=rules.ROLL,
        ),
        Choice(
            "aim",
            "To do what?",
            aim,
            {label: label for label in (*targets, NEW)},
            brief=f"what the roll is for; {NEW} only to prepare an advantage",
            rule=rules.TAGS,
        ),
        Text("new", "A new Tag is called", name, NAME, brief="that advantage, in two words"),
        Picks("tags", "Which Tags are relevant?", usual, {t.id: str(t) for t in draft.in_reach()}),
        Number("step", "Steps for circumstance:", draft.step, -2, 2, rule=rules.STEPS),
    )

    def amended(agreed: dict[str, Any]) -> Attempt | None:
        if agreed["trait"] == NO_ROLL:
            return None
        target, lower = targets.get(agreed["aim"]) or (new_tag(table, agreed["new"]), False)
        same = (agreed["trait"], target) == (draft.trait, draft.target)
        attempt = replace(draft, trait=agreed["trait"], target=target, lower=lower)
        attempt.step, attempt.result = agreed["step"], draft.result if same else ""
        attempt.relevant = None if agreed["tags"] == usual else agreed["tags"]
        actions.check(attempt)
        return attempt

    def foresee(agreed: dict[str, Any]) -> str:
        return rolling.foresee(attempt) if (attempt := amended(agreed)) else NO_ROLL

    form = Form.of("roll", "The roll.", *fields, seat=seat, brief=brief)
    return amended(table.ask(replace(form, check=amended, preview=foresee)))


def new_tag(world: World, name: str) -> Tag:
    return tags.advantage(world, tags.SCENE, name)
