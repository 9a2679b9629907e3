"""Small tools for the words that people type and read."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from shenk.core.errors import Illegal

_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # colours and cursor moves
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # window titles, links, the clipboard
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]"
)

_STOP_WORDS = {
    *("about", "after", "alway", "been", "every", "from", "have", "into", "never", "nobod"),
    *("that", "their", "them", "there", "they", "this", "were", "what", "when", "which", "with"),
    *("worke", "your"),
}
BAR = "█░"
_SENTENCE_END = re.compile(
    r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\n\d)(?<!^\d)"""
    r"""[.!?…]["”’')*_»]{0,3}(?=\s+[^\sa-z])"""
    r"|[\u3002\uff01\uff1f][」』”]?(?![」』”])|\S(?=[ ]{0,3}\n\s*\S)"
)


def clean(text: str) -> str:
    """Strip terminal escapes, control characters and lone surrogates from text."""
    if text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _ESCAPES.sub("", re.sub(r"\r\n?", "\n", text)).replace("\t", " ")


def fold(text: str) -> str:
    """Normalise text for comparison: no case, accents or extra space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("’", "'"))
        for accent in filter(unicodedata.combining, set(text)):
            text = text.replace(accent, "")
    return " ".join(text.casefold().split())


def keywords(text: str) -> set[str]:
    """The set of a text's significant words, each cut to five letters as a rough stem."""
    return {word[:5] for word in re.findall(r"\w{4,}", fold(text))} - _STOP_WORDS


def sentences(text: str) -> list[str]:
    """Split text into sentences, keeping leading spaces so that they join up again."""
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if start < end]


def restates(text: str, statement: str) -> bool:
    """Whether a text contains most of a statement's keywords."""
    wanted = _cached_keywords(statement)
    if len(wanted) < 3:
        whole = fold(statement).strip(".")
        found = whole and whole in fold(text)
        return bool(found and re.search(rf"(?<!\w){re.escape(whole)}(?!\w)", fold(text)))
    return 3 * len(wanted & _cached_keywords(text)) > 2 * len(wanted)


_cached_keywords = lru_cache(maxsize=50_000)(keywords)


def capital(text: str) -> str:
    """Capitalise the first letter, and leave the rest unchanged."""
    return text[:1].upper() + text[1:]


def bar(value: int, most: int) -> str:
    """Draw a progress bar of ten cells, full only at `most` and empty only at 0."""
    filled = 10 if value >= most else min(9, -(-10 * value // most))
    return BAR[0] * filled + BAR[1] * (10 - filled)


def without_bars(row: Sequence[str]) -> list[str]:
    """Replace a row's bars with words, or drop them if the row already has a number."""
    has_number = any(sign.isdigit() for cell in row for sign in cell)

    def words(found: re.Match[str]) -> str:
        return "" if has_number else f"{found[0].count(BAR[0])}/10 full"

    return [re.sub(f"[{BAR}]{{10}}", words, cell) for cell in row]


def plural(count: int, one: str, many: str = "") -> str:
    """Format a count with its noun: `1 die`, `3 dice`."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def listing(items: Iterable[str], last: str = "and") -> str:
    """Join items as in a sentence: `a, b and c`."""
    *most, final = list(items) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def identify(text: str, labels: Mapping[str, str]) -> str:
    """Return the key that `text` names, by key, label or unique prefix, or raise `Illegal`."""
    typed = fold(text)
    names = {key: (fold(key), fold(label)) for key, label in labels.items()}
    for found in (
        [key for key, forms in names.items() if typed in forms],
        [key for key, forms in names.items() if any(form.startswith(typed) for form in forms)],
        [key for key, (_, label) in names.items() if f" {typed}" in label],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise Illegal(
                f"{quote(text)} could mean {listing(map(labels.__getitem__, found), 'or')}."
            )
    spellings = {form: key for key, forms in names.items() for form in forms}
    near = get_close_matches(typed[:40], spellings, n=1)
    guess = f" Did you mean {labels[spellings[near[0]]]}?" if near else ""
    raise Illegal(f"{quote(text)} is not on offer.{guess}")


def quote(text: str, most: int = 40) -> str:
    """Put text in quotation marks for a message, shortened to `most` characters."""
    text = " ".join(clean(text).split())
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
