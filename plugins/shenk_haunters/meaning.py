"""Prose that stands for another move: following a lead, resting, or leaving it to a friend."""

import re

from shenk import GM, Choice, Person, Step, Table, World, fold, keywords, named_in
from shenk_haunters import acting, cases, ideas, party, reading, trail
from shenk_haunters.state import Scene, actor, current_case

STAY = "stay"
SURE = 2
"""The words in common after which the player is not asked."""

_CUES = {
    "craft": r"\b(craft|make an?|forge|carve|build|fashion|brew)\b",
    "downtime": r"\b(rest|sleep|home|bed)\b",
    "shenk": r"\b(rest|sleep|home|bed|wait|ready|next case|move on)\b",
    trail.SHOWDOWN: r"\b(confront|face|showdown|attack|(end|finish) (it|this))\b",
}
_GOING = r"\b(go|head|follow|visit|track|trace|find|investigate|move on|set (off|out))\b"


def act(table: Table, text: str) -> None:
    read = party.for_a_friend if table.one(Scene).open else _between_scenes
    if step := read(table, text):
        table.then(step.move, step.text)
    else:
        acting.act(table, text)


def _between_scenes(table: Table, text: str) -> Step | None:
    """The idea on offer that the words amount to. If that is in doubt, the player says."""
    haunter = actor(table)
    if reading.is_question(text) or reading.target(table, haunter, text)[0]:
        return None
    steps = {words: step for words, step in ideas.turn(table).ideas.items() if step.move != "act"}
    scores = {words: _likeness(table, text, words, step) for words, step in steps.items()}
    best, *rest = sorted(scores, key=lambda words: -scores[words])
    sure = scores[best] >= SURE and all(scores[words] < scores[best] for words in rest)
    going = reading.is_leaving(text) or re.search(_GOING, fold(text))
    if not scores[best]:
        best = next((words for words, step in steps.items() if step.move == "shenk"), best)
    options = {words: words for words in steps} | {STAY: "None of these"}
    brief = f"Which of the ways on does this amount to, if any?\nThe player: {text}"
    draft = best if scores[best] or going else STAY
    prompt = "GM, which of the ways on is that?"
    read = table.ask(Choice("reading", prompt, draft, options, seat=GM, brief=brief))
    if read != STAY and not (sure and read == best):
        read = table.ask(Choice("meaning", "Which do you mean?", read, options, seat=haunter.id))
    return steps.get(read)


def _likeness(world: World, text: str, words: str, step: Step) -> int:
    """People count by their names and their trades alike."""
    people, case, said = named_in(world, text, Person), current_case(world), fold(text)
    stems = keywords(" ".join([text, *(person.role for person in people)]))
    about = words
    if step.move == "arc" and not step.text:
        about = " ".join(actor(world).arc.triggers)
    cue = _CUES.get(step.text if step.move == "shenk" and case else step.move, "")
    if step.move == "shenk" and case and step.text in cases.QUESTIONS:
        cue = rf"^{step.text}\W*$" + r"|\bweakness\b" * (step.text == "weakness")
    return len(stems & keywords(about)) + SURE * bool(cue and re.search(cue, said))
