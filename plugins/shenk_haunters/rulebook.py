"""The book's lists and numbers."""

from typing import NamedTuple

MONSTROUS = ("deadly", "unseen", "unrelenting", "all-knowing", "mesmerizing", "terrifying")
ARRAYS = ((10, 10, 10, 10), (12, 10, 10, 6), (12, 10, 8, 8), (12, 12, 6, 6), (16, 8, 6, 6))
THRESHOLDS = {
    5: "an ordinary person, an animal, a door",
    10: "a professional, a lesser monster",
    15: "the match of a player character",
    25: "a great monster",
}
URGE_BANDS = {1: "lingers", 5: "intrudes", 10: "shows", 15: "takes over"}
MOST_URGE = 15


class Archetype(NamedTuple):
    about: str
    traits: tuple[str, ...]
    urge: str


ARCHETYPES = {
    "canny": Archetype(
        "sorcery, paid for in Obsession",
        ("unseen", "unrelenting", "all-knowing", "mesmerizing"),
        "Obsession",
    ),
    "grotesque": Archetype(
        "strength from being stared at, and a need for Solace",
        ("deadly", "unrelenting", "all-knowing", "terrifying"),
        "Solace",
    ),
    "savage": Archetype(
        "a predator on its own ground, with a Thirst",
        ("deadly", "unseen", "mesmerizing", "terrifying"),
        "Thirst",
    ),
}

ABILITIES = {"canny": 3, "grotesque": 1, "savage": 2}
"""How many keywords, Torments or circumstances each has."""

MASTERIES = ("creation", "preservation", "destruction", "illusion", "manipulation")
MATTERS = ("earth", "fire", "water", "flesh", "air", "spirit")


class Effect(NamedTuple):
    about: str
    die: int  # 0 for no roll
    urge: int


EFFECTS = {
    "trick": Effect("a parlor trick", 0, 1),
    "minor": Effect("small, fleeting or near", 6, 2),
    "moderate": Effect("sizeable, for a while or some way off", 10, 4),
    "major": Effect("great, lasting or far away", 16, 8),
}


class Torment(NamedTuple):
    tag: str
    helps: tuple[str, ...]  # the Traits that the Tag helps by default


TORMENTS = {
    "body": Torment("Grotesque Body", ("deadly", "unrelenting")),
    "spirit": Torment("Grotesque Insights", ("all-knowing", "origin", "bond")),
    "masses": Torment("Grotesque Fascination", ("terrifying", "origin", "bond")),
}

TERRITORIES = {
    "streets": "City streets",
    "water": "Water",
    "wilds": "The wilds",
    "underground": "Underground",
    "churches": "Churches and graveyards",
    "homes": "Where people sleep",
    "taverns": "Pubs and theatres",
    "works": "Mills and yards",
}
THREATS_AND_TRIGGERS = {
    "fear": "The smell of fear",
    "lies": "Lies",
    "uniforms": "Uniforms",
    "wealth": "The rich",
    "moon": "The moon",
    "storms": "Storms",
    "fog": "Fog",
    "drink": "Strong drink",
}
CIRCUMSTANCES = TERRITORIES | THREATS_AND_TRIGGERS


class Origin(NamedTuple):
    name: str
    about: str
    trait: str


ORIGINS = {
    "flesh": Origin("Flesh and Blood", "human, more or less", "Profession"),
    "former": Origin("Former Human", "human once", "Passion"),
    "other": Origin("Strange Other", "never human at all", "Nature"),
}
SKILLS = {
    "books": "Learning and records",
    "hands": "Tools and machines",
    "talk": "Talking to people",
    "streets": "Knowing the town",
    "healing": "Bodies and their ills",
}


class Arc(NamedTuple):
    origin: str
    title: str
    triggers: tuple[str, str]
    conclusion: str


ARCS = {
    "bedfellows": Arc(
        "flesh",
        "Strange Bedfellows",
        ("Learn of someone uncanny who is new to you", "Use your powers on someone new to them"),
        "Make a close friend, or a sworn enemy, of one of the uncanny",
    ),
    "gift": Arc(
        "flesh",
        "A Gift or Curse?",
        (
            "Voice your unease at what you are",
            "Win by your Origin when a Monstrous Trait was easier, or the other way round",
        ),
        "Endanger yourself or your allies by using, or not using, your powers for a greater end",
    ),
    "past": Arc(
        "former",
        "The Unsettled Past",
        ("Remember your old life", "Have something from that life matter, for good or ill"),
        "Piece part of your past together, then own it or leave it",
    ),
    "time": Arc(
        "former",
        "Out of Time, Out of Place",
        (
            "Say, do or carry something that does not belong in this age",
            "Let a friend guide you through something baffling, or refuse the help",
        ),
        "Desert your allies for your old world, or give up a piece of it for them",
    ),
    "creatures": Arc(
        "other",
        "These Strange Creatures",
        (
            "Show your powers or your Urge to ordinary people, who take it badly",
            "Share a true moment with someone unlike you who asks what you are",
        ),
        "Come to understand people through a Tag of 15, whether it helps you or Takes you Out",
    ),
    "becoming": Arc(
        "other",
        "Becoming One of Us",
        (
            "Find something to love in earthly life, or enjoy an old favourite",
            "Stand between danger and an innocent stranger",
        ),
        "Bring your allies into what you came here for, or abandon it for their sake",
    ),
}
TRIGGER_XP, CONCLUSION_XP = 2, 6


class Bond(NamedTuple):
    name: str
    about: str
    knacks: int
    step: int  # when rolling for a Knack


BONDS = {
    "affiliation": Bond("Affiliation", "a society, union or agency: three Knacks", 3, 0),
    "companion": Bond("Companion", "someone close: two Knacks, Stepped Up", 2, 1),
    "rumor": Bond("Rumor & Reputation", "a story told of you: four Knacks, Stepped Down", 4, -1),
}


class Knack(NamedTuple):
    name: str
    price: int
    about: str


KNACKS = {
    "craft": Knack("Expert Craft", 15, "a relic with your Bond's die and a Threshold of 10"),
    "henchmen": Knack("Henchmen", 10, "a few helpers who take their own turn"),
    "guardian": Knack("Guardian", 20, "a powerful ally with a Monstrous Trait"),
    "respite": Knack("Respite", 5, "two Bond rolls come off your harmful Tags"),
    "preparation": Knack("Preparation", 10, "a helpful Tag of 10"),
    "counsel": Knack("Wise Counsel", 5, "a true answer to one question"),
    "sanctuary": Knack("Sanctuary", 10, "a place where no foe can reach you"),
    "access": Knack("Access", 5, "a way past one door or doorkeeper"),
    "transportation": Knack("Transportation", 5, "a fast ride, which wins back time"),
}

COMPLICATIONS = {
    "bane": "a weakness of your monstrous kind",
    "flaw": "a failing of body or character",
    "trouble": "a difficulty with other people",
}
RATINGS = (1, 3, 5)
