"""Reading and editing rules, each with the findings that concern it."""

from functools import partial
from typing import Any

from fastapi import Response

from scorewright.document import Document
from scorewright.document.tokens import spell
from scorewright.errors import ModelError
from scorewright_service.console.editing import save_part
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import Conflict
from scorewright_service.usecases import checks_and_impact, drafts, versions

router = pages()


@router.get("/rules")
def page(context: TheContext, name: str) -> Response:
    selected = selected_model(context, name)
    return context.page("rules.html", name, selected=selected, words=_vocabulary(selected.document))


@router.get("/rules/findings")
def findings(context: TheContext, name: str) -> Response:
    selected = selected_model(context, name)
    if selected.version is None:
        checked = context.call(checks_and_impact.check, name, None)
    else:
        checked = context.call(versions.review, name, selected.version).check
    return context.fragment("parts/rule_findings.html", selected=selected, check=checked)


@router.get("/rules/row")
def row(context: TheContext, name: str, id: str = "") -> Response:
    return _row(context, id, context.call(drafts.read_draft, name))


@router.get("/rules/editor")
def editor(context: TheContext, name: str, id: str = "") -> Response:
    """Without an id, for a new rule."""
    draft = context.call(drafts.read_draft, name)
    text = draft.document.rules.get(id, "")
    return context.fragment("parts/rule_editor.html", name=name, id=id, text=text, etag=draft.etag)


@router.post("/rules/preview")
def preview(context: TheContext, name: str) -> Response:
    document, text = context.call(drafts.draft_model, name).document, _text(context)
    try:
        document.replace(rules=document.rules | {context.text("id").strip() or "new": text})
    except ModelError as error:
        return context.fragment("parts/rule_errors.html", text=text, errors=error.errors)
    return context.fragment("parts/rule_errors.html", text=text, errors=())


@router.post("/rules")
def save(context: TheContext, name: str) -> Response:
    is_new = bool(context.text("new"))
    id = context.text("id").strip() if is_new else context.text("id")
    if is_new and id in context.call(drafts.read_draft, name).document.rules:
        raise Conflict(f"there is a rule `{id}` already; give this one another name")
    return save_part(context, name, ("rules", id), _text(context), partial(_row, context, id))


@router.post("/rules/delete")
def delete(context: TheContext, name: str) -> Response:
    id = context.text("id")
    return save_part(context, name, ("rules", id), None, partial(_row, context, id))


def _text(context: RequestContext) -> str:
    return " ".join(context.text("rule").splitlines()).strip()


def _row(context: RequestContext, id: str, draft: drafts.Draft) -> Response:
    """Empty if there is no such rule. A new row has no findings, so the page asks again."""
    response = context.fragment("parts/rule.html", document=draft.document, id=id, editable=True)
    response.headers.update({"HX-Trigger-After-Swap": "draft-changed", "Draft-ETag": draft.etag})
    return response


def _vocabulary(document: Document) -> dict[str, Any]:
    """The names to complete, as a rule must spell them."""
    inputs = {
        name: [*spec.terms, *spec.special, *(spec.values if spec.type == "category" else ())]
        for name, spec in document.inputs.items()
    }
    outputs = {name: block.output.terms for name, block in document.blocks.items()}
    return {
        kind: [(spell(name), list(map(spell, terms))) for name, terms in names.items()]
        for kind, names in (("inputs", inputs), ("outputs", outputs))
    }
