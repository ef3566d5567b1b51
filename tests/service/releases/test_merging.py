import pytest

from scorewright.document import parse_document
from scorewright_service.errors import Conflict
from scorewright_service.governance.merging import merge
from tests.scoring.test_factors import factors_data
from tests.service.harness import loan
from tests.service.releases.desk import STRICTER

BASE = loan()


def with_rules(**changes):
    rules = {id: text for id, text in (BASE.rules | changes).items() if text}
    return BASE.replace(rules=rules)


def test_changes_to_different_parts_are_both_kept():
    edited = with_rules(comfortable=STRICTER, stretched=None).replace(policy=None)
    result = with_rules(ordinary=BASE.rules["ordinary"] + " WITH 0.5")
    merged = merge(BASE, edited, result)
    assert merged.rules == edited.rules | {"ordinary": result.rules["ordinary"]}
    assert merged.policy is None


@pytest.mark.parametrize(
    ("edited", "result", "said"),
    [
        (with_rules(comfortable=None), with_rules(comfortable=STRICTER), "the rule `comfortable`"),
        (loan(700), BASE.replace(policy={"approve_from": 570}), "`scale`"),
        (BASE.replace(locked=["comfortable"]), with_rules(comfortable=STRICTER), "`locked`"),
        (
            with_rules(stretched=None).replace(inputs=dict(list(BASE.inputs.items())[:2])),
            with_rules(learned="IF home IS rent THEN risk IS high"),
            "does not fit",
        ),
    ],
)
def test_a_clash_is_named(edited, result, said):
    with pytest.raises(Conflict, match=said):
        merge(BASE, edited, result)


def test_factors_are_merged_one_by_one():
    def with_lambda(factor, cut):
        data = factors_data()
        data["factors"][factor]["lambda_cut"] = cut
        return parse_document(data)

    base, edited = parse_document(factors_data()), with_lambda("loyalty", 0.5)
    merged = merge(base, edited, with_lambda("exposure", 0.7))
    assert [factor.lambda_cut for factor in merged.factors.values()] == [None, 0.5, 0.7]
    with pytest.raises(Conflict, match="the factor `loyalty`"):
        merge(base, edited, with_lambda("loyalty", 0.7))
    with pytest.raises(Conflict, match="`base_points`"):
        merge(base, base.replace(base_points=500), base.replace(policy={"approve_from": 570}))


def test_learned_factors_replace_an_output_and_keep_an_edit():
    learned = parse_document(factors_data(policy=BASE.to_data()["policy"]))
    merged = merge(BASE, BASE.replace(description="Edited"), learned)
    assert (merged.output, merged.factors, merged.description) == (None, learned.factors, "Edited")
