"""Telling a contest: each side's Succeeds in order, then the winner's result and what it leaves."""

from collections import Counter
from collections.abc import Mapping

from shenk import GM, Fact, Table, Timeline, facts
from shenk_rats import feuds, rules, words
from shenk_rats.drafts import line, speak
from shenk_rats.state import Obstacle, Options, Rat, Setting, Situation, Stakes, actor
from shenk_rats.words import as_me, familiar, sentence, to_you


class Narration:
    """By the book every Succeed is narrated. By default each side speaks once, the winner last."""

    def __init__(self, table: Table, stakes: Stakes) -> None:
        self.table, self.stakes, self.rat = table, stakes, actor(table)
        self.scene = table.one(Situation)
        self.obstacle = stakes.obstacle or Obstacle()
        self.order: list[str] = []
        self.untold: Counter[str] = Counter()

    def round(self, bids: Mapping[str, int], succeeds: Mapping[str, int]) -> None:
        """The highest bid speaks first, and a player before the GM."""
        order = sorted(bids, key=lambda side: (-bids[side], self._seat(side) == GM))
        self.order = self.order or order
        self.untold.update(succeeds)
        while self.table.one(Options).narrate_each and self.untold.total():
            for side in order:
                if self.untold[side]:
                    self._moment(side, 1)
        best = max(succeeds.values())
        if GM in bids and self.untold[GM] and list(succeeds.values()).count(best) > 1:
            self._moment(GM, self.untold[GM])  # so that a tie is more than dice

    def finish(self, winner: str | None) -> None:
        each = self.table.one(Options).narrate_each
        self.table.teach(rules.NARRATING_EACH if each else rules.NARRATING)
        for side in self.order:
            if side != winner and self.untold[side]:
                self._moment(side, self.untold[side])
        won = winner == self.rat.id
        stake = sentence(self.stakes.win if won else self.stakes.lose)
        # The table's telling of a result only holds while that stake is as the table wrote it.
        clause = self.obstacle.win if won else self.obstacle.lose
        drawn = stake == sentence(words.stake(self.table, self.rat, clause))
        if drawn:
            result = self.obstacle.won if won else self.obstacle.lost
        else:
            result = f"{stake} {line(self.table, 'outcome/won' if won else 'outcome/lost')}"
        self._result(winner, to_you(self.rat, familiar(self.table, result)), stake)
        if not (won and self.stakes.victim):  # a death is a fact by its own rule
            mark = self.obstacle.gain if won else self.obstacle.loss
            self._leave_mark(won, mark if drawn else stake)
        self.scene.outcome = "won" if won else "lost"
        self.scene.beaten = won and self.scene.hatreds[0] in self.stakes.hatreds
        self.scene.obstacle, self.scene.others = None, []

    def _seat(self, side: str) -> str:
        return GM if side == GM else self.table.get(Rat, side).seat

    def _moment(self, side: str, count: int) -> None:
        table = self.table
        self.untold[side] -= count
        if self._seat(side) == GM:
            foe = self.scene.foe if side == GM else table.get(Rat, side).name
            draft = familiar(table, line(table, "setback", self.rat, foe=foe))
            table.narrate("moment", to_you(self.rat, draft), brief="")
            return
        rat = table.get(Rat, side)
        opponents = [id for id in self.order if id != side]
        foe = self.scene.foe if GM in opponents else table.get(Rat, opponents[0]).name
        draft = familiar(table, line(table, f"moment/{self.obstacle.skill}", rat, foe=foe))
        what = "is your good moment" if count == 1 else "are your good moments"
        speak(self.table, rat, "narration", f"What {what}, {rat.short}?", as_me(rat, draft))

    def _result(self, winner: str | None, draft: str, stake: str) -> None:
        if winner and self._seat(winner) != GM:
            rat = self.table.get(Rat, winner)
            draft = draft if rat is self.rat else f"I get my way, and {self.rat.short} does not."
            speak(self.table, rat, "narration", f"How does it turn out, {rat.short}?", draft)
            return
        brief = f"The player has lost, and this is fixed: {stake}"
        self.table.narrate("result", draft, brief, outcome="failure", averted=self.stakes.win)

    def _leave_mark(self, won: bool, text: str) -> None:
        """The outcome becomes a fact, for later scenes to recall and a Change to unwrite."""
        table, hatred = self.table, self.scene.hatreds[0]
        text = words.shorten(table, text)
        fact = Fact(subject=hatred, text=text, aspect="won" if won else "lost", event=True)
        fact.year = table.one(Setting).year
        fact.causes = [cause.id for cause in facts(table, hatred) if cause.aspect == "standing"]
        Timeline(table).add(fact)
        feuds.note(table, self.rat, fact)
