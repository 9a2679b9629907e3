"""Arcs: choosing one, the XP that it earns, and its conclusion."""

from collections.abc import Callable
from typing import Any

from shenk import PLAYER, Authored, Choice, Decision, Form, Picks, Table, Text, World, capital
from shenk_haunters import rulebook
from shenk_haunters.rulebook import ARCS, CONCLUSION_XP, TRIGGER_XP
from shenk_haunters.rules import citations, endings
from shenk_haunters.rules.answers import Dilemma
from shenk_haunters.rules.telling import Cue, speak, tell
from shenk_haunters.state import LINE, NAME, Arc, Haunter, Ledger, Scene, Script, actor, haunters

OWN, END = "own", "end"
READY_AFTER = 7
"""How many triggers must be earned before the GM offers an Arc's conclusion."""


def choose(ask: Callable[[Decision[Any]], Any], origin: str, draft: str, seat: str = PLAYER) -> Arc:
    examples = {key: arc for key, arc in ARCS.items() if arc.origin == origin}
    options = {key: arc.title for key, arc in examples.items()} | {OWN: "Write your own"}
    key = ask(
        Choice(
            "arc",
            "Which Arc? It is what earns you XP.",
            draft,
            options,
            seat=seat,
            rule=citations.ARC_CHOICE,
            preview=lambda key: "; ".join(examples[key].triggers) if key in examples else "",
        )
    )
    example: rulebook.Arc = examples.get(key, examples[draft])
    arc = Arc(key, example.title, list(example.triggers), example.conclusion)
    if key == OWN:
        fields = (
            Text("title", "Its title:", "An Arc of My Own", NAME),
            Text("first", "2 XP when you", arc.triggers[0], LINE),
            Text("second", "2 XP when you", arc.triggers[1], LINE),
            Text("conclusion", "6 XP, and it ends, when you", arc.conclusion, LINE),
        )
        own = ask(Form.of("own_arc", "Your Arc.", *fields, seat=seat))
        arc = Arc(OWN, own["title"], [own["first"], own["second"]], own["conclusion"])
    return arc


def unearned(haunter: Haunter) -> dict[int, str]:
    """The triggers that can still earn XP in this game session, numbered from 1."""
    arc = haunter.arc
    return {n: trigger for n, trigger in enumerate(arc.triggers, 1) if n not in arc.earned}


def is_ready_to_end(world: World, haunter: Haunter) -> bool:
    return haunter.arc.moments >= READY_AFTER and may_conclude(world, haunter)


def may_conclude(world: World, haunter: Haunter) -> bool:
    return haunter.concluded < world.one(Ledger).session


def claim(table: Table, text: str) -> None:
    """Earn Arc XP for an offered moment, or for what the player says the story has fulfilled."""
    haunter, arc = actor(table), actor(table).arc
    if offered := table.one(Script).way("arc", text):
        table.one(Scene).once("arc", haunter.id)
        speak(table, haunter, text)
        tell(table, "moment", offered.result or Cue(brief=f"A quiet moment of this: {text}"))
        claimed = [offered.trait]
    elif text in ("1", "2"):
        claimed = [text]
    elif text == END:
        claimed = [END]
        _play_dilemma(table, haunter)
    else:
        options = {str(n): f"{trigger} (2 XP)" for n, trigger in unearned(haunter).items()}
        if may_conclude(table, haunter):
            options[END] = f"{arc.conclusion} (6 XP, and the Arc ends)"
        prompt = f"{arc.title}. Which of these has happened?"
        claimed = table.ask(
            Picks("triggers", prompt, [], options, seat=haunter.id, rule=citations.ARCS)
        )
    earn(table, haunter, claimed)


def claimable(world: World, haunter: Haunter) -> dict[str, str]:
    """The triggers, and perhaps the conclusion, that a GM may award now."""
    found = {str(number): trigger for number, trigger in unearned(haunter).items()}
    is_time = may_conclude(world, haunter) and not world.one(Ledger).case
    return found | {END: haunter.arc.conclusion} if is_time else found


def earn(table: Table, haunter: Haunter, claimed: list[str], *, unasked: bool = False) -> None:
    """Award Arc XP. An Arc that the GM concludes `unasked` restarts, so that play goes on."""
    arc = haunter.arc
    for number in (int(key) for key in claimed if key != END):
        arc.earned.append(number)
        arc.moments += 1
        _gain_xp(table, haunter, TRIGGER_XP, arc.triggers[number - 1])
    if END in claimed:
        haunter.concluded = table.one(Ledger).session
        _gain_xp(table, haunter, CONCLUSION_XP, f"{arc.title} is concluded")
        if unasked:
            table.say("aside", "Say epilogue to end the story here, or new for another Arc.")
        _choose_next_arc(table, haunter, unasked)


def check(world: World, text: str) -> None:
    haunter, offered = actor(world), world.one(Script).way("arc", text)
    if (offered.trait if offered else text) in map(str, haunter.arc.earned):
        raise citations.ARCS.forbids("That trigger has been earned in this game session.")
    if not may_conclude(world, haunter) and (text == END or not unearned(haunter)):
        raise citations.ONE_CONCLUSION.forbids(f"{haunter.short} has had it.")


def new_session(table: Table, text: str = "") -> None:
    ledger = table.one(Ledger)
    ledger.session += 1
    for haunter in haunters(table):
        haunter.arc.earned = []
    table.say("session", f"Game session {ledger.session} begins. Arc triggers can earn XP again.")


def _gain_xp(table: Table, haunter: Haunter, xp: int, reason: str) -> None:
    haunter.xp += xp
    table.say(
        "result",
        f"{capital(reason.rstrip('.'))}. XP {haunter.xp - xp} → {haunter.xp}.",
        why=[str(citations.ARCS)],
    )


def _play_dilemma(table: Table, haunter: Haunter) -> None:
    arc = haunter.arc
    brief = f"{haunter.short}'s Arc, {arc.title}, comes to its choice, out of the story so far: "
    dilemma = table.ask(Authored("conclusion", Dilemma, brief=brief + arc.conclusion))
    table.say("heading", f"{arc.title} · {dilemma.place}")
    tell(table, "scene", dilemma.situation, kind="scene")
    ways = {"one": dilemma.one, "other": dilemma.other}
    options = {key: one.action for key, one in ways.items()}
    prompt = f"What do you do, {haunter.short}?"
    chosen = ways[table.ask(Choice("dilemma", prompt, "one", options, seat=haunter.id))]
    table.say("player", f"{haunter.short}: {chosen.action}")
    tell(table, "outcome", chosen.result)


def _choose_next_arc(table: Table, haunter: Haunter, unasked: bool) -> None:
    options = {
        "epilogue": f"An epilogue: {haunter.short}'s story ends here",
        "new": "A new Arc",
        "again": "The same Arc again",
    }
    suggestion = "again" if unasked else "epilogue" if haunter.arc.moments >= READY_AFTER else "new"
    question = Choice(
        "after_arc", "And now?", suggestion, options, seat=haunter.id, routine=unasked
    )
    answer = table.ask(question)
    old = haunter.arc
    if answer == "epilogue":
        endings.epilogue(table, haunter)
    elif answer == "new":
        others = (k for k, arc in ARCS.items() if arc.origin == haunter.origin and k != old.key)
        haunter.arc = choose(table.ask, haunter.origin, next(others), haunter.id)
    old.moments = 0
    if haunter.arc.title == old.title:
        haunter.arc.earned = old.earned
