"""Undoing a change that was saved."""

from collections.abc import Container
from typing import Annotated, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from scorewright_service.console.editing import TheDraftForm, in_words
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.governance.edits import Edit, EditConflict
from scorewright_service.usecases import draft_edits

router = pages()


class _Undoing(BaseModel):
    entry: Annotated[int, Field(gt=0, lt=2**31 - 1)]
    page: Literal[
        "rules", "factors", "inputs", "terms", "inference", "settings",
        "cutoffs", "grades", "offers", "reasons",
    ]  # fmt: skip
    again: bool = False


@router.post("/draft/undo")
def undo(form: TheDraftForm) -> Response:
    asked = form.read(_Undoing)
    try:
        with in_words(form.draft, Edit(())):
            entry = form.call(draft_edits.undo_edit, form.name, asked.entry)
    except EditConflict as error:
        return form.conflict(error, action="undo")
    draft = form.current_draft()
    choices: dict[str, Container[str]] = {
        "input": draft.inputs,
        "factor": draft.factors,
        "offer": draft.offers,
        "output": draft.blocks | draft.offer_blocks,
    }
    shown = {key: form.text(key) for key, names in choices.items() if form.text(key) in names}
    told = {"saved": entry or "nothing", "undone": None if asked.again else 1}
    return form.go_to(model_link(form.name, asked.page, **shown, **told))
