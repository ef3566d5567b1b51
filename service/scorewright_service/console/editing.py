"""What the editing pages share: opening, previewing and saving, and telling of a conflict."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Literal

from fastapi import Response

from scorewright.document import Document
from scorewright.errors import DataError, ModelError, ValidationErrors
from scorewright_service.access import EDITORS
from scorewright_service.console.edit_forms import Base, refusal
from scorewright_service.console.links import model_link
from scorewright_service.console.part_words import place, value_in_words, worded
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import SelectedModel
from scorewright_service.errors import Conflict, InvalidRequest
from scorewright_service.governance.edits import Edit, EditConflict, Path, applied
from scorewright_service.usecases import draft_edits, drafts
from scorewright_service.web.problems import problem_of

Answer = Callable[[int | None], Response]  # It takes the change's entry in the history.
Route = Callable[[TheContext, str], Response]


def form_page(
    context: RequestContext, template: str, selected: SelectedModel, *parts: Path, **values: Any
) -> Response:
    """A page whose form shows these parts."""
    return context.page(
        template,
        selected.document.name,
        selected=selected,
        document=selected.document,
        editable=context.may(EDITORS) and not selected.version,
        base=Base.of(selected.document, *parts),
        **values,
    )


def name_to_save(
    context: RequestContext, kind: Literal["input", "offer"], taken: Collection[str]
) -> str:
    """Of the one that the form has open, or else the free name that was typed for a new one."""
    if opened := context.text(kind):
        return opened
    if not (name := context.text("name").strip()):
        raise refusal(f"give the {kind} a name")
    if name in taken:
        raise Conflict(f"there is an {kind} “{name}” already; give this one another name")
    return name


def draft_of(context: RequestContext, name: str) -> Document:
    """To save to. It refuses whoever may not, before their form is read."""
    return context.call(drafts.read_draft, name).document


def back_to(context: RequestContext, name: str, page: str, **query: object) -> Answer:
    return lambda entry: context.go_to(model_link(name, page, **query, saved=entry or "nothing"))


def save(
    context: RequestContext, draft: Document, edit: Edit, answer: Answer, *, deletes: bool = False
) -> Response:
    """On a conflict the form stays as it was typed, and learns how those parts now stand.

    So saving again, or deleting anyway, is an informed choice.
    """
    try:
        if not deletes and (gone := Base.sent(context).deleted_from(draft, edit)):
            raise EditConflict(gone)
        with in_words(draft, edit):
            return answer(context.call(draft_edits.edit_draft, draft.name, edit))
    except EditConflict as error:
        base = Base.sent(context).informed_of(error.theirs, edit.renaming)
        url = context.request.scope["raw_path"].decode("latin-1")
        return conflict(
            context, draft, error, "delete" if deletes else "save", base=str(base), url=url
        )


def conflict(
    context: RequestContext, draft: Document, error: EditConflict, action: str, **values: Any
) -> Response:
    theirs = [
        (place(draft, path), None if now is None else value_in_words(now, path))
        for path, _, now in error.theirs
    ]
    status = problem_of(error)["status"]
    return context.fragment("parts/conflict.html", status, theirs=theirs, action=action, **values)


def previewed(document: Document, edit: Edit) -> Document:
    with in_words(document, edit):
        return applied(document, edit, force=True)


@contextmanager
def in_words(document: Document, edit: Edit) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        errors = {each.message: each for each in (worded(e, document, edit) for e in error.errors)}
        raise InvalidRequest(errors.values()) from None


def preview_route(route: Route) -> Route:
    """Half-typed work is expected in a preview, so its errors come with status 200."""

    @wraps(route)
    def tolerant(context: TheContext, name: str) -> Response:
        try:
            return route(context, name)
        except (ValidationErrors, DataError) as error:
            return context.fragment("parts/problem.html", problem=problem_of(error))

    return tolerant
