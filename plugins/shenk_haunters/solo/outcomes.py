"""After a roll: its narration, who is Taken Out, and what the end of a scene leads to."""

from shenk import Fact, Table, Thread, World, capital
from shenk_haunters.rules import actions, citations, costs, endings, tags
from shenk_haunters.rules.attempts import Attempt
from shenk_haunters.rules.telling import PARAGRAPH, Cue, Part, tell
from shenk_haunters.solo import cases, clues, showdown
from shenk_haunters.state import (
    Actor,
    Ally,
    Case,
    Craft,
    Echo,
    Haunter,
    Scene,
    Script,
    Tag,
    current_case,
)


def perform(table: Table, attempt: Attempt) -> None:
    points, told = actions.roll(table, attempt)
    scene, script, details = table.one(Scene), table.one(Script), attempt.details
    obstacle = attempt.target if attempt.target and attempt.target.role == "progress" else None
    is_won = bool(obstacle and tags.full(obstacle))
    is_guarded = obstacle and script.card and not is_won  # a written scene's clue needs a win
    findings = details.clues if points and not is_guarded else []
    result = _success_narration(attempt, is_won) if points else _failure_narration(attempt)
    if obstacle:
        scene.once("beat", str(script.beat))
    if obstacle and points and not (is_won or details.happens):
        told += [PARAGRAPH, _next_beat(table)]
    tell(
        table,
        "outcome",
        result,
        clues.cue(findings),
        *told,
        outcome="success" if points else "failure",
        leads_on=is_won and "won" in script.card and not findings,
    )
    if not isinstance(attempt.actor, Ally):
        script.idea, script.lulls = details.next_idea(script.idea), 0
    clues.find(table, findings)
    settle(table)
    if script.idea and scene.open and scene.harm:  # an author's scene previews no odds
        _warn_of_taken_out(table, attempt.actor)


def _warn_of_taken_out(table: Table, roller: Actor) -> None:
    scene = table.one(Scene)
    hurt = tags.harm(table, roller, scene.harm)
    if tags.full(hurt, costs.foe_die(table)) and scene.once("warned", roller.id):
        stake = ", and lose the case" if scene.kind == cases.SHOWDOWN else ""
        table.say("warning", f"Another cost could Take {roller.short} Out{stake}.")


def _success_narration(attempt: Attempt, is_won: bool) -> Part:
    target, details = attempt.target, attempt.details
    if said := (details.finish if is_won else "") or details.happens or attempt.result:
        return said
    if not target:
        return "It works."
    if target.role == "harm":
        return Cue("mend", "It eases the harm.")
    if target.role != "progress":
        return Cue("tag/lower" if attempt.lower else "tag/raise", f"It works on {target.name}.")
    if isinstance(attempt.actor, Ally):
        ally = attempt.actor.short
        return Cue("ally/act", f"In two sentences: {ally} makes headway.", slots={"ally": ally})
    nature = attempt.world.one(Scene).nature
    return Cue(brief="It works.") if is_won else Cue(f"headway/{nature}", "It makes some headway.")


def _failure_narration(attempt: Attempt) -> Part:
    scene = attempt.world.one(Scene)
    return Cue(f"failure/{scene.nature}", "It fails.") if scene.open else "It fails."


def _next_beat(world: World) -> str:
    script = world.one(Script)
    turn = script.card.get(f"{script.beat + 1} turn", "")
    script.beat += bool(turn)
    return turn


def settle(table: Table) -> None:
    """Resolve every full Tag. The obstacle goes first, so Taking both sides Out is a win."""
    scene, progress = table.one(Scene), table.find(Tag, tags.PROGRESS)
    if scene.open and progress and tags.full(progress):
        win(table)
    for tag in table.all(Tag):
        if tag.role == "harm" and tags.full(tag):
            _take_out(table, tag)
    if scene.kind == "urge" and scene.open and scene.topic not in scene.present:
        scene.outcome = "lost"
        _recover(table, table.get(Haunter, scene.topic))  # the Urge passes while they are down
    if scene.open and not scene.present:
        lose(table)
        if scene.kind == "showdown" and (case := current_case(table)):
            cases.end(table, case, won=False)
    if not (case := current_case(table)) or (scene.kind == "urge" and scene.open):
        return
    if cases.is_lost(table):
        scene.outcome = scene.outcome or "left"
        cases.end(table, case, won=False)
    elif tags.full(table.get(Tag, tags.GOAL)) and not scene.open:
        _reveal_lair(table, case)


def _reveal_lair(table: Table, case: Case) -> None:
    """Reveal where the foe is, once a written case's goal is full. Who is left to the player."""
    if case.key and "where" in cases.unknown(table, case):
        tell(table, "insight", Cue("cornered"))
        cases.reveal(table, case, "where")


def win(table: Table) -> None:
    scene, card, case = table.one(Scene), table.one(Script).card, current_case(table)
    scene.outcome = "won"
    if scene.kind == "showdown" and case:
        showdown.finish(table, case)
        return
    rumour = card.get("rumour", "")
    tell(
        table, "ending", card.get("won", ""), rumour and f"{PARAGRAPH}There is talk, too. {rumour}"
    )
    if scene.kind == "clue" and case:
        if scene.topic:
            _resolve_lead(table, case, scene.topic, card.get("clue", card.get("won", "")))
        if rumour:
            clues.note(table, case, 0, rumour)
        if card:
            cases.advance(table, tags.GOAL, cases.SCENE_WORTH)
        else:  # an author's scenes show no bars
            tags.shift(table, table.get(Tag, tags.GOAL), cases.SCENE_WORTH)
    elif scene.kind == "return":
        _close_thread(table, table.get(Thread, scene.topic), case)
    elif scene.kind == "urge":
        _recover(table, table.get(Haunter, scene.topic))


def _resolve_lead(table: Table, case: Case, truth: str, evidence: str) -> None:
    """Record a won lead's clue, and reveal its truth. Who is revealed only by its last clue.

    A dealt case reveals only what and next, since any truth about the culprit would name them.
    """
    left = [number for number, clue in cases.unfound(table, case).items() if clue.shows == truth]
    if evidence and left:
        clues.note(table, case, left.pop(0), evidence)
    case.leads = [lead for lead in case.leads if lead != truth]
    if truth in ("what", "next") if case.dealt else truth != "who" or not left:
        cases.reveal(table, case, truth)


def lose(table: Table) -> None:
    """Lose the scene, by being Taken Out or giving up. Its lead cannot be followed again."""
    scene, case = table.one(Scene), current_case(table)
    scene.outcome = "lost"
    tell(table, "ending", table.one(Script).card.get("lost", ""), leads_on=True)
    if scene.kind == "clue" and case:
        case.leads = [lead for lead in case.leads if lead != scene.topic]


def _close_thread(table: Table, thread: Thread, case: Case | None) -> None:
    thread.open, echo = False, table.get(Echo, thread.id)
    if echo.kind == "amends":
        with tags.shown(table):
            tags.clear(table, tags.on(table, echo.haunter, "fallout"))
    if case:
        cases.advance(table, tags.GOAL, cases.SCENE_WORTH, "It brings you nearer to the case, too.")


def _recover(table: Table, haunter: Haunter) -> None:
    """Reset the Urge to 0 and record the fallout. No other rule lowers the Urge."""
    before, haunter.urge = haunter.urge, 0
    haunter.count("recovered")
    fallout = table.add(Fact(subject=haunter.id, text=table.one(Script).card["fallout"]))
    table.say("truth", f"Urge {before} → 0. {fallout.text}", rules=[citations.FALLOUT])


def _take_out(table: Table, tag: Tag) -> None:
    scene = table.one(Scene)
    if spent := table.find(Craft, tag.on) or table.find(Ally, tag.on):
        table.say("result", f"Taken Out: {spent.name}.", rules=[citations.TAKEN_OUT])
        tags.dismiss(table, spent)
    elif tag.on in scene.present:
        haunter = table.get(Haunter, tag.on)
        scene.present.remove(haunter.id)
        table.one(Script).idea = ""
        brief = f"{haunter.short} goes down, {tag.name}, and is out of this scene."
        tell(table, "fall", Cue("taken-out", brief, haunter))
        text = f"{capital(haunter.short)} is Taken Out."
        table.say("result", text, rules=[citations.TAKEN_OUT])
        endings.offer_death(table, haunter)
