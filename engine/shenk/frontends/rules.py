"""`/rules`: house rules and options, in the middle of a campaign."""

import re

from shenk.campaign.loop import Campaign
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.text import identify, listing, quote
from shenk.plugins.loading import plain_name
from shenk.plugins.options import Amendment, Option, options_of, spelt

HOW = (
    "/rules on NAME and /rules off NAME switch a house rule; on also takes a file, and reads it "
    "afresh. /rules KEY=VALUE sets an option, and /rules options lists them."
)


def rules(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        return [_house_rules(campaign), Event("aside", HOW)]
    if text.lower() in ("option", "options", "set"):
        return [_options(campaign), Event("aside", "/rules KEY=VALUE sets one.")]
    plugins, head = campaign.plugins, campaign.history.head
    before = dict(plugins.found)
    try:
        campaign.amend(_wanted(campaign, text))
    except BaseException:
        plugins.restore(before)  # a file that fails does not oust its last good reading
        raise
    if campaign.history.head != head:  # the journal has said what happened
        return []
    read = [name for name, one in plugins.found.items() if one is not before.get(name)]
    return [Event("aside", f"{listing(read)} is read afresh." if read else "That is so already.")]


def _wanted(campaign: Campaign, text: str) -> Amendment:
    plugins, on = campaign.plugins, campaign.house.in_force.rules
    switch = re.fullmatch(r"(?is)(?P<to>on|off)\s+(?P<name>.+)", text)
    switch = switch or re.fullmatch(r"(?is)(?P<name>.+?)[\s=]+(?P<to>on|off)", text)
    name, to = (switch["name"], switch["to"].lower()) if switch else (text, "")
    name = name.strip("\"'")
    is_file = name.lower().endswith((".py", ".toml"))
    if to == "off" and (known := plain_name(name.rpartition("/")[2].removesuffix(".py"))) in on:
        return Amendment(off=[known])
    if to != "off" and (is_file or plain_name(name) in (*plugins.found, *plugins.broken)):
        return _turning_on(campaign, name)
    keys = {plain_name(form) for one in _settable(campaign) for form in (one.key, one.name)}
    if switch and plain_name(name) in keys:
        return Amendment(settings={name: to})
    if switch and "=" not in text and to == "on":
        return _turning_on(campaign, name)
    if switch and "=" not in text:
        try:
            return Amendment(off=[identify(name, {one: one for one in on})])
        except Illegal:
            these = f"These are: {listing(on)}." if on else "None is."
            raise Illegal(f"No rule called {quote(name)} is on. {these}") from None
    setting = re.fullmatch(r"(?is)(?:(?:--)?set\s+)?([^\s=]+)\s*[\s=]\s*(.+)", text)
    if not setting:
        raise Illegal(HOW)
    return Amendment(settings={setting[1]: setting[2]})


def _turning_on(campaign: Campaign, name: str) -> Amendment:
    file = campaign.plugins.files.get(plain_name(name))
    wanted = Amendment.read(campaign.plugins, [file if file and file.exists() else name])
    if not (wanted.on or wanted.settings):
        raise Illegal(
            f"{quote(name)} has no house rule or option in it, so it needs no turning on."
        )
    return wanted


def _house_rules(campaign: Campaign) -> Event:
    house, found = campaign.house, campaign.plugins.found
    offered = [one for one in found.values() if one.is_rule and one.suits(house.game.name)]
    rows = [
        [one.name, "on" if one in house.rules else "off", one.rule.text]
        for one in sorted(offered, key=lambda one: one not in house.rules)
    ]
    missing = [name for name in house.in_force.rules if name not in found]
    rows[:0] = [[name, "on", "It is missing or has failed, and does nothing."] for name in missing]
    return Event("view", "House rules" if rows else "There is no house rule for this game.", rows)


def _options(campaign: Campaign) -> Event:
    options = [one for one in _settable(campaign) if one.key not in campaign.game.settled]
    rows = [[one.key, spelt(one.value), one.help or one.allowed] for one in options]
    return Event("view", "Options" if rows else "There is no option to set.", rows)


def _settable(campaign: Campaign) -> list[Option]:
    return options_of(campaign.game, campaign.house.rules, campaign.history.state)
