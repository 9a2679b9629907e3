"""Plain text with one row per line, numbered or not, as typed or pasted from a book."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from shenk import Illegal, Notation
from shenk_tables.formats import layouts, numbering, ranges
from shenk_tables.formats.cells import TOPICS, dice_in, excerpt, is_heading, label, text_cells, tidy
from shenk_tables.formats.layouts import Line
from shenk_tables.formats.numbering import WrittenRow
from shenk_tables.random_tables import RandomTable, Report

BULLET = re.compile(r"[-*+•◦▪‣·–—] +(?:\[[ xX]\] )?")
DIVIDER = re.compile(r"(?:[-=_*~] ?){3,}")
_WEIGHT = re.compile(r"(.*\S) ?\^ ?(\d[\d.,]*)")


def read(lines: Sequence[Line], titles: Sequence[str], report: Report) -> list[RandomTable]:
    paragraphs: list[list[Line]] = [[]]
    for number, line in lines:
        above = paragraphs[-1]
        if not (text := re.sub(r"^\*\*(.+)\*\*$", r"\1", tidy(line))) or DIVIDER.fullmatch(text):
            if above:
                paragraphs.append([])
        elif above and text[0].islower() and BULLET.match(above[-1][1]):
            above[-1] = above[-1][0], layouts.joined(above[-1][1], text)
        else:
            above.append((number, text))
    paragraphs = list(filter(None, paragraphs))
    written = [line for paragraph in paragraphs for line in paragraph]
    if is_numbered(rearranged := layouts.one_row_per_line(written)):
        return listed(rearranged, titles, report)
    spaced = all(len(paragraph) == 1 for paragraph in paragraphs)
    groups: list[tuple[list[str], list[Line]]] = [(list(titles), [])]
    for at, paragraph in enumerate([written] if spaced else paragraphs):
        heads, rows = groups[-1]
        alone = len(paragraph) == 1 and not rows and at + 1 < len(paragraphs)
        while paragraph and (alone or _is_title(paragraph, first=not rows)):
            if rows:
                groups.append((heads := [], rows := []))
            number, title = paragraph.pop(0)
            heads.append(title)
            if re.match(r"\d+d\d+ [a-z]", title) and not alone:
                report(number, f"{excerpt(title)} is read as the title. If it is not, add one.")
        rows += paragraph
    return [
        table for heads, rows in groups for table in listed(_split_comma_list(rows), heads, report)
    ]


def _split_comma_list(rows: list[Line]) -> list[Line]:
    """Split a table that is one line of short entries with commas between them."""
    entries = [(n, part.strip()) for n, text in rows for part in text.rstrip(".,").split(",")]
    is_run = len(rows) == 1 and entries[2:] and all(0 < len(text) <= 40 for _, text in entries)
    return entries if is_run else rows


def listed(lines: Sequence[Line], titles: Sequence[str], report: Report) -> list[RandomTable]:
    """Make tables from lines that are one row each, stripping any bullets."""
    if 2 * sum(bool(BULLET.match(text)) for _, text in lines) > len(lines):
        lines = [(n, BULLET.sub("", text, 1) if BULLET.match(text) else text) for n, text in lines]
    numbered, rows = is_numbered(lines), list[WrittenRow]()
    all_ones = all(text.startswith("1. ") for _, text in lines)  # Markdown renumbers these
    for number, text in lines:
        if text.startswith("###") and numbered and not any(row.mark for row in rows):
            titles = [*titles, text]
        elif rows and text.startswith("###"):
            rows[-1].cells.update(description=text.lstrip("# "))
        elif all_ones:
            rows.append(WrittenRow(number, text_cells(text[3:])))
        elif numbered and (lead := ranges.NUMBERED_LINE.fullmatch(text)):
            rows.append(WrittenRow(number, text_cells(lead["text"]), lead["mark"]))
        else:
            cells = text_cells(text)
            weighted = not numbered and _WEIGHT.fullmatch(cells["text"])
            cells["text"], weight = weighted.groups() if weighted else (cells["text"], "")
            rows.append(WrittenRow(number, cells, weight=weight))
    return numbering.tables(titles, rows, report)


def are_cards(marks: Iterable[str]) -> bool:
    """Whether these are playing cards, whose numbers are no totals of dice."""
    marks = {mark.lower() for mark in marks}
    faces, numbers = {"j", "q", "k", "jack", "queen", "king"}, set(map(str, range(2, 11)))
    return bool(marks & faces and marks & numbers) and "1" not in marks


def is_numbered(lines: Sequence[Line]) -> bool:
    """Whether the leading numbers count the rows. In `3 wolves` and `10 coins` they do not."""
    if are_cards(text.split()[0].rstrip(".:)") for _, text in lines[:60] if text.strip()):
        return False
    leads = [lead for _, text in lines if (lead := ranges.NUMBERED_LINE.fullmatch(text))]
    spans = [found for lead in leads if (found := ranges.spans(lead["mark"], 2))]
    if not spans or 4 * len(spans) < len(lines):
        return False
    steps = [(a[-1][1], b[0][0], a[0][0] - b[-1][1]) for a, b in pairwise(spans)]
    in_turn = sum(low - high in (1, 5) or back == 1 for high, low, back in steps)
    punctuated = sum(bool(re.match(r"[\d–-]+[.):] ", text)) for _, text in lines)
    if 2 * punctuated > len(lines):
        return True
    rising = 2 * len(spans) > len(lines) and all(low >= high for high, low, _ in steps)
    ranged = 2 * sum(found[0][0] < found[0][1] for found in spans) >= len(spans)
    return (rising and ranged and spans[0][0][0] <= 1) or (0 < 2 * in_turn >= len(steps))


def _is_title(lines: Sequence[Line], *, first: bool) -> bool:
    """Whether the top line is a title. `d6 Wolves` may be one, but `2d6 wolves` is a row."""
    (_, top), rest = lines[0], [text for _, text in lines[1:] if not text.startswith("###")]
    if not rest or (top.startswith("###") and not first):
        return False
    if top.startswith(("#", "//")) or top.endswith(":") or (first and is_heading(top)):
        return True
    if (first and label(top) in TOPICS) or (BULLET.match(rest[0]) and not BULLET.match(top)):
        return True
    dice, name = dice_in(top)
    with suppress(Illegal):
        if len(Notation(dice).totals()[: len(rest) + 1]) == len(rest):
            return True
    unlike = not any(dice_in(text)[0] for text in rest)
    return bool(dice) and unlike and (top.startswith(("d", "D")) or not name[:1].islower())
