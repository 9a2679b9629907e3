"""The roll that a line or a command's text calls for, as far as keywords can tell."""

import re

from shenk import Heard, Illegal, Named, Step, World, fold, mentioned, names_in, rule_asked_about
from shenk_haunters.rulebook import MONSTROUS
from shenk_haunters.rules import actions, citations, judging, savage, urge
from shenk_haunters.rules.attempts import Attempt, aims
from shenk_haunters.solo import cases, showdown
from shenk_haunters.solo.lines import STORY
from shenk_haunters.state import NAME, Haunter, Scene, Script, actor, company, current_case
from shenk_haunters.table_gm import magic, parse

RULE_TERMS = (
    r"urge|the threat|the goal|tags?|traits?|threshold|taken out|knacks?|complications?|xp|arcs?"
    r"|downtime|d\d+"
)
_ACCUSES = r"(?<!not )(?<!n't )(?<!never )\baccuse\b"
_BLAMES = (
    r"\b(it was|it's|it is|must be|behind (it|this)|did (it|this)|is the|guilty|culprit|confess"
    r"|you(?:'re| are) the|you (\w+ed|did|took|stole))\b"
)


def read(world: World, text: str) -> tuple[Step, Attempt | None]:
    """Read a line as another move or as a roll. Raise `Illegal` if the rules forbid it."""
    haunter, is_offered = actor(world), world.one(Script).way("act", text)
    heard = Heard("risk") if is_offered else parse.heard(world, text)
    rules = (one.under(world) for one in citations.OFTEN_ASKED)
    if not is_offered and (rule := rule_asked_about(text, list(rules), RULE_TERMS)):
        return Step("aside", str(rule)), None
    if heard.kind == "undo":
        return Step("undo"), None
    parse.check(world, haunter, text)
    if step := _accusation(world, text) or _aid_or_hand_over(world, text):
        return step, None
    if heard.kind == "go":
        if not world.one(Scene).open:
            return STORY, None  # it may yet match one of the leads on offer
        urge.check_not_in_urge_scene(world)
        return Step("shenk", text if heard.place or heard.visits else ""), None
    is_spell = magic.is_spell(world, haunter, text)
    one = magic.spell(world, text) if is_spell else parse.read(world, haunter, text)
    if not (one.target or is_spell):
        return STORY, None
    actions.check(one)
    return STORY, one


def _accusation(world: World, text: str) -> Step | None:
    if not (current_case(world) and re.search(_ACCUSES, fold(text))) or text.endswith("?"):
        return None
    showdown.check_accuse(world, name := _accused_name(world, text))
    return Step("accuse", name)


def blamed(world: World, text: str) -> str:
    """The suspect whom a line seems to accuse without saying "accuse", if any."""
    is_denied = re.search(r"n't\b|\bnot\b|\?\W*$", fold(text))
    is_open = world.one(Scene).kind != cases.SHOWDOWN
    return (
        _accused_name(world, text)
        if is_open and re.search(_BLAMES, fold(text)) and not is_denied
        else ""
    )


def _accused_name(world: World, text: str) -> str:
    """The suspect who is named after "accuse", or else the one who is spoken of or to."""
    case = current_case(world)
    people = cases.suspects(world, case) if case else []
    after = re.split(_ACCUSES, text, flags=re.I)[-1]
    is_named = after != text and names_in(f"I accuse {after}")[0]
    about = after if is_named else f"{after} {text} {parse.heard(world, text).who}"
    named = mentioned(about, people)[:1]
    return named[0].name if case and named and named[0].id not in case.cleared else ""


def _aid_or_hand_over(world: World, text: str) -> Step | None:
    """The step for a line that helps a companion, or hands the turn to them."""
    scene, said = world.one(Scene), fold(text)
    if not scene.open or scene.shield:
        return None
    for friend in mentioned(text, (one for one in company(world) if one is not actor(world))):
        names = "|".join(re.escape(fold(name)) for name in (friend.name, *friend.aliases))
        if re.match(rf"i (help|aid|assist|back up) ({names})\b", said):
            return Step("aid", friend.id)
        if isinstance(friend, Haunter) and re.match(rf"(i let|over to) ({names})\b", said):
            return Step("aid" if friend.id in scene.acted else "as", friend.id)
    return None


def attempt(world: World, move: str, text: str) -> Attempt:
    """The roll for /roll, /tag, /cast, /stretch or /indulge, before its Urge and its step."""
    haunter, script = actor(world), world.one(Script)
    if move == "cast" or (move == "roll" and magic.is_spell(world, haunter, text)):
        return magic.spell(world, text)
    if move == "tag":
        return _tag_attempt(world, text)
    if offered := script.way(move, text or None):
        return parse.at_obstacle(world, haunter, offered)
    one = parse.read(world, haunter, text)
    if move != "roll":
        named = mentioned(text, [Named(name=trait) for trait in MONSTROUS])
        one.trait = named[0].name if named else best_monstrous(haunter)
    if not one.target:
        one.target, one.lower = parse.target(world, haunter, "")
    return one


def _tag_attempt(world: World, text: str) -> Attempt:
    """The roll for /tag: create the Tag, add to it if it helps, or else lower it."""
    one = parse.read(world, actor(world), "")
    one.target, one.lower = judging.new_tag(world, " ".join(text.split())), False
    for tag, lower in aims(world).values():
        if fold(tag.name) == fold(text) and lower != bool(tag.helps or tag.role == "progress"):
            one.target, one.lower = tag, lower
    return one


def best_monstrous(haunter: Haunter) -> str:
    return max((t for t in haunter.dice if t in MONSTROUS), key=haunter.dice.__getitem__)


def check_roll(world: World, text: str) -> None:
    if re.match(r"(?i)(floor|ceil|round)?[(\[\d\s+#x-]*d\s*(\d|%|f\b)", text):
        raise Illegal("Those are dice, and not an act.")  # so the engine rolls them
    parse.check(world, actor(world), text)
    actions.check(attempt(world, "roll", text))


def check_tag(world: World, text: str) -> None:
    if not world.one(Scene).live:
        raise citations.TAGS.forbids("A Scene Tag would end with this scene, which is over.")
    if not 0 < len(text) <= NAME:
        raise Illegal(f"Name the Tag, in up to {NAME} characters: /tag High Ground")
    if text.lower() == "urge":
        raise citations.URGE.under(world).forbids("No roll can move it.")
    actions.check(_tag_attempt(world, text))


def check_cast(world: World, text: str) -> None:
    magic.check(world, text)
    actions.check(magic.spell(world, text))


def check_stretch(world: World, text: str) -> None:
    savage.check_heightened(world, text)
    _check_monstrous(world, attempt(world, "stretch", text))


def check_indulge(world: World, text: str) -> None:
    urge.check_tempted(world, text)
    _check_monstrous(world, attempt(world, "indulge", text))


def _check_monstrous(world: World, one: Attempt) -> None:
    if one.trait not in one.actor.dice:
        raise citations.STRETCH.forbids(f"{one.actor.short} is not {one.label}.")
    actions.check(one)
