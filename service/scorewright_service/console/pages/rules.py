"""Reading and editing rules, each with the findings that concern it."""

from typing import Any

from fastapi import Response

from scorewright.document import Document
from scorewright.document.inputs import CategoryInput
from scorewright.document.tokens import spell
from scorewright.errors import ModelError
from scorewright_service.console.editing import saving
from scorewright_service.console.guard import pages
from scorewright_service.console.subject import subject_of
from scorewright_service.console.visit import TheVisit, Visit
from scorewright_service.errors import Conflict
from scorewright_service.usecases import assessing, drafts, versions

router = pages()


@router.get("/rules")
def page(visit: TheVisit, name: str) -> Response:
    subject = subject_of(visit, name)
    return visit.page("rules.html", name, subject=subject, words=_vocabulary(subject.document))


@router.get("/rules/findings")
def findings(visit: TheVisit, name: str) -> Response:
    subject = subject_of(visit, name)
    if subject.version is None:
        checked = visit.call(assessing.check, name, None)
    else:
        checked = visit.call(versions.review, name, subject.version).check
    return visit.fragment("parts/rule_findings.html", subject=subject, check=checked)


@router.get("/rules/row")
def row(visit: TheVisit, name: str, id: str = "") -> Response:
    return _row(visit, visit.call(drafts.read_draft, name), id)


@router.get("/rules/editor")
def editor(visit: TheVisit, name: str, id: str = "") -> Response:
    """Without an id, for a new rule."""
    draft = visit.call(drafts.read_draft, name)
    text = draft.document.rules.get(id, "")
    return visit.fragment("parts/rule_editor.html", name=name, id=id, text=text, etag=draft.etag)


@router.post("/rules/preview")
def preview(visit: TheVisit, name: str) -> Response:
    document, text = visit.call(drafts.draft_model, name).document, _text(visit)
    try:
        document.replace(rules=document.rules | {visit.text("id").strip() or "new": text})
    except ModelError as error:
        return visit.fragment("parts/rule_faults.html", text=text, faults=error.faults)
    return visit.fragment("parts/rule_faults.html", text=text, faults=())


@router.post("/rules")
def save(visit: TheVisit, name: str) -> Response:
    is_new = bool(visit.text("new"))
    id = visit.text("id").strip() if is_new else visit.text("id")
    if is_new and id in visit.call(drafts.read_draft, name).document.rules:
        raise Conflict(f"there is a rule `{id}` already; give this one another name")

    def put(etag: str) -> Response:
        edited = visit.call(drafts.put_part, name, ("rules", id), _text(visit), etag)
        return _row(visit, edited.draft, id)

    return saving(visit, name, ("rules", id), put)


@router.post("/rules/delete")
def delete(visit: TheVisit, name: str) -> Response:
    id = visit.text("id")

    def remove(etag: str) -> Response:
        return _row(visit, visit.call(drafts.delete_part, name, ("rules", id), etag), id)

    return saving(visit, name, ("rules", id), remove)


def _text(visit: Visit) -> str:
    return " ".join(visit.text("rule").splitlines()).strip()


def _row(visit: Visit, draft: drafts.Draft, id: str) -> Response:
    """Empty if there is no such rule. A new row has no findings, so the page asks again."""
    response = visit.fragment("parts/rule.html", document=draft.document, id=id, editable=True)
    response.headers.update({"HX-Trigger-After-Swap": "draft-changed", "Draft-ETag": draft.etag})
    return response


def _vocabulary(document: Document) -> dict[str, Any]:
    """The names to complete, as a rule must spell them."""
    inputs = [
        (name, [*spec.terms, *(spec.values if isinstance(spec, CategoryInput) else spec.special)])
        for name, spec in document.inputs.items()
    ]
    *spelt, output = [
        (spell(name), [spell(term) for term in terms])
        for name, terms in (*inputs, (document.output.name, document.output.terms))
    ]
    return {"inputs": spelt, "output": output}
