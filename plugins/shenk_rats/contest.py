"""Contests: bids, dice, gains and losses, and Wrath."""

from collections import Counter
from collections.abc import Mapping, Sequence

from shenk import GM, Number, Pool, Spread, Table, Verb, listing, percent, plural, prevail
from shenk_rats import deaths, rules, words
from shenk_rats.acting import agree
from shenk_rats.dice import D12, LOVE_DIE, contest_odds, gm_roll, roll_row, ruin
from shenk_rats.narration import Narration
from shenk_rats.state import POOLS, Ledger, Options, Rat, Situation, Stakes, actor, price

GM_DICE = {"easy": 2, "serious": 3, "hard": 5, "desperate": 7}
FREE = "free"
Bid = dict[str, int]
"""Dice by pool. `FREE` dice come from no pool, so they gain and lose nothing."""


def contest(table: Table, text: str) -> None:
    scene = table.one(Situation)
    if scene.stakes and scene.stakes.contested:
        Contest(table, scene.stakes).play()
    else:
        scene.stakes = None
        table.say("aside", "No roll, then. Nothing is settled.")


class Contest:
    def __init__(self, table: Table, stakes: Stakes) -> None:
        self.table, self.stakes, self.rat = table, stakes, actor(table)
        self.options = table.one(Options)
        self.free_dice = self.options.solo and self.options.free_dice
        rats = [self.rat, *(table.get(Rat, id) for id in stakes.against)]
        # The GM bids first, openly, and so do the Rats whom the GM plays.
        self.rats = {rat.id: rat for rat in sorted(rats, key=lambda rat: not rat.rival)}
        self.sides = [GM] * (stakes.difficulty != "none") + list(self.rats)
        self.failures: Counter[str] = Counter()
        self.scores: Mapping[str, int] = {}
        self.narration = Narration(table, stakes)
        self.called_off = ""

    def play(self) -> None:
        table, stakes, scene = self.table, self.stakes, self.table.one(Situation)
        win, lose = (stake.rstrip(".") for stake in (stakes.win, stakes.lose))
        table.say("stakes", f"Contest. Win, and {win}. Lose, and {lose}.")
        table.teach(rules.BIDS, *[rules.JUDGE] * self.options.solo)
        winner = prevail(self.sides, self._round)
        scene.stakes = None
        if self.called_off == "amend":  # the GM has the last word, and only a human one uses it
            scene.stakes = agree(table, agree(table, stakes, self.rat.seat), GM)
        if self.called_off:
            table.then("resolve")
            return
        self._settle_wrath(winner)
        self.narration.finish(winner)
        if stakes.victim and winner == self.rat.id:
            deaths.murder(table, table.get(Rat, stakes.victim), self.rat)

    def _round(self, number: int, sides: Sequence[str]) -> Mapping[str, int]:
        if number > 1:
            tied = f"A tie at {max(self.scores.values())}."
            self.table.say("result", tied, rules=[rules.PREVAILING])
        self.scores = {}
        bids = self._bids(number, list(sides))
        if len(bids) < 2:
            return dict.fromkeys(bids, 0)
        if not any(sum(bid.values()) for bid in bids.values()):
            self.table.say("result", "Nobody has a die to roll.", rules=[rules.NO_DICE])
            return {GM: 0} if GM in bids else {}
        rows: list[list[str]] = []
        self.scores = {
            side: self._roll(side, bids[side], rows) for side in [*self.rats, GM] if side in bids
        }
        used = [rules.BIDS]
        used += [rules.LOVE_DICE] * any(bid.get("love") for bid in bids.values())
        used += [rules.FREE_DICE] * any(bid.get(FREE) for bid in bids.values())
        self.table.say("roll", "", rows, rules=used)
        self.narration.round({side: sum(bid.values()) for side, bid in bids.items()}, self.scores)
        return {side: self.scores[side] for side in bids}

    def _bids(self, number: int, sides: list[str]) -> dict[str, Bid]:
        bids: dict[str, Bid] = {}
        for side in list(sides):
            if len(sides) == 1:  # everyone else has dropped out
                return {side: {}}
            verbs = {"drop": "drop out, and lose"} if number > 1 else {}
            if number == 1 and side == self.rat.id:
                verbs = {"amend": "change the stakes", "no": "no roll after all"}
            bid = self._gm_bid(verbs) if side == GM else self._bid(self.rats[side], bids, verbs)
            if not isinstance(bid, Verb):
                bids[side] = bid
            elif bid.verb == "drop":
                sides.remove(side)
                self.table.say("result", f"{words.capital(self._name(side))} drops out.")
            else:
                self.called_off = bid.verb
                return {}
        return bids

    def _gm_bid(self, verbs: dict[str, str]) -> Bid | Verb:
        pool = self.table.one(Ledger).challenge
        least = 2 if self.free_dice else min(1, pool)
        most = max(least, pool)
        # The hatreds that are left are the hardest, which keeps a long campaign moving.
        wanted = GM_DICE[self.stakes.difficulty] + min(2, len(self.rat.released))
        draft = max(least, min(wanted, most))
        question = Number(
            "gm-bid", f"GM, bid from {pool} Challenge Points.", draft, least, most, seat=GM
        )
        dice = self.table.ask(question.or_else(**verbs if most else {}))
        if isinstance(dice, Verb):
            return dice
        return {"challenge": min(dice, pool), FREE: max(0, dice - pool)}

    def _bid(self, rat: Rat, bids: Mapping[str, Bid], verbs: dict[str, str]) -> Bid | Verb:
        # The stakes speak of the acting Rat's Profession and Love. Others judge their own.
        judge = self.options.solo or rat is not self.rat
        trained = self.stakes.obstacle and self.stakes.obstacle.skill in rat.skills
        fitting = [
            "ability",
            *(self.stakes.applies if rat is self.rat else ["profession"] * bool(trained)),
        ]
        pools = {pool: rat.pools[pool] for pool in POOLS if judge or pool in fitting}
        bound = sum(rat.pools[pool] for pool in fitting if not (judge and pool == "love"))

        def dice(bid: Bid) -> Bid:
            return bid or ({FREE: 1} if self.free_dice else {})

        def odds(bid: Bid) -> str:
            if not bids:
                return plural(sum(dice(bid).values()), "die", "dice")
            return str(contest_odds(_pools(dice(bid)), *map(_pools, bids.values())))

        question = Spread(
            "bid",
            self._prompt(rat, bids, fitting, judge),
            _suggest_bid(rat, fitting, bids, least=min(1, bound)),
            pools,
            min(1, bound),
            seat=rat.seat,
            preview=odds,
        )
        if "drop" in verbs and not any(pools.values()) and not self.free_dice:
            verbs = {}
        while True:
            bid = self.table.ask(question.or_else(**verbs))
            if isinstance(bid, Verb):
                return bid
            if self._dares(rat, bid):
                return dice(bid)

    def _prompt(self, rat: Rat, bids: Mapping[str, Bid], fitting: list[str], judge: bool) -> str:
        notes = {"profession": rat.trade, "love": words.yours(rat, rat.loves)}
        for name in notes.keys() - fitting:
            notes[name] = "your call" if judge else "does not apply"
        pools = (
            f"{n.title()} {rat.pools[n]}" + (f" ({notes[n]})" if n in notes else "") for n in POOLS
        )
        so_far = listing(f"{self._name(side)} bids {sum(b.values())}" for side, b in bids.items())
        lead = f"{words.sentence(so_far)} " * bool(bids)
        return f"{lead}Your bid, {rat.short}?\n{' · '.join(pools)}"

    def _dares(self, rat: Rat, bid: Bid) -> bool:
        """Confirm a bid that could leave no Love."""
        if not rat.love or bid.get("love", 0) < rat.love:
            return True
        risk = percent(ruin(rat.love, Pool(rat.love, LOVE_DIE)))
        prompt = f"That is all of your Love: {risk} that it is lost, and {rat.short} with it. Roll?"
        return self.table.confirm("risk", prompt, seat=rat.seat)

    def _roll(self, side: str, bid: Bid, rows: list[list[str]]) -> int:
        if side == GM:
            succeeds, row = gm_roll(self.table, bid["challenge"], bid[FREE])
            rows.append(row)
            return succeeds
        rat, succeeds = self.rats[side], 0
        for pool, dice in zip(bid, _pools(bid), strict=True):
            label = "Free die" if pool == FREE else pool.title()
            roll = self.table.roll(f"{side}-{pool}", dice, f"{rat.short}'s {label}")
            effect = ""
            if pool != FREE:
                before = rat.pools[pool]
                rat.pools[pool] += roll["gain"] - roll["lose"]
                effect = f"{before} → {rat.pools[pool]}"
            rows.append(
                roll_row(f"{rat.short}'s {label}" if len(self.rats) > 1 else label, roll, effect)
            )
            succeeds += roll["succeed"]
            self.failures[side] += roll["fail"]
        return succeeds

    def _settle_wrath(self, winner: str | None) -> None:
        for rat in self.rats.values():
            involved = len(set(rat.hatreds) & set(self.stakes.hatreds))
            before, failures = rat.wrath, self.failures[rat.id]
            hatreds = plural(involved, "hatred")
            if rat.id == winner:
                rat.wrath = max(0, before - involved)
                verdict, rule, working = "wins", rules.WRATH_SHED, f"less {hatreds}"
            else:
                rat.wrath += failures + involved
                verdict, rule = "loses", rules.WRATH_GAINED
                working = f"{plural(failures, 'Failure')}, {hatreds}"
            text = f"{rat.short} {verdict}"
            if rat.id in self.scores:
                best = max(score for side, score in self.scores.items() if side != rat.id)
                text += f", {self.scores[rat.id]} to {best}"
            floor = " (it goes no lower)" * (not rat.wrath)
            why = [f"{rat.short}'s Wrath was {before}: {working}, makes {rat.wrath}{floor}."]
            if rat.wrath == before or rat.rival:
                self.table.say("result", f"{text}.", why=[*why, str(rule), str(rules.PREVAILING)])
                continue
            enough = rat.changed and before < price(self.table, rat) <= rat.wrath
            text += f". Wrath {before} → {rat.wrath} ({working}){': enough for a Change' * enough}."
            self.table.say("result", text, why=[*why, str(rules.PREVAILING)], rules=[rule])

    def _name(self, side: str) -> str:
        return "the GM" if side == GM else self.rats[side].short


def _pools(bid: Bid) -> list[Pool]:
    return [Pool(count, LOVE_DIE if pool == "love" else D12) for pool, count in bid.items()]


def _suggest_bid(rat: Rat, fitting: list[str], bids: Mapping[str, Bid], least: int) -> Bid:
    """Match the highest bid from the fuller pools, with one Love die if it can be spared."""
    wanted = max([2, *(sum(bid.values()) for bid in bids.values())])
    bid = Counter({"love": 1} if "love" in fitting and rat.love >= 3 else {})
    plain = [pool for pool in fitting if pool != "love"]
    for _ in range(wanted - bid.total()):
        fullest = max(plain, key=lambda pool: rat.pools[pool] - bid[pool])
        bid[fullest] += rat.pools[fullest] > bid[fullest]
    if bid.total() < least:
        bid["love"] = least
    return {pool: bid[pool] for pool in POOLS if bid[pool]}
