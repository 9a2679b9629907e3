"""Classifying a player's line (a risk, a question, a departure and so on) by its English verbs."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from shenk.core.naming import RELATIVE, meant_by, names_in
from shenk.core.story import Named, mentioned
from shenk.core.text import fold

_QUOTED = re.compile(r"“[^”]*”?|\"[^\"]*\"?|(?<!\w)['‘](?:[^'’]|['’]\w)+['’](?!\w)")
_CLAUSE_BREAK = re.compile(
    r"(?i)(?<!\bDr)(?<!\bMr)(?<!\bMrs)[.;:!?,—–]+|\s-\s|\b(?:and|then|but|so|before|until|while)\b"
)
_LEAD_IN = re.compile(
    r"(?:(?:i'm|i am|i'll|i will|i'd like to|i want to|i wanna|i decide to|i have to|i need to|i|we"
    r"|let's|lets|let me|time to|going to|gonna|ok|okay|fine|well|now|first|instead|just|also"
    r"|next(?! s[ct])|off|still|please|yes|right|alright|\w{3,}ly|him|her|them)\b\s*)*"
)
_LEADING_TIME = r"^(the |that |in the )?(next )?(morning|day|night|evening|later|tomorrow) (?=i )"
_NEGATION = re.compile(
    r"(?:(?:do|did|will|would|can|could|am|shall)(?: not|n'?t)|won'?t|can'?t|cannot|never|not"
    r"|rather than|of|without|refuse to|decide not|almost|nearly|resist the urge)\b"
)
_UNDO = re.compile(
    r"^\W*(\w+\W+)?(undo|redo)\W*$|\b((un|re)do (that|it|this|my last|the last|please|one)|retcon"
    r"|scratch that|rewind (that|it|my|one)"
    r"|take (that|it|(that|my) (last \w+|move|turn|action|line)) back"
    r"|(take back|forget|ignore|cancel|strike|scrap|scratch|revert|delete) (that\W*$|that,"
    r"|that last|my last|what i|(the )?last (move|line|thing|one|turn|post|action)|i said|i did)"
    r"|(roll|go) back (one|a|to before my) (turn|move|step|last|previous)|rewind the last|mulligan"
    r"|ctrl.z|do-over|cancel it|not what i meant|didn't mean to (do|say|type)"
    r"|pretend i (didn't|never))"
)
_THREAT = re.compile(r"\bor (i'll|i will|i'm going|else|i swear|i \w+)\b")
_NAME_ADDRESSED = r"(?:^|[,.!?] |[\"“])([^\W\d_a-z][\w.]*(?: [A-Z]\w+)?(?=[,.?!]))"
_POSSESSIVE_NAME = r"((?:[A-Z][\w.]* )*[A-Z]\w+)['’]s (?!grave|tomb|funeral|body|ashes|memorial)"
_HARM = r"\b((kill|hurt|ruin|destroy|expose) you|regret|or else|pay for)\b"
_RISK_OR_EXIT_HINT = re.compile(
    r"\bwithout (being|getting|waking|\w+ (notic|see|know))|\b(until|before|so) (he|she|they)\b"
    r"|\bwhile (the \w+|he|she|they|\w+)( is|'s| are|'re)|\bor (the next|you|your)\b|\bdeal\?"
    r"|\b(knife|gun|pistol|revolver|scalpel|throat|poison|wound|unnoticed|secretly)\b"
    r"|\b(later that|next (morning|day|night)|that (evening|night),|i'm (gone|off|going to the|out)"
    r"|wrap (it|this) up|the scene|out (into|onto|of here)|goodbye|goodnight)\b"
)
_WISH = re.compile(r"(?i)\bI(?: want|'d like| would like|'d love| long| could)\b[^.;]*?,? but\b")
_STATEMENT = re.compile(
    r"(?!\w+ (the|his|her|my|an?|him|to|out|off)\b).* (is|was|are|were|has|had|will|\w{2,}(s|ed)"
    r"|knew|came|saw|kept)\b"
)
_CLEAR_STATEMENT = re.compile(
    r"(i'm|i am|i've|it's|there's|(\S+ ){1,5}(is|was|are|were|has|had|have|used to|kn[eo]ws?"
    r"|always|never|still|once|died|lives?d?|love[sd]?|hate[sd]?|owe[sd]?))\b"
    r"(?!.*\bi (?!was|am|had|have))"
)
_NEARBY = re.compile(
    r"(?:\w+ly |back |right )*(?:(?:over|up|across|closer|nearer) (?:to(?! the)|and)\b|closer"
    r"|towards?\b|to \w+ing\b(?! room)|forward|aside|around|on\b|with\b|him\b|her\b"
    r"|(?:over to|to|behind|by) (?:the|my|his|her|their|a) "
    r"(?:\w+ )?(?:window|door|chair|desk|table|bed|seat|counter|corner|side|fire|wall"
    r"|sink|shelf|bench|work|notes?|charts?|reading|paperwork|machine)\b)"
)
_AWAY = re.compile(
    r"\b(to|into|for|home|out|outside|off|away|upstairs|downstairs|see|find|visit|back|there"
    r"|north|south|east|west|through)\b"
)
_YES_OR_NO = (
    r"(is|are|am|was|were|do|does|did|can|could|has|have|had|will|would|may|shall|should)\b"
)
_OBJECT = re.compile(
    rf"(?:\w+ly )?(?:(?:to|with|at) )?"
    rf"(?:(my (?:\w+ )?(?:{RELATIVE}))\b(?!')|(the (?:old |young )?\w+))"
)
_PLACE = re.compile(
    r"(?i)\b(?:(home|outside|upstairs|downstairs)\b|(?:to|into|for|visit) (?!see |find |visit |ask "
    r"|look |get |talk |sleep |meet |go |check |confront )(.{3,60}?)"
    r"(?= (?:and|to|where|because|so|with|for|before|without)\b|[,.;!?]|$))"
)
_IRREGULAR_VERBS = {
    "went": "go", "left": "leave", "took": "take", "told": "tell", "said": "say", "ran": "run",
    "stole": "steal", "shot": "shoot", "threw": "throw", "drove": "drive", "gave": "give",
    "held": "hold", "sat": "sit", "spoke": "speak", "broke": "break", "crept": "creep",
    "made": "make", "thought": "think", "stood": "stand", "rode": "ride", "fled": "flee",
    "caught": "catch", "snuck": "sneak", "fought": "fight", "swung": "swing", "got": "get",
    "lying": "lie", "found": "find", "wrote": "write", "lit": "light", "hid": "hide",
}  # fmt: skip
_PRIORITY = ("risk", "go", "ask", "kind", "say", "look", "unsure", "do", "wait", "fact")
"""When a line has several clauses, the kind that is earliest here classifies the line."""


class Heard(NamedTuple):
    """A player's line, classified by `kind`. `who` is the person spoken to, visited or acted on.

    `risk`: something risky or resisted. `go`: leaving for another place. `ask`, `say` and `kind`:
    a question, other speech or a kindness. `look`, `wait` and `do`: harmless acts. `fact`: a
    statement about the world. `question`: one for the GM. `undo`: a wish to take a move back.
    `unsure`: an act whose verb is not known. `clause` has the words that decided it.
    """

    kind: str
    who: str = ""
    clause: str = ""
    is_yes_or_no: bool = False
    place: str = ""  # where the line would take the player
    visits: str = ""  # whom they would go to see
    then: str = ""  # what they would do there: `ask`, `say`, `kind` or nothing

    @property
    def is_talk(self) -> bool:
        """Whether the line is something said to somebody, or a kindness done to them."""
        return self.kind in ("ask", "say", "kind")


def hear(
    line: str, people: Sequence[Named] = (), present: Sequence[Named] = (), me: Named | None = None
) -> Heard:
    """Classify a player's line. It may name `people`, and a pronoun means the first `present`."""
    speech, bare = " ".join(_QUOTED.findall(line)), _QUOTED.sub(", ", line)
    if me:
        bare = re.sub(
            rf"^({re.escape(me.name)}|{re.escape(me.short)}) (?!is|was|has)", "I ", bare, flags=re.I
        )
    said = fold(bare)
    if _UNDO.search(said):
        return Heard("undo", clause=line)
    found = sorted(_clauses(bare, people, present), key=lambda one: _PRIORITY.index(one.kind))
    best = found[0] if found else Heard("fact", clause=line)
    if best.kind == "fact":  # unless it is clearly a statement, it may describe an action
        best = Heard(
            "fact" if speech or " you" in f" {said}" or _CLEAR_STATEMENT.match(said) else "unsure",
            clause=line,
        )
    named = _find_person(line, people)
    is_addressed = re.search(r"\b(you|your)\b", said) or (named and re.match(r"[A-Z]\w+,", bare))
    is_inverted = re.match(r"((wh\w+|how( \w+)?) )?(is|are|was|were|does|did)\b|whats ", said)
    if (bare.rstrip().endswith("?") or is_inverted) and not re.match(r"i (?!wonder)", said):
        last = re.split(r"[.!,:]\s", said)[-1]
        is_yes_no = bool(re.match(_YES_OR_NO, last))
        if re.match(r"(can|could|may) (i|we) ", said) and _may_be_risk_or_exit(said, best, []):
            return Heard("unsure", clause=line)
        if not is_addressed:
            return Heard("question", clause=line, is_yes_or_no=is_yes_no)
        best = Heard("ask", clause=line, is_yes_or_no=is_yes_no)
    elif (speech or best.kind in ("say", "ask", "fact")) and _THREAT.search(fold(line)):
        best = best._replace(kind="risk")
    elif speech and re.search(_HARM, fold(speech)):
        best = best._replace(kind="risk" if best.kind == "risk" else "unsure")
    elif "?" in speech and best.kind not in ("risk", "go"):
        is_yes_no = bool(re.search(rf"[\"“'‘.,!] ?{_YES_OR_NO}[^.?!]*\?", fold(speech)))
        best = best._replace(kind="ask", clause=speech, is_yes_or_no=is_yes_no)
    elif (speech or is_addressed) and best.kind in ("look", "do", "wait", "fact"):
        best = Heard("say", clause=line)
    doubted = bare if best.kind == "ask" else line
    if best.kind not in ("risk", "go") and _may_be_risk_or_exit(doubted, best, found):
        best = best._replace(kind="unsure")
    if best.kind in ("ask", "say", "kind", "risk", "unsure") and not best.who:
        # Somebody who is only spoken of is not the one who is spoken to.
        called = _find_person(" ".join(re.findall(_NAME_ADDRESSED, line)), people)
        there = next((one.short for one in (*meant_by(bare, present), *present)), "")
        best = best._replace(who=called or there)
    found += [Heard("ask" if "?" in speech else "say")] if speech else []
    return best._replace(**_destination(bare, people, found))


def _may_be_risk_or_exit(line: str, best: Heard, clauses: list[Heard]) -> bool:
    """Whether a line that seems harmless has a sign, anywhere in it, of a risk or a departure."""
    said = fold(line)
    if best.kind == "wait" and _NEGATION.search(said):
        return False
    if any(one.kind == "unsure" for one in clauses) and best.kind in ("look", "do", "wait"):
        return True
    after_subjects = re.findall(r"(?:^|\b(?:she|he|gonna|and|to|can i|can we) )(?=(.+))", said)
    is_talk = best.is_talk or _NEGATION.search(said) or _WISH.search(line)
    verbs = (_leading_verb(rest) for rest in ([] if is_talk else after_subjects))
    is_reported = re.match(r"(he|she) ", said) and best.kind == "fact" and "i " in said
    has_verb = not is_reported and any(verb and verb[0] in ("risk", "go") for verb in verbs)
    return has_verb or bool(_RISK_OR_EXIT_HINT.search(said))


def _destination(text: str, people: Sequence[Named], clauses: list[Heard]) -> dict[str, Any]:
    found = _PLACE.search(text)
    place = re.sub(r"(?i)^my\b", "your", found[1] or found[2]) if found else ""
    sought = re.findall(r"(?i)\b(?:see|find|visit|meet|to|for|confront|on) (?=(.{1,80}))", text)
    named = (_find_person(words, people, fold(words)) for words in sought)
    spoken_to = (one.who for one in clauses if one.is_talk)
    hosts = (_find_person(f"to {name}", people) for name in re.findall(_POSSESSIVE_NAME, text)[:1])
    known = (
        one for one in (*spoken_to, *named, *hosts) if one[:1].isupper() or one.startswith("your ")
    )
    visits = next((one for one in known if one not in names_in(text)[1]), "")
    then = next((one.kind for one in clauses if one.is_talk), "")
    return {"place": "" if fold(place) == fold(visits) else place, "visits": visits, "then": then}


def _clauses(text: str, people: Sequence[Named], present: Sequence[Named]) -> Iterator[Heard]:
    is_player = True  # whether a clause with no subject is about the player
    earlier = ""
    for clause in filter(None, map(str.strip, _CLAUSE_BREAK.split(_WISH.sub("", text)))):
        said = re.sub(_LEADING_TIME, "", fold(clause))
        lead = _LEAD_IN.match(said)
        rest = said[lead.end() :] if lead else said
        is_player |= (says_i := bool(re.search(r"\b(i|we)\b", said[: len(said) - len(rest)])))
        if not rest:
            continue
        verb = _leading_verb(rest) if is_player or "scene" in rest else None
        if _NEGATION.match(rest):
            yield Heard("wait", clause=clause)
        elif verb:
            kind, after = verb
            who = _find_person(clause, people, after) or earlier
            if kind == "go" and not _is_leaving(
                rest, after, meant_by(" ".join(after.split()[:3]), present)
            ):
                kind = "do"
            if kind in ("risk", "do") and re.search(r"\bto (see|visit|meet) [A-Z]", clause):
                kind = "go"
            closed = re.search(r"^(\S+ ){0,3}?(if|whether|to|for)\b", re.sub("^to ", "", after))
            yield Heard(kind, who, clause, kind == "ask" and bool(closed))
        elif says_i and not re.match(
            r"(am|was|have|had|'ve|used|know|knew|own|owe|an?|the|so)\b", rest
        ):
            yield Heard("unsure", _find_person(clause, people), clause)
        else:
            is_stated = bool(_STATEMENT.match(rest) or _IRREGULAR_VERBS.keys() & rest.split()[1:])
            is_player = says_i or not is_stated
            # A few words with no known verb may be an order, such as "deck him", or a slip.
            is_order = not (is_stated or says_i) and text.startswith(clause) and " " in clause
            yield Heard("unsure" if is_order else "fact", clause=clause)
        acted_on = _find_person(clause, people, verb[1] if verb else None)
        earlier = earlier if acted_on.startswith("the ") else acted_on or earlier


def _leading_verb(rest: str) -> tuple[str, str] | None:
    """Return the kind of the verb that starts a clause, and the words after the verb."""
    word, _, after = rest.partition(" ")
    cuts = (re.sub(end, new, word) for end, new in _ENDINGS)
    forms = dict.fromkeys([word, _IRREGULAR_VERBS.get(word, word), *cuts])
    for kind, verbs in _verb_patterns():
        if any(verbs.match(f"{form} {after}") for form in forms):
            return kind, after
    return None


_ENDINGS = (
    (r"(ed|ing)$", ""), (r"(ed|ing)$", "e"), (r"(\w)\1(ed|ing)$", r"\1"), (r"ied$", "y"),
    (r"e?s$", ""), (r"s$", ""),
)  # fmt: skip


def _is_leaving(rest: str, after: str, near: Sequence[Named]) -> bool:
    if not re.match(r"(go|went|head|walk|run|ran|hurr|rush|return|step|wander|march)", rest):
        return True
    return not (_NEARBY.match(after) or near) and bool(not after or _AWAY.search(after))


def _find_person(text: str, people: Sequence[Named], after: str | None = None) -> str:
    """The first person named or, given the words `after` a verb, its object ("the guard")."""
    if after is not None and (thing := _OBJECT.match(after)):
        own = mentioned(thing[0], people) or mentioned(thing[0].replace("my ", "your "), people)
        return own[0].short if own else (thing[1] or thing[2]).replace("my ", "your ")
    if after is not None:  # in "ask him about Mateo", nobody is named as the one asked
        text = re.split(r"(?i)\b(?:about|if|whether|that|where|why|what|how|who|when)\b", text)[0]
    text = re.sub(r"\S+['’]s\b", "a", text)  # a possessive names an owner, not the object
    known = meant_by(text, people)
    return known[0].short if known else next((one.name for one in names_in(text)[0]), "")


@cache
def _verb_patterns() -> list[tuple[str, re.Pattern[str]]]:
    lines = Path(__file__).with_name("verbs.txt").read_text("utf-8").splitlines()
    rows = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return [(kind, re.compile(rf"(?:{verbs.replace(', ', '|')})\b")) for kind, _, verbs in rows]
