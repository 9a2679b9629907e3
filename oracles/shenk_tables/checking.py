"""What is wrong with a file's tables: gaps, overlaps, dead references and loops."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from shenk import Notation, listing
from shenk_tables import references, rolling
from shenk_tables.formats.cells import excerpt
from shenk_tables.random_tables import Problem, RandomTable, Row, TableFile
from shenk_tables.references import Reference

MOST_NAMED = 6


def problems(table_file: TableFile, exists: Callable[[Reference], bool]) -> list[Problem]:
    """A file's problems, by line. `exists` says whether a reference resolves outside the file."""
    siblings, found = references.index(table_file.tables), list(table_file.problems)
    for table in table_file.tables:
        found += _coverage(table)
        found += (
            Problem(row.line, _missing_table_message(one, row))
            for row in table.rows
            for one in references.references(row)
            if one.kind in ("slot", "table") and one.sure
            if not (rolling.sibling(one, siblings) or exists(one))
        )
    found += _loops(table_file.tables)
    return sorted({(one.line, one.message): one for one in found}.values())


def _missing_table_message(one: Reference, row: Row) -> str:
    is_wiki = any(f"[[{one.target}" in cell for cell in row.cells.values())
    note = " If it is a link to a note, that does no harm." if is_wiki else ""
    return f"there is no table {excerpt(one.target, 80)} for the row to roll on.{note}"


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}" if low < 0 else f"{low}-{high}"


def _coverage(table: RandomTable) -> Iterator[Problem]:
    """Find gaps and overlaps among the totals that can come up, so 17-20 is no gap on a d66."""
    dice = Notation(table.dice)
    totals, covered, furthest = dice.totals(), 0, table.rows[0]
    for row in sorted(table.rows, key=lambda row: row.low):
        start, end = bisect_left(totals, row.low), bisect_left(totals, row.high + 1)
        if row.low < totals[0] or start == end or row.high > totals[-1]:
            if not (dice.explodes and row.high > totals[-1]):
                how = "never" if start == end else "only in part"
                yield Problem(row.line, f"{span(row.low, row.high)} comes up {how} on {dice}.")
            if start == end:
                continue
        if start > covered:
            yield Problem(row.line, _gap_message(totals[covered], totals[start - 1], dice))
        elif start < covered and not (
            table.stacks and (row.low, row.high) == (furthest.low, furthest.high)
        ):
            shared = span(totals[start], totals[min(covered, end) - 1])
            drawn = "Both rows are drawn" if table.stacks else "The first row is used"
            yield Problem(row.line, f"an overlap at {shared} with line {furthest.line}. {drawn}.")
        if end > covered:
            covered, furthest = end, row
    if covered < len(totals):
        yield Problem(furthest.line, _gap_message(totals[covered], totals[-1], dice))


def _gap_message(low: int, high: int, dice: Notation) -> str:
    return f"a gap at {span(low, high)}, which no row covers on {dice}. It is rolled again."


def _loops(tables: list[RandomTable]) -> Iterator[Problem]:
    """Find cycles of references, and chains that are over the limits on depth or rolls."""
    siblings = references.index(tables)

    def links(table: RandomTable) -> Iterator[tuple[Row, RandomTable]]:
        for row in table.rows:
            for one in references.references(row):
                if one.kind in ("slot", "table") and (target := rolling.sibling(one, siblings)):
                    yield row, target

    depths: dict[str, int] = {}  # how deep each fully visited table's references go
    sizes: dict[str, int] = {}  # the most tables that a roll on each runs through
    for root in tables:
        if all(map(references.rolls_again, root.rows)):
            yield Problem(root.rows[0].line, "a loop: every row says to roll again.")
        path = {root.name: (root, links(root))} if root.name not in depths else {}
        while path:
            table, onward = path[next(reversed(path))]
            row, target = next(onward, (table.rows[0], None))
            if not target:
                below = (depths.get(one.name, 0) for _, one in links(table))
                depths[path.popitem()[0]] = depth = 1 + max(below, default=0)
                if depth == rolling.DEEPEST + 1:
                    yield Problem(row.line, f"its references nest past the limit of {depth - 1}.")
                by_line: Counter[int] = Counter()
                for one, inner in links(table):
                    by_line[one.line] += sizes.get(inner.name, 1)
                line, most = by_line.most_common(1)[0] if by_line else (0, 0)
                sizes[table.name] = 1 + most
                if most >= rolling.MOST_ROLLS and all(
                    sizes.get(t.name, 1) <= rolling.MOST_ROLLS for _, t in links(table)
                ):
                    yield Problem(
                        line,
                        f"it can roll on more than the limit of {rolling.MOST_ROLLS:,} tables.",
                    )
            elif target.name in path:
                names = list(path)
                yield Problem(row.line, _loop_message(names[names.index(target.name) :]))
            elif target.name not in depths:
                path[target.name] = target, links(target)


def _loop_message(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"a loop: {names[0]} refers to itself."
    more = [f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED else []
    return f"a loop: {listing([*names[:MOST_NAMED], *more])} lead back to one another."
