"""What a player says in their own words, and the GM's answer: a move, a roll or a reply."""

from dataclasses import replace
from typing import Any

from shenk import (
    DRAFT,
    Choice,
    Decision,
    Illegal,
    Picks,
    Step,
    Table,
    World,
    ask_back,
    follow,
    which_step,
)
from shenk_haunters.rules import arcs, complications, judging, savage, urge
from shenk_haunters.rules.answers import Details
from shenk_haunters.rules.attempts import NONE, Attempt
from shenk_haunters.rules.judging import Answer, RollRequest
from shenk_haunters.rules.rolls import heightened
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.solo import acting, cases, clues, outcomes
from shenk_haunters.solo.leads import available
from shenk_haunters.state import (
    Ally,
    Case,
    Haunter,
    Scene,
    Script,
    actor,
    company,
    current_case,
    haunters,
)

STORY, STAY = Step("story"), "stay"
PRICES = {"stretch": savage.STRETCH, "indulge": urge.TEMPTED}
"""The moves that are the line's own roll, and their Urge."""

_ANY_LINE = (
    "Say what the player's line is, and what comes of it. Most lines are story. Roll when it is "
    "risky, resisted or done by a monstrous power, and never for kindness, plain talk or what is "
    "in plain sight. A roll touches only who and what is here. Nothing is fixed but the truth. "
    "Give a whim, a joke or a kindness a full and surprising answer of its own, without steering "
    "back to the case, and a promise in the record, so that it comes back and matters. When they "
    "reach for more than the rules allow, that is story too: grant the nearest thing that is "
    "allowed, let something come of it, and give the limit as your remark."
)
_OVERCOME = "Their Urge has taken over, and its scene is next. Any line but an aside is shenk."
_RESTING = "This is Downtime. It is shenk only once they are ready for the next case."
_LEAVING = (
    "Leaving for another place is shenk, with that place as its text, unless they must roll for "
    "something first."
)
_SENSING = "Learning something by their inhuman senses is sense, with the question as its text."
_OBSTACLE = (
    "The obstacle is {}. Any try at it, even a kind one, is a roll on its Tag: give headway, "
    "in which it does not yield and makes a new move of its own, and its finish, for either may "
    "come."
)
_INVESTIGATING = (
    "It is accuse, with the name, when they openly name the culprit or attack them as such, and "
    "not when they wonder aloud, which you never confirm or deny. A sensible approach finds one "
    "clue: the one that fits it best, moved here if need be, or one of your own that is true to "
    "the secret. Offer none that they did not go after. A clue to who or why is guarded, and takes "
    "a roll or real leverage. People talk as people do, and recite no lists. Suspects lie and push "
    "back, and the culprit is as warm and plausible as any, and meanwhile hurts somebody, unseen, "
    "to stop the player."
)


def act(table: Table, text: str) -> None:
    haunter, script = actor(table), table.one(Script)
    call = RollRequest("act", text, haunter)
    line = replace(which_step(table, text, _hidden_moves(table, haunter)), key="line")
    answer = acting.ask(table, call, _brief(table, text), line, *_extra_fields(table, haunter))
    step, details = answer["line"], answer["details"]
    attempt = judging.agreed(table, haunter, answer)
    if details.refusal and step == STORY and not attempt:
        raise Illegal(details.refusal)
    prompt = f"Is that an accusation of {details.blames}?"
    if details.blames and table.confirm("accuses", prompt, seat=haunter.id, suggestion=False):
        step, attempt = Step("accuse", details.blames), None
    if attempt and details.otherwise and not (attempt := _ask_if_try(table, haunter, attempt)):
        details = details.otherwise
    if details.likely and step == STORY and not attempt:
        step = _ask_which_move(table, haunter, details.likely)
    if follow(table, STORY if step.move in PRICES else step, text, haunter.short):
        if step.text == text and step.move != "aside":  # `follow` has not shown the line
            speak(table, haunter, text)
        script.said = text
        if step.move != "aside":
            # An Arc that concluded now might leave nobody to make the move.
            _reward(table, haunter, answer | {"arc": [k for k in answer["arc"] if k != arcs.END]})
        return
    if step.move in PRICES and urge.confirm(table, haunter, PRICES[step.move]):
        call = call._replace(move=step.move)
    if attempt := attempt and acting.confirm_roll(table, call, attempt):
        if script.way("act", text):
            table.one(Scene).once("way", text)
        acting.carry_out(table, call, attempt, answer.get("size", ""))
    else:
        _reply(table, haunter, text, details)
        if details.remark:
            table.say("gm", details.remark)
    _reward(table, haunter, answer)
    if not haunter.fate and answer["complication"] in complications.available(table, haunter):
        complications.invoke(table, haunter, answer["complication"])


def _hidden_moves(world: World, haunter: Haunter) -> set[str]:
    """The moves not to offer the GM: those that it sets up itself, or that cannot be made."""
    case, party = current_case(world), haunters(world)
    unwanted = {
        "roll tag cast join session": True,
        "stretch sense heighten": haunter.powers != "savage",
        "arc": all(step.move != "arc" for step in world.one(Script).moves.values()),
        "aid": len(company(world)) < 2,
        "interfere as": len(party) < 2,
        "order": all(ally.kind == "contact" for ally in world.all(Ally)),
        "grant": not world.one(Scene).opening,
        "accuse abandon": not case,
        "downtime": bool(case),
        "knack": world.one(Scene).kind != "downtime",
        "use": not haunter.favours,
        "indulge": not urge.is_tempted(world, haunter),
    }
    return {move for moves, is_out in unwanted.items() if is_out for move in moves.split()}


def _extra_fields(world: World, haunter: Haunter) -> list[Decision[Any]]:
    """The form's fields for truths worked out, Arc triggers played and Complications."""
    case, fresh = current_case(world), complications.available(world, haunter)
    return [
        Picks(
            "concludes",
            "Which truths have they worked out?",
            DRAFT,
            _deducible_truths(world, case) if case else {},
            brief="seldom: truths that their own line states whole, or the weakness if they use it",
        ),
        Picks(
            "arc",
            "Which Arc triggers has it played?",
            DRAFT,
            arcs.claimable(world, haunter),
            brief="the triggers of their Arc that this line or the last plainly plays, if any",
        ),
        Choice(
            "complication",
            "Call out a Complication?",
            DRAFT,
            {complications.NO: "No"} | fresh,
            brief="seldom: one that would really hurt now, and that you have put in what happens",
        ),
    ]


def _deducible_truths(world: World, case: Case) -> dict[str, str]:
    """The truths that the player could have worked out, except who, which takes an accusation."""
    unknown = [truth for truth in cases.unknown(world, case) if truth != "who"]
    if world.one(Scene).kind == cases.SHOWDOWN:
        return {truth: truth for truth in unknown if truth in ("why", "weakness")}
    return {one: one for one in unknown if clues.towards(world, case, one) >= clues.ENOUGH}


def _reward(table: Table, haunter: Haunter, answer: Answer) -> None:
    # At the showdown, or on the way to it, the narration reveals the truth instead.
    announce = answer["line"].move != "accuse" and table.one(Scene).kind != cases.SHOWDOWN
    if case := current_case(table):
        for truth in answer["concludes"]:
            cases.reveal(table, case, truth, aloud=announce)
    if not haunter.fate:
        still = arcs.claimable(table, haunter)  # the end of the case may have paid for some
        arcs.earn(table, haunter, [key for key in answer["arc"] if key in still], unasked=True)


def _ask_if_try(table: Table, haunter: Haunter, attempt: Attempt) -> Attempt | None:
    """Ask the player whether their line is a try at the obstacle, and with which Trait."""
    others = (replace(attempt, trait=trait) for trait in haunter.dice if trait != attempt.trait)
    tries = {"roll": attempt} | {one.trait: one for one in others}
    if attempt.trait == NONE:  # the biggest die, in place of a d4
        attempt = tries["roll"] = tries.pop(max(haunter.dice, key=haunter.dice.__getitem__))
    options = {"talk": "No: just play it out", "roll": f"Yes: {judging.foresee(attempt)}"}
    options |= {key: judging.foresee(one) for key, one in tries.items() if key != "roll"}
    prompt = f"Is that a try at {table.one(Scene).obstacle}?"
    likely = "talk" if attempt.details.is_talk else "roll"
    attempt.details.foreseen = None  # since they choose the roll themselves
    return tries.get(table.ask(Choice("try", prompt, likely, options, seat=haunter.id)))


def _ask_which_move(table: Table, haunter: Haunter, likely: str) -> Step:
    moves = table.one(Script).moves
    options = {words: words for words in moves} | {STAY: "None of these"}
    suggestion = likely if likely in moves else STAY
    question = Choice("meaning", "Which do you mean?", suggestion, options, seat=haunter.id)
    return moves.get(table.ask(question), STORY)


def _reply(table: Table, haunter: Haunter, text: str, details: Details) -> None:
    scene, script = table.one(Scene), table.one(Script)
    script.idea = details.next_idea(script.idea)
    script.lulls = 0 if details.clues else script.lulls + 1
    if details.happens or details.clues:
        tell(table, "reply", details.happens, clues.cue(details.clues))
        clues.find(table, details.clues)
        ask_back(table, details.question, haunter.id)
        outcomes.settle(table)
    elif details.looks and scene.once("look"):
        tell(table, "reply", look := script.card["look"])
        clues.note_look(table, look)
    elif not details.remark:
        brief = "Answer the player. Nothing is won, lost or found out by it."
        tell(table, "reply", Cue("reply", brief, haunter, {"text": text}))
        if not scene.open and scene.once("nudge"):
            table.say("aside", "Stay as long as you like. To move on, give one of the numbers.")


def _brief(world: World, text: str) -> str:
    scene, case = world.one(Scene), current_case(world)
    if urge.overcome(world, actor(world)) and scene.kind != "urge":
        return f"{_OVERCOME}\n\nThe player's line: {text}"
    parts = [_ANY_LINE, _RESTING if scene.kind == "downtime" else _LEAVING]
    if heightened(world, actor(world)) and not scene.did("sense", scene.actor):
        parts.append(_SENSING)
    if scene.open:
        parts.append(_OBSTACLE.format(scene.obstacle))
    if case and scene.kind != cases.SHOWDOWN:
        if case.key and case.leads:  # which have written scenes
            leads = ", ".join(f"{lead} ({case.lines[lead]})" for lead in case.leads)
            parts.append(f"If they set out on one of these, the text is its one word: {leads}.")
        if cases.SHOWDOWN in available(world, case):
            parts.append(f"Going to face the foe is shenk, with the text {cases.SHOWDOWN}.")
        parts.append(_INVESTIGATING)
    return f"{' '.join(parts)}\n\nThe player's line: {text}"
