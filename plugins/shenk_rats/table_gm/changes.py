"""The tables' part in a Change: what to suggest, and what to make of a player's words."""

import re

from msgspec.structs import replace

from shenk import (
    Decision,
    Fact,
    Lines,
    Named,
    Premise,
    Record,
    Table,
    World,
    facts,
    keywords,
    mentioned,
    named_in,
)
from shenk_rats import grammar
from shenk_rats.names import love_of
from shenk_rats.rules import web
from shenk_rats.rules.answers import MAX_YEAR, Claim, Intent
from shenk_rats.rules.claims import DESCRIPTORS, Claims
from shenk_rats.state import Hatred, Link, Rat, Setting, Situation, actor, earliest, kind_of, living
from shenk_rats.table_gm import parse
from shenk_rats.table_gm.draw import draw, line


class Suggested(Record):
    """The tables' last suggestions, kept to recognise them when they come back as the answer."""

    collection = "_suggested"
    intent: Intent | None = None
    claims: dict[str, Claim] = {}


def suggest_intent(table: Table, question: Decision[str]) -> str:
    intent = table.one(Suggested).intent = _draft_intent(table, actor(table))
    return f"{table.one(Setting).date(intent.year)}, {intent.act}"


def read_intent(table: Table, question: Decision[Intent]) -> Intent:
    rat, setting = actor(table), table.one(Setting)
    text, offered = question.context
    year, act = parse.year_and_act(parse.strip_going_back(text), setting.year, setting.era)
    act = " ".join(text.split()) if parse.is_garbled(act) else act
    if not act:  # only the year is put right
        act = parse.year_and_act(offered, setting.year, setting.era)[1]
    suggested = table.one(Suggested).intent
    if not act or (suggested and act == suggested.act):
        intent = replace(suggested if act and suggested else _draft_intent(table, rat))
        old = table.find(Fact, intent.effect.replaces)
        if old and old.event and year is not None and year > intent.year:
            intent.refusal = (
                f"{year} is too late for that. Go to {intent.year}, or do something else."
            )
    else:
        intent = _typed_intent(table, rat, act)
    intent.year = intent.year if year is None else max(-MAX_YEAR, min(year, MAX_YEAR))
    others = (other for other in living(table) if other is not rat)
    intent.targets = [one.id for one in others if mentioned(intent.act, _targetable(table, one))]
    intent.journey = line(table, "scurry", rat, year=setting.date(intent.year))
    return intent


def suggest_claims(table: Table, question: Lines) -> list[str]:
    claims: Claims = question.context
    intent, rat, count = claims.intent, claims.rat, question.most
    if not intent.stock:  # the author has said what they might want
        if rat is not claims.traveller:
            return intent.counters[:count]
        return [intent.result, *intent.claims[:1], *DESCRIPTORS, *intent.claims[1:]][:count]
    hatred = table.get(Hatred, intent.hatred)
    if rat.hatreds and hatred.id not in rat.hatreds:
        hatred = table.get(Hatred, rat.hatreds[0])
    hold = next((f for f in facts(table, hatred.id) if f.aspect == "hold" and not f.nailed), None)
    meanings = table.one(Suggested).claims = {}

    def drafted(name: str, subject: str, old: Fact | None = None) -> str:
        text = line(table, name, rat, hatred=hatred.name, rival=claims.traveller.short)
        meanings[text] = Claim(subject=subject, replaces=old.id if old else "")
        return text

    if rat is not claims.traveller:
        freed = drafted("freed", hatred.id, hold)
        return [freed, *(drafted("counter", claims.traveller.id) for _ in range(count - 1))]
    if intent.unread:  # nothing of the tables' own would follow from it
        return [intent.result, *DESCRIPTORS][:count]
    first = [intent.result, drafted("freed", hatred.id, hold), *DESCRIPTORS]
    return [*first, *(drafted("boon", rat.id) for _ in range(count - len(first)))][:count]


def suggest_instead(table: Table, question: Decision[str]) -> str:
    claims: Claims = question.context
    return line(table, "boon", claims.rat) if claims.intent.stock else claims.intent.result[:500]


def read_claims(table: Table, question: Decision[list[Claim]]) -> list[Claim]:
    claims, texts = question.context
    known = dict.fromkeys(claims.intent.own_words, Claim()) | table.one(Suggested).claims
    known[claims.intent.result] = claims.intent.effect
    return [known.get(text) or _read_claim(table, claims, text) for text in texts]


def _draft_intent(table: Table, rat: Rat) -> Intent:
    """Undo the wrong behind the scene's hatred, or once that is done, bring the hatred low."""
    hatred = _current_hatred(table, rat)
    known = {fact.aspect: fact for fact in facts(table, hatred.id)}
    kind, old = kind_of(table, hatred), known.get("reason")
    reason_stands = old and old.text == hatred.reason
    if hatred.undo and reason_stands and hatred.rat == rat.id and kind != "legacy":
        act, result = hatred.undo, hatred.undone
    else:
        row = draw(table, f"change/{kind}", rat, hatred=hatred.name)
        act, result, old = grammar.as_me(rat, row["undo"]), row["undone"], known.get("standing")
    effect = Claim(subject=hatred.id, replaces=old.id if old else "")
    year = _year_of(table, rat, hatred)
    return Intent(year=year, act=act, hatred=hatred.id, result=result, effect=effect, stock=True)


def _typed_intent(table: Table, rat: Rat, act: str) -> Intent:
    named = named_in(table, act, Hatred)
    hatred = named[0] if named else _current_hatred(table, rat)
    result = f"I went back to {act}." if parse.is_verb_phrase(act) else f"This was done: “{act}”."
    return Intent(
        year=_year_of(table, rat, hatred),
        act=act,
        hatred=hatred.id,
        result=result,
        effect=_life_or_death_claim(table, rat, act) or Claim(subject=hatred.id),
        stock=True,
        unread=True,
    )


def _current_hatred(world: World, rat: Rat) -> Hatred:
    ids = [id for id in world.one(Situation).hatreds if id in rat.hatreds] or rat.hatreds
    return world.get(Hatred, ids[0])


def _year_of(world: World, rat: Rat, hatred: Hatred) -> int:
    """The year in which the hatred began, if the Rat can reach it."""
    years = [fact.year for fact in facts(world, hatred.id) if fact.year]
    return max(earliest(world, rat), min(years, default=world.one(Setting).year - 10))


def _targetable(world: World, rat: Rat) -> list[Named]:
    """A Rat, their Love and their hatreds, as another would name them."""
    love = love_of(rat)
    # "My brother" is the traveller's own, so a bare "brother" does not count.
    aliases = [alias for alias in love.aliases if not alias.islower() or " " in alias]
    return [
        rat,
        Named(name=love.name, aliases=aliases),
        *(world.get(Hatred, id) for id in rat.hatreds),
    ]


def _life_or_death_claim(world: World, rat: Rat, text: str) -> Claim | None:
    """The claim that the words make if they kill, destroy or bring back, or else None."""
    rats = [one for one in named_in(world, text, Rat) if one is not rat]
    if parse.is_suicide(text):
        return Claim(effect="suicide", subject=rat.id)
    if victim := parse.find_destroyed(text, (one for one in rats if not one.fate)):
        return Claim(effect="ends", subject=victim.id)
    if saved := parse.find_revived(text, (one for one in rats if one.fate)):
        return Claim(effect="revives", subject=saved.id)
    gone = parse.find_destroyed(text, named_in(world, text, Hatred))
    return Claim(effect="ends", subject=gone.id) if gone else None


def _read_claim(table: Table, claims: Claims, text: str) -> Claim:
    if len(kept := parse.descriptors_to_nail(text)) > 1:
        return Claim(refusal="Love and Profession take a Succeed each. Give them a line each.")
    if kept:
        return Claim(effect="love" if kept[0] == "love" else "profession")
    claim = _life_or_death_claim(table, claims.rat, text) or _guess_claim(table, claims, text)
    for other in living(table):
        theirs = _targetable(table, other)
        spared = other is not claims.rat and other not in claims.exposed
        if spared and (mentioned(text, theirs[:2]) or parse.find_destroyed(text, theirs)):
            claim.strikes = other.id
    return claim


def _guess_claim(table: Table, claims: Claims, text: str) -> Claim:
    """Guess what a typed claim is about, and which fact it overturns."""
    hatreds = named_in(table, text, Hatred)
    rats = named_in(table, text, Rat) or ([claims.rat] if grammar.in_first_person(text) else [])
    subject = [*hatreds, *rats, table.get(Hatred, claims.intent.hatred)][0]
    said = keywords(text) - keywords(" ".join(named.name for named in (*hatreds, *rats)))
    if not (hatreds or rats):  # it names nothing, so only its words can tell
        likely_aspect = ""
    elif subject in rats:
        likely_aspect = "home" if said & {"home", "house", "flat", "live", "lives"} else ""
    elif kind_of(table, table.get(Hatred, subject.id)) == "legacy":
        likely_aspect = "end" if parse.find_revived(text, [subject]) else ""
    else:
        likely_aspect = "hold" if rats else "standing"
    ids = {hatred.id for hatred in hatreds}
    links = {link.id for link in table.where(Link, ends=ids) if ids.issuperset(link.ends)}

    def match_score(fact: Fact) -> float:
        shared = len(said & keywords(fact.text))
        if fact.nailed and fact.aspect != "end":  # hard won, so only on a close match
            return shared - 1.5
        if fact.subject == subject.id:
            return shared + 1.5 if fact.aspect == likely_aspect else shared
        return shared + 2 if fact.subject in links else shared - 1.5

    if claims.intent.unread or Premise.of(table).text:  # the player says what it overturns
        is_theirs = subject in rats and re.search(rf"{re.escape(subject.short)}['’]s", text)
        return Claim(subject=claims.rat.id if is_theirs else subject.id)  # "Mara's car" is not Mara
    near = web.facts_around(table, web.distances(table, [*ids, claims.intent.hatred]))
    best = max(claims.loose(near), key=match_score, default=None)
    return Claim(subject=subject.id, replaces=best.id if best and match_score(best) >= 1 else "")
