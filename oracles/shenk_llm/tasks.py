"""Building the prompt for a decision, with each template value clipped to its share."""

from typing import Any

from shenk import Decision, Secret, Turn
from shenk_llm import lore, schemas
from shenk_llm.knowledge import Knowledge
from shenk_llm.memory import Memory
from shenk_llm.prompting import Prompt, clip

INSTRUCTION_TOKENS = 2000  # reserved for the system prompt and the answer's outline
QUESTION_MARKS = "?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}"


def prompt(
    known: Knowledge, template: str, decision: Decision[Any], memory: Memory, **values: Any
) -> Prompt:
    budget = memory.budget
    room = max(budget / 8, min(budget / 2.5, budget - INSTRUCTION_TOKENS))
    brief, said = clip(known.cleared(decision.brief), room), clip(known.said, budget / 12)
    values["offered"] = [clip(row, budget / 40) for row in decision.offered[:5]]
    if template == "ask":
        values["rules"] = _rules(known, memory)
    cue = f"{brief} {values.get('draft', '')}"
    return memory.prompt(known, template, cue, decision=decision, brief=brief, said=said, **values)


def authoring(
    known: Knowledge, decision: Decision[Any], memory: Memory, fault: str = "", **values: Any
) -> Prompt:
    """The author's prompt, the only one with secrets. `fault` is why its last reply failed."""
    moves: list[str] = []
    for step in (one for one in schemas.fields_of(decision) if isinstance(one, Turn)):
        moves, known.said = list(step.moves), step.context or ""  # it is not in the story yet
    is_question = moves and any(mark in known.said for mark in QUESTION_MARKS)
    notes = "\n".join(known.allowed(one.text) for one in reversed(known.world.all(Secret)))
    truth = "\n".join(filter(None, map(known.allowed, decision.secrets)))
    return prompt(
        known,
        "author",
        decision,
        memory,
        outline=schemas.outline(decision),
        promised=known.promised,
        secrets=[
            *lore.secrets(known, decision.brief, memory.budget / 12),
            *clip(notes, memory.budget / 12).splitlines(),
        ],
        truth=clip(truth, memory.most / 4).splitlines(),
        moves=moves,
        rules=_rules(known, memory) if is_question else [],
        fault=clip(known.cleared(fault), 120),
        **values,
    )


def advising(known: Knowledge, lines: Decision[Any], memory: Memory) -> Prompt:
    return prompt(known, "oracle", lines, memory, draft=" ".join(lines.suggestion))


def _rules(known: Knowledge, memory: Memory) -> list[str]:
    lines = "\n".join(f"{rule.name}: {rule.under(known.world).text}" for rule in known.game.rules)
    return clip(lines, memory.budget / 4).splitlines()
