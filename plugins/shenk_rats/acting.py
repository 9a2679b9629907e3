"""The GM's answer to prose: a few words, or stakes for a contest.

With no model, prose is not understood. The draft goes by the scene's obstacle, the sheet and a
few telling words, and the player can take it, amend it or wave it off.
"""

from typing import Any

import msgspec

from shenk import (
    GM,
    Choice,
    Form,
    Illegal,
    Person,
    Picks,
    Table,
    Text,
    keywords,
    mentioned,
    named_in,
)
from shenk_rats import change, deaths, phrases, words
from shenk_rats.drafts import FACT, draw, line
from shenk_rats.names import love_of
from shenk_rats.state import Hatred, Obstacle, Rat, Situation, Stakes, actor, kind_of, living
from shenk_rats.words import to_you

DIFFICULTIES = {
    "none": "No roll",
    "easy": "Easy",
    "serious": "Serious",
    "hard": "Hard",
    "desperate": "Desperate",
}
MOST_LULLS = 2


def act(table: Table, text: str) -> None:
    rat = actor(table)
    if phrases.is_time_travel(text):
        try:
            change.check(table, text)
        except Illegal as reason:
            table.say("warning", str(reason))
        else:
            table.then("change", text)
        return
    table.say("player", f"{rat.short}: {text}")
    scene = table.one(Situation)
    lull = _lull(table, scene, text)
    stakes = _propose(table, rat, text)
    if lull:
        stakes.difficulty, stakes.against = "none", []
    brief = f"Is there a real chance of failure here, and something to lose?\nThe player: {text}"
    drafted = scene.obstacle and text == suggested_action(table, scene.obstacle)
    scene.stakes = agree(table, stakes, GM, "" if drafted else brief)  # those stakes are written
    if scene.stakes.contested:
        table.then("resolve")
        return
    scene.stakes, scene.lulls = None, scene.lulls + 1
    slots = {"hatred": table.get(Hatred, scene.hatreds[0]).name}
    draft = line(table, f"reply/{lull or scene.outcome or 'wait'}", rat, **slots)
    draft = to_you(rat, words.familiar(table, draft))
    table.narrate("reply", draft, "Nothing is won or lost by it.", improvise=True)


def call_for_contest(table: Table, text: str) -> None:
    """The player wants a roll, whatever the GM thinks."""
    rat = actor(table)
    if text:
        table.say("player", f"{rat.short}: {text}")
    table.one(Situation).stakes = agree(table, _propose(table, rat, text), GM)
    table.then("resolve")


def attempt_murder(table: Table, text: str) -> None:
    stakes = deaths.murder_stakes(deaths.named_victim(table, text))
    table.one(Situation).stakes = stakes = agree(table, stakes, GM)
    if stakes.contested:
        table.then("resolve")


def agree(table: Table, draft: Stakes, seat: str, brief: str = "") -> Stakes:
    """Put the stakes to a seat, as one answer."""
    rat = actor(table)
    held = {id: table.get(Hatred, id).name for one in living(table) for id in one.hatreds}
    pools = {"profession": f"Profession ({rat.trade})", "love": f"Love ({rat.loves})"}
    others = {other.id: other.name for other in living(table) if other is not rat}
    fields: list[Any] = [
        Choice(
            "difficulty",
            "How hard is the GM's opposition?",
            draft.difficulty,
            DIFFICULTIES,
            brief="none for talk, looking and anything safe",
        ),
        Text(
            "win",
            "Win, and…",
            draft.win,
            FACT,
            brief="what they get if it works, as a short clause",
        ),
        Text(
            "lose",
            "Lose, and…",
            draft.lose,
            FACT,
            brief="what goes wrong if not, as a short clause",
        ),
        Picks(
            "applies",
            "What applies, besides Ability?",
            draft.applies,
            pools,
            brief="those that bear on it, if any",
        ),
        Picks("hatreds", "Which hatreds are involved?", draft.hatreds, held),
        Picks("against", "Which other Rats take a side?", draft.against, others),
    ]
    form = Form.of("stakes", "The stakes.", *fields, seat=seat, brief=brief)
    stakes = msgspec.structs.replace(draft, **table.ask(form))
    if stakes.victim not in stakes.against:
        stakes.victim = ""
    return stakes


def suggested_action(table: Table, obstacle: Obstacle) -> str:
    return words.as_me(actor(table), words.familiar(table, obstacle.action))


def _lull(table: Table, scene: Situation, text: str) -> str:
    """The reply table for words that need no roll, or nothing if they do."""
    if scene.obstacle and text == suggested_action(table, scene.obstacle):
        return ""
    if phrases.is_yes_or_no(text):
        return table.random.choice(["yes", "no"])
    if phrases.is_risky(text) or phrases.ended(text, living(table)):
        return ""
    return scene.outcome or (phrases.lull(text) if scene.lulls < MOST_LULLS or "?" in text else "")


def _approached(table: Table, rat: Rat, obstacle: Obstacle, text: str) -> Obstacle:
    """A telling method brings its own way of going wrong, and is used on whoever is named."""
    approach = phrases.approach(text)
    if not approach or text == suggested_action(table, obstacle):
        return obstacle
    hated = [one for one in named_in(table, text, Hatred) if kind_of(table, one) == "person"]
    named = mentioned(text, [*hated, *named_in(table, text, Person)])
    foe = named[0].name if named else table.one(Situation).foe
    return msgspec.structs.replace(obstacle, **draw(table, f"approach/{approach}", rat, foe=foe))


def _propose(table: Table, rat: Rat, text: str) -> Stakes:
    scene = table.one(Situation)
    others = [other for other in living(table) if other is not rat]
    if victim := phrases.ended(text, others):
        return deaths.murder_stakes(victim)
    if not scene.obstacle:
        name = "press/won" if scene.outcome == "won" else "press/lost"
        scene.obstacle = msgspec.convert(draw(table, name, rat), Obstacle)
    obstacle = _approached(table, rat, scene.obstacle, text)
    trained = obstacle.skill in (rat.skills or [obstacle.skill])
    applies = {
        "profession": trained or keywords(rat.trade) & keywords(text),
        "love": scene.love_at_stake or mentioned(text, [love_of(rat)]),
    }
    held = [table.get(Hatred, id) for one in living(table) for id in one.hatreds]
    hatreds = {*scene.hatreds, *(hatred.id for hatred in mentioned(text, held))}
    crossed = mentioned(text, others) if phrases.is_risky(text) else []
    against = {*scene.others, *(other.id for other in crossed)}
    return Stakes(
        win=words.stake(table, rat, obstacle.win),
        lose=words.stake(table, rat, obstacle.lose),
        difficulty=obstacle.difficulty,
        obstacle=obstacle,
        applies=[pool for pool, does in applies.items() if does],
        hatreds=list(dict.fromkeys(hatred.id for hatred in held if hatred.id in hatreds)),
        against=[other.id for other in others if other.id in against],
    )
