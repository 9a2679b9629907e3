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
    """Something shown. `rows` is a grid under the text, and `why` is what `/why` prints.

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
    """A rule in one line, and whose it is. It is taught the first time it bites.

    If the text has a `dial`'s usual value in it, that follows the dial.
    """

    name: str
    source: Literal["book", "ruling", "solo procedure", "house rule"]
    text: str
    dial: "Dial | None" = None

    def under(self, world: "World") -> "Rule":
        """This rule as the dials now stand."""
        if not self.dial:
            return self
        text = re.sub(rf"\b{self.dial.usual}\b", str(self.dial.read(world)), self.text, count=1)
        return replace(self, text=text, dial=None)

    def __str__(self) -> str:
        return f"{self.name} ({self.source}): {self.text}"

    def forbids(self, reason: str) -> Illegal:
        """The refusal to raise: what is wrong, then this rule."""
        return Illegal(f"{reason} {self}")
