"""What would change if the draft, or a version, were active: for people to read."""

from functools import lru_cache

import msgspec

from scorewright.analysis.changes.effects import Example, WeighedChange, weigh_changes
from scorewright.analysis.changes.requests import RequestChange, request_changes
from scorewright_service.access import MODEL_READERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing, history, versions
from scorewright_service.usecases.models import compiled_model

_weighed = lru_cache(4)(weigh_changes)  # A release is read again and again, by several people.


class ChangeSummary(msgspec.Struct, frozen=True):
    """Against version `compared_with`, or against nothing. The weightiest `changes` come first.

    Their effects and the `examples` come from made-up applicants. `requests` are for callers.
    """

    compared_with: int | None
    changes: list[WeighedChange]
    examples: list[Example]
    requests: list[RequestChange]


def summarise(service: Service, caller: Caller, name: str, number: int | None) -> ChangeSummary:
    """Against the active version; that one itself, against the version that it replaced."""
    caller.require(MODEL_READERS)
    after = compiled_model(service, caller, name, number)
    with service.database.reading() as connection:
        state = existing.model(connection, name)
        is_rollback = bool(number and existing.version(connection, name, number).was_active)
        against = state.active_version
        others = [n for n in state.replaced_versions if n != number]
        if number and number == against:
            activations = history.of_model(connection, name, "version_activated")
            against, others = activations[-1].details["previous"], []
            is_rollback = bool(state.replaced_versions)
        sent_to = {
            n: document
            for n in (against, *others)
            if n and (document := versions.read_unless_altered(connection, name, n))
        }
    before = service.models.version(name, against) if against in sent_to else None
    requests = dict.fromkeys(
        change
        for document in sent_to.values()
        for change in request_changes(document, after.document, is_rollback=is_rollback)
    )
    return ChangeSummary(against if before else None, *_weighed(before, after), list(requests))
