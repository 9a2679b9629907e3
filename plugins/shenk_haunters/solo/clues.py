"""Finding clues, and stopping a GM from giving away what has not been found."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from shenk import Fact, Illegal, Stage, Table, World, fold, restates
from shenk_haunters.rules import tags
from shenk_haunters.rules.answers import Finding
from shenk_haunters.rules.telling import Cue, Part
from shenk_haunters.solo import cases
from shenk_haunters.state import Case, Found, Plot, Scene, Tag, current_case

CLUE_WORTH = 2
"""What a clue adds to the goal, if no obstacle was Taken Out for it."""
FALSE_TRAIL_CLUES = 7
"""Until this many clues are found, an author is told to follow the false trail."""
ENOUGH = 2
"""How many clues to a truth the player needs in order to work it out."""


def secrets(world: World) -> list[str]:
    """The open case's secrets, for an author's prompt. What has been found is left out."""
    if not (case := current_case(world)):
        return []
    plot, hidden = world.get(Plot, case.id), cases.hidden(world, case)
    lines = [f"The culprit, {case.mask}, is {cases.foe(world, case).name}. {plot.story}".strip()]
    # Left to itself, a model heads straight for the culprit.
    if plot.decoy and len(case.found) < FALSE_TRAIL_CLUES and not case.cleared:
        lines.append(
            f"It is early. Let things seem to point at {plot.decoy}, and bring the other suspects "
            "in. The culprit does nothing suspicious yet, and keeps away from the lair."
        )
    lines += plot.signs
    lines += (f"{truth.title()}: {text}" for truth, text in hidden.items())
    for number, clue in cases.unfound(world, case).items():
        if clue.shows in hidden or not clue.shows:
            sort = "their own secret" if clue.suspect else clue.shows or "a detail"
            lines.append(f"Clue {number} ({sort}; {clue.where}): {clue.text}")
    return lines


def screen(
    world: World, shown: Iterable[str], findings: Sequence[Finding], concluded: Collection[str] = ()
) -> None:
    """Raise `Illegal` if a GM's words for the player tell more than is being found."""
    if not (case := current_case(world)):
        return
    numbers = {finding.number for finding in findings}
    plot, hidden = world.get(Plot, case.id), cases.hidden(world, case)
    if max(numbers, default=0) > len(plot.clues):
        raise Illegal(f"The clues run from 1 to {len(plot.clues)}.")
    if any(not (finding.number or finding.text) for finding in findings):
        raise Illegal("A clue of your own needs its text.")
    shown = [*shown, *(finding.text for finding in findings)]
    if world.one(Scene).kind == "showdown":  # where the foe may say the rest
        hidden = {truth: text for truth, text in hidden.items() if truth == "weakness"}
    else:
        for number, clue in cases.unfound(world, case).items():
            if number not in numbers and any(restates(text, clue.text) for text in shown):
                raise Illegal(f"That tells clue {number}. List it as found, or leave it out.")
    near = {plot.clues[number - 1].shows for number in numbers if number} - {"who"}
    kept = {truth: text for truth, text in hidden.items() if truth not in (*near, *concluded)}
    foe = cases.foe(world, case)
    check_no_spoilers(shown, kept, (case.mask, foe.name, foe.short) if "who" in hidden else ())


def check_no_spoilers(
    shown: Iterable[str], hidden: Mapping[str, str], foe_names: Sequence[str]
) -> None:
    """Raise `Illegal` if a text restates a hidden truth, or names the foe beside their mask."""
    for text in shown:
        told = [truth for truth, secret in hidden.items() if restates(text, secret)]
        if told or _unmasks(text, *foe_names):
            truth = told[0] if told else "who"
            raise Illegal(
                f"That gives away {truth}, which they have not found. Show only evidence."
            )


def _unmasks(text: str, mask: str = "", *names: str) -> bool:
    foe = re.escape(fold(mask))
    name = "|".join(re.escape(fold(name)) for name in names if name)
    between = r"[ ,]+(\w+ ){0,2}"
    pattern = rf"\b({name}){between}{foe}|{foe}{between}({name})\b"
    return bool(name and re.search(pattern, fold(text)))


def cue(findings: Sequence[Finding]) -> Part:
    """A cue that has the narrator show the evidence of every finding."""
    texts = " ".join(finding.text for finding in findings if finding.text)
    return Cue(brief=f"Show this evidence, and leave it unexplained: {texts}") if texts else ""


def find(table: Table, findings: Sequence[Finding], *, aloud: bool = False) -> None:
    """Record the clues that a GM has brought to light. A written case's clue proves its truth."""
    if not (case := current_case(table)):
        return
    plot, scene = table.get(Plot, case.id), table.one(Scene)
    for finding in findings:
        clue = cases.unfound(table, case).get(finding.number)
        if finding.number and not clue:
            continue
        text = finding.text or plot.clues[finding.number - 1].text
        note(table, case, finding.number, text)
        if aloud:
            table.say("truth", f"A clue: {text}")
        else:  # the passage has told it
            table.say("noted", rows=[["+", f"Clue: {text}"]])
        tags.shift(table, table.get(Tag, tags.GOAL), CLUE_WORTH if clue and clue.shows else 1)
        if clue and case.dealt:
            case.leads = [lead for lead in case.leads if lead != clue.shows]
        if clue and clue.shows and case.key:
            cases.reveal(table, case, clue.shows)
            if scene.open and scene.topic == clue.shows and not _is_obstacle_beaten(table):
                scene.outcome = "won"  # since the obstacle has nothing left to guard


def _is_obstacle_beaten(world: World) -> bool:
    return tags.full(world.get(Tag, tags.PROGRESS))


def towards(world: World, case: Case, truth: str) -> int:
    """How many clues to a truth have been found."""
    planned = world.get(Plot, case.id).clues
    return sum(planned[one.number - 1].shows == truth for one in case.found if one.number)


def note(world: World, case: Case, number: int, text: str) -> None:
    fact = world.add(Fact(subject=case.id, aspect="clue", text=text))
    case.found.append(Found(fact.id, Stage.of(world).place, number))


def note_look(world: World, text: str) -> None:
    """Record the detail that a closer look has found in a written scene."""
    if case := current_case(world):
        for number, clue in cases.unfound(world, case).items():
            if not clue.shows and clue.where == world.one(Scene).place:
                note(world, case, number, text)
