"""Urge 15: Obsession, Solace or Thirst takes over."""

from shenk import DRAFT, Authored, Choice, Spotlight, Table, called, introduce
from shenk_haunters.rules import citations, tags
from shenk_haunters.rules.answers import Fallout
from shenk_haunters.rules.dials import URGE_LIMIT
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import cases, scenes, threads
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import Haunter, Options, Scene, Script, Tag, archetype_of, current_case

STRAIN, NEGLECT = 5, 3


def take_over(table: Table, id: str) -> None:
    """Take a Haunter out of the scene as their Urge takes over. Its scene comes next shenk."""
    haunter, scene = table.get(Haunter, id), table.one(Scene)
    if haunter.fate:
        return
    haunter.count("overcome")
    haunter.tally.setdefault("first overcome", table.one(Spotlight).scene)
    URGE_LIMIT.apply(table, id)
    name = archetype_of(table, haunter).urge
    table.say(
        "warning", f"{haunter.short} is at Urge {haunter.urge}: {name}.", rules=[citations.URGE]
    )
    brief = f"In four sentences: {name} takes {haunter.short} over, and they drop everything."
    tell(table, "Urge", Cue(f"break/{haunter.powers}", brief, haunter))
    table.one(Script).idea = ""
    scene.present = [other for other in scene.present if other != id]
    if scene.kind == cases.SHOWDOWN and scene.open and (case := current_case(table)):
        case.headway = table.get(Tag, tags.PROGRESS).strength - 1
    scene.end_if_empty()


def give_in(table: Table, haunter: Haunter, words: str) -> None:
    """Ask whether the Bond or the case pays for the Urge, and open the Urge's scene."""
    name = archetype_of(table, haunter).urge
    brief = (
        f"{haunter.short}'s {name}, {haunter.urge_is}, has taken over. Give two ways that it can "
        "go. Each result is the lasting harm that it does, as one sentence in the third person. "
        f"{words and f'The player has just said: {words}'}"
    )
    fallout = table.ask(Authored("giving-in", Fallout, brief=brief, context=haunter))
    ways = {"bond": fallout.bond, "case": fallout.case}
    is_new = not called(table, fallout.stranger.name)
    victim = introduce(table, fallout.stranger)
    threat, solo = table.find(Tag, tags.THREAT), table.one(Options).solo
    prices = {
        "bond": tags.arrow(tags.strain(table, haunter), STRAIN),
        "case": f"{tags.arrow(threat, NEGLECT)}, and a grudge" if threat else "a grudge",
    }
    options = {k: f"{way.action} ({prices[k]})" if solo else way.action for k, way in ways.items()}
    prompt = f"There is no stopping it, {haunter.short}. Who pays?"
    price = table.ask(Choice("fallout", prompt, DRAFT, options, seat=haunter.id))
    way = ways[price]
    table.say("player", f"{haunter.short}: {way.action}")
    if price == "bond" and is_new:
        table.remove(victim)
    if solo:
        with tags.shown(table):
            if price == "bond":
                threads.strain_bond(table, haunter, STRAIN)
            else:
                text = f"{victim.name} has not forgotten what {haunter.short} did."
                threads.leave(table, "grudge", victim, text, haunter.id)
                if threat:
                    tags.shift(table, threat, NEGLECT)
    brief = (
        f"Open the scene in which {haunter.short} gives in. The obstacle, of Threshold 10, is what "
        f"stands between them and their {name}. It will end in this: {way.result}"
    )
    purpose = Purpose("urge", haunter, haunter.id, way.action, card=fallout.cards.get(price))
    spec = scenes.ask(table, purpose, "" if purpose.card else brief)
    spec.obstacle = spec.obstacle or haunter.urge_is
    scenes.cut_to(table, purpose, f"{name} · {spec.place}")
    scenes.stage(table, spec)
    table.one(Script).card["fallout"] = way.result
