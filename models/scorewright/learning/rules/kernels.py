"""The inner loops of rule learning.

A learned rule base concludes in triangles that do not overlap. Clipped at height h, a triangle
keeps h(2 - h) of its area, so the centroid is a weighted mean of the triangles' centres, and has
a gradient. Centres are measured from the middle term, which the ALWAYS rule holds up.
"""

import numpy as np

from scorewright.compiled import Floats, Integers, Records, fitting_kernel


@fitting_kernel
def area(height: float) -> float:
    return height * (2.0 - height)


@fitting_kernel
def term_heights(strengths: Floats, weights: Floats, terms: Integers, count: int) -> Floats:
    """MIN-MAX: each output term's height [terms, rows] is that of its strongest rule."""
    heights = np.zeros((count, strengths.shape[1]))
    for rule in range(len(weights)):
        height, strength, weight = heights[terms[rule]], strengths[rule], weights[rule]
        for row in range(len(height)):
            height[row] = max(height[row], weight * strength[row])
    return heights


@fitting_kernel
def centroid(heights: Floats, centres: Floats, baseline: float) -> tuple[Floats, Floats]:
    """The centroid of each row's output set, and the set's area."""
    moment = np.zeros(heights.shape[1])
    total = np.full(heights.shape[1], area(baseline))
    for term in range(len(centres)):
        height, centre = heights[term], centres[term]
        for row in range(len(total)):
            total[row] += area(height[row])
            moment[row] += area(height[row]) * centre
    return moment / total, total


@fitting_kernel
def weight_gradients(
    strengths: Floats,
    weights: Floats,
    terms: Integers,
    heights: Floats,
    centres: Floats,
    output: Floats,
    total: Floats,
    gradients: Floats,
) -> None:
    """Fill in how each row's centroid moves with each weight: only a term's top rule counts."""
    for rule in range(len(weights)):
        height, centre = heights[terms[rule]], centres[terms[rule]]
        strength, weight, gradient = strengths[rule], weights[rule], gradients[rule]
        for row in range(len(output)):
            # The true factor is 1 - height, with which a weight of 1 could never move again.
            pull = 2.0 * (1.0 - 0.95 * height[row]) * (centre - output[row]) / total[row]
            on_top = weight * strength[row] >= height[row]
            gradient[row] = pull * strength[row] * on_top


@fitting_kernel
def addition_gain(
    strength: Floats,
    weight: float,
    height: Floats,
    centre: float,
    output: Floats,
    total: Floats,
    residual: Floats,
    curvature: Floats,
    trend: Floats,
) -> float:
    """What one more rule adds to the log-likelihood, to second order, with the line refitted.

    `residual` must hold nothing that the line could explain, and `trend` is the output made
    orthonormal to a constant under `curvature`.
    """
    first, second, shift, tilt, mass = 0.0, 0.0, 0.0, 0.0, 0.0
    for row in range(len(output)):
        added = area(max(height[row], weight * strength[row])) - area(height[row])
        move = added * (centre - output[row]) / (total[row] + added)
        first += residual[row] * move
        second += curvature[row] * move * move
        shift += curvature[row] * move
        tilt += curvature[row] * move * trend[row]
        mass += curvature[row]
    return first - 0.5 * (second - shift * shift / mass - tilt * tilt)


@fitting_kernel
def bin_sums(
    bins: Records, count: int, strength: Floats, residual: Floats, curvature: Floats
) -> Floats:
    """Per bin, the sums that rate any further condition on a rule of this strength."""
    sums = np.zeros((count, 4))
    for row in range(len(strength)):
        degree = strength[row]
        if degree > 0:
            pull, mass = residual[row] * degree, curvature[row] * degree
            for at in bins[row]:
                sums[at, 0] += pull
                sums[at, 1] += mass
                sums[at, 2] += mass * degree
                sums[at, 3] += degree
    return sums


@fitting_kernel
def condition_sums(sums: Floats, first_bins: Integers, starts: Integers, degrees: Floats) -> Floats:
    """Carry `bin_sums` over to each condition [4, conditions], taking AND as a product."""
    result = np.empty((4, len(first_bins)))
    pulls, masses, squares, counts = sums[0], sums[1], sums[2], sums[3]
    for condition in range(len(first_bins)):
        own = degrees[starts[condition] : starts[condition + 1]]
        first = np.uint64(first_bins[condition])
        pull, mass, square, count = 0.0, 0.0, 0.0, 0.0
        for at in range(np.uint64(len(own))):
            degree = own[at]
            pull += degree * pulls[first + at]
            mass += degree * masses[first + at]
            square += degree * degree * squares[first + at]
            count += degree * counts[first + at]
        result[0, condition], result[1, condition] = pull, mass
        result[2, condition], result[3, condition] = square, count
    return result
