import math
from random import Random

import numpy as np
import pytest

import scorewright
from scorewright.document.shapes import Shape
from scorewright.fuzzy.compiler import degrees
from tests.fuzzy import generated, plain
from tests.models import dials, loan


def strength(condition, names="abc", inference=None, **values):
    model = dials([f"IF {condition} THEN risk IS low"], names, inference=inference)
    return model.score(dict.fromkeys(names) | values).match_index


@pytest.mark.parametrize("conjunction", generated.ANDS, ids=str)
def test_heights_and_match_index_agree_with_the_plain_evaluator(conjunction):
    for seed in range(20):
        random = Random(seed)
        kinds = generated.LINEAR + generated.CURVED * (conjunction == "min")
        model = scorewright.load(generated.rule_base(random, conjunction, kinds))
        applications = [generated.application(random) for _ in range(20)]
        values = model.read(applications).values
        heights, match = zip(*(plain.heights(model.document, a) for a in applications), strict=True)
        # The gamma operator takes roots, which magnify a rounding next to 0.
        tolerance = 1e-5 if "gamma" in conjunction else 1e-12
        assert pytest.approx(np.array(heights), abs=tolerance) == model.rules.heights(values)["y"].T
        assert model.rules.infer(values).match_index == pytest.approx(match, abs=tolerance)


def test_outputs_agree_with_the_plain_evaluator():
    for seed in range(20):
        random = Random(seed)
        model = scorewright.load(generated.rule_base(random))
        for application in (generated.application(random) for _ in range(4)):
            heights, _ = plain.heights(model.document, application)
            expected = plain.exact_centroid(model.document.output, heights)
            output = model.score(application).fuzzy_output
            assert output is None if math.isnan(expected) else abs(output - expected) < 1e-7


@pytest.mark.parametrize("kind", generated.LINEAR + generated.CURVED)
def test_each_shape_follows_its_formula(kind):
    for seed in range(10):
        shape = Shape.model_validate(generated.shape(Random(seed), kind))
        positions = [*np.linspace(-50, 150, 41), *shape.corners]
        expected = [float(plain.degree(shape, x)) for x in positions]
        assert degrees(shape, positions) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({"trapezoid": [0, 0, 2, 4]}, [0, 1, 1, 0, 0]),
        ({"trapezoid": [0, 2, 4, 4]}, [0, 0, 1, 1, 0]),
        ({"trapezoid": [0, 0, 4, 4]}, [0, 1, 1, 1, 0]),
        ({"triangle": [0, 0, 4]}, [0, 1, 0.5, 0, 0]),
        ({"triangle": [2, 2, 2]}, [0, 0, 1, 0, 0]),
        ({"singleton": 4}, [0, 0, 0, 1, 0]),
        ({"rising": [2, 2]}, [0, 0, 1, 1, 1]),
        ({"falling": [2, 2]}, [1, 1, 1, 0, 0]),
        ({"s_curve": [2, 2]}, [0, 0, 1, 1, 1]),
        ({"points": [[0, 0.2], [0, 1], [4, 0.5]]}, [0.2, 1, 0.75, 0.5, 0.5]),
    ],
    ids=str,
)
def test_a_vertical_edge_belongs_to_its_term(shape, expected):
    assert degrees(Shape.model_validate(shape), [-1, 0, 2, 4, 5]).tolist() == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a IS on AND a IS on OR b IS on", 0.75),
        ("b IS on OR a IS on AND a IS on", 0.75),
        ("a IS on AND (a IS on OR b IS on)", 0.25),
        ("NOT a IS on", 0.75),
        ("NOT b IS on AND c IS on", 0.25),
        ("NOT (b IS on AND c IS on)", 0.5),
        ("NOT NOT a IS on", 0.25),
        ("a IS VERY on", 0.0625),
        ("a IS SOMEWHAT on", 0.5),
        ("a IS NOT VERY on", 0.9375),
    ],
)
def test_not_binds_tightest_then_and_then_or(condition, expected):
    assert strength(condition, a=0.25, b=0.75, c=0.5) == expected


def test_a_compensatory_and_takes_all_its_operands_at_once_unless_bracketed():
    values = {"a": 0.0, "b": 0.5, "c": 1.0, "inference": {"and": "mean"}}
    assert strength("a IS on AND b IS on AND c IS on", **values) == 0.5
    assert strength("(a IS on AND b IS on) AND c IS on", **values) == 0.625


@pytest.mark.parametrize("conjunction", [*generated.ANDS, {"werners": 0.3}, {"yager": 90}], ids=str)
def test_no_operator_fires_on_nothing_or_falls_short_on_everything(conjunction):
    for word in ("AND", "OR"):
        condition = f"a IS on {word} b IS on {word} c IS on"
        for degree in (0, 1):
            values = dict.fromkeys("abc", degree)
            assert strength(condition, inference={"and": conjunction}, **values) == degree


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a IS on", 0),
        ("NOT a IS on", 0),
        ("NOT NOT a IS on", 0),
        ("a IS on OR NOT a IS on", 0),
        ("NOT (a IS on AND b IS on)", 0.25),
        ("a IS on OR b IS on", 0.75),
        ("a IS MISSING", 1),
        ("a IS NOT MISSING", 0),
    ],
)
def test_a_missing_value_earns_nothing(condition, expected):
    assert strength(condition, b=0.75) == expected


def test_special_codes_are_kept_apart_and_are_no_quantity():
    rules = {
        name: f"IF income IS {name} THEN risk IS medium"
        for name in ("withheld", "no_record", "MISSING")
    }
    model = loan(rules)

    def fired(income):
        result = model.score({"income": income, "amount": 1, "price": 10, "home": "rent"})
        return {rule.id for rule in result.fired_rules}

    assert fired(99999999) == {"withheld", "MISSING"}
    assert fired(-9) == {"no_record", "MISSING"}
    assert fired(None) == {"MISSING"}


@pytest.mark.parametrize(("a", "b"), [(0.8, 0.0), (0.0, 0.8), (0.8, 0.3), (0.3, 0.8)])
def test_rules_with_one_conclusion_count_by_their_maximum(a, b):
    both = dials(["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS low"])
    alone = both.score({"a": 0.8, "b": 0.8})
    result = both.score({"a": a, "b": b})
    assert (result.match_index, result.fuzzy_output) == (0.8, alone.fuzzy_output)


def test_lambda_is_a_ceiling_and_alpha_a_floor_and_neither_moves_the_match_index():
    rules = ["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS high"]

    def infer(a, b, **inference):
        result = dials(rules, inference=inference).score({"a": a, "b": b})
        return result.fuzzy_output, result.match_index

    assert infer(0.9, 0.3, lambda_cut=0.5) == (infer(0.5, 0.3)[0], 0.9)
    assert infer(0.9, 0.7, lambda_cut={"high": 0.5}) == (infer(0.9, 0.5)[0], 0.9)
    assert infer(0.9, 0.3, alpha_cut=0.4) == (infer(0.9, 0)[0], 0.9)
    assert infer(0.3, 0.3, alpha_cut=0.4) == (None, 0.3)
    assert infer(0.4, 0.0, alpha_cut=0.4) == infer(0.4, 0.0)


def test_the_always_rule_gives_an_output_but_no_match():
    model = dials(["IF a IS on THEN risk IS low", "ALWAYS risk IS medium WITH 0.1"])
    result = model.score({"a": 0})
    assert (result.fuzzy_output, result.match_index) == (pytest.approx(50), 0)
    assert [(rule.id, rule.strength) for rule in result.fired_rules] == [("r1", 0.1)]


@pytest.mark.parametrize("name", ["rules-12", "rules-60"])
def test_reference_rule_bases(shared, name):
    table = np.genfromtxt(shared / "bench" / f"{name}.csv", delimiter=",", names=True)
    model = scorewright.load(shared / "bench" / f"{name}.yaml")
    inferred = model.infer({column: table[column] for column in table.dtype.names})
    assert inferred.fuzzy_output == pytest.approx(table["expected_output"], abs=1e-7)
    assert inferred.match_index == pytest.approx(table["expected_match"], abs=1e-9)
