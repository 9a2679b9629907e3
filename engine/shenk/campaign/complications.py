"""Complications for a situation: several kinds side by side, and a follow-up to one of them."""

from collections.abc import Callable

import msgspec

from shenk.campaign.oracles import LONGEST_SITUATION, OracleRunner, fitted, fitting
from shenk.core.complications import KINDS, Complication, Effect, Offer
from shenk.core.errors import Illegal, faults
from shenk.core.oracles import Fitting, Oracle, Reading
from shenk.core.text import capital

OFFER = "last offer"
COMPLICATION, FOLLOW_UP = "complication", "follow-up"
SIDE_BY_SIDE = 3


def consulted(
    runner: OracleRunner,
    oracle: Oracle,
    words: str,
    number: int,
    fit: Callable[[Fitting], list[str]],
) -> list[Reading]:
    """Read any oracle, reword the readings with `fit`, and remember any complications offered.

    `number` is how many to read, or which complication to follow up. 0 means the default.
    """
    if len(words) > LONGEST_SITUATION:
        raise Illegal(f"A situation is limited to {LONGEST_SITUATION:,} characters.")
    if oracle.read or oracle.name not in (COMPLICATION, FOLLOW_UP):
        readings = runner.read(oracle, words, number or 1)
        return fitted(readings, fit(fitting(oracle, readings, words)))
    if oracle.name == FOLLOW_UP:
        offer, words = _follow_up(runner, number, words)
    else:
        offer = _draw_offer(runner, words, number or 1)
    readings = [Reading(one.text, one.effect, kind=one.kind) for one in offer.complications]
    lines = fit(fitting(oracle, readings, words))
    for one, line in zip(offer.complications, lines, strict=True):
        if one.text != line:  # the row's follow-up does not fit the reworded text
            one.text, one.then = line, ""
    remember(runner, offer)
    return fitted(readings, lines)


def last_offer(runner: OracleRunner) -> Offer:
    try:
        return msgspec.convert(runner.decks[OFFER], Offer)
    except (KeyError, msgspec.ValidationError):
        raise Illegal("There has been no complication yet. Ask the oracle for one.") from None


def remember(runner: OracleRunner, offer: Offer) -> None:
    runner.decks[OFFER] = msgspec.to_builtins(offer)


def chosen(offer: Offer, number: int) -> Complication:
    """The complication with this number. 0 means the one that was taken, or the only one."""
    count = len(offer.complications)
    number = number or offer.taken or int(count == 1)
    if not 0 < number <= count:
        raise Illegal(f"Say which of the last complications, by its number from 1 to {count}.")
    return offer.complications[number - 1]


def _draw_offer(runner: OracleRunner, situation: str, count: int) -> Offer:
    """Draw distinct complications. No kind repeats until every kind has come up."""
    found: list[Complication] = []
    for _ in range(2 * count + 20):
        kinds = [one.kind for one in found[len(found) - len(found) % len(KINDS) :]]
        row = runner.row(f"oracle/{COMPLICATION}", situation, offered=" ".join(kinds))
        kind, text = row.get("kind", ""), capital(row["text"])
        effect = Effect(row["effect"]) if row.get("effect") else _effect(runner, kind)
        if all(text != one.text for one in found):
            found.append(Complication(text, kind, *effect, capital(row.get("then", ""))))
        if len(found) == count:
            break
    return Offer(id=OFFER, situation=situation, complications=found)


def _follow_up(runner: OracleRunner, number: int, since: str) -> tuple[Offer, str]:
    """What one of the last complications leads to, and the story so far for a model.

    If `since` says what has happened meanwhile, a new complication is drawn for the same people.
    """
    last = last_offer(runner)
    before = chosen(last, number)
    situation = f"{since.rstrip('.')}. {last.situation}"[:2000] if since else last.situation
    story = f"{last.situation}\nThen this happened: {before.text}\nWhat follows from it? {since}"
    if since or not before.then:
        return _draw_offer(runner, situation, 1), story
    worse = Complication(before.then, before.kind, *_effect(runner, before.kind))
    return Offer(id=OFFER, situation=situation, complications=[worse]), story


def _effect(runner: OracleRunner, kind: str) -> Effect:
    with faults():
        return runner.game.effect(runner.world, kind) if kind in KINDS else Effect()
