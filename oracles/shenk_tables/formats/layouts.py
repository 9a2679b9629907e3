"""Undoing page layout: side-by-side columns, wrapped lines, and transposed tables."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from shenk_tables.formats import ranges
from shenk_tables.formats.cells import dice_in

Line = tuple[int, str]
Grid = list[tuple[int, list[str]]]

_MARK = r"\d{1,3}(?: ?[-–—] ?\d{1,3})?[.):]? "
_ROW_BREAKS = [re.compile(rf"(?<![-–—]) (?={_MARK}{text})") for text in ('[A-Z"“]', r"\S")]
_FACES = list("123456")


def one_row_per_line(lines: Sequence[Line]) -> list[Line]:
    """Rearrange lines that were copied from a printed page into one row per line."""
    return _unwrapped(_in_one_column(lines))


def joined(above: str, below: str) -> str:
    """Join a wrapped line to the one above, with no space if it broke at a hyphen."""
    return above + below if re.search(r"[^\W\d]-$", above[-2:]) else f"{above} {below}".strip()


def follows(above: ranges.Span, below: ranges.Span) -> bool:
    """Whether `below` starts right after `above` ends. On a d66, 21 comes after 16."""
    return below[0] - above[1] == 1 or (below[0] - above[1] == 5 and above[1] % 10 == 6)


def transposed(grid: Grid) -> Grid:
    """Turn a horizontal table, or a six-by-six d66 grid, into one row per result."""
    (top, header), *rows = [(n, list(filter(None, cells))) for n, cells in grid]
    faces = [[cells[0] for _, cells in rows if cells], header[-6:]]
    if faces == [_FACES, _FACES] and all(len(cells) == 7 for _, cells in rows):
        return [(n, [cells[0] + face, cells[int(face)]]) for n, cells in rows for face in _FACES]
    if len(rows) == 1 and 2 < len(header) == len(rows[0][1]) and all(map(ranges.spans, header[1:])):
        spans = [ranges.spans(cell, 2)[0] for cell in header[1:]]
        if all(follows(a, b) for a, b in pairwise(spans)):
            return [(top, list(pair)) for pair in zip(header, rows[0][1], strict=True)]
    return grid


def split_side_by_side(grid: Grid) -> list[Grid]:
    """Split tables that stand side by side on a sheet, each under its own dice and name."""
    dice = [
        [at for at, cell in enumerate(cells) if cell and dice_in(cell) == (cell, "")]
        for _, cells in grid[:3]
    ]
    top, starts = next(((n, at) for n, at in enumerate(dice) if at[1:] and not at[0]), (0, []))
    if not starts:
        return [grid]
    titles = [row for row in grid[:top] if sum(map(bool, row[1])) > 1]  # one for each table
    rows = [*titles, *grid[top:]]
    parts = [[(n, cells[a:b]) for n, cells in rows] for a, b in pairwise([*starts, None])]
    heads = [tuple(c for _, cells in one[: len(titles) + 1] for c in cells if c) for one in parts]
    return parts if len(set(heads)) > 1 and min(map(len, heads)) > 1 else [grid]


def _span(line: Line) -> ranges.Span | None:
    lead = ranges.NUMBERED_LINE.fullmatch(line[1])
    found = ranges.spans(lead["mark"], 2) if lead else []
    return (found[0][0], found[-1][1]) if found else None


def _in_one_column(lines: Sequence[Line]) -> list[Line]:
    if len(lines) == 1 and (
        found := re.fullmatch(r"(\D.{0,80}?):? (1[.)] .* 3[.)] .*)", lines[0][1])
    ):
        lines = [(lines[0][0], found[1]), (lines[0][0], found[2])]
    runs = groupby(lines, key=lambda line: _span(line) is not None)
    return [
        line for numbered, run in runs for line in (_split_rows(list(run)) if numbered else run)
    ]


def _split_rows(lines: list[Line]) -> list[Line]:
    """Split lines that hold several rows, but only if the resulting numbers are consecutive."""
    for cut in _ROW_BREAKS[: len(lines)]:  # a lone line, as in "1 Take 2 or 3", needs capitals
        parts = [(n, part) for n, text in lines for part in cut.split(text)]
        spans = sorted((span, part) for part in parts if (span := _span(part)))
        if len(spans) == len(parts) > len(lines) + 1 and all(
            follows(a, b) for (a, _), (b, _) in pairwise(spans)
        ):
            return [part for _, part in spans]
    return lines


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Drop page numbers (`47`) and rejoin wrapped text (`10 coins`) between consecutive rows."""
    numbered = [(at, span) for at, line in enumerate(lines) if (span := _span(line))]
    strays, last = set[int](), numbered[:1]
    for index, (at, span) in enumerate(numbered[1:], 1):
        words = re.sub(r"^\d+ ?", "", lines[at][1])
        unlike = not words or (words[0].islower() and re.match(r"\S+ [A-Z]", lines[last[0][0]][1]))
        resumes = any(follows(last[0][1], later) for _, later in numbered[index + 1 : index + 4])
        if unlike and resumes:
            strays.add(at)
        else:
            last = [(at, span)]
    kept: list[Line] = []
    for at, (number, text) in enumerate(lines):
        if at not in strays:
            kept.append((number, text))
        elif not text.isdecimal():
            kept[-1] = kept[-1][0], joined(kept[-1][1], text)
    return kept
