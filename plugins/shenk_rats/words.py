"""Drawing from the tables, and turning what they give to the right person."""

import re
from collections.abc import Iterable, Mapping

from shenk import Fact, Named, Person, Table, Text, World, fold, new_id
from shenk_rats.state import Hatred, Rat, Setting, Situation, players

TITLES = {"the", "a", "an", "mr", "mrs", "ms", "miss", "dr", "sir", "lady", "lord", "old", "father"}
NAME = 80
FACT = 500
"""The longest name, and the longest fact, in characters."""


def draw(table: Table, name: str, rat: Rat | None = None, **slots: str) -> Mapping[str, str]:
    """A row in the third person, with the scene's people and place in its slots."""
    scene = table.one(Situation)
    known = {"foe": scene.foe, "ally": scene.ally, "place": scene.place}
    if rat:
        known |= {"rat": rat.short, "love": rat.loves}
    return table.draw(name, known | slots, table.one(Setting).tables)


def line(table: Table, name: str, rat: Rat | None = None, **slots: str) -> str:
    return draw(table, name, rat, **slots)["text"]


def speak(table: Table, rat: Rat, key: str, prompt: str, draft: str) -> None:
    """A player narrates."""
    table.say("player", f"{rat.short}: {table.ask(Text(key, prompt, draft, seat=rat.id))}")


def to_you(rat: Rat, text: str) -> str:
    """`Mara's father` as the GM would say it to Mara."""
    return _swap(rf"\b{re.escape(rat.short)}'s\b", "your", text)


def yours(rat: Rat, phrase: str) -> str:
    """The same for a phrase, which takes no capital."""
    return phrase.replace(f"{rat.short}'s", "your")


def as_me(rat: Rat, text: str) -> str:
    """`Mara's father` as Mara would say it."""
    return _swap(rf"\b{re.escape(rat.short)}'s\b", "my", text)


def as_theirs(rat: Rat, name: str) -> str:
    """`my father` as it goes on the record, where several Rats may have one."""
    return re.sub(r"(?i)^my\b", lambda _: f"{rat.short}'s", name.rstrip(".") or name)


def told(world: World, fact: Fact) -> str:
    """A fact as the table hears it: in the second person, when one player is listening."""
    audience = players(world)
    if len(audience) != 1 or (fact.by == audience[0].id and in_first_person(fact.text)):
        return fact.text
    # Only where the name can be an object: mid-sentence, and before no surname or verb.
    name = rf"(?<=[a-z,] ){re.escape(audience[0].short)}\b(?!'| [A-Z]| (is|\w\w+s)\b)"
    return _swap(name, "you", to_you(audience[0], fact.text))


def recalled(world: World, fact: Fact) -> str:
    """A fact to set among the GM's sentences. What a player wrote stays their own words."""
    text = sentence(told(world, fact))
    return f"“{text}”" if fact.by and in_first_person(text) else text


def in_first_person(text: str) -> bool:
    return bool(re.search(r"\b(I|[Mm]y|me|mine|[Ww]e|[Oo]ur)\b", text))


def shorten(world: World, text: str) -> str:
    """People go by their short names after the first mention."""
    for named in _people(world):
        before, name, after = text.partition(named.name)
        text = before + name + after.replace(named.name, named.short)
    return text


def familiar(world: World, text: str) -> str:
    """People go by their short names throughout, once the scene has introduced them."""
    for named in _people(world):
        text = text.replace(named.name, named.short)
    return text


def stake(world: World, rat: Rat, clause: str) -> str:
    return yours(rat, familiar(world, clause))


def _people(world: World) -> list[Named]:
    return [*map(love_of, world.all(Rat)), *everyone(world)]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith(tuple(".!?…\"”'")) else ".")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def keywords(text: str) -> set[str]:
    """The words worth matching on, cut to their stems."""
    return {word[:5] for word in re.findall(r"\w{4,}", fold(text))} - _DULL


def given_name(name: str) -> str:
    return next((word for word in name.split() if fold(word).strip(".") not in TITLES), name)


def aliases(name: str, kind: str) -> list[str]:
    """The short name, then whatever else a player might call it."""
    bare = re.sub(r"(?i)^(the|an?|\S+'s) ", "", name)
    proper = [w for w in bare.split() if w[0].isupper() and len(w) > 2 and fold(w) not in TITLES]
    if kind == "person":
        short = proper[-1] if proper else name
        return list(dict.fromkeys([short, bare, *proper, *bare.split()[: bare != name]]))
    return list(dict.fromkeys([name, bare, *proper[:1]]))


def love_of(rat: Rat) -> Named:
    """The Love, as something that prose can mention."""
    return Named(name=rat.loves, aliases=aliases(rat.loves, rat.love_kind))


def guess_kind(name: str) -> str:
    """A first guess at what sort of thing a name stands for."""
    folded = fold(name)
    for kind, pattern in _KIND_HINTS.items():
        if re.search(pattern, folded):
            return kind
    if name[0].isupper():
        return "person"
    return "object" if folded.startswith(("the ", "my ", "a ")) else "idea"


def unused_name(table: Table) -> Mapping[str, str]:
    """A `name` and a `short` that nobody in the story has."""
    taken = {fold(alias) for one in everyone(table) for alias in (one.name, *one.aliases)}
    for _ in range(60):
        row = draw(table, "name")
        if not taken & {fold(row["name"]), fold(row["short"]), fold(given_name(row["name"]))}:
            return row
    name = f"{given_name(row['name'])}-{len(taken)}"  # a story with more people than names
    return {"name": name, "short": name}


def newcomer(table: Table, role: str) -> Person:
    row = unused_name(table)
    id = new_id(row["name"], everyone(table))
    return table.add(Person(id=id, name=row["name"], aliases=[row["short"]], role=role))


def everyone(world: World) -> Iterable[Named]:
    """All that can be the subject of a fact, and so need ids apart."""
    return (*world.all(Rat), *world.all(Hatred), *world.all(Person))


def _swap(pattern: str, word: str, text: str) -> str:
    def cased(found: re.Match[str]) -> str:
        before = f". {text[: found.start()]}"[-4:]
        return capital(word) if re.search(r"""([.!?:]["”]?\s+|\s["“])$""", before) else word

    return re.sub(pattern, cased, text)


_DULL = {
    *("about", "after", "alway", "been", "every", "from", "have", "into", "never", "nobod"),
    *("that", "their", "them", "there", "they", "this", "were", "what", "when", "which", "with"),
    *("worke", "your"),
}
_KIND_HINTS = {
    "person": r"\b(father|mother|dad|mum|brother|sister|son|daughter|uncle|aunt|cousin|wife|husband"
    r"|ex|boss|landlord|landlady|neighbou?r|teacher|friend|partner|grand\w+|niece|nephew)\b",
    "place": r"\b(street|road|house|hall|tower|school|prison|hospital|town|city|park|mine|mill|pier"
    r"|castle|church|temple|bridge|farm|station|estate|harbou?r)$",
    "group": r"\b(ltd|inc|co|corp\w*|company|council|guild|party|police|bank|board|gang|family|clan"
    r"|holdings|lettings|people)$|(ers|ists|ians|lords|men)$",
    "activity": r"\w{3}ing$",
    "idea": r"(ism|ness|ity|tion|ence|ance|acy)$",
}
