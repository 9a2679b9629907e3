"""A campaign that a test types into, with fixed dice and scripted seats."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat
from os import PathLike
from typing import Any, Literal

from shenk.campaign.loop import Campaign
from shenk.campaign.start import new_log
from shenk.campaign.typed_answers import answer_typed
from shenk.core.amounts import Faces
from shenk.core.decisions import DICE, Decision
from shenk.core.errors import Illegal
from shenk.core.events import Event
from shenk.core.state import World, diff
from shenk.core.table import Flow
from shenk.core.text import listing, quote
from shenk.frontends.commands import is_command, run_command
from shenk.gm.consulting import EventListener
from shenk.gm.seats import Answer, Seating, Seats
from shenk.plugins.options import Amendment
from shenk.plugins.registry import Plugins
from shenk.saves.log import Log

MOST_ANSWERS = 10_000
Dice = Iterable[int] | Mapping[str, Iterable[int]]
Script = str | Iterable[str] | Callable[[Decision[Any]], str | None]


class Play:
    """A quick start of `game` in memory, with `rules` by name, by path or as modules.

    `dice` and `answers` are as for `fix` and `script`. With `dice="ask"` the test types each roll.
    """

    def __init__(
        self,
        game: str,
        rules: Iterable[object] = (),
        *,
        seed: int = 1,
        options: Mapping[str, object] | None = None,
        quick: bool = True,
        premise: str = "",
        gm: str | Seating = "tables",
        dice: Dice | Literal["ask"] = (),
        answers: Mapping[str, Script] | None = None,
    ) -> None:
        plugins, seating = Plugins(), Seating(gm=gm) if isinstance(gm, str) else gm
        wanted = Amendment.read(plugins, [rules] if isinstance(rules, str | PathLike) else rules)
        wanted.settings |= options or {}
        self.events: list[Event] = []
        self._faces: dict[str, deque[int]] = {}
        self._scripts: dict[str, Callable[[Decision[Any]], str | None]] = {}
        self.fix(() if isinstance(dice, str) else dice)
        self.script(answers or {})
        seats = _ScriptedSeats(plugins.gm(seating), dice == "ask", seating, self._scripted_answer)
        log = new_log(plugins.game(game), seed, wanted, quick=quick, premise=premise)
        self._start(log, plugins, seats)

    @property
    def decision(self) -> Decision[Any] | None:
        """The open question, or None at the end."""
        return self._campaign.decision

    @property
    def key(self) -> str | None:
        """The open question's key. "What do you do?" has the key `turn`."""
        return self.decision.key if self.decision else None

    @property
    def world(self) -> World:
        """The state, with whatever the open move has done so far. Change it with `rigging`."""
        return self._campaign.world

    @property
    def ending(self) -> str | None:
        return self.world.one(Flow).ending

    def say(self, *lines: str) -> str:
        """Type each line, where "" is Enter. Returns all that was shown in reply."""
        start = len(self.events)
        for line in lines:
            if is_command(line):
                run_command(self._campaign, line)
            else:
                answer_typed(self._campaign, line)
        return "\n".join(filter(None, map(str, self.events[start:])))

    def until(self, *keys: str) -> str:
        """Press Enter until one of these questions comes up, or with no keys until the end."""
        shown: list[str] = []
        while self.decision and self.key not in keys:
            if len(shown) == MOST_ANSWERS:
                raise AssertionError(f"{keys or 'The end'} never came in {MOST_ANSWERS:,} answers.")
            shown.append(self.say(""))
        if keys and not self.decision:
            raise AssertionError(f"The campaign ended before it came to {listing(keys, 'or')}.")
        return "\n".join(shown)

    def fix(self, dice: Dice) -> None:
        """Have the next dice show these faces: any dice, or by the roll's name."""
        for name, faces in dice.items() if isinstance(dice, Mapping) else [("", dice)]:
            self._faces.setdefault(name, deque()).extend(faces)

    def script(self, answers: Mapping[str, Script]) -> None:
        """Have questions answered as they come, by their key or by their seat, such as `gm`.

        Give what is typed: one line for every time, a list to use up, or a function of the
        decision, which may return None to leave it.
        """
        for key, script in answers.items():
            self._scripts[key] = script if callable(script) else _script_from_lines(script)

    @contextmanager
    def rigging(self) -> Iterator[World]:
        """Change the state, between moves."""
        if self.key != "turn":
            raise AssertionError(f'The open question is {self.key}. Rig after until("turn").')
        history = self._campaign.history
        yield (world := self._campaign.house.world(history.state))
        with history.saving():
            entry = history.entry()
            entry.patch = diff(world)
            history.add(entry)
        self._campaign.resume()

    def _start(self, log: Log, plugins: Plugins, seats: Seats) -> None:
        self._campaign = Campaign(log, plugins, seats)
        self._campaign.listener = self._listener()
        self._campaign.resume()

    def _listener(self) -> EventListener:
        return _RecordingListener(self.events)

    def _scripted_answer(self, decision: Decision[Any]) -> Any:
        if isinstance(decision, Faces):
            return self._fixed_faces(decision)
        script = self._scripts.get(decision.key) or self._scripts.get(decision.seat)
        line = script(decision) if script else None
        return None if line is None else decision.read(line)

    def _fixed_faces(self, roll: Faces) -> list[int] | None:
        if not (faces := self._faces.get(roll.pool.name) or self._faces.get("")):
            return None
        fixed = [faces.popleft() if faces else face for face in roll.suggestion]
        for face in set(fixed) - roll.pool.die.faces.keys():
            raise Illegal(
                f"A fixed {face} came up for {quote(roll.prompt, 80)}, which has no such face."
            )
        return fixed


def _script_from_lines(lines: str | Iterable[str]) -> Callable[[Decision[Any]], str | None]:
    left = repeat(lines) if isinstance(lines, str) else iter(lines)
    return lambda decision: next(left, None)


@dataclass(frozen=True)
class _ScriptedSeats(Seats):
    script: Callable[[Decision[Any]], Any] = lambda decision: None

    def at_once(self, decision: Decision[Any], world: World) -> Answer | None:
        if (value := self.script(decision)) is not None:
            return Answer(value, DICE if decision.seat == DICE else "script")
        return super().at_once(decision, world)


class _RecordingListener(EventListener):
    def __init__(self, events: list[Event]) -> None:
        self._events = events

    def show(self, event: Event) -> None:
        self._events.append(event)
