"""A case's scenes: its hook, its leads, wherever else the player goes, and returning threads."""

from shenk import GM, Person, Table, Thread, World
from shenk_haunters.rules import citations, tags
from shenk_haunters.rules.telling import Cue, tell
from shenk_haunters.solo import cases, plots, scenes, showdown, threads
from shenk_haunters.solo.cases import SHOWDOWN
from shenk_haunters.solo.scenes import Purpose
from shenk_haunters.state import Case, Haunter, Options, Plot, Tag

RETURNS_AFTER = 2
_SCENE_BRIEF = (
    "Open the next scene, with somebody in it who wants something, and a consequence of what the "
    "player has done. Keep to the secret truth, and leave the looking to the player."
)


def open_case(table: Table, focus: Haunter, words: str) -> None:
    favours, spec = threads.waiting(table, "favour"), plots.ask(table, focus, words)
    case = plots.lock(table, spec)
    topic = _guarded_truth(case, "what", spec.scene.obstacle)
    scenes.cut_to(table, Purpose("clue", focus, topic, words), f"A new case: {case.title}")
    tell(table, "hook", spec.hook, kind="scene", leads_on=True)
    for thread, echo in favours[:1]:
        thread.open = False
        friend, past = table.get(Person, thread.subject), table.get(Case, echo.case)
        brief = f"{friend.name}, who owes them for {past.title}, has sent word of it early."
        slots = {"person": friend.name, "past": past.title}
        tell(table, "favour", Cue("favour", brief, focus, slots), leads_on=True)
        tags.shift(table, table.get(Tag, tags.GOAL), cases.SCENE_WORTH)
        if table.count(Case) % 2:
            text = f"{friend.name} has done you a good turn, and wants one back."
            threads.leave(table, "plea", friend, text).case = past.id
    spec.scene.clues = []  # the scene was written before the clues were numbered
    scenes.stage(table, spec.scene)
    if case.has_cards:
        table.say("tags", rows=tags.bars(table, tags.on(table, case.id)))
    if not case.key:  # only a written case's hook introduces every suspect
        people = [[one.name, cases.role(case, one)] for one in cases.suspects(table, case)]
        table.say("aside", "Close to the case:", people)
    table.teach(citations.CASES, *[citations.DEALT] if case.dealt else [])


def available(world: World, case: Case) -> list[str]:
    """The leads, and the showdown once the foe can be found or nothing else is left."""
    known, goal = cases.known(world, case), world.get(Tag, tags.GOAL)
    can_be_found = "who" in known or "where" in known or tags.full(goal) or not case.leads
    can_be_found |= not world.one(Options).solo  # in a group, the GM decides when
    return [*case.leads, SHOWDOWN] if can_be_found else list(case.leads)


def suggested(world: World, case: Case) -> str:
    """The lead to suggest: the next one, or the way to the foe once time is short."""
    ways, growth = available(world, case), world.one(Options).threat_growth
    hurried = cases.is_lost(world, 2 * growth + 1)
    if SHOWDOWN in ways and (hurried or tags.full(world.get(Tag, tags.GOAL))):
        return SHOWDOWN
    if "where" in ways and cases.is_lost(world, 3 * growth + 2):
        return "where"
    return ways[0]


def delay(world: World, case: Case, lead: str) -> int:
    """What following a lead adds to the threat. The first trip to the showdown is free."""
    if not world.one(Options).solo:
        return 0
    return 0 if lead == SHOWDOWN and not case.faced else world.one(Options).threat_growth


def follow(table: Table, case: Case, focus: Haunter, lead: str, words: str) -> None:
    """Follow a lead, or with none go wherever the player's `words` say."""
    if not (lead or case.faced) and cases.is_lost(table, delay(table, case, lead)):
        table.say("warning", "There is no time left.", rules=[citations.NO_TIME])
        showdown.begin(table, case, focus, words, "The foe's plan has begun, and it finds them.")
        return
    threat, points = table.get(Tag, tags.THREAT), delay(table, case, lead)
    if lead or tags.full(threat, 3 * points):  # until time is short, the status line is enough
        cases.advance(table, tags.THREAT, points)
    else:
        tags.shift(table, threat, points)
    if cases.is_lost(table):
        cases.end(table, case, won=False)
    elif lead == SHOWDOWN:
        showdown.begin(table, case, focus, words, "They go to face the foe.")
    else:
        _open_scene(table, case, Purpose("clue", focus, lead, words))


def _open_scene(table: Table, case: Case, purpose: Purpose) -> None:
    plot, lead, focus = table.get(Plot, case.id), purpose.topic, purpose.focus
    if move := cases.next_move(table, case) if table.one(Options).solo else "":
        case.moves += 1
        purpose = purpose._replace(foe_moved=True)
    strikes = bool(move) and case.moves == len(plot.moves)
    if strikes and cases.use_sanctuary(table, focus):
        move, strikes = "", False
    if back := _returning_thread(table, case, focus):
        thread, focus = back
        purpose = purpose._replace(kind="return", focus=focus, topic=thread.id)
        brief = f"Something from before gets in the way, as an obstacle: {thread.text}"
    else:
        brief = _SCENE_BRIEF + (f" They follow this lead: {case.lines[lead]}" if lead else "")
    if move:
        brief += (
            " The foe strikes here and now, unseen, and that is the obstacle. Make it an answer to "
            f"something that the player has done or said, starting from this: {move}"
        )
    is_written = lead and not back and cases.has_scene(table, case, lead)
    spec = scenes.ask(table, purpose, "" if is_written else brief)
    if spec.card or not spec.situation:  # or else the author has put it in the scene
        tell(table, "foe's move", move, leads_on=True)
    if strikes:
        cases.strike(table, focus, plot.strike, plot.threshold)
    tell(table, "cutaway", spec.cutaway, leads_on=True)
    if back:
        spec.obstacle = spec.obstacle or table.get(Person, thread.subject).short
    elif spec.by_person and not _obstacle_answers_lead(table, lead, spec.obstacle):
        purpose = purpose._replace(kind="trouble", topic="")
    else:
        purpose = purpose._replace(topic=_guarded_truth(case, lead, spec.obstacle))
    scenes.cut_to(table, purpose, spec.place)
    if back:
        table.say("aside", f"Something gets in the way. {thread.text}")
    scenes.stage(table, spec)


def _obstacle_answers_lead(table: Table, lead: str, obstacle: str) -> bool:
    """Ask a human GM whether beating their own obstacle answers the lead's question."""
    if not (lead and obstacle):
        return False
    prompt = f"GM, does beating {obstacle} answer “{cases.QUESTIONS[lead]}”"
    return table.confirm("lead", prompt, seat=GM, suggestion=False)


def _guarded_truth(case: Case, lead: str, obstacle: str) -> str:
    """Return the truth that the obstacle guards. With no obstacle, use the lead up.

    A case file's lead stays open until its truth is found, since there may be no other clue.
    """
    if not (obstacle or (case.from_file and case.key)):
        case.leads = [one for one in case.leads if one != lead]
    return lead if obstacle else ""


def _returning_thread(table: Table, case: Case, focus: Haunter) -> tuple[Thread, Haunter] | None:
    """Pick an earlier thread to interrupt the case, and its Haunter. It happens once a case."""
    kinds = ("nemesis", "amends", "grudge", "plea")
    waiting = (pair for kind in kinds for pair in threads.waiting(table, kind))
    due = [(thread, echo) for thread, echo in waiting if echo.case != case.id]
    if case.interrupted or not table.one(Options).solo or case.scenes < RETURNS_AFTER or not due:
        return None
    case.interrupted, (thread, echo) = True, due[0]
    focus = table.find(Haunter, echo.haunter) or focus
    if echo.kind in ("nemesis", "grudge") and cases.use_sanctuary(table, focus):
        return None
    return thread, focus
