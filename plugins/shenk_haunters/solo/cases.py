"""An open case: what is known of it, the foe's moves, and how it ends."""

from shenk import GM, Fact, Person, Safety, Stage, Table, World, facts, is_dead, plural, set_stage
from shenk_haunters.rules import citations, dice, tags
from shenk_haunters.rules.costs import die_for
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import threads
from shenk_haunters.state import (
    Case,
    Clue,
    Culprit,
    Haunter,
    KeptOut,
    Ledger,
    Plot,
    Scene,
    Script,
    Tag,
    haunters,
)

QUESTIONS = {
    "what": "What is really going on?",
    "who": "Who is behind it?",
    "where": "Where will I find them?",
    "why": "Why are they doing it?",
    "weakness": "What is their weakness?",
    "next": "What is their next move?",
}
SHOWDOWN = "showdown"
PREVENTED = "This was prevented: "
SCENE_WORTH = 5
FOREWARNED = 4


def suspects(world: World, case: Case) -> list[Person]:
    return [world.get(Person, id) for id in case.people.values()]


def role(case: Case, suspect: Person) -> str:
    """A suspect's public role. The role in the cast list may give their secret away."""
    return case.roles.get(suspect.id) or suspect.role


def foe(world: World, case: Case) -> Person:
    return world.get(Person, world.get(Culprit, case.id).person)


def culprit(world: World, case: Case) -> str:
    """What the foe is called, as far as the players know."""
    return case.mask if world.get(Culprit, case.id).secret else foe(world, case).short


def known(world: World, case: Case) -> dict[str, str]:
    truths = [fact for fact in facts(world, case.id) if fact.aspect in QUESTIONS]
    return {fact.aspect: fact.text for fact in truths if not fact.secret}


def hidden(world: World, case: Case) -> dict[str, str]:
    return {fact.aspect: fact.text for fact in facts(world, case.id) if fact.secret}


def has_scene(world: World, case: Case, lead: str) -> bool:
    """Whether the scene is written already, so that no author need make it up."""
    return lead in world.get(Plot, case.id).cards if case.from_file else case.has_cards


def unfound(world: World, case: Case) -> dict[int, Clue]:
    """The planned clues that have not been found, by number."""
    found = {one.number for one in case.found}
    clues = enumerate(world.get(Plot, case.id).clues, 1)
    return {number: clue for number, clue in clues if number not in found}


def unknown(world: World, case: Case) -> dict[str, str]:
    """The questions that are still open."""
    answered = known(world, case)
    return {truth: question for truth, question in QUESTIONS.items() if truth not in answered}


def reveal(table: Table, case: Case, truth: str, *, aloud: bool = True) -> None:
    if truth in known(table, case):
        return
    text = _mark_known(table, case, truth)
    if aloud:
        table.say("truth", f"{truth.title()}: {text}")
        if truth == "where":
            table.teach(citations.SHOWDOWN)
        if truth == "next":
            advance(table, tags.THREAT, -FOREWARNED, "Forewarned, you win back some time.")
    if (scene := table.one(Scene)).kind == "showdown" and scene.open:
        scene.wavering |= truth == "why"
        if truth == "weakness":
            with tags.shown(table):
                tags.shift(table, *edge(table, case))


def edge(world: World, case: Case) -> tuple[Tag, int]:
    """The weakness as a Tag, and its strength."""
    plot = world.get(Plot, case.id)
    strength = dice.STRONG if plot.threshold > 15 else dice.CLEAN
    return tags.advantage(world, tags.SCENE, plot.edge), strength


def advance(table: Table, clock: str, points: int, text: str = "") -> None:
    with tags.shown(table, text):
        tags.shift(table, table.get(Tag, clock), points)


def is_lost(world: World, points: int = 0) -> bool:
    threat = world.find(Tag, tags.THREAT)
    return bool(threat and tags.full(threat, points))


def next_move(world: World, case: Case) -> str:
    """The foe's next move, if one is due. One comes as the threat passes each third."""
    threat, moves = world.get(Tag, tags.THREAT), world.get(Plot, case.id).moves
    is_time = case.moves < min(len(moves), 3 * threat.strength // threat.limit)
    return moves[case.moves] if is_time else ""


def strike(table: Table, haunter: Haunter, harm: str, threshold: int, text: str = "") -> None:
    """Have the foe harm a Haunter outside any roll. It stops short of Taking them Out."""
    tag, sides = tags.harm(table, haunter, harm), die_for(threshold)
    points = dice.roll(table, "strike", sides, GM, "The foe")["points"]
    with tags.shown(table, text, why=[f"The foe's d{sides} shows {points}."]):
        tags.shift(table, tag, max(0, min(points, tag.limit - tag.strength - 1)))


def use_sanctuary(table: Table, haunter: Haunter) -> bool:
    """Spend the Haunter's Sanctuary to turn an enemy away. Return whether they had one."""
    if not haunter.favours.pop("sanctuary", 0):
        return False
    turned_away = Cue("sheltered", "An enemy comes looking, and their Sanctuary holds.", haunter)
    tell(table, "sanctuary", turned_away, leads_on=True)
    table.say("result", "Sanctuary is used up.")
    return True


def end(table: Table, case: Case, *, won: bool) -> None:
    """Close the case, show the whole truth, and leave a thread for a later case."""
    plot, person = table.get(Plot, case.id), foe(table, case)
    if not won:
        altered = "" if case.has_cards else Cue(brief="Alter this to spare whoever has been saved:")
        tell(table, "doom", altered, plot.doom)
    if plot.story:  # so that the GM can still answer for it
        table.add(Fact(subject=case.id, aspect="story", text=plot.story, secret=case.from_file))
    for truth in unknown(table, case):
        _mark_known(table, case, truth)
    case.outcome = "won" if won else "lost"
    if won:  # or the GM would be told that it is still to come
        (plan,) = table.where(Fact, subject=case.id, aspect="next", until=None)
        plan.text = PREVENTED + plan.text
    record = table.add(Fact(subject=case.id, aspect="end", text=plot.saved if won else plot.lost))
    table.say("truth", f"{case.title}: {case.outcome}. {record.text}")
    truths = [[truth.title(), text] for truth, text in known(table, case).items()]
    missed = sum(bool(clue.shows and clue.where) for clue in unfound(table, case).values())
    found = plural(len(case.found), "clue")
    tally = f"/case has the {found} that you found, and {missed} that you missed."
    table.say("aside", f"The truth, as it was from the start. {tally}", truths)
    table.one(Script).idea = ""
    tags.clear(table, tags.on(table, case.id))
    if not won:
        threads.leave(table, "nemesis", person, f"{person.name}, of {case.title}, is at large.")
    elif friend := _who_owes_favour(table, case):
        threads.leave(table, "favour", friend, f"{friend.name} owes you for {case.title}.")
    table.one(Ledger).case = ""
    set_stage(table, "", [])  # the ending has moved the story on


def _who_owes_favour(world: World, case: Case) -> Person | None:
    """Who owes a favour: an innocent suspect, or in an author's case somebody at the end."""
    ids = case.people.values() if case.has_cards else Stage.of(world).present
    excluded = {foe(world, case).id, *case.cleared, *(one.contact for one in haunters(world))}
    living = (id for id in ids if id not in excluded and not is_dead(world, id))
    return next(filter(None, (world.find(Person, id) for id in living)), None)


def solution(world: World, case: Case) -> list[list[str]]:
    """Rows that show each truth of a closed case, with its clues found and missed."""
    planned, missed, rows = world.get(Plot, case.id).clues, unfound(world, case).values(), []
    for truth, text in known(world, case).items():
        rows.append([truth.title(), text])
        for clue in (clue for clue in planned if clue.shows == truth and clue.where):
            rows.append(
                ["", f"{'Missed' if clue in missed else 'Found'}: {clue.where}. {clue.text}"]
            )
    told = (one for one in planned if one.suspect and not (case.from_file and one in missed))
    return rows + [["Also", f"{one.where}: {one.text}"] for one in told]


def touches_new_limit(world: World, case: Case) -> bool:
    """Whether the case touches a line or veil that was added after it began."""
    now, clocks = Safety.of(world), tags.on(world, case.id)
    before = kept_out.topics if (kept_out := world.find(KeptOut, case.id)) else []
    new = [topic for topic in (*now.lines, *now.veils) if topic not in before]
    safety = Safety(lines=new, language=now.language)
    about = [case.title, case.mask, *(fact.text for fact in facts(world, case.id))]
    return any(safety.fade(text) != text for text in (*about, *(tag.name for tag in clocks)))


def put_aside(table: Table, case: Case) -> None:
    """Drop the case, neither won nor lost, with no consequences."""
    tags.clear(table, tags.on(table, case.id))
    table.remove(case)
    table.one(Script).idea = ""
    table.one(Ledger).case = ""
    table.say("aside", "That case is put aside, at no cost, since it is about what is kept out.")


def _mark_known(world: World, case: Case, truth: str) -> str:
    fact = next(fact for fact in facts(world, case.id) if fact.aspect == truth)
    fact.secret = False
    case.leads = [lead for lead in case.leads if lead != truth]
    if truth == "who":
        world.get(Culprit, case.id).secret = False
    return fact.text
