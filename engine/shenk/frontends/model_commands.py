"""`/model` and `/usage`: who is in the GM's seat, and what it has cost."""

import re
import sys
from dataclasses import replace
from typing import Any

import msgspec

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.text import plural
from shenk.frontends.model_setup import guide
from shenk.gm import model_settings
from shenk.gm.seats import Seating
from shenk.saves.format import MODEL, TABLES

LIMITS = {
    "timeout": "the seconds that an answer may take, up to 86,400",
    "budget": f"the most tokens in a prompt, from {model_settings.LEAST_BUDGET:,} to a million",
    "cap": "the tokens in a sitting before you are asked whether to go on, or 0 for no cap",
}
COUNTS = {"in": "Tokens sent", "out": "Tokens received", "cached": "Of those sent, cached"}
HOW = [
    ["/model setup", "be guided to a model, with its plugin and its key"],
    ["/model NAME", "a model that `llm models` lists"],
    ["/model NAME URL", "a model on an OpenAI-compatible server"],
    ["/model narrator NAME", "another model to tell the story; add its URL, or say off"],
    ["/model off", "the table GM"],
    ["/model retry", "call on a model that is being rested"],
    ["/model author off", "have it only narrate what the tables decide, which suits a small one"],
    *([f"/model {limit} N", meaning] for limit, meaning in LIMITS.items()),
]


def model(campaign: Campaign, text: str) -> list[Event]:
    changes: dict[str, Any]
    match text.split():
        case []:
            last = campaign.seats.seating
            offer = model_settings.offer(last) if last.model else "Set up an AI game master now?"
            if last.gm != TABLES or not campaign.confirm(offer, not last.model):
                return [Event("view", _standing(campaign), HOW)]
            if not last.model:
                return model(campaign, "setup")
            changes = {"gm": MODEL}
        case [word] if word.lower() == "setup":
            if not sys.stdin.isatty():
                raise Illegal("That needs a terminal. Run `shenk model` in one.")
            if not (chosen := guide(campaign.plugins, campaign.seats.seating, campaign.listener)):
                return []
            changes = {"gm": MODEL, **model_settings.models_of(chosen)}
        case [word] if word.lower() == "retry":
            changes = {}
        case [word] if word.lower() in ("off", "none", TABLES):
            changes = {"gm": TABLES, **model_settings.models_of(Seating())}
        case [word, state] if word.lower() == "author" and state.lower() in ("on", "off"):
            changes = {"author": state.lower() == "on"}
        case [word, *number] if word.lower() in LIMITS:
            changes = _limit(word.lower(), "".join(number))
        case [word, *rest] if word.lower() == "narrator":
            changes = _narrator(campaign.seats.seating, rest)
        case [name, *url] if len(url) < 2 and "://" not in name:
            alone = Seating(model=name, base_url="".join(url) or None)
            changes = {"gm": MODEL, **model_settings.models_of(alone)}
        case _:
            raise Illegal("Give a name, then any address: /model local http://127.0.0.1:8080/v1")
    seating = replace(campaign.seats.seating, **changes)
    if changes.pop("gm", None) and changes:
        seating = replace(seating, from_command_line=False)
    if gm := campaign.plugins.gm(seating):
        gm.check()
    campaign.seats = replace(campaign.seats, gm=gm, seating=seating)
    campaign.listener.show(Event("notice", _standing(campaign)))
    if (log := campaign.history.log).path:
        model_settings.remember_seat(log.path, log.header.seed, seating)
    campaign.resume()  # it may be the GM's turn
    model_settings.choose(**changes)
    return []


def usage(campaign: Campaign, text: str) -> list[Event]:
    seating = campaign.seats.seating
    used = seating.used
    labels = COUNTS | {what: what for what in used if what not in ("calls", *COUNTS)}
    rows = [[label, f"{used[what]:,}"] for what, label in labels.items()]
    rows.append(["Cap", f"{seating.cap:,}" if seating.cap else "none; /model cap N sets one"])
    return [Event("view", f"{plural(used['calls'], 'call')} to a model in this sitting", rows)]


def _narrator(seating: Seating, words: list[str]) -> dict[str, Any]:
    if seating.gm != MODEL or len(words) not in (1, 2):
        raise Illegal("Choose the author with /model NAME, and then give /model narrator NAME.")
    name, *url = words
    own = None if name.lower() in ("off", "none", "same") else name
    return model_settings.models_of(
        replace(seating, narrator=own, narrator_url="".join(url) or None)
    )


def _limit(name: str, text: str) -> dict[str, Any]:
    digits = re.sub(r"[,_]|s$", "", text.lower())
    digits = "0" if digits in ("off", "none") else re.sub(r"(?<=^\d)k$|(?<=\d\d)k$", "000", digits)
    try:
        return {
            name: getattr(
                msgspec.convert({name: digits}, model_settings.Chosen, strict=False), name
            )
        }
    except msgspec.ValidationError:
        raise Illegal(f"/model {name} takes a number: {LIMITS[name]}.") from None


def _standing(campaign: Campaign) -> str:
    gm, seating = campaign.seats.gm, campaign.seats.seating
    if not gm or gm.name == TABLES:
        return f"The GM is {'the tables' if gm else 'a person'}."
    name = f"model {model_settings.described(seating)}" if seating.gm == MODEL else gm.name
    cap = f", cap {seating.cap:,}" if seating.cap else ""
    cap += "" if seating.author else ", author off"
    return f"The GM is {name}: timeout {seating.timeout:g}, budget {seating.budget:,}{cap}."
