"""A campaign that is open for one call, so that between calls the terminal can have it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from shenk.campaign.loop import Campaign
from shenk.campaign.typed_answers import answer_late, says_more, skipped_answer
from shenk.core.decisions import GM, Decision
from shenk.core.errors import Illegal
from shenk.core.events import PROSE, Event
from shenk.frontends.commands import is_command
from shenk.frontends.terminal import guidance
from shenk.gm.consulting import MOST_NOTES, EventListener
from shenk.gm.seats import Seats
from shenk.plugins.registry import Plugins
from shenk.saves.format import TABLES
from shenk.saves.log import FileLog, Log
from shenk_llm import author, schemas
from shenk_llm.memory import Memory
from shenk_mcp import commands, sharing
from shenk_mcp.agent import BUDGET, Agent
from shenk_mcp.journal import save_narration, unnarrated_passages

Reply = dict[str, Any]
ENDED = 'The campaign has ended. Tell the end, then call play with id "{}", text "" and `told`.'


@contextmanager
def sitting(name: str, plugins: Plugins, new: Log | None = None) -> Iterator["Sitting"]:
    if not (shared := sharing.shared().get(name)):
        raise sharing.refusal(name)
    with closing(FileLog(Path(shared.path), new)) as log:
        if log.header.seed != shared.seed:
            raise sharing.refusal(name)
        plugins.game(log.header.game)
        yield (opened := Sitting(name, log, plugins))
        opened.campaign.history.mark()


class Sitting(EventListener):
    def __init__(self, name: str, log: Log, plugins: Plugins) -> None:
        self.name, self.agent, self.events = name, Agent(Memory(BUDGET)), list[Event]()
        seats = Seats(self.agent, skips_routine=True, is_agent=True)
        self.campaign = plugins.run_skipping_broken(lambda: Campaign(log, plugins, seats))
        self.campaign.listener = self
        self.campaign.open()

    def show(self, event: Event) -> None:
        self.events.append(event)

    def waiting(self, name: str, doing: str) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()

    @property
    def id(self) -> str:
        """The campaign's name and latest saved entry, not counting the app's own narration."""
        lines = self.campaign.history.log.entries
        latest = next(one for one in reversed(lines) if not (one.rewords and one.by == Agent.name))
        return f"{self.name}#{latest.id}"

    def expect(self, id: str) -> None:
        """Refuse a stale id, and drop the replayed events, which the app has already been sent."""
        if id != self.id:
            raise Illegal(f'That id is stale, so nothing was done. Call resume with "{self.name}".')
        self.events.clear()

    def play(self, text: str, told: str) -> None:
        campaign, decision = self.campaign, self.campaign.decision
        if not (decision or text.strip()):
            save_narration(campaign, told)
        elif skipped := skipped_answer(campaign, text):
            save_narration(campaign, told)
            answer_late(campaign, skipped, text)
        elif is_command(text):
            save_narration(campaign, told)
            commands.run(campaign, text, read_only=False)
        elif says_more(decision, text):
            raise Illegal("Give the yes or the no alone, and play the rest at the next turn.")
        else:
            value = self._open_decision(for_gm=False).read(text)
            save_narration(campaign, told)
            campaign.answer(value)

    def answer(self, value: Any, record: Any) -> None:
        decision, safety = self._open_decision(for_gm=True), self.campaign.safety
        if value is None:
            self.campaign.answer(decision.suggestion, TABLES)
        else:
            value = author.answer(schemas.without_barred(decision, safety), value, safety)
            self.campaign.answer(value, Agent.name, list(author.notes(record))[:MOST_NOTES])

    def events_json(self) -> list[Reply]:
        return [self._event_json(one) for one in self.events if str(one)]

    def reply(self) -> Reply:
        decision, safety, events = self.campaign.decision, self.campaign.safety, self.events_json()
        if safety.lines or safety.veils:
            rows = [["Never mention", *safety.lines], ["Only out of sight", *safety.veils]]
            events.append(self._event_json(Event("guidance", "", [row for row in rows if row[1:]])))
        if not decision:
            if unnarrated_passages(self.campaign):
                events.append(self._event_json(Event("guidance", ENDED.format(self.id))))
            return {"events": events, "waiting": None}
        waiting: Reply = {"id": self.id, "for": "gm", "key": decision.key}
        if decision.seat == GM:
            waiting |= self.agent.question(self.campaign, decision)
        else:
            lines = [str(Event("", decision.prompt, decision.menu())), *guidance(decision, "")]
            lines += [] if decision.kind == "turn" else [decision.allowed()]
            prompt = "\n".join(map(safety.mask, lines))
            waiting |= {"for": "player", "prompt": prompt, "schema": {"type": "string"}}
        status = safety.mask(self.campaign.game.status(self.campaign.world))
        return {"events": events, "waiting": waiting | {"status": status}}

    def _open_decision(self, *, for_gm: bool) -> Decision[Any]:
        if not (decision := self.campaign.decision):
            raise Illegal("The campaign has ended.")
        if for_gm and decision.seat != GM:
            raise Illegal("That question is the player's. Ask them, and give their words to play.")
        if not for_gm and decision.seat == GM:
            raise Illegal("That question is yours, as GM. Give your value to answer.")
        return decision

    def _event_json(self, event: Event) -> Reply:
        """An event as in `--json`, plus the brief if it is a passage for the app to narrate."""
        sent: Reply = {"kind": event.kind, "text": str(event)}
        asked = (one for one in self.agent.passages if one["draft"] == event.text)
        if event.kind in PROSE and (passage := next(asked, None)):
            self.agent.passages.remove(passage)
            sent |= {"text": passage["text"], "brief": passage["brief"]}
        return sent
