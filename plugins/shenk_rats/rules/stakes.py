"""The GM's answer to prose: another move, a reply, or the stakes of a contest."""

from typing import Any

import msgspec

from shenk import (
    DRAFT,
    GM,
    Authored,
    Choice,
    Decision,
    Form,
    Illegal,
    Picks,
    Step,
    Table,
    Text,
    ask_back,
    follow,
    which_step,
)
from shenk_rats.rules import deaths
from shenk_rats.rules.dials import price
from shenk_rats.rules.hate import give_up, narrate_letting_go
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.state import (
    FACT,
    Details,
    Hatred,
    Setting,
    Situation,
    Stakes,
    actor,
    at_the_table,
    earliest,
    living,
    players,
)

DIFFICULTIES = {
    "none": "No roll",
    "easy": "Easy",
    "serious": "Serious",
    "hard": "Hard",
    "desperate": "Desperate",
}
MAX_REPLY = 4000
VERBATIM_MOVES = ("change", "shenk")
"""Moves whose text is shown as the player's, and so is never the GM's paraphrase."""


def act(table: Table, text: str) -> None:
    rat, scene = actor(table), table.one(Situation)
    others = ["contest", "eliminate"] if len(players(table)) > 1 else ["contest", "eliminate", "as"]
    fields = which_step(table, text, others), *_story_fields(table)
    answer = _ask_gm(table, text, _line_brief(table, text), *fields, is_roll=False)
    if answer["details"].unsure:
        answer |= _ask_what_was_meant(table, text, answer["details"].unsure)
    meant, waiting, scene.stakes = answer.pop("step"), scene.stakes, None
    if meant.move in VERBATIM_MOVES and meant.text not in text:
        meant = Step(meant.move, text)
    happened, given_up, remark, idea = map(answer.pop, ("happens", "gives_up", "remark", "idea"))
    is_move = meant.move not in ("story", "act", "aside", "undo")
    leaving = meant if given_up and is_move else None  # made after the letting go
    if follow(table, Step("story") if leaving else meant, text, rat.short):
        if waiting and meant.move == "aside":  # it was asked in place of a bid
            scene.stakes = waiting
            table.then("resolve", "again")
        return
    if given_up:
        rest = "Leave all else that they do for later." if leaving else f"Tell this too: {happened}"
        narrate_letting_go(table, rat, given_up, text, rest if leaving or happened else "")
        give_up(table, given_up)
        answer["hatreds"] = [id for id in answer["hatreds"] if id not in given_up]
    if leaving and rat.hate:
        table.then(leaving.move, leaving.text)
        return
    if (stakes := _to_stakes(answer)).contested and rat.hate:
        scene.stakes = stakes
        if stakes.details.attempt and not given_up:
            table.narrate("attempt", stakes.details.attempt, brief="")
        table.then("resolve")
        return
    if not given_up:
        brief = "Answer the player. No contest is won or lost by it."
        table.narrate("reply", happened or DRAFT, brief, improvise=not happened, context=text)
        ask_back(table, stakes.details.question, rat.id)
    if remark:
        table.say("gm", remark)
    scene.lulls, scene.idea = scene.lulls + 1, idea


def _ask_what_was_meant(table: Table, text: str, likely: str) -> dict[str, Any]:
    """Ask the player what their line is, when the GM cannot tell. Return the fields to override."""
    options = {"story": "It simply happens", "roll": "It is risky: roll", "shenk": "I am leaving"}
    if not (rat := actor(table)).changed or rat.wrath >= price(table, rat):
        options["change"] = "It is a Change to the past"
    meant = table.ask(Choice("meaning", "Which is that?", likely, options, seat=rat.id))
    if meant == "roll":
        return {}
    step = Step(meant, text if meant in VERBATIM_MOVES else "")
    return {"step": step, "difficulty": "none", "against": []}


def _story_fields(table: Table) -> list[Decision[Any]]:
    held = {hatred.id: hatred.name for hatred in hatreds_of(table, actor(table))}
    happens = "for story with no roll: how the world and its people answer, in particulars"
    gives_up = "those that the player forgives or gives up for good in this line, if any"
    remark = (
        "often empty; or a line from you to the player, after the passage: a pointed question that "
        "invites them to invent something, or the answer to one of theirs about the game"
    )
    idea = "a short, obvious “I …” to do next, which solves nothing; empty if the scene is over"
    return [
        Text("happens", "With no roll:", DRAFT, MAX_REPLY, optional=True, brief=happens),
        Picks("gives_up", "Which hatreds are given up?", DRAFT, held, brief=gives_up),
        Text("remark", "A word from the GM:", DRAFT, FACT, optional=True, brief=remark),
        Text("idea", "What Enter does next:", DRAFT, FACT, optional=True, brief=idea),
    ]


def call_for_contest(table: Table, text: str) -> None:
    """Set stakes for a roll that the player wants, whatever the GM thinks."""
    if text:
        table.say("player", f"{actor(table).short}: {text}")
    brief = f"The player calls for a contest, so set its stakes. {text}"
    table.one(Situation).stakes = stakes = _to_stakes(_ask_gm(table, text, brief, is_roll=True))
    if not stakes.contested:
        stakes.difficulty = "serious"
    table.then("resolve")


def attempt_murder(table: Table, text: str) -> None:
    stakes = deaths.murder_stakes(deaths.named_victim(table, text))
    table.one(Situation).stakes = stakes = amend(table, stakes, GM)
    if stakes.contested:
        table.then("resolve")


def amend(table: Table, stakes: Stakes, seat: str) -> Stakes:
    """Let a seat edit stakes that are already drafted."""
    form = Form.of("stakes", "The stakes.", *_stakes_fields(table, optional=False), seat=seat)
    answer = table.ask(form.drafted(msgspec.structs.asdict(stakes)))
    stakes = msgspec.structs.replace(stakes, **answer)
    if stakes.victim not in stakes.against:
        stakes.victim = ""
    return stakes


def _ask_gm(
    table: Table, text: str, brief: str, *more: Decision[Any], is_roll: bool
) -> dict[str, Any]:
    def check(answer: dict[str, Any]) -> None:
        in_story = "step" not in answer or answer["step"].move in ("story", "act")
        rolls = is_roll or answer["difficulty"] != "none" or answer["against"]
        if in_story and rolls and not (answer["win"] and answer["lose"]):
            raise Illegal("A roll needs both a win and a lose.")

    details = Authored("details", Details, prompt="The particulars:", brief="for a roll")
    fields = [*_stakes_fields(table, optional=True), details, *more]
    shared: dict[str, Any] = {"brief": brief, "check": check, "context": (text, is_roll)}
    if not is_roll:
        shared["own_words"] = _answer_without_roll
    prompt = "The stakes." if is_roll else "The stakes. Or say what happens, with no roll."
    return dict(table.ask(Form.of("stakes", prompt, *fields, seat=GM, improvise=True, **shared)))


def _answer_without_roll(words: str) -> dict[str, Any]:
    blank = {"win": "", "lose": "", "against": [], "gives_up": [], "remark": "", "idea": ""}
    return blank | {
        "step": Step("story"),
        "difficulty": "none",
        "happens": words,
        "details": Details(),
    }


def _to_stakes(answer: dict[str, Any]) -> Stakes:
    stakes = Stakes(**answer)
    details = stakes.details = msgspec.structs.replace(stakes.details)
    details.win, details.lose = details.win or stakes.win, details.lose or stakes.lose
    stakes.victim = details.victim if details.victim in stakes.against else ""
    return stakes


def _stakes_fields(table: Table, *, optional: bool) -> list[Decision[Any]]:
    rat = actor(table)
    held = {id: table.get(Hatred, id).name for one in living(table) for id in one.hatreds}
    pools = {"profession": f"Profession ({rat.trade})", "love": f"Love ({rat.loves})"}
    others = {other.id: other.name for other in at_the_table(table) if other is not rat}
    opposed = "a Rat here who opposes it, if any"
    hard = "none unless it is a roll that the GM opposes; hard or worse if a hatred itself resists"
    return [
        Choice("difficulty", "How hard is the GM's opposition?", DRAFT, DIFFICULTIES, brief=hard),
        Text(
            "win", "Win, and…", DRAFT, FACT, optional=optional, brief="what they get, in a clause"
        ),
        Text("lose", "Lose, and…", DRAFT, FACT, optional=optional, brief="what it costs, likewise"),
        Picks("applies", "What applies, besides Ability?", DRAFT, pools, brief="what bears on it"),
        Picks("hatreds", "Which hatreds are involved?", DRAFT, held, brief="at issue, chief first"),
        Picks("against", "Which other Rats take a side?", DRAFT, others, brief=opposed),
    ]


def _line_brief(table: Table, text: str) -> str:
    rat, date = actor(table), table.one(Setting).date
    cost = f"costs {price(table, rat)} Wrath" if rat.changed else "is free, being the first"
    waiting = ""
    if stakes := table.one(Situation).stakes:
        waiting = (
            "They say this in place of a bid. Answer an objection with no roll. If it goes on "
            f"with the attempt, set the contest again. Win: {stakes.win} Lose: {stakes.lose}\n"
        )
    return (
        "Say what the player's line is, and what comes of it. Most lines are story. Travelling "
        f"back in time is change, which {cost}, and reaches {date(earliest(table, rat))} at most. "
        "Only leaving for another place, or ending the scene, is shenk. The text of those two is "
        "the player's line word for word, or empty if they only end the scene. Giving up a hatred "
        "is story, and needs no roll once the story has touched it. Roll about once a scene, when "
        "somebody resists and it matters: not for plain talk or tenderness, nor again for what is "
        "settled. A loss must hurt. Leave empty whatever does not apply.\n"
        f"{waiting}\nThe player's line: {text}"
    )
