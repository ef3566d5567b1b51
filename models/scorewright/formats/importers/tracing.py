"""Terms that only a line through points can represent: hedged ones, and sampled ones."""

import heapq
from collections.abc import Callable, Sequence

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.shapes import MAX_POINTS, Shape
from scorewright.formats.importers.shapes import checked, polyline
from scorewright.fuzzy.compiler import degrees

TOLERANCE = 1e-5  # In degree: a tenth of what the output may be off by, as a share of its range.
_TRIAL_POINTS = 50_000  # Fifty for each point that a term may keep.

HEDGES: dict[str, Callable[[Floats], Floats]] = {
    "not": lambda mu: 1 - mu,
    "very": np.square,
    "somewhat": np.sqrt,
    "any": np.ones_like,
    "extremely": lambda mu: np.where(mu <= 0.5, 2 * mu**2, 1 - 2 * (1 - mu) ** 2),
    "seldom": lambda mu: np.where(mu <= 0.5, np.sqrt(mu / 2), 1 - np.sqrt((1 - mu) / 2)),
}


def hedged(shape: Shape, hedges: Sequence[str], bounds: tuple[float, float] | None) -> Shape | str:
    """The term under these hedges, outermost first: any of `HEDGES`, or such as `power_1.5`."""
    positions = _trial_positions(shape, bounds or (-np.inf, np.inf))
    mu = degrees(shape, positions)
    for hedge in reversed(hedges):
        mu = HEDGES[hedge](mu) if hedge in HEDGES else mu ** float(hedge.removeprefix("power_"))
    return traced(positions, mu, TOLERANCE)


def traced(positions: Floats, mu: Floats, enough: float) -> Shape | str:
    """Keep the sample that strays most from the line so far, until none strays by `enough`."""

    def worst(first: int, last: int) -> tuple[float, int, int, int]:
        ends, between = [first, last], slice(first, last + 1)
        errors = np.abs(mu[between] - np.interp(positions[between], positions[ends], mu[ends]))
        return -float(errors.max()), first + int(errors.argmax()), first, last

    kept, stretches = {0, len(mu) - 1}, [worst(0, len(mu) - 1)]
    while -stretches[0][0] > enough and len(kept) < MAX_POINTS:
        _, middle, first, last = heapq.heappop(stretches)
        kept.add(middle)
        heapq.heappush(stretches, worst(first, middle))
        heapq.heappush(stretches, worst(middle, last))
    if -stretches[0][0] > TOLERANCE:
        return f"its curve cannot be traced with {MAX_POINTS:,} points"
    return checked(polyline([(float(positions[at]), float(mu[at])) for at in sorted(kept)]))


def _trial_positions(shape: Shape, bounds: tuple[float, float]) -> Floats:
    """Dense near corners, on both sides of a vertical edge, and far out into a curve's tails."""
    corners = np.unique(shape.corners)
    tails = (np.ptp(corners) or 1.0) * np.array([1, 30, 1000])
    knots = np.unique(
        np.concatenate([corners, corners[0] - tails, corners[-1] + tails]).clip(*bounds)
    )
    share = np.linspace(0, 1, _TRIAL_POINTS // len(knots))[1:-1]
    between = knots[:-1, None] + np.diff(knots)[:, None] * share**2 * (3 - 2 * share)
    beside = [np.nextafter(corners, side) for side in (-np.inf, np.inf)]
    steps = np.ptp([degrees(shape, side) for side in (corners, *beside)], axis=0) > TOLERANCE
    edges = [side[steps] for side in beside]
    positions: Floats = np.unique(np.concatenate([knots, between.ravel(), *edges]).clip(*bounds))
    return positions
