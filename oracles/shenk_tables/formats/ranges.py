"""The numbers beside a row: `3`, `1-10`, `96–00`, `11+`, `3-6;1`, or a spreadsheet's `10-Jan`."""

import re
import unicodedata
from datetime import date, timedelta
from itertools import product

Span = tuple[int, int]

OPEN_END = 10**9
"""Stands for infinity in an open range such as `11+`."""

_N = r"[-+]?\d{1,7}"
_BETWEEN = r" ?(?:-{1,2}|~|\.\.\.?|to) ?"
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—\u2015−", "-") | {"\u301c": "~"})
_MONTHS = (
    *("jan|ene|gen", "feb|fev|fév", "mar|mär|mrz|mrt", "apr|avr|abr", "may|mai|mag|mei"),
    *("jun|juin|giu", "jul|juil|lug", "aug|ao|ago", "sep|set", "oct|okt|ott|out", "nov"),
    "dec|dez|déc|dic",
)
_MONTH = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({names})' for names in _MONTHS)})[a-zû]{{0,6}}")
_DATE_SERIALS = range(36_526, 60_000)  # this century's dates, when a sheet shows them as numbers

NUMBERED_LINE = re.compile(
    r"[#(\[]?(?P<mark>(?:[<>≤≥]=? ?)?[-+−–]?\d{1,7}"
    r"(?: ?(?:[-\u2010-\u2015−~;]{1,2}|\.\.|to) ?−?\d{1,7}\b){0,3}"
    r"(?:,\d\d?\b)*(?:\+|[-–−](?=:)| or (?:less|more|lower|higher))?)"
    r"(?: ?\.{3,}\s*|[.):\]](?!\d)\s*|\s+[-–—:=]\s+|\s+|—(?=\D)|$)(?P<text>.*)"
)
"""A line that starts with its numbers."""


def spans(mark: str, expected: int = 1) -> list[Span]:
    """The ranges that a row's mark covers, or []. `expected` is the total after the row above."""
    if len(mark) > 60 or not re.search(r"\d", mark):
        return []
    dated = _spans_from_date(text := _normalize(mark))
    fitting = [span for span in dated if span[0] == expected]
    return fitting[:1] or _literal_spans(text, expected) or dated[:1]


def is_date(mark: str) -> bool:
    return bool(_spans_from_date(_normalize(mark))) and not _literal_spans(_normalize(mark), 1)


def _normalize(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).lower().translate(_DASHES).strip("=\"'`*#()[]%:. ")


def _literal_spans(text: str, expected: int) -> list[Span]:
    text = re.sub(r"[.,]0{1,2}$|(?<=\d),(?=\d{3}\b)", "", text)
    if found := re.fullmatch(rf"({_N})(?:{_BETWEEN}({_N}))?", text):
        low, last = int(found[1]), found[2] or found[1]
        # On a d10 or a d100, the noughts are the highest face.
        noughts = not last.strip("0") and (low > 0 or (not found[2] and expected > 1))
        high = 10 ** len(last) if noughts and (len(last) > 1 or expected > 1) else int(last)
        return [(low if found[2] else high, high)]
    if found := re.fullmatch(rf"({_N}) ?(?:\+|(?:or|and) (?:more|higher|above|over|up))", text):
        return [(int(found[1]), OPEN_END)]
    if found := re.fullmatch(rf"({_N}) ?(?:-|or (?:less|lower|below|under))", text):
        return [(-OPEN_END, int(found[1]))]
    if found := re.fullmatch(rf"([<>≤≥]=?) ?({_N})", text):
        number = int(found[2]) + {"<": -1, ">": 1}.get(found[1], 0)
        return [(-OPEN_END, number) if found[1][0] in "<≤" else (number, OPEN_END)]
    if re.fullmatch(r"\d(?:-\d)?(?: ?; ?\d\d?(?:-\d\d?)?){1,2}", text):
        *leading, (low, high) = (_literal_spans(part.strip(), 0)[0] for part in text.split(";"))
        digits = product(*(range(a, b + 1) for a, b in leading))
        starts = (10 * int("".join(map(str, start))) for start in digits)
        return [(start + low, start + high) for start in starts]
    if re.fullmatch(r"[\d-]+(?: ?(?:,|&|or) ?[\d-]+)+|\d+/\d+", text):
        parts = [_literal_spans(part.strip(), expected) for part in re.split(r",|&|or|/", text)]
        return [span for part in parts for span in part] if all(parts) else []
    return []


def _spans_from_date(text: str) -> list[Span]:
    """The ranges that a spreadsheet could have taken for this date, the likeliest first."""
    if text.isdecimal() and int(text) in _DATE_SERIALS:
        text = str(date(1899, 12, 30) + timedelta(int(text)))
    text = re.sub(r"[ t]0?0:00(:00)?$", "", text)
    if re.fullmatch(r"[\d\s,-]*,[\d\s,-]*|.* / .*", text):  # a list, or two figures
        return []
    text = _MONTH.sub(lambda month: f" {month.lastindex} ", text).strip()
    if not re.fullmatch(r"\d+(?:[-/., ]+\d+){1,2}", text) or re.fullmatch(r"\d+[-,.]\d+", text):
        return []
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    year = max(numbers) if max(numbers) > 1900 else numbers[-1] if len(numbers) == 3 else 0
    if year:
        numbers.remove(year)
    low, high = min(numbers), max(numbers)
    if high > 100:
        return []
    found = [(low, high)] if len(numbers) == 2 else []
    if year and (low == 1 or len(numbers) == 1):
        found.append((high, year % 100 or 100))
    return found
