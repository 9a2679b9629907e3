"""The prices and thresholds that a house rule or an option may change."""

from shenk import Dial
from shenk_haunters.rulebook import MOST_URGE

SUCCESS_ON = Dial("success_on", "The lowest roll with no cost", 5, least=1, most=10)
URGE_GAINED = Dial("urge_gained", "The Urge gained")
URGE_LIMIT = Dial("urge_limit", "The Urge that takes over", MOST_URGE, least=5, most=30)
KNACK_PRICE = Dial("knack_price", "The XP that a Knack costs")

ALL = (SUCCESS_ON, URGE_GAINED, URGE_LIMIT, KNACK_PRICE)
