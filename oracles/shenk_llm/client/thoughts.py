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
_UNFINISHED_MARKUP = re.compile(
    r"\x1b(?:\[[0-?]*|\][^\x07\x1b\n]*\x1b?)?\Z|[\ud800-\udbff]\Z|(?:<[|/]?[\w:|]{0,12}|\[[A-Z]{0,5})\Z"
)
_BLANKS = re.compile(r"\s{3,}")


class Thoughts:
    """Strips a model's thoughts from its streamed replies.

    Some servers put the opening tag in the prompt, so a reply can start in mid-thought. Text is
    held back if it sounds like thinking, if the model has done this before, or briefly at first.
    """

    def __init__(self) -> None:
        self.visible = ""  # the last reply, without its thoughts
        self._starts_mid_thought: bool | None = None

    def strip(self, growing: Iterable[str], *, is_prose: bool) -> Generator[str]:
        """Yield the text so far without its thoughts, each time that it grows."""
        raw = self.visible = ""
        began = 0.0
        for raw in growing:
            began = began or (time.monotonic() if raw else 0.0)
            is_early = self._starts_mid_thought is None and time.monotonic() < began + FIRST_LOOK
            if _CLOSED.search(raw) or not (
                is_early or self._starts_mid_thought or _MUSING.match(raw)
            ):
                yield from self._yield_if_changed(raw)
        if _untagged_thought_end(raw) or (is_prose and raw):
            self._starts_mid_thought = bool(_untagged_thought_end(raw))
        yield from self._yield_if_changed(raw)

    def _yield_if_changed(self, raw: str) -> Generator[str]:
        text = _THOUGHTS.sub("", _UNFINISHED_MARKUP.sub("", raw[_untagged_thought_end(raw) :]))
        text = _BLANKS.sub(lambda gap: "\n" * min(2, gap[0].count("\n")) or " ", clean(text))
        if (text := text.lstrip()) != self.visible:
            self.visible = text
            yield text


def _untagged_thought_end(raw: str) -> int:
    """The index at which a thought with no opening tag ends, or else 0."""
    closed = _CLOSED.search(raw)
    return closed.end() if closed and not re.search(_OPENS, raw[: closed.start()]) else 0
