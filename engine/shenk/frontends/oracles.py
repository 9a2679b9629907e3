"""`?`, `/oracle`, `/table` and `/roll` in play. Each goes into the journal, and answers nothing."""

import re
from random import Random

from shenk.campaign.divining import CONSULTED, Diviner, fitted, fitting, oracles_of
from shenk.campaign.loop import Campaign
from shenk.core.asking import ODDS, split_odds
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event
from shenk.core.notation import Notation
from shenk.core.notes import bearing_on
from shenk.core.table import DRAWN
from shenk.core.text import capital, fold, identify, listing, restates

MOST_IN_PLAY = 10
DICE = re.compile(r"(?i)[\d\s+-]*d\s*(\d|%|f\b)")
LABELLED = re.compile(r"(?P<dice>.{1,200}?) (?:# ?|(?=[^\W\d_]{2,}(?: |$)))(?P<label>.+)")


def ask(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        return _help(campaign)
    question, odds = split_odds(text)
    fact = bearing_on(campaign.world, question)
    if fact and restates(fact.text, question):
        return _journal(
            campaign, [Event("oracle", f"{_asked(question)} The record has it: {fact.text}")]
        )
    if before := _answered(campaign, question):
        return [Event("oracle", f"As before. {before.text}")]
    diviner, first = (
        _diviner(campaign),
        [Event("aside", f"On the record: {fact.text}")] if fact else [],
    )
    return first + _journal(campaign, [diviner.ask(question, odds).event()], diviner)


def _asked(question: str) -> str:
    return f"{capital(question).rstrip('?')}?"


def _answered(campaign: Campaign, question: str) -> Event | None:
    """The same question, in this present. With no name in it, only this scene's is the same."""
    words, has_a_name = re.findall(r"\w+", fold(question)), question[1:] != question[1:].lower()
    for event in campaign.shown_backwards() if words else ():
        if event.kind == "reshape" or (event.kind == "heading" and not has_a_name):
            break
        asked, mark, _ = event.text.partition("? (")
        if event.kind == "oracle" and mark and re.findall(r"\w+", fold(asked)) == words:
            return event
    return None


def oracle(campaign: Campaign, text: str) -> list[Event]:
    """`/oracle complication 3 they bribe the porter`. A model is troubled only if words follow."""
    if not (found := re.fullmatch(r"(?s)(\S+)\s*(?:(?:-n ?)?(\d\d?)\b)?\s*(.*)", text)):
        return _help(campaign)
    oracles, situation = oracles_of(campaign.game), found[3].strip('"')
    try:
        name = identify(found[1], {name: name for name in ("ask", *oracles)})
    except Illegal as error:
        raise Illegal(f"{error} /oracle alone lists them.") from None
    if name == "ask":
        return ask(campaign, text[found.end(1) :].strip())
    if not 0 < (count := int(found[2] or 1)) <= MOST_IN_PLAY:
        raise Illegal(f"Ask for 1 to {MOST_IN_PLAY} at a time.")
    diviner = _diviner(campaign)
    readings = diviner.read(oracles[name], situation or _last_said(campaign), count)
    question, gm = fitting(oracles[name], readings, situation), campaign.seats.gm
    if situation and gm and gm.takes(question):
        answer, trouble = campaign.consult(gm, question)
        readings = fitted(readings, answer.value)
        if trouble:
            campaign.audience.show(Event("notice", f"{trouble} These are from the tables."))
    return _journal(campaign, [reading.event() for reading in readings], diviner)


def table(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        raise Illegal("Name the table after the command. /tables lists your own.")
    diviner = _diviner(campaign)
    row = dict(diviner.row(text))
    result = row.pop("text" if "text" in row else next(iter(row)))
    rows = [[column, words] for column, words in row.items() if words]
    return _journal(campaign, [Event("oracle", f"{text}: {result}", rows)], diviner)


def roll(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        raise Illegal("Write the dice after the command: /roll 2d6+1")
    try:
        notation, label = Notation(text), ""
    except ShenkError:
        if not (labelled := LABELLED.fullmatch(text)):
            raise
        notation, label = Notation(labelled["dice"]), f"{capital(labelled['label'])}: "
    told = notation.told(notation.throw(_chance(campaign)))
    return _journal(campaign, [Event("oracle", label + told)])


def _chance(campaign: Campaign) -> Random:
    """Undoing and asking again gives the same dice, as it does for the game's own."""
    history = campaign.history
    return Random(f"{history.log.header.seed}/oracle/{history.counts['oracle']}")


def _diviner(campaign: Campaign) -> Diviner:
    return Diviner(campaign.house, campaign.history.state, _chance(campaign))


def _last_said(campaign: Campaign) -> str:
    latest = (event for event in campaign.shown_backwards() if event.kind in ("player", "heading"))
    event = next(latest, None)
    return event.text[:1000] if event and event.kind == "player" else ""


def _journal(
    campaign: Campaign, events: list[Event], diviner: Diviner | None = None
) -> list[Event]:
    state, decks = campaign.history.state, diviner.decks if diviner else {}
    before = state.get(DRAWN, {}) | state.get(CONSULTED, {})
    if dealt := [(name, deck) for name, deck in decks.items() if deck != before.get(name)]:
        campaign.history.save_setting([(CONSULTED, name, deck) for name, deck in dealt])
    campaign.write(shown=events)
    return events


def _help(campaign: Campaign) -> list[Event]:
    rows = [[f"/oracle {name}", one.help] for name, one in oracles_of(campaign.game).items()]
    return [
        Event("view", "The oracles", [["? likely: is it locked?", "Yes or no"], *rows]),
        Event(
            "aside",
            f"The odds are {listing(ODDS, 'or')}. A number and a situation may follow an oracle's "
            "name: /oracle complication 3 I bribe the porter",
        ),
    ]
