"""What can be looked at from any prompt: the sheet, the Tags, the case, the people, the odds."""

from itertools import groupby
from operator import itemgetter

from shenk import (
    Event,
    Fact,
    Person,
    Place,
    Thread,
    World,
    bar,
    capital,
    facts,
    known,
    listing,
    named,
    percent,
)
from shenk_haunters.rulebook import BONDS, KNACKS, ORIGINS, TORMENTS, URGE_BANDS
from shenk_haunters.rules import dice, savage, tags, urge
from shenk_haunters.rules.attempts import crafts_for
from shenk_haunters.rules.dials import KNACK_PRICE, SUCCESS_ON
from shenk_haunters.solo import cases, leads
from shenk_haunters.state import (
    Ally,
    Case,
    Haunter,
    Plot,
    Scene,
    Tag,
    archetype_of,
    company,
    contact,
    current_case,
    haunters,
)

FATES = {"epilogue": "has had an epilogue", "death": "is dead"}
URGE_PHRASES = {"canny": "obsessed with", "grotesque": "finds Solace at", "savage": "thirsts for"}


def status(world: World) -> str:
    if not (haunter := world.find(Haunter, world.one(Scene).actor)):
        return "Setting the scene" if world.all(Haunter) else "Making a monster"
    if haunter.fate:
        return f"{haunter.short} {FATES[haunter.fate]}"
    parts = [haunter.short, f"Urge {haunter.urge}/{urge.limit(world, haunter)}", f"XP {haunter.xp}"]
    parts += map(str, filter(None, [tags.worst(world, haunter.id)]))
    clocks = filter(None, (world.find(Tag, id) for id in (tags.GOAL, tags.THREAT)))
    return "  ".join([*parts, *(f"{t.id.title()} {t.strength}/{t.limit}" for t in clocks)])


def sheet(world: World, text: str) -> list[Event]:
    if not world.all(Haunter):
        return [Event("view", "There is no Haunter yet.")]
    shown = [named(text, world.all(Haunter))] if text else haunters(world) or world.all(Haunter)
    events = []
    for haunter in shown:
        events.append(character(world, haunter, contact(world, haunter).name))
        fallout = (fact for fact in facts(world, haunter.id) if not fact.aspect)
        events[-1].rows.extend(["Fallout", fact.text] for fact in fallout)
    crafts = {craft.id: craft for one in haunters(world) for craft in crafts_for(world, one)}
    rows = [[capital(c.name), f"d{c.die}, Threshold {c.threshold}"] for c in crafts.values()]
    here = company(world)
    for ally in (one for one in world.all(Ally) if one.kind != "contact" or one in here):
        ((trait, die),) = ally.dice.items()
        helping = ", helping" if ally.helps else ""
        rows.append(
            [capital(ally.name), f"{trait.title()} d{die}, Threshold {ally.threshold}{helping}"]
        )
    if rows:
        events.append(Event("view", "With you", rows))
    if world.all(Tag):
        events += in_play(world, "")
    return events + truths(world, current_case(world))


def character(world: World, haunter: Haunter, friend: str) -> Event:
    arc, bond, most = haunter.arc, BONDS[haunter.bond], urge.limit(world, haunter)
    kind = archetype_of(world, haunter)
    wants = URGE_PHRASES.get(kind.id, f"{kind.urge}, for")
    through = "" if friend.split()[0] in haunter.bond_is else f", through {friend}"
    about = {"origin": haunter.origin_is, "bond": f"{haunter.bond_is}{through}"}
    rows = [
        [haunter.label(trait), f"d{die}{f': {about[trait]}' if trait in about else ''}"]
        for trait, die in haunter.dice.items()
    ]
    rows += [
        _abilities_row(haunter),
        ["Urge", f"{haunter.urge} of {most}: {wants} {haunter.urge_is}"],
        ["Arc", arc.title],
        *(
            ["", f"2 XP{' (earned)' if n in arc.earned else ''}: {capital(t)}"]
            for n, t in enumerate(arc.triggers, 1)
        ),
        ["", f"6 XP: {arc.conclusion}"],
        ["Knacks", ", ".join(_knack_label(world, haunter, key) for key in haunter.knacks)],
        *(
            [sort.title(), f"{c.name}, rated {c.rating}"]
            for sort, c in haunter.complications.items()
        ),
        ["XP", str(haunter.xp)],
    ]
    kinds = f"{kind.name} · {ORIGINS[haunter.origin].name} · {bond.name}"
    fate = f" ({FATES[haunter.fate]})" if haunter.fate else ""
    return Event("view", f"{haunter.name}, {haunter.concept}{fate}\n{kinds}", rows)


def _abilities_row(haunter: Haunter) -> list[str]:
    if haunter.powers == "canny":
        return ["Magic", listing(map(str.title, haunter.abilities))]
    if haunter.powers == "grotesque":
        torment = TORMENTS[haunter.abilities[0]]
        return ["Torment", f"{torment.tag}-5, for {listing(map(haunter.label, torment.helps))}"]
    return ["Roused by", "; ".join(savage.circumstances(haunter).values())]


def _knack_label(world: World, haunter: Haunter, key: str) -> str:
    price = KNACK_PRICE.read(world, haunter.id, KNACKS[key].price)
    return f"{KNACKS[key].name} {price} XP{' (in hand)' if key in haunter.favours else ''}"


def in_play(world: World, text: str) -> list[Event]:
    rows = tags.bars(world, world.all(Tag))
    for haunter in haunters(world):
        state = URGE_BANDS.get(urge.band(world, haunter), "sleeps")
        most = urge.limit(world, haunter)
        note = f"of {most}: in {haunter.short} it {state}"
        rows.append([f"Urge-{haunter.urge}", bar(haunter.urge, most), note])
    return [Event("view", "Tags", rows)]


def case_file(world: World, text: str) -> list[Event]:
    case, events = current_case(world), []
    closed = [
        [one.title, f"{one.outcome}. {_ending_text(world, one)}"]
        for one in world.all(Case)
        if one.outcome
    ]
    if closed:
        events.append(Event("view", "Earlier cases", closed))
    if not case:
        for last in world.last(Case, 1):
            if world.find(Plot, last.id):
                events.append(Event("view", last.title, cases.solution(world, last)))
                events += _clue_events(world, last)
        return [*events, Event("view", "There is no case at present.")]
    people = [
        [f"{one.name} (cleared)" if one.id in case.cleared else one.name, cases.role(case, one)]
        for one in cases.suspects(world, case)
    ]
    ways = [
        [f"/shenk {lead}", case.lines.get(lead, "Face the foe.")]
        for lead in leads.available(world, case)
    ]
    return [
        *events,
        *truths(world, case),
        Event("view", rows=tags.bars(world, tags.on(world, case.id))),
        *_clue_events(world, case),
        Event("view", "People", people),
        Event("view", "Leads", ways),
    ]


def behind_the_screen(world: World) -> list[Event]:
    """The open case, as the GM knows it."""
    if not (case := current_case(world)):
        return []
    plot, hidden = world.get(Plot, case.id), cases.hidden(world, case)
    every = cases.known(world, case) | hidden
    rows = [["Culprit", f"{cases.foe(world, case).name}, Threshold {plot.threshold}"]]
    rows += [[f"{t.title()}{'' if t in hidden else ' (found)'}", every[t]] for t in cases.QUESTIONS]
    plans = zip(("First move", "Second move", "Doom"), [*plot.moves, plot.doom], strict=False)
    rows += [["Story", plot.story], *map(list, plans), *(["Signs", one] for one in plot.signs)]
    left = [
        [clue.shows.title() or "Also", f"{clue.where}: {clue.text}"]
        for clue in cases.unfound(world, case).values()
        if clue.where
    ]
    return [
        Event("view", f"{case.title}, in full", [row for row in rows if row[1]]),
        *([Event("view", "Clues still to find", left)] if left else []),
    ]


def _clue_events(world: World, case: Case) -> list[Event]:
    seen = ((one.where, world.find(Fact, one.fact)) for one in case.found)
    kept = ((where, fact.text) for where, fact in seen if fact and known(world, [fact]))
    return [
        Event("view", f"Clues · {where}" if where else "Clues", [["·", text] for _, text in group])
        for where, group in groupby(kept, key=itemgetter(0))
    ]


def truths(world: World, case: Case | None) -> list[Event]:
    if not case:
        return []
    found = cases.known(world, case)
    rows = [[truth.title(), found.get(truth, "?")] for truth in cases.QUESTIONS]
    if case.outcome:
        rows += [[case.outcome.title(), _ending_text(world, case)]]
    return [Event("view", case.title, rows)]


def _ending_text(world: World, case: Case) -> str:
    return next(fact.text for fact in facts(world, case.id) if fact.aspect == "end")


def people(world: World, text: str) -> list[Event]:
    rows = [[person.name, person.role] for person in world.all(Person)]
    rows += [[place.name, place.about] for place in world.all(Place)]
    threads = [["·", thread.text] for thread in world.where(Thread, open=True, secret=False)]
    cast = Event("view", "People", rows)
    return [cast, Event("view", "Unfinished", threads)] if threads else [cast]


def odds(world: World, text: str) -> list[Event]:
    ladder = [dice.parse(text)] if text else dice.LADDER
    who = world.one(Scene).actor
    rows = [[f"d{n}", *map(percent, dice.odds(world, n, who).values())] for n in ladder]
    clean = SUCCESS_ON.read(world, who)
    heads = ["Die", f"1 to {clean - 1}, a cost", f"{clean} to 9", "10 or more"]
    return [Event("view", "Odds", [heads, *rows])]
