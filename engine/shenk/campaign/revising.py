"""The player's last word on the GM's prose."""

from dataclasses import replace
from typing import NamedTuple

from shenk.campaign.log import Entry
from shenk.campaign.loop import Campaign
from shenk.campaign.seats import HUMAN, TABLES, GameMaster
from shenk.core.corrections import forget
from shenk.core.decisions import GM
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import PROSE, Event
from shenk.core.notes import noted
from shenk.core.prose import Passage
from shenk.core.safety import FADE, Safety
from shenk.core.state import World, diff
from shenk.core.text import quote, sentences

LONGEST_REQUEST = 1000


class Told(NamedTuple):
    """A passage as it now stands, and the line that gave it, if the GM was asked for it."""

    number: int
    event: Event
    entry: Entry | None


def last_passage(campaign: Campaign) -> Told:
    passages = [event for event in campaign.past() if event.kind in PROSE]
    number = max((at for at, event in enumerate(passages) if event.text), default=-1)
    if number < 0:
        raise Illegal("The GM has told nothing yet.")
    first = [event for event in campaign.shown_backwards() if event.kind in PROSE][~number]
    answers = (entry for entry in reversed(campaign.history.branch) if entry.seat == GM)
    return Told(number, passages[number], next((e for e in answers if e.value == first.text), None))


def retell(campaign: Campaign, direction: str) -> None:
    """New words for the same events. Whatever else the GM proposes is ignored."""
    gm, told = _talker(campaign, direction), last_passage(campaign)
    asked = _asked(campaign, told)
    brief = f"Tell this again in other words. {direction}".strip()
    draft = told.event.text if asked.improvise else asked.suggestion
    passage = replace(asked, key="retell", suggestion=draft, brief=brief, improvise=False)
    answer, trouble = campaign.consult(gm, passage)
    if answer.by == TABLES:
        raise ShenkError(f"{trouble} The passage stands.")
    _reword(campaign, told, passage.accept(answer.value))
    if trouble:
        campaign.audience.show(Event("notice", str(trouble)))


def edit(campaign: Campaign, text: str) -> None:
    told = last_passage(campaign)
    old, arrow, new = (part.strip() for part in text.partition("=>"))
    if not old:
        raise Illegal("Give the whole passage anew, or change a part: /edit old words => new words")
    if arrow and old not in told.event.text:
        raise Illegal(f"{quote(old)} is not in the last passage.")
    _reword(campaign, told, told.event.text.replace(old, new).strip() if arrow else text)


def veto(campaign: Campaign, text: str) -> None:
    """The draft takes the passage's place, and what the GM noted from it is forgotten."""
    told = last_passage(campaign)
    draft, world = _asked(campaign, told).suggestion, World(campaign.history.state)
    proposed = {note.name or note.text for note in told.entry.notes} if told.entry else ()
    for record, words in noted(world):
        if words in proposed:
            forget(world, record, words)
    vetoed = {"vetoes": told.entry.id if told.entry else 0, "patch": diff(world) or None}
    if draft == told.event.text:
        _reword(campaign, told, "", "Vetoed. It is out of the story.", **vetoed)
    else:
        _reword(campaign, told, draft, "Vetoed. The draft stands instead.", **vetoed)


def x_card(campaign: Campaign, text: str) -> None:
    """Strike what the GM has just said, and go back to have it told another way."""
    said, before = _last_said(campaign)
    history, world = campaign.history, World(campaign.history.state)
    safety = world.one(Safety)
    struck = (sentence.strip() for passage in said for sentence in sentences(passage))
    safety.struck = list(dict.fromkeys([*safety.struck, *(s for s in struck if s != FADE)]))
    if patch := diff(world):
        history.settle(patch)
    since = (event for entry in history.branch if entry.id > before for event in entry.shown)
    notes = [event.text for event in since if event.kind == "note"]
    campaign.rewind(before, "Struck, and it will not come back. /lines keeps a whole subject out.")
    for note in notes:
        campaign.note(note)


def ask(campaign: Campaign, question: str) -> None:
    """Out of character. It is no part of the story, and is not saved."""
    if not question:
        raise Illegal("Write the question after the command: /ask Who was the clerk again?")
    passage = Passage("ask", "", "I cannot say.", seat=GM, brief=question, improvise=True)
    answer, trouble = campaign.consult(_talker(campaign, question), passage)
    if answer.by != TABLES:
        campaign.audience.show(Event("gm", passage.accept(answer.value)))
    if trouble:
        raise trouble


def _talker(campaign: Campaign, request: str) -> GameMaster:
    gm = campaign.seats.gm
    if not gm or gm.name == TABLES:
        raise Illegal("That needs a model in the GM's seat. /model chooses one.")
    if len(request) > LONGEST_REQUEST:
        raise Illegal(f"That is {len(request):,} characters, and the limit is {LONGEST_REQUEST:,}.")
    return gm


def _asked(campaign: Campaign, told: Told) -> Passage:
    asked = told.entry and campaign.asked(told.entry)
    return asked if isinstance(asked, Passage) else Passage("passage", "", told.event.text, seat=GM)


def _reword(campaign: Campaign, told: Told, text: str, notice: str = "", **more: object) -> None:
    campaign.write(rewords=(told.number, text), **more)
    for event in (Event("notice", notice), Event(told.event.kind, text)):
        if event.text:
            campaign.audience.show(event)
    campaign.resume()


def _last_said(campaign: Campaign) -> tuple[list[str], int]:
    """The GM's latest run of prose, with its drafts, and the line that came before it."""
    history, said = campaign.history, list[str]()
    before = history.head
    for entry in [Entry(0, before, campaign.unanswered), *reversed(history.branch)]:
        if said and entry.key and entry.by == HUMAN and entry.seat != GM:
            break
        told = [event.text for event in entry.shown if event.kind in PROSE]
        if entry.seat == GM and entry.value in said:
            asked = campaign.asked(entry)
            told.append(asked.suggestion if asked else entry.value)
        if told:
            said, before = said + told, entry.parent
    return [*said, last_passage(campaign).event.text], before
