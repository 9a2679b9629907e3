"""Thresholds: a number on a record that sets off a move when it gets there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from shenk.core.state import R, World, edits


@dataclass(frozen=True)
class Track(Generic[R]):
    """When a move closes with `value` newly at or past `threshold`, `move` falls due.

    It is given the record's id. Nothing is tested mid-move, so a value may dip and recover.
    """

    kind: type[R]
    value: Callable[[R], int]
    threshold: int
    move: str
    falling: bool = False

    def reached(self, record: R) -> bool:
        """Whether this record is at or past the threshold."""
        value = self.value(record)
        return value <= self.threshold if self.falling else value >= self.threshold

    def crossed(self, world: World) -> list[str]:
        """The ids of the records that got there in this move."""
        changes = edits(world, self.kind)
        return [new.id for old, new in changes if self.reached(new) and not self.reached(old)]
