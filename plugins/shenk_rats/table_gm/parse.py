"""Patterns that pick years, acts and deaths out of a player's prose, with no model."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from shenk import Named, fold, hear

N = TypeVar("N", bound=Named)

_ENDS = (
    r"\b(kill|murder|destroy|demolish|abolish|poison|drown|strangle|shoot|burn)(s|d|ed)?"
    r"( down)? (the |my )?{}",
    r"{} (dies|died|drowns|drowned|burns down|burned down|burnt down|never existed)\b",
    r"{} (is|are|was|were|has been) (long |now |shot )?"
    r"(dead|gone|killed|murdered|destroyed|demolished|abolished|never (born|built|founded))\b",
)
_SAVES = (r"\b(save|revive)s? {}", r"{} (lives|survives|survived|is alive|never died)\b")
_DENIED = r"(?<!never )(?<!not )(?<!n't )(?<!nobody )(?<!fails to )(?<!failed to )"
_TRAITS = {"love": "love", "profession": "profession", "job": "profession"}

_APPROACHES = {
    "violence": r"attack|punch|hit\b|kick|slap|stab\b|shoot|strangl|fight|kill|tackl|headbutt",
    "theft": r"steal|snatch|pocket\b|pickpocket|swip",
    "threat": r"threat|blackmail|intimidat|or else",
    "bribe": r"brib|pay off|buy off",
    "lie": r"lie\b(?! down)|bluff|pretend|trick|forge\b|impersonat",
    "stealth": r"sneak|creep|break in|hide\b|slip (past|in|behind)",
}
_GO_BACK = (
    r"(?:(?:can )?i |i'll |i will |i want to |let's |time to )?(?:just )?"
    r"(?:go|went|rewind|travel|scurry|crawl|slip|jump|head"
    r"|return|step|dive|send myself|am going|'m going)(?: back)?"
)
_THEN = (
    r"(?:in time|(?:in|into|through) the walls?|(?:in)?to the past|\w+(?:[ -]\w+)? years|(?:in)?to "
    r"(?:[\w ,]{0,30}(?:\d{3,4}|['’]\d\d|\d0s|[a-z]+ties)|before|when|last"
    r"|the (?:night|day|morning|evening|moment|week|year|spring|summer|autumn|winter)))\b"
)
_TRAVEL = re.compile(
    rf"(?:^|[.,:;!?\"”] |and |then ){_GO_BACK} {_THEN}|^back (?:in|to) [\w ,']{{0,30}}\d{{2,4}}"
    r"|^(?:\w+ ){0,3}\d{3,4}(?: bc)? ?[:,.-] (?!.*\b(?:was|were)\b)"
    r"|^in \d{3,4}(?: bc)?,? i (?!was|had|\w+ed\b)"
    r"|^(?:i )?undo \w+'s \w+|\bchange the past|\bmake a change\b(?! (of|to the))"
    r"|\b(?:use|spend) my (?:\w+ )?(?:power|change|wrath)|\b(?:back in time|time[ -]travel)\b"
)
_FORGIVES = re.compile(
    r"\b(forg[iv]{2}es?(?! me\b)|forgave|pardon(s|ed)?(?! me\b)|absolve|stops? hating|done hating"
    r"|no longer hate|ma[kd]es? (\w+ )?peace with|bury the hatchet|no more revenge|choose mercy"
    r"|(lets?|letting|put|give|gives|leave|release|drop|lay|done|renounce)( \w+){0,4} "
    r"(hate|hatred|anger|grudge|bitterness)|off my hatreds|(don't|do not) hate .{1,30} any ?more)"
)
_OTHER_TIME = (
    r"\b(1\d{3}|20\d\d|\d0s|(twen|thir|for|fif|six|seven|eigh|nine)ties|years|decades?|yesterday"
    r"|the past|the walls|young(er)?|teenage\w*|childhood|\w+ year.old|born|in [4-9]\d)\b"
    r"|['’]\d\d\b|\bto before\b"
    r"|\b(the|that|his|her|their) (?!every|next)(\w+ )?(night|day|morning|week|year|birthday)\b"
    r"(?! (i|book|shift|watch|bus|train)\b)"
)
_TIME_TRAVEL_HINTS = (
    r"\b(rewrite|history|timeline|the calendar|the clock back|warp|revisit|wrath|the time thing"
    r"|(earlier|past) self|\w+ back to (the|that|when|before) (day|night|morning|he|she)"
    r"|through time|back when|(my|another|this) change|the years)\b|^change:"
)
_HEDGES = re.compile(
    r"\b(no|not|never|cannot|won't|can't|don't|if|could|wish|ask\w*|remember|think)\b"
)


_NUMBERS = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
_COUNTS = {word: n for n, word in enumerate(_NUMBERS.split(), 1)}
_COUNTS |= {"a": 1, "last": 1, "thirty": 30, "forty": 40, "fifty": 50}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = rf"(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?)?{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?, )?"
_WHEN = rf"(?:(?:back )?(?:in|to|on) )?(?:the \w+ of |{_DAY})?"
_YEARS = {
    "plain": r"^(\d{1,9}),",
    "plain bc": r"^(\d{1,9}) BC,",
    "bc": rf"{_WHEN}\b(\d{{1,6}}) ?(?:BCE?|B\.C\.)(?!\w)",
    "ago": rf"\b(\d{{1,5}}|{'|'.join(_COUNTS)}) years? (?:ago|back)\b",
    "back": rf"^(\d{{1,5}}|{'|'.join(_COUNTS)}) years?\b",
    "last year": r"\b(?:to )?(last) (?:year|spring|summer|autumn|winter)\b",
    "dated": rf"(?:(?:back )?(?:in|to|on) )?(?:the \w+ of )?\b{_DAY}(\d{{3,6}})\b",
    "first": r"^(?:in |to |back to )?(\d{1,6})\b(?! years)",
    "short": r"(?:\b(?:back )?(?:in|to) (?:the \w+ of )?)?['’](\d\d)\b",
    "within": r"\b(?:back )?(?:in|to) (?:the \w+ of )?(\d{3,6})\b",
    "last": r"\b(\d{4})(?=\W*$|[,:.])",
}


def year_and_act(text: str, now: int, era: str = "") -> tuple[int | None, str]:
    """Split a line into its year, if it has one, and the act as a bare verb phrase."""
    year = None
    for way, pattern in _YEARS.items():
        if found := re.search(
            pattern + (f"(?: {re.escape(era)})?" if era else ""), text, re.IGNORECASE
        ):
            year = _COUNTS.get(found[1].lower()) or int(found[1])
            if way in ("ago", "back", "last year"):
                year = now - year
            elif way.endswith("bc") or now < 0:
                year = -year
            elif len(found[1]) == 2 and now >= 1000:
                year = now - (now - year) % 100
            text = f"{text[: found.start()].strip()} {text[found.end() :].strip()}"
            break
    text = re.sub(
        r"(?i)^\W*(back )?(to )?the (night|day|morning|evening|week) .{0,60}?\band ", "", text
    )
    text = re.sub(r"(?i)^\W*(no\b\W*)?((it|that|the \w+) was *([.,]|$)|make it *$)?", "", text)
    return year, re.sub(r"(?i)^((and|to|i|i will|i'll) )+(?!will )", "", text.strip(" ,.:;-–"))


def approach(text: str) -> str:
    """The approach that the verbs suggest, such as `violence` or `bribe`, or empty."""
    said = fold(text)
    return next(
        (name for name, verbs in _APPROACHES.items() if re.search(rf"\b({verbs})", said)), ""
    )


def is_time_travel(text: str) -> bool:
    return _is_asserted(_TRAVEL, text)


def may_be_a_change(text: str, *, is_told: bool) -> bool:
    """Whether a line hints at time travel. If it `is_told`, a date is only a memory."""
    signs = _TIME_TRAVEL_HINTS if is_told else f"{_TIME_TRAVEL_HINTS}|{_OTHER_TIME}"
    return bool(re.search(signs, fold(text))) and not is_time_travel(text)


def forgives(text: str) -> bool:
    return _is_asserted(_FORGIVES, text) and not re.search(r"\b(lie|pretend)", fold(text))


def _is_asserted(deed: re.Pattern[str], text: str) -> bool:
    """Whether the pattern matches, with no "not" or "if" before it in its clause."""
    found = deed.search(said := fold(text))
    return bool(found and not _HEDGES.search(re.split(r"[.,;]", said[: found.start()])[-1]))


def strip_going_back(text: str) -> str:
    """Take "I go back in time" and the like off the front of a line."""
    text = re.sub(r"(?i)^(i want to )?(change the past|make a change)[.:,] ", "", text)
    way = r"( again| in time| (in)?to the past| (in|into|through) the walls?)*"
    preamble = r"(?:.{0,200}[.!?,][\"”]? (?=I ))??"
    return re.sub(rf"(?i)^{preamble}{_GO_BACK}\b{way}", "", text).strip()


def is_garbled(act: str) -> bool:
    """Whether taking the date and the journey out of a line has left something broken."""
    broken = r"^(the|want|back|again|behind|through|into|in|of)\b| [.,]|\b(the walls?|the past)\b"
    return bool(re.search(broken, act))


def is_verb_phrase(act: str) -> bool:
    """Whether an act is one phrase that starts with a plain verb, and so can follow "to"."""
    verb = act.split(" ", 1)[0]
    is_known = hear(f"I {verb} it").kind not in ("unsure", "fact")
    is_plain = verb.islower() and not verb.endswith(("ed", "ing"))
    return is_known and is_plain and not re.search(r"[.!?;“\"]", act)


def find_destroyed(text: str, candidates: Iterable[N]) -> N | None:
    """Whom or what the text kills or destroys."""
    return _first_matching(text, candidates, _ENDS)


def find_revived(text: str, candidates: Iterable[N]) -> N | None:
    """Whom or what the text brings back."""
    return _first_matching(text, candidates, _SAVES)


def is_suicide(text: str) -> bool:
    return bool(re.search(rf"^suicide\W*$|{_DENIED}\b(kill myself|commit suicide)", fold(text)))


def descriptors_to_nail(text: str) -> list[str]:
    """The descriptors that the text asks to nail down, if that is all it does."""
    padding = {"i", "my", "and", "keep", "nail", "down", "protect", "safe", "stays"}
    words = [word for word in re.findall(r"\w+", fold(text)) if word not in padding]
    traits = [next((t for name, t in _TRAITS.items() if name.startswith(w)), "") for w in words]
    return list(dict.fromkeys(traits)) if all(traits) else []


def _first_matching(text: str, candidates: Iterable[N], patterns: Sequence[str]) -> N | None:
    said = fold(text)
    for named in candidates:
        if names := [name for name in map(fold, (named.name, *named.aliases)) if name in said]:
            name = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w|'s| \w+'s)"
            if any(re.search(_DENIED + pattern.format(name), said) for pattern in patterns):
                return named
    return None
