"""Dice as data, so that a roll and its exact odds come from one definition."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2b

Face = Mapping[str, int]
"""What a face means: `{"succeed": 1, "lose": 1}`."""

Chances = dict[int, Fraction]


@dataclass(frozen=True)
class Die:
    """A die's equally likely faces, and what each means."""

    name: str
    faces: Mapping[int, Face]

    def rerolling(self, below: int) -> "Die":
        """This die, rolled again until it shows at least `below`."""
        kept = {number: face for number, face in self.faces.items() if number >= below}
        return Die(f"{self.name}, rerolling under {below}", kept)


@dataclass(frozen=True)
class Pool:
    """Some dice of one sort."""

    count: int
    die: Die


@dataclass(frozen=True)
class Roll:
    """How a pool fell."""

    die: Die
    faces: tuple[int, ...]

    def __getitem__(self, meaning: str) -> int:
        """The total of one meaning over all the dice: `roll["succeed"]`."""
        return sum(self.die.faces[number].get(meaning, 0) for number in self.faces)

    def __str__(self) -> str:
        return " ".join(map(str, sorted(self.faces)))


def keyed(pool: Pool, key: str) -> list[int]:
    """Each die follows from the key and its index alone, so undoing never changes a roll."""
    numbers = sorted(pool.die.faces)
    digests = (blake2b(f"{key}/{i}".encode(), digest_size=8).digest() for i in range(pool.count))
    return [numbers[int.from_bytes(digest) % len(numbers)] for digest in digests]


def chances(*pools: Pool, score: Callable[[Face], int]) -> Chances:
    """The exact chance of each total, when every die adds the score of its face."""
    ways = Counter({0: 1})
    for pool in pools:
        scores = Counter(map(score, pool.die.faces.values()))
        for _ in range(pool.count):
            before, ways = ways, Counter()
            for total, count in before.items():
                for points, faces in scores.items():
                    ways[total + points] += count * faces
    whole = ways.total()
    return {total: Fraction(count, whole) for total, count in sorted(ways.items())}


def percent(chance: Fraction) -> str:
    """A chance for people to read. Only the certain is 100%, and only the impossible 0%."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    digits = 1 if 0 < min(chance, 1 - chance) < Fraction(1, 20) else 0
    return f"{float(chance):.{digits}%}"
