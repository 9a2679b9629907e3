"""The prices and thresholds that a house rule or an option may change."""

from shenk import Dial, World
from shenk_rats.state import Rat, counted

SUCCEEDS_ON = Dial("succeeds_on", "The lowest face that Succeeds", 7, least=2, most=12)
CHANGE_PRICE = Dial("change_price", "The Wrath that a Change costs")
WRATH_GAINED = Dial("wrath_gained", "The Wrath gained by losing")
WRATH_SHED = Dial("wrath_shed", "The Wrath shed by winning a contest")
GM_BID = Dial("gm_bid", "The dice that the GM would bid", least=1)
CHALLENGE_PER_HATE = Dial("challenge_per_hate", "Challenge Points for each point of Hate", 5)

ALL = (SUCCEEDS_ON, CHANGE_PRICE, WRATH_GAINED, WRATH_SHED, GM_BID, CHALLENGE_PER_HATE)


def price(world: World, rat: Rat) -> int:
    """The Wrath that a Change costs."""
    return CHANGE_PRICE.read(world, rat.id, usual_price(world, rat))


def usual_price(world: World, rat: Rat) -> int:
    return rat.love + len(counted(world))
