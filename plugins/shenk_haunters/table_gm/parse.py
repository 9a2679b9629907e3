"""Reading the player's prose by keywords, with no model: a Trait, and a Tag to use it on."""

import re

from shenk import (
    Heard,
    Illegal,
    Named,
    Person,
    Stage,
    World,
    fold,
    hear,
    keywords,
    mentioned,
    named_in,
)
from shenk_haunters.rulebook import MONSTROUS
from shenk_haunters.rules import citations, tags
from shenk_haunters.rules.attempts import NONE, Attempt, aims, crafts_for, traits
from shenk_haunters.rules.judging import new_tag
from shenk_haunters.state import (
    NAME,
    Craft,
    Haunter,
    Scene,
    Script,
    Tag,
    Way,
    actor,
    company,
    contact,
)

# Verb patterns, and the Traits or Origin skills that each one suggests.
_VERB_TRAITS = {
    r"terrif|scar[ei]|frighten|intimidat|threat|roar|snarl|growl|howl|loom|menac|bare my"
    r"|or (i.ll|else)": ("terrifying",),
    r"sneak|creep|hide\b|slip\b|steal|pickpocket|eavesdrop|shadow\b|vanish|dodge|follow|tail\b": (
        "unseen",
        "streets",
    ),
    r"hypnoti|mesmeri|entranc|enthral|seduc|sing\b|lull|beguil": ("mesmerizing",),
    r"attack|punch|hit\b|kick|stab\b|bite|claw|slash|kill|fight|strike|shoot|tear\b|rip\b"
    r"|maul|cut\b": ("deadly",),
    r"smash|break|grab|tackl|wrestl|throw|lift|shove|charge|force|seize|pin\b|wrench|wrest\b|yank"
    r"|drag|haul|heave|slam|crush|strangl|choke|knock (?!on|at)|rush|lunge|(run|leap) at": (
        "deadly",
        "unrelenting",
    ),
    r"endur|withstand|resist|hold\b|push|wade|chase|climb|brace|outlast|shield"
    r"|(won't|not|never) give (up|in)": ("unrelenting",),
    r"charm|persuad|convinc|coax|flatter|lie\b|bluff|sooth|calm|reassur|plead|ask\b|talk|tell\b"
    r"|question|offer|promise|reason": ("mesmerizing", "talk"),
    r"brib|haggl|buy\b|stand a round": ("streets", "talk"),
    r"repair|fix\b|unlock|pick the|jam\b|dismantl|unscrew|lever|wire\b": ("hands",),
    r"diagnos|treat\b|bandag|revive": ("healing", "all-knowing"),
    r"research|read\b|decipher|translat|recall|remember|look up": ("all-knowing", "books"),
    r"stud|examin|search|inspect|deduc|work out|figure|analy|investigat": ("all-knowing",),
}
_MEND = (
    r"\b(patch|bandage|bind|tend|heal|mend|steady|calm|collect|compose) (up )?(myself|my )"
    r"|^(i )?rest\b|catch my breath"
)
_TEND = r"\b(patch|bandage|tend|heal|mend|treat|steady|comfort)\b"
_BUILD = (
    r"\b(?:build|set up|rig up|rig|prepare|create|lay) (?:an?|some) ((?:\w+ )??\w+)"
    r"(?= (?:of|to|for|in|on|at|with|and|from|across|out|against)\b|\W*$|[,.])"
)
_LOWER = r"\b(clear|remove|stop|silence|put out|douse|dispel|reduce|shake off|get rid|deal with)\b"
_RAISE = r"\b(add to|build up|strengthen|stoke|deepen|thicken|feed|raise|increase|improve)\b"


def read(world: World, haunter: Haunter, text: str) -> Attempt:
    """The roll that a line calls for. An attempt with no target means no roll."""
    if offered := world.one(Script).way("act", text):
        return at_obstacle(world, haunter, offered)
    attempt = Attempt(world, haunter, NONE)
    attempt.target, attempt.lower = target(world, haunter, text)
    mending = attempt.target and attempt.target.role == "harm"
    named = _named_trait(world, haunter, text)
    healer = _best_trait(haunter, ("unrelenting", "healing")) if mending else ""
    attempt.trait = named or healer or _guess_trait(world, haunter, text)
    is_at_obstacle = attempt.target and attempt.target.role == "progress"
    is_meant = named not in ("", "bond", "origin") or re.search(r"\bhelp", text)
    if is_at_obstacle and is_not_a_try(world, text) and (not is_meant or text.endswith("?")):
        attempt.target = None
    return attempt


def at_obstacle(world: World, haunter: Haunter, way: Way) -> Attempt:
    return Attempt(world, haunter, way.trait, world.get(Tag, tags.PROGRESS), result=way.result)


def target(world: World, haunter: Haunter, text: str) -> tuple[Tag | None, bool]:
    """The Tag that the words are aimed at, and whether they lower it."""
    if haunter.id not in world.one(Scene).present:
        return None, False
    said = fold(text)
    lower, raised = bool(re.search(_LOWER, said)), bool(re.search(_RAISE, said))
    for tag, down in aims(world).values():
        meant = tag.role == "harm" or (lower if down else raised)
        if meant and tag.role != "progress" and mentioned(text, [Named(name=tag.name)]):
            return tag, down
    if re.search(_MEND, said) and (hurt := tags.worst(world, haunter.id)):
        return hurt, True
    for patient in mentioned(text, company(world)) if re.search(_TEND, said) else ():
        if hurt := tags.worst(world, patient.id):
            return hurt, True
    if not world.one(Scene).open:
        return None, False
    if built := re.search(_BUILD, said):
        return new_tag(world, built[1][:NAME].title()), False
    return world.get(Tag, tags.PROGRESS), False


def heard(world: World, text: str) -> Heard:
    people: list[Named] = [*world.where(Person, secret=False), *company(world)]
    people = [one for one in people if one is not actor(world)]
    there = [one for one in people if one.id in Stage.of(world).present]
    found, scene = hear(text, people, there, actor(world)), world.one(Scene)
    is_being = scene.open and world.one(Script).card.get("kind") != "thing"
    is_unnamed = found.who in ("", *(one.short for one in there)) and not mentioned(text, people)
    return found._replace(who=scene.obstacle) if is_being and is_unnamed else found


def is_not_a_try(world: World, text: str) -> bool:
    """Whether a line is certainly not a try at the obstacle."""
    kind, who, *_ = found = heard(world, text)
    is_idle = kind in ("look", "do", "fact") and not has_trait_verb(text)
    is_known = who and mentioned(who, [*world.all(Person), *company(world)])
    is_aside = is_known and who not in world.one(Scene).obstacle and found.is_talk
    return bool(is_idle or is_aside or kind in ("question", "wait"))


def is_in_doubt(world: World, haunter: Haunter, text: str) -> bool:
    """Whether a line might not be a try at the obstacle, as with talk or a kindness."""
    is_named = _named_trait(world, haunter, text) not in ("", "origin")
    is_plain = is_named or world.one(Script).way("act", text)
    return not is_plain and heard(world, text).kind != "risk" and not _is_forceful(text)


def _is_forceful(text: str) -> bool:
    forceful = (verbs for verbs, keys in _VERB_TRAITS.items() if "talk" not in keys)
    return any(re.match(rf"i (\w+ly )?({verbs})", fold(text)) for verbs in forceful)


def has_trait_verb(text: str) -> bool:
    """Whether a line has a verb that suggests a Trait or a skill."""
    return any(re.search(rf"\b({verbs})", fold(text)) for verbs in _VERB_TRAITS)


def check(world: World, haunter: Haunter, text: str) -> None:
    """Raise `Illegal` if a line asks for something that the rules forbid."""
    said = fold(text)
    if re.search(r"\b(lower|reduce|remove|heal|clear|reset) (my |the )?urge\b", said):
        raise citations.URGE.under(world).forbids("No roll can do that.")
    if re.match(r"i (patch|bandage|heal) (up )?myself( up)?\W*$", said) and not tags.worst(
        world, haunter.id
    ):
        raise Illegal(f"{haunter.short} is not hurt.")
    usable = {craft.name for craft in crafts_for(world, haunter)}
    for craft in named_in(world, text, Craft):
        if craft.expert and craft.name not in usable:  # two may have the same name
            raise citations.EXPERT_CRAFT.forbids(f"{craft.name} is not {haunter.short}'s.")
    lacked = (trait for trait in MONSTROUS if trait not in haunter.dice)
    if trait := next(
        (t for t in lacked if re.search(rf"\b(use|roll|with|using) (my )?{t}\W*$", said)), ""
    ):
        raise citations.TRAITS.forbids(f"{haunter.short} is not {trait.title()}.")


def _named_trait(world: World, haunter: Haunter, text: str) -> str:
    """The Trait that a line names, if any. Naming a Trait is taken to mean that it applies."""
    names = {key: [Attempt(world, haunter, key).label] for key in traits(world, haunter)}
    names["bond"].append(contact(world, haunter).short)
    if contact(world, haunter).short in world.one(Scene).obstacle:
        names["bond"].pop()
    candidates = [Named(id=key, name=first, aliases=rest) for key, (first, *rest) in names.items()]
    if named := mentioned(text, candidates):
        return named[0].id
    return "origin" if keywords(haunter.origin_is) & keywords(text) else ""


def _guess_trait(world: World, haunter: Haunter, text: str) -> str:
    """Guess a line's Trait from its first known verb, or else take the best way on offer."""
    ways = [way for way in world.one(Script).ways if way.move == "act"]
    alike = max(ways, key=lambda way: len(keywords(way.action) & keywords(text)), default=None)
    if alike and len(keywords(alike.action) & keywords(text)) > 1:  # it paraphrases that way
        return alike.trait
    if heard(world, text).is_talk:  # talk is never rolled as violence
        gentle = _best_trait(haunter, ("mesmerizing", "talk"))
        return "origin" if gentle == NONE else gentle
    found = ((re.search(rf"\b({verbs})", fold(text)), keys) for verbs, keys in _VERB_TRAITS.items())
    told = sorted((match.start(), keys) for match, keys in found if match)
    if trait := next((t for _, keys in told if (t := _best_trait(haunter, keys)) != NONE), ""):
        return trait
    offered = [way.trait for way in ways if not told]
    return max(offered, key=lambda trait: haunter.dice.get(trait, 0), default=NONE)


def _best_trait(haunter: Haunter, aptitudes: tuple[str, ...]) -> str:
    mine = [trait for one in aptitudes if (trait := trait_for(haunter, one)) != NONE]
    return max(mine, key=haunter.dice.__getitem__, default=NONE)


def trait_for(haunter: Haunter, aptitude: str) -> str:
    """The Haunter's Trait for a Monstrous Trait or a skill."""
    return (
        aptitude if aptitude in haunter.dice else "origin" if aptitude in haunter.skills else NONE
    )
