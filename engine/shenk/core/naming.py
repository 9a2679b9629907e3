"""Finding the people and places that a player names, by their capital letters."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shenk.core.decisions import GM, Decision
from shenk.core.moves import ACT, Step
from shenk.core.notes import LONGEST_NAME, Note
from shenk.core.stage import Someone
from shenk.core.state import World
from shenk.core.story import Named, mentioned
from shenk.core.text import fold, sentences

if TYPE_CHECKING:
    from shenk.core.game import Game

DETAIL = "detail"  # the key of a question that the tables put to the player
UNKNOWN = "somebody whom you have named"
RELATIVE = (
    "mother|father|mum|mom|dad|brother|sister|son|daughter|wife|husband|uncle|aunt|cousin|niece"
    "|nephew|grandmother|grandfather|grandson|granddaughter|friend|partner|lover|neighbou?r|boss"
    "|master|apprentice|teacher|landlady|landlord|child|twin|servant|captain|rival|fiancee?"
)
TITLE = (
    "doctor|dr|mrs?|ms|miss|sir|madam|lord|lady|colonel|captain|sergeant|father|mother|sister|aunt"
    "|uncle|squire|old|mam|mum|mom|ma|dad|pa|gran|granny|grandma|grandpa"
)
MOST_NEW = 4
_PROSE_KEYS = (DETAIL, "narration", "intent", "claim")
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))  # Latin, Greek and Cyrillic
_SITE = "Hill|Bridge|Street|Road|Lane|End|Square|Park|River|Lake|Bay|Island|Hall|House|Gate|Market"
_WORD = rf"[{_CAPITALS}][\w-]*(?:['’](?!s\b)\w+)?"
_NAME = (
    rf"(?<![\w'’-])(?:(?:Dr|Mrs?|Ms|St)\. )?{_WORD}"
    rf"(?:['’]s(?= (?:{_SITE})\b))?(?: (?:(?:de|del|da|van|von|ibn|bin|la) )?{_WORD})*"
)
_NOT_NAMES = """
    i i'm i'll i've i'd ok okay oh yes no god gm ooc bc ad bce ce tv the a an and but then so now
    my we he she it they you his her our their this that there what where when why how who if in at
    on to is was are do did does can will back please well maybe after before with for tell ask not
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december christmas easter english french spanish german
    latin greek chinese japanese russian catholic bronze iron stone age
"""
_I_AM = r"\b(?:I'm|I’m|I am|I play)"
_I_AM_NAME = (
    rf"(?:{_I_AM}|{_I_AM} an? (?:(?!who|my|with|and)[\w-]+,? )+?(?:named|called)"
    r"|[Mm]y name is|[Cc]all me|^)\s*{}(?!['’]s)"
)
_AFTER_PERSON = re.compile(r"['’]s\b|,? (is |was )?my\b| (says|said|tells|told|asks|and I)\b")
_BEFORE_PLACE = re.compile(
    r"(?i)\b(in|into|inside|near|across|outside|through|on|(?<!look )(?<!smile )(?<!stare )"
    r"(?<!shout )(?<!glare )(?<!glance )(?<!nod )(?<!wave )at|(city|town|port|kingdom|village"
    r"|island|court|temple|valley|land) of|(go|went|head|walk|drive|ride|travel|return|sail|back"
    r"|bus|train|road|way|flee|fled|moved?)( \w+)? to) $"
)


def names_in(text: str) -> tuple[list[Someone], list[str]]:
    """Find the people, with any roles given, and the places that a text names."""
    people: dict[str, Someone] = {}
    places: list[str] = []
    common = set(_NOT_NAMES.split())
    for sentence in map(str.strip, sentences(text)):
        for found in re.finditer(_NAME, sentence):
            words = found[0].split()
            before, after = sentence[: found.start()], sentence[found.end() :]
            while words and fold(words[0]) in common:
                before += f"{words.pop(0)} "
            while words and fold(words[-1]) in common:
                words.pop()
            if not words or not 1 < len(name := " ".join(words)) <= LONGEST_NAME:
                continue
            if re.fullmatch(
                rf"(?i:{TITLE})|[A-Z'’ ]{{3,}}|St\.? .*|(\S+ ){{4}}.*|\w-\w+|\w+days", name
            ):
                continue
            is_first = not re.search(r"\w[^\"“:]*$", before)  # any first word has a capital
            is_place = _BEFORE_PLACE.search(re.sub(r"(?i)\bthe $", "", before))
            is_place = is_place or re.search(rf" ({_SITE})$", name)
            if re.match(r",? (in )?\d{3,4}\b", after) or (
                is_place and after[:2] not in ("'s", "’s")
            ):
                places.append(f"the {name}" if before.lower().endswith("the ") else name)
            elif not (re.search(r"(?i)\b(an?|the) $", before) or re.match(r" \d", after)) and (
                not is_first or words[1:] or _AFTER_PERSON.match(after)
            ):
                people.setdefault(name, Someone(name, role=_role(before, after)))
    return list(people.values()), list(dict.fromkeys(places))


def own_name(premise: str) -> str:
    """Find the name that a premise gives the player's character, or return ""."""
    names = (one.name for one in names_in(premise)[0])
    return next((one for one in names if re.search(_I_AM_NAME.format(re.escape(one)), premise)), "")


def meant_by(text: str, people: Sequence[Named]) -> list[Named]:
    """Find the `people` named in a text: in full, or else by any word of a name except a title."""
    parts = (re.findall(rf"\b(?!(?i:{TITLE}|the)\b){_WORD}", one.name) for one in people)
    short = [
        Named(id=one.id, name=one.name, aliases=own) for one, own in zip(people, parts, strict=True)
    ]
    ids = [one.id for one in mentioned(text, people) or mentioned(text, short)]
    return sorted((one for one in people if one.id in ids), key=lambda one: ids.index(one.id))


def _role(before: str, after: str) -> str:
    kin = re.search(
        rf"(?i)\b(?:my|our) ((?:[\w-]+ ){{0,2}}(?:{RELATIVE})),? (?:is |the \w+ )?$", before
    )
    kin = kin or re.match(
        rf"(?i)(?:(?: of the \w+)?,| is| was) my ((?:[\w-]+ ){{0,2}}(?:{RELATIVE}))\b", after
    )
    kin = kin or re.search(r"(?i)\b(?:my|our) ([a-z-]+(?: [a-z-]+)?), $", before)
    trade = re.match(r"(?:,| is| was) ((?:the|an?) [a-z][^,.;:]{2,60})", after)
    return f"your {kin[1]}" if kin else trade[1] if trade else ""


def newly_named(decision: Decision[Any], value: object, game: "Game", world: World) -> list[Note]:
    """Make a note for each new person or place that a player's answer names."""
    given = value.text if isinstance(value, Step) else value
    texts = given if isinstance(given, list) else [given]
    is_prose = decision.kind in ("turn", "lines") or decision.key in _PROSE_KEYS
    is_prose &= not isinstance(value, Step) or value.move in (ACT, "shenk", "change")
    if not is_prose or decision.seat == GM or value in _suggested_answers(decision):
        return []
    people, places = names_in(". ".join(text for text in texts if isinstance(text, str))[:2000])
    notes = [Note("person", one.role or UNKNOWN, one.name) for one in people]
    notes += [Note("place", "somewhere that you have named", name) for name in places]
    if not notes:
        return []
    terms = " ".join(map(str, (*game.rules, *game.sheet(world))))  # such as Wrath, or a Trait
    new = (one for one in notes if not re.search(rf"\b{re.escape(one.name)}\b", terms))
    return [one for one in new if not meant_by(one.name, game.everyone(world))][:MOST_NEW]


def _suggested_answers(decision: Decision[Any]) -> list[object]:
    return [decision.suggestion, *getattr(decision, "ideas", {}).values()]
