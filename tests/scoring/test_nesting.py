import jsonschema
import pytest

import scorewright
from scorewright.errors import ApplicationError, ModelError
from tests.scoring.test_dates import tenure


def nested(other_fields="refuse", **inputs):
    asked = {
        "joined": {"type": "date", "path": "applicants[0].since"},
        "savings": {"type": "number", "optional": True, "path": "finances.assets.savings"},
        "late_30": {"type": "number", "optional": True},
        "age": {"type": "number", "optional": True},
    }
    return tenure(**asked | inputs) | {"other_fields": other_fields}


LEAST = {"applicants": [{"since": "2020-01-01"}]}


@pytest.fixture(scope="module")
def models():
    return {mode: scorewright.load(nested(mode)) for mode in ("refuse", "ignore")}


def errors_of(model, application):
    (result,) = model.score_many([application])
    return result.errors if isinstance(result, ApplicationError) else []


def test_values_are_found_and_put_at_their_paths(models):
    model, fields = models["refuse"], {"joined": "2020-01-01", "savings": 7}
    application = model.document.application_of(fields)
    assert application == LEAST | {"finances": {"assets": {"savings": 7}}}
    assert model.score(application, as_of="2026-01-01").score == 560
    assert model.read([application]).values[2] == [7]
    assert fields.items() <= model.document.fields_of(application).items()


@pytest.mark.parametrize(
    ("application", "field", "message"),
    [
        ({"applicants": [{}]}, "applicants[0].since", "(at `applicants[0].since`) is required"),
        ({"applicants": {"since": "2020-01-01"}}, "applicants", "must be a list"),
        (LEAST | {"finances": 5}, "finances", "must be an object"),
        (LEAST | {"savings": 5}, "savings", "belongs at `finances.assets.savings`"),
        (LEAST | {"finances": {"asets": {}}}, "finances.asets", "did you mean `assets`"),
        ({"applicants": [*LEAST["applicants"], {}]}, "applicants[1]", "is not an input"),
    ],
)
def test_an_error_names_the_path(models, application, field, message):
    (error,) = errors_of(models["refuse"], application)
    assert error.field == field
    assert message in error.message
    assert not jsonschema.Draft202012Validator(models["refuse"].application_schema()).is_valid(
        application
    )


@pytest.mark.parametrize(
    "more",
    [
        {"Age": 1},
        {"aeg": 1},
        {"late30": 1},
        {"savings": 1},
        {"finance": {"assets": {"savings": 1}}},
        {"finances": {"savings": 1}},
        {"finances": {"assets": {"savngs": 1}}},
        {"finances": {"assets": {"Savinsg": 1}}},
    ],
)
def test_a_misspelt_optional_input_never_passes_as_missing(models, more):
    (error,) = errors_of(models["ignore"], LEAST | more)
    assert error.code == "unknown_field"
    assert "looks like" in error.message


@pytest.mark.parametrize(
    "more",
    [
        {"name": "A", "late_60": 1, "agent": {"id": [1]}, "tenure": 99},
        {"wage": 1, "age": None},
        {"finances": {"assets": {"car": 1}, "debts": None}},
        {"finances": None, "finance": 1},
    ],
)
def test_other_fields_are_ignored_only_if_the_model_says_so(models, more):
    ignoring = models["ignore"]
    assert ignoring.score(LEAST | more) == ignoring.score(LEAST)
    assert errors_of(models["refuse"], LEAST | more)
    jsonschema.validate(LEAST | more, ignoring.application_schema())


def test_other_fields_alone_are_an_empty_application():
    model = scorewright.load(nested("ignore", joined={"type": "date", "optional": True}))
    assert "empty" in errors_of(model, {"name": "A"})[0].message


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("finances.assets", "clashes with `savings`"),
        ("finances.assets.savings.total", "clashes with `savings`"),
        ("applicants.first", "clashes with `joined`"),
        ("age", "clashes with `age`"),
        ("a..b", "joined by dots"),
        ("$.a", "joined by dots"),
        ("a[-1]", "joined by dots"),
        (".", "joined by dots"),
    ],
)
def test_a_path_that_no_application_could_fill_is_refused(path, message):
    with pytest.raises(ModelError, match=message):
        scorewright.load(nested(x={"type": "number", "path": path}))
