"""Contests: rounds, gains and losses, and Wrath."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shenk import (
    GM,
    Step,
    Table,
    Text,
    Verb,
    capital,
    follow,
    listing,
    plural,
    prevail,
    which_step,
)
from shenk_rats.grammar import sentence
from shenk_rats.rules import citations, deaths, dials, dice
from shenk_rats.rules.bidding import FREE, Bid, gm_bid, rat_bid, side_name
from shenk_rats.rules.dials import price
from shenk_rats.rules.hate import give_up
from shenk_rats.rules.narration import Narration
from shenk_rats.rules.stakes import amend
from shenk_rats.state import Hatred, Options, Rat, Situation, Stakes, actor


def contest(table: Table, text: str) -> None:
    """Play the agreed contest. `text` is `again` if its terms have just been shown."""
    scene = table.one(Situation)
    if scene.stakes and scene.stakes.contested:
        Contest(table, scene.stakes).play(with_terms=not text)
    else:
        scene.stakes = None
        table.say("aside", "No roll, then. Nothing is settled.")


class Contest:
    def __init__(self, table: Table, stakes: Stakes) -> None:
        self.table, self.stakes, self.rat = table, stakes, actor(table)
        rats = [self.rat, *(table.get(Rat, id) for id in stakes.against)]
        # The GM bids first, openly, and so do the Rats whom the GM plays.
        self.rats = {rat.id: rat for rat in sorted(rats, key=lambda rat: not rat.rival)}
        self.sides = list(self.rats) if stakes.difficulty == "none" else [GM, *self.rats]
        self.failures: Counter[str] = Counter()
        self.scores: Mapping[str, int] = {}
        self.narration = Narration(table, stakes)
        self.called_off = ""

    def play(self, *, with_terms: bool) -> None:
        table, stakes, scene = self.table, self.stakes, self.table.one(Situation)
        if with_terms:
            table.say("stakes", "A contest.", self._terms())
        table.teach(citations.BIDS)
        if table.one(Options).solo and scene.stock:  # an author has said what applies
            table.teach(citations.JUDGE)
        winner = prevail(self.sides, self._round)
        if self.called_off == "wait":
            table.then("act", self._ask_for_words())
            return
        scene.stakes = None
        if self.called_off == "amend":  # the GM has the last word, and only a human one uses it
            scene.stakes = amend(table, amend(table, stakes, self.rat.seat), GM)
        if self.called_off:
            table.then("resolve")
            return
        self._settle_wrath(winner)
        self.narration.finish(winner)
        if stakes.victim and winner == self.rat.id:
            deaths.murder(table, table.get(Rat, stakes.victim), self.rat)
        if self.narration.forgiven:
            give_up(table, self.narration.forgiven)
        elif scene.beaten and self.rat.love and not scene.stock:
            table.teach(citations.ELIMINATING)

    def _terms(self) -> list[list[str]]:
        stakes, details = self.stakes, self.stakes.details
        held = {id for rat in self.rats.values() for id in rat.hatreds}  # no others count
        involved = listing(self.table.get(Hatred, id).name for id in stakes.hatreds if id in held)
        terms = {"Win": stakes.win, "Lose": stakes.lose, "Hatreds": involved}
        terms |= {pool.title(): getattr(details, pool) for pool in stakes.applies}
        return [[term, sentence(words)] for term, words in terms.items() if words]

    def _round(self, number: int, sides: Sequence[str]) -> Mapping[str, int]:
        has_player = any(side != GM and not self.rats[side].rival for side in sides)
        if not (has_player or self.table.one(Situation).stock):  # the GM does not play itself
            return {sides[0]: 0}
        if number > 1:
            between = listing(side_name(self.table, side) for side in sides)
            tied = f"A tie at {max(self.scores.values())}"
            tied += f", between {between}." if len(self.sides) > 2 else "."
            self.table.say("result", tied, rules=[citations.PREVAILING])
        self.scores = {}
        bids = self._bids(number, list(sides))
        if len(bids) < 2:
            return dict.fromkeys(bids, 0)
        if not any(sum(bid.values()) for bid in bids.values()):
            self.table.say("result", "Nobody has a die to roll.", rules=[citations.NO_DICE])
            return {GM: 0} if GM in bids else {}
        rows: list[list[str]] = []
        self.scores = {
            side: self._roll(side, bids[side], rows) for side in [*self.rats, GM] if side in bids
        }
        each = self.table.one(Options).narrate_each
        quoted = [citations.ONE_BID, citations.NARRATING_EACH if each else citations.NARRATING]
        used = [citations.BIDS]
        if GM in bids and not self.table.one(Situation).stock:
            used.append(citations.CHALLENGE)
        if any(bid.get("love") for bid in bids.values()):
            used.append(citations.LOVE_DICE)
        if any(bid.get(FREE) for bid in bids.values()):
            used.append(citations.FREE_DICE)
        self.table.say("roll", "", rows, why=map(str, quoted), rules=used)
        self.narration.round({side: sum(bid.values()) for side, bid in bids.items()}, self.scores)
        return {side: self.scores[side] for side in bids}

    def _bids(self, number: int, sides: list[str]) -> dict[str, Bid]:
        bids: dict[str, Bid] = {}
        for side in list(sides):
            if len(sides) == 1:  # everyone else has dropped out
                return {side: {}}
            verbs = self._alternatives_to_bid(number, side)
            if side == GM:
                bid = gm_bid(self.table, self.stakes, verbs)
            else:
                bid = rat_bid(self.table, self.rats[side], self.stakes, bids, verbs)
            while number > 1 and isinstance(bid, Verb) and bid.verb == "wait":
                self._answer_line_at_tie()
                bid = rat_bid(self.table, self.rat, self.stakes, bids, verbs)
            if not isinstance(bid, Verb):
                bids[side] = bid
            elif bid.verb == "drop":
                sides.remove(side)
                self.narration.gave_up |= side == self.rat.id
                self.table.say("result", f"{capital(side_name(self.table, side))} drops out.")
            else:
                self.called_off = bid.verb
                return {}
        return bids

    def _alternatives_to_bid(self, number: int, side: str) -> dict[str, str]:
        """What a side may say in place of a bid."""
        verbs = {"drop": "drop out, and lose"} if number > 1 else {}
        if side != self.rat.id:
            return verbs
        if number == 1:
            verbs = {"amend": "change the stakes", "no": "no roll after all"}
        if not self.table.one(Situation).stock:
            verbs["wait"] = "a question, something to say or a change of mind"
        return verbs

    def _ask_for_words(self) -> str:
        return self.table.ask(Text("instead", "What is it?", "Never mind.", seat=self.rat.seat))

    def _answer_line_at_tie(self) -> None:
        """Answer what the player says at a tie. The stakes stand, and no other move can be made."""
        table, line = self.table, self._ask_for_words()
        question = which_step(table, line, leave_out=[move.name for move in table.house.moves])
        brief = f"The contest is tied, and the player says this before bidding again: {line}"
        step = table.ask(replace(question, suggestion=Step("story"), brief=brief, improvise=True))
        if not follow(table, step, line, self.rat.short):
            brief = (
                "In two or three sentences, show how the others take what the player has just "
                f"said or done. The contest is still tied, so leave this open: {self.stakes.win}"
            )
            table.narrate("tie", "", brief, improvise=True)

    def _roll(self, side: str, bid: Bid, rows: list[list[str]]) -> int:
        if side == GM:
            succeeds, row = dice.gm_roll(self.table, bid["challenge"], bid[FREE])
            rows.append(row)
            return succeeds
        rat, succeeds = self.rats[side], 0
        for pool, count in bid.items():
            label = "Free die" if pool == FREE else pool.title()
            roll = dice.roll(
                self.table, f"{side}-{pool}", pool, count, side, f"{rat.short}'s {label}"
            )
            effect = ""
            if pool != FREE:
                before = rat.pools[pool]
                rat.pools[pool] = max(0, rat.pools[pool] + roll["gain"] - roll["lose"])
                effect = f"{before} → {rat.pools[pool]}"
            whose = f"{rat.short}'s " if len(self.rats) > 1 else ""
            rows.append(dice.roll_row(whose + label, effect, roll))
            succeeds += roll["succeed"]
            self.failures[side] += roll["fail"]
        return succeeds

    def _settle_wrath(self, winner: str | None) -> None:
        for rat in self.rats.values():
            involved = len(set(rat.hatreds) & set(self.stakes.hatreds))
            before, failures = rat.wrath, self.failures[rat.id]
            hatreds = plural(involved, "hatred")
            if rat.id == winner:
                usual, moved = involved, dials.WRATH_SHED.apply(self.table, rat.id, involved)
                rat.wrath = max(0, before - moved)
                verdict, rule, explanation = "wins", citations.WRATH_SHED, f"less {hatreds}"
            else:
                usual = failures + involved
                rat.wrath += (moved := dials.WRATH_GAINED.apply(self.table, rat.id, usual))
                verdict, rule = "loses", citations.WRATH_GAINED
                explanation = f"{plural(failures, 'Failure')}, {hatreds}"
            explanation += f", made {moved} by a house rule" if moved != usual else ""
            text = f"{rat.short} {verdict}"
            if rat.id in self.scores:
                best = max(score for side, score in self.scores.items() if side != rat.id)
                text += f", {self.scores[rat.id]} to {best}"
            floor = "" if rat.wrath else " (it goes no lower)"
            why = [f"{rat.short}'s Wrath was {before}: {explanation}, makes {rat.wrath}{floor}."]
            if rat.wrath == before or rat.rival:
                self.table.say(
                    "result", f"{text}.", why=[*why, str(rule), str(citations.PREVAILING)]
                )
                continue
            enough = rat.changed and before < price(self.table, rat) <= rat.wrath
            text += f". Wrath {before} → {rat.wrath} ({explanation})"
            text += ": enough for a Change." if enough else "."
            self.table.say("result", text, why=[*why, str(citations.PREVAILING)], rules=[rule])
