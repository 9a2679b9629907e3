"""The scenes of a case: the hook, the leads, what comes back, and the showdown."""

import re

from shenk import Choice, Person, Safety, Table, World
from shenk_haunters import cases, dice, framing, rules, tags, threads
from shenk_haunters.costs import FOE_DICE
from shenk_haunters.drafts import PARAGRAPH, Card, draw, line, tell
from shenk_haunters.state import Case, Haunter, Options, Scene, Tag, Visited

SHOWDOWN = "showdown"
RETURNS_AFTER = 2
MOST_READY = 10
PLEADS = 0.5


def open_case(table: Table, focus: Haunter) -> None:
    favours = threads.waiting(table, "favour")
    case = cases.begin(table)
    first = cases.page(table, case, "what")
    framing.cut_to(table, "clue", f"A new case: {case.title}", focus, "what").place = first["text"]
    referral = line(table, f"referral/{focus.bond}", focus)
    tell(table, "hook", referral, PARAGRAPH, cases.page(table, case, "story")["hook"], kind="scene")
    for thread, echo in favours[:1]:
        thread.open = False
        friend, past = table.get(Person, thread.subject), table.get(Case, echo.case)
        tell(table, "favour", line(table, "favour", focus, person=friend.name, past=past.title))
        tags.shift(table, table.get(Tag, tags.GOAL), cases.CLUE)
        if table.random.random() < PLEADS:
            text = f"{friend.name} has done you a good turn, and wants one back."
            threads.leave(table, "plea", friend, text).case = past.id
    table.say("tags", rows=tags.bars(table, tags.on(table, case.id)), rules=[rules.CASES])
    framing.stage(table, _visit(table, case, "what", first))


def ways_on(world: World, case: Case) -> list[str]:
    """The leads, and the showdown once the foe can be found or nothing else is left."""
    found = "where" in cases.known(world, case) or not case.leads
    return [*case.leads, *[SHOWDOWN] * found]


def suggested(world: World, case: Case) -> str:
    """Learn what there is time for, and do not leave finding the foe until too late."""
    ways, growth = ways_on(world, case), world.one(Options).threat_growth
    hurried = cases.is_lost(world, 2 * growth + 1)
    if SHOWDOWN in ways and (hurried or tags.full(world.get(Tag, tags.GOAL))):
        return SHOWDOWN
    if "where" in ways and cases.is_lost(world, 3 * growth + 2):
        return "where"
    return ways[0]


def delay(world: World, case: Case, lead: str) -> int:
    """Going straight for the foe is in time, once. Anything else adds to the threat."""
    return 0 if lead == SHOWDOWN and not case.faced else world.one(Options).threat_growth


def follow(table: Table, case: Case, focus: Haunter, lead: str) -> None:
    cases.advance(table, tags.THREAT, delay(table, case, lead))
    if cases.is_lost(table):
        cases.end(table, case, won=False)
        return
    if lead == SHOWDOWN:
        _showdown(table, case, focus)
        return
    wake = ""
    if not cases.foe_acts(table, case, focus):
        if table.random.random() < 0.3:
            tell(table, "cutaway", line(table, f"meanwhile/{focus.bond}", focus))
        else:
            wake = _wake(table)
    if not _come_back(table, case, focus):
        card = cases.page(table, case, lead)
        if Safety.of(table).fade(card["frame"]) != card["frame"]:  # the clue lies elsewhere, then
            card = draw(table, "trouble", focus)
        framing.cut_to(table, "clue", card["text"], focus, lead)
        card = _visit(table, case, lead, card)
        framing.stage(table, {**card, "frame": wake + PARAGRAPH + card["frame"]})


def _wake(table: Table) -> str:
    """How the last scene's outcome follows the Haunters into this one."""
    last = table.one(Scene)
    if last.kind not in ("clue", "return") or not last.outcome:
        return ""
    before = re.sub(r"^(The|An?) ", "the ", re.sub(r"^(Under|Behind) ", "", last.place))
    return line(table, "wake/won" if last.outcome == "won" else "wake/lost", before=before)


def _visit(table: Table, case: Case, lead: str, card: Card) -> Card:
    """A scene that was left unfinished is not told from the start again."""
    if table.find(Visited, f"{case.id}/{lead}/{card['text']}"):
        return {**card, "frame": line(table, "again", obstacle=card["obstacle"])}
    table.add(Visited(id=f"{case.id}/{lead}/{card['text']}"))
    return card


def _come_back(table: Table, case: Case, focus: Haunter) -> bool:
    """Once in a case, something from before it gets in the way."""
    kinds = ("nemesis", "amends", "grudge", "plea")
    due = [
        pair for kind in kinds for pair in threads.waiting(table, kind) if pair[1].case != case.id
    ]
    if case.interrupted or case.scenes < RETURNS_AFTER or not due:
        return False
    case.interrupted, (thread, echo) = True, due[0]
    focus = table.find(Haunter, echo.haunter) or focus
    if echo.kind in ("nemesis", "grudge") and cases.shelter(table, focus):
        return False
    past, person = table.find(Case, echo.case), table.get(Person, thread.subject)
    card = draw(
        table, f"return/{echo.kind}", focus, person=person.short, past=past.title if past else ""
    )
    framing.cut_to(table, "return", card["text"], focus, thread.id)
    table.say("aside", f"Something gets in the way. {thread.text}")
    framing.stage(table, card)
    return True


def _showdown(table: Table, case: Case, focus: Haunter) -> None:
    """What the characters have learned, and have not, becomes Tags."""
    case.faced = True
    if "where" not in cases.known(table, case):
        tell(table, "search", line(table, "stumble", focus, culprit=cases.culprit(table, case)))
    forewarned = "who" in cases.known(table, case) or _guess(table, case, focus)
    cases.reveal(table, case, "who")
    cases.reveal(table, case, "where")
    card, goal = cases.page(table, case, SHOWDOWN), table.get(Tag, tags.GOAL)
    limit = int(card["threshold"])
    framing.cut_to(table, SHOWDOWN, card["text"], focus)
    more = [
        (
            tags.hindrance(table, tags.SCENE, "Loose Ends"),
            min(MOST_READY, goal.limit - goal.strength),
        )
    ]
    if "weakness" in cases.known(table, case):
        edge = tags.advantage(table, tags.SCENE, cases.page(table, case, "story")["edge"])
        more.append((edge, dice.STRONG if limit > 15 else dice.CLEAN))
    table.one(Scene).wavering = "why" in cases.known(table, case)
    framing.stage(table, _visit(table, case, SHOWDOWN, card), *more)
    reasons = {
        "Loose Ends is what the goal lacks.": more[0][1],
        f"{more[-1][0].name} is the weakness.": len(more) > 1,
        "Knowing why, you make the foe waver: their die is Stepped Down.": table.one(
            Scene
        ).wavering,
    }
    if given := [reason for reason, holds in reasons.items() if holds]:
        table.say("aside", " ".join(given))
    if not forewarned:
        cases.strike(table, focus, card["harm"], FOE_DICE[limit], "Taken by surprise.")


def _guess(table: Table, case: Case, haunter: Haunter) -> bool:
    people = [table.get(Person, id) for id in case.people.values()]
    suspects = {person.id: f"{person.name}, {person.role}" for person in people}
    prompt = "You are going in without proof. Whom do you expect to find?"
    hunch = table.random.choice(list(suspects))
    right = (
        table.ask(Choice("suspect", prompt, hunch, suspects, seat=haunter.id))
        == cases.foe(table, case).id
    )
    table.say(
        "result", "You are right." if right else "You are wrong, and the foe will strike first."
    )
    return right
