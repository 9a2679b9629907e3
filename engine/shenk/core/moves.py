"""Moves, and the question that stands between them: what do you do?"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from shenk.core.decisions import Decision, typed
from shenk.core.errors import Illegal
from shenk.core.table import Table
from shenk.core.text import fold, identify, listing, quote

ACT = "act"


@dataclass(frozen=True)
class Move:
    """One action of a game, played by a function of the table and some text.

    With `help` it is also a slash command, and the text is what follows the name. `check`
    raises `Illegal`, with the reason, when the command cannot be made now. Moves with the same
    `dice` take their rolls from one sequence, so that undoing and trying another changes nothing.
    One that is `for_gm` is made only by typing its command, and never by a model.
    """

    name: str
    play: Callable[[Table, str], None]
    help: str = ""
    check: Callable[[Table, str], object] | None = None
    dice: str = ""
    for_gm: bool = False


class Step(msgspec.Struct, frozen=True):
    """An answer to "what do you do?": the name of a move, and its text."""

    move: str = ACT
    text: str = ""


@dataclass(frozen=True)
class Turn(Decision[Step]):
    """The question "what do you do?", answered with prose (the move `act`) or one of `moves`.

    `why` describes the suggestion. `ideas` are steps to offer by number, keyed by their labels.
    """

    kind = "turn"
    why: str = ""
    moves: Mapping[str, str] = field(default_factory=dict)
    ideas: Mapping[str, Step] = field(default_factory=dict)
    gm_moves: Collection[str] = ()  # legal, but not listed to the player

    def suggesting(self, step: Step, words: str) -> "Turn":
        """Return a copy in which Enter takes `step`, labelled with `words`."""
        if not isinstance(step, Step):
            raise TypeError(f"suggesting takes a Step, such as Step({step!r})")
        listed = not self.ideas or step in self.ideas.values()
        ideas = self.ideas if listed else {**self.ideas, words: step}
        return replace(self, suggestion=step, why=words, ideas=ideas)

    def hint(self) -> str:
        return self.why or super().hint()

    def _parse(self, text: str) -> Step:
        if text.startswith("/"):
            name, *rest = text[1:].split(maxsplit=1) or [""]
            return Step(identify(name, {move: f"/{move}" for move in self.moves}), "".join(rest))
        word = fold(text).rstrip(".!")
        for number, (words, step) in enumerate(self.ideas.items(), 1):
            if word in (str(number), fold(words).rstrip(".!")):
                return step
        if self.ideas and word.isdecimal():
            raise Illegal(f"The ideas run from 1 to {len(self.ideas)}.")
        return Step(word) if word in self.moves else Step(ACT, text)

    def _validate(self, value: Any) -> Step:
        step = Step(ACT, value) if isinstance(value, str) else msgspec.convert(value, Step)
        step = Step(step.move, typed(step.text))
        if step.move not in (ACT, *self.moves, *self.gm_moves):
            raise Illegal(f"{quote(step.move)} is not a move.")
        if step == Step(ACT, ""):
            raise Illegal("That is empty.")
        return step

    def _spell(self, value: Step) -> str:
        if words := next((words for words, step in self.ideas.items() if step == value), ""):
            return words
        return value.text if value.move == ACT else f"/{value.move} {value.text}".strip()

    def _allowed(self) -> str:
        return f"Say what you do, or use {listing((f'/{move}' for move in self.moves), 'or')}."

    def _legal(self) -> dict[str, Any]:
        ideas = [
            {"value": msgspec.to_builtins(step), "label": words, "preview": self.foresee(step)}
            for words, step in self.ideas.items()
        ]
        return {"moves": dict(self.moves), "ideas": ideas}
