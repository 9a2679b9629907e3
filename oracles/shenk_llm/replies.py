"""A reply in prose, cut into sentences as it arrives."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from shenk import ShenkError, sentences

LONGEST_SPEECH = 600

_DATA = re.compile(r"\{|\[\s*[{\"]|```|<(?!thin)[!?a-zA-Z]{4}")
_JSON = re.compile(r"\{\s*[\"}]|\[\s*\{")
_MARKUP = re.compile(
    r"(?s)```.*?(?:```|\Z)"
    r"|</?(?:[biupq]|br|em|span|strong)\b[^<>\n]{0,200}>"  # whose words are story
    r"|<([a-zA-Z][\w-]*)[^<>\n]{0,200}(?<!/)>.*?(?:</\1>|(?=\n\n)|\Z)"
    r"|</?[a-zA-Z][^<>\n]{0,200}>"
)
_LABEL = re.compile(r"(?i)\A\W*(retold|passage|narration|gm|game master|answer|reply)\W*:\W*?\s+")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+")
_FINISHED = re.compile(r"[.!?…—\u3002\uff01\uff1f\u0964\u061f][\"”’')_»」』]*\s*\Z")


def stream_sentences(growing: Iterable[str], stopped: Callable[[], bool]) -> Iterator[str]:
    """Yield whole sentences from the `growing` text. `stopped` says if the reply was complete."""
    done, parts = 0, [""]
    for text in growing:
        if _DATA.match(text):
            raise ShenkError("The model sent data, not prose. Check that it is a chat model.")
        parts = speeches(_LABEL.sub("", _EMPHASIS.sub("", _without_data(text))).rstrip()) or [""]
        if len(parts[-1]) > 2 * LONGEST_SPEECH:
            raise ShenkError("The model would not finish a sentence. Try another with /model.")
        yield from filter(str.strip, parts[done:-1])
        done = max(done, len(parts) - 1)
    if parts[done:] and not (_FINISHED.search(parts[-1]) or stopped()):
        raise ShenkError("The model's reply broke off. If that keeps on, check its server.")
    yield from filter(str.strip, parts[done:])


def _without_data(text: str) -> str:
    """Strip JSON, tags and code. Anything not yet closed is stripped to the end."""
    text = _MARKUP.sub("", text)
    while found := _JSON.search(text):
        depths = accumulate((one in "{[") - (one in "]}") for one in text[found.start() :])
        end = next((at for at, depth in enumerate(depths, found.start() + 1) if not depth), None)
        text = text[: found.start()].rstrip(" ") + (text[end:] if end else "")
    return re.sub(r"  +", " ", text)


def speeches(text: str) -> list[str]:
    """Split into sentences, keeping a quotation whole, since its speaker often comes last."""
    parts: list[str] = []
    for sentence in sentences(text):
        if parts and _has_open_quote(parts[-1]) and "\n" not in sentence:
            parts[-1] += sentence
        else:
            parts.append(sentence)
    return parts


def _has_open_quote(text: str) -> bool:
    opened = len(re.findall(r"“|(?<!\S)['‘](?=\w)", text))
    closed = len(re.findall(r"”|(?<=\S)['’](?!\w)", text))
    return len(text) < LONGEST_SPEECH and (text.count('"') % 2 == 1 or opened > closed)
