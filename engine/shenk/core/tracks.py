"""Thresholds: a number on a record that sets off a move when it gets there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic

from shenk.core.house import Dial
from shenk.core.state import R, World, edits


@dataclass(frozen=True)
class Track(Generic[R]):
    """A trigger: `move` falls due when a move closes with `value` newly at or past `threshold`.

    The move is given the record's id. Nothing is tested mid-move, so a value may dip and recover.
    With a `dial`, house rules may move the threshold.
    """

    kind: type[R]
    value: Callable[[R], int]
    threshold: int
    move: str
    falling: bool = False
    dial: Dial | None = None

    def reached(self, record: R) -> bool:
        """Whether this record is at or past the threshold."""
        value = self.value(record)
        return value <= self.threshold if self.falling else value >= self.threshold

    def crossed(self, world: World) -> list[str]:
        """The ids of the records that reached the threshold in this move."""
        edited = ((self._dialled(world, new.id), old, new) for old, new in edits(world, self.kind))
        return [new.id for it, old, new in edited if it.reached(new) and not it.reached(old)]

    def _dialled(self, world: World, id: str) -> "Track[R]":
        if not self.dial:
            return self
        return replace(self, threshold=self.dial.read(world, id, self.threshold))
