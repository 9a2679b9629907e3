"""The moves that call for a roll: a Trait, a Tag, a spell, a Savage's stretch, or temptation."""

from dataclasses import replace
from typing import Any

from msgspec import structs

from shenk import DRAFT, Choice, Decision, Table, World
from shenk_haunters.rulebook import EFFECTS, MONSTROUS
from shenk_haunters.rules import canny, citations, crafts, judging, rolls, savage, urge
from shenk_haunters.rules.answers import Details
from shenk_haunters.rules.attempts import NONE, Attempt, traits
from shenk_haunters.rules.judging import Answer, RollRequest
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.solo import clues, outcomes
from shenk_haunters.state import Ally, Haunter, Options, Scene, Script, actor


def ask(table: Table, call: RollRequest, brief: str, *more: Decision[Any]) -> Answer:
    """Ask the GM to set a roll up, refusing spoilers. No model is asked about an offered idea."""

    def check(answer: Answer) -> None:
        details, line = answer["details"], answer.get("line")
        shown = [details.happens, details.finish, details.cost, details.remark, details.idea]
        if line and line.move == "aside":
            shown = [line.text]
        if details.by_person:
            shown = []
        if not line or line.move in ("story", "act", "aside", "stretch", "indulge"):
            clues.screen(table, shown, details.clues, answer.get("concludes", ()))

    if canny.spells(call.roller):
        sizes = {size: effect.about for size, effect in EFFECTS.items()}
        more = (*more, Choice("size", "If it is magic:", DRAFT, sizes, brief="if it is magic"))
    if table.one(Script).way(call.move, call.text):
        brief = ""
    secrets = clues.secrets(table) if brief else ()
    return judging.ask(table, call, *more, brief=brief, secrets=secrets, check=check)


def carry_out(table: Table, call: RollRequest, attempt: Attempt, size: str) -> None:
    haunter, scene = actor(table), table.one(Scene)
    if attempt.details.remark:  # it may be a limit, which they should know of before they pay
        table.say("gm", attempt.details.remark)
    if canny.is_spell(attempt):
        size = canny.ask_size(table, haunter, attempt, size)
        table.say("why", why=[str(citations.MAGIC)])
        scene.once("cast", haunter.id)
        attempt = canny.sized(attempt, size)
        if size == canny.TRICK:
            _cast_trick(table, haunter, attempt)
            return
    elif call.move == "stretch" and attempt.trait in MONSTROUS:
        table.teach(citations.STRETCH)
        attempt = savage.stretched(attempt)
    elif call.move == "indulge" and attempt.trait in MONSTROUS:
        table.teach(citations.TEMPTATION)
        scene.once("indulge", haunter.id)
        attempt = indulged(attempt)
    outcomes.perform(table, attempt)


def indulged(attempt: Attempt) -> Attempt:
    return replace(attempt, step=attempt.step + 1, urge=urge.TEMPTED)


def _cast_trick(table: Table, haunter: Haunter, spell: Attempt) -> None:
    table.say("result", f"{urge.price(table, haunter, spell.urge)}.")
    brief = f"Their magic does no more than a small trick. {spell.details.happens}"
    trick = Cue(f"trick/{spell.trait.split()[-1]}", brief, haunter)
    evidence = clues.cue(spell.details.clues)
    tell(table, "outcome", trick, evidence, urge.gain(table, haunter, spell.urge))
    clues.find(table, spell.details.clues)
    script = table.one(Script)
    script.idea = spell.details.next_idea(script.idea)
    outcomes.settle(table)


def _command(table: Table, move: str, text: str, what: str) -> None:
    """Make a roll that the player has called for with a command, such as /cast."""
    call = RollRequest(move, text, haunter := actor(table))
    if move != "tag":
        speak(table, haunter, text)
    answer = ask(table, call, f"The player {what}. Set the roll, and say what comes of it. {text}")
    attempt = judging.agreed(table, haunter, answer)
    if move == "roll":
        unrolled = Attempt(table, haunter, NONE, details=answer["details"])
        attempt = judging.amend(table, call, attempt or unrolled)
    if attempt:
        attempt.deliberate = move == "roll"
        carry_out(table, call, attempt, answer.get("size", ""))


def roll(table: Table, text: str) -> None:
    """Make a roll in which the player is asked about every choice."""
    _command(table, "roll", text, "calls for a roll")


def tag(table: Table, text: str) -> None:
    _command(table, "tag", text, "rolls to create or move the Tag that is named below")


def cast(table: Table, text: str) -> None:
    offered = table.one(Script).way("cast")
    _command(table, "cast", text or (offered.action if offered else ""), "works magic")


def stretch(table: Table, text: str) -> None:
    if table.one(Script).way("stretch", text) or urge.confirm(table, actor(table), savage.STRETCH):
        _command(table, "stretch", text, "forces a Monstrous Trait that does not apply")


def indulge(table: Table, text: str) -> None:
    if table.one(Script).way("indulge", text) or urge.confirm(table, actor(table), urge.TEMPTED):
        _command(table, "indulge", text, "gives their Urge some rope, and uses a Monstrous Trait")


def craft(table: Table, text: str) -> None:
    crafts.craft(table, text)
    outcomes.settle(table)


def ally_acts(table: Table, id: str) -> None:
    call = RollRequest("ally", "", table.get(Ally, id))
    table.teach(citations.ROUNDS)
    if attempt := judging.agreed(table, call.roller, ask(table, call, "")):
        outcomes.perform(table, attempt)


def confirm_roll(table: Table, call: RollRequest, attempt: Attempt) -> Attempt | None:
    """Check with the player if the roll is not the one previewed, or has no Trait."""
    seen, now = attempt.details.foreseen, judging.terms(attempt)
    if not (seen and table.one(Options).solo) or table.one(Script).way("act", call.text):
        return attempt
    if (now.trait, now.aim) != (seen.trait, seen.aim):
        return _ask_which_roll(table, call, attempt, _previewed(table, call, attempt.details))
    if attempt.trait != NONE or attempt.lower:
        return attempt
    question = Choice(
        "relevant",
        "No Trait of yours seems to apply. Does one?",
        NONE,
        traits(table, attempt.actor),
        seat=attempt.actor.seat,
        preview=lambda trait: rolls.foresee(replace(attempt, trait=trait)),
    )
    return replace(attempt, trait=table.ask(question))


def _previewed(world: World, call: RollRequest, details: Details) -> Attempt | None:
    assert details.foreseen
    return judging.agreed(
        world, call.roller, structs.asdict(details.foreseen) | {"details": details}
    )


def _ask_which_roll(
    table: Table, call: RollRequest, attempt: Attempt, shown: Attempt | None
) -> Attempt | None:
    def described(one: Attempt) -> str:
        return f"{one.target.name}: {judging.foresee(one)}" if one.target else judging.foresee(one)

    rolled = {"roll": attempt, "shown": shown, "no": None}
    answers = {"roll": "Roll it"}
    if shown:
        answers["shown"] = f"Instead, {described(shown)}"
    answers |= {"amend": "Set it up myself", "no": "No roll after all"}
    prompt = f"The GM calls for a roll. {described(attempt)}"
    draft = "no" if attempt.trait == NONE and not shown else "roll"
    answer = table.ask(Choice("called", prompt, draft, answers, seat=attempt.actor.seat))
    return rolled[answer] if answer in rolled else judging.amend(table, call, attempt)
