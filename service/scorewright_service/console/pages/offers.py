"""Adding, changing and removing offers: by a decision table, a formula or fuzzy rules."""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from scorewright.document import Document
from scorewright.document.offers import Offer
from scorewright.document.results import GRADE
from scorewright.errors import suggest
from scorewright_service.console.edit_forms import Base, ends, number, refusal, rows
from scorewright_service.console.editing import back_to, draft_of, form_page, name_to_save, save
from scorewright_service.console.guard import pages
from scorewright_service.console.offer_table import Table, keys_of, values_of
from scorewright_service.console.request_context import RequestContext, TheContext, validated
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import NotFound
from scorewright_service.governance.edits import ORDER, Edit, PartChange
from scorewright_service.usecases import drafts

router = pages()

Kind = Literal["table", "formula", "rules"]


class _TableAction(BaseModel):
    action: Annotated[str, Field(pattern=r"^[a-z]+ [0-9]{1,6}$")] = "none 0"


@router.get("/offers")
def page(context: TheContext, name: str, offer: str = "", new: Kind | None = None) -> Response:
    selected = selected_model(context, name)
    document = selected.document
    offer = "" if new else offer or next(iter(document.offers), "")
    if offer and offer not in document.offers:
        raise NotFound(f"the model has no offer `{offer}`{suggest(offer, document.offers)}")
    if spec := document.offers.get(offer):
        new = "table" if spec.by else "formula" if spec.formula else "rules"
        table = Table.of(document, spec.by, spec.table)
    else:
        table = Table([], []).with_key(document, GRADE) if document.grades else Table([], [])
    return form_page(
        context,
        "offers.html",
        selected,
        ("offers", offer),
        *(("rules", id) for id, rule in document.offer_rules.items() if rule.output == offer),
        offer=offer,
        kind=new,
        **_table_values(document, offer, table),
    )


@router.post("/offers/table")
def change_table(context: TheContext, name: str) -> Response:
    """The form's table as it was typed, with a row or a column added, moved or removed."""
    document, table = context.call(drafts.draft_model, name).document, Table.sent(context)
    action, at = context.read(_TableAction).action.split()
    key = context.text("key")
    table = table.with_key(document, key) if key else table.after(action, int(at))
    values = _table_values(document, context.text("offer"), table)
    return context.fragment("parts/offer_table.html", document=document, editable=True, **values)


@router.post("/offers")
def save_offer(context: TheContext, name: str) -> Response:
    draft, base = draft_of(context, name), Base.sent(context)
    offer = name_to_save(context, "offer", draft.offers)
    typed: dict[str, Any] = {key: context.text(key).strip() for key in ("label", "higher_is")}
    typed |= _method(context, draft, base.section("offers", offer))
    changes = base.changes_in(("offers", offer), typed)
    return save(context, draft, Edit(changes), back_to(context, name, "offers", offer=offer))


@router.post("/offers/up")
def move_up(context: TheContext, name: str) -> Response:
    draft, offer = draft_of(context, name), context.text("offer")
    order = list(draft.offers)
    if offer in order[1:]:
        at = order.index(offer)
        order.insert(at - 1, order.pop(at))
    edit = Edit([PartChange(("offers", ORDER), list(draft.offers), order)])
    return save(context, draft, edit, back_to(context, name, "offers", offer=offer))


@router.post("/offers/delete")
def delete(context: TheContext, name: str) -> Response:
    draft, base = draft_of(context, name), Base.sent(context)
    edit = base.without_block(("offers", context.text("offer")))
    return save(context, draft, edit, back_to(context, name, "offers"), deletes=True)


def _table_values(document: Document, offer: str, table: Table) -> dict[str, Any]:
    choices = [values_of(document, key) for key in table.by]
    return {"table": table, "keys": keys_of(document, offer), "choices": choices}


def _method(context: RequestContext, draft: Document, opened: dict[str, Any]) -> dict[str, Any]:
    """How the offer is worked out. The terms of one that exists are changed under Terms."""
    if context.text("kind") == "formula":
        return {"formula": context.text("formula").strip()}
    if context.text("kind") == "table":
        table, was = Table.sent(context), validated(Offer, opened) if opened else None
        rows_shown = (
            Table.of(draft, was.by, was.table).rows if was and list(was.by) == table.by else []
        )
        kept = dict(zip(map(tuple, rows_shown), opened.get("table", ()), strict=False))
        return {"by": table.by, "table": table.to_data(draft, kept)}
    if opened:
        return {"range": ends(context)}
    typed = rows(context, "term", "value")
    terms = {term.strip(): {"singleton": number(at, f"Term “{term}”")} for term, at in typed}
    if len(terms) < len(typed) or "" in terms:
        raise refusal("give each term a name of its own")
    return {"terms": terms}
