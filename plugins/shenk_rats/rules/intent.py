"""What a Rat goes back to do, and when."""

from shenk import DRAFT, Authored, Fact, Illegal, Table, Text, World, fold, listing
from shenk_rats.rules import citations, deaths
from shenk_rats.rules.answers import Intent
from shenk_rats.rules.claims import resolve_replaced_fact
from shenk_rats.rules.scenes import by_id, check_ids, hatreds_of
from shenk_rats.state import FACT, Hatred, Rat, Setting, Situation, counted, earliest, living

MAX_INTENT = 2 * FACT


def ask_intent(table: Table, rat: Rat, said: str) -> Intent:
    """Ask for the year and the act in one answer. What followed `/change` is the suggestion."""
    setting, suggestion = table.one(Setting), table.one(Situation).change
    prompt = f"When, and to do what? ({setting.date(earliest(table, rat))} or later)"
    intent = _interpret(table, rat, said[:MAX_INTENT]) if said else None
    if intent and (reason := _refusal(table, rat, intent)):
        table.say("warning", reason)
        intent = None
    elif intent and not (rat.changed or intent.stock):  # it is free, and an author has read it
        return intent
    elif intent:
        targets = listing(one.short for one in counted(table) if one.id in intent.targets)
        if targets and rat.changed:
            table.say("aside", f"{targets} may follow you into the walls, and fight it.")
        prompt = "Go back and do this? Enter goes, other words replace it, and /cancel stays."
        suggestion = f"{setting.date(intent.year)}, {intent.act}"
    suggestion = " ".join(suggestion[:MAX_INTENT].split())
    text = table.ask(Text("intent", prompt, suggestion or DRAFT, MAX_INTENT, seat=rat.seat))
    if intent and (text == suggestion or fold(text) in ("yes", "y")):
        return intent
    if reason := _refusal(table, rat, intent := _interpret(table, rat, text, suggestion)):
        raise Illegal(reason)
    if str(abs(intent.year)) not in text:
        table.say("aside", f"Back to {setting.date(intent.year)}: {intent.act.rstrip('.')}.")
    return intent


def _interpret(table: Table, rat: Rat, text: str, offered: str = "") -> Intent:
    others = [one for one in living(table) if one is not rat]

    def check(intent: Intent) -> None:
        if not table.find(Hatred, intent.hatred):
            check_ids([intent.hatred], rat.hatreds, f"{rat.short}'s hatreds")
        check_ids(intent.targets, [one.id for one in others], "the other Rats")
        resolve_replaced_fact(table, intent.effect)

    brief = _brief(table, rat, others, text)
    if offered not in ("", text):
        brief += f"\nThat answers this suggestion, which stands if they only agree to it: {offered}"
    context = text, offered
    return table.ask(Authored("reading", Intent, brief=brief, context=context, check=check))


def _refusal(world: World, rat: Rat, intent: Intent) -> str:
    setting, effect = world.one(Setting), intent.effect
    if intent.refusal:
        return intent.refusal
    if not earliest(world, rat) <= intent.year <= setting.year:
        return (
            f"{setting.date(intent.year)} is out of reach. {rat.short} can go to any year from "
            f"{setting.date(earliest(world, rat))} to {setting.date()}. {citations.AGE}"
        )
    if effect.effect == "suicide" and (reason := deaths.suicide_refusal(world)):
        return reason
    kills = effect.effect == "ends" and deaths.find_rat(world, effect.subject)
    if not rat.changed and (kills or effect.effect == "suicide"):
        return "The First Time cannot change any Rat's sheet, so no Rat can die of it."
    return ""


def _brief(world: World, rat: Rat, others: list[Rat], text: str) -> str:
    setting = world.one(Setting)
    journey = "through the act itself, which works, as this is the First Time"
    if rat.changed:
        journey = "up to the moment of the act, since the dice will say how it goes"
    if rat.changed and len(counted(world)) > 1:
        journey += ". If it has a target, end on a glimpse of them following, and why"
    wrongs = world.where(Fact, subject=set(rat.hatreds), aspect="reason", until=None)
    dated = "".join(
        f"[{fact.id}] {'Undated' if fact.year is None else setting.date(fact.year)}: {fact.text}\n"
        for fact in wrongs
    )
    return (
        f"{rat.name} goes back to change the past. It is now {setting.date()}. Read the year from "
        "the player's words as they mean it, even if it is out of reach. If they give none, take "
        "the one that the act belongs to. The journey is five to eight sentences to “you”: out of "
        f"the walls into that day, with its people speaking, {journey}.\n"
        f"Hatreds: {by_id(hatreds_of(world, rat))}. Other Rats: {by_id(others)}.\n"
        f"{dated}{rat.short}: {text}"
    )
