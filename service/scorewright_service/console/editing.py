"""What the editing pages share: opening, previewing and saving, and telling of a conflict."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from typing import Annotated, Any, Literal

from fastapi import Depends, Response
from pydantic import BaseModel, Json

from scorewright.document import Document
from scorewright.errors import DataError, ModelError, ValidationErrors
from scorewright_service.access import EDITORS
from scorewright_service.console.edit_forms import Base, number, refusal
from scorewright_service.console.links import model_link
from scorewright_service.console.part_words import field_label, place, value_in_words, worded
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import SelectedModel, selected_model
from scorewright_service.errors import Conflict, InvalidRequest
from scorewright_service.governance.edits import Edit, EditConflict, Path, applied
from scorewright_service.usecases import draft_edits, drafts
from scorewright_service.web.problems import problem_of

Answer = Callable[[int | None], Response]  # It takes the change's entry in the history.


class _Sent(BaseModel):
    base: Json[dict[str, Any]] = {}


class EditForm(RequestContext):
    """A request from an editing page of the model `name`. A route takes it as `TheForm`."""

    def __init__(self, context: TheContext, name: str) -> None:
        super().__init__(**vars(context))
        self.name = name

    @cached_property
    def selected(self) -> SelectedModel:
        return selected_model(self, self.name)

    @cached_property
    def base(self) -> Base:
        return Base(self.read(_Sent).base)

    def required_number(self, key: str) -> float:
        return number(self.text(key), field_label(key))

    def optional_number(self, key: str) -> float | None:
        return self.required_number(key) if self.text(key).strip() else None

    def ends(self) -> list[float] | None:
        """The `range` of an output, a factor or an offer."""
        if not any(texts := [self.text(f"range.{end}").strip() for end in (0, 1)]):
            return None
        return [number(text, "Range") for text in texts]

    def rows(self, *columns: str) -> list[tuple[str, ...]]:
        """The rows of a list that the page adds to and removes from, but for blank ones."""
        found = zip(*(self.fields.getlist(column) for column in columns), strict=False)
        return [row for row in found if "".join(row).strip()]

    def show(self, template: str, *parts: Path, **values: Any) -> Response:
        """A page whose form shows these parts."""
        return self.page(
            template,
            self.name,
            selected=self.selected,
            document=self.selected.document,
            editable=self.may(EDITORS) and not self.selected.version,
            base=Base.of(self.selected.document, *parts),
            **values,
        )

    def previewed(self, edit: Edit) -> Document:
        with in_words(self.selected.document, edit):
            return applied(self.selected.document, edit, force=True)


class DraftForm(EditForm):
    """One that changes the draft. Whoever may not is refused before their form is read."""

    def __init__(self, context: TheContext, name: str) -> None:
        super().__init__(context, name)
        self.draft = self.current_draft()

    def current_draft(self) -> Document:
        return self.call(drafts.read_draft, self.name).document

    def name_to_save(self, kind: Literal["input", "offer"], taken: Collection[str]) -> str:
        """Of the one that the form has open, or else the free name that was typed for a new one."""
        if opened := self.text(kind):
            return opened
        if not (name := self.text("name").strip()):
            raise refusal(f"give the {kind} a name")
        if name in taken:
            raise Conflict(f"there is an {kind} “{name}” already; give this one another name")
        return name

    def back_to(self, page: str, **query: object) -> Answer:
        return lambda saved: self.go_to(
            model_link(self.name, page, **query, saved=saved or "nothing")
        )

    def save(self, edit: Edit, answer: Answer, *, deletes: bool = False) -> Response:
        """On a conflict the form stays as it was typed, and learns how those parts now stand.

        So saving again, or deleting anyway, is an informed choice.
        """
        try:
            if not deletes and (gone := self.base.deleted_from(self.draft, edit)):
                raise EditConflict(gone)
            with in_words(self.draft, edit):
                return answer(self.call(draft_edits.edit_draft, self.name, edit))
        except EditConflict as error:
            base = self.base.informed_of(error.theirs, edit.renaming)
            url = self.request.scope["raw_path"].decode("latin-1")
            action = "delete" if deletes else "save"
            return self.conflict(error, action=action, base=str(base), url=url)

    def conflict(self, error: EditConflict, **values: Any) -> Response:
        theirs = [
            (place(self.draft, path), None if now is None else value_in_words(now, path))
            for path, _, now in error.theirs
        ]
        status = problem_of(error)["status"]
        return self.fragment("parts/conflict.html", status, theirs=theirs, **values)


TheForm = Annotated[EditForm, Depends()]
TheDraftForm = Annotated[DraftForm, Depends()]


@contextmanager
def in_words(document: Document, edit: Edit) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        errors = {each.message: each for each in (worded(e, document, edit) for e in error.errors)}
        raise InvalidRequest(errors.values()) from None


def preview_route(route: Callable[[EditForm], Response]) -> Callable[[EditForm], Response]:
    """Half-typed work is expected in a preview, so its errors come with status 200."""

    @wraps(route)
    def tolerant(form: TheForm) -> Response:
        try:
            return route(form)
        except (ValidationErrors, DataError) as error:
            return form.fragment("parts/problem.html", problem=problem_of(error))

    return tolerant
