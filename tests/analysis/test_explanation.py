import numpy as np
import pytest

from scorewright import ApplicationError
from scorewright.analysis.explanation import explain
from tests.models import GOOD, dials, loan


def test_every_step_of_one_application():
    model, application = loan(), {"income": 75, "amount": 800, "price": 1000, "home": "parents"}
    explanation = explain(model, application)
    inputs = {one.name: one for one in explanation.inputs}
    assert explanation.result == model.score(application)
    assert inputs["income"].degrees == {"low": 0.75, "fair": 0.25, "high": 0}
    assert inputs["home"].degrees == {"settled": 0.6, "parents": 1}
    assert (inputs["financed"].value, inputs["financed"].derived) == (0.8, True)
    assert inputs["income"].contribution == explanation.result.contributions["income"]
    assert [
        (rule.id, round(rule.strength, 9), rule.decisive) for rule in explanation.rules[:3]
    ] == [
        ("stretched", 0.4, True),
        ("no-deposit", 0.36, False),
        ("ordinary", 0.25, True),
    ]
    output = explanation.output
    x, degrees = np.array(output.positions), np.array(output.degrees)
    centroid = np.trapezoid(x * degrees, x) / np.trapezoid(degrees, x)
    assert output.centroid == pytest.approx(centroid, abs=0.01)


def test_missing_special_and_unknown_values():
    model = loan({"poor": "IF income < 10 THEN DECLINE"})
    explanation = explain(model, {"income": -9, "amount": 1, "price": 0, "home": "boat"})
    states = {one.name: (one.state, one.value) for one in explanation.inputs}
    assert states["income"] == ("special", "no_record")
    assert states["financed"] == ("missing", None)
    assert states["home"] == ("unknown", "boat")
    assert (explanation.rules[0].id, explanation.rules[0].strength) == ("poor", None)
    assert (explanation.output.centroid, max(explanation.output.degrees)) == (None, 0)


def test_singletons():
    terms = {"low": {"singleton": 10}, "high": {"singleton": 90}}
    model = dials(
        ["IF a IS on THEN risk IS high"], output={"name": "risk", "range": [0, 100], "terms": terms}
    )
    output = explain(model, {"a": 0.25}).output
    assert (output.singletons, output.positions, output.degrees) == (True, [10, 90], [0, 0.25])


def test_a_bad_application_is_refused():
    with pytest.raises(ApplicationError, match="`amount`"):
        explain(loan(), GOOD | {"amount": -1})
