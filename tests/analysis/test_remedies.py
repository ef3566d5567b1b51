import scorewright
from scorewright.analysis.remedies import what_would_change
from tests.models import GOOD, loan_data


def with_changeable(*names, rules=()):
    data = loan_data(rules, policy={"approve_from": 590})
    for name in names:
        data["inputs"][name]["changeable"] = True
    return scorewright.load(data)


def changes_of(model, application):
    """Each remedy's new values, which must be approved."""
    found = []
    for remedy in what_would_change(model, application).remedies:
        found.append({change.input: change.after for change in remedy.changes})
        result = model.score(application | found[-1])
        assert (result.decision, result.score) == ("approve", remedy.score)
    return found


def test_the_nearest_round_value_that_is_approved():
    model, application = with_changeable("amount"), GOOD | {"amount": 1013}
    ((amount,),) = (change.values() for change in changes_of(model, application))
    assert amount % 10 == 0
    assert model.score(application | {"amount": amount + 10}).decision != "approve"


def test_singly_and_together():
    found = changes_of(with_changeable("amount", "price"), GOOD | {"amount": 1013})
    alone, together = found[0] | found[1], found[2]
    assert alone["amount"] < together["amount"] < 1013
    assert 1000 < together["price"] < alone["price"]


def test_where_only_three_changes_together_will_do():
    rules = {"dear": "IF price > 99999 THEN REFER", "renting": "IF home IS rent THEN REFER"}
    model = with_changeable("amount", "price", "home", rules=rules)
    (change,) = changes_of(model, GOOD | {"amount": 20_000, "price": 120_000, "home": "rent"})
    assert change["home"] == "owner"
    assert 14_000 <= change["amount"] <= 15_000


def test_a_crisp_limit_is_met_exactly():
    model = with_changeable("amount", rules={"cap": "IF amount > 333 THEN DECLINE"})
    (remedy,) = what_would_change(model, GOOD).remedies
    assert remedy.text == "Lower `amount` from 400 to 333."


def test_none_found_says_why():
    answer = what_would_change(with_changeable("amount"), GOOD | {"home": "boat"})
    assert answer.remedies == []
    assert answer.message.startswith("None found")
    assert "`home` is none of the model's categories" in answer.message
    assert "`changeable`" in what_would_change(with_changeable(), GOOD | {"amount": 999}).message


def test_a_missing_value_is_not_invented():
    assert changes_of(with_changeable("income"), GOOD | {"income": None}) == []


def test_an_approved_application_needs_nothing():
    assert what_would_change(with_changeable("amount"), GOOD).remedies == []
