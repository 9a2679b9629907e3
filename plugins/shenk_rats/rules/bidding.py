"""Asking each side of a contest for its bid."""

from collections import Counter
from collections.abc import Mapping

from shenk import GM, Number, Pool, Spread, Table, Verb, World, listing, percent, plural
from shenk_rats import grammar
from shenk_rats.rules.dials import GM_BID
from shenk_rats.rules.dice import contest_odds, pool_for, ruin
from shenk_rats.state import POOLS, Ledger, Options, Rat, Stakes, actor

GM_DICE = {"easy": 2, "serious": 3, "hard": 5, "desperate": 7}
FREE = "free"

Bid = dict[str, int]
"""Dice by pool. `FREE` dice come from no pool, so they gain and lose nothing."""


def dice_of(world: World, side: str, bid: Bid) -> list[Pool]:
    names = {"challenge": "gm", FREE: "gm-free"} if side == GM else {}
    return [pool_for(world, names.get(pool, pool), count, side) for pool, count in bid.items()]


def side_name(world: World, side: str) -> str:
    return "the GM" if side == GM else world.get(Rat, side).short


def gm_bid(table: Table, stakes: Stakes, verbs: Mapping[str, str]) -> Bid | Verb:
    pool = table.one(Ledger).challenge
    least = 2 if _has_free_dice(table) else min(1, pool)
    most = max(least, pool)
    # The hatreds that are left are the hardest, which keeps a long campaign moving.
    usual = GM_DICE[stakes.difficulty] + min(2, len(actor(table).released))
    wanted = GM_BID.apply(table, actor(table).id, usual)
    prompt = f"GM, bid from {pool} Challenge Points."
    question = Number("gm-bid", prompt, max(least, min(wanted, most)), least, most, seat=GM)
    dice = table.ask(question.or_else(**(verbs if most else {})))
    if isinstance(dice, Verb):
        return dice
    return {"challenge": min(dice, pool), FREE: max(0, dice - pool)}


def rat_bid(
    table: Table, rat: Rat, stakes: Stakes, bids: Mapping[str, Bid], verbs: Mapping[str, str]
) -> Bid | Verb:
    """Ask a Rat for a bid. `bids` holds those that the other sides have made so far."""
    # The stakes speak of the acting Rat's Profession and Love. Others judge their own.
    if rat is actor(table):
        judge, fitting = table.one(Options).solo, ["ability", *stakes.applies]
    else:
        trained = stakes.details.skill in rat.skills
        judge, fitting = True, ["ability", "profession"] if trained else ["ability"]
    pools = {pool: rat.pools[pool] for pool in POOLS if judge or pool in fitting}
    # Whoever judges what applies is never forced to stake their Love.
    least = min(1, sum(rat.pools[pool] for pool in fitting if not (judge and pool == "love")))
    free_bid = {FREE: 1} if _has_free_dice(table) else {}
    if "drop" in verbs and not any(pools.values()) and not free_bid:
        return {}

    def odds(bid: Bid) -> str:
        if not bids:
            return plural(sum((bid or free_bid).values()), "die", "dice")
        sides = {rat.id: bid or free_bid, **bids}
        return str(contest_odds(*(dice_of(table, *side) for side in sides.items())))

    prompt = _bid_prompt(table, rat, bids, fitting, judge)
    draft = _suggest_bid(rat, fitting, bids, least)
    question = Spread("bid", prompt, draft, pools, least, seat=rat.seat, preview=odds)
    while True:
        bid = table.ask(question.or_else(**verbs))
        if isinstance(bid, Verb) or _confirm_love_risk(table, rat, bid):
            return bid or free_bid


def _has_free_dice(world: World) -> bool:
    return world.one(Options).solo and world.one(Options).free_dice


def _bid_prompt(
    world: World, rat: Rat, bids: Mapping[str, Bid], fitting: list[str], judge: bool
) -> str:
    notes = {"ability": "", "profession": f" ({rat.trade})", "love": f" ({rat.loves})"}
    notes |= dict.fromkeys(
        notes.keys() - fitting, " (if it fits)" if judge else " (does not apply)"
    )
    pools = " · ".join(f"{pool.title()} {rat.pools[pool]}{notes[pool]}" for pool in POOLS)
    so_far = [f"{side_name(world, side)} bids {sum(bid.values())}" for side, bid in bids.items()]
    apart = ", and you must beat each, not their sum" if len(so_far) > 1 else ""
    lead = f"{grammar.sentence(listing(so_far) + apart)} " if so_far else ""
    return f"{lead}Your bid, {rat.short}?\n{pools}"


def _suggest_bid(rat: Rat, fitting: list[str], bids: Mapping[str, Bid], least: int) -> Bid:
    """Match the highest bid from the fuller pools, with one Love die if it can be spared."""
    wanted = max([2, *(sum(bid.values()) for bid in bids.values())])
    bid = Counter({"love": 1} if "love" in fitting and rat.love >= 3 else {})
    plain = [pool for pool in fitting if pool != "love"]
    for _ in range(wanted - bid.total()):
        fullest = max(plain, key=lambda pool: rat.pools[pool] - bid[pool])
        if rat.pools[fullest] > bid[fullest]:
            bid[fullest] += 1
    if bid.total() < least:
        bid["love"] = least
    return {pool: bid[pool] for pool in POOLS if bid[pool]}


def _confirm_love_risk(table: Table, rat: Rat, bid: Bid) -> bool:
    """Confirm a bid that could leave no Love."""
    if not rat.love or bid.get("love", 0) < rat.love:
        return True
    risk = percent(ruin(rat.love, pool_for(table, "love", rat.love, rat.id)))
    prompt = f"That is all of your Love: {risk} that it is lost, and {rat.short} with it. Roll?"
    return table.confirm("risk", prompt, seat=rat.seat)
