"""The tables' answer to prose, which they do not understand.

They go by the scene's obstacle, the sheet and a few telling words. The player can take the stakes,
amend them or wave them off.
"""

from typing import Any

import msgspec

from shenk import Decision, Illegal, Person, Step, Table, keywords, mentioned, named_in
from shenk_rats import grammar
from shenk_rats.names import love_of
from shenk_rats.rules import change, deaths
from shenk_rats.state import (
    Details,
    Hatred,
    Obstacle,
    Rat,
    Situation,
    Stakes,
    actor,
    kind_of,
    living,
)
from shenk_rats.table_gm import parse
from shenk_rats.table_gm.draw import draw, line

MOST_LULLS = 2
UNSAID: dict[str, Any] = {"happens": "", "gives_up": [], "remark": "", "idea": ""}


def stakes(table: Table, question: Decision[Any]) -> dict[str, Any]:
    text, is_roll = question.context
    if not is_roll and parse.is_time_travel(text):
        unrolled = msgspec.structs.asdict(Stakes(difficulty="none"))
        return unrolled | {"step": _going_back(table, text), **UNSAID}
    drafted = _propose(table, actor(table), text)
    if not is_roll and _lull(table, text):
        drafted.difficulty, drafted.against = "none", []
    return msgspec.structs.asdict(drafted) | {"step": Step("story"), **UNSAID}


def reply(table: Table, question: Decision[str]) -> str:
    rat, scene = actor(table), table.one(Situation)
    name = f"reply/{_lull(table, question.context) or scene.outcome or 'wait'}"
    hatred = table.get(Hatred, scene.hatreds[0]).name
    return grammar.addressed(table, rat, line(table, name, rat, hatred=hatred))


def suggested_action(table: Table, obstacle: Obstacle) -> str:
    return grammar.as_me(actor(table), grammar.familiar(table, obstacle.action))


def _going_back(table: Table, text: str) -> Step:
    try:
        change.check(table, text)
    except Illegal as reason:
        return Step("aside", str(reason))
    return Step("change", text)


def _lull(table: Table, text: str) -> str:
    """The reply table for words that need no roll, or nothing if they do."""
    scene = table.one(Situation)
    if scene.obstacle and text == suggested_action(table, scene.obstacle):
        return ""
    if parse.is_yes_or_no(text):
        return table.random.choice(["yes", "no"])
    if parse.is_risky(text) or parse.ended(text, living(table)):
        return ""
    return scene.outcome or (parse.lull(text) if scene.lulls < MOST_LULLS or "?" in text else "")


def _approached(table: Table, rat: Rat, obstacle: Obstacle, text: str) -> Obstacle:
    """A telling method brings its own way of going wrong, and is used on whoever is named."""
    approach = parse.approach(text)
    if not approach or text == suggested_action(table, obstacle):
        return obstacle
    hated = [one for one in named_in(table, text, Hatred) if kind_of(table, one) == "person"]
    named = mentioned(text, [*hated, *named_in(table, text, Person)])
    foe = named[0].name if named else table.one(Situation).foe
    return msgspec.structs.replace(obstacle, **draw(table, f"approach/{approach}", rat, foe=foe))


def _propose(table: Table, rat: Rat, text: str) -> Stakes:
    scene = table.one(Situation)
    others = [other for other in living(table) if other is not rat]
    if victim := parse.ended(text, others):
        murder = deaths.murder_stakes(victim)
        return msgspec.structs.replace(murder, details=Details(victim=victim.id))
    pressing = {"": "press/open", "won": "press/won"}.get(scene.outcome, "press/lost")
    obstacle = scene.obstacle or msgspec.convert(draw(table, pressing, rat), Obstacle)
    obstacle = _approached(table, rat, obstacle, text)
    trained = obstacle.skill in (rat.skills or [obstacle.skill])
    applies = {
        "profession": trained or keywords(rat.trade) & keywords(text),
        "love": scene.love_at_stake or mentioned(text, [love_of(rat)]),
    }
    held = {id: table.get(Hatred, id) for one in living(table) for id in one.hatreds}
    hatreds = [*scene.hatreds, *(hatred.id for hatred in mentioned(text, held.values()))]
    crossed = mentioned(text, others) if parse.is_risky(text) else []
    against = {*scene.others, *(other.id for other in crossed)}
    details = Details(
        win=grammar.stake(table, rat, obstacle.win),
        lose=grammar.stake(table, rat, obstacle.lose),
        won=grammar.addressed(table, rat, obstacle.won),
        lost=grammar.addressed(table, rat, obstacle.lost),
        gain=grammar.shorten(table, obstacle.gain),
        loss=grammar.shorten(table, obstacle.loss),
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
