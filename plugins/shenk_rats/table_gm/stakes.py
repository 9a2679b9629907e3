"""The tables' answer to prose, which they do not understand.

They go by its verbs and its names, the scene's obstacle and the sheet. When those say too little
the player is asked, and can always amend the stakes or wave them off.
"""

import re
from typing import Any

import msgspec

from shenk import (
    Decision,
    Heard,
    Illegal,
    Premise,
    Stage,
    Step,
    Table,
    hear,
    keywords,
    mentioned,
    reply_to,
    rule_asked_about,
)
from shenk_rats import grammar
from shenk_rats.names import love_of, people
from shenk_rats.rules import change, citations, deaths, hate
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.state import (
    FACT,
    Details,
    Hatred,
    Obstacle,
    Rat,
    Situation,
    Stakes,
    actor,
    at_the_table,
    living,
)
from shenk_rats.table_gm import parse
from shenk_rats.table_gm.draw import draw, line

STORY = Step("story")
BLANKS: dict[str, Any] = {"step": STORY, "happens": "", "gives_up": [], "remark": "", "idea": ""}
NO_ROLL = msgspec.structs.asdict(Stakes(difficulty="none")) | BLANKS
RULE_TERMS = (
    r"wrath|bid(ding|s)?|succe(eds?|sses)|love (dice|points?|pool)|a change|changes|pools?"
    r"|contests?|ability|profession|a tie"
)


def stakes(table: Table, question: Decision[Any]) -> dict[str, Any]:
    text, is_roll = question.context
    rat, scene, heard = actor(table), table.one(Situation), _classify(table, text)
    is_offered = scene.obstacle and text == suggested_action(table, scene.obstacle)
    if not (is_roll or is_offered) and (move := _other_move(table, text, heard)):
        return NO_ROLL | move
    drafted = _draft_stakes(table, rat, text, heard)
    if is_roll or is_offered or heard.kind == "risk" or drafted.victim:
        return msgspec.structs.asdict(drafted) | BLANKS
    happens = _reply(table, heard, drafted.details)
    if heard.kind == "unsure":
        drafted.details.unsure = "roll" if hear(text).kind == "risk" else "story"
    unrolled = {} if drafted.details.unsure else {"difficulty": "none", "against": []}
    return msgspec.structs.asdict(drafted) | BLANKS | unrolled | {"happens": happens}


def reply(table: Table, question: Decision[str]) -> str:
    return _reply(table, Heard("do"), Details())


def suggested_action(table: Table, obstacle: Obstacle) -> str:
    return grammar.as_me(actor(table), grammar.shorten_names(table, obstacle.action))


def _classify(table: Table, text: str) -> Heard:
    everyone = [one for one in people(table) if one is not actor(table)]
    scene = table.one(Situation)
    there = [one for one in everyone if one.id in Stage.of(table).present]
    there.sort(key=lambda one: scene.foe not in (one.name, one.short))
    heard = hear(text, everyone, there, actor(table))
    is_told = heard.kind in ("wait", "question", "ask", "say") or re.search(r"\b(was|were)\b", text)
    if heard.kind != "undo" and parse.may_be_a_change(text, is_told=bool(is_told)):
        heard = heard._replace(kind="unsure")
    is_to_the_foe = scene.obstacle and not heard.who and heard.kind in ("ask", "say", "risk")
    return heard._replace(who=scene.foe) if is_to_the_foe else heard


def _other_move(table: Table, text: str, heard: Heard) -> dict[str, Any]:
    """The fields for a line that is a move, or a word with the GM."""
    try:
        if heard.kind == "undo":
            return {"step": Step("undo")}
        if rule := rule_asked_about(text, [one.under(table) for one in citations.ALL], RULE_TERMS):
            return {"step": Step("aside", str(rule))}
        if heard.kind != "question" and parse.is_time_travel(text):
            change.check(table, text)
            return {"step": Step("change", text)}
        if parse.forgives(text):
            named = mentioned(text, hatreds_of(table, actor(table)))
            return {"gives_up": hate.eliminable(table, named[0].name if named else "")[:1]}
    except Illegal as reason:
        return {"step": Step("aside", str(reason))}
    return {"step": Step("shenk", text)} if heard.kind == "go" else {}


def _reply(table: Table, heard: Heard, details: Details) -> str:
    """Reply to a line that needs no roll. Any question for the player is put in `details`."""
    rat, scene = actor(table), table.one(Situation)
    is_idle = heard.kind == "wait" or (heard.kind == "look" and len(heard.clause.split()) < 4)
    if is_idle and scene.obstacle and not Premise.of(table).text:
        hatred = table.get(Hatred, scene.hatreds[0]).name
        return grammar.addressed(table, rat, line(table, f"reply/{heard.kind}", rat, hatred=hatred))
    text, details.question = reply_to(table, heard, people(table))
    return text


def _obstacle(table: Table, rat: Rat, text: str, heard: Heard) -> Obstacle:
    """The scene's obstacle, adjusted for the player's approach, or else one from their words."""
    scene = table.one(Situation)
    is_somebody = heard.who and not heard.who.startswith("the ")  # which may be the gates
    obstacle, foe = scene.obstacle, heard.who if is_somebody else scene.foe
    if obstacle and text == suggested_action(table, obstacle):
        return obstacle
    is_ready_made = not Premise.of(table).text and scene.stock
    if is_ready_made and not text:
        pressing = {"": "press/open", "won": "press/won"}.get(scene.outcome, "press/lost")
        return obstacle or msgspec.convert(draw(table, pressing, rat), Obstacle)
    if is_ready_made and obstacle:
        approach = parse.approach(heard.clause)
        row = draw(table, f"approach/{approach}", rat, foe=foe) if approach else {}
        return msgspec.structs.replace(obstacle, **row)
    if obstacle and not text:
        return obstacle
    is_there = (obstacle and not scene.outcome) or (is_somebody and heard.who in text)
    row = draw(table, "yours/attempt", rat, foe=foe if is_there else "somebody")
    deed = f"“{text[: FACT // 2].rstrip('.')}”" if text else f"what {rat.short} tried"
    return Obstacle(
        difficulty=obstacle.difficulty if obstacle else "serious",
        win="it works, as you say",
        lose=row["lose"],
        won=row["won"],
        lost=row["lost"],
        gain=f"This worked for {rat.short}: {deed}.",
        loss=f"This failed for {rat.short}: {deed}.",
    )


def _draft_stakes(table: Table, rat: Rat, text: str, heard: Heard) -> Stakes:
    scene = table.one(Situation)
    others = [other for other in at_the_table(table) if other is not rat]
    if victim := parse.find_destroyed(text, others):
        murder = deaths.murder_stakes(victim)
        return msgspec.structs.replace(murder, details=Details(victim=victim.id))
    obstacle = _obstacle(table, rat, text, heard)
    trained = obstacle.skill in (rat.skills or [obstacle.skill])
    applies = {
        "profession": trained or keywords(rat.trade) & keywords(text),
        "love": scene.love_at_stake or mentioned(text, [love_of(rat)]),
    }
    held = {id: table.get(Hatred, id) for one in living(table) for id in one.hatreds}
    hatreds = [hatred.id for hatred in mentioned(text, held.values())]
    if not hatreds or (scene.obstacle and not scene.outcome):
        hatreds = [*scene.hatreds, *hatreds]
    opposed = mentioned(heard.clause, others) if heard.kind == "risk" else []
    against = {*scene.others, *(other.id for other in opposed)}
    details = Details(
        win=grammar.stake_to_you(table, rat, obstacle.win),
        lose=grammar.stake_to_you(table, rat, obstacle.lose),
        won=grammar.addressed(table, rat, obstacle.won),
        lost=grammar.addressed(table, rat, obstacle.lost),
        gain=grammar.shorten_repeats(table, obstacle.gain),
        loss=grammar.shorten_repeats(table, obstacle.loss),
        skill=obstacle.skill,
    )
    return Stakes(
        win=details.win,
        lose=details.lose,
        difficulty=obstacle.difficulty,
        details=details,
        applies=[pool for pool, does in applies.items() if does],
        hatreds=[id for id in dict.fromkeys(hatreds) if id in held],
        against=[other.id for other in others if other.id in against],
    )
