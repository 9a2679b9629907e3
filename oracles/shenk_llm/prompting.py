"""Building a prompt. What changes least comes first, so that a server can reuse its work."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import PackageLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from shenk import Briefing, Decision, Event, Fact, facts, fold
from shenk_llm import replies

STORY_KINDS = ("scene", "narration", "player", "stakes")
STORY_CHARACTERS = 6_000
PASSAGE_CHARACTERS = 1_500
MOST_FACTS = 8


@cache
def _templates() -> SandboxedEnvironment:
    return SandboxedEnvironment(
        loader=PackageLoader("shenk_prompts", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def system(briefing: Briefing) -> str:
    return _templates().get_template("system.j2").render(game=briefing.game)


def prompt(decision: Decision[Any], briefing: Briefing) -> str:
    template = _templates().get_template("prose.j2" if is_prose(decision) else "choice.j2")
    fields = replies.fields_of(decision)
    return template.render(
        sheet="\n".join(map(str, briefing.game.sheet(briefing.world))),
        story=_recent(briefing.story),
        facts=_relevant(facts(briefing.world), f"{decision.brief} {decision.suggestion}"),
        decision=decision,
        fields=fields,
        draft=json.dumps({field.key: field.suggestion for field in fields}, ensure_ascii=False),
        schema=replies.schema(fields)["properties"],
    )


def is_prose(decision: Decision[Any]) -> bool:
    return decision.kind == "text"


def _recent(story: Sequence[Event]) -> list[str]:
    passages = [event.text[:PASSAGE_CHARACTERS] for event in story if event.kind in STORY_KINDS]
    while sum(map(len, passages)) > STORY_CHARACTERS:
        del passages[0]
    return passages


def _relevant(true: list[Fact], task: str) -> list[str]:
    """The newest facts about whatever the task names."""
    words = f" {fold(task)} "
    about = [
        fact.text
        for fact in true
        if not fact.secret and any(len(w) > 3 and f" {w}" in words for w in fact.subject.split("-"))
    ]
    return about[-MOST_FACTS:]
