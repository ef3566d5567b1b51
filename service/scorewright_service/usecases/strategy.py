"""Trying cut-offs before they are saved."""

from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright_service.access import ASSESSORS, Caller
from scorewright_service.governance.task_requests import Selection
from scorewright_service.runtime.service import Service
from scorewright_service.tasks import strategy


def try_policy(
    service: Service,
    caller: Caller,
    document: Document,
    policy: Policy | None,
    selection: Selection,
    gain: float | None = None,
    loss: float | None = None,
) -> strategy.Trial:
    """On an uploaded file; or else on the log, or while that is short, on made-up applicants."""
    caller.require(ASSESSORS)
    text, tried = document.canonical_json(), policy.model_dump() if policy else None
    return service.tasks.run(strategy.try_policy, text, tried, selection, gain, loss)
