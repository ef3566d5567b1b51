import scorewright
from scorewright.analysis.difference import difference
from scorewright.document import parse_document
from tests.models import ONE_OUTPUT, loan, loan_data


def lines(data):
    return [change.text for change in difference(loan().document, parse_document(data))]


def test_spacing_and_defaults_are_no_change():
    rules = {"ordinary": "IF  (income IS fair)\n THEN risk IS medium WITH 1"}
    assert lines(loan_data(rules, inference={"and": "min"})) == []


def test_rules_inputs_terms_and_settings():
    data = loan_data({"ordinary": "IF income IS fair THEN risk IS low"}, scale={"pdo": 40})
    del data["rules"]["comfortable"]
    data["inputs"]["amount"]["max"] = 5000
    data["inputs"]["age"] = {"type": "number", "min": 18}
    data["inputs"]["income"]["terms"]["low"] = {"falling": [60, 100.5]}
    assert lines(data) == [
        "removed rule `comfortable`: IF income IS high THEN risk IS low WITH 0.8",
        "changed rule `ordinary`: IF income IS fair THEN risk IS medium"
        " → IF income IS fair THEN risk IS low",
        "changed input `amount.max`: 1000000 → 5000",
        "added input `age`: {type: number, min: 18}",
        "changed term `income.low`: {falling: [60, 120]} → {falling: [60, 100.5]}",
        "changed setting `scale.pdo`: 20 → 40",
    ]


def test_a_long_list_is_shown_by_what_changed():
    def with_districts(values):
        data = loan_data()
        data["inputs"]["district"] = {"type": "category", "values": values}
        return parse_document(data)

    many = [f"d{number}" for number in range(500)]
    (change,) = difference(with_districts(many), with_districts([*many[1:], "new"]))
    assert (change.before, change.after) == ("500 names, with d0", "500 names, with new")


def test_what_training_wrote_is_summarised():
    changes = difference(None, scorewright.load(ONE_OUTPUT).document)
    assert {change.kind for change in changes} == {"added"}
    assert {"network", "training", "calibration"} <= {change.name for change in changes}
    assert max(len(change.text) for change in changes) < 400


def test_an_edit_shows_that_the_calibration_is_outdated(demo_model):
    document = demo_model.document
    edited = document.replace(inference={"lambda_cut": 0.7})
    assert difference(document, edited)[-1].text == "changed `calibrated`: true → false"
