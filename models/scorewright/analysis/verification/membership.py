"""Our shapes through scikit-fuzzy's membership functions."""

import numpy as np
import skfuzzy

from scorewright.compiled import Floats
from scorewright.document.shapes import Shape


def membership(shape: Shape, x: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(_membership(shape, x), np.float64)


def _membership(shape: Shape, x: Floats) -> object:
    a, b, c, d, *_ = (*shape.parameters, 0.0, 0.0, 0.0)
    match shape.kind:
        case "falling":
            return _rising(-x, -b, -a)
        case "rising":
            return _rising(x, a, b)
        case "triangle":
            return skfuzzy.trimf(x, [a, b, c])
        case "trapezoid":
            return skfuzzy.trapmf(x, [a, b, c, d])
        case "singleton":
            return skfuzzy.trimf(x, [a, a, a])
        case "gaussian":
            return skfuzzy.gaussmf(x, a, b)
        case "two_sided_gaussian":
            return skfuzzy.gaussmf(np.fmin(x, a), a, b) * skfuzzy.gaussmf(np.fmax(x, c), c, d)
        case "bell":
            return skfuzzy.gbellmf(x, a, b, c)
        case "sigmoid":
            return skfuzzy.sigmf(x, b, a)
        case "sigmoid_difference":
            return np.abs(skfuzzy.dsigmf(x, b, a, d, c))
        case "sigmoid_product":
            return skfuzzy.psigmf(x, b, a, d, c)
        case "s_curve":
            return _s_curve(x, a, b)
        case "z_curve":
            return _s_curve(-x, -b, -a)
        case "pi_curve":
            return _s_curve(x, a, b) * _s_curve(-x, -d, -c)
    return _points(x, *np.array(shape.points).T)


def _rising(x: Floats, foot: float, top: float) -> Floats:
    return np.asarray(skfuzzy.trimf(np.fmin(x, top), [foot, top, top]))


def _s_curve(x: Floats, foot: float, top: float) -> Floats:
    return np.asarray(skfuzzy.smf(x, foot, top)) if foot < top else _rising(x, foot, top)


def _points(x: Floats, xs: Floats, ys: Floats) -> Floats:
    mu = np.asarray(skfuzzy.interp_membership(xs, ys, x, zero_outside_x=False))
    for edge in xs[1:][np.diff(xs) == 0]:
        mu[x == edge] = ys[xs == edge].max()
    return mu
