"""What a Rat goes back to do, and when."""

import re
from dataclasses import dataclass

from shenk import (
    Fact,
    Illegal,
    Named,
    Present,
    Table,
    Text,
    World,
    capital,
    facts,
    mentioned,
    named_in,
)
from shenk_rats import deaths, phrases, words
from shenk_rats.drafts import FACT, draw
from shenk_rats.names import love_of
from shenk_rats.state import Hatred, Rat, Setting, Situation, kind_of, living

_YEARS = (
    r"^(?:in |to |back to )?(\d{1,4})\b(?! years)",
    r"\b(\d{1,3}) years (?:ago|back)\b",
    r"(?:\b(?:back )?(?:in|to) (?:the \w+ of )?)?['’](\d\d)\b",
    r"\b(?:back )?(?:in|to) (?:the \w+ of )?(\d{3,4})\b",
    r"\b(\d{4})(?=\W*$|[,:])",
)


@dataclass(frozen=True)
class Intent:
    rat: Rat
    year: int
    act: str
    hatred: Hatred  # where in the web it strikes
    result: str  # the fact that the act would make true,
    replaces: Fact | None = None  # and the one it would end, if that is known
    target: Rat | None = None  # whom a rival has in mind


def earliest(world: World, rat: Rat) -> int:
    return max(1, min([rat.born, *world.values(Present, "year")]))


def ask_intent(table: Table, rat: Rat, said: str) -> Intent:
    """One answer holds the year and the act. What followed `/change` becomes the suggestion."""
    draft = _draft(table, rat)

    def read(text: str) -> Intent:
        year, act = _split(phrases.after_going_back(text), table.one(Setting).year)
        named = named_in(table, act, Hatred)
        hatred = named[0] if named else draft.hatred
        year = _year_of(table, rat, hatred) if year is None else year
        if not earliest(table, rat) <= year <= table.one(Setting).year:
            raise Illegal(
                f"{year} is out of reach. {rat.short} can go to any year from "
                f"{earliest(table, rat)} to {table.one(Setting).year}."
            )
        deaths.check_suicide(table, act)
        if not rat.changed and (phrases.is_suicide(act) or phrases.ended(act, living(table))):
            raise Illegal("The First Time cannot change any Rat's sheet, so no Rat can die of it.")
        if act in ("", draft.act):
            if draft.replaces and draft.replaces.event and year > draft.year:
                raise Illegal(
                    f"{year} is too late for that. Go to {draft.year}, or do something else."
                )
            return Intent(rat, year, draft.act, draft.hatred, draft.result, draft.replaces)
        wrongs = [fact for fact in facts(table, hatred.id) if fact.aspect == "reason"]
        averted = wrongs[0] if wrongs and named and hatred.id in rat.hatreds else None
        return Intent(rat, year, act, hatred, f"I went back to {act}, and it worked.", averted)

    def meaning(text: str) -> str:
        """How the text was read, if any of it had to be guessed."""
        intent = read(text)
        plain = str(intent.year) in text and intent.act in text
        return "" if plain else f"back to {intent.year}, to {intent.act}"

    suggestion = f"{draft.year}, {draft.act}"
    if said:
        try:
            suggestion = f"{(intent := read(said[:FACT])).year}, {intent.act}"
        except Illegal as reason:
            table.say("warning", str(reason))
    prompt = f"When, and to do what? ({earliest(table, rat)} or later)"
    question = Text(
        "intent", prompt, suggestion, FACT + 10, seat=rat.seat, check=read, preview=meaning
    )
    intent = read(text := table.ask(question))
    if understood := meaning(text):
        table.say("aside", f"{capital(understood)}.")
    return intent


def touched(world: World, intent: Intent) -> list[Rat]:
    """The other Rats whose name, Love or hatreds the act mentions."""
    others = (rat for rat in living(world) if rat is not intent.rat)
    return [r for r in others if r is intent.target or mentioned(intent.act, belongings(world, r))]


def belongings(world: World, rat: Rat) -> list[Named]:
    """A Rat, their Love and their hatreds, as another would name them."""
    love = love_of(rat)
    # "My brother" is the traveller's own, so a bare "brother" does not count.
    love.aliases = [alias for alias in love.aliases if not alias.islower() or " " in alias]
    return [rat, love, *(world.get(Hatred, id) for id in rat.hatreds)]


def _draft(table: Table, rat: Rat) -> Intent:
    """Undo the wrong behind the scene's hatred, or once that is done, bring the hatred low."""
    ids = [id for id in table.one(Situation).hatreds if id in rat.hatreds] or rat.hatreds
    hatred = table.get(Hatred, ids[0])
    known = {fact.aspect: fact for fact in facts(table, hatred.id)}
    year, kind, wrong = _year_of(table, rat, hatred), kind_of(table, hatred), known.get("reason")
    unavenged = wrong and wrong.text == hatred.reason and hatred.rat == rat.id
    if hatred.undo and unavenged and kind != "legacy":
        return Intent(rat, year, hatred.undo, hatred, hatred.undone, wrong)
    row = draw(table, f"change/{kind}", rat, hatred=hatred.name)
    act = words.as_me(rat, row["undo"])
    return Intent(rat, year, act, hatred, row["undone"], known.get("standing"))


def _year_of(world: World, rat: Rat, hatred: Hatred) -> int:
    """The year in which the hatred began, if the Rat can reach it."""
    years = [fact.year for fact in facts(world, hatred.id) if fact.year]
    return max(earliest(world, rat), min(years, default=0))


def _split(text: str, now: int) -> tuple[int | None, str]:
    """The year, if there is one, and the act as a bare verb phrase."""
    year = None
    if found := next(filter(None, (re.search(p, text, re.IGNORECASE) for p in _YEARS)), None):
        year = int(found[1])
        if "years" in found[0].lower():
            year = now - year
        elif len(found[1]) == 2 and now >= 100:
            year = now - (now - year) % 100
        text = f"{text[: found.start()].strip()} {text[found.end() :].strip()}"
    return year, re.sub(r"(?i)^((and|to|i|i will|i'll) )+(?!will )", "", text.strip(" ,.:;-–"))
