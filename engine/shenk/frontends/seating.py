"""`/model` and `/usage`: who is in the GM's seat, and what it has cost."""

import re
from dataclasses import replace
from typing import Any

import msgspec

from shenk.campaign import settings
from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.text import plural
from shenk.saves.format import MODEL, TABLES

LIMITS = {
    "timeout": "the seconds that an answer may take, up to 86,400",
    "budget": f"the most tokens in a prompt, from {settings.LEAST_BUDGET:,} to a million",
    "cap": "the tokens in a sitting before you are asked whether to go on, or 0 for no cap",
}
HOW = [
    ["/model NAME", "a model that `llm models` lists"],
    ["/model NAME URL", "a model on an OpenAI-compatible server"],
    ["/model off", "the table GM"],
    ["/model retry", "call on a model that is being rested"],
    ["/model author off", "have it only narrate what the tables decide, which suits a small one"],
    *([f"/model {limit} N", meaning] for limit, meaning in LIMITS.items()),
]


def model(campaign: Campaign, text: str) -> list[Event]:
    changes: dict[str, Any]
    match text.split():
        case []:
            return [Event("view", _standing(campaign), HOW)]
        case [word] if word.lower() == "retry":
            changes = {}
        case [word] if word.lower() in ("off", "none", TABLES):
            changes = {"gm": TABLES, "model": None, "base_url": None}
        case [word, state] if word.lower() == "author" and state.lower() in ("on", "off"):
            changes = {"author": state.lower() == "on"}
        case [word, *number] if word.lower() in LIMITS:
            changes = _limit(word.lower(), "".join(number))
        case [name, *url] if len(url) < 2 and "://" not in name:
            changes = {"gm": MODEL, "model": name, "base_url": "".join(url) or None}
        case _:
            raise Illegal("Give a name, then any address: /model local http://127.0.0.1:8080/v1")
    seating = replace(campaign.seats.seating, **changes)
    if changes.pop("gm", None):
        seating = replace(seating, from_command_line=False)
    if gm := campaign.plugins.gm(seating):
        gm.check()
    campaign.seats = replace(campaign.seats, gm=gm, seating=seating)
    campaign.audience.show(Event("notice", _standing(campaign)))
    if (log := campaign.history.log).path:
        settings.remember_seat(log.path, log.header.seed, seating)
    campaign.resume()  # it may be the GM's turn
    settings.choose(**changes)
    return []


def usage(campaign: Campaign, text: str) -> list[Event]:
    seating = campaign.seats.seating
    used = seating.used
    rows = [["Tokens sent", f"{used['in']:,}"], ["Tokens received", f"{used['out']:,}"]]
    others = (what for what in used if what not in ("calls", "in", "out"))
    rows += [[what, f"{used[what]:,}"] for what in others]
    rows.append(["Cap", f"{seating.cap:,}" if seating.cap else "none; /model cap N sets one"])
    return [Event("view", f"{plural(used['calls'], 'call')} to a model in this sitting", rows)]


def _limit(name: str, text: str) -> dict[str, Any]:
    digits = re.sub(r"[,_]|s$", "", text.lower())
    digits = "0" if digits in ("off", "none") else re.sub(r"(?<=^\d)k$|(?<=\d\d)k$", "000", digits)
    try:
        return {name: getattr(msgspec.convert({name: digits}, settings.Chosen, strict=False), name)}
    except msgspec.ValidationError:
        raise Illegal(f"/model {name} takes a number: {LIMITS[name]}.") from None


def _standing(campaign: Campaign) -> str:
    gm, seating = campaign.seats.gm, campaign.seats.seating
    if not gm or gm.name == TABLES:
        return f"The GM is {'the tables' if gm else 'a person'}."
    where = f" at {seating.base_url}" if seating.base_url else ""
    cap = f", cap {seating.cap:,}" if seating.cap else ""
    cap += "" if seating.author else ", author off"
    return (
        f"The GM is {gm.name}{where}: timeout {seating.timeout:g}, budget {seating.budget:,}{cap}."
    )
