"""Reading and editing rules, each with the findings that concern it."""

from functools import partial

from fastapi import Response

from scorewright.document import Document
from scorewright.document.syntax import turned
from scorewright.errors import ModelError
from scorewright_service.console.edit_forms import Base, refusal
from scorewright_service.console.editing import draft_of, form_page, save
from scorewright_service.console.guard import pages
from scorewright_service.console.part_words import plain
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.rule_words import in_names, vocabulary
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.governance.edits import Edit, PartChange
from scorewright_service.usecases import checks_and_impact, drafts, versions

router = pages()


@router.get("/rules")
def page(context: TheContext, name: str) -> Response:
    selected = selected_model(context, name)
    return form_page(context, "rules.html", selected, words=vocabulary(selected.document))


@router.get("/rules/findings")
def findings(context: TheContext, name: str) -> Response:
    selected = selected_model(context, name)
    if selected.version is None:
        checked = context.call(checks_and_impact.check, name, None)
    else:
        checked = context.call(versions.review, name, selected.version).check
    return context.fragment("parts/rule_findings.html", selected=selected, check=checked)


@router.get("/rules/findings/block")
def block_findings(context: TheContext, name: str, block: str) -> Response:
    """The errors and warnings that name one factor or offer of the draft, or a rule of it."""
    document = context.call(drafts.draft_model, name).document
    rules = document.fuzzy_rules | document.offer_rules
    own = {id for id, rule in rules.items() if rule.output == block}
    found = [
        each
        for each in context.call(checks_and_impact.check, name, None).findings
        if each.severity != "info" and (f"`{block}`" in each.message or own & {*each.rules})
    ]
    return context.fragment("parts/block_findings.html", document=document, findings=found)


@router.get("/rules/row")
def row(context: TheContext, name: str, id: str = "") -> Response:
    return _row(context, name, id, None)


@router.get("/rules/editor")
def editor(context: TheContext, name: str, id: str = "") -> Response:
    """Without an id, for a new rule."""
    base = Base.of(draft_of(context, name), ("rules", id), ("locked", id))
    return context.fragment("parts/rule_editor.html", name=name, id=id, base=base)


@router.post("/rules/preview")
def preview(context: TheContext, name: str) -> Response:
    document = context.call(drafts.draft_model, name).document
    text, errors = _text(context, document), []
    try:
        document.replace(rules=document.rules | {context.text("id").strip() or "new": text})
    except ModelError as error:
        errors = [each._replace(message=plain(each.message)) for each in error.errors]
    return context.fragment(
        "parts/rule_errors.html", text=text, typed=_typed(context), errors=errors
    )


@router.post("/rules")
def save_rule(context: TheContext, name: str) -> Response:
    draft, base, is_new = draft_of(context, name), Base.sent(context), bool(context.text("new"))
    id = context.text("id").strip() if is_new else context.text("id")
    if is_new and id in draft.rules:
        raise Conflict(f"there is a rule “{id}” already; give this one another name")
    if not id.strip():
        raise refusal("give the rule a name")
    changes = base.changes(("rules", id), _text(context, draft))
    changes += base.changes(("locked", id), bool(context.text("locked")) or None)
    return save(context, draft, Edit(changes), partial(_row, context, name, id))


@router.post("/rules/switch")
def switch(context: TheContext, name: str) -> Response:
    """Turn a rule on or off, in whatever words it now has."""
    draft, id = draft_of(context, name), context.text("id")
    if id not in draft.rules:
        raise NotFound(f"someone has deleted the rule “{id}”")
    text = str(turned(draft.parsed_rules[id], on=bool(context.text("on"))))
    edit = Edit([PartChange(("rules", id), draft.rules[id], text)])
    return save(context, draft, edit, partial(_row, context, name, id))


@router.post("/rules/delete")
def delete(context: TheContext, name: str) -> Response:
    draft, id = draft_of(context, name), context.text("id")
    edit = Edit(Base.sent(context).without_rule(id))
    return save(context, draft, edit, partial(_row, context, name, id), deletes=True)


def _typed(context: RequestContext) -> str:
    return " ".join(context.text("rule").splitlines()).strip()


def _text(context: RequestContext, document: Document) -> str:
    """A rule that was saved with the hedge in small letters must not change its meaning."""
    saved, typed = document.rules.get(context.text("id"), ""), _typed(context)
    return in_names(document, typed) if in_names(document, saved) == saved else typed


def _row(context: RequestContext, name: str, id: str, entry: int | None) -> Response:
    """Empty if there is no such rule. A new row has no findings, so the page asks again."""
    draft = draft_of(context, name)
    response = context.fragment("parts/saved_rule.html", document=draft, id=id, entry=entry)
    response.headers["HX-Trigger-After-Swap"] = "draft-changed"
    return response
