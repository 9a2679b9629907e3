"""Tables from rows of cells (pipe tables, CSV, TSV): finding the header and each column's role."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from shenk import fold
from shenk_tables.formats import layouts, numbering, plain, ranges
from shenk_tables.formats.cells import (
    HEADINGS,
    HIGHS,
    LOWS,
    ROLLS,
    TOPICS,
    WEIGHTS,
    dice_in,
    is_heading,
    label,
    text_cells,
    tidy,
)
from shenk_tables.formats.layouts import Grid
from shenk_tables.formats.numbering import WrittenRow
from shenk_tables.random_tables import RandomTable, Report

SAMPLE = 200  # how many rows are looked at, to tell what a file or a column is
_SUMS = ("total", "totals", "sum", "grand total")  # a spreadsheet's last row
_DASH = re.compile(r"[-–—]{1,3}")
_NUMBER = re.compile(r"[\d.,]+(?:[eE][-+]?\d+)? ?%?")


def delimited(
    text: str, titles: Sequence[str], report: Report, first: int = 1
) -> list[RandomTable] | None:
    """The tables in CSV or TSV, or None if the text is neither. It starts at line `first`."""
    text = re.sub(r"(?i)\A\"?sep=.\"?(?=\n)", "", text)
    top = "\n".join(text.split("\n")[: 2 * SAMPLE])
    score, delimiter = max(((_score(top, one), one) for one in "\t|;,"), key=lambda pair: pair[0])
    if score:
        grid = [(n + first - 1, cells) for n, cells in _split(text, delimiter)]
        return read(grid, titles, report, glue=f"{delimiter} ")
    with suppress(csv.Error):
        grid = _split(text, ",", forgiving=False)
        if re.search(r'(?m)^"', text) and all(len(cells) < 2 for _, cells in grid):
            return plain.read(
                [(n + first - 1, "".join(cells)) for n, cells in grid], titles, report
            )
    return None


def read(
    grid: Grid, titles: Sequence[str], report: Report, *, headed: bool = False, glue: str = " | "
) -> list[RandomTable]:
    """Read a grid. `headed` means the top row is a header; `glue` rejoins cells split in error."""
    if not (filled := [row for row in grid if any(row[1])]):
        return []
    may_weigh = not headed  # in a pipe table, unlabelled numbers are prices, not weights
    if headed and not any(grid[0][1]):  # Markdown needs a header, so people leave it blank
        grid, headed = filled, False
        if not any(any(cells[1:]) for _, cells in grid) and not is_heading(grid[0][1][0]):
            return plain.listed([(n, cells[0]) for n, cells in grid], titles, report)
    if len(parts := layouts.split_side_by_side(filled)) > 1:
        return [
            table
            for part in parts
            for top in [part[0][1]]
            for table in read(part, top[1:2] if dice_in(top[0]) == (top[0], "") else [], report)
        ]
    if (turned := layouts.transposed(filled)) is not filled:
        grid, headed = turned, False
    used = sorted({at for _, cells in grid for at, cell in enumerate(cells) if cell})
    if len(used) == 1 and not headed:
        return plain.read([(n, "".join(cells)) for n, cells in grid], titles, report)
    rows = [(n, [cells[at] for at in used if at < len(cells)]) for n, cells in grid]
    rest, header = _split_header(rows, headed)
    rows = [(n, cells) for n, cells in rows if any(cells)]
    start = len(rows) - len(rest)
    above = rows[: max(0, start - bool(header))]
    titles = [*titles, *(" ".join(filter(None, cells)) for _, cells in above)]
    width = len(header) or min((len(cells) for _, cells in rest if len(cells) > 1), default=1)
    rest = [(n, _fit_to_width(cells, width, glue)) for n, cells in rest if cells != header]
    header, rest = _stack_column_pairs(header or [""] * width, rest)

    marks, weight = _column_roles(header, rest, report, may_weigh=may_weigh)
    rolls = [at for at, cell in enumerate(header) if cell and _is_whole_die(_column(rest, at))]
    if len(rolls) > 1 and len(marks) == 1 and marks[0] in rolls and len(rolls) < len(header):
        return [
            table for at in rolls for table in _by_column(titles, header, rest, at, rolls, report)
        ]
    # A dash for its numbers marks a row that cannot come up.
    rest = [row for row in rest if not (marks and _DASH.fullmatch(row[1][marks[0]]))]
    spare = [at for at, cell in enumerate(header) if label(cell) in ("", "id", "index")]
    spare = [at for at in spare if marks + weight and _is_row_counter(_column(rest, at))]
    texts = sorted(set(range(len(header))).difference(marks, weight, spare))
    texts.sort(key=lambda at: bool(marks) and _is_numbers(_column(rest, at)))  # words first
    names = [
        header[at].removesuffix("?") or (f"column {at + 1}" if n else "text")
        for n, at in enumerate(texts)
    ]
    firsts = {name: n for n, name in reversed([*enumerate(names)])}
    names = [name if firsts[name] == n else f"{name} {n + 1}" for n, name in enumerate(names)]
    written = []
    for number, cells in rest if texts else ():
        row = dict(zip(names, (cells[at] for at in texts), strict=True))
        if "###" in row.get("text", ""):
            row |= text_cells(row["text"])
        mark = "-".join(re.sub(r"\.0$", "", cells[at]) for at in marks if cells[at])
        written.append(WrittenRow(number, row, mark, "".join(cells[at] for at in weight)))
    if weight and written and fold(next(iter(written[-1].cells.values()))).strip(":") in _SUMS:
        written.pop()
    titles += [dice for at in marks if (dice := dice_in(header[at])[0])]
    tables = numbering.tables(titles, written, report)
    for table in tables:
        table.optional = [header[at][:-1] for at in texts if header[at].endswith("?")]
    return tables


def _by_column(
    titles: Sequence[str], header: list[str], rows: Grid, at: int, rolls: list[int], report: Report
) -> list[RandomTable]:
    """The table for dice column `at`, where several dice columns share the same results."""
    kept = [at, *(one for one in range(len(header)) if one not in rolls)]
    own = [(n, [cells[one] for one in kept]) for n, cells in rows if cells[at]]
    dice, name = dice_in(header[at])
    top = rows[0][0], [dice or "Roll", *(header[one] for one in kept[1:])]
    tables = read([top, *own], titles, report, headed=True)
    for table in tables:
        table.name = ": ".join(filter(None, (table.name, name or dice)))
    return tables


def _is_whole_die(column: Sequence[str]) -> bool:
    """Whether a column covers consecutive totals from 1, with at least one range."""
    spans = _spans(column)
    is_whole = (
        spans[1:] and spans[0][0] == 1 and all(layouts.follows(*pair) for pair in pairwise(spans))
    )
    return bool(is_whole) and any(low < high for low, high in spans)


def _split(text: str, delimiter: str, *, forgiving: bool = True) -> Grid:
    """Parse CSV. If `forgiving`, bad quoting falls back to a plain split, so no rows are lost."""
    try:
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        rows = [(reader.line_num, cells) for cells in reader]
    except csv.Error:
        if not forgiving:
            raise
        rows = [(n, line.split(delimiter)) for n, line in enumerate(text.split("\n"), 1)]
        rows = [(n, [re.sub(r'^\s*"(.*)"\s*$', r"\1", cell) for cell in row]) for n, row in rows]
    return [(n - "".join(cells).count("\n"), list(map(tidy, cells))) for n, cells in rows]


def _score(text: str, delimiter: str) -> float:
    """How much like a grid the text is. Prose has commas too, but with a space after them."""
    rows = [cells for _, cells in _split(text, delimiter) if any(cells)]
    cut = [cells for cells in rows if len(cells) > 1]
    numbered = sum(any(map(ranges.spans, cells)) for cells in cut)
    headed = any(map(_is_header, cut[:10]))
    tight = len(re.findall(rf"(?m)^.*?{re.escape(delimiter)}(?! |\d{{3}}\b)", text))
    if 2 * len(cut) <= len(rows) and not (headed and numbered):
        return 0
    sure = headed + (2 * numbered > len(cut)) + (2 * tight > len(cut) or delimiter in "\t|")
    return sure and sure + len(cut) / len(rows)


def _is_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    known = sum(label(cell) in HEADINGS | TOPICS for cell in filled)
    return len(filled) > 1 and bool(known) and not any(map(ranges.spans, filled))


def _split_header(grid: Grid, headed: bool) -> tuple[Grid, list[str]]:
    """Return the rows under the header, and the header. Any rows over it are titles."""
    if headed and not any(map(ranges.spans, grid[0][1][:1])):
        return [row for row in grid[1:] if any(row[1])], grid[0][1]
    rows = [row for row in grid if any(row[1])]
    numbered = [any(map(ranges.spans, cells)) for _, cells in rows[:SAMPLE]]
    for at, (_, cells) in enumerate(rows[:10]):
        over_numbers = all(numbered[at + 1 : at + 3] or [False]) and not numbered[at]
        wide = at + 1 < len(rows) and sum(map(bool, cells)) >= max(
            2, sum(map(bool, rows[at + 1][1]))
        )
        if _is_header(cells) or (over_numbers and wide):
            return rows[at + 1 :], cells
    titles = next((at for at, (_, cells) in enumerate(rows[:10]) if sum(map(bool, cells)) > 1), 0)
    lone = sum(sum(map(bool, cells)) == 1 for _, cells in rows[titles:SAMPLE])
    return (rows[titles:] if not lone or any(numbered) else rows), []


def _fit_to_width(cells: list[str], width: int, glue: str) -> list[str]:
    if len(cells) <= width:
        return cells + [""] * (width - len(cells))
    return [*cells[: width - 1], glue.join(filter(None, cells[width - 1 :]))]


def _stack_column_pairs(header: list[str], rows: Grid) -> tuple[list[str], Grid]:
    """Stack side-by-side pairs of columns, as books print long tables, into one pair."""
    numbers = [_is_numbers(_column(rows, at)) for at in range(len(header))]
    if (
        len(header) < 4
        or numbers != [True, False] * (len(header) // 2)
        or len(set(header) - {""}) > 2
    ):
        return header, rows
    pairs = ((n, cells[at : at + 2]) for at in range(0, len(header), 2) for n, cells in rows)
    return header[:2], [(n, cells) for n, cells in pairs if any(cells)]


def _column_roles(
    header: list[str], rows: Grid, report: Report, *, may_weigh: bool
) -> tuple[list[int], list[int]]:
    """Find the columns that hold a row's totals, and the one that holds its weight."""
    labels = list(map(label, header))
    columns = [_column(rows, at) for at in range(len(header))]
    numeric = [at for at, column in enumerate(columns) if _is_numbers(column)]

    def headed(words: set[str]) -> list[int]:
        return [at for at in numeric if labels[at] in words][:1]

    weight = [at for at, word in enumerate(labels) if word in WEIGHTS and _is_weights(columns[at])]
    weight = weight[:1]
    if len(ends := headed(LOWS) + headed(HIGHS)) == 2:
        return ends, weight
    for a, b in pairwise(numeric):
        if b == a + 1 and b not in weight and _are_range_ends(columns[a], columns[b]):
            return [a, b], weight
    totals = [at for at in numeric if at not in weight and (not at or labels[at] in ("", *ROLLS))]
    if not may_weigh:
        totals = [at for at in totals if labels[at] in ROLLS or _is_series(columns[at])]
    totals += [at for at in numeric if at not in weight and _is_series(columns[at], ranged=True)]
    totals.sort(key=lambda at: (not _is_series(columns[at], ranged=True), labels[at] not in ROLLS))
    if may_weigh and not any(header) and not weight:
        weight = [
            at for at in numeric if not _like_totals(columns[at]) and _is_weights(columns[at])
        ][:1]
        if weight and weight != totals[:1] and not _is_row_counter(columns[totals[0]]):
            weight = []
        elif weight and (weight == [0] or len(header) > 2):
            report(
                rows[0][0], f"column {weight[0] + 1} is read as weights. A header would settle it."
            )
    marks = [at for at in totals if at not in weight][:1]
    if weight and marks and _is_row_counter(columns[marks[0]]) and not dice_in(header[marks[0]])[0]:
        header[marks[0]], marks = "", []  # it only counts the rows
    if weight and marks and dice_in(header[marks[0]])[0]:
        return marks, []  # the die gives the odds
    if weight and not marks and {"cost", "price"} & set(labels):
        how = "is read as the odds. If it is how heavy things are, add a column headed with a die."
        report(rows[0][0], f"the column {header[weight[0]]} {how}")
    return marks, weight


def _column(rows: Grid, at: int) -> list[str]:
    return [cells[at] for _, cells in rows[:SAMPLE] if cells[at] and not _DASH.fullmatch(cells[at])]


def _is_numbers(column: Sequence[str]) -> bool:
    if plain.are_cards(column):
        return False
    return 2 * sum(bool(ranges.spans(cell) or _NUMBER.fullmatch(cell)) for cell in column) > len(
        column
    )


def _is_weights(column: Sequence[str]) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell.replace("/", ""))) for cell in column) > len(column)


def _spans(column: Sequence[str]) -> list[ranges.Span]:
    return [found[0] for cell in column if (found := ranges.spans(cell, 2))]


def _is_row_counter(column: Sequence[str]) -> bool:
    """Whether a column just counts the rows, from 0 or from 1."""
    spans = _spans(column)
    return any(spans == [(n + first,) * 2 for n in range(len(column))] for first in (0, 1))


def _is_series(column: Sequence[str], *, ranged: bool = False) -> bool:
    """Whether, once sorted, most rows start where the one before left off."""
    spans = sorted(_spans(column))
    steps = [layouts.follows(a, b) for a, b in pairwise(spans)]
    wide = any(low < high for low, high in spans)
    return 2 * sum(steps) >= len(steps) and (wide or not ranged)


def _like_totals(column: Sequence[str]) -> bool:
    """Whether a column's numbers could be dice totals rather than weights."""
    spans = _spans(column)
    distinct = len(spans) == len(column) and 4 * len(set(spans)) > 3 * len(spans)
    return any(low < high for low, high in spans) or (distinct and _is_series(column))


def _are_range_ends(lows: Sequence[str], highs: Sequence[str]) -> bool:
    if len(lows) != len(highs):
        return False
    spans = _spans([f"{low}-{high}" for low, high in zip(lows, highs, strict=True)])
    ordered = len(spans) == len(lows) and all(low <= high for low, high in spans)
    return ordered and 2 * sum(layouts.follows(a, b) for a, b in pairwise(spans)) >= len(spans) - 1
