"""Each rule in a line, for teaching it and for `/why`."""

from shenk import Rule
from shenk_rats.rules.dials import CHALLENGE_PER_HATE, SUCCEEDS_ON

POINT_BUY = Rule(
    "Traits",
    "book",
    "Each hatred is a point of Hate and 10 points to spend: Love costs 5, Ability 2, Profession 1.",
)
WEB = Rule(
    "The web",
    "book",
    "Every hatred has two links or more. One is to another player's hatred, or alone a rival's.",
)
CHALLENGE = Rule(
    "Challenge Points",
    "book",
    "The GM bids from a pool too: 5 for each hatred of yours, and of every other Rat's.",
    CHALLENGE_PER_HATE,
)
RIVALS = Rule(
    "Rivals",
    "solo procedure",
    "Other Rats share your web. About every fourth scene one makes a Change that lands on you.",
)
SHENK = Rule(
    "Shenk", "book", "The game's word for “cut”. Say it, or say where you go, to end a scene."
)
UNSEEN = Rule(
    "Unseen rivals",
    "solo procedure",
    "Other Rats exist. Each adds to that price, and may Interfere, after a Change of theirs.",
)
BIDS = Rule(
    "Bids",
    "book",
    "Each point is a d12: a2 p1 bids two of Ability and one of Profession. 7 or more Succeeds; "
    "5 to 8 loses the point; 1 or 12 gains one.",
    SUCCEEDS_ON,
)
JUDGE = Rule(
    "What applies",
    "solo procedure",
    "Ability always does. You are the judge of Profession and Love.",
)
ONE_BID = Rule(
    "One bid each",
    "ruling",
    "The GM bids first, openly, and then each Rat once. Nobody raises, unless there is a tie.",
)
PREVAILING = Rule(
    "Prevailing",
    "ruling",
    "Most Succeeds wins. Those tied for most bid again or drop out, which is a loss.",
)
NARRATING = Rule(
    "Narrating",
    "ruling",
    "Each loser with a Succeed tells what went their way. Then the winner tells the result.",
)
NARRATING_EACH = Rule(
    "Narrating",
    "book",
    "Go round, telling one action for each Succeed. The winner tells the result.",
)
NO_DICE = Rule(
    "No dice left", "ruling", "If no tied side has a die, the GM prevails; between Rats, nobody."
)
LOVE_DICE = Rule(
    "Love dice", "book", "They are rerolled until they Succeed, but 7 or 8 still loses the point."
)
FREE_DICE = Rule(
    "Free dice",
    "solo procedure",
    "The GM always rolls at least two dice, and a Rat with nothing to bid rolls one.",
)
WRATH_GAINED = Rule(
    "Wrath", "book", "Losing adds your Failures and your hatreds involved. Wrath pays for Changes."
)
WRATH_SHED = Rule("Calm", "book", "Winning sheds a point of Wrath for each hatred involved.")
FIRST_TIME = Rule(
    "The First Time",
    "book",
    "Your first Change is one act in the past, with no price and no roll. Use /change any time.",
)
AGE = Rule(
    "Age", "book", "You can reach your birth year, or the earliest year that any Rat has reached."
)
PRICE = Rule(
    "A Change",
    "book",
    "It costs Wrath equal to your Love plus the number of Rats, and you roll a d12 for each Hate.",
)
HATE_DICE = Rule(
    "Hate dice",
    "book",
    "7 or more Succeeds; 5 to 8 costs a point of Love; 1 or 12 earns a Change Point.",
    SUCCEEDS_ON,
)
LETTING_GO = Rule(
    "Letting go", "book", "Giving up one hatred for good cancels all of a roll's Love loss."
)
ELIMINATING = Rule(
    "Eliminating a hatred",
    "ruling",
    "Give up one that is beaten, destroyed or forgiven, and Hate falls by 1. At 0 comes the end.",
)
CHANGE_POINTS = Rule(
    "Change Points",
    "ruling",
    "Each raises Love, Ability or Profession at once. A raised Love or Profession may be renamed.",
)
NAILING = Rule(
    "Nailing down",
    "ruling",
    "Each Succeed fixes one fact, or your Love, or your Profession. The GM may change the rest.",
)
RESHAPING = Rule(
    "Reshaping the Present",
    "book",
    "The GM rolls twice the Rat's Hate, and each Succeed changes something not nailed down.",
)
DESCRIPTORS = Rule(
    "Descriptors",
    "book",
    "Unless they are nailed down, the GM may change Profession for free, and Love for a Succeed.",
)
INTERFERENCE = Rule(
    "Interference",
    "book",
    "A Rat whom a Change targets may fight it with up to their Hate in dice, at risk to Love.",
)
INTERFERENCE_WRATH = Rule(
    "Wrath from Interference",
    "ruling",
    "It is a contest without stakes: a loser gains their Failures, and no hatreds count.",
)
MURDER = Rule(
    "Murder",
    "book",
    "A murdered Rat may retire, or wait: the GM can undo the death in another Rat's next Change.",
)
SUICIDE = Rule("Suicide", "book", "A Succeed can end a Rat's own life in the past, for good.")
LOST_LOVE = Rule("Losing your Love", "book", "At Love 0 a Rat's story is over.")
FINAL_CONTEST = Rule(
    "The final contest",
    "book",
    "At Hate 0, roll your Ability (at least 1) against as many dice. Win, and you take up "
    "another's hatred.",
)
SESSIONS = Rule(
    "Game sessions",
    "solo procedure",
    "Each new one restores Ability and Profession to half of what they were at the start.",
)

ALL = [one for one in list(globals().values()) if isinstance(one, Rule) and one != NARRATING_EACH]
"""The rules that a model is given for answering questions."""
