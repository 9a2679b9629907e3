"""A player who gives any legal answer."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from shenk.core.amounts import Number, Spread
from shenk.core.choices import Choice, Picks
from shenk.core.decisions import Decision, Verb
from shenk.core.errors import Illegal
from shenk.core.moves import ACT, Step, Turn
from shenk.core.prose import Form, Lines, Text

TRIES = 5
AWKWARD_TEXTS = ("[b]{x}\\1 %s 🐀", "is it late?", "1", "I look around", "I attack the stranger")


class Guesser:
    """Answers any decision at random. `words` supplies the free text."""

    def __init__(self, random: Random, words: Callable[[], str]) -> None:
        self._random, self._words = random, words

    def answer(self, decision: Decision[Any]) -> Any:
        for _ in range(TRIES):
            with suppress(Illegal):
                return decision.accept(self._guess(decision))
        return decision.suggestion

    def _guess(self, decision: Decision[Any]) -> Any:
        random = self._random
        if random.random() < 0.3:
            return decision.suggestion
        if decision.verbs and random.random() < 0.15:
            return Verb(random.choice(list(decision.verbs)))
        match decision:
            case Turn():
                return self._step(decision)
            case Choice(options=options):
                return random.choice(list(options))
            case Picks(options=options):
                return random.sample(list(options), random.randint(0, len(options)))
            case Number(least=least, most=most):
                return random.randint(least, min(most, least + 4))
            case Spread(pools=pools):
                return {pool: random.randint(0, min(most, 3)) for pool, most in pools.items()}
            case Lines(most=most):
                return [self._words() for _ in range(random.randint(0, most))]
            case Form(fields=fields):
                return {field.key: self._guess(field) for field in fields}
            case Text():
                return self._words()
        return decision.suggestion

    def _step(self, turn: Turn) -> Step:
        random = self._random
        if turn.ideas and random.random() < 0.4:
            return random.choice(list(turn.ideas.values()))
        move = random.choice([*turn.moves, *[ACT] * (1 + len(turn.moves) // 4)])
        text = self._words()
        return Step(move, text if move == ACT or random.random() < 0.6 else "")
