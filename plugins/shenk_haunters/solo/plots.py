"""Making a case: the GM gives it whole, and it is checked, stored and locked."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import asdict, replace

from shenk import (
    Authored,
    Fact,
    Illegal,
    Person,
    Premise,
    Safety,
    Someone,
    Table,
    Text,
    Verb,
    World,
    called,
    capital,
    check_living,
    fold,
    introduce,
    listing,
    new_id,
)
from shenk_haunters.rules import tags
from shenk_haunters.rules.answers import CaseSpec, Mystery, Solution, Suspect, Truth
from shenk_haunters.solo import clues
from shenk_haunters.solo.cases import QUESTIONS
from shenk_haunters.state import (
    LINE,
    NAMED,
    Case,
    CaseFile,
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

MIN_CLUES = 3
"""The fewest clues to each truth. A written case has several ways through each scene instead."""
SUSPECTS = 4


class CaseRequest(NamedTuple):
    """What the tables are to deal a case from: the player's words, or an author's opening."""

    focus: Haunter
    trouble: str = ""
    names: str = ""
    suspects: Sequence[Someone] = ()
    culprit: str = ""
    file: CaseFile | None = None


def ask(table: Table, focus: Haunter, words: str) -> CaseSpec:
    """Get the next case from a file, the tables or an author.

    An author writes the opening before the culprit is drawn, so it cannot give them away.
    """
    wanted = CaseRequest(focus)
    for file in table.all(CaseFile)[:1]:  # it was checked when it was loaded
        table.remove(file)
        wanted = CaseRequest(focus, file=file)
        return table.ask(Authored("case", CaseSpec, context=wanted, routine=True))
    if Premise.of(table).text:
        brief, check_opening = _opening_brief(table, words), partial(_check_opening, table)
        mystery = table.ask(Authored("mystery", Mystery, brief=brief, check=check_opening))
        if mystery.suspects:
            return _ask_solution(table, focus, mystery)
        wanted = _ask_the_player(table, focus, mystery.hook.strip("?"))
    return table.ask(Authored("case", CaseSpec, context=wanted, check=partial(check, table)))


def _ask_the_player(table: Table, focus: Haunter, guess: str) -> CaseRequest:
    def words(key: str, prompt: str, suggestion: str, otherwise: str) -> str:
        question = Text(key, prompt, suggestion, LINE, seat=focus.id)
        said = table.ask(question.or_else("" if suggestion else "deal", deal=otherwise))
        return "" if isinstance(said, Verb) else said

    trouble = words("wrong", "What has gone wrong, that you must look into?", guess, "surprise me")
    trouble += "." if trouble[-1:].isalnum() else ""
    prompt = "Who might be behind it? Name up to four, with commas between."
    names = words("suspects", prompt, "", "anybody in the story")
    return CaseRequest(focus, capital(trouble), names)


def _opening_brief(world: World, words: str) -> str:
    earlier = [case.title for case in world.last(Case, 5)]
    source = "If their premise has a mystery in it, this is that one."
    if earlier:
        source = f"Grow it from their Bond, their Arc and what is left of {listing(earlier)}."
    return (
        f"Open a mystery for {listing(one.short for one in haunters(world))}, to be solved in an "
        f"evening. {source} Make the trouble uncanny and particular, and the monster's own story: "
        "every person and grief in the premise is caught up in it, and it tempts their Urge. "
        "Chance will pick the culprit afterwards, so give four suspects of whom any one could be "
        "it, each close to the trouble in another way, and none whom the player loves. The first "
        "scene shows the trouble at work, with one or two suspects in it. Leave its clues and the "
        f"record empty.{words and f' The player has just said: {words}'}"
    )


def _check_opening(world: World, mystery: Mystery) -> None:
    if mystery.suspects or mystery.title != "?":  # or else the tables have answered
        if len(mystery.suspects) != SUSPECTS:
            raise Illegal(f"There must be {SUSPECTS} suspects.")
        _check_suspects(world, mystery.suspects)
        check_living(world, [*mystery.suspects, *mystery.scene.people])


def draw_culprit(mystery: Mystery) -> str:
    """Pick the culprit by the opening's checksum: no author can foresee it, and no die shows."""
    return mystery.suspects[crc32(msgspec.json.encode(mystery)) % SUSPECTS].name


def _ask_solution(table: Table, focus: Haunter, mystery: Mystery) -> CaseSpec:
    culprit = draw_culprit(mystery)

    def whole(solution: Solution) -> CaseSpec:
        given = {fold(one.name): one for one in solution.suspects}
        if missing := [one.name for one in mystery.suspects if fold(one.name) not in given]:
            raise Illegal(f"The suspects must include {listing(missing)}.")
        suspects = [
            replace(
                own,
                name=one.name,
                short=one.short,
                role="; ".join(filter(None, dict.fromkeys((one.role, own.role)))),
            )
            for one in mystery.suspects
            for own in [given[fold(one.name)]]
        ]
        fields: dict[str, Any] = asdict(solution) | asdict(mystery) | {"suspects": suspects}
        return CaseSpec(**fields, culprit=culprit)

    people = "; ".join(f"{one.name}, {one.role}" for one in mystery.suspects)
    brief = (
        f"You have opened this mystery, {mystery.title}. {mystery.hook} {mystery.scene.situation}\n"
        f"The suspects: {people}.\nChance has picked the culprit: {culprit}. Write the truth that "
        "explains all of that, and make it surprising, human and plain once it is seen. Each "
        "suspect has a reason, a chance and something to hide. The culprit is clever, and has let "
        f"a trail lead to somebody else. Give {MIN_CLUES} clues to each truth, and "
        f"{MIN_CLUES + 1} to who. "
        "No one clue names the culprit: each of those fits two or three suspects, by what they "
        "know, have said or have done, and not by their sex, people or looks. Only together do "
        f"they fit one. Outside who, call the culprit {mystery.mask}. Leave the record empty."
    )
    wanted = CaseRequest(focus, mystery.hook[:LINE], "", mystery.suspects, culprit)
    question = Authored(
        "case", Solution, brief=brief, context=wanted, check=lambda one: check(table, whole(one))
    )
    return whole(table.ask(question))


def truths(spec: CaseSpec) -> dict[str, Truth]:
    return {truth: getattr(spec, truth) for truth in QUESTIONS}


def check(world: World, spec: CaseSpec) -> None:
    """Raise `Illegal` unless the case is complete, and its leads give nothing away."""
    _check_suspects(world, [one.someone for one in spec.suspects])
    culprit = _find_culprit(spec)
    if spec.key or spec.cards:
        return
    if few := [name for name, truth in truths(spec).items() if len(truth.clues) < MIN_CLUES]:
        raise Illegal(f"There must be at least {MIN_CLUES} clues to {listing(few)}.")
    if without_secret := [one.name for one in spec.suspects if not (one.secret or one is culprit)]:
        raise Illegal(f"Give a secret to {listing(without_secret)}.")
    shown = [truth.lead for truth in truths(spec).values()]
    hidden = {name: truth.text for name, truth in truths(spec).items() if name != "what"}
    clues.check_no_spoilers(shown, hidden, (spec.mask, culprit.name, culprit.short))


def _check_suspects(world: World, suspects: Sequence[Someone]) -> None:
    if len({fold(one.name) for one in suspects}) < len(suspects):
        raise Illegal("Two suspects have one name.")
    if any(not isinstance(called(world, one.name, *NAMED), Person | None) for one in suspects):
        raise Illegal("A Haunter cannot be a suspect.")


def _find_culprit(spec: CaseSpec) -> Suspect:
    named = (one for one in spec.suspects if fold(spec.culprit) in map(fold, (one.name, one.short)))
    if not (culprit := next(named, None)):
        raise Illegal("The culprit must be one of the suspects, by their full name.")
    return culprit


def lock(table: Table, spec: CaseSpec) -> Case:
    """Store the case, and open it."""
    ledger, options, culprit = table.one(Ledger), table.one(Options), _find_culprit(spec)
    ids = {one.name: introduce(table, one.someone).id for one in spec.suspects}
    names = "|".join(map(re.escape, filter(None, (culprit.name, culprit.short))))

    def masked(text: str) -> str:
        """Replace the culprit's name with their mask, for text that may be told early."""
        return re.sub(rf"(?<!\w)({names})(?!\w)", lambda name: spec.mask, text)

    case = Case(
        id=new_id(spec.title, table, Case),
        title=spec.title,
        key=spec.key,
        people=dict(zip("abcde", ids.values(), strict=False)),
        dealt=bool(spec.cards) and not spec.from_file,
        from_file=spec.from_file,
        roles={ids[one.name]: one.role for one in spec.suspects},
        mask=spec.mask,
        leads=spec.leads or list(QUESTIONS),
        lines={name: truth.lead for name, truth in truths(spec).items()},
    )
    table.add(case)
    table.add(Culprit(id=case.id, person=ids[culprit.name]))
    stored = table.add(plot(spec, case.id, ids))
    stored.moves = [masked(spec.first_move), masked(spec.second_move)]
    for clue in stored.clues:
        if spec.from_file and not clue.where and clue.shows != "who":
            clue.text = masked(clue.text)  # a clue with no place is the truth's own text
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
    """Build the GM's notes on a case. `people` has the suspects' ids, by name."""
    found = [Clue(c.where, c.text, name) for name, one in truths(spec).items() for c in one.clues]
    found += (Clue(look.where, look.text) for look in spec.looks)
    culprit = _find_culprit(spec)
    innocent = [one for one in spec.suspects if one.secret and one is not culprit]
    # A dealt culprit has a harmless secret too, or the lack of one would tell.
    hiding = [one for one in spec.suspects if one.secret] if spec.cards else innocent
    found += (Clue(one.name, one.secret, suspect=people[one.name]) for one in hiding)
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
        cards=spec.cards,
        hook=spec.hook,
        goal=spec.goal,
        threat=spec.threat,
    )
