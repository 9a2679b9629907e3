"""How the tables answer in a story that they know nothing of.

They say who answers and which way it turns, and ask the player one pointed question. The answer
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
SAYS_YES = 0.6
RECENT = 40  # facts
_TABLES = {"do": "done", "unsure": "done", "risk": "done", "go": "arrive"}
_ABOUT_THE_GAME = (
    r"(?i)^\W*(ooc|gm|how|what|whats|who|when|why|can you|remind me|is there|does)\b"
    r"|\b(explain|out of char|i don'?t (get|understand))|\?$"
)
_ANY_GAME = r"(the|a) rules?|dice|roll(s|ing)?|this game|system|mechanic\w*|ooc|my character"
_GONE = (
    r"{0}[^.A-Z]{{0,40}}\b(died|dead|drowned|killed|murdered|shot|hanged|executed|buried|taken"
    r"|missing|disappeared|vanished)\b(?! ([A-Z]|my))|{0}['’]s (death|grave|murder|body|funeral)"
    r"|\b(killed|murdered|drowned|buried|late|dead) (my )?(\w+,? )?{0}\b(?!')"
)
_BACK = (
    r"{0},? (is |was )?(still )?(alive|lives|lived|survive[sd]|never died|back|safe|came home)\b"
)
_FIXED = {"answer": "evade", "look": "nothing"}


class Question(Struct):
    """For the player, whose answer is recorded as `label: answer`. With no `prompt` there is none.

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
    """Ask it, and record the answer unless it is left open."""
    if question.fact:
        _record(table, question.fact)
    if not question.prompt:
        return
    table.teach(DETAILS)
    asked = Text(DETAIL, question.prompt, "", LONGEST, seat=seat)
    answer = table.ask(asked.or_else("skip", skip="leave it open for now"))
    if isinstance(answer, Verb):
        return
    if _plays_on(answer):
        table.then(ACT, answer)
        return
    table.say("player", text := f"{question.label or question.prompt.rstrip('?')}: {answer}")
    if isinstance(person := called(table, question.role_of), Person):
        person.role = re.sub(r"(?i)\bmy\b", "your", answer).rstrip(".")
    if question.label:
        _record(table, text)


def _plays_on(answer: str) -> bool:
    """Whether they have passed over the question, and said what they do next."""
    is_now = re.match(
        r"(?i)i (?!\w+ed\b|went|left|told|said|took|saw|found|find|see|stole)", answer
    )
    is_a_move = is_now and hear(answer).kind in ("go", "ask", "look", "risk")
    return bool(is_a_move) or answer.endswith("?")


def _record(table: Table, text: str) -> None:
    text = capital(text) + ("." if text[-1].isalnum() else "")
    subject = next((one.id for one in mentioned(text, table.all(Person))), "")
    Timeline(table).add(Fact(subject=subject, text=text, aspect=NOTED))
    table.say("noted", rows=[["+", text]])


def reply_to(
    table: Table, heard: Heard, people: Sequence[Named], *, truth_is_fixed: bool = False
) -> Reply:
    """For a line that needs no roll. Where the `truth_is_fixed`, the player is not asked for it."""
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
    name = _TABLES.get(heard.kind, heard.kind)
    if heard.kind == "question":
        name = "wonder"
    elif heard.is_talk and not heard.who:
        name = "wonder" if heard.kind == "ask" else "done"
    elif heard.kind == "ask":
        closed = "yes" if table.random.random() < SAYS_YES else "no"
        name = closed if heard.is_yes_or_no and not truth_is_fixed else "answer"
    text, question = story_row(table, _FIXED.get(name, name) if truth_is_fixed else name, heard.who)
    if name in ("yes", "no", "wonder"):  # or the record would have an answer to nothing
        asked = re.sub('["“”]', "", heard.clause[:200]).rstrip(".")
        question.fact = "" if name == "wonder" else f"“{asked}”: {heard.who} said {name}"
        question.label = asked.rstrip("?") if name == "wonder" else question.label
    elif name == "fact":
        question.fact = heard.clause[:LONGEST]
    return Reply(text, question)


def story_row(table: Table, name: str, who: str = "") -> Reply:
    """A row of `story/NAME`, with somebody else of the player's people in it if there is one."""
    here = Stage.of(table).present
    others = [one.short for one in at_hand(table) if one.id not in here and one.short != who]
    slots = {"who": who} | ({"absent": table.random.choice(others)} if others else {})
    row = table.draw(f"story/{name}", slots)
    return Reply(row["text"], Question(row.get("question", ""), row.get("fact", "")))


def at_hand(world: World) -> list[Person]:
    """The latest of the cast who can turn up. One word that was once typed may be no person."""
    people = (one for one in world.last(Person, RECENT) if one.role != UNKNOWN or " " in one.name)
    return [one for one in people if not (one.secret or _is_gone(world, one))]


def _is_gone(world: World, person: Named) -> bool:
    """By the rules, or by the last of the player's own sentences that says so either way."""
    if is_dead(world, person.id):
        return True
    name = re.escape(person.short)
    for fact in reversed(known(world, world.last(Fact, 5 * RECENT))):
        if person.short in fact.text and re.search(_BACK.format(name), fact.text):
            return False
        if person.short in fact.text and re.search(_GONE.format(name), fact.text):
            return True
    return False


def arrival(table: Table, heard: Heard, people: Sequence[Named]) -> tuple[str, Reply]:
    """Who is there when the player goes somewhere, and how it opens. What they say is answered."""
    person = next(iter(mentioned(heard.visits, people)), None)
    who = "" if person and is_dead(table, person.id) else heard.visits
    if who and heard.then:
        text, question = reply_to(table, Heard(heard.then, who), people)
        return who, Reply(text, question)
    return who, opening_row(table, "visit" if who else "arrive", who)


def opening_row(table: Table, name: str, who: str = "") -> Reply:
    """A scene's first words: something that the player has said before, and then the row.

    If nothing is known of whoever is there, that is what the player is asked.
    """
    text, question = story_row(table, name, who)
    if isinstance(person := called(table, who), Person) and person.role in ("", UNKNOWN):
        question = Question(f"Who is {who}?", f"Who {who} is", who)
    return Reply(f"{recalled(table, who)}\n\n{text}".strip(), question)


def recalled(table: Table, about: str = "") -> str:
    """One of the player's own facts, on this subject if there is one, or else nothing."""
    theirs = [fact for fact in known(table, table.last(Fact, RECENT)) if fact.aspect == NOTED][:-1]
    scene = table.one(Spotlight).scene
    near = [fact for fact in theirs if about and about in fact.text and scene % 2]
    if not theirs or (not near and table.random.random() < 0.4):
        return ""
    fact, is_stale = table.random.choice(near or theirs), len(theirs) < 3 and scene % 3
    return "" if is_stale else f"Earlier: {fact.text} {story_row(table, 'recall').text}"


def rule_asked_about(line: str, rules: Sequence[Rule], terms: str) -> Rule | None:
    """The rule that a question is about, if it uses one of the game's `terms`, a pattern."""
    words = rf"(?i)\b({terms}|{_ANY_GAME})\b"
    if not (re.search(_ABOUT_THE_GAME, line) and re.search(words, line)) or line[:1] in '"“':
        return None
    asked = keywords(line)

    def likeness(rule: Rule) -> int:
        is_named = fold(rule.name).removeprefix("the ").rstrip("s") in fold(line)
        return 3 * (is_named + len(asked & keywords(rule.name))) + len(asked & keywords(rule.text))

    return max(filter(likeness, rules), key=likeness, default=next(iter(rules), None))
