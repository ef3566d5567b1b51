"""Publishing: the operator stores, approves and activates a document in one step."""

from typing import NamedTuple

from scorewright.analysis.checks import check
from scorewright.document import Document
from scorewright_service.access import OPERATOR
from scorewright_service.governance import steps
from scorewright_service.runtime.live_models import compile_warm
from scorewright_service.store import existing, versions
from scorewright_service.store.database import Database


class Published(NamedTuple):
    version: int
    is_new: bool
    suspended: bool
    draft_differs: bool  # the draft had work of its own, and keeps it


def publish(database: Database, document: Document, comment: str = "") -> Published:
    """Make the document its model's active version. One that is stored already is used again."""
    name = document.name
    checked = check(compile_warm(document))  # what cannot score here never reaches a worker
    steps.refuse_errors(checked, f"`{name}` has error findings, and was not published")
    with database.writing() as connection:
        steps.create_model(connection, OPERATOR, name)
        state = existing.model(connection, name, lock=True)
        identical = [
            each
            for each in versions.identical_to(connection, name, document.content_hash)
            if not each.closure and versions.read_unless_altered(connection, name, each.version)
        ]
        identical.sort(key=lambda each: (each.version != state.active_version, each.needs_approval))
        version = next(iter(identical), None) or steps.add_version(
            connection, OPERATOR, document, [OPERATOR], comment
        )
        if version.needs_approval:
            assessment = steps.Assessment(checked, compared_with=state.active_version)
            steps.approve(connection, OPERATOR, version, assessment, own_approval=True)
        if state.active_version != version.version:
            steps.activate(connection, OPERATOR, state, version, document, comment)
        differs = existing.draft_state(connection, name).content_hash != document.content_hash
    return Published(version.version, not identical, state.suspended, differs)
