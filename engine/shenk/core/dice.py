"""Dice as data, so that a roll and its exact odds come from one definition."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from difflib import get_close_matches
from fractions import Fraction
from hashlib import blake2b
from math import comb

from shenk.core.text import listing

Face = Mapping[str, int]
"""What a face means: `{"succeed": 1, "lose": 1}`."""

Chances = dict[int, Fraction]
Throw = tuple[int, ...]
"""What one die showed: a face, with one more for each time that it exploded."""


@dataclass(frozen=True)
class Die:
    """A die's equally likely faces, and what each means."""

    name: str
    faces: Mapping[int, Face]
    _: KW_ONLY
    explodes: int | None = None
    explosions: int = 0

    def __str__(self) -> str:
        return f"{self.name}, exploding on {self.explodes}" if self.explosions else self.name

    def rerolling(self, below: int) -> "Die":
        """Return a copy that is rerolled until it shows at least `below`."""
        kept = {number: face for number, face in self.faces.items() if number >= below}
        return replace(self, name=f"{self.name}, rerolling under {below}", faces=kept)

    def exploding(self, on: int, times: int = 3) -> "Die":
        """Return a copy that is rolled again on `on`, up to `times` times. Every face counts."""
        return replace(self, explodes=on, explosions=times)

    def meaning(self, *numbers: int, **meanings: int) -> "Die":
        """Return a copy in which these faces mean something else: `die.meaning(6, succeed=1)`."""
        changed = {n: {**face, **meanings} for n, face in self.faces.items() if n in numbers}
        return replace(self, faces={**self.faces, **changed})

    def goes_on(self, throw: Sequence[int]) -> bool:
        """Whether a throw has just exploded, so that the die is rolled again."""
        return throw[-1] == self.explodes and len(throw) <= self.explosions

    def throws(self, so_far: Throw = ()) -> Iterator[tuple[Throw, int]]:
        """Yield every possible throw, explosions included, with its relative weight."""
        for throw in ((*so_far, number) for number in self.faces):
            if self.goes_on(throw):
                yield from self.throws(throw)
            else:
                yield throw, len(self.faces) ** (self.explosions - len(so_far))


@dataclass(frozen=True)
class Pool:
    """Several dice of one kind. `keep=2` counts only the highest two, and `keep=-2` the lowest.

    `name` and `who` tell a house rule which of the game's rolls it is, and whose. `bonus` is added
    once to what the faces mean.
    """

    count: int
    die: Die
    name: str = ""
    who: str = ""
    keep: int = 0
    bonus: Face = field(default_factory=dict)

    def __str__(self) -> str:
        kept = f", keeping the {'highest' if self.keep > 0 else 'lowest'} {abs(self.keep)}"
        bonus = "".join(f", {amount:+} {meaning}" for meaning, amount in self.bonus.items())
        return f"{self.count}{self.die}{kept if self.keep else ''}{bonus}"

    def plus(self, **meanings: int) -> "Pool":
        """Return a copy with a larger bonus: `pool.plus(points=1)`."""
        return replace(self, bonus=_add_bonus(self.bonus, meanings, self.die))

    def rank(self, throw: Sequence[int]) -> int:
        """A sort key that puts the throws to keep first."""
        return -sum(throw) if self.keep > 0 else sum(throw)

    def fall(self, throws: Sequence[Sequence[int]]) -> "Roll":
        """Build the `Roll` for these throws, split into kept and dropped dice."""
        ranked = sorted(throws, key=self.rank) if self.keep else throws
        cut = abs(self.keep) or len(ranked)
        kept, dropped = (
            tuple(n for one in part for n in one) for part in (ranked[:cut], ranked[cut:])
        )
        return Roll(self.die, kept, dropped, self.bonus)


@dataclass(frozen=True)
class Roll:
    """The result of rolling a pool. `faces` are the dice that count."""

    die: Die
    faces: tuple[int, ...]
    dropped: tuple[int, ...] = ()
    bonus: Face = field(default_factory=dict)

    def __getitem__(self, meaning: str) -> int:
        """The total of one meaning over all the dice: `roll["succeed"]`."""
        faces = self.die.faces
        known = {one for face in (*faces.values(), self.bonus) for one in face}
        # An unknown meaning counts 0, since a house rule may serve several games. A typo raises.
        if meaning not in known and (near := get_close_matches(meaning, known, n=1)):
            raise TypeError(f"no face of this {self.die.name} means {meaning}, but see {near[0]}")
        return sum(faces[n].get(meaning, 0) for n in self.faces) + self.bonus.get(meaning, 0)

    def plus(self, **meanings: int) -> "Roll":
        """Return a copy with a larger bonus: `roll.plus(points=1)`."""
        return replace(self, bonus=_add_bonus(self.bonus, meanings, self.die))

    def __str__(self) -> str:
        dropped = (f"({number})" for number in sorted(self.dropped))
        bonus = (f"{amount:+}" for amount in self.bonus.values() if amount)
        return " ".join([*map(str, sorted(self.faces)), *dropped, *bonus])


def _add_bonus(bonus: Face, more: Face, die: Die) -> Face:
    known = dict.fromkeys(meaning for face in die.faces.values() for meaning in face)
    for meaning in more.keys() - known:
        raise TypeError(f"the faces of this {die.name} mean {listing(known)}, and not {meaning}")
    return {**bonus, **{meaning: bonus.get(meaning, 0) + more[meaning] for meaning in more}}


def keyed(pool: Pool, key: str) -> list[int]:
    """Roll a pool by hashing the key and each die's index, so that undo never changes a roll."""
    numbers = sorted(pool.die.faces)
    digests = (blake2b(f"{key}/{i}".encode(), digest_size=8).digest() for i in range(pool.count))
    return [numbers[int.from_bytes(digest) % len(numbers)] for digest in digests]


def chances(*pools: Pool, score: Callable[[Face], int]) -> Chances:
    """The exact chance of each total, when every face that counts adds its score."""
    ways = Counter({0: 1})
    for pool in pools:
        if pool.bonus and pool.count:
            ways = _convolve(ways, Counter([score(Counter(pool.bonus))]))
        throws = sorted(pool.die.throws(), key=lambda pair: pool.rank(pair[0]))
        scored = [(sum(score(pool.die.faces[n]) for n in throw), w) for throw, w in throws]
        if pool.keep:
            ways = _convolve(ways, _kept_totals(scored, pool.count, abs(pool.keep)))
            continue
        one: Counter[int] = Counter()
        for points, weight in scored:
            one[points] += weight
        for _ in range(pool.count):
            ways = _convolve(ways, one)
    whole = ways.total()
    return {total: Fraction(count, whole) for total, count in sorted(ways.items())}


def _convolve(these: Counter[int], those: Counter[int]) -> Counter[int]:
    ways: Counter[int] = Counter()
    for total, count in these.items():
        for points, weight in those.items():
            ways[total + points] += count * weight
    return ways


def _kept_totals(scored: Sequence[tuple[int, int]], count: int, keep: int) -> Counter[int]:
    """Count the ways to reach each total with the best `keep` dice. `scored` is best first."""
    ways = Counter({(0, 0): 1})  # by dice placed, and their total
    for points, weight in scored:
        before, ways = ways, Counter()
        for (placed, total), so_far in before.items():
            for more in range(count - placed + 1):
                kept = max(0, min(more, keep - placed))
                orders = comb(count - placed, more) * weight**more
                ways[placed + more, total + kept * points] += so_far * orders
    return Counter({total: n for (placed, total), n in ways.items() if placed == count})


def percent(chance: Fraction) -> str:
    """Format a chance as a percentage, never rounding to 0% or 100%."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    digits = 1 if 0 < min(chance, 1 - chance) < Fraction(1, 20) else 0
    return f"{float(chance):.{digits}%}"
