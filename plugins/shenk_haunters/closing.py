"""After a roll: who is Taken Out, and what the end of a scene leads to."""

from shenk import Choice, Fact, Table, Thread, capital
from shenk_haunters import cases, endings, rules, tags
from shenk_haunters.drafts import line, speak, tell, way
from shenk_haunters.state import (
    Ally,
    Case,
    Craft,
    Echo,
    Haunter,
    Scene,
    Script,
    Tag,
    actor,
    current_case,
)


def settle(table: Table) -> None:
    """The obstacle goes first, so that a roll which Takes both sides Out is a win."""
    scene, progress = table.one(Scene), table.find(Tag, tags.PROGRESS)
    if scene.open and progress and tags.full(progress):
        table.teach(rules.TAKEN_OUT)
        win(table)
    for tag in table.all(Tag):
        if tag.role == "harm" and tags.full(tag):
            _take_out(table, tag)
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
        _corner(table, case)


def _corner(table: Table, case: Case) -> None:
    """A full goal gives the foe away."""
    if missing := [truth for truth in ("who", "where") if truth in cases.unknown(table, case)]:
        tell(table, "insight", line(table, "cornered", culprit=cases.culprit(table, case)))
        for truth in missing:
            cases.reveal(table, case, truth)


def win(table: Table) -> None:
    scene, card, case = table.one(Scene), table.one(Script).card, current_case(table)
    scene.outcome = "won"
    if scene.kind == "showdown" and case:
        _finish(table, case)
        return
    tell(table, "ending", card["won"])
    if scene.kind == "clue" and case:
        cases.reveal(table, case, scene.topic)
        cases.advance(table, tags.GOAL, cases.CLUE)
    elif scene.kind == "return":
        _lay_to_rest(table, table.get(Thread, scene.topic), case)
    elif scene.kind == "urge":
        _recover(table, actor(table))


def lose(table: Table) -> None:
    """The characters are Taken Out, or leave. A lead that is lost stays cold."""
    scene, case = table.one(Scene), current_case(table)
    scene.outcome = "lost"
    tell(table, "ending", table.one(Script).card.get("lost", ""))
    if scene.kind == "clue" and case:
        case.leads = [lead for lead in case.leads if lead != scene.topic]


def _finish(table: Table, case: Case) -> None:
    card, haunter = table.one(Script).card, actor(table)
    ending = card["won"]
    if "why" in cases.known(table, case):
        mercy = way(card["mercy"])
        options = {"mercy": mercy.action, "end": "I finish it."}
        prompt = "It is over, and you know why it began. What now?"
        answer = table.ask(Choice("mercy", prompt, "mercy", options, seat=haunter.id))
        speak(table, haunter, options[answer])
        ending = mercy.result if answer == "mercy" else ending
    tell(table, "ending", ending)
    cases.end(table, case, won=True)


def _lay_to_rest(table: Table, thread: Thread, case: Case | None) -> None:
    thread.open, echo = False, table.get(Echo, thread.id)
    if echo.kind == "amends":
        with tags.shown(table):
            tags.clear(table, tags.on(table, echo.haunter, "fallout"))
    if case:
        cases.advance(table, tags.GOAL, cases.CLUE, "It brings you nearer to the case, too.")


def _recover(table: Table, haunter: Haunter) -> None:
    """The only place where Urge falls."""
    before, haunter.urge = haunter.urge, 0
    haunter.count("recovered")
    fallout = table.add(Fact(subject=haunter.id, text=table.one(Script).card["fallout"]))
    table.say("truth", f"Urge {before} → 0. {fallout.text}", rules=[rules.FALLOUT])


def _take_out(table: Table, tag: Tag) -> None:
    scene = table.one(Scene)
    if spent := table.find(Craft, tag.on) or table.find(Ally, tag.on):
        table.say("result", f"Taken Out: {spent.name}.", rules=[rules.TAKEN_OUT])
        tags.dismiss(table, spent)
    elif tag.on in scene.present and scene.kind != "urge":
        haunter = table.get(Haunter, tag.on)
        scene.present.remove(haunter.id)
        tell(table, "fall", line(table, "taken-out", haunter))
        table.say("result", f"{capital(haunter.short)} is Taken Out.", rules=[rules.TAKEN_OUT])
        endings.offer_death(table, haunter)
