"""The routes that record what became of loans."""

from fastapi import Response
from pydantic import StrictBool

from scorewright_service.access import DECISION_READERS, SCORERS
from scorewright_service.api.files import TAKES_FILE, TheFile
from scorewright_service.api.routing import TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed, Day, ShortText
from scorewright_service.store.outcomes import Outcome
from scorewright_service.usecases import outcomes
from scorewright_service.usecases.loans import Name
from scorewright_service.usecases.paging import Page

router = resource("", "Outcomes")

_RECORDED = returns(outcomes.Recorded, 404, 409, 410)


class Observed(Closed):
    defaulted: StrictBool
    observed_on: Day


class NamedOutcome(Observed):
    decision_id: ShortText | None = None
    reference: ShortText | None = None
    model: ShortText | None = None


@router.put(
    "/decisions/{id}/outcome",
    summary="Record or correct a decision's outcome",
    responses=_RECORDED,
    openapi_extra=for_roles(SCORERS),
)
def put_outcome(service: TheService, caller: TheCaller, id: str, outcome: Observed) -> Response:
    """The latest `observed_on` stands. A scorer may record outcomes of its own decisions only."""
    return answer(
        outcomes.record_outcome(service, caller, Name(id), outcome.defaulted, outcome.observed_on)
    )


@router.get(
    "/decisions/{id}/outcomes",
    summary="Read a decision's outcome and its corrections",
    responses=returns(Page[Outcome], 404, 410),
    openapi_extra=for_roles(DECISION_READERS),
)
def outcome_history(service: TheService, caller: TheCaller, id: str) -> Response:
    """The current outcome comes first."""
    return answer(Page(outcomes.outcome_history(service, caller, id), None))


@router.post(
    "/outcomes",
    summary="Record or correct an outcome by reference",
    responses=_RECORDED,
    openapi_extra=for_roles(SCORERS),
)
def post_outcome(service: TheService, caller: TheCaller, outcome: NamedOutcome) -> Response:
    """Of several decisions with the reference, it goes to the only one that was approved."""
    name = Name(outcome.decision_id, outcome.reference, outcome.model)
    return answer(
        outcomes.record_outcome(service, caller, name, outcome.defaulted, outcome.observed_on)
    )


@router.post(
    "/outcomes/file",
    summary="Record a file of outcomes",
    responses=returns(outcomes.Upload, 413),
    openapi_extra=for_roles(SCORERS, **TAKES_FILE),
)
def upload_outcomes(
    service: TheService, caller: TheCaller, file: TheFile, encoding: str | None = None
) -> Response:
    """A table with `decision_id` or `reference`, `defaulted` and `observed_on`.

    A bad row gets an error, and the rest go on.
    """
    return answer(outcomes.upload_outcomes(service, caller, file, encoding))
