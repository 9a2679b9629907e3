"""What play shows, as plain data that any front end can draw."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from shenk.core.errors import Illegal

PROSE = ("scene", "narration")
"""The kinds of event in which the GM tells the story."""


class Event(msgspec.Struct, omit_defaults=True, frozen=True):
    """Something shown. `rows` is a grid under the text, and `why` is what `/why` prints.

    Front ends know these kinds, and draw any other as mechanics: `heading`, `scene`,
    `narration`, `player`, `shenk`, `aside`, `rule`, `warning`, `notice`, `note`, `timeline`,
    `oracle`, `house`. One of kind `why` has no text, and is there for `/why` alone.
    """

    kind: str
    text: str = ""
    rows: list[list[str]] = []
    why: list[str] = []

    def __str__(self) -> str:
        rows = ("  ".join(cell for cell in row if cell) for row in self.rows)
        return "\n".join(line for line in (self.text, *rows) if line)


@dataclass(frozen=True)
class Rule:
    """A rule in one line, and whose it is. It is taught the first time it bites."""

    name: str
    source: Literal["book", "ruling", "solo procedure", "house rule"]
    text: str

    def __str__(self) -> str:
        return f"{self.name} ({self.source}): {self.text}"

    def forbids(self, reason: str) -> Illegal:
        """The refusal to raise: what is wrong, then this rule."""
        return Illegal(f"{reason} {self}")
