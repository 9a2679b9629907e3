"""Turning sentences to the right person. The record is in the third; the GM says "you"."""

import re
from collections.abc import Callable

from shenk import Fact, Named, World, capital, named_in
from shenk_rats.names import NAMED, love_of
from shenk_rats.state import Rat, players, still_there

_FIRST_PERSON = {
    "I am": "you are", "I was": "you were", "I'm": "you're", "am I": "are you", "I": "you",
    "me": "you", "my": "your", "My": "your", "myself": "yourself",
}  # fmt: skip
_I = re.compile(rf"\b({'|'.join(_FIRST_PERSON)})\b")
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


def as_clause(text: str) -> str:
    """`You get out.` as it goes inside another sentence."""
    opening = r"^(Your?|The|They|An?|He|She|It|Nobody|Everyone)\b"
    return re.sub(opening, lambda word: word[0].lower(), text.rstrip("."))


def told(world: World, fact: Fact) -> str:
    """A fact as the table hears it: in the second person, when one player is listening."""
    audience = players(world) or world.where(Rat, rival=False)[-1:]
    listener = audience[0] if len(audience) == 1 else None
    if fact.by and in_first_person(fact.text):
        if listener and listener.id == fact.by:
            return _swap(_I.pattern, _FIRST_PERSON.__getitem__, fact.text.replace("’", "'"))
        return f"{world.get(Rat, fact.by).short} says, “{fact.text}”"
    return to_you(listener, fact.text) if listener else fact.text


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
    return capital(text) + ("" if text.endswith(tuple(".!?…\"”'")) else ".")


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
