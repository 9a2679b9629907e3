"""Summaries and comparisons of simulated campaigns, with confidence intervals."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import inf, sqrt
from statistics import NormalDist, fmean, mean, median, stdev
from typing import Any, NamedTuple

from shenk.simulation.runner import SimulatedCampaign

UNENDED = "not ended"
Z = NormalDist().inv_cdf(0.975)
Samples = Callable[[SimulatedCampaign], Sequence[float]]


class Estimate(NamedTuple):
    """A mean and its 95% confidence interval. The bounds are None for a single campaign."""

    mean: float
    low: float | None
    high: float | None

    @property
    def excludes_nought(self) -> bool:
        return self.low is not None and self.high is not None and self.low * self.high > 0


class Measure(NamedTuple):
    """One figure without the rule and with it. `share` says that it is a proportion."""

    name: str
    share: bool
    before: Estimate | None
    after: Estimate | None
    difference: Estimate | None


def report(outcomes: Sequence[SimulatedCampaign], wins: str) -> dict[str, Any]:
    scenes = sorted(outcome.scenes for outcome in outcomes)
    endings = Counter(outcome.ending for outcome in outcomes if outcome.ending)
    points = {"p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1.0}
    samples: dict[str, list[float]] = {}
    for outcome in outcomes:
        for name, values in outcome.figures.items():
            samples.setdefault(name, []).extend(values)
    return {
        "campaigns": len(outcomes),
        "ended": endings.total(),
        "endings": dict(sorted(endings.items())),
        "scenes": {name: scenes[round(at * (len(scenes) - 1))] for name, at in points.items()},
        "win_rate": round(mean(samples[wins]), 3) if samples.get(wins) else None,
        "figures": {
            name: {"count": len(values), "mean": round(mean(values), 3), "median": median(values)}
            for name, values in samples.items()
            if values
        },
    }


def compare(
    before: Sequence[SimulatedCampaign], after: Sequence[SimulatedCampaign], wins: str
) -> list[Measure]:
    """Compare two sets of outcomes, which must be paired by seed, in the same order."""

    def measure(name: str, samples: Samples, *, share: bool = False) -> Measure:
        old, new = (_mean_and_residuals([samples(one) for one in side]) for side in (before, after))
        difference = None
        if old and new:
            residuals = [b - a for a, b in zip(old[1], new[1], strict=True)]
            difference = _estimate(new[0] - old[0], residuals, share=False)
        least = 0 if all(n >= 0 for one in outcomes for n in samples(one)) else -inf
        first, second = (_estimate(*side, share, least) if side else None for side in (old, new))
        return Measure(name, share, first, second, difference)

    def ending(name: str) -> Samples:
        return lambda outcome: [(outcome.ending or UNENDED) == name]

    def figure(name: str) -> Samples:
        return lambda outcome: outcome.figures.get(name, ())

    outcomes = [*before, *after]
    endings = sorted({outcome.ending or UNENDED for outcome in outcomes})
    names = sorted({name for one in outcomes for name, values in one.figures.items() if values})
    return [
        measure("scenes", lambda outcome: [outcome.scenes]),
        *(
            measure(name if name == UNENDED else f"ending: {name}", ending(name), share=True)
            for name in endings
        ),
        *(
            measure(f"win rate ({wins})", figure(wins), share=True)
            for name in names
            if name == wins
        ),
        *(measure(name, figure(name)) for name in names if name != wins),
    ]


def _mean_and_residuals(samples: Sequence[Sequence[float]]) -> tuple[float, list[float]] | None:
    """The mean of all samples, and each campaign's residual from it.

    Samples from one campaign are not independent, so the error is estimated per campaign.
    """
    if not (each := fmean(map(len, samples))):
        return None
    centre = fmean(map(sum, samples)) / each
    return centre, [(sum(some) - centre * len(some)) / each for some in samples]


def _estimate(centre: float, errors: Sequence[float], share: bool, least: float = -inf) -> Estimate:
    if (count := len(errors)) < 2:
        return Estimate(centre, None, None)
    error = stdev(errors) / sqrt(count)
    if not share:
        half = _student_t(count - 1) * error
        return Estimate(centre, max(least, centre - half), centre + half)
    # Wilson's interval, which stays accurate near 0% and 100%, at the effective sample size.
    size = centre * (1 - centre) / error**2 * count / (count - 1) if error > 1e-12 else count
    middle, scale = centre + Z**2 / (2 * size), 1 + Z**2 / size
    half = Z * sqrt(centre * (1 - centre) / size + (Z / (2 * size)) ** 2)
    return Estimate(centre, max(0, (middle - half) / scale), min(1, (middle + half) / scale))


def _student_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t. The series is good to 1% from 4 degrees of freedom."""
    series = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    return {1: 12.706, 2: 4.303, 3: 3.182}.get(freedom, series)
