import pytest

from scorewright.analysis.probing.monotone import find_reversals
from tests.learning.loans import written


def declared(name, direction, rule):
    inputs = written().document.to_data()["inputs"]
    inputs[name]["monotone"] = direction
    inputs["burden"]["terms"] = {"heavy": {"rising": [5, 20]}}
    return written(inputs=inputs, rules={"baseline": "ALWAYS risk IS medium", "rule": rule})


def test_a_kept_direction_passes():
    assert find_reversals(declared("income", "safer", "IF income IS low THEN risk IS huge")) == []


@pytest.mark.parametrize(
    ("direction", "rule"),
    [
        ("riskier", "IF income IS low THEN risk IS huge"),
        ("safer", "IF income IS high AND home IS rent AND noise IS loud THEN risk IS high"),
        ("safer", "IF burden IS heavy THEN risk IS low"),
    ],
)
def test_a_reversal_comes_with_an_application_that_shows_it(direction, rule):
    model = declared("income", direction, rule)
    (found,) = find_reversals(model)
    start, end = (
        model.score(found.application | {"income": income}).score
        for income in (found.start, found.end)
    )
    assert found.start < found.end
    assert (start - end if direction == "safer" else end - start) == pytest.approx(found.points)
    assert "`income`" in found.message
