import numpy as np
import pytest

from scorewright import Model, ScorewrightError
from scorewright.analysis.and_only import and_only
from tests.models import dials, loan

NAMES = "abcd"


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("(a IS on AND b IS on) OR (c IS on AND d IS on)", 2),
        ("(a IS on OR b IS on) AND (c IS on OR d IS on)", 4),
        ("NOT (a IS on AND NOT (b IS VERY on OR c IS MISSING)) AND d IS on", 3),
        ("NOT (a IS on OR b IS on)", 1),
    ],
)
def test_outputs_stay_the_same_with_missing_values_too(condition, count):
    model = dials(
        [f"IF {condition} THEN risk IS high WITH 0.7", "ALWAYS risk IS low WITH 0.2"], NAMES
    )
    rewritten = Model(and_only(model.document))
    assert len(rewritten.document.rules) == count + 1
    assert not any(" OR " in rule or "(" in rule for rule in rewritten.document.rules.values())
    random = np.random.default_rng(0)
    columns = {n: np.where(random.random(999) < 0.2, np.nan, random.random(999)) for n in NAMES}
    np.testing.assert_allclose(rewritten.infer(columns), model.infer(columns), rtol=0, atol=1e-12)


def test_names_locks_and_crisp_rules_are_kept():
    rules = {
        "either": "IF income IS low OR home IS rent THEN risk IS high",
        "either-1": "IF income < 5 OR amount > 9000 THEN REFER",
    }
    document = and_only(loan(rules, locked=["either"]).document)
    assert document.locked == ("either-2", "either-3")
    assert document.rules["either-1"] == rules["either-1"]


def test_a_calibrated_model_stays_so(demo_model):
    assert and_only(demo_model.document).calibrated


@pytest.mark.parametrize(
    "inference", [{"and": "product"}, {"or": "probor"}, {"aggregation": "sum"}]
)
def test_other_operators_are_refused(inference):
    with pytest.raises(ScorewrightError, match="only under `and: min`"):
        and_only(loan(inference=inference).document)


def test_too_many_rules_are_refused_before_they_are_made():
    condition = " AND ".join(["(a IS on OR b IS on)"] * 60)
    with pytest.raises(ScorewrightError, match="5,000 rules; rule `r0`"):
        and_only(dials([f"IF {condition} THEN risk IS low"]).document)
