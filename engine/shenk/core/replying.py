"""How the table GM replies in a player's own story, for which it has no prepared content.

It decides who answers and how things turn out, then asks the player for one detail. The answer
becomes a fact, which later scenes bring back.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from shenk.core.decisions import Verb
from shenk.core.events import Rule
from shenk.core.hearing import Heard, hear
from shenk.core.moves import ACT
from shenk.core.naming import DETAIL, UNKNOWN
from shenk.core.notes import LONGEST, NOTED, bearing_on, known
from shenk.core.prose import Text
from shenk.core.scenes import Spotlight
from shenk.core.stage import Stage, called, is_dead
from shenk.core.state import World
from shenk.core.story import Fact, Named, Person, mentioned
from shenk.core.table import Table
from shenk.core.text import capital, fold, keywords
from shenk.core.timeline import Timeline

DETAILS = Rule(
    "Your story",
    "solo procedure",
    "With no model, the tables say who and which way, and ask you for the particulars. What you "
    "answer is true, and comes back.",
)
CHANCE_OF_YES = 0.6
RECENT = 40  # facts
_TABLE_FOR_KIND = {"do": "done", "unsure": "done", "risk": "done", "go": "arrive"}
_RULES_QUESTION = (
    r"(?i)^\W*(ooc|gm|how|what|whats|who|when|why|can you|remind me|is there|does)\b"
    r"|\b(explain|out of char|i don'?t (get|understand))|\?$"
)
_GAME_TERMS = r"(the|a) rules?|dice|roll(s|ing)?|this game|system|mechanic\w*|ooc|my character"
_DEAD_OR_MISSING = (
    r"{0}[^.A-Z]{{0,40}}\b(died|dead|drowned|killed|murdered|shot|hanged|executed|buried|taken"
    r"|missing|disappeared|vanished)\b(?! ([A-Z]|my))|{0}['’]s (death|grave|murder|body|funeral)"
    r"|\b(killed|murdered|drowned|buried|late|dead) (my )?(\w+,? )?{0}\b(?!')"
)
_ALIVE = (
    r"{0},? (is |was )?(still )?(alive|lives|lived|survive[sd]|never died|back|safe|came home)\b"
)
_NO_REVEAL = {"answer": "evade", "look": "nothing"}


class Question(Struct):
    """A detail to ask the player for, recorded as `label: answer`. No `prompt` asks nothing.

    If `role_of` names somebody, the answer is who they are. `fact` is recorded in any case.
    """

    prompt: str = ""
    label: str = ""
    role_of: str = ""
    fact: str = ""


class Reply(NamedTuple):
    text: str
    question: Question


def ask_back(table: Table, question: Question, seat: str) -> None:
    """Ask the player a `Question`, and record the answer as a fact unless they skip it."""
    if question.fact:
        _record_fact(table, question.fact)
    if not question.prompt:
        return
    table.teach(DETAILS)
    asked = Text(DETAIL, question.prompt, "", LONGEST, seat=seat)
    answer = table.ask(asked.or_else("skip", skip="leave it open for now"))
    if isinstance(answer, Verb):
        return
    if _is_next_action(answer):
        table.then(ACT, answer)
        return
    table.say("player", text := f"{question.label or question.prompt.rstrip('?')}: {answer}")
    if isinstance(person := called(table, question.role_of), Person):
        person.role = re.sub(r"(?i)\bmy\b", "your", answer).rstrip(".")
    if question.label:
        _record_fact(table, text)


def _is_next_action(answer: str) -> bool:
    """Whether the player has ignored the question and said what they do next."""
    is_present_tense = re.match(
        r"(?i)i (?!\w+ed\b|went|left|told|said|took|saw|found|find|see|stole)", answer
    )
    is_a_move = is_present_tense and hear(answer).kind in ("go", "ask", "look", "risk")
    return bool(is_a_move) or answer.endswith("?")


def _record_fact(table: Table, text: str) -> None:
    text = capital(text) + ("." if text[-1].isalnum() else "")
    subject = next((one.id for one in mentioned(text, table.all(Person))), "")
    Timeline(table).add(Fact(subject=subject, text=text, aspect=NOTED))
    table.say("noted", rows=[["+", text]])


def reply_to(
    table: Table, heard: Heard, people: Sequence[Named], *, truth_is_fixed: bool = False
) -> Reply:
    """Reply to a line that needs no roll. If `truth_is_fixed`, the player invents no answer."""
    person = next(iter(mentioned(heard.who, people)), None)
    if person and heard.is_talk and is_dead(table, person.id):
        return Reply(f"{capital(person.short)} is dead, and no answer comes.", Question())
    if heard.kind == "question" and (fact := bearing_on(table, heard.clause)):
        return Reply(f"This much is known. {fact.text}", Question())
    if heard.kind == "question" and heard.is_yes_or_no and not truth_is_fixed:
        answer = table.random.choice(["Yes", "No"])
        return Reply(f"{answer}.", Question(fact=f"{heard.clause} {answer}."[-LONGEST:]))
    if heard.kind == "question" and truth_is_fixed:
        return Reply("That is not known yet, and is yours to find out.", Question())
    name = _TABLE_FOR_KIND.get(heard.kind, heard.kind)
    if heard.kind == "question":
        name = "wonder"
    elif heard.is_talk and not heard.who:
        name = "wonder" if heard.kind == "ask" else "done"
    elif heard.kind == "ask":
        closed = "yes" if table.random.random() < CHANCE_OF_YES else "no"
        name = closed if heard.is_yes_or_no and not truth_is_fixed else "answer"
    source = _NO_REVEAL.get(name, name) if truth_is_fixed else name
    text, question = story_row(table, source, heard.who)
    if name in ("yes", "no", "wonder"):  # record what was asked along with its answer
        asked = re.sub('["“”]', "", heard.clause[:200]).rstrip(".")
        question.fact = "" if name == "wonder" else f"“{asked}”: {heard.who} said {name}"
        question.label = asked.rstrip("?") if name == "wonder" else question.label
    elif name == "fact":
        question.fact = heard.clause[:LONGEST]
    return Reply(text, question)


def story_row(table: Table, name: str, who: str = "") -> Reply:
    """Draw a reply from `story/NAME`, filling `{absent}` with someone who is not in the scene."""
    here = Stage.of(table).present
    others = [one.short for one in at_hand(table) if one.id not in here and one.short != who]
    slots = {"who": who} | ({"absent": table.random.choice(others)} if others else {})
    row = table.draw(f"story/{name}", slots)
    return Reply(row["text"], Question(row.get("question", ""), row.get("fact", "")))


def at_hand(world: World) -> list[Person]:
    """List the recent cast who could turn up, leaving out lone words that may not be names."""
    people = (one for one in world.last(Person, RECENT) if one.role != UNKNOWN or " " in one.name)
    return [one for one in people if not (one.secret or _is_gone(world, one))]


def _is_gone(world: World, person: Named) -> bool:
    """Whether someone is dead by the rules, or dead or missing by the latest fact that says."""
    if is_dead(world, person.id):
        return True
    name = re.escape(person.short)
    for fact in reversed(known(world, world.last(Fact, 5 * RECENT))):
        if person.short in fact.text and re.search(_ALIVE.format(name), fact.text):
            return False
        if person.short in fact.text and re.search(_DEAD_OR_MISSING.format(name), fact.text):
            return True
    return False


def arrival(table: Table, heard: Heard, people: Sequence[Named]) -> tuple[str, Reply]:
    """Return who is there when the player goes somewhere, and the reply that opens the scene."""
    person = next(iter(mentioned(heard.visits, people)), None)
    who = "" if person and is_dead(table, person.id) else heard.visits
    if who and heard.then:
        return who, reply_to(table, Heard(heard.then, who), people)
    return who, opening_row(table, "visit" if who else "arrive", who)


def opening_row(table: Table, name: str, who: str = "") -> Reply:
    """Open a scene with a reminder of an earlier fact, if any, and a row of `story/NAME`.

    If nothing is known of the person there, the player is asked who they are.
    """
    text, question = story_row(table, name, who)
    if isinstance(person := called(table, who), Person) and person.role in ("", UNKNOWN):
        question = Question(f"Who is {who}?", f"Who {who} is", who)
    return Reply(f"{recalled(table, who)}\n\n{text}".strip(), question)


def recalled(table: Table, about: str = "") -> str:
    """Return a reminder of a fact that the player gave, favouring those `about` this, or ""."""
    theirs = [fact for fact in known(table, table.last(Fact, RECENT)) if fact.aspect == NOTED][:-1]
    scene = table.one(Spotlight).scene
    near = [fact for fact in theirs if about and about in fact.text and scene % 2]
    if not theirs or (not near and table.random.random() < 0.4):
        return ""
    fact, is_stale = table.random.choice(near or theirs), len(theirs) < 3 and scene % 3
    return "" if is_stale else f"Earlier: {fact.text} {story_row(table, 'recall').text}"


def rule_asked_about(line: str, rules: Sequence[Rule], terms: str) -> Rule | None:
    """Find the rule that a line asks about, if any. `terms` is a regex of the game's words."""
    words = rf"(?i)\b({terms}|{_GAME_TERMS})\b"
    if not (re.search(_RULES_QUESTION, line) and re.search(words, line)) or line[:1] in '"“':
        return None
    asked = keywords(line)

    def likeness(rule: Rule) -> int:
        is_named = fold(rule.name).removeprefix("the ").rstrip("s") in fold(line)
        return 3 * (is_named + len(asked & keywords(rule.name))) + len(asked & keywords(rule.text))

    return max(filter(likeness, rules), key=likeness, default=next(iter(rules), None))
