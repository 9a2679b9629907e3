"""Each rule in a line: for teaching it, for `/why`, and for saying why something is refused."""

from shenk import Rule
from shenk_haunters.rules.dials import SUCCESS_ON, URGE_LIMIT

TRAITS = Rule("Monstrous Traits", "book", "You have two, from the four of your Archetype.")
KEYWORDS = Rule(
    "Keywords", "book", "A Canny has three, among them a Mastery and a Matter, and casts by those."
)
TORMENT = Rule("Torment", "book", "A Grotesque has one, and starts every scene with its Tag at 5.")
CIRCUMSTANCES = Rule(
    "Circumstances",
    "book",
    "A Savage has two. In either you may reroll, /stretch a Trait or /sense a true answer.",
)
ARC_CHOICE = Rule("Choosing an Arc", "book", "Take one of your Origin's, or write your own.")
KNACK_COUNT = Rule(
    "Bonds", "book", "An Affiliation has three Knacks, a Companion two and a Rumor four."
)
COMPLICATION_CHOICE = Rule(
    "Taking Complications", "book", "Up to two, of different types, each rated 1, 3 or 5."
)
ARRAYS = Rule("Trait dice", "ruling", "The four dice of one array go to your four Traits.")

ROLL = Rule(
    "The roll",
    "book",
    "Roll your most relevant Trait. It always works: cleanly on 5 or more, and at a cost on "
    "less, unless you then choose to fail, for 1 XP.",
    SUCCESS_ON,
)
FALLBACK = Rule("No Trait", "book", "With no relevant Trait you can still roll a d4.")
STEPS = Rule(
    "Steps",
    "ruling",
    "A relevant Tag steps the die once from 5 and twice from 10. Only the best and the worst "
    "count, and all steps together come to two at most.",
)
HELPING = Rule(
    "Helping", "book", "Give your turn to Step another's roll Up once, or Down to interfere."
)
TAGS = Rule(
    "Tags",
    "ruling",
    "The whole roll goes on a Tag or comes off it. A new Tag starts at 1, or at 5 on a 10+.",
)
SPLIT = Rule(
    "Splitting",
    "ruling",
    "A 10+ may be divided between two Tags. What the obstacle does not need goes to the goal; "
    "/roll lets you choose.",
)
TAKEN_OUT = Rule(
    "Taken Out",
    "ruling",
    "One harmful Tag at the Threshold puts anything out of the scene. You die only by choice.",
)
FAILURE = Rule(
    "Failure",
    "ruling",
    "After a cost, say fail to count the roll as zero for 1 XP. The whole cost still lands on you.",
)
FAILURE_ONCE = Rule("Failure's XP", "solo procedure", "It comes once a scene.")
COSTS = Rule(
    "Costs",
    "solo procedure",
    "In danger a cost adds the foe's die to a harmful Tag. Otherwise it feeds the threat, or a "
    "Scene Tag turns against you.",
)
NO_UNDOING = Rule(
    "Costs and success", "ruling", "A cost never lands on the Tag that the roll lowers."
)
MENDING = Rule(
    "Mending",
    "solo procedure",
    "Each character has one roll a scene against harm, and none in Downtime.",
)
ROUNDS = Rule("Rounds", "solo procedure", "Each character and ally has one turn a round.")
WEAR = Rule(
    "Wear",
    "ruling",
    "A craft takes the costs of its rolls, up to its Threshold. Costs use Preparation up too.",
)

URGE = Rule(
    "Urge",
    "book",
    "It lingers from 1, intrudes from 5 and shows from 10. At 15 it takes over. Nothing lowers it "
    "but going through with that.",
    URGE_LIMIT,
)
NO_ESCAPE = Rule("The Urge's scene", "ruling", "Its scene is played to the end.")
TEMPTATION = Rule(
    "Temptation",
    "solo procedure",
    "Once a scene, give the Urge some rope: the GM Steps you Up, for 2 Urge. It is offered in "
    "danger from Urge 1, and anywhere from 5.",
)
SLIPPING = Rule(
    "Slipping", "solo procedure", "From Urge 10, holding it in hinders you; if not, your Bond pays."
)
FALLOUT = Rule(
    "Fallout", "solo procedure", "Giving in to it does lasting harm, to your Bond or to the case."
)
MAGIC = Rule(
    "Magic",
    "ruling",
    "The size of the effect sets the die, in place of a Trait. Its Urge is paid even on Failure.",
)
GROTESQUE_URGE = Rule("Torment's price", "book", "A Grotesque gains 1 Urge on a cost or a Failure.")
FREE_TURN = Rule(
    "A free turn",
    "book",
    "After a roll that uses the Torment's Tag, a Grotesque may /grant an ally a free turn, and "
    "takes half of any cost in their place.",
)
REROLL = Rule(
    "Rerolls",
    "ruling",
    "In your circumstances a Monstrous Trait is rerolled for nothing. For your Origin, say reroll "
    "and pay 1 Urge. It is once an action, and it stands.",
)
STRETCH = Rule(
    "Stretching",
    "book",
    "In your circumstances, roll a Monstrous Trait of yours that does not apply, Stepped Down, for "
    "2 Urge. It cannot be rerolled.",
)
SENSE = Rule(
    "Savage senses", "book", "In your circumstances, ask a question for 1 Urge. The answer is true."
)
ONE_QUESTION = Rule("One question", "solo procedure", "A scene yields one truth to the senses.")

COMPLICATIONS = Rule(
    "Complications",
    "ruling",
    "Accept one for its rating in XP and in Urge. Declining is free. Each comes once a scene.",
)
COMPLICATION_TAG = Rule(
    "A Complication's Tag",
    "solo procedure",
    "It is against you for the scene, at 4 more than the rating.",
)
ARCS = Rule(
    "Arcs",
    "book",
    "Each of your Arc's triggers earns 2 XP once a game session, and its conclusion earns 6.",
)
ONE_CONCLUSION = Rule("Concluding", "ruling", "You may conclude one Arc in a game session.")
CRAFTING = Rule(
    "Crafting",
    "book",
    "Out of danger, roll your Origin to make a Temporary Trait one step smaller, with a Threshold "
    "of 5. Anyone may use it.",
)
EXPERT_CRAFT = Rule("Expert Craft", "book", "Only the one who bought it can use it.")
ONE_CRAFT = Rule("One craft", "ruling", "A new hasty craft takes the place of your last.")
DOWNTIME = Rule(
    "Downtime",
    "ruling",
    "A safe scene between cases. Your Tags fade, Preparation ends and allies go home.",
)
KNACKS = Rule(
    "Knacks", "book", "In Downtime, pay the XP for a Knack of your Bond's, and roll the Bond."
)
ONE_ATTEMPT = Rule(
    "Asking again",
    "ruling",
    "You have one attempt at each Knack in a Downtime. If you Fail, you keep the XP.",
)
FAVOURS = Rule(
    "Favours",
    "solo procedure",
    "Wise Counsel, Sanctuary, Access and Transportation keep until you /use them.",
)
ACCESS = Rule(
    "Access",
    "solo procedure",
    "Out of danger it passes a Threshold of 5, or 10 if it was rolled at 5 or more. At 10 or more "
    "it passes anything short of the foe.",
)

DEALT = Rule(
    "Dealt cases",
    "solo procedure",
    "Each piece of evidence fits what is known of two suspects, or clears one. Talk is only talk, "
    "so ask them about it. /case is your notebook, and you may accuse at any time.",
)
CASES = Rule(
    "Cases",
    "solo procedure",
    "The truth is fixed already. Clues fill the goal, and each scene feeds the threat. Accuse "
    "somebody when you dare. /case has all that you have found.",
)
ACCUSING = Rule(
    "Accusing",
    "solo procedure",
    "Name the culprit openly, and it is the showdown. Name an innocent, and the threat grows by 3.",
)
NO_TIME = Rule(
    "Out of time", "solo procedure", "If the threat fills while you look, the foe finds you first."
)
SHOWDOWN = Rule(
    "The showdown",
    "solo procedure",
    "Go when you dare, once you know who or where. What the goal lacks will hinder you there. Who "
    "saves you a surprise, why shrinks the foe's die, and the weakness Steps you Up. If you are "
    "Taken Out there, the case is lost.",
)

FEEDING = Rule(
    "What feeds the Urge",
    "book",
    "Complications, temptation, a Canny's magic, a Grotesque's costs and a Savage's abilities. "
    "Rolling a Monstrous Trait does not.",
)

OFTEN_ASKED = (
    ROLL,
    FAILURE,
    STEPS,
    TAKEN_OUT,
    MENDING,
    URGE,
    FEEDING,
    COMPLICATIONS,
    ARCS,
    KNACKS,
    CASES,
    DEALT,
    NO_TIME,
    ACCUSING,
    SHOWDOWN,
)
