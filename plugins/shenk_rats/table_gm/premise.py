"""A Rat made from the player's own words, with nothing of a ready-made setting."""

import re
from dataclasses import dataclass

from shenk import Premise, Someone, Table, capital, fold, names_in, own_name, sentences
from shenk_rats import grammar
from shenk_rats.names import aliases, given_name, guess_kind, is_taken, love_kind
from shenk_rats.rules.answers import HatredSpec, Opening, RatSpec
from shenk_rats.state import FACT, NAME, Options, Rat, Setting
from shenk_rats.table_gm.draw import draw, line

AGE, LONG_AGO = 45, 12  # years, unless the premise needs more
NAMELESS = "Nameless"
FILLER_HATREDS = {
    "those who did nothing": "group",
    "the lie that is told about it": "idea",
    "the place where it happened": "place",
    "those who gained by it": "group",
    "the silence since": "idea",
}
"""Hatreds that suit any story, added when the player names too few."""

_YEAR = re.compile(r"\b(\d{1,5}) ?(?:BCE?|B\.C\.)|\b(\d{3,4})s?\b(?! [a-z]+s\b)")
_PROFESSION = (
    r"(?:\bI'm|\bI’m|\bI am|{0},|{0} is) (?:an?|the) ([a-z][\w -]*?)"
    r"(?= (?:in|of|who|whose|when|that|at|on|from|with|and)\b|[,.]|$)"
)
_HATES = r"(?i)\b(?:hates?|loathes?|blames?|despises?) ([^.;!?]+)"
_LOVES = (
    r"(?i)\b(?:loves?|have left|live for) (?:is )?((?!to\b)[^.;!?]+?)"
    r"(?=,? (?:and|but|who|which)\b|[.;!?]|$)"
)
_WHY = r"(?i)(because|who|which|that|for|since)\b"


@dataclass
class Guesses:
    """What the premise seems to say about the Rat, which the player is then asked to correct."""

    name: str
    hatreds: str
    love: str
    year: str = ""  # if the premise has none


def guess_rat(premise: str) -> Guesses:
    people, name = names_in(premise)[0], own_name(premise)
    relatives = [one.name for one in people if one.role.startswith("your ")]
    others = [one.name for one in people if one.name not in (name, *relatives)]
    hated = [re.sub(r"(?i)\bI (also )?hate ", "", one) for one in re.findall(_HATES, premise)]
    hatreds = ", ".join(hated or others) or "those who did it"
    love = next(iter(re.findall(_LOVES, premise) or relatives[-1:]), "what is left of home")
    return Guesses(name[:NAME], hatreds[:FACT], love[:NAME])


def opening(table: Table, wished: Guesses) -> Opening:
    premise, name = Premise.of(table).text, wished.name or NAMELESS
    years = _years(premise) + _years(wished.year)
    now, rat = max(years, default=0), Rat(name=name, aliases=[given_name(name)])
    people, places = names_in(f"{premise}\nI think of {wished.love}")
    unowned = re.sub(r"\w+['’]s\b", "", wished.love)  # of "Teo's daughter", Teo is not the Love
    loved = next((one for one in people if one.name in unowned), None)
    rat.loves = loved.name if loved else grammar.as_theirs(rat, wished.love)
    trade = re.search(_PROFESSION.format(re.escape(name)), premise)
    hatreds = _parse_hatreds(table, rat, wished.hatreds, now)
    kind = "person" if loved else love_kind(wished.love)
    if kind == "person" and not loved:
        people.append(Someone(re.sub(r"(?i)^my\b", "your", wished.love), role="whom you love"))
    taken = {fold(word) for one in hatreds for word in (one.name, *one.aliases)}
    taken |= {fold(name), fold(rat.short)}
    told = [one.strip()[:FACT] for one in sentences(premise) if len(one.split()) > 3]
    return Opening(
        setting=next(iter(places), "Your own world"),
        year=now,
        rat=RatSpec(
            name=name,
            short=rat.short,
            age=min(10_000, max(AGE, now - min(years, default=0) + 20)),
            profession=trade[1][:NAME] if trade else "what life has taught",
            love=rat.loves,
            love_kind="person" if kind == "person" else "thing",
            bond=line(table, "bond", rat),
            hatreds=hatreds,
        ),
        people=[one for one in people if fold(one.name) not in taken][:12],
        facts=[one for one in told if all(one != hatred.reason for hatred in hatreds)][:20],
        stock=True,
    )


def stranger(table: Table, count: int) -> RatSpec:
    """A rival, or another player's Rat, with `count` hatreds that suit any setting."""
    names = (line(table, "byname") for _ in range(12))
    name = next((one for one in names if not is_taken(table, one)), f"Rat {table.count(Rat)}")
    rows = [draw(table, "yours/rival", name=name) for _ in range(-(-count // 3))]
    rat = Rat(name=name, loves=rows[0]["love"])
    hated = [row[key] for row in rows for key in ("first", "second", "third")]
    hated = [f"{one} ({at})" if one in hated[:at] else one for at, one in enumerate(hated)]
    year = table.one(Setting).year - LONG_AGO
    return RatSpec(
        name=name,
        short=name,
        age=AGE,
        profession=rows[0]["profession"],
        love=rat.loves,
        love_kind="thing",
        bond=line(table, "bond", rat),
        hatreds=[_hatred_spec(table, rat, one, "", year) for one in hated[:count]],
    )


def default_reason(rat: Rat, hatred: str) -> str:
    """The reason for a hatred, until the player gives one."""
    return f"{rat.short} hates {hatred}."


def gives_present_year(premise: str) -> bool:
    """Whether a premise gives the present year. One in a past-tense sentence does not count."""
    told = (one for one in sentences(premise) if not re.search(r"\b(was|were|\w{3,}ed)\b", one))
    return max(_years(premise), default=None) in _years(" ".join(told))


def _years(text: str) -> list[int]:
    return [-int(before) if before else int(after) for before, after in _YEAR.findall(text)]


def _parse_hatreds(table: Table, rat: Rat, listed: str, now: int) -> list[HatredSpec]:
    reasons: dict[str, str] = {}
    for part in filter(
        None, map(str.strip, re.split(r"[,;]| and |(?= (?:because|who|for) )", listed))
    ):
        if reasons and re.match(_WHY, part):
            name = list(reasons)[-1]
            if re.fullmatch(r"(?i)(the )?(those|people|man|woman|men|ones?|any\w+|every\w+)", name):
                reasons[f"{name} {part}"[:NAME]] = reasons.pop(name)
            else:
                why = f"{name}, {part}."
                lead = "I hate" if grammar.in_first_person(why) else f"{rat.short} hates"
                reasons[name] = f"{lead} {why}"
            continue
        named = names_in(f"I hate {re.sub(r'^(the|my) ([a-z-]+ )+(?=[A-Z])', '', part)}")[0]
        part = named[0].name if named and part.endswith(named[0].name) else part
        if fold(name := grammar.as_theirs(rat, part)[:NAME]) not in map(fold, reasons):
            reasons[name] = ""
    options, premise = table.one(Options), sentences(Premise.of(table).text)
    for spare in (*FILLER_HATREDS, *(f"an old wrong ({n})" for n in range(options.hate))):
        if len(reasons) < options.hate:
            reasons.setdefault(spare, "")
    specs = []
    for name, reason in list(reasons.items())[: max(options.hate, options.max_hate)]:
        short = aliases(name, guess_kind(name))[0]
        said = (one.strip() for one in premise if short in one and not re.search(_HATES, one))
        reason = reason or next(said, "")[:FACT]
        year = min(_years(reason) or _years(Premise.of(table).text) or [now])
        # With no date it is recent, so that any Change can reach it.
        specs.append(_hatred_spec(table, rat, name, reason, min(year, now - 1)))
    return specs


def _hatred_spec(table: Table, rat: Rat, name: str, reason: str, year: int) -> HatredSpec:
    kind = FILLER_HATREDS.get(name) or guess_kind(name)
    return HatredSpec(
        name=name,
        kind=kind,  # type: ignore[arg-type]
        reason=capital(reason or default_reason(rat, name)),
        year=year,
        standing=line(table, "standing", rat, hatred=name),
        aliases=aliases(name, kind) if name[0].isupper() or name.count(" ") < 4 else [],
    )
