"""The decision log's routes."""

import msgspec
from fastapi import Response

from scorewright_service.api.problems import documented
from scorewright_service.api.routing import (
    TheCaller,
    TheService,
    for_roles,
    json_response,
    resource,
)
from scorewright_service.api.scoring_schemas import answers_with
from scorewright_service.store.decisions import Decision
from scorewright_service.usecases import decisions

router = resource("/decisions", "Decisions")


@router.get(
    "/{id}",
    summary="Read a decision",
    responses={**answers_with("LoggedDecision", "ErasedDecision"), **documented(404)},
    openapi_extra=for_roles(decisions.READERS),
)
def read_decision(service: TheService, caller: TheCaller, id: str) -> Response:
    """The result as it was sent, with its application. A scorer may read only its own."""
    return json_response(decision_json(decisions.read_decision(service, caller, id)))


def decision_json(decision: Decision) -> bytes:
    """The stored answer, untouched, with what the log knows besides; or an erased one's stub."""
    logged = {"decided_at": decision.decided_at, "caller": decision.caller}
    if decision.answer is None or decision.application is None:
        stub = {
            "decision_id": decision.id,
            "model": decision.model,
            "version": decision.version,
            "decision": decision.decision,
            "score": decision.score,
            "erased_at": decision.erased_at,
        }
        return msgspec.json.encode(stub | logged)
    sent = {
        "application": msgspec.Raw(decision.application),
        "reference": decision.reference,
        "protected": msgspec.Raw(decision.protected or "null"),
    }
    answer = msgspec.json.decode(decision.answer, type=dict[str, msgspec.Raw])
    return msgspec.json.encode({**answer, **logged, **sent})
