"""The OpenAPI schemas of the bodies that do not pass through pydantic."""

from typing import Annotated, Any

import msgspec
from fastapi import Response

from scorewright import Result
from scorewright_service.api.parameters import takes_body
from scorewright_service.api.responses import JSON, Documented
from scorewright_service.api.scoring_bodies import MAX_METADATA_BYTES, MAX_PROTECTED
from scorewright_service.fields import MAX_TEXT
from scorewright_service.store.outcomes import Outcome
from scorewright_service.store.reviews import Review

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"

_TEXT = {"type": "string"}
_TIME = {"type": "string", "format": "date-time"}
_SHORT = {"minLength": 1, "maxLength": MAX_TEXT}
_ADDED = {"decision_id": _TEXT, "model": _TEXT, "version": {"type": "integer"}}
_ITEM = {
    "application": {
        "type": "object",
        "description": "The model's inputs; `GET /v1/models/{name}/schema` describes them.",
        "additionalProperties": True,
    },
    "reference": {
        "type": ["string", "null"],
        "description": "Your own id for the application.",
        **_SHORT,
    },
    "protected": {
        "type": ["object", "null"],
        "description": "Attributes kept for fairness figures. They never reach the model.",
        "maxProperties": MAX_PROTECTED,
        "propertyNames": _SHORT,
        "additionalProperties": {"type": ["string", "number", "boolean", "null"], **_SHORT},
    },
}
_ECHOED = {
    "as_of": {
        "type": ["string", "null"],
        "format": "date",
        "description": "The date that formulas call `today`. By default, the day of the decision.",
    },
    "metadata": {"description": f"Any JSON of your own, of up to {MAX_METADATA_BYTES:,} bytes."},
}
_EXAMPLE = {"application": {"income": 90, "amount": 800, "home": "rent"}, "reference": "A-1042"}


def takes(name: str) -> dict[str, Any]:
    """The request of a scoring route."""
    key = {
        "name": "Idempotency-Key",
        "in": "header",
        "description": "The same key and body return the first answer; another body gets 409.",
        "schema": {**_TEXT, **_SHORT},
    }
    return {"parameters": [key], **takes_body(JSON, _ref(name))}


def components() -> dict[str, Schema]:
    _, schemas = msgspec.json.schema_components([Result, Review, Outcome], ref_template=REFERENCE)
    fields, required = schemas["Result"]["properties"], schemas["Result"]["required"]
    result = {name: fields[name] for name in required}
    features = {name: field for name, field in fields.items() if name not in required} | _ECHOED
    logged = {"decided_at": _TIME, "caller": _TEXT, "release": {"type": ["string", "null"]}}
    logged["final_decision"] = result["decision"]
    stub = {name: result[name] for name in ("decision", "score")}
    refused = _object({"error": _ref("Problem")})
    later = {"review": _ref("Review"), "reviews": _list(_ref("Review")), "outcome": _ref("Outcome")}
    figures = {"type": ["object", "null"], "additionalProperties": {"type": ["number", "null"]}}
    closed: Schema = {"additionalProperties": False}
    return {
        **schemas,
        "Item": _object(_ITEM, _ECHOED, required=["application"], examples=[_EXAMPLE], **closed),
        "Batch": _object({"items": _list(_ref("Item"))}, **closed),
        "Decision": _object({**_ADDED, **result}, features),
        "BatchResults": _object({"results": _list({"anyOf": [_ref("Decision"), refused]})}),
        "LoggedDecision": _object(
            {**_ADDED, **result, **logged, **_ITEM}, features | later | {"final_offer": figures}
        ),
        "ErasedDecision": _object({**_ADDED, **stub, **logged, "erased_at": _TIME}, later),
        "DecisionPage": _object(
            {"items": _list(_ANY_LOGGED), "next_cursor": {"type": ["string", "null"]}}
        ),
    }


def _object(properties: dict[str, Any], optional: Schema | None = None, **more: Any) -> Schema:
    every = properties | (optional or {})
    return {"type": "object", "properties": every, "required": list(properties), **more}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _ref(name: str) -> Schema:
    return {"$ref": REFERENCE.format(name=name)}


_ANY_LOGGED = {"anyOf": [_ref("LoggedDecision"), _ref("ErasedDecision")]}

DecisionResponse = Annotated[Response, Documented({JSON: _ref("Decision")})]
BatchResponse = Annotated[Response, Documented({JSON: _ref("BatchResults")})]
LoggedDecisionResponse = Annotated[Response, Documented({JSON: _ANY_LOGGED})]
DecisionPageResponse = Annotated[Response, Documented({JSON: _ref("DecisionPage")})]
