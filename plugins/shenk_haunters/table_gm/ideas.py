"""The player's turn prompt: the ideas on offer, and which one Enter takes."""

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
"""Each idea's score, words and step. Enter takes the highest score."""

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
        is_stalled = script.lulls >= LULLS and scene.kind != "urge"
        return question.suggesting(Step("shenk"), "move on") if is_stalled else question
    ideas = _scored_ideas(table)
    if not scene.open:
        script.moves = {words: step for _, words, step in ideas if step.move != "act"}
    suggestion = max(ideas, key=lambda idea: idea[0])[2]
    return replace(question, suggestion=suggestion, ideas={w: step for _, w, step in ideas})


def _scored_ideas(table: Table) -> Ideas:
    haunter, scene = actor(table), table.one(Scene)
    offered = ways.on_offer(table, haunter)
    if scene.open:
        return _obstacle_ideas(table, haunter, offered)
    if any(urge.overcome(table, one) for one in haunters(table)):
        return [(1, "The Urge has its way.", Step("shenk"))]
    onward = (_downtime_ideas if scene.kind == "downtime" else _quiet_ideas)(table, haunter)
    return _arc_ideas(table, haunter, offered) + onward


def _obstacle_ideas(table: Table, haunter: Haunter, offered: list[Way]) -> Ideas:
    """The ideas against an obstacle, scored by their odds less a little for each Urge."""
    scene, ideas = table.one(Scene), []
    price = 0.3 if scene.kind == "showdown" else 0.6 if scene.harm else 0.9
    is_spell_due = scene.did("beat", "1") and not scene.did("cast", haunter.id)
    for way in offered:
        attempt = parse.at_obstacle(table, haunter, way)
        if way.move == "cast":
            attempt = canny.sized(attempt, magic.size(attempt, ""))
        elif way.move != "act":
            attempt = (acting.indulged if way.move == "indulge" else savage.stretched)(attempt)
        takes_over = scene.kind == "showdown" and urge.would_take_over(table, haunter, attempt.urge)
        score = 20 * float(1 - attempt.risk - takes_over) - price * attempt.urge
        score += (3 if way.move == "cast" and is_spell_due else 0) - bool(attempt.craft)
        ideas.append((score, way.action, Step(way.move, way.action)))
    if scene.opening in scene.present and not scene.shield:
        grotesque = table.get(Haunter, scene.opening)
        for ally in (one for one in company(table) if one is not grotesque):
            who = "I make" if grotesque is haunter else f"{grotesque.short} makes"
            ideas.append((30, f"{who} an opening for {ally.short}.", Step("grant", ally.id)))
    if favours.can_use_access(table, haunter):
        ideas.append((40, "I use the Access that I was given.", Step("use", "access")))
    return ideas


def _arc_ideas(table: Table, haunter: Haunter, offered: list[Way]) -> Ideas:
    scene = table.one(Scene)
    fresh = [way for way in offered if int(way.trait) in arcs.unearned(haunter)]
    ideas: Ideas = [(5, way.action, Step("arc", way.action)) for way in fresh]
    if arcs.unearned(haunter) and not (ideas or Premise.of(table).title):  # an author notices
        ideas.append((0, "I claim an Arc trigger.", Step("arc")))
    if scene.kind == "downtime" and arcs.is_ready_to_end(table, haunter):
        ideas.append((6, "It is time that I faced it.", Step("arc", arcs.END)))
    return ideas


def _quiet_ideas(table: Table, haunter: Haunter) -> Ideas:
    case, ideas = current_case(table), []
    hurt, mend = tags.worst(table, haunter.id), parse.read(table, haunter, MEND)
    if hurt and mend.target and _allowed(commands.read, table, MEND):
        is_worth_it = hurt.strength >= dice.CLEAN and mend.sides >= 8
        ideas.append((4.0 if is_worth_it else 0.0, MEND, Step(text=MEND)))
    if not case:
        go_home = "I go home and rest."
        rest = (1.5 if table.one(Spotlight).scene % 5 == 0 else 0, go_home, Step("downtime"))
        if not table.one(Options).solo:
            return [*ideas, (1, "On to the next scene.", Step("shenk")), rest]
        words = go_home if downtime.is_due(table) else "I wait for a case."
        return [*ideas, (1, words, Step("shenk"))]
    if cases.unknown(table, case):
        if "counsel" in haunter.favours:
            words = f"I put a question to {contact(table, haunter).short}."
            ideas.append((3, words, Step("use", "counsel")))
        if _allowed(savage.check_sense, table, ""):
            eager = haunter.tally.get("sensed", 0) < table.count(Case)
            ideas.append((2 if eager else 0, "I let my senses loose on the place.", Step("sense")))
    has_ride = "transportation" in haunter.favours
    if has_ride and table.get(Tag, tags.THREAT).strength > cases.FOREWARNED:
        ideas.append((3, "I send for the ride that I was promised.", Step("use", "transportation")))
    best = leads.suggested(table, case)
    for lead in leads.available(table, case):
        facing = f"I go to face {cases.culprit(table, case)}."
        words = facing if lead == cases.SHOWDOWN else case.lines[lead]
        ideas.append((lead == best, words, Step("shenk", lead)))
    return ideas


def _downtime_ideas(table: Table, haunter: Haunter) -> Ideas:
    scene, wish = table.one(Scene), knacks.wanted(table, haunter)
    onward = (1, "I am ready for what comes next.", Step("shenk"))
    if haunter.id not in scene.present:  # they have just joined, and come in at the next scene
        return [onward]
    ideas: Ideas = [
        (
            4 if key == wish else 0,
            f"I ask for {KNACKS[key].name}, at {knacks.price_of(table, haunter, key)} XP.",
            Step("knack", key),
        )
        for key in knacks.on_offer(table, haunter)
    ]
    has_one = bool(table.where(Craft, maker=haunter.id))
    if not has_one and not scene.did("craft", haunter.id):
        score = 3 if haunter.dice["origin"] >= 10 else 0
        ideas.append((score, "I craft something.", Step("craft")))
    for other in (table.get(Haunter, id) for id in scene.present if id != haunter.id):
        keen = knacks.wanted(table, other) or arcs.is_ready_to_end(table, other)
        ideas.append((2 if keen else 0, f"Over to {other.short}.", Step("as", other.id)))
    return [*ideas, onward]


def _allowed(check: Callable[[World, str], object], world: World, text: str) -> bool:
    try:
        check(world, text)
    except Illegal:
        return False
    return True
