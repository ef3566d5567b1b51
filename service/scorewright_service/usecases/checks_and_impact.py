"""Checking a draft or a version, trying cut-offs, and measuring impact against the active version.

Where a `version` is None, the draft is meant.
"""

from scorewright import Model
from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright.document import Document
from scorewright.errors import ErrorDetail
from scorewright_service.access import ASSESSORS, AUDITORS, Caller
from scorewright_service.errors import Conflict, Forbidden, InvalidRequest
from scorewright_service.governance.steps import Assessment
from scorewright_service.governance.task_requests import PolicyTrial, Selection
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.decision_groups import GROUP_SIZE
from scorewright_service.tasks import assessing
from scorewright_service.tasks.strategy import Trial, try_cut_offs

LOGGED = Selection()

# Plenty for a mean match index, which is what a check wants of the data.
_CHECKED_DECISIONS = 10_000


def check(
    service: Service, caller: Caller, name: str, version: int | None, selection: Selection = LOGGED
) -> Check:
    caller.require(ASSESSORS)
    found = _check(service, service.database.read(existing.document, name, version), selection)
    _refuse_too_few(service, caller, selection, found.rows + found.refused_rows)
    return found


def impact(
    service: Service, caller: Caller, name: str, version: int | None, selection: Selection = LOGGED
) -> Impact:
    """Score the same applications with the active version and with this one."""
    caller.require(ASSESSORS)
    document = service.database.read(existing.document, name, version)
    active = service.database.read(existing.model, name).active_version
    if active is None:
        raise Conflict(f"model `{name}` has no active version to compare with")
    is_rollback = bool(
        version and service.database.read(existing.version, name, version).was_active
    )
    found = _impact(service, active, document, selection, is_rollback)
    _refuse_too_few(service, caller, selection, found.rows)
    return found


def shadow_impact(
    service: Service, caller: Caller, name: str, version: int, selection: Selection = LOGGED
) -> Impact:
    """Compare what was decided with what this version said while it was the challenger."""
    caller.require(ASSESSORS)
    if selection.dataset is not None:
        raise InvalidRequest([ErrorDetail("dataset", "shadow results come from the log alone")])
    service.database.read(existing.version, name, version)
    found = service.tasks.run(assessing.shadow_impact, name, version, selection)
    _refuse_too_few(service, caller, selection, found.rows)
    return found


def try_policy(service: Service, caller: Caller, saved: Model, asked: PolicyTrial) -> Trial:
    """On an uploaded file; or else on the log, or while that is short, on made-up applicants."""
    caller.require(ASSESSORS)
    return service.tasks.run(try_cut_offs, saved, asked)


def _refuse_too_few(service: Service, caller: Caller, selection: Selection, rows: int) -> None:
    """Only an auditor may narrow the log to a few applicants."""
    if caller.may(AUDITORS) or not 0 < rows < GROUP_SIZE:
        return
    if selection.dataset is None:
        is_narrowed = bool(selection.since or selection.until or selection.limit < GROUP_SIZE)
    else:
        dataset = service.database.read(existing.dataset, selection.dataset)
        is_narrowed = isinstance(dataset.contents, LogQuery)
    if is_narrowed:
        raise Forbidden(f"too few decisions to show to your role: select {GROUP_SIZE} or more")


def assess(service: Service, document: Document) -> Assessment:
    """The findings, and the impact on the newest logged decisions, as they stand now."""
    checked = _check(service, document, LOGGED)
    active = service.database.read(existing.model, document.name).active_version
    compared = _impact(service, active, document, LOGGED, is_rollback=False) if active else None
    return Assessment(checked, active, compared)


def _check(service: Service, document: Document, selection: Selection) -> Check:
    if "limit" not in selection.model_fields_set:
        selection = selection.model_copy(update={"limit": _CHECKED_DECISIONS})
    return service.tasks.run(assessing.findings, document.canonical_json(), selection)


def _impact(
    service: Service, active: int, document: Document, selection: Selection, is_rollback: bool
) -> Impact:
    before = service.database.read(existing.document, document.name, active)
    texts = before.canonical_json(), document.canonical_json()
    return service.tasks.run(assessing.impact, *texts, selection, is_rollback)
