"""The Canny's magic: a Mastery, a Matter and a size."""

import re

from shenk import GM, Choice, Table, World, fold, listing
from shenk_haunters import actions, reading, rules, urge
from shenk_haunters.attempts import Attempt
from shenk_haunters.book import EFFECTS, MASTERIES, MATTERS
from shenk_haunters.drafts import line, speak, tell, way
from shenk_haunters.judging import judge
from shenk_haunters.state import Haunter, Scene, Script, Way, actor

_SPELL = (
    r"\b(cast(?! (my|an) eye| about)|conjure|summon|call (up|down) (an?|the)|enchant|hex|spell"
    r"|magic|sorcery|illusion|incant\w+)s?\b"
)
_WORDS = {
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
    if haunter.archetype != "canny" or world.one(Script).way("act", text) or reading.lull(text):
        return False
    own = "|".join(_WORDS[keyword] for keyword in haunter.abilities)
    implied = re.search(rf"\b({own})", fold(text)) and not reading.is_mundane(text)
    return bool(re.search(_SPELL, fold(text)) or (implied and world.one(Scene).open))


def offer(table: Table, haunter: Haunter) -> Way:
    pair = [table.random.choice(_held(haunter, group)) for group in (MASTERIES, MATTERS)]
    return way(line(table, f"spell/{'/'.join(pair)}", haunter), " of ".join(pair), "cast")


def check(world: World, text: str) -> None:
    haunter = actor(world)
    if haunter.archetype != "canny":
        raise rules.KEYWORDS.forbids(f"{haunter.short} is not Canny.")
    actions.check_standing(world)
    actions.check(attempt(world, text, "minor"))


def attempt(world: World, text: str, size: str) -> Attempt:
    haunter, offered = actor(world), world.one(Script).way("cast", text)
    spell = Attempt(world, haunter, _keywords(world, haunter, text))
    spell.target, spell.lower = reading.target(world, haunter, "" if offered else text)
    spell.die, spell.urge = EFFECTS[size].die, EFFECTS[size].urge
    spell.result = offered.result if offered else ""
    return spell


def suggested_size(world: World, text: str) -> str:
    """The size that is named, or else the least that beats a Trait and keeps Urge under 15."""
    haunter, scene = actor(world), world.one(Scene)
    if named := next((size for size in EFFECTS if re.match(rf"{size}\b", fold(text))), ""):
        return named
    sizes = ["major"] * (scene.kind == "showdown") + ["moderate"]
    return next((s for s in sizes if not urge.ruins(world, haunter, EFFECTS[s].urge)), "moderate")


def foresee(world: World, text: str) -> str:
    spell = attempt(world, text, "minor")
    sizes = "d6, d10 or d16, for 2, 4 or 8 Urge" if spell.target else "a trick, for 1 Urge"
    return f"{spell.label}: {sizes}"


def cast(table: Table, text: str, *, deliberate: bool = False) -> None:
    haunter, options = actor(table), {}
    if not text and (offered := table.one(Script).way("cast")):
        text = offered.action
    for size, (_, die, price) in EFFECTS.items():
        spell = attempt(table, text, size)
        if spell.target or not die:
            roll = f"d{spell.sides}, {spell.odds}" if die else "no roll"
            options[size] = f"{size.title()}: {roll}. {urge.price(table, haunter, price)}"
    draft = suggested_size(table, text)
    question = Choice(
        "size",
        f"{spell.label}. How large an effect?",
        draft if draft in options else "trick",
        options,
        seat=haunter.id,
        rule=rules.MAGIC,
        preview=lambda size: EFFECTS[size].about,
    )
    if question.forced() and not urge.agree(table, haunter, EFFECTS["trick"].urge):
        return
    spell = attempt(table, text, size := table.ask(question))
    spell.deliberate = deliberate
    speak(table, haunter, text)
    table.teach(rules.MAGIC)
    table.one(Scene).once("cast", haunter.id)
    if size == "trick":
        table.say("result", f"{urge.price(table, haunter, spell.urge)}.")
        trick = line(table, f"trick/{spell.trait.split()[-1]}", haunter)
        tell(table, "outcome", trick, urge.gain(table, haunter, spell.urge))
    elif judged := judge(table, spell, seat=haunter.id if deliberate else GM, settled=True):
        actions.perform(table, judged)


def _held(haunter: Haunter, group: tuple[str, ...]) -> list[str]:
    return [keyword for keyword in haunter.abilities if keyword in group]


def _keywords(world: World, haunter: Haunter, text: str) -> str:
    """`illusion of fire`. Words that name only keywords the Canny lacks are refused."""
    if offered := world.one(Script).way("cast", text):
        return offered.trait
    pair = []
    for group in (MASTERIES, MATTERS):
        held = _held(haunter, group)
        said = [keyword for keyword in group if re.search(rf"\b({_WORDS[keyword]})", fold(text))]
        loosely = said == ["creation"] and "creat" not in fold(text)  # anyone conjures
        if said and not loosely and not set(said) & set(held):
            mine = listing(map(str.title, haunter.abilities))
            raise rules.KEYWORDS.forbids(f"{haunter.short} has {mine}, and not {said[0].title()}.")
        pair.append(next((keyword for keyword in said if keyword in held), held[0]))
    return " of ".join(pair)
