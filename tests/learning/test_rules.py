import numpy as np
import pytest

import scorewright
from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.syntax import Or, atoms
from scorewright.learning.rules import kernels
from scorewright.learning.rules.conditions import category_conditions
from scorewright.learning.rules.naming import OUTPUT
from scorewright.learning.rules.partial import CENTRES
from scorewright.learning.rules.search import learn_rules
from tests.learning.loans import auc_on, loans

RANDOM = np.random.default_rng(0)
STRENGTHS = RANDOM.uniform(-0.5, 1, (6, 50)).clip(0)
WEIGHTS, TERMS = RANDOM.uniform(0.1, 0.5, 6), np.array([0, 0, 3, 7, 12, 12])


def centroid(weights):
    heights = kernels.term_heights(STRENGTHS, weights, TERMS, len(CENTRES))
    return heights, *kernels.centroid(heights, CENTRES, 0.5)


def test_the_learners_centroid_is_the_engines():
    risks = list(OUTPUT["terms"])
    rules = {
        f"r{n}": f"IF x{n} IS on THEN risk IS {risks[term]} WITH {weight}"
        for n, (term, weight) in enumerate(zip(TERMS, WEIGHTS, strict=True))
    }
    inputs = {f"x{n}": {"type": "number", "terms": {"on": {"rising": [0, 1]}}} for n in range(6)}
    rules["baseline"] = "ALWAYS risk IS medium WITH 0.5"
    model = scorewright.load(
        {"format": 1, "name": "m", "inputs": inputs, "output": OUTPUT, "rules": rules}
    )
    engine = model.infer(dict(zip(inputs, STRENGTHS, strict=True))).fuzzy_output
    np.testing.assert_allclose(50 + 45 * centroid(WEIGHTS)[1], engine)


def test_the_gradient_follows_finite_differences():
    heights, output, area = centroid(WEIGHTS)
    found = np.empty_like(STRENGTHS)
    kernels.weight_gradients(STRENGTHS, WEIGHTS, TERMS, heights, CENTRES, output, area, found)
    expected = [(centroid(WEIGHTS + 1e-7 * unit)[1] - output) / 1e-7 for unit in np.eye(6)]
    np.testing.assert_allclose(found, expected, rtol=0.06, atol=1e-6)


def test_learned_rules_are_few_short_and_cover_new_applicants(learned):
    model, _ = learned
    always, *rules = model.document.fuzzy_rules.values()
    assert always.condition is None
    assert 3 <= len(rules) < 30
    assert max(rule.weight for rule in rules) == 1
    assert all(len(list(atoms(rule.condition))) <= 3 for rule in rules)
    assert not any(isinstance(rule.condition, Or) for rule in rules)
    assert model.document.inference == type(model.document.inference)()
    fresh = loans(3000, seed=1)
    match_index = model.score_table(fresh, reasons=False)["match_index"]
    assert (match_index > 0).mean() >= 0.99
    assert 0.2 <= match_index.mean() <= 0.8
    assert auc_on(model, fresh, "fuzzy_score") > auc_on(model, fresh, "neural_score") - 0.02


def test_corners_are_round(learned):
    terms = learned[0].document.inputs["amount"].terms
    assert terms
    assert all(corner % 10 == 0 for shape in terms.values() for corner in shape.corners)


def learn(inputs, values, defaulted):
    return learn_rules(inputs, np.array(values, float), defaulted.astype(float), 0, lambda _: None)


def test_an_interaction_is_found():
    x, y, z = RANDOM.random((3, 2000))
    defaulted = RANDOM.random(2000) < np.where((x > 0.65) & (y < 0.35), 0.8, 0.05)
    found = learn(dict.fromkeys("xyz", NumberInput(type="number")), [x, y, z], defaulted)
    assert any(all(f"{name} IS" in rule for name in "xy") for rule in found.rules.values())


def test_held_out_rows_are_not_flattered_by_hundreds_of_meaningless_categories():
    town = CategoryInput(type="category", values=[f"t{number}" for number in range(300)])
    defaulted = RANDOM.random(3000) < 0.3
    inputs = {"town": town, "x": NumberInput(type="number")}
    found = learn(inputs, [RANDOM.integers(300, size=3000), RANDOM.random(3000)], defaulted)
    assert auc(found.held_out, Sample.of(defaulted)).value == pytest.approx(0.5, abs=0.035)
    assert len(found.rules) <= 5


def test_hundreds_of_telling_categories_become_one_graded_term():
    town = CategoryInput(type="category", values=[f"t{number}" for number in range(300)])
    towns = RANDOM.integers(300, size=6000)
    defaulted = RANDOM.random(6000) < np.where(towns % 2, 0.5, 0.1)
    found = learn({"town": town}, [towns], defaulted)
    assert found.terms["town"].keys() <= {"high_risk", "low_risk"}
    assert auc(found.held_out, Sample.of(defaulted)).value > 0.7


def test_a_long_list_of_categories_offers_only_its_most_telling_values():
    """Each offer has a degree for every value, so all of them would take the square's memory."""
    spec = CategoryInput(type="category", values=[f"z{code}" for code in range(2_000)])
    column, rows = np.repeat(np.arange(2_000.0), 40), np.arange(80_000)
    defaulted = (rows % 10 == 0) | (column == 1_234)
    group = category_conditions("zip", spec, column, defaulted.astype(float), rows)
    assert "z1234" in [candidate.term for candidate in group.candidates]
    assert len(group.candidates) < 500
