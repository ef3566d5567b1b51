"""The text of an answer, and the dictionary that a version's answers are compressed with."""

from weakref import WeakKeyDictionary

import msgspec

from scorewright import Model, Result
from scorewright.analysis.probing.applicants import Applicants, application_of
from scorewright.analysis.probing.ranges import rounded
from scorewright_service.errors import log_failure
from scorewright_service.store.decisions import Echo
from scorewright_service.store.packing import Dictionary

# More make the dictionary no better.
_SAMPLES = 96

_encode = msgspec.json.Encoder().encode
encode_sorted = msgspec.json.Encoder(order="sorted").encode

_dictionaries: WeakKeyDictionary[Model, Dictionary | None] = WeakKeyDictionary()


def answer_text(
    decision_id: str, model: str, version: int, result: Result, echo: Echo | None = None
) -> str:
    """The result's JSON, led by the fields that the service adds."""
    added = _encode({"decision_id": decision_id, "model": model, "version": version})
    text = added[:-1] + b"," + _encode(result)[1:]
    if echo and (echoed := _encode(echo)) != b"{}":
        text = text[:-1] + b"," + echoed[1:]
    return text.decode()


def dictionary_of(model: Model) -> Dictionary | None:
    """Learned from made-up applicants. A model that accepts too few of those goes without."""
    if model not in _dictionaries:
        try:
            samples = _samples(model)
            _dictionaries[model] = Dictionary(samples) if len(samples) > _SAMPLES // 8 else None
        except Exception as error:  # it only saves room, and must not stop a model from serving
            log_failure(f"making a dictionary for `{model.name}`", error)
            _dictionaries[model] = None
    return _dictionaries[model]


def _samples(model: Model) -> list[tuple[str, str]]:
    values = Applicants(model.document).like_training(_SAMPLES)
    applications = [application_of(model.document, row) for row in rounded(values, 5).T]
    return [
        (encode_sorted(application).decode(), answer_text("", model.name, 1, result))
        for application, result in zip(applications, model.score_many(applications), strict=True)
        if isinstance(result, Result)
    ]
