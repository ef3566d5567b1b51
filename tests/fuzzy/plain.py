"""A slow, textbook evaluator, which shares only the parsed document with the engine."""

import math
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise

import numpy as np

from scorewright.document.syntax import And, Is, IsMissing, Not


def degree(shape, x):
    """Curves take arrays too."""
    if line := shape.polyline:
        return _on_polyline(line, x)
    a, b, c, d, *_ = (*shape.parameters, 0, 0)
    with np.errstate(over="ignore"):
        return {
            "gaussian": lambda: _gaussian(x, a, b),
            "two_sided_gaussian": lambda: (
                np.where(x < a, _gaussian(x, a, b), 1) * np.where(x > c, _gaussian(x, c, d), 1)
            ),
            "bell": lambda: 1 / (1 + np.abs((x - c) / a) ** (2 * b)),
            "sigmoid": lambda: _sigmoid(x, a, b),
            "sigmoid_difference": lambda: np.abs(_sigmoid(x, a, b) - _sigmoid(x, c, d)),
            "sigmoid_product": lambda: _sigmoid(x, a, b) * _sigmoid(x, c, d),
            "s_curve": lambda: _s(x, a, b),
            "z_curve": lambda: _s(-x, -b, -a),
            "pi_curve": lambda: np.minimum(_s(x, a, b), _s(-x, -d, -c)),
        }[shape.kind]()


def _gaussian(x, mean, sigma):
    return np.exp(-((x - mean) ** 2) / (2 * sigma**2))


def _sigmoid(x, slope, centre):
    return 1 / (1 + np.exp(-slope * (x - centre)))


def _s(x, a, b):
    x = np.clip(x, a, b)
    return np.where(x < (a + b) / 2, 2 * ((x - a) / (b - a)) ** 2, 1 - 2 * ((x - b) / (b - a)) ** 2)


def _on_polyline(line, x):
    if on_it := [y for at, y in line if at == x]:
        return max(on_it)
    for (x0, y0), (x1, y1) in pairwise(line):
        if x0 < x < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return line[0][1] if x < line[0][0] else line[-1][1]


def conjoin(name, parameter, degrees):
    count, product = len(degrees), math.prod(degrees)
    return {
        "min": lambda: min(degrees),
        "product": lambda: product,
        "bounded": lambda: max(0, sum(degrees) - (count - 1)),
        "einstein": lambda: reduce(lambda a, b: a * b / (2 - (a + b - a * b)), degrees),
        "yager": lambda: 1 - min(1, sum((1 - d) ** parameter for d in degrees) ** (1 / parameter)),
        "mean": lambda: sum(degrees) / count,
        "werners": lambda: parameter * min(degrees) + (1 - parameter) * sum(degrees) / count,
        "gamma": lambda: (
            product ** (1 - parameter) * (1 - math.prod(1 - d for d in degrees)) ** parameter
        ),
    }[name]()


def truth(document, condition, application, if_missing=0.0):
    if isinstance(condition, Not):
        return 1 - truth(document, condition.operand, application, 1 - if_missing)
    if isinstance(condition, Is | IsMissing):
        return _atom(document, condition, application[condition.input], if_missing)
    parts = [truth(document, part, application, if_missing) for part in condition.operands]
    if isinstance(condition, And):
        return conjoin(*document.inference.and_, parts)
    name, parameter = document.inference.or_ or document.inference.and_
    if name in ("min", "max"):
        return max(parts)
    return 1 - conjoin(name.replace("probor", "product"), parameter, [1 - part for part in parts])


def _atom(document, atom, value, if_missing):
    spec = document.inputs[atom.input]
    is_category = spec.type == "category"
    absent = value is None or (is_category and value not in spec.values)
    missing = absent or (not is_category and value in spec.special.values())
    if isinstance(atom, IsMissing):
        return float(missing)
    if not is_category and atom.term in spec.special:
        return if_missing if absent else float(value == spec.special[atom.term])
    if missing:
        return if_missing
    if not is_category:
        result = float(degree(spec.terms[atom.term], value))
    elif atom.term in spec.terms:
        result = spec.terms[atom.term].values.get(value, 0.0)
    else:
        result = float(value == atom.term)
    for hedge in atom.hedges:
        result = result**2 if hedge == "VERY" else math.sqrt(result)
    return result


def heights(document, application):
    """Each output term's height after the cuts, and the match index."""
    found, match = dict.fromkeys(document.output.terms, 0.0), 0.0
    for rule in document.fuzzy_rules.values():
        strength = rule.weight
        if rule.condition:
            strength *= truth(document, rule.condition, application)
            match = max(match, strength)
        found[rule.term] = max(found[rule.term], strength)
    capped = [min(height, document.inference.ceiling(term)) for term, height in found.items()]
    return [h if h >= document.inference.alpha_cut else 0.0 for h in capped], match


def exact_centroid(output, clips):
    """The integral in rational numbers, for piecewise-linear terms."""
    low, high = map(Fraction, output.range)
    clips = [Fraction(clip) for clip in clips]
    lines = [[(Fraction(x), Fraction(y)) for x, y in s.polyline] for s in output.terms.values()]
    corners = sorted({low, high, *(x for line in lines for x, _ in line if low < x < high)})
    area = moment = Fraction(0)
    for left, right in pairwise(corners):
        terms = [_straight(line, left, right) for line in lines]
        crossings = {
            (b0 - a0) / (a1 - b1)
            for (a0, a1), (b0, b1) in combinations([*terms, *((clip, 0) for clip in clips)], 2)
            if a1 != b1
        }
        xs = sorted({left, right, *(x for x in crossings if left < x < right)})
        ys = [max(min(h, a + b * x) for h, (a, b) in zip(clips, terms, strict=True)) for x in xs]
        for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True)):
            area += (x1 - x0) * (y0 + y1) / 2
            moment += (x1 - x0) * (x0 * (2 * y0 + y1) + x1 * (y0 + 2 * y1)) / 6
    return float(moment / area) if area else math.nan


def _straight(line, left, right):
    """Intercept and slope between two corners, from inside, to stay clear of vertical edges."""
    x0, x1 = (2 * left + right) / 3, (left + 2 * right) / 3
    y0, y1 = _on_polyline(line, x0), _on_polyline(line, x1)
    slope = (y1 - y0) / (x1 - x0)
    return y0 - slope * x0, slope
