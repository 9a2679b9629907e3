"""What play shows, as plain data that any front end can draw."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import msgspec

from shenk.core.errors import Illegal

if TYPE_CHECKING:
    from shenk.core.house import Dial
    from shenk.core.state import World

PROSE = ("scene", "narration")
"""The kinds of event in which the GM tells the story."""


class Event(msgspec.Struct, omit_defaults=True, frozen=True):
    """One item of output: `text`, a grid of `rows` under it, and the lines that `/why` prints.

    Front ends know these kinds, and draw any other as mechanics: `heading`, `scene`,
    `narration`, `player`, `shenk`, `aside`, `rule`, `warning`, `notice`, `note`, `timeline`,
    `oracle`, `house`, `set`. One of kind `why` has no text, and is there for `/why` alone.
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
    """A one-line statement of a rule, and its source. It is shown the first time it applies.

    If the text contains the `dial`'s usual value, the dial's current value is shown instead.
    """

    name: str
    source: Literal["book", "ruling", "solo procedure", "house rule"]
    text: str
    dial: "Dial | None" = None

    def under(self, world: "World") -> "Rule":
        """Return this rule with its dial's current value in the text."""
        if not self.dial:
            return self
        text = re.sub(rf"\b{self.dial.usual}\b", str(self.dial.read(world)), self.text, count=1)
        return replace(self, text=text, dial=None)

    def __str__(self) -> str:
        return f"{self.name} ({self.source}): {self.text}"

    def forbids(self, reason: str) -> Illegal:
        """Build an `Illegal` error that gives the reason and then quotes this rule."""
        return Illegal(f"{reason} {self}")
