"""Narrating a contest: each side's Succeeds in order, then the result and the fact it leaves."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from shenk import DRAFT, GM, Fact, Table, Timeline, facts, plural
from shenk_rats import grammar
from shenk_rats.rules import feuds
from shenk_rats.rules.hate import given_up_in, peace_brief
from shenk_rats.rules.speaking import ask_narration, lost_love_brief
from shenk_rats.state import Hatred, Options, Rat, Setting, Situation, Stakes, actor

MOST_BLOWS = 3  # the most of the GM's Succeeds that one passage narrates


class Moment(NamedTuple):
    """Context for drafting one Succeed: whose, against whom, and by what skill."""

    rat: Rat
    foe: str
    skill: str = ""


class Result(NamedTuple):
    """Context for drafting a result. `particulars` is empty if stakes were amended."""

    won: bool
    stake: str
    particulars: str


class Narration:
    """Narrates one contest. Each side speaks once, the winner last, unless `narrate_each` is on."""

    def __init__(self, table: Table, stakes: Stakes) -> None:
        self.table, self.stakes, self.rat = table, stakes, actor(table)
        self.scene = table.one(Situation)
        self.order: list[str] = []
        self.untold: Counter[str] = Counter()
        self.gave_up = False
        self._love_before = self.rat.love
        self.forgiven: list[str] = []  # hatreds that the winner gave up as they told it
        self._loser_actions: list[str] = []

    def round(self, bids: Mapping[str, int], succeeds: Mapping[str, int]) -> None:
        """Narrate one round. The highest bid speaks first, and a player before the GM."""
        order = sorted(bids, key=lambda side: (-bids[side], self._seat(side) == GM))
        self.order = self.order or order
        self.untold.update(succeeds)
        while self.table.one(Options).narrate_each and self.untold.total():
            for side in order:
                if self.untold[side]:
                    self._narrate_succeeds(side, 1)
        tied = [side for side in succeeds if succeeds[side] == max(succeeds.values())]
        if len(tied) == 1 or (
            all(self._seat(side) == GM for side in tied) and not self.scene.stock
        ):
            return  # no tie, or one that no player is part of
        brief = (
            f"The contest is tied. At stake: {grammar.sentence(self.stakes.win)} Nobody has it "
            "yet. In a few sentences, give the struggle a new turn that makes both going on and "
            "giving up costly."
        )
        if GM in bids and self.untold[GM]:
            self._narrate_succeeds(GM, self.untold[GM], brief)
        else:
            self.table.narrate("tie", "", brief, improvise=True)
        if not self.scene.stock:  # that passage covered every side's Succeeds
            self.untold.clear()

    def finish(self, winner: str | None) -> None:
        if not self.scene.stock:
            self._narrate_opposition(winner)
        for side in self.order:
            if side != winner and self.untold[side]:
                self._narrate_succeeds(side, self.untold[side])
        won, stakes, details = winner == self.rat.id, self.stakes, self.stakes.details
        stake = stakes.win if won else stakes.lose
        written_for, particulars, mark = (
            (details.win, details.won, details.gain)
            if won
            else (details.lose, details.lost, details.loss)
        )
        if grammar.sentence(written_for) != grammar.sentence(stake):  # it has been amended
            particulars = mark = ""
        told = self._narrate_result(winner, Result(won, grammar.sentence(stake), particulars))
        mine = [id for id in stakes.hatreds if id in self.rat.hatreds]
        self.scene.hatreds = list(dict.fromkeys([*mine[:1], *self.scene.hatreds]))
        if not (won and stakes.victim):  # a death is a fact by its own rule
            self._record_outcome(won, told if won else "", mark or grammar.sentence(stake))
        self.scene.outcome = "won" if won else "lost"
        self.scene.beaten = won and bool(mine)
        for chief in (self.table.get(Hatred, id) for id in mine[:1]):
            chief.beaten_by = [id for id in chief.beaten_by if id != self.rat.id]
            chief.beaten_by += [self.rat.id] if won else []
        self.scene.obstacle, self.scene.others, self.scene.idea = None, [], ""

    def _seat(self, side: str) -> str:
        return GM if side == GM else self.table.get(Rat, side).seat

    def _narrate_opposition(self, winner: str | None) -> None:
        """Narrate the Succeeds of the GM's sides. If both have several, the Rat answers once."""
        theirs = [side for side in self.order if self._seat(side) == GM]
        lost = winner is None or winner in theirs
        count = sum(self.untold.pop(side, 0) for side in theirs) - lost  # the result takes one
        if count < 1 or (lost and not self.untold.total()):  # or nobody has an answer to give
            return
        landed = ""
        if count > 1 and (mine := self.untold[self.rat.id]) > 1:
            self._tell_blows(theirs[0], 1, "Leave the contest wide open, for the player to answer.")
            prompt = f"Your turn. Spend one of your {mine} Succeeds on one move, not yet the last."
            moment = Moment(self.rat, self.scene.foe, self.stakes.details.skill)
            if not ask_narration(self.table, self.rat, "narration", prompt, moment):
                return
            self.untold[self.rat.id] -= 1
            count, landed = count - 1, "First show what the player has just done land, in full. "
        if lost:
            ending = (
                f"{self.rat.short} is going to lose, and this is coming: "
                f"{grammar.sentence(self.stakes.lose)} Let it cost no more than that. Stop at "
                "the brink, while there is time for one act that could save something else."
            )
        else:
            ending = (
                "They will have the last word, and win it. Leave that to them, and show the "
                "resistance giving way."
            )
        self._tell_blows(theirs[0], count, landed + ending)

    def _tell_blows(self, side: str, count: int, how: str) -> None:
        brief = (
            f"The dice give the opposition {plural(min(MOST_BLOWS, count), 'blow')}. A blow is "
            "something done or said to resist, that stings and will be remembered. It does no "
            "lasting harm that the player has not staked. Give no count. The player is after this: "
            f"{grammar.sentence(self.stakes.win)} {how}"
        )
        self._narrate_succeeds(side, 0, brief)

    def _narrate_succeeds(self, side: str, count: int, brief: str = "") -> None:
        table = self.table
        self.untold[side] -= count
        if self._seat(side) == GM:
            foe = self.scene.foe if side == GM else table.get(Rat, side).name
            brief = brief or (
                f"In two or three sentences, show one thing go the way of "
                f"{'the opposition' if side == GM else foe}: a small cost that leaves the stake "
                f"within reach. Stop before the result. The stake: {self.stakes.win}"
            )
            table.narrate("moment", DRAFT, brief, improvise=True, context=Moment(self.rat, foe))
            return
        rat = table.get(Rat, side)
        opponents = [id for id in self.order if id != side]
        foe = self.scene.foe if GM in opponents else table.get(Rat, opponents[0]).name
        lost = "" if table.one(Options).narrate_each else "You lose, but not outright. "
        prompt = f"{lost}What goes your way, {rat.short}?"
        if lost and not self.scene.stock:
            prompt = (
                f"You cannot win, but you have {plural(count, 'Succeed')} to spend, and what you "
                f"do now will hold. What is it, {rat.short}?"
            )
        moment = Moment(rat, foe, self.stakes.details.skill)
        said = ask_narration(table, rat, "narration", prompt, moment)
        if said:
            self._loser_actions.append(
                f"{rat.short} spent Succeeds on this, so it holds as far as the loss allows: {said}"
            )

    def _narrate_result(self, winner: str | None, result: Result) -> str:
        """Narrate the result. Return the player's own telling of it, if they gave one."""
        table, cost = self.table, lost_love_brief(self.rat, self._love_before)
        if not winner or self._seat(winner) == GM:
            lost = "gives up" if self.gave_up else "has lost"
            told = f"{self.rat.short} {lost}: {result.stake} Go on from what has been told."
            yields = "Change whatever follows that does not agree." if self._loser_actions else ""
            brief = " ".join([told, *self._loser_actions, cost, yields])
            table.narrate(
                "result",
                result.particulars or DRAFT,
                brief,
                outcome="failure",
                averted=self.stakes.win,
                improvise=not result.particulars,
                context=result,
            )
            return ""
        rat = table.get(Rat, winner)
        prompt = f"How does it turn out, {rat.short}?"
        if not self.scene.stock:
            prompt = f"How do you win it, {rat.short}?"
            if left := self.untold[winner]:
                prompt = f"You have {plural(left, 'Succeed')} to spend, one action each. {prompt}"
        said = ask_narration(table, rat, "narration", prompt, result)
        brief = f"{rat.short} has won, and this is fixed: {result.stake}\n"
        if said:
            brief += (
                "The player has told how, and every word of that stands. Do not tell it again. Go "
                "on from it, with what it brings them in particulars, and how others take it. Use "
                f"only as much of this as agrees with them: {result.particulars}"
            )
        else:
            brief += f"Play it out as a scene, with every particular. {result.particulars}"
        draft = "" if said else result.particulars or result.stake
        if said and rat is self.rat and not self.scene.stock:
            self.forgiven = given_up_in(table, said)
            brief += f"\n{peace_brief(table, rat, self.forgiven)}" if self.forgiven else ""
        table.narrate("payoff", draft, f"{brief} {cost}", outcome="success", improvise=True)
        return "" if said == result.particulars or said.startswith(result.stake) else said

    def _record_outcome(self, won: bool, told: str, mark: str) -> None:
        """Record the outcome as a fact, for later scenes to recall and a Change to unwrite."""
        table, hatred = self.table, self.scene.hatreds[0]
        fact = Fact(subject=hatred, text=told or mark, aspect="won" if won else "lost", event=True)
        fact.by, fact.year = self.rat.id if told else "", table.one(Setting).year
        fact.from_gm = not (told or self.scene.stock)  # so that an author may bring it up to date
        fact.causes = [cause.id for cause in facts(table, hatred) if cause.aspect == "standing"]
        Timeline(table).add(fact)
        feuds.record_outcome(table, self.rat, fact)
