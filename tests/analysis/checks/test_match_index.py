from itertools import product

import msgspec
import numpy as np
import polars as pl
import pytest

from scorewright.analysis.checks import check
from tests.analysis.checks.planted import SOUND_RULES, THREE_TERMS, found, number, planted

NO_RULES = dict.fromkeys(SOUND_RULES)
MORE = dict.fromkeys("yzw", number())
SLIVERS = {
    name: {"triangle": [at - 4, at, at + 4]}
    for name, at in zip(THREE_TERMS, (10, 50, 90), strict=True)
}
BROAD = {
    "low": {"falling": [80, 100]},
    "mid": {"trapezoid": [0, 10, 90, 100]},
    "high": {"rising": [0, 20]},
}
FULL_WEIGHT = {name: rule.removesuffix(" WITH 0.8") for name, rule in SOUND_RULES.items()}
GRID = NO_RULES | {
    "".join(cell): "IF x IS {} AND y IS {} AND z IS {} AND w IS {} THEN risk IS low".format(*cell)
    for cell in product(THREE_TERMS, repeat=4)
}


def data(low=10, high=90, rows=300):
    random = np.random.default_rng(1)
    return pl.DataFrame({name: random.uniform(low, high, rows) for name in "xyzw"})


def test_the_mean_covers_every_batch_and_leaves_out_refused_rows():
    model, xs = planted(), np.linspace(0, 100, 5000)
    batches = [model.admit(part[None]) for part in np.array_split(np.append(xs, [-1, 101]), 7)]
    result = check(model, iter(batches))
    assert result.mean_match_index == pytest.approx(model.infer({"x": xs}).match_index.mean())
    assert (result.rows, result.refused_rows) == (5000, 2)
    assert [finding.code for finding in result.findings] == ["refused_rows"]


@pytest.mark.parametrize("rows", [0, 29])
def test_too_few_rows_get_no_verdict(rows):
    result = check(planted(FULL_WEIGHT), data(0, 5, rows))
    assert [finding.code for finding in result.findings] == ["too_few_rows"]


CASES = [
    ("high", "extreme_terms", FULL_WEIGHT, {}, {}, data(0, 12)),
    ("low", "extreme_terms", {"low": None}, {}, {}, data(0, 12)),
    ("low", "bad_terms", {}, {"x": number(SLIVERS)}, {}, data()),
    ("high", "bad_terms", FULL_WEIGHT, {"x": number(BROAD)}, {}, data()),
    ("low", "wrong_operator", GRID, MORE, {"and": {"yager": 0.7}}, data()),
    ("high", "wrong_operator", GRID, MORE, {"and": {"gamma": 1}}, data()),
    ("low", "wrong_rules", NO_RULES | {"rare": GRID["lowhighlowhigh"]}, MORE, {}, data()),
    ("low", "low_weights", {k: f"{r} WITH 0.1" for k, r in FULL_WEIGHT.items()}, {}, {}, data()),
    ("high", "general_rules", {"any": "IF NOT y IS MISSING THEN risk IS low"}, MORE, {}, data()),
    (
        "high",
        "wrong_conclusion",
        {
            "safe": "IF NOT (y IS low AND z IS low) THEN risk IS low",
            "risky": "IF NOT (y IS low AND w IS low) THEN risk IS high",
        },
        MORE,
        {},
        data(),
    ),
    (
        "low",
        "missing_data",
        {},
        {"x": number(optional=True)},
        {},
        pl.DataFrame({"x": [None] * 90 + [50.0] * 10}),
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join(case[:2]))
def test_the_causes_are_told_apart(case):
    side, cause, rules, inputs, inference, frame = case
    (finding,) = found(planted(rules, inputs, inference=inference), f"match_index_{side}", frame)
    assert (finding.cause, finding.severity) == (cause, "warning")


def test_the_extended_set_is_judged_too():
    model = planted(GRID | {name: None for name in list(GRID)[3:] if name != "mid" * 4}, MORE)
    (finding,) = found(model, "match_index_low", data(15, 85).select(pl.all() / 2 + 10))
    assert "extended with probes" in finding.message


def test_a_rule_base_that_fires_for_no_row_is_an_error():
    assert check(planted({"low": None}), data(0, 10)).has_errors


def test_no_value_of_the_data_reaches_a_finding():
    result = check(planted({"mid": None}), pl.DataFrame({"x": [49.87654] * 50}))
    assert b"49.87" not in msgspec.json.encode(result)


@pytest.mark.parametrize("data", ["book.csv", [{"x": 1}]])
def test_data_that_is_no_frame_is_refused_by_its_type(data):
    with pytest.raises(TypeError, match="expected a Polars or pandas DataFrame"):
        check(planted(), data)
