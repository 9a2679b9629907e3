"""A case: a truth fixed at the start, a goal, a threat, and a foe who does not wait."""

from shenk import GM, Fact, Person, Safety, Table, World, facts, new_id
from shenk_haunters import dice, rules, tags, threads
from shenk_haunters.costs import FOE_DICE
from shenk_haunters.drafts import Card, draw, line, newcomer, tell
from shenk_haunters.state import Case, Culprit, Haunter, KeptOut, Ledger, Options, Tag

QUESTIONS = {
    "what": "What is really going on?",
    "who": "Who is behind it?",
    "where": "Where will I find them?",
    "why": "Why are they doing it?",
    "weakness": "What is their weakness?",
    "next": "What is their next move?",
}
CLUE = 5
FOREWARNED = 4


def begin(table: Table) -> Case:
    card, ledger, options = draw(table, "case"), table.one(Ledger), table.one(Options)
    people = {}
    for slot in "abc":
        pronoun, _, role = card[slot].partition(", ")
        people[slot] = newcomer(table, role, pronoun).id
    id = new_id(card["text"], table, Case)
    case = table.add(
        Case(id=id, title=card["text"], key=card["key"], people=people, mask=card["mask"])
    )
    if (safety := Safety.of(table)).any:
        table.add(KeptOut(id=id, topics=[*safety.lines, *safety.veils]))
    case.leads = table.random.sample(list(QUESTIONS)[1:], len(QUESTIONS) - 1)
    table.add(Culprit(id=id, person=people[card["foe"]]))
    case.lines = {lead: page(table, case, lead)["lead"] for lead in case.leads}
    case.leads.insert(0, "what")  # the first scene, which the Urge may cut short
    case.lines["what"] = "I go back to where it began."
    story = page(table, case, "story")
    for truth in QUESTIONS:
        table.add(Fact(subject=id, aspect=truth, text=story[truth], secret=True))
    for clock, limit, start in (
        (tags.GOAL, options.goal, 1),
        (tags.THREAT, options.threat, min(1 + ledger.head_start, options.threat // 2)),
    ):
        table.add(
            Tag(
                id=clock,
                name=story[clock],
                on=id,
                role="clock",
                strength=start,
                limit=limit,
                lasts="on",
            )
        )
    ledger.case, ledger.head_start = id, 0
    return case


def page(table: Table, case: Case, name: str) -> Card:
    """One of the case's own cards, with its people in it."""
    slots = {"culprit": culprit(table, case)}
    for slot, id in case.people.items():
        person = table.get(Person, id)
        slots |= {slot: person.short, slot.upper(): person.name}
    return draw(table, f"{case.key}/{name}", **slots)


def foe(world: World, case: Case) -> Person:
    return world.get(Person, world.get(Culprit, case.id).person)


def culprit(world: World, case: Case) -> str:
    """What the foe is called, as far as the players know."""
    return case.mask if world.get(Culprit, case.id).secret else foe(world, case).short


def known(world: World, case: Case) -> dict[str, str]:
    truths = [fact for fact in facts(world, case.id) if fact.aspect in QUESTIONS]
    return {fact.aspect: fact.text for fact in truths if not fact.secret}


def unknown(world: World, case: Case) -> dict[str, str]:
    """The questions that are still open."""
    answered = known(world, case)
    return {truth: question for truth, question in QUESTIONS.items() if truth not in answered}


def reveal(table: Table, case: Case, truth: str) -> None:
    if truth in known(table, case):
        return
    table.say("truth", f"{truth.title()}: {_disclose(table, case, truth)}")
    if truth == "where":
        table.teach(rules.SHOWDOWN)
    if truth == "next":
        advance(table, tags.THREAT, -FOREWARNED, "Forewarned, you win back some time.")


def advance(table: Table, clock: str, points: int, text: str = "") -> None:
    with tags.shown(table, text):
        tags.shift(table, table.get(Tag, clock), points)


def is_lost(world: World, points: int = 0) -> bool:
    threat = world.find(Tag, tags.THREAT)
    return bool(threat and tags.full(threat, points))


def foe_acts(table: Table, case: Case, haunter: Haunter) -> bool:
    """The foe moves as the threat passes each third. Returns whether they did."""
    threat = table.get(Tag, tags.THREAT)
    if case.moves >= min(2, 3 * threat.strength // threat.limit):
        return False
    case.moves += 1
    story = page(table, case, "story")
    if case.moves == 1:
        tell(table, "foe's move", story["first move"])
    elif not shelter(table, haunter):
        tell(table, "foe's move", story["second move"])
        sides = FOE_DICE[int(page(table, case, "showdown")["threshold"])]
        strike(table, haunter, story["strike"], sides)
    return True


def strike(table: Table, haunter: Haunter, harm: str, sides: int, text: str = "") -> None:
    """A blow that no roll has paid for, so it stops short of Taking anyone Out."""
    tag, points = (
        tags.harm(table, haunter, harm),
        dice.roll(table, "strike", sides, GM, "The foe")["points"],
    )
    with tags.shown(table, text, why=[f"The foe's d{sides} shows {points}."]):
        tags.shift(table, tag, max(0, min(points, tag.limit - tag.strength - 1)))


def shelter(table: Table, haunter: Haunter) -> bool:
    """A Sanctuary turns away one who comes looking, and is then spent."""
    if not haunter.favours.pop("sanctuary", 0):
        return False
    tell(table, "sanctuary", line(table, "sheltered", haunter))
    table.say("result", "Sanctuary is used up.")
    return True


def end(table: Table, case: Case, *, won: bool) -> None:
    """Tell the rest of the truth, and leave something to come back."""
    story, person = page(table, case, "story"), foe(table, case)
    if not won:
        tell(table, "doom", story["doom"])
    rest = [[truth.title(), _disclose(table, case, truth)] for truth in unknown(table, case)]
    case.outcome = "won" if won else "lost"
    record = table.add(Fact(subject=case.id, aspect="end", text=story["saved" if won else "lost"]))
    table.say("truth", f"{case.title}: {case.outcome}. {record.text}")
    if rest:
        table.say("aside", "What you never found out:", rest)
    tags.clear(table, tags.on(table, case.id))
    if won:
        friend = next(table.get(Person, id) for id in case.people.values() if id != person.id)
        threads.leave(table, "favour", friend, f"{friend.name} owes you for {case.title}.")
    else:
        threads.leave(table, "nemesis", person, f"{person.name}, of {case.title}, is at large.")
    table.one(Ledger).case = ""


def is_barred(world: World, case: Case) -> bool:
    """Whether what it is about has been put over a line or behind a veil since it began."""
    now, clocks = Safety.of(world), tags.on(world, case.id)
    before = kept_out.topics if (kept_out := world.find(KeptOut, case.id)) else []
    new = [topic for topic in (*now.lines, *now.veils) if topic not in before]
    safety = Safety(lines=new, language=now.language)
    about = [case.title, case.mask, *(fact.text for fact in facts(world, case.id))]
    return any(safety.fade(text) != text for text in (*about, *(tag.name for tag in clocks)))


def put_aside(table: Table, case: Case) -> None:
    """It is neither won nor lost, and nothing comes of it."""
    tags.clear(table, tags.on(table, case.id))
    table.remove(case)
    table.one(Ledger).case = ""
    table.say("aside", "That case is put aside, at no cost, since it is about what is kept out.")


def _disclose(world: World, case: Case, truth: str) -> str:
    fact = next(fact for fact in facts(world, case.id) if fact.aspect == truth)
    fact.secret = False
    case.leads = [lead for lead in case.leads if lead != truth]
    if truth == "who":
        world.get(Culprit, case.id).secret = False
    return fact.text
