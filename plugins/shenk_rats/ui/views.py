"""What can be looked at from any prompt: the sheet, the web, the cast and the odds."""

import re

from shenk import (
    Event,
    Fact,
    Illegal,
    Person,
    Place,
    Thread,
    World,
    capital,
    listing,
    mentioned,
    named,
    percent,
    plural,
)
from shenk_rats.grammar import told
from shenk_rats.rules import feuds, web
from shenk_rats.rules.dials import price
from shenk_rats.rules.dice import MOST_DICE, bid_odds, change_ruin
from shenk_rats.rules.scenes import hatreds_of
from shenk_rats.solo.rivals import summary
from shenk_rats.state import Hatred, Ledger, Link, Rat, Setting, Situation, living, players

FATES = {
    "hate": "ran out of Hate",
    "love": "lost their Love",
    "murder": "was murdered",
    "suicide": "is dead",
    "retired": "retired",
}


def status(world: World) -> str:
    if not (rat := world.find(Rat, world.one(Situation).rat)):
        return "Making a Rat"
    if rat.fate:
        return f"{rat.short} {FATES[rat.fate]}"
    wrath = f"{rat.wrath}/{price(world, rat)}" if rat.changed else str(rat.wrath)
    pools = "  ".join(f"{pool.title()} {points}" for pool, points in rat.pools.items())
    return f"{rat.short}  Hate {rat.hate}  {pools}  Wrath {wrath}"


def sheet(world: World, text: str) -> list[Event]:
    if not (rats := world.all(Rat)):
        return [Event("view", "There is no Rat yet.")]
    shown = [named(text, rats)] if text else sheet_rats(world)
    events = [event for rat in shown for event in character(world, rat, hatreds_of(world, rat))]
    others = [rat for rat in rats if rat not in shown]
    gone = [f"{rat.name} ({FATES[rat.fate]})" for rat in others if rat.fate]
    footer = f"Rats no longer: {listing(gone)}. " if gone else ""
    return [
        *events,
        *(Event("aside", f"Another Rat: {summary(world, r)}") for r in others if not r.fate),
        Event("aside", f"{footer}The GM has {world.one(Ledger).challenge} Challenge Points."),
    ]


def behind_the_screen(world: World) -> list[Event]:
    """The rivals' sheets."""
    rivals = world.where(Rat, rival=True, fate="")
    return [e for rat in rivals for e in character(world, rat, hatreds_of(world, rat))]


def sheet_rats(world: World) -> list[Rat]:
    return players(world) or world.where(Rat, rival=False)


def character(world: World, rat: Rat, hatreds: list[Hatred]) -> list[Event]:
    setting = world.one(Setting)
    fate = f" ({FATES[rat.fate]})" if rat.fate else ""
    cost = f"a Change costs {price(world, rat)}" if rat.changed else "the first Change is free"
    traits = [
        ["Love", str(rat.love), rat.loves],
        ["Ability", str(rat.pools["ability"]), ""],
        ["Profession", str(rat.pools["profession"]), rat.trade],
        ["Wrath", str(rat.wrath), "" if rat.fate else cost],
        ["Hate", str(len(hatreds)), listing(hatred.name for hatred in hatreds)],
    ]
    wrongs = world.where(Fact, subject={hatred.id for hatred in hatreds})
    erased = {f.subject for f in wrongs if f.aspect == "reason" and f.until}
    reasons = {f.subject: f.text for f in reversed(wrongs) if f.aspect == "reason"}
    for id, own in ((id, world.get(Fact, fact)) for id, fact in rat.reasons.items()):
        reasons[id], erased = own.text, erased | {id} if own.until else erased - {id}
    rows = []
    for hatred in hatreds:
        reason = reasons.get(hatred.id, hatred.reason)
        lead = "" if mentioned(reason, [hatred]) else f"{capital(hatred.name)}: "
        tag = " [erased, but not forgotten]" if hatred.id in erased else ""
        rows.append(["·", lead + reason + tag])
    if released := [world.get(Hatred, id).name for id in rat.released]:
        rows.append(["", f"Let go: {listing(released)}."])
    title = f"{rat.name}, {setting.year - rat.born}{fate} · {setting.name}, {setting.date()}"
    return [Event("view", title, traits), Event("view", rows=rows)]


def web_of_hatred(world: World, text: str) -> list[Event]:
    """Each link once, under the first of its ends. With a name, all of that hatred's links."""
    hatreds = {hatred.id: hatred for hatred in world.all(Hatred)}
    if not world.all(Link):
        return [Event("view", "The web is not woven yet.")]
    ids = [named(text, hatreds.values()).id] if text else list(hatreds)
    events, seen = [], set()
    for id in ids:
        holders = [rat.short for rat in living(world) if id in rat.hatreds]
        rows, above = [], []
        for link in web.links_of(world, id):
            other = hatreds[next(end for end in link.ends if end != id)].name
            if link.id in seen:
                above.append(other)
            else:
                rows.append(["─", f"{other}: {told(world, web.description(world, link))}"])
            seen.add(link.id)
        if above:
            rows.append(["─", f"{listing(above)} (above)"])
        whose = f"hated by {listing(holders)}" if holders else "hated no longer"
        events.append(
            Event("view", f"{capital(hatreds[id].name)} ({hatreds[id].kind}, {whose})", rows)
        )
    return events


def cast(world: World, text: str) -> list[Event]:
    people = [[person.name, person.role] for person in world.all(Person) if not person.secret]
    people += [[place.name, place.about] for place in world.all(Place)]
    threads = [["·", t.text] for t in world.all(Thread) if t.open and not t.secret]
    held = ((rat, world.get(Hatred, id)) for rat in living(world) for id in rat.hatreds)
    threads += [["·", f.want] for pair in held if (f := feuds.open_feud(world, *pair)) and f.want]
    events = [Event("view", "The cast" if people else "Nobody has appeared yet.", people)]
    return [*events, Event("view", "Unfinished", threads)] if threads else events


def odds(world: World, text: str) -> list[Event]:
    """Show the odds of a bid, as in `/odds 4 3 1`, or else a table of odds and a Change's risk."""
    numbers = [int(number) for number in re.findall(r"\d{1,6}", text)]
    who = world.one(Situation).rat
    if text:
        if len(numbers) not in (2, 3) or max(numbers) > MOST_DICE:
            raise Illegal(
                f"Give your dice, the GM's, and any Love dice, up to {MOST_DICE}: /odds 4 3 1"
            )
        mine, theirs, love = (*numbers, 0)[:3]
        chance = bid_odds(world, who, theirs, ability=mine, love=love)
        return [Event("view", f"{mine} dice and {love} of Love against {theirs}: {chance}")]
    rows = [["Your dice", *map(str, range(2, 9))]]
    for theirs in (2, 3, 5, 7):
        wins = (bid_odds(world, who, theirs, ability=n).win for n in range(2, 9))
        rows.append([f"against {theirs}", *(f"{float(win):.0%}" for win in wins)])
    events = [Event("view", "Winning a round outright", rows)]
    if (rat := world.find(Rat, who)) and not rat.fate:
        risk = percent(change_ruin(world, rat, rat.hate))
        dice = plural(rat.hate, "die", "dice")
        text = f"A Change rolls {dice}: {risk} risk to your last Love."
        events.append(Event("aside", text))
    return events
