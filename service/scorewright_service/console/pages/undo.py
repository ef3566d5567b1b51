"""Undoing a change that was saved."""

from collections.abc import Container
from typing import Annotated, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from scorewright_service.console.editing import conflict, draft_of, in_words
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import TheContext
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
def undo(context: TheContext, name: str) -> Response:
    asked, draft = context.read(_Undoing), draft_of(context, name)
    try:
        with in_words(draft, Edit(())):
            entry = context.call(draft_edits.undo_edit, name, asked.entry)
    except EditConflict as error:
        return conflict(context, draft, error, "undo")
    draft = draft_of(context, name)
    choices: dict[str, Container[str]] = {
        "input": draft.inputs,
        "factor": draft.factors,
        "offer": draft.offers,
        "output": draft.blocks | draft.offer_blocks,
    }
    shown = {key: context.text(key) for key, names in choices.items() if context.text(key) in names}
    told = {"saved": entry or "nothing", "undone": None if asked.again else 1}
    return context.go_to(model_link(name, asked.page, **shown, **told))
