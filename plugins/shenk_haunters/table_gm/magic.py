"""Recognising a spell in the player's words, and suggesting one."""

import re

from shenk import Table, World, fold, listing
from shenk_haunters.rulebook import EFFECTS, MASTERIES, MATTERS
from shenk_haunters.rules import canny, citations, urge
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.state import Haunter, Scene, Script, Way, actor
from shenk_haunters.table_gm import parse
from shenk_haunters.table_gm.draw import line, way

_SPELL = (
    r"\b(cast(?! (my|an) eye| about)|conjure|summon|call (up|down) (an?|the)|enchant|hex|spell"
    r"|magic|sorcery|illusion|incant\w+)s?\b"
)
_KEYWORD_PATTERNS = {
    "creation": "creation|create|conjure|summon",
    "preservation": "preservation|preserve",
    "destruction": "destruction|destroy",
    "illusion": "illusion|illusory|phantom",
    "manipulation": "manipulation|manipulate",
    "earth": "earth|stone|rock",
    "fire": "fire|flame",
    "water": "water|ice\\b",
    "flesh": "flesh",
    "air": "air\\b|wind\\b|gust|gale",
    "spirit": "spirit|ghost|soul",
}


def is_spell(world: World, haunter: Haunter, text: str) -> bool:
    is_idle = parse.heard(world, text).kind in ("question", "wait")
    if haunter.powers != "canny" or world.one(Script).way("act", text) or is_idle:
        return False
    own = "|".join(_KEYWORD_PATTERNS[keyword] for keyword in haunter.abilities)
    implied = re.search(rf"\b({own})", fold(text)) and not parse.has_trait_verb(text)
    return bool(re.search(_SPELL, fold(text)) or (implied and world.one(Scene).open))


def offer(table: Table, haunter: Haunter) -> Way:
    pair = [table.random.choice(canny.held(haunter, group)) for group in (MASTERIES, MATTERS)]
    return way(line(table, f"spell/{'/'.join(pair)}", haunter), " of ".join(pair), "cast")


def check(world: World, text: str) -> None:
    canny.check(world)
    spell(world, text)


def spell(world: World, text: str) -> Attempt:
    """The spell that a line casts. Raise if it names only keywords that the Canny lacks."""
    haunter = actor(world)
    if offered := world.one(Script).way("cast", text):
        return parse.at_obstacle(world, haunter, offered)
    pair = []
    for group in (MASTERIES, MATTERS):
        held = canny.held(haunter, group)
        said = [word for word in group if re.search(rf"\b({_KEYWORD_PATTERNS[word]})", fold(text))]
        loosely = said == ["creation"] and "creat" not in fold(text)  # anyone conjures
        if said and not loosely and not set(said) & set(held):
            mine = listing(map(str.title, haunter.abilities))
            reason = f"{haunter.short} has {mine}, and not {said[0].title()}."
            raise citations.KEYWORDS.forbids(reason)
        pair.append(next((keyword for keyword in said if keyword in held), held[0]))
    return Attempt(world, haunter, " of ".join(pair), *parse.target(world, haunter, text))


def size(spell: Attempt, text: str) -> str:
    """The size of effect that `text` names, or else a default that suits the scene."""
    world = spell.world
    if named := next((size for size in EFFECTS if re.match(rf"{size}\b", fold(text))), ""):
        return named
    if not spell.target:
        return canny.TRICK
    is_safe = not urge.would_take_over(world, actor(world), EFFECTS["major"].urge)
    return "major" if world.one(Scene).kind == "showdown" and is_safe else "moderate"
