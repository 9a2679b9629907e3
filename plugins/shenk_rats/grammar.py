"""Turning the tables' sentences to the right person. Nobody else's words are ever turned."""

import re
from collections.abc import Callable

from shenk import Fact, Named, World, capital, named_in
from shenk_rats.names import NAMED, love_of
from shenk_rats.state import Rat, still_there

_I = re.compile(r"\b(I|me|[Mm]y|myself)\b")
_CLAUSE = "".join(
    f"(?<!\\b{word} )" for word in ("and", "but", "that", "when", "because", "if", "what")
)


def in_first_person(text: str) -> bool:
    return bool(_I.search(text))


def to_you(rat: Rat, text: str) -> str:
    """`Mara's father sues Mara`, as the GM would say it to Mara."""
    name = re.escape(rat.short)
    # The bare name only where it is an object: "you" would need another verb.
    text = _swap(rf"(?<=[a-z] ){_CLAUSE}{name}\b(?!'| [A-Z])", lambda _: "you", text)
    return _swap(rf"\b{name}'s\b", lambda _: "your", text)


def yours(rat: Rat, phrase: str) -> str:
    """The same for a phrase, which takes no capital."""
    return to_you(rat, f"a {phrase}")[2:]


def as_me(rat: Rat, text: str) -> str:
    """`Mara's father` as Mara would say it."""
    return _swap(rf"\b{re.escape(rat.short)}'s\b", lambda _: "my", text)


def as_theirs(rat: Rat, name: str) -> str:
    """`my father` as it goes on the record, where several Rats may have one."""
    return re.sub(r"(?i)^my\b", lambda _: f"{rat.short}'s", name.rstrip(".") or name)


def told(world: World, fact: Fact) -> str:
    """A fact in its own words, with whose they are if it says "I"."""
    if fact.by and in_first_person(fact.text):
        return f"{world.get(Rat, fact.by).short}: “{fact.text}”"
    return fact.text


def told_to(world: World, rat: Rat, fact: Fact) -> str:
    """A fact as the table GM recalls it to a Rat."""
    return told(world, fact) if fact.by else to_you(rat, fact.text)


def addressed(world: World, rat: Rat, text: str) -> str:
    """A table's sentence as it is said in the middle of a scene."""
    return to_you(rat, familiar(world, text))


def shorten(world: World, text: str) -> str:
    """People go by their short names after the first mention."""
    for named in _people(world, text):
        before, name, after = text.partition(named.name)
        text = before + name + after.replace(named.name, named.short)
    return text


def familiar(world: World, text: str) -> str:
    """People go by their short names throughout, once the scene has introduced them."""
    for named in _people(world, text):
        text = text.replace(named.name, named.short)
    return text


def stake(world: World, rat: Rat, clause: str) -> str:
    return yours(rat, familiar(world, clause))


def _people(world: World, text: str) -> list[Named]:
    loves = map(love_of, still_there(world))
    return [one for one in (*loves, *named_in(world, text, *NAMED)) if one.name in text]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith(tuple(".!?…\"”'»\u3002\uff01\uff1f」")) else ".")


def run_on(text: str) -> str:
    """A sentence set after a colon loses its capital, when that is plainly not a name's."""
    common = (
        "Your?|The|An?|There|It|(?:Every|Any|Some|No)(?:one|body|thing)?|All|Both|Most|More|Half"
        "|Only|Even|Not|Hardly|If|In|On|At|After|Among|Those|What|(?:What|When|Who)ever|People"
        "|Children|Strangers|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten|Eleven|Twelve"
    )
    return re.sub(rf"(?<=: )({common})\b", lambda found: found[0].lower(), text)


def _swap(pattern: str, swap: Callable[[str], str], text: str) -> str:
    def cased(found: re.Match[str]) -> str:
        word, before = swap(found[0]), f". {text[: found.start()]}"[-4:]
        return capital(word) if re.search(r"""([.!?:]["”]?\s+|\s["“])$""", before) else word

    return re.sub(pattern, cased, text)
