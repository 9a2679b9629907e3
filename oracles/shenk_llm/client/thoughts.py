"""Keeping a model's thoughts, and terminal escapes, out of its reply."""

import re
import time
from collections.abc import Generator, Iterable

from shenk import clean

FIRST_LOOK = 1.0  # seconds

_OPENS = r"<(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[THINK\]|◁think▷|<\|channel\|?>"
_CLOSES = (
    r"</(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[/THINK\]|◁/think▷|<channel\|>"
    r"|final<\|message\|>"
)
_CLOSED = re.compile(_CLOSES)
_THOUGHTS = re.compile(rf"(?s)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)|<\|\w+\|>")
_MUSING = re.compile(r"\s*(Okay|Alright|Hmm|Let me|The user|(We|I) need|Thinking Process)\b")
_HALF_SENT = re.compile(
    r"\x1b(?:\[[0-?]*|\][^\x07\x1b\n]*\x1b?)?\Z|[\ud800-\udbff]\Z|(?:<[|/]?[\w:|]{0,12}|\[[A-Z]{0,5})\Z"
)
_BLANKS = re.compile(r"\s{3,}")


class Thoughts:
    """Some servers put the opening tag in the prompt, so that a reply starts in mid-thought.

    Such text is held back if it sounds like musing, or if the model has done this before. Its
    first prose is held for a moment in any case.
    """

    def __init__(self) -> None:
        self.spoken = ""  # of the last reply
        self._starts_open: bool | None = None

    def left_out(self, growing: Iterable[str], *, is_prose: bool) -> Generator[str]:
        """The text so far without its thoughts, each time that it grows."""
        raw = self.spoken = ""
        began = 0.0
        for raw in growing:
            began = began or (time.monotonic() if raw else 0.0)
            is_early = self._starts_open is None and time.monotonic() < began + FIRST_LOOK
            if _CLOSED.search(raw) or not (is_early or self._starts_open or _MUSING.match(raw)):
                yield from self._grown(raw)
        if _open_thought(raw) or (is_prose and raw):
            self._starts_open = bool(_open_thought(raw))
        yield from self._grown(raw)

    def _grown(self, raw: str) -> Generator[str]:
        text = _THOUGHTS.sub("", _HALF_SENT.sub("", raw[_open_thought(raw) :]))
        text = _BLANKS.sub(lambda gap: "\n" * min(2, gap[0].count("\n")) or " ", clean(text))
        if (text := text.lstrip()) != self.spoken:
            self.spoken = text
            yield text


def _open_thought(raw: str) -> int:
    """Where a thought ends that had no opening tag, or else 0."""
    closed = _CLOSED.search(raw)
    return closed.end() if closed and not re.search(_OPENS, raw[: closed.start()]) else 0
