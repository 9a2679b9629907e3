"""The game's dice, and their exact odds."""

from fractions import Fraction
from operator import itemgetter

from shenk import Die, Odds, Pool, Roll, Table, chances
from shenk_rats.state import Ledger

D12 = Die(
    "d12",
    {
        face: {
            "succeed": int(face >= 7),
            "fail": int(face < 7),
            "gain": int(face in (1, 12)),
            "lose": int(5 <= face <= 8),
        }
        for face in range(1, 13)
    },
)
"""One chart serves both rolls. In a Change, a gain is a Change Point and a loss is of Love."""

LOVE_DIE = D12.rerolling(below=7)
MOST_DICE = 200
"""The most that odds are worked out for on request."""


def gm_roll(table: Table, paid: int, free: int) -> tuple[int, list[str]]:
    """The GM's Succeeds, and a row that shows them. Only paid dice move Challenge Points."""
    ledger = table.one(Ledger)
    before = ledger.challenge
    staked = table.roll("gm", Pool(paid, D12), "The GM, from Challenge Points")
    spare = table.roll("gm-free", Pool(free, D12), "The GM, for free")
    ledger.challenge += staked["gain"] - staked["lose"]
    both = Roll(D12, staked.faces + spare.faces)
    return both["succeed"], roll_row(
        "GM", both, f"pool {before} → {ledger.challenge}" if paid else ""
    )


def roll_row(label: str, roll: Roll, effect: str) -> list[str]:
    count = {0: "none", 1: "1 succeeds"}.get(roll["succeed"], f"{roll['succeed']} succeed")
    return [label, str(roll), count, effect]


def contest_odds(mine: list[Pool], *others: list[Pool]) -> Odds:
    """The odds of one round, for the first side."""
    return Odds.of(*(chances(*side, score=itemgetter("succeed")) for side in (mine, *others)))


def odds_against(dice: int, succeeds: int) -> Odds:
    """The odds of beating Succeeds that are already on the table."""
    mine = chances(Pool(dice, D12), score=itemgetter("succeed"))
    return Odds.of(mine, {succeeds: Fraction(1)})


def ruin(love: int, pool: Pool) -> Fraction:
    """The chance that a roll leaves no Love, if nothing is let go and every gain goes to Love."""
    # A loss stops at 0 before gains are added, so a single gain is always enough.
    net = chances(pool, score=lambda face: face["lose"] - pool.count * face["gain"])
    return sum((chance for lost, chance in net.items() if lost >= love), Fraction())
