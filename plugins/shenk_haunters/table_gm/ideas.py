"""What do you do? The ideas on offer, and which one Enter takes."""

from collections.abc import Callable
from dataclasses import replace

from shenk import Illegal, Premise, Spotlight, Step, Table, Turn, World
from shenk_haunters.rulebook import KNACKS
from shenk_haunters.rules import arcs, canny, dice, knacks, savage, tags, urge
from shenk_haunters.solo import acting, cases, downtime, favours, leads
from shenk_haunters.state import (
    Case,
    Craft,
    Haunter,
    Options,
    Scene,
    Script,
    Tag,
    Way,
    actor,
    company,
    contact,
    current_case,
    haunters,
)
from shenk_haunters.table_gm import commands, magic, parse, previews, ways

Ideas = list[tuple[float, str, Step]]
"""Each with its merit, for Enter, and its words."""

MEND = "I patch myself up."
LULLS = 4
"""After so many lines with no roll and no clue, Enter moves on."""


def turn(table: Table) -> Turn:
    haunter, scene, script = actor(table), table.one(Scene), table.one(Script)
    script.said, script.moves = "", {}
    question = Turn(
        "turn",
        f"What do you do, {haunter.short}?",
        Step(text=script.idea),
        seat=haunter.id,
        preview=lambda step: previews.foresee(table, step),
    )
    if script.idea and scene.kind != "downtime":  # an author's scene needs no menu
        is_spent = script.lulls >= LULLS and scene.kind != "urge"
        return question.suggesting(Step("shenk"), "move on") if is_spent else question
    ideas = _ranked(table)
    if not scene.open:
        script.moves = {words: step for _, words, step in ideas if step.move != "act"}
    suggestion = max(ideas, key=lambda idea: idea[0])[2]
    return replace(question, suggestion=suggestion, ideas={w: step for _, w, step in ideas})


def _ranked(table: Table) -> Ideas:
    haunter, scene = actor(table), table.one(Scene)
    offered = ways.on_offer(table, haunter)
    if scene.open:
        return _in_action(table, haunter, offered)
    if any(urge.overcome(table, one) for one in haunters(table)):
        return [(1, "The Urge has its way.", Step("shenk"))]
    onward = (_at_rest if scene.kind == "downtime" else _afterwards)(table, haunter)
    return _for_the_arc(table, haunter, offered) + onward


def _in_action(table: Table, haunter: Haunter, offered: list[Way]) -> Ideas:
    """The better the odds the better, less a little for each point of Urge."""
    scene, ideas = table.one(Scene), []
    price = 0.3 if scene.kind == "showdown" else 0.6 if scene.harm else 0.9
    restless = scene.did("beat", "1") and not scene.did("cast", haunter.id)
    for way in offered:
        attempt = parse.at_obstacle(table, haunter, way)
        if way.move == "cast":
            attempt = canny.sized(attempt, magic.size(attempt, ""))
        elif way.move != "act":
            attempt = (acting.indulged if way.move == "indulge" else savage.stretched)(attempt)
        ruinous = scene.kind == "showdown" and urge.ruins(table, haunter, attempt.urge)
        merit = 20 * float(1 - attempt.risk - ruinous) - price * attempt.urge
        merit += 3 * (way.move == "cast" and restless) - bool(attempt.craft)
        ideas.append((merit, way.action, Step(way.move, way.action)))
    if scene.opening in scene.present and not scene.shield:
        grotesque = table.get(Haunter, scene.opening)
        for ally in (one for one in company(table) if one is not grotesque):
            who = "I make" if grotesque is haunter else f"{grotesque.short} makes"
            ideas.append((30, f"{who} an opening for {ally.short}.", Step("grant", ally.id)))
    if favours.opens(table, haunter):
        ideas.append((40, "I use the Access that I was given.", Step("use", "access")))
    return ideas


def _for_the_arc(table: Table, haunter: Haunter, offered: list[Way]) -> Ideas:
    scene = table.one(Scene)
    fresh = [way for way in offered if int(way.trait) in arcs.unearned(haunter)]
    ideas: Ideas = [(5, way.action, Step("arc", way.action)) for way in fresh]
    if arcs.unearned(haunter) and not (ideas or Premise.of(table).title):  # an author notices
        ideas.append((0, "I claim an Arc trigger.", Step("arc")))
    if scene.kind == "downtime" and arcs.is_ripe(table, haunter):
        ideas.append((6, "It is time that I faced it.", Step("arc", arcs.END)))
    return ideas


def _afterwards(table: Table, haunter: Haunter) -> Ideas:
    case, ideas = current_case(table), []
    hurt, mend = tags.worst(table, haunter.id), parse.read(table, haunter, MEND)
    if hurt and mend.target and _allowed(commands.read, table, MEND):
        ideas.append(
            (4.0 * (hurt.strength >= dice.CLEAN and mend.sides >= 8), MEND, Step(text=MEND))
        )
    if not case:
        rest = (
            1.5 * (table.one(Spotlight).scene % 5 == 0),
            "I go home and rest.",
            Step("downtime"),
        )
        if not table.one(Options).solo:
            return [*ideas, (1, "On to the next scene.", Step("shenk")), rest]
        return [
            *ideas,
            (1, rest[1] if downtime.is_due(table) else "I wait for a case.", Step("shenk")),
        ]
    if cases.unknown(table, case):
        if "counsel" in haunter.favours:
            words = f"I put a question to {contact(table, haunter).short}."
            ideas.append((3, words, Step("use", "counsel")))
        if _allowed(savage.check_sense, table, ""):
            eager = haunter.tally.get("sensed", 0) < table.count(Case)
            ideas.append((2.0 * eager, "I let my senses loose on the place.", Step("sense")))
    if (
        "transportation" in haunter.favours
        and table.get(Tag, tags.THREAT).strength > cases.FOREWARNED
    ):
        ideas.append((3, "I send for the ride that I was promised.", Step("use", "transportation")))
    best = leads.suggested(table, case)
    for lead in leads.ways_on(table, case):
        facing = f"I go to face {cases.culprit(table, case)}."
        words = facing if lead == cases.SHOWDOWN else case.lines[lead]
        ideas.append((lead == best, words, Step("shenk", lead)))
    return ideas


def _at_rest(table: Table, haunter: Haunter) -> Ideas:
    scene, wish = table.one(Scene), knacks.wanted(table, haunter)
    onward = (1, "I am ready for what comes next.", Step("shenk"))
    if haunter.id not in scene.present:  # they have just joined, and come in at the next scene
        return [onward]
    ideas: Ideas = [
        (
            4 * (key == wish),
            f"I ask for {KNACKS[key].name}, at {knacks.price_of(table, haunter, key)} XP.",
            Step("knack", key),
        )
        for key in knacks.on_offer(table, haunter)
    ]
    has_one = bool(table.where(Craft, maker=haunter.id))
    if not has_one and not scene.did("craft", haunter.id):
        ideas.append((3 * (haunter.dice["origin"] >= 10), "I craft something.", Step("craft")))
    for other in (table.get(Haunter, id) for id in scene.present if id != haunter.id):
        keen = knacks.wanted(table, other) or arcs.is_ripe(table, other)
        ideas.append((2 * bool(keen), f"Over to {other.short}.", Step("as", other.id)))
    return [*ideas, onward]


def _allowed(check: Callable[[World, str], object], world: World, text: str) -> bool:
    try:
        check(world, text)
    except Illegal:
        return False
    return True
