"""A prompt, and its size in tokens."""

import re
from typing import NamedTuple

BYTES_A_TOKEN = 3.6  # English runs nearer 4, and other languages lower


def tokens(text: str) -> int:
    """Estimate a text's tokens. It cannot be exact, since every model has its own tokenizer."""
    return int(len(text.encode("utf-8", "replace")) / BYTES_A_TOKEN + 0.999)


def clip(text: str, most: float) -> str:
    """The text, or as much of it as fits in that many tokens."""
    if tokens(text) <= most:
        return text
    start = text.encode()[: max(0, int(most * BYTES_A_TOKEN) - 3)].decode(errors="ignore")
    return re.sub(r" \S{0,20}$", "", start) + "…"


class Prompt(NamedTuple):
    """A prompt. `examples` are made-up turns, alternately the player's and the model's.

    The first `shared` characters of the task are likely to start the next prompt's too.
    """

    system: str
    examples: list[str]
    task: str
    shared: int = 0

    def __str__(self) -> str:
        return "\n\n".join([self.system, *self.examples, self.task])

    @property
    def size(self) -> int:
        return tokens(str(self))
