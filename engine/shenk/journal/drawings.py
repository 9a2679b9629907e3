"""Layout of the HTML page's SVG drawings: the web, as a network and as arcs, and gauge plots."""

import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby
from random import Random
from typing import NamedTuple

from rich.cells import cell_len

from shenk.core.keepsake import Knot
from shenk.journal.readable import GaugeValue, Tie, one_line

Cell = tuple[int, int]
Point = tuple[float, float]
MOST_ARRANGED = 60
"""A larger web is drawn only as a list with arcs, in the order in which it grew."""
CELL_WIDTH, CELL_HEIGHT, BOX = 156, 88, (120, 48)
ROW_HEIGHT, LIST_WIDTH, ARC_MARGIN = 26, 360, 132
PLOT = (300, 64)


class Drawing(NamedTuple):
    size: Point
    knots: list[tuple[Knot, Point, list[str]]]  # each with its label's lines
    ties: list[tuple[Tie, str]]  # each with its SVG path


class Graph(NamedTuple):
    name: str
    path: str
    least: int
    most: int
    first: int
    last: int
    end: int


def net(knots: Sequence[Knot], ties: Sequence[Tie]) -> Drawing | None:
    """Lay the web out as boxes in staggered rows, for a wide screen or paper."""
    if len(knots) > MOST_ARRANGED:
        return None
    columns = min(5 + (len(knots) > 36), math.ceil(math.sqrt(len(knots))) + 1)
    rows = range(math.ceil(1.5 * len(knots) / (columns - 0.5)))
    grid = [(2 * x + y % 2, y) for y in rows for x in range(columns - y % 2)]
    cells = _arranged(knots, ties, grid, penalty=40)
    left, top = (min(axis) for axis in zip(*cells.values(), strict=True))
    at = {
        id: ((x - left + 1) * CELL_WIDTH / 2, (y - top + 0.5) * CELL_HEIGHT)
        for id, (x, y) in cells.items()
    }
    right, bottom = (max(axis) for axis in zip(*at.values(), strict=True))
    return Drawing(
        (right + CELL_WIDTH / 2, bottom + CELL_HEIGHT / 2),
        [(knot, at[knot.id], _wrapped_name(knot, 17, 3)) for knot in knots],
        [(tie, "M{:g} {:g}L{:g} {:g}".format(*at[tie.one.id], *at[tie.other.id])) for tie in ties],
    )


def arcs(knots: Sequence[Knot], ties: Sequence[Tie]) -> Drawing:
    """Lay the web out as a list of names, with ties as arcs in the margin, to fit a phone."""
    grid = [(0, y) for y in range(len(knots))]
    cells = {knot.id: cell for knot, cell in zip(knots, grid, strict=True)}
    cells = _arranged(knots, ties, grid, penalty=0) if len(knots) <= MOST_ARRANGED else cells
    at = {id: (y + 0.5) * ROW_HEIGHT for id, (_, y) in cells.items()}
    spans = [sorted((at[tie.one.id], at[tie.other.id])) for tie in ties]
    squeeze = min(0.9, (ARC_MARGIN - 4) / max((low - high for high, low in spans), default=1))
    paths = (
        f"M{ARC_MARGIN} {a:g}A{(b - a) * squeeze:.0f} {(b - a) / 2:g} 0 0 0 {ARC_MARGIN} {b:g}"
        for a, b in spans
    )
    return Drawing(
        (LIST_WIDTH, len(knots) * ROW_HEIGHT),
        [(knot, (ARC_MARGIN, at[knot.id]), _wrapped_name(knot, 31, 1)) for knot in knots],
        list(zip(ties, paths, strict=True)),
    )


def plots(readings: Sequence[GaugeValue]) -> list[Graph]:
    """A line of steps for each gauge. A scene's readings share its width."""
    first, last = readings[0].scene, readings[-1].scene
    times: list[float] = []
    for scene, run in groupby(readings, lambda one: one.scene):
        count = len(list(run))
        times += ((scene - first + step / count) / (last - first + 1) for step in range(count))
    made = []
    for name in readings[-1].gauges:
        values = [one.gauges.get(name, 0) for one in readings]
        least, most = min(0, *values), max(1, *values)
        heights = [PLOT[1] * (most - value) / (most - least) for value in values]
        changes = (
            next(run) for _, run in groupby(zip(times, heights, strict=True), lambda p: p[1])
        )
        steps = "".join(f"H{PLOT[0] * time:.1f}V{height:.1f}" for time, height in changes)
        path = f"M0 {heights[0]:.1f}{steps}H{PLOT[0]}"
        made.append(Graph(name, path, least, most, first, last, values[-1]))
    return made


def _arranged(
    knots: Sequence[Knot], ties: Sequence[Tie], grid: list[Cell], penalty: int
) -> dict[str, Cell]:
    """Place knots by simulated annealing, for short ties. One behind a box costs `penalty`."""
    cells = {knot.id: cell for knot, cell in zip(knots, grid, strict=False)}
    id_at = {cell: id for id, cell in cells.items()}
    pairs = [(tie.one.id, tie.other.id) for tie in ties]
    touching = {id: {pair for pair in pairs if id in pair} for id in cells}
    crossed = Counter[Cell]()

    def tally(moved: set[tuple[str, str]], sign: int) -> float:
        """Add (1) or remove (-1) these ties in the crossing counts, and return their cost."""
        cost = 0.0
        for one, other in moved:
            (x, y), (to_x, to_y) = cells[one], cells[other]
            cost += math.hypot(to_x - x, 1.4 * (to_y - y)) ** 1.5
            for across, down in _cells_crossed(to_x - x, to_y - y) if penalty else ():
                crossed[cell := (x + across, y + down)] += sign
                cost += penalty * (cell in id_at)
        return cost

    def swap(one: Cell, other: Cell) -> float:
        ids = {to: id_at[at] for at, to in ((one, other), (other, one)) if at in id_at}
        moved = set().union(*(touching[id] for id in ids.values()))
        before = tally(moved, -1) + penalty * sum(crossed[at] for at in (one, other) if at in id_at)
        id_at.pop(one, None), id_at.pop(other, None)
        id_at.update(ids)
        cells.update({id: cell for cell, id in ids.items()})
        return penalty * sum(crossed[at] for at in ids) + tally(moved, 1) - before

    tally(set(pairs), 1)
    near = {cell: sorted(grid, key=partial(math.dist, cell))[:14] for cell in grid}
    random, steps = Random(1), 600 * len(knots)
    for step in range(steps if pairs else 0):
        one, other = random.sample(random.choice(pairs), 2)
        move = cells[one], random.choice(near[cells[other]] if step % 4 else grid)
        if swap(*move) > 40 * 0.02 ** (step / steps) * random.expovariate(1):
            swap(*move)
    return cells


@cache
def _cells_crossed(across: int, down: int) -> list[Cell]:
    """The cells whose boxes a straight tie would touch on its way."""
    way = [(across * part / 40, down * part / 40) for part in range(41)]
    wide, tall = (BOX[0] + 8) / CELL_WIDTH, (BOX[1] + 8) / CELL_HEIGHT / 2
    near = {
        (column, round(y))
        for x, y in way
        for column in (math.floor(x), math.ceil(x))
        if abs(column - x) < wide and abs(round(y) - y) < tall and (column + round(y)) % 2 == 0
    }
    return sorted(near - {(0, 0), (across, down)})


def _wrapped_name(knot: Knot, width: int, most: int) -> list[str]:
    name = one_line(knot.name)[:200]
    width = max(4, width * len(name) // max(len(name), cell_len(name), 1))
    lines = textwrap.wrap(name, width)
    if len(lines) > most:
        lines[most - 1 :] = [" ".join(lines[most - 1 :])[: width - 1].rstrip() + "…"]
    return lines
