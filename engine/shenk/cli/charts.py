"""A simulation's results, as tables, histograms and JSON."""

import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from shenk.cli.shared import display
from shenk.core.events import Event
from shenk.core.text import clean, listing, plural
from shenk.simulation.runner import SimulatedCampaign
from shenk.simulation.statistics import UNENDED, Estimate, Measure, compare, report

Sides = Sequence[Sequence[SimulatedCampaign]]
"""The outcomes without the rules and with them, or just the latter."""
MOST_BARS = 12
EIGHTHS = " ▏▎▍▌▋▊▉"


def as_json(sides: Sides, wins: str) -> dict[str, Any]:
    *without, ruled = (
        {**report(side, wins), "temperaments": _by_temperament(side, wins)} for side in sides
    )
    if not without:
        return ruled
    measures = {
        one.name: {
            "without": _json(one.before),
            "with": _json(one.after),
            "difference": _json(one.difference),
        }
        for one in compare(sides[0], sides[1], wins)
    }
    return {**ruled, "without": without[0], "with": ruled, "comparison": measures}


def draw(sides: Sides, wins: str, rules: Sequence[str]) -> None:
    if len(sides) == 1:
        display(_summary(sides[0], wins))
    else:
        campaigns = plural(len(sides[0]), "campaign")
        display(
            [Event("view", f"{campaigns} without and with {listing(rules)}, on the same seeds")]
        )
        _print(_comparison(compare(sides[0], sides[1], wins)))
        note = "In brackets are 95% confidence intervals. * marks a change that is clear of 0."
        click.echo()
        display([Event("aside", note)])
    _print(_histogram("Scenes", _lengths(sides)))
    _print(_histogram("Endings", _endings(sides)))


def _by_temperament(outcomes: Sequence[SimulatedCampaign], wins: str) -> dict[str, Any]:
    names = dict.fromkeys(outcome.temperament for outcome in outcomes)
    return {name: report([o for o in outcomes if o.temperament == name], wins) for name in names}


def _json(estimate: Estimate | None) -> dict[str, float | None] | None:
    return estimate and {k: v and round(v, 4) for k, v in estimate._asdict().items()}


def _summary(outcomes: Sequence[SimulatedCampaign], wins: str) -> list[Event]:
    whole = report(outcomes, wins)
    rows = [["Player", "Ended", "Scenes (p10, median, p90, most)", "Endings"]]
    for name, group in {**_by_temperament(outcomes, wins), "all": whole}.items():
        endings = ", ".join(f"{ending} {n}" for ending, n in group["endings"].items())
        scenes = ", ".join(map(str, group["scenes"].values()))
        rows.append([name, f"{group['ended']} of {group['campaigns']}", scenes, endings])
    figures = [
        [name, *(f"{what} {value:g}" for what, value in figure.items())]
        for name, figure in whole["figures"].items()
    ]
    return [
        Event("view", rows=rows),
        *[Event("view", "The game's figures", figures)] * bool(figures),
    ]


def _comparison(measures: Sequence[Measure]) -> list[list[str]]:
    def cell(estimate: Estimate | None, share: bool, sign: str = "") -> str:
        if not estimate:
            return "no figure"
        scale = 100 if share else 1
        digits = 0 if share or abs(estimate.mean) >= 100 else 1 if abs(estimate.mean) >= 2 else 2
        centre, *ends = (f"{n * scale:{sign}z.{digits}f}" for n in estimate if n is not None)
        return centre + "%" * share + f" ({', '.join(ends)})" * bool(ends)

    rows = [["Mean", "Without", "With", "Change"]]
    for name, share, before, after, change in measures:
        if not (share or any(one and one.mean for one in (before, after))):
            continue
        mark = " *" * bool(change and change.excludes_nought)
        rows.append(
            [name, cell(before, share), cell(after, share), cell(change, share, "+") + mark]
        )
    return rows


def _lengths(sides: Sides) -> dict[str, list[float]]:
    """The longest one in fifty share the last bar."""
    scenes = sorted(outcome.scenes for side in sides for outcome in side)
    least, most = scenes[0], scenes[round(0.98 * (len(scenes) - 1))]
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 1000) if most // n - least // n < MOST_BARS)
    counts = [Counter(min(outcome.scenes, most) // step for outcome in side) for side in sides]
    bars = {}
    for bar in range(least // step, most // step + 1):
        low, high = bar * step, (bar + 1) * step - 1
        more = high < scenes[-1] and bar == most // step
        label = f"{low}+" if more else f"{low} to {high}" if step > 1 else str(low)
        bars[label] = [count[bar] / count.total() for count in counts]
    return bars


def _endings(sides: Sides) -> dict[str, list[float]]:
    counts = [Counter(outcome.ending or UNENDED for outcome in side) for side in sides]
    names = sorted({name for count in counts for name in count})
    return {name: [count[name] / count.total() for count in counts] for name in names}


def _histogram(title: str, shares: dict[str, list[float]]) -> list[list[str]]:
    sides = len(next(iter(shares.values())))
    room = min(30, (_width() - max(map(len, [title, *shares]))) // sides - 8)
    tallest = max(map(max, shares.values()))

    def bar(share: float) -> str:
        whole, part = divmod(max(round(8 * room * share / tallest), share > 0), 8)
        return f"{share:4.0%} {'█' * whole}{EIGHTHS[part]}".ljust(room + 6)

    heads = ["Without", "With"] if sides > 1 else [""]
    return [[title, *heads], *([label, *map(bar, row)] for label, row in shares.items())]


def _print(rows: list[list[str]]) -> None:
    """In columns, in a pipe too. A name that does not fit stands on a line of its own."""
    rows = [list(map(clean, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[0] = max(2, min(widths[0], _width() - sum(widths[1:]) - 2 * (len(widths) - 1)))
    click.echo()
    for at, (name, *cells) in enumerate(rows):
        lines = [name] * (len(name) > widths[0])
        lines.append("  ".join(map(str.ljust, [name * (not lines), *cells], widths)).rstrip())
        click.secho("\n".join(lines), bold=not at)


def _width() -> int:
    return shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else 100
