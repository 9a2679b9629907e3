"""The tables' Reshaping: which facts a Change reaches first, and what they might become."""

import re
from collections.abc import Mapping
from typing import Any

from shenk import (
    NOTED,
    Decision,
    Fact,
    Picks,
    Premise,
    Present,
    Question,
    Table,
    Timeline,
    at_hand,
    keywords,
    mentioned,
    named_in,
)
from shenk_rats import grammar
from shenk_rats.names import NAMED
from shenk_rats.rules.answers import Arrival, Ripple
from shenk_rats.rules.reach import Reach
from shenk_rats.rules.reshaping import LOVE, Reshaping
from shenk_rats.state import Echoed, Hatred, Link, Rat, kind_of, living
from shenk_rats.table_gm.characters import describe
from shenk_rats.table_gm.draw import draw, line, new_home

MOST_DOUBTED = 8
NO_ROWS_FOR = ("reason", "end", "unwritten", "death", "revival", "profession")
"""Aspects of facts that the tables could not rewrite with any sense."""


def picks(table: Table, question: Picks) -> list[str]:
    """Most Succeeds follow the damage. One reaches another Rat, and one comes home."""
    reshaping: Reshaping = question.context
    reach, succeeds = reshaping.reach, reshaping.succeeds
    if _is_unread(table, reshaping):
        return []
    loose = [fact for fact in Ripples(table, reach).ranked() if fact.id in question.options]
    others = [rat for rat in living(table) if rat is not reshaping.rat]
    reserved = []
    if succeeds >= 2:
        reserved += [fact.id for fact in loose if reach.owner(fact) in others][:1]
    if succeeds >= 4:
        home = [f.id for f in loose if f.subject == reach.felt_by.id and f.aspect != NOTED]
        home += [LOVE] if LOVE in question.options and not reshaping.rat.rival else []
        # A blank keeps the Succeed back for something new.
        reserved.append(table.random.choice(["", "", *(id for id in home if id not in reserved)]))
    first = [fact.id for fact in loose if fact.id not in reserved][: succeeds - len(reserved)]
    reshaping.drafted = [*first, *filter(None, reserved)]
    return reshaping.drafted


def reshape(table: Table, question: Decision[Any]) -> dict[str, Any]:
    reshaping: Reshaping = question.context
    trades = {f"profession-{rat.id}": rat.trade for rat in reshaping.employable()}
    if _is_unread(table, reshaping) and not reshaping.picks:
        arrival = Arrival(doubted=_doubted(table, reshaping))
        price = [_price(table, reshaping)] if reshaping.succeeds else []
        return {"follows": [], "ripples": price, "arrival": arrival, LOVE: "", **trades}
    rows, felt_by = Ripples(table, reshaping.reach), reshaping.felt_by
    ripples = [rows.instead_of(reshaping.loose[id]) for id in reshaping.picks if id != LOVE]
    if reshaping.spends_all:
        ripples += [rows.twist() for _ in range(reshaping.succeeds - len(reshaping.picks))]
    renamed = {}
    if LOVE in reshaping.picks:
        renamed[LOVE] = {**draw(table, LOVE), "how": rows.explain("beloved", reshaping.rat)}
    chance = 0.3 if felt_by is reshaping.rat else 0.15
    if (
        reshaping.spends_all
        and felt_by in reshaping.employable()
        and table.random.random() < chance
    ):
        row = {**draw(table, "profession"), "how": rows.explain("profession", felt_by)}
        renamed[f"profession-{felt_by.id}"] = row
    names = {LOVE: "", **trades} | {key: row["text"] for key, row in renamed.items()}
    return {"follows": [], "ripples": ripples, "arrival": Arrival(renamed=renamed), **names}


def _is_unread(table: Table, reshaping: Reshaping) -> bool:
    """Whether the tables could not tell what follows, and must ask."""
    return reshaping.intent.unread or bool(Premise.of(table).text)


def _doubted(table: Table, reshaping: Reshaping) -> dict[str, bool]:
    """The facts that the Change may have undone, and whether each is the likeliest."""
    rat, act, made = reshaping.rat, reshaping.intent.act, reshaping.claims.made
    if not made or rat.rival or reshaping.felt_by.fate:
        return {}
    said = " ".join([act, *(fact.text for fact in made)])
    named = [one for one in named_in(table, said, *NAMED) if one is not rat]
    words = keywords(said) - keywords(" ".join(one.name for one in (*named, rat)))
    words -= keywords("This was done. I went back.")

    def likeness(fact: Fact) -> float:
        """One word will do for the player's own facts, and none for the wrongs done to them."""
        is_a_wrong = fact.aspect == "reason" and fact.subject in rat.hatreds
        shared = 2 * len(mentioned(fact.text, named)) + len(words & keywords(fact.text))
        return shared + 2 * is_a_wrong + (fact.aspect == NOTED)

    loose = [  # but not what the web and the sheet rely on, nor a hatred with no reason given
        fact
        for fact in reshaping.loose.values()
        if fact.aspect not in ("link", LOVE) and not re.match(r"(\S+ hates?) [^,]*$", fact.text)
    ]
    best = sorted((fact for fact in loose if likeness(fact) > 1), key=likeness, reverse=True)
    acted_on = named_in(table, act, *NAMED)
    likely = [fact for fact in best if likeness(fact) > 2 and mentioned(fact.text, acted_on)]
    return {fact.id: fact in likely[:1] for fact in best[:MOST_DOUBTED]}


def _price(table: Table, reshaping: Reshaping) -> Ripple:
    """It falls on somebody of whom the player has spoken, but whom the Change was not about."""
    rat = reshaping.felt_by
    act = " ".join([reshaping.intent.act, *(fact.text for fact in reshaping.claims.made)])
    told = " ".join([Premise.of(table).text, *(f.text for f in table.where(Fact, aspect=NOTED))])
    others = [one.short for one in mentioned(told, at_hand(table)) if not mentioned(act, [one])]
    who = table.random.choice(others) if others else "somebody close to you"
    row = draw(table, "yours/ripple", rat, who=who)
    if (by := reshaping.claims.rat) is not rat:
        for own in ("you changed", "you undid", "you meant", "your change", "Your change"):
            theirs = f"{by.short}'s change" if own.endswith("change") else by.short + own[3:]
            row = {key: text.replace(own, theirs) for key, text in row.items()}
    question = Question(row["question"], row["fact"])
    return Ripple(how=row["text"], now=row["open"], question=question)


def aftermath(table: Table, question: Decision[str]) -> str:
    """Land on one new fact: a complication if there is one, and the nearer home the better."""
    reshaping: Reshaping = question.context
    rat, new = reshaping.felt_by, table.where(Fact, since=Timeline(table).number)
    felt = [f for f in new if f.aspect not in NO_ROWS_FOR and reshaping.reach.owner(f) is rat]
    if not felt:
        return ""
    is_shown = _is_unread(table, reshaping)  # the player has only just given the ripple
    fact = max(felt, key=lambda fact: (fact.nailed == is_shown, fact.subject == rat.id))
    if ":" in (told := grammar.told_to(table, rat, fact)):  # which cannot be set into a sentence
        return ""
    table.add(Echoed(id=fact.id))
    name = "arrival" if rat in (reshaping.rat, reshaping.claims.rat) else "tremor"
    return grammar.run_on(line(table, name, fact=told))


class Ripples:
    """The rows for the latest Change."""

    def __init__(self, table: Table, reach: Reach) -> None:
        self._table, self._reach = table, reach
        change = table.get(Present, str(reach.present))
        self._slots = {"meddler": table.get(Rat, change.by).short, "year": str(change.year)}
        self._slots["cause"] = table.get(Hatred, reach.struck[0]).name

    def ranked(self) -> list[Fact]:
        """What may change: first what is unsettled, then outward along the web."""

        def rank(fact: Fact) -> tuple[bool, bool, bool, float]:
            # What a hatred is comes before what hangs on it, and what was once nailed comes last.
            far = self._reach.far(fact.subject) + 0.4 * (fact.aspect != "standing")
            far += 0.6 * self._table.random.random()
            last = fact.nailed or fact.aspect == NOTED  # the tables cannot tell what follows
            return last, fact.unsettled != self._reach.present, not fact.unsettled, far

        return sorted((f for f in self._reach.loose() if f.aspect not in NO_ROWS_FOR), key=rank)

    def instead_of(self, fact: Fact) -> Ripple:
        """Another way that the same matter could stand."""
        row = self._draw(fact)
        return self._ripple(fact.id, self._draw(fact) if row["text"] == fact.text else row)

    def twist(self) -> Ripple:
        """A new complication in the Rat's life."""
        return self._ripple("", self._row("life", self._reach.felt_by))

    def explain(self, what: str, rat: Rat) -> str:
        """How a Rat comes to have another `home`, `profession` or `beloved`."""
        return grammar.shorten(self._table, self._row(what, rat)["text"])

    def _draw(self, fact: Fact) -> Mapping[str, str]:
        table = self._table
        if not (rat := self._reach.owner(fact)):
            return self._link(table.get(Link, fact.subject))
        if fact.aspect in ("won", "lost"):
            return self._row("unwritten", rat)
        if hatred := table.find(Hatred, fact.subject):
            struck = not self._reach.far(hatred.id)
            aspect = "hold" if fact.aspect != "standing" else "struck" if struck else "near"
            return self._row(f"{aspect}/{kind_of(table, hatred)}", rat, hatred=hatred.name)
        if fact.aspect == "home":
            return {"how": self.explain("home", rat), "text": new_home(table, rat)}
        return self._row(f"love/{rat.love_kind}" if fact.aspect == "love" else "life", rat)

    def _link(self, link: Link) -> Mapping[str, str]:
        ends = [self._table.get(Hatred, id) for id in link.ends]
        kinds = {end.id: kind_of(self._table, end) for end in ends}
        if "legacy" in kinds.values():
            return {"text": describe(self._table, *ends)}
        people = [end for end in ends if kinds[end.id] in ("person", "group")]
        a, b = sorted(ends, key=lambda end: end not in people)
        pair = ("things", "mixed", "people")[len(people)]
        return self._row(f"link/{pair}", None, a=a.name, b=b.name)

    def _row(self, name: str, rat: Rat | None, **slots: str) -> Mapping[str, str]:
        return draw(self._table, f"ripple/{name}", rat, **self._slots, **slots)

    def _ripple(self, was: str, row: Mapping[str, str]) -> Ripple:
        how, now = (grammar.shorten(self._table, row.get(key, "")) for key in ("how", "text"))
        return Ripple(was=was, how=how, now=now)
