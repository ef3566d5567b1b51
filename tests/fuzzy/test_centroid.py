from random import Random

import numpy as np
import pytest

from scorewright.document.inference import Output
from scorewright.fuzzy.centroid import ExactCentroid
from tests.fuzzy import generated, plain
from tests.models import dials, dials_data, errors_of

TWO_RULES = ["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS high"]


def output_of(terms, ends=(0, 100)):
    return {"name": "risk", "range": ends, "terms": terms}


def centroid(output, heights):
    exact = ExactCentroid(list(output.terms.values()), *output.range)
    return exact(np.array(heights, float)[:, None])[0]


def random_heights(random, count):
    scale = random.choice([1, 1, 1, 1e-3, 1e-9, 1e-30])
    heights = [
        scale * random.choice([0, 1, random.random(), random.random()]) for _ in range(count)
    ]
    return heights if any(heights) else [scale] * count


@pytest.mark.parametrize("seed", range(30))
def test_piecewise_linear_terms_are_within_1e_9_of_the_true_integral(seed):
    random = Random(seed)
    count = random.randint(1, 6)
    output = Output.model_validate(output_of(generated.terms(random, generated.LINEAR, count)))
    for heights in (random_heights(random, count) for _ in range(3)):
        assert abs(centroid(output, heights) - plain.exact_centroid(output, heights)) < 1e-9 * 100


@pytest.mark.parametrize("seed", range(30))
def test_curved_terms_are_within_1e_4_of_the_true_integral(seed):
    random = Random(seed)
    count = random.randint(1, 5)
    output = Output.model_validate(output_of(generated.terms(random, generated.CURVED, count)))
    xs = (np.arange(200_000) + 0.5) / 2_000
    curves = np.array([plain.degree(shape, xs) for shape in output.terms.values()])
    for heights in (random_heights(random, count) for _ in range(4)):
        union = np.minimum(curves, np.array(heights)[:, None]).max(0)
        assert abs(centroid(output, heights) - xs @ union / union.sum()) < 1e-4 * 100


def test_a_narrow_range_far_from_zero_loses_no_accuracy():
    terms = {"t": {"triangle": [1e6, 1e6 + 0.25, 1e6 + 1]}, "u": {"rising": [1e6, 1e6 + 1]}}
    output = Output.model_validate(output_of(terms, (1e6, 1e6 + 1)))
    assert abs(centroid(output, [0.7, 0.4]) - plain.exact_centroid(output, [0.7, 0.4])) < 1e-9


def test_samples_gives_the_classic_sum_with_both_ends():
    model = dials(TWO_RULES, inference={"samples": 11})
    low, _, high = model.document.output.terms.values()
    xs = range(0, 101, 10)
    union = [max(min(0.9, plain.degree(low, x)), min(0.4, plain.degree(high, x))) for x in xs]
    output = model.score({"a": 0.9, "b": 0.4}).fuzzy_output
    assert output == pytest.approx(np.average(xs, weights=union), abs=1e-12)


@pytest.mark.parametrize(
    "spike", [{"trapezoid": [1, 1, 1, 1]}, {"triangle": [1, 1, 1]}, {"singleton": 1}], ids=str
)
def test_singletons_are_averaged_by_height_and_do_not_mix_with_areas(spike):
    model = dials(TWO_RULES, output=output_of({"low": spike, "high": {"singleton": 5}}))
    assert model.score({"a": 1, "b": 0}).fuzzy_output == 1
    assert model.score({"a": 0.25, "b": 0.75}).fuzzy_output == 4
    mixed = output_of({"low": spike, "high": {"rising": [1, 5]}})
    (error,) = errors_of(dials_data(TWO_RULES, output=mixed))
    assert "`low` is a singleton" in error
