"""Making a case: the GM gives it whole, and it is checked, stored and locked."""

import re
from zlib import crc32

from shenk import (
    Authored,
    Fact,
    Illegal,
    Person,
    Premise,
    Safety,
    Table,
    World,
    called,
    check_living,
    fold,
    introduce,
    listing,
    new_id,
)
from shenk_haunters.rules import tags
from shenk_haunters.rules.answers import CaseSpec, Suspect, Truth
from shenk_haunters.solo import clues
from shenk_haunters.solo.cases import QUESTIONS
from shenk_haunters.state import (
    NAMED,
    Case,
    Clue,
    Culprit,
    Haunter,
    KeptOut,
    Ledger,
    Options,
    Plot,
    Tag,
    haunters,
)

WAYS = 3
"""The fewest clues to each truth. A written case has several ways through each scene instead."""
SUSPECTS = 4


def ask(table: Table, focus: Haunter, words: str) -> CaseSpec:
    """A story with no premise has the written cases."""
    brief = _brief(table, words) if Premise.of(table).text else ""
    question = Authored(
        "case", CaseSpec, brief=brief, context=focus, check=lambda spec: check(table, spec)
    )
    return table.ask(question)


def _brief(world: World, words: str) -> str:
    earlier = [case.title for case in world.last(Case, 5)]
    source = "If their premise has a mystery in it, this is that one."
    if earlier:
        source = f"Grow it from their Bond, their Arc and what is left of {listing(earlier)}."
    # Left to itself, a model always picks the one who looks least guilty. It must not be told to
    # make every innocent look able to do it, either: that leaves the culprit as the odd one out.
    rank = 1 + crc32(f"{haunters(world)} {world.count(Case)}".encode()) % SUSPECTS
    return (
        f"Write a whole mystery for {listing(one.short for one in haunters(world))}, to be solved "
        f"in an evening. {source} Make the truth uncanny, surprising and plain once it is seen, "
        "and make it the monster's own story: every person and grief in the premise is caught up "
        "in it, and it tempts their Urge. List the suspects from the one who looks most guilty at "
        f"the start to the one who looks least: the culprit is number {rank}. Each has a reason, a "
        "chance and something to hide. The culprit is clever, and has let a trail lead to somebody "
        f"else. Give {WAYS} clues to each truth, and {WAYS + 1} to who. No one clue names the "
        "culprit: each of those fits two or three suspects, by what they know, have said or have "
        "done, and never by a hand, a shoe or a key. Only together do they fit one. Outside who, "
        "call the culprit by the mask. The first scene shows the trouble at work, with one or two "
        "suspects in it. It and the roles hold no sign of the culprit, and no alibi for them: give "
        "any telling detail there to an innocent. Leave its clues and the record "
        f"empty.{words and f' The player has just said: {words}'}"
    )


def truths(spec: CaseSpec) -> dict[str, Truth]:
    return {truth: getattr(spec, truth) for truth in QUESTIONS}


def check(world: World, spec: CaseSpec) -> None:
    """Raise `Illegal` unless it is complete, and its opening gives nothing away."""
    if len({fold(one.name) for one in spec.suspects}) < len(spec.suspects):
        raise Illegal("Two suspects have one name.")
    if any(not isinstance(called(world, s.name, *NAMED), Person | None) for s in spec.suspects):
        raise Illegal("A Haunter cannot be a suspect.")
    culprit = _culprit(spec)
    if spec.key:
        return
    if few := [name for name, truth in truths(spec).items() if len(truth.clues) < WAYS]:
        raise Illegal(f"There must be at least {WAYS} clues to {listing(few)}.")
    if open_books := [one.name for one in spec.suspects if not (one.secret or one is culprit)]:
        raise Illegal(f"Give a secret to {listing(open_books)}.")
    check_living(world, [*(one.someone for one in spec.suspects), *spec.scene.people])
    shown = [spec.hook, spec.scene.situation, spec.scene.idea, *(s.role for s in spec.suspects)]
    shown += (truth.lead for truth in truths(spec).values())
    hidden = {name: truth.text for name, truth in truths(spec).items() if name != "what"}
    clues.keep_back(shown, hidden, (spec.mask, culprit.name, culprit.short))


def _culprit(spec: CaseSpec) -> Suspect:
    named = (one for one in spec.suspects if fold(spec.culprit) in map(fold, (one.name, one.short)))
    if not (culprit := next(named, None)):
        raise Illegal("The culprit must be one of the suspects, by their full name.")
    return culprit


def lock(table: Table, spec: CaseSpec) -> Case:
    """Store the case, and open it."""
    ledger, options, culprit = table.one(Ledger), table.one(Options), _culprit(spec)
    ids = {one.name: introduce(table, one.someone).id for one in spec.suspects}
    names = "|".join(map(re.escape, filter(None, (culprit.name, culprit.short))))

    def masked(text: str) -> str:
        """For what may be told before the culprit is known."""
        return re.sub(rf"(?<!\w)({names})(?!\w)", lambda name: spec.mask, text)

    case = Case(
        id=new_id(spec.title, table, Case),
        title=spec.title,
        key=spec.key,
        # An author's order says who looks guilty.
        people=dict(zip("abcde", ids.values() if spec.key else sorted(ids.values()), strict=False)),
        roles={ids[one.name]: one.role for one in spec.suspects},
        mask=spec.mask,
        leads=spec.leads or list(QUESTIONS),
        lines={name: truth.lead for name, truth in truths(spec).items()},
    )
    table.add(case)
    table.add(Culprit(id=case.id, person=ids[culprit.name]))
    table.add(plot(spec, case.id, ids)).moves = [masked(spec.first_move), masked(spec.second_move)]
    if (safety := Safety.of(table)).any:
        table.add(KeptOut(id=case.id, topics=[*safety.lines, *safety.veils]))
    for name, truth in truths(spec).items():
        text = truth.text if name == "who" else masked(truth.text)
        table.add(Fact(subject=case.id, aspect=name, text=text, secret=True))
    for id, name, limit, start in (
        (tags.GOAL, spec.goal, options.goal, 1),
        (tags.THREAT, spec.threat, options.threat, min(1 + ledger.head_start, options.threat // 2)),
    ):
        clock = Tag(id=id, name=masked(name), on=case.id, role="clock", limit=limit, lasts="on")
        tags.shift(table, clock, start)
    ledger.case, ledger.head_start = case.id, 0
    return case


def plot(spec: CaseSpec, id: str, people: dict[str, str]) -> Plot:
    """`people` has the suspects' ids, by name."""
    found = [Clue(c.where, c.text, name) for name, one in truths(spec).items() for c in one.clues]
    found += (Clue(look.where, look.text) for look in spec.looks)
    innocent = [one for one in spec.suspects if one.secret and one is not _culprit(spec)]
    found += (Clue(one.name, one.secret, suspect=people[one.name]) for one in innocent)
    return Plot(
        id=id,
        story=spec.story,
        signs=[f"{one.name}: {one.signs}" for one in spec.suspects if one.signs],
        decoy=innocent[0].name if innocent else "",
        clues=found,
        edge=spec.edge,
        threshold=spec.threshold,
        strike=spec.strike,
        moves=[spec.first_move, spec.second_move],
        doom=spec.doom,
        saved=spec.saved,
        lost=spec.lost,
    )
