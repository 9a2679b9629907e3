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
from shenk_rats.table_gm.characters import describe_link
from shenk_rats.table_gm.draw import draw, line, new_home

MOST_DOUBTED = 8
NO_ROWS_FOR = ("reason", "end", "unwritten", "death", "revival", "profession")
"""Aspects of facts that the tables could not rewrite with any sense."""


def picks(table: Table, question: Picks) -> list[str]:
    """Pick facts to change: most near the Change, one of another Rat's, one of the player's."""
    reshaping: Reshaping = question.context
    reach, succeeds = reshaping.reach, reshaping.succeeds
    if _must_ask_player(table, reshaping):
        return []
    loose = [fact for fact in Ripples(table, reach).ranked() if fact.id in question.options]
    others = [rat for rat in living(table) if rat is not reshaping.rat]
    reserved = []
    if succeeds >= 2:
        reserved += [fact.id for fact in loose if reach.owner(fact) in others][:1]
    if succeeds >= 4:
        home = [f.id for f in loose if f.subject == reach.felt_by.id and f.aspect != NOTED]
        home += [LOVE] if LOVE in question.options and not reshaping.rat.rival else []
        # An empty id saves the Succeed for a new fact.
        reserved.append(table.random.choice(["", "", *(id for id in home if id not in reserved)]))
    first = [fact.id for fact in loose if fact.id not in reserved][: succeeds - len(reserved)]
    reshaping.drafted = [*first, *filter(None, reserved)]
    return reshaping.drafted


def reshape(table: Table, question: Decision[Any]) -> dict[str, Any]:
    reshaping: Reshaping = question.context
    trades = {f"profession-{rat.id}": rat.trade for rat in reshaping.may_change_profession()}
    if _must_ask_player(table, reshaping) and not reshaping.picks:
        arrival = Arrival(doubted=_doubted(table, reshaping))
        price = [_cost_ripple(table, reshaping)] if reshaping.succeeds else []
        return {"follows": [], "ripples": price, "arrival": arrival, LOVE: "", **trades}
    rows, felt_by = Ripples(table, reshaping.reach), reshaping.felt_by
    ripples = [rows.instead_of(reshaping.loose[id]) for id in reshaping.picks if id != LOVE]
    if reshaping.kept_drafted_picks:
        ripples += [rows.twist() for _ in range(reshaping.succeeds - len(reshaping.picks))]
    renamed = {}
    if LOVE in reshaping.picks:
        renamed[LOVE] = {**draw(table, LOVE), "how": rows.explain("beloved", reshaping.rat)}
    chance = 0.3 if felt_by is reshaping.rat else 0.15
    may_change = reshaping.kept_drafted_picks and felt_by in reshaping.may_change_profession()
    if may_change and table.random.random() < chance:
        row = {**draw(table, "profession"), "how": rows.explain("profession", felt_by)}
        renamed[f"profession-{felt_by.id}"] = row
    names = {LOVE: "", **trades} | {key: row["text"] for key, row in renamed.items()}
    return {"follows": [], "ripples": ripples, "arrival": Arrival(renamed=renamed), **names}


def _must_ask_player(table: Table, reshaping: Reshaping) -> bool:
    """Whether the Change or the story is in the player's words, which tables cannot follow."""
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

    def match_score(fact: Fact) -> float:
        """Score a fact's overlap with the Change. Noted facts and reasons get a bonus."""
        is_a_wrong = fact.aspect == "reason" and fact.subject in rat.hatreds
        shared = 2 * len(mentioned(fact.text, named)) + len(words & keywords(fact.text))
        return shared + (2 if is_a_wrong else 0) + (1 if fact.aspect == NOTED else 0)

    loose = [  # but not what the web and the sheet rely on, nor a hatred with no reason given
        fact
        for fact in reshaping.loose.values()
        if fact.aspect not in ("link", LOVE) and not re.match(r"(\S+ hates?) [^,]*$", fact.text)
    ]
    best = sorted((fact for fact in loose if match_score(fact) > 1), key=match_score, reverse=True)
    acted_on = named_in(table, act, *NAMED)
    likely = [fact for fact in best if match_score(fact) > 2 and mentioned(fact.text, acted_on)]
    return {fact.id: fact in likely[:1] for fact in best[:MOST_DOUBTED]}


def _cost_ripple(table: Table, reshaping: Reshaping) -> Ripple:
    """A ripple that falls on somebody whom the player has spoken of, but not in this Change."""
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
    """Narrate one new fact, preferring a complication, and one about the Rat's own life."""
    reshaping: Reshaping = question.context
    rat, new = reshaping.felt_by, table.where(Fact, since=Timeline(table).number)
    felt = [f for f in new if f.aspect not in NO_ROWS_FOR and reshaping.reach.owner(f) is rat]
    if not felt:
        return ""
    is_shown = _must_ask_player(table, reshaping)  # the player has only just given the ripple
    fact = max(felt, key=lambda fact: (fact.nailed == is_shown, fact.subject == rat.id))
    if ":" in (told := grammar.told_to(table, rat, fact)):  # which cannot be set into a sentence
        return ""
    table.add(Echoed(id=fact.id))
    name = "arrival" if rat in (reshaping.rat, reshaping.claims.rat) else "tremor"
    return grammar.lowercase_after_colon(line(table, name, fact=told))


class Ripples:
    """Draws ripples for the latest Change from the tables."""

    def __init__(self, table: Table, reach: Reach) -> None:
        self._table, self._reach = table, reach
        change = table.get(Present, str(reach.present))
        self._slots = {"meddler": table.get(Rat, change.by).short, "year": str(change.year)}
        self._slots["cause"] = table.get(Hatred, reach.struck[0]).name

    def ranked(self) -> list[Fact]:
        """The facts that may change: unsettled ones first, then outward along the web."""

        def rank(fact: Fact) -> tuple[bool, bool, bool, float]:
            # A hatred's standing comes before its other facts, and facts once nailed come last.
            far = self._reach.distance(fact.subject) + (0 if fact.aspect == "standing" else 0.4)
            far += 0.6 * self._table.random.random()
            last = fact.nailed or fact.aspect == NOTED  # the tables cannot tell what follows
            return last, fact.unsettled != self._reach.present, not fact.unsettled, far

        return sorted((f for f in self._reach.loose() if f.aspect not in NO_ROWS_FOR), key=rank)

    def instead_of(self, fact: Fact) -> Ripple:
        """A ripple that replaces a fact with another way that the same matter could stand."""
        row = self._redraw(fact)
        return self._ripple(fact.id, self._redraw(fact) if row["text"] == fact.text else row)

    def twist(self) -> Ripple:
        """A new complication in the Rat's life."""
        return self._ripple("", self._draw_row("life", self._reach.felt_by))

    def explain(self, what: str, rat: Rat) -> str:
        """How a Rat comes to have another `home`, `profession` or `beloved`."""
        return grammar.shorten_repeats(self._table, self._draw_row(what, rat)["text"])

    def _redraw(self, fact: Fact) -> Mapping[str, str]:
        table = self._table
        if not (rat := self._reach.owner(fact)):
            return self._draw_link(table.get(Link, fact.subject))
        if fact.aspect in ("won", "lost"):
            return self._draw_row("unwritten", rat)
        if hatred := table.find(Hatred, fact.subject):
            struck = not self._reach.distance(hatred.id)
            aspect = "hold" if fact.aspect != "standing" else "struck" if struck else "near"
            return self._draw_row(f"{aspect}/{kind_of(table, hatred)}", rat, hatred=hatred.name)
        if fact.aspect == "home":
            return {"how": self.explain("home", rat), "text": new_home(table, rat)}
        return self._draw_row(f"love/{rat.love_kind}" if fact.aspect == "love" else "life", rat)

    def _draw_link(self, link: Link) -> Mapping[str, str]:
        ends = [self._table.get(Hatred, id) for id in link.ends]
        kinds = {end.id: kind_of(self._table, end) for end in ends}
        if "legacy" in kinds.values():
            return {"text": describe_link(self._table, *ends)}
        people = [end for end in ends if kinds[end.id] in ("person", "group")]
        a, b = sorted(ends, key=lambda end: end not in people)
        pair = ("things", "mixed", "people")[len(people)]
        return self._draw_row(f"link/{pair}", None, a=a.name, b=b.name)

    def _draw_row(self, name: str, rat: Rat | None, **slots: str) -> Mapping[str, str]:
        return draw(self._table, f"ripple/{name}", rat, **self._slots, **slots)

    def _ripple(self, was: str, row: Mapping[str, str]) -> Ripple:
        how, now = (
            grammar.shorten_repeats(self._table, row.get(key, "")) for key in ("how", "text")
        )
        return Ripple(was=was, how=how, now=now)
