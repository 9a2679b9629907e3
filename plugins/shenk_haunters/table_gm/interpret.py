"""The table GM's answer to a line or a command: another move, a roll, or a few words."""

import re
from typing import Any

from msgspec import structs

from shenk import Decision, Illegal, Person, Step, Table, World, fold, keywords, named_in
from shenk_haunters.rules import complications, judging, tags
from shenk_haunters.rules.answers import Details, Terms, TrueAnswer
from shenk_haunters.rules.attempts import NONE, Attempt
from shenk_haunters.rules.judging import Answer, RollRequest
from shenk_haunters.solo import cases
from shenk_haunters.solo.lines import STORY
from shenk_haunters.state import Options, Scene, Script, Tag, actor, current_case
from shenk_haunters.table_gm import commands, magic, parse, replies

SURE_MATCH = 2
"""How many keywords a line must share with an idea to be taken as that idea unasked."""

_MOVE_PATTERNS = {
    "craft": r"\b(craft|make an?|forge|carve|build|fashion|brew)\b",
    "downtime": r"\b(rest|sleep|home|bed)\b",
    "shenk": r"\b(rest|sleep|home|bed|wait|ready|next case|move on)\b",
    cases.SHOWDOWN: r"\b(confront|face|showdown|attack|(end|finish) (it|this))\b",
}
_TRUTH_PATTERNS = {
    "weakness": r"weak|vulnerab|\bhow (do|can|could|might) (i|we)\b|afraid|\bfears?\b",
    "next": r"\bnext\b|\bplan|\bwhen\b|going to\b",
    "why": r"\bwhy\b|motive|\bwants?\b",
    "where": r"\bwhere\b|\blair\b|\bhid(e|ing)",
    "who": r"\bwho(m|se)?\b|culprit|guilty",
    "what": r"\bwhat\b",
}


def roll(table: Table, question: Decision[Answer]) -> dict[str, Any]:
    call: RollRequest = question.context
    details, step, attempt = Details(), STORY, None
    if call.move == "ally":
        trait = next(iter(call.roller.dice))
        attempt = Attempt(table, call.roller, trait, table.get(Tag, tags.PROGRESS))
    elif call.move != "act":
        attempt = commands.attempt(table, call.move, call.text)
    else:
        try:
            step, attempt = commands.read(table, call.text)
        except Illegal as refusal:
            details.refusal = str(refusal)
        details.blames = commands.blamed(table, call.text) if step == STORY else ""
        if step == STORY and not (attempt or details.refusal):
            step = _match_idea_or_reply(table, call.text, details)
        elif attempt and _is_in_doubt(table, attempt, call.text):
            details.otherwise = Details()
            replies.fill_in(table, heard := parse.heard(table, call.text), details.otherwise)
            details.is_talk = heard.is_talk
    details.foreseen = judging.terms(attempt) if attempt else _no_roll_terms(table, call)
    details.result = attempt.result if attempt else ""
    return structs.asdict(details.foreseen) | {
        "line": step,
        "details": details,
        "size": magic.size(attempt, call.text) if attempt else "minor",
        "concludes": [],
        "arc": [],
        "complication": complications.NO,
    }


def _is_in_doubt(world: World, attempt: Attempt, text: str) -> bool:
    is_at_obstacle = attempt.target and attempt.target.role == "progress"
    if not (is_at_obstacle and world.one(Options).solo):
        return False
    haunter = actor(world)
    return not magic.is_spell(world, haunter, text) and parse.is_in_doubt(world, haunter, text)


def _no_roll_terms(world: World, call: RollRequest) -> Terms:
    obstacle = world.find(Tag, tags.PROGRESS) if world.one(Scene).open else None
    usual = judging.terms(Attempt(world, call.roller, NONE, obstacle))
    return structs.replace(usual, trait=judging.NO_ROLL)


def _match_idea_or_reply(table: Table, text: str, details: Details) -> Step:
    """Match a line that needs no roll to an idea on offer, or put a reply in `details`."""
    heard, offered = parse.heard(table, text), table.one(Script).moves
    is_going = heard.kind == "go"
    if offered and heard.kind not in ("question", "kind"):
        scores = {words: _match_score(table, text, words, step) for words, step in offered.items()}
        best, *rest = sorted(scores, key=lambda words: -scores[words])
        if scores[best] >= SURE_MATCH and heard.is_talk:
            details.likely = best
        elif scores[best] >= SURE_MATCH and all(scores[words] < scores[best] for words in rest):
            return offered[best]
        elif is_going and (heard.place or heard.visits) and current_case(table):
            return Step("shenk", text)
        elif is_going and heard.then:
            heard = heard._replace(kind=heard.then, who=heard.visits)
        elif is_going or (scores[best] and heard.kind in ("risk", "unsure")):
            onward = next((words for words, step in offered.items() if step.move == "shenk"), best)
            details.likely = best if scores[best] else onward
    replies.fill_in(table, heard, details)
    return STORY


def _match_score(world: World, text: str, words: str, step: Step) -> int:
    """Score a line against an idea by shared keywords, counting the roles of people named."""
    people, case, said = named_in(world, text, Person), current_case(world), fold(text)
    stems = keywords(" ".join([text, *(person.role for person in people)]))
    about = words
    if step.move == "arc" and not step.text:
        about = " ".join(actor(world).arc.triggers)
    cue = _MOVE_PATTERNS.get(step.text if step.move == "shenk" and case else step.move, "")
    if step.move == "shenk" and case and step.text in cases.QUESTIONS:
        cue = r"^weakness\W*$|\bweakness\b" if step.text == "weakness" else rf"^{step.text}\W*$"
    return len(stems & keywords(about)) + (SURE_MATCH if cue and re.search(cue, said) else 0)


def true_answer(table: Table, question: Decision[TrueAnswer]) -> TrueAnswer:
    if (case := current_case(table)) and cases.unknown(table, case):
        said = fold(question.context)
        asked = (truth for truth, words in _TRUTH_PATTERNS.items() if re.search(words, said))
        return TrueAnswer(truth=next(asked, ""))
    return TrueAnswer(table.one(Script).card.get("look", "Nothing here is hidden from you."))
