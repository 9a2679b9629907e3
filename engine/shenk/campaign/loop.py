"""The turn loop: it plays moves until a person must answer, and saves as it goes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from shenk.campaign.invalid_values import tracing_invalid
from shenk.campaign.replay import Answerer, MoveRun, Outdated
from shenk.campaign.restarting import Restart, dropped_notice
from shenk.core.decisions import DICE, GM, Decision
from shenk.core.errors import Illegal, ShenkError, faults
from shenk.core.events import PROSE, Event
from shenk.core.game import Command, Game
from shenk.core.moves import Step
from shenk.core.naming import newly_named
from shenk.core.notes import Note
from shenk.core.paths import command_line
from shenk.core.prose import Passage
from shenk.core.rerolls import Luck, Rerolls
from shenk.core.safety import Safety
from shenk.core.state import Patch, World, diff
from shenk.core.steps import TakeBack
from shenk.core.table import Table
from shenk.core.text import quote
from shenk.gm.consulting import CARRIES_ON, EventListener, NoticeListener, consult
from shenk.gm.seats import Answer, GameMaster, Seating, Seats
from shenk.plugins import validation
from shenk.plugins.house_rules import HouseRules, absences, house_of
from shenk.plugins.migrating import migrated
from shenk.plugins.options import Amendment, amended, revisions
from shenk.plugins.registry import Plugins
from shenk.saves.format import HUMAN, TABLES, Entry, Jump
from shenk.saves.history import History
from shenk.saves.locations import conflicted_copies
from shenk.saves.log import Log

MOST_AUTOMATIC_MOVES = 1000
FINAL = "That would take back a roll, and in this campaign they stand: final_dice is on."
CHAT_FINAL = "In a chat, a roll and the opening of a scene stand. The terminal can take them back."
REPLAYED = "The rules have changed, so this move is played again with the same answers."
LAST_LINE_CUT = "The file's last line was cut short, so play goes on from the line before it."
IMPURE = (
    "The move went another way when it was run again, so a rule is not pure. Nothing was saved. "
    "`shenk plugin check` finds such a rule, and /rules turns it off."
)


class JumpRequest(NamedTuple):
    """A line to continue play from. `keeping` carries the player's notes and edits along."""

    jump: Jump
    target: int
    keeping: bool = False
    lasting: Patch | None = None


class Campaign:
    """A campaign being played. Call `resume` first; `decision` is then None only at the end."""

    def __init__(self, log: Log, plugins: Plugins, seats: Seats) -> None:
        self.history = History(log)
        self.seats = seats
        self.listener = EventListener()
        # Asks the person at the keyboard a yes/no question, given a prompt and a default.
        self.confirm: Callable[[str, bool], bool] = lambda prompt, suggestion: False
        # Asks that person a question outside any move, such as what their real dice show.
        self.choose: Callable[[Decision[Any]], Any] = lambda decision: decision.suggestion
        self.plugins = plugins
        self._house = house_of(self.history, plugins)
        self._run = self._new_run(seats.at_once)

    @property
    def house(self) -> HouseRules:
        """The house rules in force at the head of the branch."""
        if not self._house.holds(self.plugins, self.history.state):
            self._house = house_of(self.history, self.plugins)
        return self._house

    @property
    def game(self) -> Game:
        return self.house.game

    @property
    def decision(self) -> Decision[Any] | None:
        return self._run.decision

    @property
    def world(self) -> Table:
        """The state, with whatever the open move has done so far."""
        return self._run.table

    @property
    def safety(self) -> Safety:
        return Safety.of(World(self.history.state))

    @property
    def unanswered(self) -> list[Event]:
        """What has been shown since the last answer. It is saved with the next."""
        return self._run.shown

    @property
    def dice_are_final(self) -> bool:
        return World(self.history.state).one(Luck).final_dice

    def as_it_stands(self) -> AbstractContextManager[None]:
        """Temporarily apply the open move's changes so far to the history's state."""
        return self.history.with_patch(diff(self.world))

    def past(self) -> list[Event]:
        """Everything shown on this branch, with the player's edits applied."""
        return self.history.shown(self.unanswered)

    def shown_backwards(self) -> Iterator[Event]:
        """Everything shown on this branch, latest first."""
        return self.history.shown_backwards(self.unanswered)

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """Temporarily show only notices, for a caller that will redraw the story itself."""
        listener, self.listener = self.listener, NoticeListener(self.listener)
        try:
            yield
        finally:
            self.listener = listener

    def open(self, wanted: Amendment | None = None) -> None:
        """Start a session, with notices of a damaged file and of missing or changed rules."""
        self.plugins.run_skipping_broken(self.resume)
        log = self.history.log
        notices = [LAST_LINE_CUT] if log.torn else []
        for copy in conflicted_copies(log.path) if log.path else ():
            notices.append(
                f"{copy.name} may hold play from another machine. To have both, as branches of a "
                f"new file: shenk recover {command_line(log.path)}"
            )
        for notice in (*notices, *absences(self.house, self.plugins)):
            self.listener.show(Event("notice", notice))
        self.amend(wanted or Amendment())

    def amend(self, wanted: Amendment) -> None:
        """Turn rules on or off and set options, at any prompt."""
        state = self.history.state
        patch, changes = wanted.patch(self.game, self.house.rules, state)
        if patch:
            self._play(amends=Entry(0, 0, [amended(changes)], by=HUMAN, amends=patch))
        revised, news = revisions(self.house.rules, state)
        if revised:
            self._play(amends=Entry(0, 0, [Event("notice", one) for one in news], amends=revised))
        if self._run.house is not self.house:  # a rule that was missing is back
            self.resume()

    def resume(self) -> None:
        """Replay the open move up to its unanswered question."""
        self._play()

    def answer(self, value: Any, by: str = HUMAN, notes: Sequence[Note] = ()) -> None:
        """Give the answer that the open decision is waiting for."""
        if self.decision is None:
            raise Illegal("The campaign has ended. /undo takes the last answer back.")
        value = self.decision.accept(value)
        if by == HUMAN and self.seats.gm and self.seats.gm.name == TABLES:  # an author adds its own
            notes = newly_named(self.decision, value, self.game, self.world)
        self._play(Answer(value, by, notes))

    def note(self, text: str) -> None:
        """Write in the journal, without answering anything."""
        event = Event("note", text)
        self.write(shown=[event])
        self.listener.show(event)

    def write(self, **fields: Any) -> None:
        """Save a log entry by the player that is not an answer, such as a note or an edit."""
        if fields.get("patch") and any(entry.key for entry in self.history.open_move()):
            raise Illegal("That changes the record, so it must wait for “What do you do?”.")
        with self.history.saving():
            self.history.add(msgspec.structs.replace(self.history.entry(), by=HUMAN, **fields))

    def command(self, command: Command, text: str) -> None:
        """Run a command on the state as the last move left it, and save what it changes."""
        world = self.house.world(self.history.state)
        with faults():
            events = validation.events(command.run, command.run(world, text))
        if (patch := diff(world)) and command.lasting:
            self.history.save_setting(patch)
        elif patch:
            self.write(patch=patch, move=command.name)
        for event in events:  # a setting, such as the list of lines, is shown as it is
            self.listener.show(event if command.lasting else self.safety.screened(event))
        if patch:
            self.resume()

    def jump(self, request: JumpRequest, notice: str = "", amends: Entry | None = None) -> None:
        """Continue play from another line of the log, unless that takes back something final."""
        if reason := self._jump_refusal(request):
            raise Illegal(reason)
        self._play(jump=request, notice=notice, amends=amends)

    def asked(self, entry: Entry) -> Decision[Any] | None:
        """The decision that a line answered, if the rules would still ask it."""
        with self.history.visiting(entry.parent), suppress(Outdated, TakeBack), faults():
            (run := self._new_run(lambda decision, world: None)).play()
            if run.decision and run.decision.key == entry.key:
                return run.decision
        return None

    def consult(self, gm: GameMaster, decision: Decision[Any]) -> tuple[Answer, ShenkError | None]:
        """Ask the GM. Returns its answer, or else the draft and the error."""
        if refusal := self._enforce_token_cap():
            return Answer(decision.suggestion, TABLES), refusal
        return consult(gm, decision, self.game, self.world, self.past(), self.listener)

    def _enforce_token_cap(self) -> ShenkError | None:
        """At the token cap, offer to raise it. If declined, switch GM and return the error."""
        seating = self.seats.seating
        used, cap = seating.used["in"] + seating.used["out"], seating.cap
        if not cap or used + seating.budget <= cap:
            return None
        more = min(cap, Seating.cap)
        if self.confirm(f"This sitting has used {used:,} tokens. Go on, for {more:,} more?", False):
            self.seats = replace(self.seats, seating=replace(seating, cap=cap + more))
            return None
        self.seats = replace(self.seats, gm=self.plugins.gm(Seating()))
        return ShenkError(f"The cap of {cap:,} tokens is reached. /model cap N raises it.")

    def undo(self) -> None:
        """Go back to before the last thing that a person said."""
        last = next((e for e in self.history.backwards() if e.by == HUMAN), None)
        if last is None:
            raise Illegal("There is nothing to undo.")
        rerolled = last.amends and any(event.kind == "reroll" for event in last.shown)
        target = World(self.history.state).one(Rerolls).left if rerolled else last.parent
        self.jump(JumpRequest("undo", target), "Undone.")

    def redo(self, lasting: Patch | None = None) -> None:
        if not self.history.undone:
            raise Illegal("There is nothing to redo.")
        self.jump(JumpRequest("redo", self.history.undone[-1], lasting=lasting), "Redone.")

    def cancel(self) -> None:
        """Back out of what was started at "what do you do?", if no dice have fallen."""
        if self.decision and self.decision.kind != "turn":
            for entry in self.history.backwards():
                if entry.seat == DICE or any(event.kind == "heading" for event in entry.shown):
                    break
                if entry.key == "turn":
                    return self.jump(JumpRequest("undo", entry.parent, True), "Cancelled.")
        raise Illegal("There is nothing to cancel. /undo takes an answer back, and /quit leaves.")

    def _play(
        self,
        answer: Answer | None = None,
        jump: JumpRequest | None = None,
        notice: str = "",
        amends: Entry | None = None,
    ) -> None:
        """Apply an answer, jump or amendment, then let the GM answer until a person must."""
        is_reply = answer is not None
        if answer and self.decision and self.decision.seat == GM:
            self._apply_gm_answer(answer, notice, is_reply=False)  # refuses only an earlier answer
        else:
            self._advance(answer, jump, notice, amends)
        # For each input from the player, report one refusal and wait on a failed GM only once.
        reported = gm_is_down = False
        while (gm := self.seats.gm) and self.decision and self.decision.seat == GM:
            if self.seats.is_agent and not isinstance(self.decision, Passage):
                return
            answer, error = Answer(self.decision.suggestion, TABLES), None
            if not gm_is_down:
                answer, error = self.consult(gm, self.decision)
                gm_is_down = bool(error) and not isinstance(error, Illegal)
            is_news = error and (gm_is_down or not reported)
            notice = f"{error} {CARRIES_ON}" if is_news else ""
            self._apply_gm_answer(answer, notice, is_reply=is_reply)
            reported |= bool(error)

    def _apply_gm_answer(self, answer: Answer, notice: str, *, is_reply: bool) -> None:
        """Apply a GM's answer. If it makes the player's move illegal, ask the player again."""
        try:
            self._advance(answer, notice=notice)
        except Illegal as refusal:
            if last := self._withdrawable_answer():
                request = JumpRequest("restart", last.parent, keeping=True)
                self._advance(None, request, "" if is_reply else str(refusal))
                if is_reply:
                    raise
            elif self.decision:
                self._advance(Answer(self.decision.suggestion, TABLES))

    def _advance(
        self,
        answer: Answer | None,
        jump: JumpRequest | None = None,
        notice: str = "",
        amends: Entry | None = None,
    ) -> None:
        """Play on until somebody must be waited for. Save that, and only then show it."""
        events = [Event("notice", notice)] if notice else []
        given = [answer] if answer else []
        accepted = self._approved_texts(answer)

        def seats(decision: Decision[Any], world: World) -> Answer | None:
            if given:
                return given.pop()
            if isinstance(decision, Passage) and " ".join(decision.suggestion.split()) in accepted:
                return Answer(decision.suggestion, TABLES)
            return self.seats.at_once(decision, world)

        with tracing_invalid(self.history, self._house), faults(), self.history.saving() as added:
            if jump:
                self.history.jump(
                    jump.jump, jump.target, keeping=jump.keeping, lasting=jump.lasting
                )
            if amends:
                self.history.add(self.history.following(amends))
            try:
                run = self._run_moves(seats) if answer else self._replay_open_move(events)
            except TakeBack as take_back:
                is_done, notice = self._take_back()
                events.append(Event("notice", notice))
                run = self._replay_open_move(events)
                if take_back.instead and is_done and run.decision and run.decision.kind == "turn":
                    given[:] = [Answer(Step(text=take_back.instead), HUMAN)]
                    run = self._run_moves(seats)
            if added and added[-1].key is not None:
                added[-1].digest = run.digest()
        seen, self._run = self._run.shown, run
        # What led up to the answer just given has been shown already.
        new = [
            event
            for entry in added[bool(answer) :]
            if self.history.holds(entry.id)
            for event in entry.shown
        ]
        new += run.shown if added or run.shown != seen else []
        for event in events + self.history.reworded(new, run.shown):
            self.listener.show(event)

    def _approved_texts(self, answer: Answer | None) -> set[str]:
        """Texts that a human GM has approved in this move's forms, and need not approve again."""
        if self.seats.gm or not (answer and answer.by == HUMAN and self.seats.skips_routine):
            return set()
        earlier = (e.value for e in self.history.open_move() if (e.seat, e.by) == (GM, HUMAN))
        values = (*earlier, msgspec.to_builtins(answer.value))
        parts: list[Any] = [value for value in values if isinstance(value, dict)]
        texts = set()
        for part in parts:
            if isinstance(part, dict):
                parts += part.values()
            elif isinstance(part, str):
                texts.add(" ".join(part.split()))
        return texts

    def _replay_open_move(self, events: list[Event]) -> MoveRun:
        """Run the open move under today's rules, with every answer that it had been given."""
        history = self.history
        patch, answers, new_questions = migrated(history, self.game)
        restart = Restart([], (), self.seats)
        if patch or self._is_outdated():
            history.replaying, restart = True, Restart(answers, new_questions, self.seats)
            move = history.open_move()
            if any(entry.key for entry in move):
                history.jump("restart", move[0].parent, keeping=True)
                events.append(Event("notice", REPLAYED))
            if patch := migrated(history, self.game, move).patch:
                history.add(history.following(Entry(0, 0, amends=patch)))
        try:
            run = self._run_moves(restart.answer)
        except Illegal as refusal:  # an answer that was taken once is forbidden now
            if not (last := self._withdrawable_answer()):
                raise
            history.jump("restart", last.parent, keeping=True)
            events.append(Event("notice", f"{refusal} {dropped_notice([last])}"))
            run = self._run_moves(self.seats.at_once)
        if unused := dropped_notice(restart.left):
            events.append(Event("notice", unused))
        return run

    def _withdrawable_answer(self) -> Entry | None:
        """The player's last answer, which may be withdrawn unless dice were rolled after it."""
        last = next((e for e in self.history.backwards() if e.seat not in ("", GM)), None)
        return last if last and last.seat != DICE else None

    def _take_back(self) -> tuple[bool, str]:
        """Undo the take-back request and the move before it. Returns success and a notice."""
        history = self.history
        asking = next(entry for entry in history.backwards() if entry.seat not in ("", GM))
        history.jump("restart", asking.parent, keeping=True)
        if not (last := _last_move(history.backwards())):
            return False, "There is no move to take back."
        if reason := self._jump_refusal(JumpRequest("undo", last.parent)):
            return False, reason
        history.jump("undo", last.parent)
        words = last.value["text"] and f" It was {quote(last.value['text'], 60)}"
        return True, f"Your last move is taken back.{words}"

    def _jump_refusal(self, request: JumpRequest) -> str:
        """Why a jump is refused, if it would take back a final roll or scene; otherwise ""."""
        if not (self.dice_are_final or self.seats.is_agent):
            return ""
        left = self.history.since(self.history.way_to(request.target)[0])
        rolled = any(one.seat == DICE or (one.asks_oracle and not request.keeping) for one in left)
        if not self.seats.is_agent:
            return FINAL if rolled else ""
        shown = [*(event for one in left for event in one.shown), *self.unanswered]
        opened = request.jump == "undo" and any(event.kind == "heading" for event in shown)
        return CHAT_FINAL if rolled or opened else ""

    def _run_moves(self, seats: Answerer) -> MoveRun:
        """Play moves, including those that fall due, until one waits or the campaign ends."""
        automatic = 0
        while automatic < MOST_AUTOMATIC_MOVES:
            try:
                close = (run := self._new_run(seats)).play()
            except Outdated:
                raise ShenkError(IMPURE) from None
            if not close:
                return run
            automatic = 0 if run.chosen else automatic + 1
            self.history.add(close)
        last = self.history.line(self.history.head).move
        raise ShenkError(
            f"{MOST_AUTOMATIC_MOVES:,} moves fell due in a row, the last of them {last}"
            ", so a rule is going round in circles. Nothing was saved. /rules turns it off."
        )

    def _new_run(self, seats: Answerer) -> MoveRun:
        return MoveRun(self.house, self.history, seats)

    def _is_outdated(self) -> bool:
        """Whether replaying the open move gives a different result from the one saved."""
        answers = [entry for entry in self.history.open_move() if entry.key is not None]
        if not answers:
            return False
        run = self._new_run(lambda decision, world: None)
        try:
            closes = run.play()  # it may close, if its closing line was cut off the file
        except (Outdated, Illegal):
            return True
        # A line or a veil that has been set since is meant to change what the move says.
        if not (last := answers[-1]).digest or last.id <= self.history.settled:
            return False
        return bool(closes) or last.digest != run.digest()


def _last_move(backwards: Iterable[Entry]) -> Entry | None:
    """The last answer to "what do you do?" that was more than a word with the GM."""
    kinds: set[str] = set()
    for entry in backwards:
        if entry.key == "turn":
            if "gm" not in kinds or kinds & set(PROSE):
                return entry
            kinds = set()
        else:
            kinds.update(event.kind for event in entry.shown)
    return None
