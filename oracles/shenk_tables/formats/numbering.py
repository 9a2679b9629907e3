"""Turning rows as written into tables: which totals each row takes, and on what dice."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import NamedTuple

from shenk import Illegal, Notation
from shenk_tables.formats import layouts, ranges
from shenk_tables.formats.cells import excerpt, is_heading, parse_titles
from shenk_tables.random_tables import RandomTable, Report, Row

MOST_WEIGHT = 1_000_000
USUAL_SIDES = (3, 4, 6, 8, 10, 12, 20, 100)
_PAGE_HEADER = re.compile(r"(?:Chapter|CHAPTER|Page|PAGE|Part|PART) \d")


class WrittenRow(NamedTuple):
    """A line of a table, with its numbers or its weight as they were written."""

    line: int
    cells: dict[str, str]
    mark: str = ""
    weight: str = ""

    @property
    def words(self) -> str:
        return " ".join(filter(None, (self.mark, *self.cells.values())))


def tables(titles: Sequence[str], items: Sequence[WrittenRow], report: Report) -> list[RandomTable]:
    """Build tables from written rows. Numbers that restart after a title begin a new table."""
    if not any(item.mark for item in items):
        return [_from_weights(titles, items, report)] if items else []
    found: list[tuple[Sequence[str], list[Row]]] = []
    pending: list[WrittenRow] = []
    for item in items:
        rows = found[-1][1] if found else []
        expected = _next_total(rows[-1].high, rows) if rows else 1
        if not (spans := ranges.spans(item.mark, expected)):
            pending.append(item)
            continue
        if not rows or (pending and len(rows) > 1 and spans[0][0] <= rows[0].low < rows[-1].low):
            found.append(([*(() if rows else titles), *(one.words for one in pending)], rows := []))
        else:
            _attach(pending, rows[-1], report, follows=spans[0][0] == expected)
        if ranges.is_date(item.mark) and spans[0][0] != expected:
            report(
                item.line,
                f"a spreadsheet has made a date of a range, and {excerpt(item.mark)} is read as "
                f"{spans[0][0]}-{spans[0][1]}. Format that column as text, and type it again.",
            )
        if any(low > high for low, high in spans):
            report(item.line, f"{excerpt(item.mark)} runs backwards, and is read the other way.")
        rows += [Row(item.line, min(span), max(span), item.cells) for span in spans]
        pending = []
    if not found:
        return tables(titles, [WrittenRow(e.line, {"text": e.words}) for e in items], report)
    _attach(pending, found[-1][1][-1], report, follows=False)
    return [ranged(heads, rows, report) for heads, rows in found]


def ranged(titles: Sequence[str], rows: list[Row], report: Report, dice: str = "") -> RandomTable:
    """Build a table from rows that have totals. The dice are given, in a title, or inferred."""
    name, stated, about = parse_titles(titles)
    ends = {end for row in rows for end in (row.low, row.high) if abs(end) != ranges.OPEN_END}
    try:
        notation = Notation(dice or stated or _infer_dice(ends))
    except Illegal as error:
        if not (dice or stated):
            raise Illegal(f"line {rows[0].line}: no dice suit these numbers. {error}") from None
        report(rows[0].line, f"{error} The dice are worked out from the rows instead.")
        return ranged([name], rows, report, "")
    if min(ends) == 0 and max(ends) + 1 == notation.totals()[-1] and notation.totals()[0] == 1:
        notation = Notation(f"{notation}-1")  # numbered from 0, like a d10's faces
    totals = notation.totals()
    if len(totals[: MOST_WEIGHT + 1]) > MOST_WEIGHT:
        raise Illegal(
            f"line {rows[0].line}: {notation} is over the limit of {MOST_WEIGHT:,} totals."
        )
    kept: list[Row] = []
    for row in rows:
        row.low = min(row.high, totals[0]) if row.low == -ranges.OPEN_END else row.low
        if row.high == ranges.OPEN_END and not notation.explodes:
            row.high = max(row.low, totals[-1])
        if not any(row.cells.values()):
            report(row.line, "the row has no text, and is left out.")
        elif kept and _can_merge(kept[-1], row, totals):
            kept[-1].high = row.high
        else:
            kept.append(row)
    return RandomTable(name, str(notation), kept, about)


def _can_merge(before: Row, row: Row, totals: Sequence[int]) -> bool:
    """Whether two ranges of one row, as in `3-4;1-6`, have no possible total between them."""
    if before.cells is not row.cells or before.high >= row.low:
        return False
    return bisect_left(totals, before.high + 1) == bisect_left(totals, row.low)


def _next_total(high: int, rows: Sequence[Row]) -> int:
    """The total that follows `high`. On a d66, 21 follows 16."""
    return high + 5 if rows[0].low == 11 and high % 10 == 6 else high + 1


def _attach(pending: Sequence[WrittenRow], above: Row, report: Report, *, follows: bool) -> None:
    """Append unnumbered lines to the row above if they seem to continue it, or report them."""
    for item in pending:
        if is_heading(item.words):  # the header, repeated on a new page
            continue
        continues = follows or item.words[:1].islower() or not above.text
        continues &= not _PAGE_HEADER.match(item.words)
        if continues and not item.mark and item.cells.keys() <= above.cells.keys():
            for column, text in item.cells.items():
                above.cells[column] = layouts.joined(above.cells[column], text)
        else:
            report(item.line, f"{excerpt(item.words)} has no number or range, and is left out.")


def _infer_dice(ends: set[int]) -> str:
    least, most = min(ends), max(ends)
    for digits in (2, 3):
        if least > 10 and all(re.fullmatch(rf"[1-6]{{{digits}}}", str(end)) for end in ends):
            return "d" + "6" * digits
    if 1 < least <= 6 and most % least == 0 and most // least in USUAL_SIDES:
        return f"{least}d{most // least}"
    return from_to(min(1, least), most)


def _from_weights(
    titles: Sequence[str], items: Sequence[WrittenRow], report: Report
) -> RandomTable:
    """Build a table from unnumbered rows, giving each as many totals as its weight."""
    name, dice, about = parse_titles(titles)
    weights = [_weight(item, report) for item in items]
    scale = lcm(*(weight.denominator for weight in weights))
    shares = [int(weight * scale) for weight in weights]
    if not 0 < (whole := sum(shares)) <= MOST_WEIGHT:
        raise Illegal(f"line {items[0].line}: weights must come to 1 to {MOST_WEIGHT:,} parts.")
    totals: Sequence[int] = range(1, whole + 1)
    stated, dice = dice, from_to(1, whole)
    with suppress(Illegal):
        possible = Notation(stated).totals()[: MOST_WEIGHT + 1]
        if len(possible) == whole or (len(possible) > whole > 1 and set(shares) == {1}):
            totals, dice = possible, stated
        elif whole == 1:  # one line under “Sword (d6)” is no table on that die
            name = titles[0] if titles else name
        elif set(shares) == {1}:
            report(items[len(possible)].line, f"{whole} rows outrun {stated}, so {dice} is used.")
    rows = [
        Row(item.line, totals[end - share], totals[end - 1], item.cells)
        for item, share, end in zip(items, shares, accumulate(shares), strict=True)
        if share
    ]
    table = ranged([], rows, report, dice)
    table.name, table.about = name, about
    return table


def from_to(low: int, high: int) -> str:
    """Notation for one die with totals `low` to `high`. 66 sides is `d066`, as `d66` differs."""
    sides = high - low + 1
    return f"d{'0' if sides in (66, 666) else ''}{sides}{low - 1:+}".removesuffix("+0")


def _weight(item: WrittenRow, report: Report) -> Fraction:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|[\s%x×]", "", item.weight).replace(",", ".")
    if re.fullmatch(r"\d{1,9}(\.\d*)?([eE][-+]?0*\d)?|\.\d+|\d{1,4}/[1-9]\d{0,3}", text[:40]):
        return Fraction(text[:40]) if "/" in text else round(Fraction(text[:40]), 4)
    if item.weight:
        report(item.line, f"{excerpt(item.weight)} is no weight, and is read as 1.")
    return Fraction(1)
