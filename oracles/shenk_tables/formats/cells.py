"""Cleaning up cell text, and recognising column headings, titles and the dice in them."""

import re
import unicodedata
from collections.abc import Sequence

from shenk import clean, fold
from shenk_tables.random_tables import RESULTS

ROLLS = {
    "roll",
    "rolls",
    "range",
    "die",
    "dice",
    "#",
    "no",
    "nr",
    "number",
    "die roll",
    "dice roll",
}
LOWS = {"min", "minimum", "from", "low", "lo", "floor", "start", "lower"}
HIGHS = {"max", "maximum", "to", "high", "hi", "ceiling", "end", "upper"}
WEIGHTS = {"weight", "weights", "weighting", "chance", "probability", "frequency", "odds", "%"}
HEADINGS = {*ROLLS, *LOWS, *HIGHS, *WEIGHTS, *RESULTS, "name", "description", "item", "value"}
TOPICS = {
    word + s
    for word in ("complication", "encounter", "event", "effect", "surname")
    for s in ("", "s")
}
"""Column headings that, unlike `HEADINGS`, can also be a table's name."""

_DICE = r"\d{0,3}d(?:\d{1,7}|%|f\b)(?:;1?d\d+){0,2}(?:!|k[hl]\d)?(?: ?[-+−] ?(?:\d?d)?\d{1,4}\b)?"
_DICE_FIRST = re.compile(rf"(?i)\W{{0,3}}(?:(?:dice|roll):? )?({_DICE})(?!\w)[)\]`]?[ :.,–—-]*(.*)")
_DICE_LAST = re.compile(rf"(?i)(.*?) [(\[]?(?:roll )?({_DICE})[)\]:]{{0,2}}")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060"))


def tidy(text: str) -> str:
    """Normalise text to one line, with single spaces and no invisible characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", clean(text).translate(_INVISIBLE))
    return " ".join(text.split())


def excerpt(text: str, most: int = 40) -> str:
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"


def text_cells(text: str) -> dict[str, str]:
    """Split a row at `###` into its `text` and `description` cells."""
    text, _, description = text.partition("###")
    return {"text": text.strip()} | ({"description": description.strip()} if description else {})


def dice_in(title: str) -> tuple[str, str]:
    """Split `d12 Title` or `Title (d12)` into the dice ("" if none) and the rest."""
    if found := _DICE_FIRST.fullmatch(title):
        return found[1], found[2]
    if len(title) < 200 and (found := _DICE_LAST.fullmatch(title)):
        return found[2], found[1].rstrip(" :,–—-")
    return "", title


def label(cell: str) -> str:
    """Normalise a column heading for comparison. One that names dice becomes `roll`."""
    dice, rest = dice_in(cell)
    words = fold(re.sub(r"\(.{0,20}\)|[_*:.?]", " ", rest))
    words = re.sub(r"^(roll|range) (?=\w)| roll$", "", words)
    return "roll" if dice and words in ("", *HEADINGS) else words


def is_heading(text: str) -> bool:
    """Whether a line only names columns, as `d6 Result` does."""
    return all(label(word) in HEADINGS for word in text.split()[:9])


def parse_titles(titles: Sequence[str]) -> tuple[str, str, str]:
    """The name, the dice and the description in the lines over a table."""
    titles = [re.sub(r"^(.{1,60}) \1$", r"\1", title) for title in titles]  # printed twice
    split = [dice_in(title) for title in titles if not title.startswith("###")]
    name, *more = [rest.rstrip(":") for _, rest in split if not is_heading(rest)] or [""]
    more += [title.lstrip("# ").replace(r"\n", "") for title in titles if title.startswith("###")]
    return name, next((dice for dice, _ in reversed(split) if dice), ""), tidy(" ".join(more))
