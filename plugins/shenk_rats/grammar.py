"""Put the tables' sentences in the first or second person, and tidy names and capitals."""

import re
from collections.abc import Callable

from shenk import Fact, Named, World, capital, named_in
from shenk_rats.names import NAMED, love_of
from shenk_rats.state import Rat, still_there

_FIRST_PERSON = re.compile(r"\b(I|me|[Mm]y|myself)\b")
_CLAUSE = "".join(
    f"(?<!\\b{word} )" for word in ("and", "but", "that", "when", "because", "if", "what")
)


def in_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def to_you(rat: Rat, text: str) -> str:
    """Put a sentence in the second person: "Mara's father sues Mara" → "Your father sues you"."""
    name = re.escape(rat.short)
    # The bare name only where it is an object: "you" would need another verb.
    text = _sub_cased(rf"(?<=[a-z] ){_CLAUSE}{name}\b(?!'| [A-Z])", lambda _: "you", text)
    return _sub_cased(rf"\b{name}'s\b", lambda _: "your", text)


def yours(rat: Rat, phrase: str) -> str:
    """Put a phrase in the second person, without capitalising its first word."""
    return to_you(rat, f"a {phrase}")[2:]


def as_me(rat: Rat, text: str) -> str:
    """Put possessives in the first person: "Mara's father" → "my father"."""
    return _sub_cased(rf"\b{re.escape(rat.short)}'s\b", lambda _: "my", text)


def as_theirs(rat: Rat, name: str) -> str:
    """Name the owner, since several Rats may have one: "my father" → "Mara's father"."""
    return re.sub(r"(?i)^my\b", lambda _: f"{rat.short}'s", name.rstrip(".") or name)


def told(world: World, fact: Fact) -> str:
    """A fact's text, quoted with its speaker's name if it is in the first person."""
    if fact.by and in_first_person(fact.text):
        return f"{world.get(Rat, fact.by).short}: “{fact.text}”"
    return fact.text


def told_to(world: World, rat: Rat, fact: Fact) -> str:
    """A fact as the table GM recalls it to a Rat."""
    return told(world, fact) if fact.by else to_you(rat, fact.text)


def addressed(world: World, rat: Rat, text: str) -> str:
    """A table's sentence in the second person and with short names, for use mid-scene."""
    return to_you(rat, shorten_names(world, text))


def shorten_repeats(world: World, text: str) -> str:
    """Use people's short names after the first mention."""
    for named in _named_in_full(world, text):
        before, name, after = text.partition(named.name)
        text = before + name + after.replace(named.name, named.short)
    return text


def shorten_names(world: World, text: str) -> str:
    """Use people's short names throughout, for when the scene has introduced them."""
    for named in _named_in_full(world, text):
        text = text.replace(named.name, named.short)
    return text


def stake_to_you(world: World, rat: Rat, clause: str) -> str:
    return yours(rat, shorten_names(world, clause))


def _named_in_full(world: World, text: str) -> list[Named]:
    loves = map(love_of, still_there(world))
    return [one for one in (*loves, *named_in(world, text, *NAMED)) if one.name in text]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith(tuple(".!?…\"”'»\u3002\uff01\uff1f」")) else ".")


def lowercase_after_colon(text: str) -> str:
    """Drop the capital from a word after a colon, if it is plainly not a name."""
    common = (
        "Your?|The|An?|There|It|(?:Every|Any|Some|No)(?:one|body|thing)?|All|Both|Most|More|Half"
        "|Only|Even|Not|Hardly|If|In|On|At|After|Among|Those|What|(?:What|When|Who)ever|People"
        "|Children|Strangers|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten|Eleven|Twelve"
    )
    return re.sub(rf"(?<=: )({common})\b", lambda found: found[0].lower(), text)


def _sub_cased(pattern: str, swap: Callable[[str], str], text: str) -> str:
    def cased(found: re.Match[str]) -> str:
        word, before = swap(found[0]), f". {text[: found.start()]}"[-4:]
        return capital(word) if re.search(r"""([.!?:]["”]?\s+|\s["“])$""", before) else word

    return re.sub(pattern, cased, text)
