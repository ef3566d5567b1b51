"""What the editors of rules, terms and settings share."""

from collections.abc import Callable

from fastapi import Response

from scorewright.document import Document
from scorewright.errors import ValidationErrors
from scorewright.formats.model_file import to_yaml
from scorewright_service.access import EDITORS
from scorewright_service.console.request_context import RequestContext
from scorewright_service.console.selected_model import SelectedModel, selected_model
from scorewright_service.errors import NotFound, Stale
from scorewright_service.usecases import drafts
from scorewright_service.web.problems import problem_of


def opened(context: RequestContext, name: str) -> tuple[SelectedModel, str | None]:
    """The page's model, and the ETag to save against if it may be changed.

    The ETag is read first. A change in between then ends in a conflict, and is never overwritten.
    """
    may_edit = context.may(EDITORS) and not context.text("version")
    etag = context.call(drafts.read_draft, name).etag if may_edit else None
    return selected_model(context, name), etag


def save_part(
    context: RequestContext,
    name: str,
    path: drafts.Path,
    part: object,
    answer: Callable[[drafts.Draft], Response],
) -> Response:
    """Put a part in the draft, or with None delete it, against the form's ETag."""
    etag = context.text("etag")
    try:
        if part is None:
            return answer(context.call(drafts.delete_part, name, path, etag))
        return answer(context.call(drafts.put_part, name, path, part, etag).draft)
    except Stale as error:
        return conflict(context, name, error, lambda document: _shown(document, path))


def conflict(
    context: RequestContext, name: str, error: Stale, show: Callable[[Document], str | None]
) -> Response:
    """The form stays as it was typed. It is shown its part as that now stands, and given the new
    ETag, so that saving again is an informed choice.
    """
    draft, status = context.call(drafts.read_draft, name), problem_of(error)["status"]
    theirs = show(draft.document)
    return context.fragment("parts/conflict.html", status, etag=draft.etag, theirs=theirs)


def preview_errors(context: RequestContext, error: ValidationErrors) -> Response:
    """Half-typed work is expected in a preview, so its errors come with status 200."""
    return context.fragment("parts/problem.html", problem=problem_of(error))


def _shown(document: Document, path: drafts.Path) -> str | None:
    try:
        part = drafts.part_of(document, path)
    except NotFound:
        return None
    return part if isinstance(part, str) else to_yaml(part)
