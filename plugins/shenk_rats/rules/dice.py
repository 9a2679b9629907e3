"""The game's dice, and their exact odds."""

from fractions import Fraction
from functools import cache
from operator import itemgetter

from shenk import GM, Die, Odds, Pool, Roll, Table, World, chances
from shenk_rats.rules.dials import SUCCEEDS_ON
from shenk_rats.state import Ledger, Rat

MOST_DICE = 200
"""The largest pool whose odds a player may ask for."""


@cache
def d12(succeeds_on: int, *, love: bool = False) -> Die:
    """The die for both rolls. In a Change, `gain` is a Change Point and `lose` is Love."""
    faces = {
        face: {
            "succeed": int(face >= succeeds_on),
            "fail": int(face < succeeds_on),
            "gain": int(face in (1, 12)),
            "lose": int(5 <= face <= 8),
        }
        for face in range(1, 13)
    }
    return Die("d12", faces).rerolling(below=succeeds_on) if love else Die("d12", faces)


def roll(table: Table, key: str, name: str, count: int, who: str, label: str) -> Roll:
    """Roll `count` d12s. `name` is what house rules call the roll, such as `love` or `gm`."""
    succeeds_on = SUCCEEDS_ON.apply(table, who) if count else 7
    return table.roll(key, Pool(count, d12(succeeds_on, love=name == "love"), name, who), label)


def pool_for(world: World, name: str, count: int, who: str) -> Pool:
    """The pool that a roll would use, house rules included, for working out odds."""
    die = d12(SUCCEEDS_ON.read(world, who), love=name == "love")
    return world.pool(Pool(count, die, name, who))


def gm_roll(table: Table, paid: int, free: int) -> tuple[int, list[str]]:
    """The GM's Succeeds, and a row that shows them. Only paid dice move Challenge Points."""
    ledger = table.one(Ledger)
    before = ledger.challenge
    staked = roll(table, "gm", "gm", paid, GM, "The GM, from Challenge Points")
    spare = roll(table, "gm-free", "gm-free", free, GM, "The GM, for free")
    ledger.challenge = max(0, ledger.challenge + staked["gain"] - staked["lose"])
    effect = f"pool {before} → {ledger.challenge}" if paid else ""
    return staked["succeed"] + spare["succeed"], roll_row("GM", effect, staked, spare)


def roll_row(label: str, effect: str, *rolls: Roll) -> list[str]:
    succeeds = sum(one["succeed"] for one in rolls)
    faces = tuple(face for one in rolls for face in one.faces)
    dropped = tuple(face for one in rolls for face in one.dropped)
    count = {0: "none", 1: "1 succeeds"}.get(succeeds, f"{succeeds} succeed")
    bonus = {"succeed": sum(one.bonus.get("succeed", 0) for one in rolls)}
    return [label, str(Roll(rolls[0].die, faces, dropped, bonus)), count, effect]


def bid_odds(world: World, who: str, gm: int, **bid: int) -> Odds:
    """The odds of one round, for a bid by pool against so many of the GM's dice."""
    mine = [pool_for(world, name, count, who) for name, count in bid.items()]
    return contest_odds(mine, [pool_for(world, "gm", gm, GM)])


def contest_odds(mine: list[Pool], *others: list[Pool]) -> Odds:
    """The odds of one round, for the first side."""
    return Odds.of(*(chances(*side, score=itemgetter("succeed")) for side in (mine, *others)))


def odds_against(pool: Pool, succeeds: int) -> Odds:
    """The odds of beating Succeeds that are already on the table."""
    mine = chances(pool, score=itemgetter("succeed"))
    return Odds.of(mine, {succeeds: Fraction(1)})


def change_ruin(world: World, rat: Rat, dice: int) -> Fraction:
    """The chance that rolling so many Hate dice leaves a Rat with no Love."""
    return ruin(rat.love, pool_for(world, "hate", dice, rat.id))


def ruin(love: int, pool: Pool) -> Fraction:
    """The chance that a roll leaves no Love, if nothing is let go and every gain goes to Love."""
    # A loss stops at 0 before gains are added, so a single gain is always enough.
    net = chances(pool, score=lambda face: face["lose"] - 1_000_000 * face["gain"])
    return sum((chance for lost, chance in net.items() if lost >= love), Fraction())
