"""Implications, aggregations and defuzzifiers, against the formulas on a very fine grid."""

from functools import reduce
from itertools import product
from random import Random

import numpy as np
import pytest

import scorewright
from scorewright.fuzzy import defuzzifiers
from scorewright.fuzzy.sampled import Method, SampledSet
from scorewright.fuzzy.summed import LongSum
from tests.fuzzy import generated, plain
from tests.models import RISK, dials, dials_data, errors_of

IMPLICATIONS = {
    "min": np.minimum,
    "product": np.multiply,
    "bounded": lambda a, b: np.maximum(0, a + b - 1),
    "einstein": lambda a, b: a * b / (2 - (a + b - a * b)),
}
AGGREGATIONS = {
    "max": np.maximum,
    "sum": np.add,
    "probor": lambda a, b: a + b - a * b,
    "bounded": lambda a, b: np.minimum(1, a + b),
    "einstein": lambda a, b: (a + b) / (1 + a * b),
}
OF_MAXIMUM = {"mean": np.mean, "smallest": np.min, "largest": np.max}
FINE = (np.arange(200_000) + 0.5) / 2000
CONCLUDED = dict(zip("abcd", ["t0", "t1", "t2", "t0"], strict=True))


def curve(shape, x):
    if shape.polyline:
        return np.interp(x, *np.array(shape.polyline).T)
    return plain.degree(shape, x)


def model_of(terms, **inference):
    rules = [f"IF {name} IS on THEN risk IS {term}" for name, term in CONCLUDED.items()]
    return dials(rules, "abcd", output=RISK | {"terms": terms}, inference=inference)


def textbook_sets(model, values, x):
    inference, terms = model.document.inference, model.document.output.terms
    curves = [curve(terms[term], x) for term in CONCLUDED.values()]
    for levels in values.T:
        implied = map(IMPLICATIONS[inference.implication], levels, curves)
        yield reduce(AGGREGATIONS[inference.aggregation], implied)


def levels_of(random, rows):
    def level():
        return random.choice([0, random.random(), random.random(), random.random() ** 6])

    return np.array(
        [[random.uniform(0.1, 1), level(), level(), level()] for _ in range(rows)]
    ).T.copy()


@pytest.mark.parametrize(("implication", "aggregation"), list(product(IMPLICATIONS, AGGREGATIONS)))
@pytest.mark.parametrize("kinds", [generated.LINEAR, generated.CURVED], ids=["linear", "curved"])
def test_sets_and_centroids_follow_the_formulas(implication, aggregation, kinds):
    random = Random(implication + aggregation)
    terms, values = generated.terms(random, kinds, 3), levels_of(random, 4)
    if implication != "bounded":
        values[:, 0] *= 1e-3
    model = model_of(terms, implication=implication, aggregation=aggregation)
    sets = np.array(list(textbook_sets(model, values, FINE)))
    np.testing.assert_allclose(
        model.rules.output_set(values, model.document.output.name, FINE[::97]),
        sets[:, ::97],
        atol=1e-12,
    )
    with np.errstate(invalid="ignore"):
        expected = sets @ FINE / sets.sum(axis=1)
    np.testing.assert_allclose(model.rules.infer(values).fuzzy_output, expected, atol=1e-2)


@pytest.mark.parametrize("seed", range(12))
def test_bisectors_and_maxima_are_within_a_ten_thousandth_of_the_range(seed):
    random = Random(seed)
    kinds = generated.LINEAR if seed % 3 else ("gaussian", "pi_curve")
    terms, values = generated.terms(random, kinds, 3), levels_of(random, 3)
    settings = {
        "implication": ["min", "product"][seed % 2],
        "aggregation": ["max", "sum"][seed > 7],
    }
    model = model_of(terms, **settings, defuzzifier="bisector")
    sets = list(textbook_sets(model, values, FINE))
    expected = [FINE[np.searchsorted(mu.cumsum(), mu.sum() / 2)] for mu in sets]
    assert model.rules.infer(values).fuzzy_output == pytest.approx(expected, abs=1e-2)
    for name, pick in OF_MAXIMUM.items():
        model = model_of(terms, **settings, defuzzifier=f"{name}_of_maximum")
        expected = [pick(FINE[mu >= mu.max() * (1 - 1e-13)]) for mu in sets]
        assert model.rules.infer(values).fuzzy_output == pytest.approx(expected, abs=1e-2)


@pytest.mark.parametrize("seed", range(20))
def test_product_implication_is_exact(seed):
    random = Random(seed)
    terms, values = generated.terms(random, generated.LINEAR, 3), levels_of(random, 1)
    model = model_of(terms, implication="product")
    heights, shapes = (
        model.rules.heights(values)[model.document.output.name][:, 0],
        model.document.output.terms,
    )
    scaled = {
        name: {"points": [(x, y * height) for x, y in shapes[name].polyline]}
        for name, height in zip(shapes, heights, strict=True)
        if height
    }
    output = type(model.document.output).model_validate(RISK | {"terms": scaled})
    expected = plain.exact_centroid(output, [1] * len(scaled))
    assert model.rules.infer(values).fuzzy_output[0] == pytest.approx(expected, abs=1e-9)


def two_rules(a, b, terms=RISK["terms"], rules=(), **inference):
    rules = ["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS high", *rules]
    model = dials(rules, output=RISK | {"terms": terms}, inference=inference)
    return model.score({"a": a, "b": b})


SPIKES = {"low": {"singleton": 10}, "high": {"singleton": 90}}
APART = {"low": {"triangle": [0, 10, 20]}, "high": {"triangle": [60, 70, 80]}}


def test_a_sum_counts_each_rule_and_leaves_the_match_index_alone():
    more = ["IF a IS on THEN risk IS low", "ALWAYS risk IS high WITH 0.9"]
    result = two_rules(0.5, 0.1, SPIKES, more, aggregation="sum")
    assert (result.fuzzy_output, result.match_index) == (pytest.approx(50), 0.5)


def test_both_cuts_act_on_each_rule_of_a_sum():
    more = ["IF a IS on THEN risk IS low WITH 0.1", "IF a IS on THEN risk IS low"]
    cuts = {"lambda_cut": {"low": 0.3}, "alpha_cut": 0.2}
    result = two_rules(1, 0.6, SPIKES, more, aggregation="sum", **cuts)
    assert result.fuzzy_output == pytest.approx(50)


@pytest.mark.parametrize("level", [0.4, 1])
@pytest.mark.parametrize("more", [{}, {"samples": 101}, {"aggregation": "sum"}])
@pytest.mark.parametrize("defuzzifier", ["bisector", "mean_of_maximum"])
def test_a_tie_gives_the_middle(defuzzifier, more, level):
    result = two_rules(level, level, APART, defuzzifier=defuzzifier, **more)
    assert result.fuzzy_output == pytest.approx(40, abs=1e-2)


@pytest.mark.parametrize("aggregation", ["max", "probor"])
@pytest.mark.parametrize("implication", ["min", "product"])
@pytest.mark.parametrize("defuzzifier", ["centroid", "bisector", "largest_of_maximum"])
def test_silence_gives_no_output_and_no_row_depends_on_another(
    implication, aggregation, defuzzifier, monkeypatch
):
    monkeypatch.setattr("scorewright.fuzzy.rule_base._CHUNK_LEVELS", 20)
    settings = {"implication": implication, "aggregation": aggregation, "defuzzifier": defuzzifier}
    rules = model_of(generated.terms(Random(1), generated.LINEAR, 3), **settings).rules
    values = levels_of(Random(2), 12)
    values[:, 3] = 0
    together = rules.infer(values).fuzzy_output
    alone = [rules.infer(row[:, None].copy()).fuzzy_output[0] for row in values.T]
    np.testing.assert_array_equal(together, alone)
    assert np.flatnonzero(np.isnan(together)).tolist() == [3]
    strengths = np.full_like(rules.strengths(values), -1)
    np.testing.assert_array_equal(rules.infer_blocks(values, strengths)[1], rules.matches(values))
    np.testing.assert_array_equal(strengths, rules.strengths(values))


def test_a_sum_of_no_rules_is_silent():
    model = scorewright.load(dials_data([], inference={"aggregation": "sum"}))
    assert model.score({"a": 1}).fuzzy_output is None


def test_an_unknown_method_is_refused_with_the_choices():
    (error,) = errors_of(dials_data([], inference={"defuzzifier": "mom"}))
    assert error.startswith("inference.defuzzifier")
    assert "mean_of_maximum" in error


@pytest.mark.parametrize("implication", ["min", "product"])
@pytest.mark.parametrize("defuzzifier", ["centroid", "bisector", "mean_of_maximum"])
@pytest.mark.parametrize("kinds", [generated.LINEAR, generated.CURVED], ids=["linear", "curved"])
def test_a_long_sum_equals_adding_rule_by_rule(implication, defuzzifier, kinds):
    random, method = Random(implication + defuzzifier), Method(implication, "sum", defuzzifier)
    output = model_of(generated.terms(random, kinds, 4)).document.output
    shapes, terms = tuple(output.terms.values()), tuple(random.choices([0, 1, 3], k=80))
    levels = np.array([random.choices([0, 0, 1, 0.5, random.random()], k=12) for _ in terms])
    levels[:, 0], levels[1:, 1] = 0, 0
    quick = defuzzifiers.defuzzifier(shapes, terms, output.range, method, None)
    assert isinstance(quick, LongSum)
    expected = SampledSet(shapes, terms, quick._grid, method)(levels)
    np.testing.assert_allclose(quick(levels), expected, atol=1e-10)
    np.testing.assert_array_equal(quick(levels)[5:6], quick(levels[:, 5:6].copy()))
