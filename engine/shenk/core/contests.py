"""Contests between any number of sides: the best score wins, and tied sides play again."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import count
from math import prod
from typing import NamedTuple

from shenk.core.dice import Chances, percent


def prevail(
    sides: Sequence[str], play_round: Callable[[int, Sequence[str]], Mapping[str, int]]
) -> str | None:
    """Play rounds among the sides tied for the best score. Return the winner, or None.

    `play_round` takes the round's number, from 1, and returns a score for each side that stayed in.
    """
    rounds = count(1)
    while len(sides) > 1:
        scores = play_round(next(rounds), sides)
        sides = [side for side, score in scores.items() if score == max(scores.values())]
    return sides[0] if sides else None


class Odds(NamedTuple):
    """One side's chances of winning, tying and losing a round."""

    win: Fraction
    tie: Fraction
    lose: Fraction

    @classmethod
    def of(cls, mine: Chances, *others: Chances) -> "Odds":
        """Compute the chances that `mine` beats, ties and loses to the best of `others`."""

        def ahead_by(margin: int) -> Fraction:
            total = Fraction()
            for score, chance in mine.items():
                behind = (
                    sum(p for s, p in other.items() if s + margin <= score) for other in others
                )
                total += chance * prod(behind)
            return total

        win, level_or_better = ahead_by(1), ahead_by(0)
        return cls(win, level_or_better - win, 1 - level_or_better)

    def __str__(self) -> str:
        return " · ".join(f"{name} {percent(p)}" for name, p in self._asdict().items())
