"""The player's controls over the GM's prose: retell, edit, veto, X-card and ask."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from shenk.campaign.loop import Campaign, JumpRequest
from shenk.core.choices import Choice, Picks
from shenk.core.corrections import forget
from shenk.core.decisions import DICE, GM
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import PROSE, Event
from shenk.core.game import SHENK
from shenk.core.notes import Note, noted
from shenk.core.prose import Form, Passage
from shenk.core.safety import FADE, Safety
from shenk.core.state import World, diff
from shenk.core.story import Named, mentioned
from shenk.core.text import keywords, quote, sentences
from shenk.gm.seats import GameMaster
from shenk.saves.format import HUMAN, TABLES, Entry

LONGEST_REQUEST = 1000
STRUCK = "Struck, and it will not come back. /lines keeps a whole subject out."


class SavedPassage(NamedTuple):
    """A passage with edits applied, and the GM's log entry for it, if there is one."""

    number: int
    event: Event
    entry: Entry | None


def last_passage(campaign: Campaign) -> SavedPassage:
    history, pending = campaign.history, campaign.unanswered
    number, later = history.passages + sum(event.kind in PROSE for event in pending), list[Event]()
    for first in (event for event in campaign.shown_backwards() if event.kind in PROSE):
        later.insert(0, first)
        if (event := history.reworded(later, pending)[0]).text:
            given = (e for e in history.backwards() if e.seat == GM and e.value == first.text)
            return SavedPassage(number - len(later), event, next(given, None))
    raise Illegal("The GM has told nothing yet.")


def retell(campaign: Campaign, direction: str) -> None:
    """Have the GM reword the last passage. Any notes that it proposes are ignored."""
    gm, told = _require_model_gm(campaign, direction), last_passage(campaign)
    asked = _passage_question(campaign, told)
    brief = f"Tell this again in other words. {direction}".strip()
    draft = told.event.text if asked.improvise else asked.suggestion
    passage = replace(asked, key="retell", suggestion=draft, brief=brief, improvise=False)
    answer, error = campaign.consult(gm, passage)
    if error:
        raise ShenkError(f"{error} The passage stands as it was.")
    _reword(campaign, told, passage.accept(answer.value))


def edit(campaign: Campaign, text: str) -> None:
    told = last_passage(campaign)
    old, arrow, new = (part.strip() for part in text.partition("=>"))
    if not old:
        raise Illegal("Give the whole passage anew, or change a part: /edit old words => new words")
    if arrow and old not in told.event.text:
        raise Illegal(f"{quote(old)} is not in the last passage.")
    text = told.event.text.replace(old, new).strip() if arrow else text
    notes = told.entry.notes if told.entry else []
    gone = [Named(name=note.name) for note in notes if note.name and note.name not in text]
    _reword(campaign, told, text, [n for n in notes if mentioned(f"{n.name} {n.text}", gone)])


def veto(campaign: Campaign, text: str) -> None:
    """Replace the last passage with its draft, or remove it if the draft was a placeholder."""
    told = last_passage(campaign)
    asked = _passage_question(campaign, told)
    draft = "" if asked.improvise or asked.suggestion == told.event.text else asked.suggestion
    notice = "Vetoed. The draft stands instead." if draft else "Vetoed. It is out of the story."
    _reword(campaign, told, draft, told.entry.notes if told.entry else [], notice)


def x_card(campaign: Campaign, text: str) -> None:
    """Strike what the GM has just said. If nothing has happened since, go another way."""
    history, (said, before) = campaign.history, _recent_gm_text(campaign)
    told = None if said else last_passage(campaign)
    world = World(history.state)
    safety = world.one(Safety)
    struck = map(str.strip, sentences(told.event.text if told else "\n".join(said)))
    safety.struck = list(dict.fromkeys([*safety.struck, *(s for s in struck if s != FADE)]))
    if patch := diff(world):
        history.save_setting(patch)
    if told:
        _reword(campaign, told, "", notice=STRUCK)
    else:
        campaign.jump(JumpRequest("restart", before, keeping=True), STRUCK)


def leave_what_is_barred(campaign: Campaign, before: Safety) -> None:
    """Redo the GM's last words or leave the scene, if a new line or veil bars them."""
    safety = campaign.safety
    if (safety.lines, safety.veils) == (before.lines, before.veils):
        return

    def is_barred(texts: Iterable[str]) -> bool:
        parts = (one for text in texts for one in sentences(text))
        return any(safety.bars(one) and not before.bars(one) for one in parts)

    said, line = _recent_gm_text(campaign)
    if is_barred(said):
        campaign.jump(JumpRequest("restart", line, keeping=True), "The GM goes another way.")
    scene = campaign.history.last_scenes(1, campaign.unanswered)
    if is_barred(event.text for event in scene if event.kind in ("heading", "scene")):
        if campaign.decision and campaign.decision.kind == "turn":
            with suppress(Illegal):  # the scene may be one that cannot be left
                campaign.answer(SHENK)
                return
        campaign.listener.show(Event("notice", "This scene touches on that. /shenk leaves it."))


def ask(campaign: Campaign, question: str) -> None:
    """Ask the GM a question out of character. The answer is shown but not saved."""
    if not question:
        raise Illegal("Write the question after the command: /ask Who was the clerk again?")
    passage = Passage("ask", "", "I cannot say.", seat=GM, brief=question, improvise=True)
    answer, error = campaign.consult(_require_model_gm(campaign, question), passage)
    if answer.by != TABLES:
        campaign.listener.show(Event("gm", passage.accept(answer.value)))
    if error:
        raise error


def _require_model_gm(campaign: Campaign, request: str) -> GameMaster:
    gm = campaign.seats.gm
    if not gm or gm.name == TABLES:
        raise Illegal("That needs a model in the GM's seat. /model chooses one.")
    if len(request) > LONGEST_REQUEST:
        raise Illegal(f"That is {len(request):,} characters, and the limit is {LONGEST_REQUEST:,}.")
    return gm


def _passage_question(campaign: Campaign, told: SavedPassage) -> Passage:
    asked = told.entry and campaign.asked(told.entry)
    return asked if isinstance(asked, Passage) else Passage("passage", "", told.event.text, seat=GM)


def _reword(
    campaign: Campaign,
    told: SavedPassage,
    text: str,
    withdrawn: Sequence[Note] = (),
    notice: str = "",
) -> None:
    world = World(campaign.history.state)
    for record, words in noted(world):
        if any(words == (note.name or note.text) for note in withdrawn):
            forget(world, record, words)
    vetoes = told.entry.id if told.entry and withdrawn else 0
    campaign.write(rewords=(told.number, text), vetoes=vetoes, patch=diff(world) or None)
    for event in (Event("notice", notice), Event(told.event.kind, text)):
        if event.text:
            campaign.listener.show(event)
    campaign.resume()


def _new_phrases(campaign: Campaign, entry: Entry) -> list[str]:
    """The new phrases in a GM's answer and its notes, which the X-card may strike.

    This leaves out the game's own options, names, and text that the campaign already held.
    """
    asked = campaign.asked(entry)
    fields = asked.fields if isinstance(asked, Form) else ()
    ignored = {"name", "short", *(one.key for one in fields if isinstance(one, Choice | Picks))}
    with campaign.history.visiting(entry.parent):
        held = set(_strings_in(campaign.history.state, ()))
    given = _strings_in([entry.value, [note.text for note in entry.notes]], ignored)
    return [text for text in given if " " in text and text not in held]


def _strings_in(value: object, ignored: Container[str]) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = [part for key, part in value.items() if key not in ignored]
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _strings_in(part, ignored)


def _recent_gm_text(campaign: Campaign) -> tuple[list[str], int]:
    """The GM's words since a die fell or a player last acted, and the line that came before them.

    Going back no further than that takes nothing from the player, and gives no second roll.
    """
    history, said, before = campaign.history, list[str](), 0
    seen = ""  # of what was never shown, only a model's longer phrases are struck
    opened = earlier = False  # whether a scene has opened, and whether in a later move than this
    for entry in chain([Entry(0, history.head, campaign.unanswered)], history.backwards()):
        if entry.seat == DICE or (entry.by == HUMAN and (entry.key or entry.patch)):
            break
        told = [event.text for event in entry.shown if event.kind in PROSE]
        told += [entry.rewords[1]] if entry.rewords else []
        if entry.seat == GM and entry.value in said:
            asked = campaign.asked(entry)
            told.append(asked.suggestion if asked else entry.value)
        elif entry.seat == GM and isinstance(entry.value, dict) and not earlier:
            words = _new_phrases(campaign, entry)
            unseen = [] if entry.by == TABLES else [w for w in words if len(keywords(w)) > 2]
            told += [one for one in words if one in seen or one in unseen]
        if told:
            said, before = said + told, entry.parent
        seen += "\n".join([*told, *map(str, entry.shown), ""])
        earlier |= opened and entry.patch is not None
        opened |= any(event.kind == "heading" for event in entry.shown)
    only_edited = not said or all(not entry.key for entry in history.since(before))
    return ([], 0) if only_edited else (said, before)
