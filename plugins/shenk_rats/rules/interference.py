"""Interference: Rats fighting in the walls over whose claims will stand."""

from collections import Counter
from collections.abc import Mapping, Sequence

from shenk import Number, Odds, Table, is_absent, percent, plural, prevail
from shenk_rats.rules import citations
from shenk_rats.rules.dials import WRATH_GAINED
from shenk_rats.rules.dice import change_ruin, odds_against, pool_for
from shenk_rats.rules.hate import roll_hate
from shenk_rats.state import Rat


class Interference:
    """The traveller's roll, and the fight over it if any target wants one."""

    def __init__(self, table: Table, rat: Rat) -> None:
        self.table, self.rat = table, rat
        self.succeeds: dict[str, int] = {}
        self.failures: Counter[str] = Counter()

    def fight(self, targets: list[Rat]) -> tuple[Rat | None, int]:
        """Play the rolls. Return the Rat whose claims stand, if any, and their Succeeds."""
        self._roll(self.rat, self.rat.hate)
        for target in (one for one in targets if not is_absent(self.table, one.id)):
            if not target.rival:
                self.table.teach(citations.INTERFERENCE)
            self._roll(target, self._ask_dice(target, max(self.succeeds.values()), "lets it pass"))
        winner = prevail(list(self.succeeds), self._round)
        if len(self.succeeds) > 1:
            self._announce_and_add_wrath(winner)
        return (self.table.get(Rat, winner), self.succeeds[winner]) if winner else (None, 0)

    def _round(self, number: int, sides: Sequence[str]) -> Mapping[str, int]:
        if number == 1:
            return self.succeeds
        tie = self.succeeds[sides[0]]
        self.table.say("result", f"A tie at {tie}.", rules=[citations.PREVAILING])
        rats = [self.table.get(Rat, id) for id in sides]
        staying = {rat.id: rat.hate for rat in rats if rat.hate and rat.love}
        for rat in rats:
            if rat.id not in staying:
                spent = "Hate" if rat.love else "Love"
                self.table.say("result", f"{rat.short} has no {spent} left to go on with.")
            elif len(staying) > 1:
                staying[rat.id] = self._ask_reroll(rat)
                if not staying[rat.id]:
                    del staying[rat.id]
                    self.table.say("result", f"{rat.short} drops out.")
        if len(staying) > 1:
            for id, dice in staying.items():
                self._roll(self.table.get(Rat, id), dice)
        return {id: self.succeeds[id] for id in staying}

    def _ask_reroll(self, rat: Rat) -> int:
        """The dice that a tied Rat rolls next: all their Hate for the traveller, 0 to drop out."""
        if rat is not self.rat:
            return self._ask_dice(rat, self.rat.hate // 2, "drops out")
        risk = change_ruin(self.table, rat, rat.hate)
        prompt = f"Roll again, {rat.short}? It may cost Love: {percent(risk)} that none is left."
        again = self.table.confirm("again", prompt, seat=rat.seat, suggestion=risk < 0.2)
        return rat.hate if again else 0

    def _ask_dice(self, rat: Rat, against: int, zero_means: str) -> int:
        def odds(dice: int) -> Odds:
            return odds_against(pool_for(self.table, "hate", dice, rat.id), against)

        def preview(dice: int) -> str:
            if not dice:
                return zero_means
            risk = change_ruin(self.table, rat, dice)
            danger = f" · {percent(risk)} risk to your last Love" if risk else ""
            return f"{odds(dice)} against {against}{danger}"

        # Suggest the fewest dice that will probably win, or all of them if they may at least tie.
        enough = (n for n in range(1, rat.hate + 1) if odds(n).win >= 0.5)
        draft = next(enough, rat.hate if odds(rat.hate).lose <= 0.5 else 0)
        if not against and rat.id not in self.succeeds:  # a botched Change is not worth any Love
            draft = 0
        prompt = (
            f"Interfere with {self.rat.short}'s Change, {rat.short}? "
            f"Roll 1 to {rat.hate} Hate dice at risk to Love; 0 {zero_means}."
        )
        question = Number("interfere", prompt, draft, 0, rat.hate, seat=rat.seat, preview=preview)
        answer = self.table.ask(question.or_else(no=zero_means))
        return answer if isinstance(answer, int) else 0

    def _roll(self, rat: Rat, dice: int) -> None:
        if dice:
            if rat is not self.rat and rat.id not in self.succeeds:
                follows = f"{rat.short} follows {self.rat.short} into the walls."
                self.table.say("result", follows, rules=[citations.INTERFERENCE])
            roll = roll_hate(self.table, rat, dice)
            self.succeeds[rat.id] = roll["succeed"]
            self.failures[rat.id] += roll["fail"]

    def _announce_and_add_wrath(self, winner: str | None) -> None:
        name = self.table.get(Rat, winner).short if winner else "Nobody"
        foiled = f", and {self.rat.short}'s plan comes to nothing" if winner != self.rat.id else ""
        text = f"{name} wins the fight in the walls{foiled}."
        self.table.say("result", text, why=[str(citations.PREVAILING)])
        for rat in (self.table.get(Rat, id) for id in self.succeeds if id != winner):
            before, failures = rat.wrath, self.failures[rat.id]
            rat.wrath += WRATH_GAINED.apply(self.table, rat.id, failures)
            if rat.wrath != before and not rat.rival:
                text = f"{rat.short}: Wrath {before} → {rat.wrath} ({plural(failures, 'Failure')})."
                self.table.say("result", text, rules=[citations.INTERFERENCE_WRATH])
