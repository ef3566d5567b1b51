"""Turning a rule off, and renaming terms and grades."""

import pytest

from scorewright import Model
from scorewright.analysis.checks import check
from scorewright.document.renaming import renamed
from scorewright.document.syntax import turned
from scorewright.errors import ModelError
from tests.service.harness import APPLICATION, loan
from tests.service.releases.factor_model import loan_in_points


def offering():
    document = loan_in_points()
    return document.replace(
        grades={"A": 580, "B": 500},
        inference={"lambda_cut": {"poor": 0.5}},
        offers={
            "rate": {"by": ["grade"], "table": [["a", 5], [["A", "B"], 9]]},
            "deposit": {"terms": {"poor": {"singleton": 30}, "none": {"singleton": 0}}},
        },
        rules=document.rules
        | {
            "weak": "IF affordability IN (poor) OR grade = B THEN deposit IS poor WITH 0.9",
            "sound": "IF income IS VERY high THEN deposit IS none",
            "idle": "IF income IS low THEN size IS poor WITH 0.3 OFF",
        },
    )


def results(document):
    scored = (Model(document).score(APPLICATION | {"income": income}) for income in (70, 130, 190))
    return [(each.score, each.decision, each.offer) for each in scored]


@pytest.mark.parametrize(
    ("path", "names"),
    [
        (("inputs", "income", "terms"), {"low": "high", "high": "low"}),
        (("inputs", "income", "terms"), {"low": "IF any"}),
        (("factors", "affordability", "terms"), {"poor": "weak"}),
        (("factors", "size", "terms"), {"poor": "good", "good": "poor"}),
        (("offers", "deposit", "terms"), {"poor": "large"}),
        (("grades",), {"A": "B", "B": "C"}),
    ],
)
def test_a_renaming_changes_no_result(path, names):
    before = offering()
    before = before.replace(calibration={"fitted_to": before.scorers_hash})
    after = renamed(before, path, names)
    assert after.rules != before.rules
    assert after.rules["idle"].endswith("WITH 0.3 OFF")
    assert results(after) == results(before)
    assert after.calibrated


def test_the_outputs_ceilings_follow_its_terms():
    before = loan().replace(inference={"lambda_cut": {"low": 0.3}})
    after = renamed(before, ("output", "terms"), {"low": "slight"})
    assert after.inference.lambda_cut == {"slight": 0.3}
    assert after.rules["comfortable"] == "IF income IS high THEN risk IS slight"
    assert after.rules["stretched"] == before.rules["stretched"]


def test_a_name_that_is_taken_is_refused():
    with pytest.raises(ModelError, match="`high` is taken"):
        renamed(loan(), ("inputs", "income", "terms"), {"low": "high"})


@pytest.mark.parametrize(
    "rule",
    ["IF income IS high THEN risk IS high WITH 0.8", 'IF income > 5 THEN DECLINE BECAUSE "No"'],
)
def test_a_rule_that_is_off_does_nothing_and_comes_back_as_it_was(rule):
    on, off = (loan().replace(rules=loan().rules | {"new": text}) for text in (rule, f"{rule} off"))
    assert results(off) == results(loan()) != results(on)
    assert str(off.parsed_rules["new"]) == f"{rule} OFF"
    assert turned(off.parsed_rules["new"], on=True) == on.parsed_rules["new"]
    said = [each.message for each in check(Model(off)).findings if "new" in each.rules]
    assert said == ["Rule `new` is turned off."]
