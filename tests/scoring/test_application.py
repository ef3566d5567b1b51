from decimal import Decimal
from types import MappingProxyType

import jsonschema
import numpy as np
import pandas as pd
import pytest

import scorewright
from scorewright import ApplicationError
from tests.models import GOOD, dials, dials_data, loan

MODEL = loan()


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("amount", None, "is required"),
        ("home", None, "is required"),
        ("home", "  ", "is required"),
        ("incme", 90, "did you mean `income`?"),
        ("financed", 0.5, "computed by the model"),
        ("financed", None, "computed by the model"),
        ("amount", "7,341", "must be a number"),
        ("amount", True, "must be a number"),
        ("amount", np.True_, "must be a number"),
        ("amount", [7341], "must be a number"),
        ("amount", float("nan"), "is required"),
        ("income", float("inf"), "finite"),
        ("income", Decimal("sNaN"), "finite"),
        ("income", 10**400, "finite"),
        ("income", -999, "below its minimum of 0"),
        ("amount", -9, "below its minimum of 0"),
        ("amount", 1_007_341, "above its maximum of 1000000"),
        ("home", 7341, "must be text"),
        ("home", True, "must be text"),
        ("home", {"7341": 1}, "must be text"),
        ("home", "7341\0", "NUL"),
        ("home", "7341\ud800", "broken"),
        ("home", "7341" * 100, "longer than 200"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_names_the_field_and_not_the_value_and_fails_only_its_row(field, value, cause):
    before, error, after = MODEL.score_many([GOOD, GOOD | {field: value}, GOOD])
    (detail,) = error.errors
    assert detail.field == field
    assert f"`{field}`" in detail.message
    assert cause in detail.message
    assert "7341" not in detail.message
    assert before == after == MODEL.score(GOOD)


def test_any_mapping_is_read_as_strictly_as_a_dict():
    assert MODEL.score(MappingProxyType(GOOD)) == MODEL.score(GOOD)
    with pytest.raises(ApplicationError, match="`extra` is not an input"):
        MODEL.score(MappingProxyType(GOOD | {"extra": 1}))


@pytest.mark.parametrize("name", ['size in "', "a\\b"])
def test_an_input_may_have_a_name_that_json_must_escape(name):
    data = MODEL.document.to_data()
    data["inputs"][name] = {"type": "number", "optional": True}
    model = scorewright.load(data)
    np.testing.assert_array_equal(model.read([GOOD | {name: 3}, GOOD]).values[-1], [3, np.nan])
    assert model.read([GOOD | {" " * len(data["inputs"]): 3}]).errors


def test_every_bad_field_is_named_at_once():
    with pytest.raises(ApplicationError) as caught:
        MODEL.score({"income": "x", "amount": -1, "extra": 1})
    fields = {detail.field for detail in caught.value.errors}
    assert fields == {"income", "amount", "extra", "price", "home"}


@pytest.mark.parametrize("application", [{}, None, [], "text", 5])
def test_nothing_is_an_error_even_where_a_catch_all_rule_would_approve(application):
    catch_all = dials(["IF a IS MISSING THEN risk IS low"], policy={"approve_from": 0})
    for model in (MODEL, catch_all):
        with pytest.raises(ApplicationError):
            model.score(application)


@pytest.mark.parametrize(
    ("field", "written", "clean"),
    [
        ("home", "OWNER", "owner"),
        ("home", " Rent\u00a0\t", "rent"),
        ("home", False, "False"),
        ("home", "false", "False"),
        ("amount", np.float32(400), 400),
        ("amount", np.int64(400), 400),
        ("amount", Decimal("400.1"), 400.1),
    ],
)
def test_other_spellings_give_the_same_result(field, written, clean):
    assert MODEL.score(GOOD | {field: written}) == MODEL.score(GOOD | {field: clean})


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b * 2", 12),
        ("(a + b) * 2", 18),
        ("a - b - 1", 2),
        ("a / b / 2", 1),
        ("-a * -b", 18),
        ("min(a, b, 4) + MAX(a, 1e1)", 13),
        ("later * 2", 18),
        ("a / (b - 3)", None),
        ("min(1, a / 0)", None),
        ("max(a / 0, 1)", None),
        ("0 * absent", None),
        ("max(1, coded)", None),
        ("1e308 * a", None),
    ],
)
def test_formulas(formula, expected):
    data = dials_data([], ["a", "b", "absent"])
    data["inputs"] |= {
        "coded": {"type": "number", "special": {"none": 7}},
        "it": {"type": "number", "formula": formula},
        "later": {"type": "number", "formula": "a + b"},
    }
    value = scorewright.load(data).read([{"a": 6, "b": 3, "coded": 7}]).values[4, 0]
    assert np.isnan(value) if expected is None else value == expected


@pytest.mark.parametrize(
    "change",
    [
        *({}, {"income": None}, {"income": -9}, {"income": -8}, {"amount": None}, {"amount": 2e6}),
        *({"home": "OWNER"}, {"home": "boat"}, {"home": 1}, {"financed": 1}, {"price": "1"}),
    ],
    ids=str,
)
def test_the_json_schema_accepts_what_the_model_does(change):
    validator = jsonschema.Draft202012Validator(MODEL.application_schema())
    (result,) = MODEL.score_many([GOOD | change])
    assert validator.is_valid(GOOD | change) is not isinstance(result, ApplicationError)


COLUMNS = {"income": [90, np.nan], "amount": [1, 2], "price": [2, 2], "home": ["Rent", "owner"]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"amount": [1, np.nan]}, "at index 1: `amount` is required"),
        ({"amount": [-1, 1]}, "at index 0: `amount` is below"),
        ({"income": [1, np.inf]}, "`income` must be a finite number"),
        ({"amount": ["1,200", "2"]}, "`amount` must be a number"),
        ({"amount": [True, False]}, "`amount` must be a number"),
        ({"amount": [True, 2.0]}, "`amount` must be a number"),
        ({"amount": [[1], [2, 3]]}, "`amount` must be a number"),
        ({"amount": np.array([1, 2], "datetime64[ns]")}, "`amount` must be a number"),
        ({"amount": np.ma.array([1, 2], mask=[0, 1])}, "at index 1: `amount` is required"),
        ({"home": pd.Series(["rent", None], dtype="string")}, "at index 1: `home` is required"),
        ({"amount": [1]}, "`amount` has 1 values"),
        ({"amount": [[1, 2]]}, "one dimension"),
        ({"home": [0, 1]}, "`home` must be text"),
    ],
)
def test_infer_refuses_bad_columns(change, message):
    with pytest.raises(ApplicationError, match=message):
        MODEL.infer(COLUMNS | change)


def test_infer_needs_a_column_even_for_an_optional_input():
    assert MODEL.infer(COLUMNS).match_index.tolist() == [0.5, 1 * 0.9]
    with pytest.raises(ApplicationError, match="`income` needs an array"):
        MODEL.infer({name: column for name, column in COLUMNS.items() if name != "income"})


def test_infer_knows_a_special_code_in_a_short_float():
    short, full = (np.array([99999999, 90], kind) for kind in (np.float32, np.float64))
    inferred = [MODEL.infer(COLUMNS | {"income": column}) for column in (short, full)]
    np.testing.assert_array_equal(*inferred)
