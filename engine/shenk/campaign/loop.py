"""The turn loop: it plays moves until a person must answer, and saves as it goes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from shenk.campaign.consulting import Audience, consult
from shenk.campaign.history import History
from shenk.campaign.log import Entry, Jump, Log
from shenk.campaign.plugins import Plugins
from shenk.campaign.run import Answerer, Outdated, Run
from shenk.campaign.seats import HUMAN, TABLES, Answer, GameMaster, Seats
from shenk.core.decisions import DICE, GM, Decision
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.events import Event
from shenk.core.game import Command, Game
from shenk.core.state import World, diff


class Leap(NamedTuple):
    """Where play goes on from, and whether the player's notes and edits come along."""

    jump: Jump
    target: int
    keeping: bool = False


def game_of(log: Log, plugins: Plugins) -> Game:
    """The game that can read this log."""
    game = plugins.game(log.header.game)
    if (saved := log.header.versions.get(game.name, 0)) > game.version:
        raise ShenkError(
            f"This campaign is from version {saved} of {game.title}, and version {game.version} "
            "is installed. Upgrade to open it."
        )
    return game


class Campaign:
    """A campaign being played. Call `resume` first; `decision` is then None only at the end."""

    def __init__(self, log: Log, plugins: Plugins, seats: Seats) -> None:
        self.game = game_of(log, plugins)
        self.history = History(log)
        self.seats = seats
        self.audience = Audience()
        self.plugins = plugins
        self._run = Run(self.game, plugins, self.history, seats.at_once)

    @property
    def decision(self) -> Decision[Any] | None:
        return self._run.decision

    @property
    def world(self) -> World:
        """The state, with whatever the open move has done so far."""
        return self._run.table

    @property
    def unanswered(self) -> list[Event]:
        """What has been shown since the last answer. It is saved with the next."""
        return self._run.shown

    def past(self) -> list[Event]:
        """Everything shown on this branch, in the words that now stand."""
        return self.history.shown(self.unanswered)

    def shown_backwards(self) -> Iterator[Event]:
        """Everything shown on this branch, latest first."""
        yield from reversed(self._run.shown)
        yield from self.history.shown_backwards()

    def resume(self) -> None:
        """Come back to the question that was open."""
        self._play()

    def answer(self, value: Any) -> None:
        """Give a person's answer to the open decision."""
        if self.decision is None:
            raise Illegal("The campaign has ended. /undo takes the last answer back.")
        self._play(Answer(self.decision.accept(value), HUMAN))

    def note(self, text: str) -> None:
        """Write in the journal, without answering anything."""
        event = Event("note", text)
        self.write(shown=[event])
        self.audience.show(event)

    def write(self, **fields: Any) -> None:
        """Save a line of the player's that answers nothing."""
        if fields.get("patch") and any(entry.key for entry in self.history.open_move()):
            raise Illegal("That changes the record, so it must wait for “What do you do?”.")
        with self.history.saving():
            self.history.add(replace(self.history.entry(), by=HUMAN, **fields))

    def command(self, command: Command, text: str) -> None:
        """Run a command on the state as the last move left it, and save what it changes."""
        world = World(self.history.state)
        with faults():
            events = command.run(world, text)
        if (patch := diff(world)) and command.lasting:
            self.history.settle(patch)
        elif patch:
            self.write(patch=patch, move=command.name)
        for event in events:
            self.audience.show(event)
        if patch:
            self.resume()

    def rewind(self, id: int, notice: str) -> None:
        """Play on afresh from an earlier line."""
        self._play(jump=Leap("restart", id, True), notice=notice)

    def asked(self, entry: Entry) -> Decision[Any] | None:
        """The decision that a line answered, if the rules would still ask it."""
        with self.history.visiting(entry.parent), suppress(Outdated), faults():
            (run := self._new_run(lambda decision, world: None)).play()
            if run.decision and run.decision.key == entry.key:
                return run.decision
        return None

    def consult(self, gm: GameMaster, decision: Decision[Any]) -> tuple[Answer, ShenkError | None]:
        """The GM's answer, or else the draft and what went wrong."""
        return consult(gm, decision, self.game, self.world, self.past(), self.audience)

    def undo(self) -> None:
        """Go back to before the last thing that a person said."""
        last = next((e for e in reversed(self.history.branch) if e.by == HUMAN), None)
        if last is None:
            raise Illegal("There is nothing to undo.")
        self._play(jump=Leap("undo", last.parent), notice="Undone.")

    def redo(self) -> None:
        """Take back an undo."""
        if not self.history.undone:
            raise Illegal("There is nothing to redo.")
        self._play(jump=Leap("redo", self.history.undone[-1]), notice="Redone.")

    def cancel(self) -> None:
        """Back out of what was started at "what do you do?", if no dice have fallen."""
        if self.decision and self.decision.kind != "turn":
            for entry in reversed(self.history.branch):
                if entry.seat == DICE or any(event.kind == "heading" for event in entry.shown):
                    break
                if entry.key == "turn":
                    return self._play(jump=Leap("undo", entry.parent, True), notice="Cancelled.")
        raise Illegal("There is nothing to cancel. /undo takes an answer back, and /quit leaves.")

    def _play(
        self, answer: Answer | None = None, jump: Leap | None = None, notice: str = ""
    ) -> None:
        self._advance(answer, jump, notice)
        told = away = False  # one notice, and one vain wait, for each thing that the player says
        while (gm := self.seats.gm) and self.decision and self.decision.seat == GM:
            answer, trouble = Answer(self.decision.suggestion, TABLES), None
            if not away:
                answer, trouble = self.consult(gm, self.decision)
                away = bool(trouble) and not isinstance(trouble, Illegal)
            news = trouble and (away or not told)
            self._advance(answer, notice=f"{trouble} The table GM carries on." if news else "")
            told |= bool(trouble)

    def _advance(self, answer: Answer | None, jump: Leap | None = None, notice: str = "") -> None:
        """Play on until somebody must be waited for. Save that, and only then show it."""
        events = [Event("notice", notice)] if notice else []
        given = [answer] if answer else []

        def seats(decision: Decision[Any], world: World) -> Answer | None:
            return given.pop() if given else self.seats.at_once(decision, world)

        with faults(), self.history.saving() as added:
            if jump:
                self.history.jump(jump.jump, jump.target, keeping=jump.keeping)
            if not answer and self._outdated():
                self.history.jump("restart", self.history.open_move()[0].parent, keeping=True)
                events.append(Event("notice", "The rules have changed, so this move starts again."))
            while close := (run := self._new_run(seats)).play():
                self.history.add(close)
            if added and added[-1].key is not None:
                added[-1].digest = run.digest()
        seen, self._run = self._run.shown, run
        # What led up to the answer just given has been shown already.
        new = [event for entry in added[bool(answer) :] for event in entry.shown]
        new += run.shown if added or run.shown != seen else []
        for event in events + self.history.reworded(new, run.shown):
            self.audience.show(event)

    def _new_run(self, seats: Answerer) -> Run:
        return Run(self.game, self.plugins, self.history, seats)

    def _outdated(self) -> bool:
        """Whether the open move would now go otherwise than it went when it was saved."""
        answers = [entry for entry in self.history.open_move() if entry.key is not None]
        if not answers:
            return False
        run = self._new_run(lambda decision, world: None)
        try:
            run.play()
        except Outdated:
            return True
        # A line or a veil that has been set since is meant to change what the move says.
        last = answers[-1]
        return last.id > self.history.settled and last.digest not in ("", run.digest())
