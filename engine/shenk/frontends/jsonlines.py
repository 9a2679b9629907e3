"""Play by JSON lines, for programs. docs/scripting.md is the protocol."""

import json
from functools import partial
from typing import Any

import msgspec

from shenk.campaign.loop import Campaign
from shenk.campaign.typed_answers import answer_typed
from shenk.core.decisions import Decision
from shenk.core.errors import Illegal, ShenkError
from shenk.core.events import Event
from shenk.core.table import Flow
from shenk.frontends.commands import Quit, is_command, run_command, told
from shenk.frontends.piped_input import piped_line
from shenk.gm.consulting import EventListener
from shenk.journal.recap import recap
from shenk.plugins.options import Amendment


class Input(msgspec.Struct):
    id: str | int | None = None
    text: str | msgspec.UnsetType = msgspec.UNSET
    answer: Any = msgspec.UNSET


class JsonLines(EventListener):
    def play(self, campaign: Campaign, wanted: Amendment) -> None:
        campaign.listener, campaign.choose = self, partial(self._choose, campaign)
        self._recap(
            campaign.plugins.run_skipping_broken(lambda: recap(campaign.house, campaign.history))
        )
        campaign.open(wanted)
        self._pose(campaign)
        while True:
            try:
                _take(campaign, piped_line())
            except EOFError:
                return
            except Quit:
                _write({"type": "end", "ending": campaign.world.one(Flow).ending})
                return
            except ShenkError as error:
                _write({"type": "error", "message": told(error)})
            self._pose(campaign)

    def show(self, event: Event) -> None:
        if text := str(event):  # a vetoed passage has none
            _write({"type": "event", **msgspec.to_builtins(event), "text": text})

    def look(self, events: list[Event], notice: str) -> None:
        """A campaign that can only be read."""
        self._recap(events)
        self.show(Event("notice", notice))
        _write({"type": "end", "ending": None})

    def _recap(self, events: list[Event]) -> None:
        if events:
            self.show(Event("recap", "\n".join(map(str, events))))

    def _pose(self, campaign: Campaign) -> None:
        if not (decision := campaign.decision):
            _write({"type": "end", "ending": campaign.world.one(Flow).ending})
            return
        _ask(decision, str(campaign.history.head))

    def _choose(self, campaign: Campaign, decision: Decision[Any]) -> Any:
        """A command's own question, such as for real dice. A wrong answer ends the command."""
        _ask(decision, id := f"{campaign.history.head}/{decision.key}")
        given = _read(piped_line(), id)
        return (
            decision.accept(given.answer)
            if given.text is msgspec.UNSET
            else decision.read(given.text)
        )


def _ask(decision: Decision[Any], id: str) -> None:
    hints = {"hint": decision.hint(), "preview": decision.foresee(decision.suggestion)}
    _write({"type": "decision", "id": id, **decision.describe(), **hints})


def _read(line: str, id: str | None) -> Input:
    try:
        given = msgspec.convert(json.loads(line.removeprefix("\ufeff")), Input)
    except (ValueError, RecursionError) as error:
        raise Illegal(
            f'Send one JSON object a line, like {{"id": "7", "text": ""}}: {error}.'
        ) from None
    if (given.text is msgspec.UNSET) == (given.answer is msgspec.UNSET):
        raise Illegal('Send either "text" or "answer".')
    if id and str(given.id) != id:
        raise Illegal(f'That input is stale or has no id. The open decision has "id": "{id}".')
    return given


def _take(campaign: Campaign, line: str) -> None:
    given = _read(line, str(campaign.history.head) if campaign.decision else None)
    if given.text is msgspec.UNSET:
        campaign.answer(given.answer)
    elif is_command(given.text):
        run_command(campaign, given.text)
    else:
        answer_typed(campaign, given.text)


def _write(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)
