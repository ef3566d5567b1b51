"""Reading and editing rules, each with the findings that concern it."""

from functools import partial

from fastapi import Response

from scorewright.document import Document
from scorewright.document.syntax import turned
from scorewright.errors import ModelError
from scorewright_service.console.edit_forms import Base, refusal
from scorewright_service.console.editing import DraftForm, EditForm, TheDraftForm, TheForm
from scorewright_service.console.guard import pages
from scorewright_service.console.part_words import plain
from scorewright_service.console.rule_words import in_names, vocabulary
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.governance.edits import Edit, PartChange
from scorewright_service.usecases import checks_and_impact, versions
from scorewright_service.usecases.models import compiled_model

router = pages()


@router.get("/rules")
def page(form: TheForm) -> Response:
    return form.show("rules.html", words=vocabulary(form.selected.document))


@router.get("/rules/findings")
def findings(form: TheForm) -> Response:
    if form.selected.version is None:
        checked = form.call(checks_and_impact.check, form.name, None)
    else:
        checked = form.call(versions.review, form.name, form.selected.version).check
    return form.fragment("parts/rule_findings.html", selected=form.selected, check=checked)


@router.get("/rules/findings/block")
def block_findings(form: TheForm, block: str) -> Response:
    """The errors and warnings that name one factor or offer of the draft, or a rule of it."""
    document = form.call(compiled_model, form.name).document
    rules = document.fuzzy_rules | document.offer_rules
    own = {id for id, rule in rules.items() if rule.output == block}
    found = [
        each
        for each in form.call(checks_and_impact.check, form.name, None).findings
        if each.severity != "info" and (f"`{block}`" in each.message or own & {*each.rules})
    ]
    return form.fragment("parts/block_findings.html", document=document, findings=found)


@router.get("/rules/row")
def row(form: TheDraftForm, id: str = "") -> Response:
    return _row(form, id, None)


@router.get("/rules/editor")
def editor(form: TheDraftForm, id: str = "") -> Response:
    """Without an id, for a new rule."""
    base = Base.of(form.draft, ("rules", id), ("locked", id))
    return form.fragment("parts/rule_editor.html", name=form.name, id=id, base=base)


@router.post("/rules/preview")
def preview(form: TheForm) -> Response:
    document = form.call(compiled_model, form.name).document
    text, errors = _text(form, document), []
    try:
        document.replace(rules=document.rules | {form.text("id").strip() or "new": text})
    except ModelError as error:
        errors = [each._replace(message=plain(each.message)) for each in error.errors]
    return form.fragment("parts/rule_errors.html", text=text, typed=_typed(form), errors=errors)


@router.post("/rules")
def save_rule(form: TheDraftForm) -> Response:
    draft, base, is_new = form.draft, form.base, bool(form.text("new"))
    id = form.text("id").strip() if is_new else form.text("id")
    if is_new and id in draft.rules:
        raise Conflict(f"there is a rule “{id}” already; give this one another name")
    if not id.strip():
        raise refusal("give the rule a name")
    changes = base.changes(("rules", id), _text(form, draft))
    changes += base.changes(("locked", id), bool(form.text("locked")) or None)
    return form.save(Edit(changes), partial(_row, form, id))


@router.post("/rules/switch")
def switch(form: TheDraftForm) -> Response:
    """Turn a rule on or off, in whatever words it now has."""
    draft, id = form.draft, form.text("id")
    if id not in draft.rules:
        raise NotFound(f"someone has deleted the rule “{id}”")
    text = str(turned(draft.parsed_rules[id], on=bool(form.text("on"))))
    edit = Edit([PartChange(("rules", id), draft.rules[id], text)])
    return form.save(edit, partial(_row, form, id))


@router.post("/rules/delete")
def delete(form: TheDraftForm) -> Response:
    id = form.text("id")
    return form.save(Edit(form.base.without_rule(id)), partial(_row, form, id), deletes=True)


def _typed(form: EditForm) -> str:
    return " ".join(form.text("rule").splitlines()).strip()


def _text(form: EditForm, document: Document) -> str:
    """A rule that was saved with the hedge in small letters must not change its meaning."""
    saved, typed = document.rules.get(form.text("id"), ""), _typed(form)
    return in_names(document, typed) if in_names(document, saved) == saved else typed


def _row(form: DraftForm, id: str, entry: int | None) -> Response:
    """Empty if there is no such rule. A new row has no findings, so the page asks again."""
    draft = form.current_draft()
    response = form.fragment("parts/saved_rule.html", document=draft, id=id, entry=entry)
    response.headers["HX-Trigger-After-Swap"] = "draft-changed"
    return response
