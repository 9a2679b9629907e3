"""`?`, `/oracle`, `/take`, `/table`, `/roll` and `/odds` in play."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from shenk.campaign.complications import (
    COMPLICATION,
    FOLLOW_UP,
    SIDE_BY_SIDE,
    chosen,
    consulted,
    last_offer,
    remember,
)
from shenk.campaign.loop import Campaign
from shenk.campaign.odds import odds as odds_of
from shenk.campaign.oracles import CONSULTED, OracleRunner, oracles_of
from shenk.core.amounts import Faces
from shenk.core.decisions import DICE as SEAT
from shenk.core.dice import Die, Pool
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.moves import Step
from shenk.core.notation import told_together, typed_rolls
from shenk.core.notation_dice import RealDice
from shenk.core.notes import bearing_on
from shenk.core.oracles import Fitting
from shenk.core.table import DRAWN
from shenk.core.text import capital, fold, identify, listing, restates
from shenk.core.yes_no import ODDS, split_odds
from shenk.frontends.refereeing import narrate

MOST_IN_PLAY = 10
MOST_SIDES = 1000  # of a die that anybody is asked to roll
DICE = re.compile(r"(?i)(floor|ceil|round)?[(\[\d\s+#x-]*d\s*(\d|%|f\b)")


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
    runner, first = (
        _runner(campaign, may_be_real=True),
        [Event("aside", f"On the record: {fact.text}")] if fact else [],
    )
    return first + _journal(campaign, [runner.ask(question, odds).event()], runner)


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
    oracles, words = oracles_of(campaign.game), found[3].strip('"')
    try:
        name = identify(found[1], {name: name for name in ("ask", *oracles)})
    except Illegal as error:
        raise Illegal(f"{error} /oracle alone lists them.") from None
    if name == "ask":
        return ask(campaign, text[found.end(1) :].strip())
    if found[2] and not 0 < int(found[2]) <= MOST_IN_PLAY:
        raise Illegal(f"Ask for 1 to {MOST_IN_PLAY} at a time.")
    gm, runner = campaign.seats.gm, _runner(campaign)
    number = int(found[2] or (SIDE_BY_SIDE if name == COMPLICATION and not gm else 0))

    def fit(question: Fitting) -> list[str]:
        if not ((words or name == FOLLOW_UP) and gm and gm.takes(question)):
            return question.suggestion
        answer, trouble = campaign.consult(gm, question)
        if trouble:
            campaign.listener.show(Event("notice", f"{trouble} These are from the tables."))
        return list(answer.value)

    situation = words if words or name == FOLLOW_UP else _last_said(campaign)
    readings = consulted(runner, oracles[name], situation, number, fit)
    events = [reading.event() for reading in readings]
    if name not in (COMPLICATION, FOLLOW_UP):
        return _journal(campaign, events, runner, is_private=not gm)
    if readings[1:]:
        events = [Event(e.kind, f"{n}. {e.text}", e.rows) for n, e in enumerate(events, 1)]
    which = " N" if readings[1:] else ""
    how = Event("aside", f"/take{which} makes it so, and /oracle follow-up{which} goes on from it.")
    return [*_journal(campaign, events, runner, is_private=not gm), how]


def take(campaign: Campaign, text: str) -> None:
    """Tell one of the complications last offered, and apply its effect."""
    offer = last_offer(runner := _runner(campaign))
    if text and not text.isdecimal():
        raise Illegal("Give its number: /take 2")
    one = chosen(offer, int(text[:9] or 0))
    if one.sets and not (campaign.decision and campaign.decision.kind == "turn"):
        raise Illegal("/take must wait until this question is answered. /gm narrates at any time.")
    for event in narrate(campaign, one.text):
        campaign.listener.show(event)
    offer.taken = offer.complications.index(one) + 1
    remember(runner, offer)
    _journal(campaign, [], runner, is_private=True)
    if one.sets:
        campaign.answer(Step("set", one.sets))


def odds(campaign: Campaign, text: str) -> list[Event]:
    return odds_of(campaign.house, campaign.history.state)


def table(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        raise Illegal("Name the table after the command. /tables lists your own.")
    runner = _runner(campaign, may_be_real=True)
    row = dict(runner.row(text))
    column = "text" if "text" in row else next((one for one in row if row[one]), next(iter(row)))
    result = row.pop(column)
    result = f"{column}: {result}" if row and result.isdecimal() else result
    rows = [[column, words] for column, words in row.items() if words]
    return _journal(
        campaign,
        [Event("oracle", f"{text}: {result}", rows)],
        runner,
        is_private=not campaign.seats.gm,
    )


def roll(campaign: Campaign, text: str) -> list[Event]:
    if not text:
        raise Illegal("Write the dice after the command: /roll 2d6+1")
    rolls, label = typed_rolls(text)
    chance = _chance(campaign, may_be_real=True)
    told = told_together([one.told(one.throw(chance)) for one in rolls], label)
    return _journal(campaign, [Event("oracle", told)])


def _chance(campaign: Campaign, *, may_be_real: bool = False) -> Random:
    """Undoing and asking again gives the same dice, as it does for the game's own."""
    history = campaign.history
    seed = f"{history.log.header.seed}/oracle/{history.counts['oracle']}"
    if not campaign.seats.gm:  # whose readings are not in the journal, and so are not counted
        seed += f"/{len(history.log.entries)}"
    if not (may_be_real and campaign.seats.physical_dice):
        return Random(seed)
    dice = RealDice(seed)
    dice.ask = partial(_ask_for_faces, campaign)
    return dice


def _ask_for_faces(
    campaign: Campaign, name: str, faces: Sequence[int], own: list[int]
) -> list[int]:
    if len(faces) > MOST_SIDES:
        return own
    pool = Pool(len(own), Die(name, {face: {} for face in faces}))
    try:
        return list(campaign.choose(Faces("dice", f"Roll {len(own)}{name}.", own, pool, seat=SEAT)))
    except EOFError:
        raise Illegal("Nothing was rolled.") from None


def _runner(campaign: Campaign, *, may_be_real: bool = False) -> OracleRunner:
    return OracleRunner(
        campaign.house, campaign.history.state, _chance(campaign, may_be_real=may_be_real)
    )


def _last_said(campaign: Campaign) -> str:
    latest = (event for event in campaign.shown_backwards() if event.kind in ("player", "heading"))
    event = next(latest, None)
    return event.text[:1000] if event and event.kind == "player" else ""


def _journal(
    campaign: Campaign,
    events: list[Event],
    runner: OracleRunner | None = None,
    *,
    is_private: bool = False,
) -> list[Event]:
    """Ideas that a GM may never use are `is_private`, and stay out of the story."""
    state, decks = campaign.history.state, runner.decks if runner else {}
    before = state.get(DRAWN, {}) | state.get(CONSULTED, {})
    if dealt := [(name, deck) for name, deck in decks.items() if deck != before.get(name)]:
        campaign.history.save_setting([(CONSULTED, name, deck) for name, deck in dealt])
    if not is_private:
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
