"""What do you do? The ideas on offer, what each would mean, and which one Enter takes."""

from collections.abc import Callable

from shenk import Illegal, Spotlight, Step, Table, Turn, World
from shenk_haunters import (
    acting,
    arcs,
    canny,
    cases,
    crafts,
    dice,
    downtime,
    favours,
    knacks,
    party,
    reading,
    rolling,
    savage,
    tags,
    trail,
    urge,
    ways,
)
from shenk_haunters.book import KNACKS
from shenk_haunters.state import (
    Case,
    Craft,
    Haunter,
    Options,
    Scene,
    Tag,
    Way,
    actor,
    company,
    contact,
    current_case,
    haunters,
)

Ideas = list[tuple[float, str, Step]]
"""Each with its merit, for Enter, and its words."""

MEND = "I patch myself up."


def turn(table: Table) -> Turn:
    haunter, scene = actor(table), table.one(Scene)
    offered = ways.on_offer(table, haunter)
    if scene.open:
        ideas = _in_action(table, haunter, offered)
    elif any(urge.overcome(table, one) for one in haunters(table)):
        ideas = [(1, "The Urge has its way.", Step("shenk"))]
    else:
        ideas = _for_the_arc(table, haunter, offered)
        ideas += (_at_rest if scene.kind == "downtime" else _afterwards)(table, haunter)
    suggestion = max(ideas, key=lambda idea: idea[0])[2]
    return Turn(
        "turn",
        f"What do you do, {haunter.short}?",
        suggestion,
        ideas={words: step for _, words, step in ideas},
        seat=haunter.id,
        preview=lambda step: foresee(table, step),
    )


def foresee(world: World, step: Step) -> str:
    haunter, text = actor(world), step.text
    match step.move:
        case "act" if friendly := party.for_a_friend(world, text):
            return "no roll: you help" if friendly.move == "aid" else "no roll: they go first"
        case "act":
            return acting.foresee(world, text)
        case "cast":
            return canny.foresee(world, text)
        case "stretch":
            return rolling.foresee(savage.stretching(world, text))
        case "indulge":
            return rolling.foresee(acting.indulging(world))
        case "tag":
            return rolling.foresee(acting.tagging(world, text))
        case "craft":
            return rolling.foresee(crafts.attempt(world, haunter))
        case "sense":
            return f"a true answer · {urge.price(world, haunter, savage.SENSE)}"
        case "knack" if text in KNACKS:
            return f"{KNACKS[text].about} · {rolling.foresee(knacks.attempt(world, haunter))}"
        case "use" if text in KNACKS:
            return KNACKS[text].name
        case "arc":
            return _arc_offers(haunter, text)
        case "shenk" if case := current_case(world):
            return _lead_offers(world, case, text)
    return ""


def _in_action(table: Table, haunter: Haunter, offered: list[Way]) -> Ideas:
    """The better the odds the better, less a little for each point of Urge."""
    scene, ideas = table.one(Scene), []
    price = 0.3 if scene.kind == "showdown" else 0.6 if scene.harm else 0.9
    restless = scene.did("beat", "1") and not scene.did("cast", haunter.id)
    for way in offered:
        attempt = reading.at_obstacle(table, haunter, way)
        if way.move == "cast":
            attempt = canny.attempt(table, way.action, canny.suggested_size(table, ""))
        elif way.move != "act":
            attempt = (
                acting.indulging(table)
                if way.move == "indulge"
                else savage.stretching(table, way.action)
            )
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
    if arcs.unearned(haunter) and not ideas:
        ideas.append((0, "I claim an Arc trigger.", Step("arc")))
    if scene.kind == "downtime" and arcs.is_ripe(table, haunter):
        ideas.append((6, "It is time that I faced it.", Step("arc", arcs.END)))
    return ideas


def _afterwards(table: Table, haunter: Haunter) -> Ideas:
    case, ideas = current_case(table), []
    hurt, mend = tags.worst(table, haunter.id), reading.read(table, haunter, MEND)
    if hurt and mend.target and _allowed(acting.check, table, MEND):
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
    best = trail.suggested(table, case)
    for lead in trail.ways_on(table, case):
        facing = f"I go to face {cases.culprit(table, case)}."
        words = facing if lead == trail.SHOWDOWN else case.lines[lead]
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


def _arc_offers(haunter: Haunter, text: str) -> str:
    if text == arcs.END:
        return f"{haunter.arc.title} concludes: 6 XP"
    return "your Arc: 2 XP" if text else "; ".join(arcs.unearned(haunter).values())


def _lead_offers(world: World, case: Case, lead: str) -> str:
    if lead not in trail.ways_on(world, case):
        return ""
    late = " Too late: the threat would be full" * cases.is_lost(
        world, trail.delay(world, case, lead)
    )
    return ("the showdown" + "." * bool(late) if lead == trail.SHOWDOWN else f"{lead}?") + late


def _allowed(check: Callable[[World, str], object], world: World, text: str) -> bool:
    try:
        check(world, text)
    except Illegal:
        return False
    return True
