"""Decisions answered with numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from shenk.core.decisions import Decision
from shenk.core.dice import Pool
from shenk.core.errors import Illegal
from shenk.core.text import fold, identify, listing, plural, quote

T = TypeVar("T")


class _Numeric(Decision[T]):
    def _verb(self, word: str) -> str | None:
        # No prose is expected here, so accept a verb's prefix ("dr") or extra words ("drop out").
        found = [v for v in self.verbs if v.startswith(word) or word.startswith(f"{v} ")]
        return found[0] if len(found) == 1 else None


@dataclass(frozen=True)
class Number(_Numeric[int]):
    """A question answered with a whole number from `least` to `most`."""

    kind = "number"
    least: int
    most: int

    def forced(self) -> bool:
        return self.least == self.most and not self.verbs

    def _parse(self, text: str) -> int:
        if not (number := re.fullmatch(r"(-?\d{1,9})( ?dice| ?die|\.)?", fold(text))):
            raise Illegal(f"{quote(text)} is not a number that fits here.")
        return int(number[1])

    def _validate(self, value: Any) -> int:
        number = msgspec.convert(value, int)
        if not self.least <= number <= self.most:
            raise Illegal(f"{number} is out of range.")
        return number

    def _allowed(self) -> str:
        return f"Give a number from {self.least} to {self.most}."

    def _legal(self) -> dict[str, Any]:
        return {"min": self.least, "max": self.most}


@dataclass(frozen=True)
class Spread(_Numeric[dict[str, int]]):
    """A question answered by dividing points among `pools`, each with a limit. Typed as `a2 p1`.

    The total, with each point at its pool's cost (1 unless given), is from `least` to `most`.
    """

    kind = "spread"
    pools: Mapping[str, int]
    least: int = 0
    most: int | None = None
    costs: Mapping[str, int] = field(default_factory=dict)

    def forced(self) -> bool:
        return self.least == self._total(self.pools) and not self.verbs

    def _total(self, spread: Mapping[str, int]) -> int:
        return sum(points * self.costs.get(pool, 1) for pool, points in spread.items())

    @property
    def _most(self) -> int:
        return self._total(self.pools) if self.most is None else self.most

    def _parse(self, text: str) -> dict[str, int]:
        tokens = re.findall(r"\d{1,9}|[^\W\d]+|[^\s,;:=+]", fold(text))
        tokens = [token for token in tokens if token != "and"]
        if len(tokens) == 1 and tokens[0].isdecimal():
            tokens.append(next(iter(self.pools)))
        pairs = [sorted(tokens[at : at + 2], key=str.isdecimal) for at in range(0, len(tokens), 2)]
        spread: dict[str, int] = {}
        for pair in pairs:
            if len(pair) != 2 or not pair[0].isalpha() or not pair[1].isdecimal():
                raise Illegal(f"{quote(text)} is not a list of pools and points.")
            pool = identify(pair[0], {pool: pool.title() for pool in self.pools})
            spread[pool] = spread.get(pool, 0) + int(pair[1])
        return spread

    def _validate(self, value: Any) -> dict[str, int]:
        spread = msgspec.convert(value, dict[str, int])
        for pool, points in spread.items():
            if pool not in self.pools:
                raise Illegal(f"{quote(pool)} is not on offer.")
            if not 0 <= points <= self.pools[pool]:
                raise Illegal(f"{pool.title()} cannot take {points}.")
        if not self.least <= self._total(spread) <= self._most:
            raise Illegal(f"That comes to {self._total(spread)}.")
        return {pool: spread[pool] for pool in self.pools if spread.get(pool)}

    def _spell(self, value: dict[str, int]) -> str:
        initials = len({pool[0] for pool in self.pools}) == len(self.pools)
        return " ".join(f"{pool[0] if initials else pool}{n}" for pool, n in value.items()) or "0"

    def _allowed(self) -> str:
        limits = listing(f"{most} {pool.title()}" for pool, most in self.pools.items())
        total = self.least if self.least == self._most else f"{self.least} to {self._most}"
        drafted = self.suggestion if isinstance(self.suggestion, dict) else {}
        example = self._spell(drafted or dict.fromkeys(list(self.pools)[:2], 1))
        return f"Use up to {limits}, coming to {total}, written like {example}."

    def _legal(self) -> dict[str, Any]:
        costs = {pool: self.costs.get(pool, 1) for pool in self.pools}
        return {"pools": dict(self.pools), "costs": costs, "min": self.least, "max": self._most}


@dataclass(frozen=True)
class Faces(_Numeric[list[int]]):
    """A question answered with the faces that dice show. The suggestion is the program's roll."""

    kind = "dice"
    pool: Pool

    def hint(self) -> str:
        return "roll them for me"

    def forced(self) -> bool:
        return self.pool.count == 0

    def _parse(self, text: str) -> list[int]:
        faces = re.findall(r"[^\s,;]+", fold(text))
        if not all(re.fullmatch(r"[-+]?\d{1,8}", face) for face in faces):
            raise Illegal(f"{quote(text)} is not a list of numbers.")
        return list(map(int, faces))

    def _validate(self, value: Any) -> list[int]:
        faces = msgspec.convert(value, list[int])
        if len(faces) != self.pool.count:
            raise Illegal(f"That is {plural(len(faces), 'die', 'dice')}.")
        for face in faces:
            if face not in self.pool.die.faces:
                raise Illegal(f"{face} is not a result of a {self.pool.die.name}.")
        return faces

    def _spell(self, value: list[int]) -> str:
        return " ".join(map(str, value))

    def _allowed(self) -> str:
        faces = self.pool.die.faces
        return f"Give {plural(self.pool.count, 'number')} from {min(faces)} to {max(faces)}."

    def _legal(self) -> dict[str, Any]:
        return {"count": self.pool.count, "faces": sorted(self.pool.die.faces)}
