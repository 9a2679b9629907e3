"""The GM's answer to prose: a few words, or stakes for a contest.

With no model, prose is not understood. The draft goes by the scene's obstacle, the sheet and a
few telling words, and the player can take it, amend it or wave it off.
"""

import re
from typing import Any

import msgspec

from shenk import GM, Choice, Form, Illegal, Person, Picks, Table, Text, fold, mentioned
from shenk_rats import change, deaths, phrases, words
from shenk_rats.drafts import FACT, draw, line
from shenk_rats.names import love_of
from shenk_rats.phrases import keywords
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

_APPROACHES = {
    "violence": r"attack|punch|hit\b|kick|slap|stab\b|shoot|strangl|fight|kill|tackl|headbutt",
    "theft": r"steal|snatch|pocket\b|pickpocket|swip",
    "threat": r"threat|blackmail|intimidat|or else",
    "bribe": r"brib|pay off|buy off",
    "lie": r"lie\b(?! down)|bluff|pretend|trick|forge\b|impersonat",
    "stealth": r"sneak|creep|break in|hide\b|slip (past|in|behind)",
}
_BOLD = r"accus|break|burn|chas|climb|confront|convinc|demand|expos|forc|grab|insist|persuad|refus"
_RISKY = re.compile(rf"\b({'|'.join(_APPROACHES.values())}|{_BOLD}|sabotag|seiz|shov|smash|try to)")
_LULLS = {
    "look": r"look|watch|listen|stud|examin|inspect|glanc|read|peer|observ|check|notic",
    "talk": r"ask|greet|say hello|chat|nod|smil|thank|whisper|introduc",
    "wait": r"wait|sit|paus|think|breath|hesitat|do nothing|say nothing|stay|remember",
    "leave": r"leave|walk (away|out|off)|go home|turn away|back away",
}
_YES_OR_NO = re.compile(r"(is|are|am|was|were|do|does|did|can|could|has|have|will|would)\b.*\?$")
_TRAVEL = re.compile(
    r"(i )?(go|travel|scurry|crawl|slip) back (in time|(to|into) (\d{3,4}|the past))"
)


def act(table: Table, text: str) -> None:
    rat = actor(table)
    if _TRAVEL.match(fold(text)):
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
    brief = (
        f"{rat.name} says or does this: {text[:1000]}\n"
        "Is there a real chance of failure, with something to lose? If so, set the stakes."
    )
    scene.stakes = agree(table, stakes, GM, brief)
    if scene.stakes.contested:
        table.then("resolve")
        return
    scene.stakes, scene.lulls = None, scene.lulls + 1
    slots = {"hatred": table.get(Hatred, scene.hatreds[0]).name}
    draft = line(table, f"reply/{lull or scene.outcome or 'wait'}", rat, **slots)
    brief = f"Answer what {rat.name} just did or asked. Settle nothing. One to three sentences."
    table.narrate("reply", to_you(rat, words.familiar(table, draft)), brief)


def call_for_contest(table: Table, text: str) -> None:
    """The player wants a roll, whatever the GM thinks."""
    rat = actor(table)
    if text:
        table.say("player", f"{rat.short}: {text}")
    table.one(Situation).stakes = agree(table, _propose(table, rat, text), GM)
    table.then("resolve")


def agree(table: Table, draft: Stakes, seat: str, brief: str = "") -> Stakes:
    """Put the stakes to a seat, as one answer."""
    rat = actor(table)
    held = {id: table.get(Hatred, id).name for one in living(table) for id in one.hatreds}
    pools = {"profession": f"Profession ({rat.trade})", "love": f"Love ({rat.loves})"}
    others = {other.id: other.name for other in living(table) if other is not rat}
    clause = "a short clause to the player, such as: you {}"
    fields: list[Any] = [
        Choice(
            "difficulty",
            "How hard is the GM's opposition?",
            draft.difficulty,
            DIFFICULTIES,
            brief="none for talk, looking and anything safe",
        ),
        Text("win", "Win, and…", draft.win, FACT, brief=clause.format("get in unseen")),
        Text("lose", "Lose, and…", draft.lose, FACT, brief=clause.format("are thrown out")),
        Picks("applies", "What applies, besides Ability?", draft.applies, pools),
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
    said = fold(text)
    if scene.obstacle and said == fold(suggested_action(table, scene.obstacle)):
        return ""
    if _YES_OR_NO.match(said):
        return table.random.choice(["yes", "no"])
    if _RISKY.search(said) or phrases.ended(said, living(table)):
        return ""
    if scene.outcome:
        return scene.outcome
    if said.endswith("?") and not said.startswith(("i ", '"', "“")):
        return "look"
    if scene.lulls < MOST_LULLS:
        for name, verbs in _LULLS.items():
            if re.match(rf"(i )?(\w+ly |just )?({verbs})", said):
                return name
    return ""


def _approached(table: Table, rat: Rat, obstacle: Obstacle, text: str) -> Obstacle:
    """A telling method brings its own way of going wrong."""
    if text != suggested_action(table, obstacle):
        for name, verbs in _APPROACHES.items():
            if re.search(rf"\b({verbs})", fold(text)):
                hated = [h for h in table.all(Hatred) if kind_of(table, h) == "person"]
                named = [one.name for one in mentioned(text, [*hated, *table.all(Person)])]
                row = draw(
                    table, f"approach/{name}", rat, foe=[*named, table.one(Situation).foe][0]
                )
                return msgspec.structs.replace(obstacle, **row)
    return obstacle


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
    crossed = mentioned(text, others) if _RISKY.search(fold(text)) else []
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
