"""Adding, changing and removing offers: by a decision table, a formula or fuzzy rules."""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from scorewright.document import Document
from scorewright.document.offers import Offer
from scorewright.document.results import GRADE
from scorewright_service.console.edit_forms import number, refusal
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm
from scorewright_service.console.guard import pages
from scorewright_service.console.offer_table import Table, keys_of, values_of
from scorewright_service.console.request_context import validated
from scorewright_service.console.sweeps import known_name
from scorewright_service.governance.edits import ORDER, Edit, PartChange
from scorewright_service.usecases.models import compiled_model

router = pages()

Kind = Literal["table", "formula", "rules"]


class _TableAction(BaseModel):
    action: Annotated[str, Field(pattern=r"^[a-z]+ [0-9]{1,6}$")] = "none 0"


@router.get("/offers")
def page(form: TheForm, offer: str = "", new: Kind | None = None) -> Response:
    document = form.selected.document
    offer = "" if new else offer or next(iter(document.offers), "")
    if offer:
        spec = document.offers[known_name("offer", offer, document.offers)]
        new = "table" if spec.by else "formula" if spec.formula else "rules"
        table = Table.of(document, spec.by, spec.table)
    else:
        table = Table([], []).with_key(document, GRADE) if document.grades else Table([], [])
    return form.show(
        "offers.html",
        ("offers", offer),
        *(("rules", id) for id, rule in document.offer_rules.items() if rule.output == offer),
        offer=offer,
        kind=new,
        **_table_values(document, offer, table),
    )


@router.post("/offers/table")
def change_table(form: TheForm) -> Response:
    """The form's table as it was typed, with a row or a column added, moved or removed."""
    document, table = form.call(compiled_model, form.name).document, Table.sent(form)
    action, at = form.read(_TableAction).action.split()
    key = form.text("key")
    table = table.with_key(document, key) if key else table.after(action, int(at))
    values = _table_values(document, form.text("offer"), table)
    return form.fragment("parts/offer_table.html", document=document, editable=True, **values)


@router.post("/offers")
def save_offer(form: TheDraftForm) -> Response:
    offer = form.name_to_save("offer", form.draft.offers)
    typed: dict[str, Any] = {key: form.text(key).strip() for key in ("label", "higher_is")}
    typed |= _method(form, form.draft, form.base.section("offers", offer))
    changes = form.base.changes_in(("offers", offer), typed)
    return form.save(Edit(changes), form.back_to("offers", offer=offer))


@router.post("/offers/up")
def move_up(form: TheDraftForm) -> Response:
    draft, offer = form.draft, form.text("offer")
    order = list(draft.offers)
    if offer in order[1:]:
        at = order.index(offer)
        order.insert(at - 1, order.pop(at))
    edit = Edit([PartChange(("offers", ORDER), list(draft.offers), order)])
    return form.save(edit, form.back_to("offers", offer=offer))


@router.post("/offers/delete")
def delete(form: TheDraftForm) -> Response:
    edit = form.base.without_block(("offers", form.text("offer")))
    return form.save(edit, form.back_to("offers"), deletes=True)


def _table_values(document: Document, offer: str, table: Table) -> dict[str, Any]:
    choices = [values_of(document, key) for key in table.by]
    return {"table": table, "keys": keys_of(document, offer), "choices": choices}


def _method(form: EditForm, draft: Document, opened: dict[str, Any]) -> dict[str, Any]:
    """How the offer is worked out. The terms of one that exists are changed under Terms."""
    if form.text("kind") == "formula":
        return {"formula": form.text("formula").strip()}
    if form.text("kind") == "table":
        table, was = Table.sent(form), validated(Offer, opened) if opened else None
        rows_shown = (
            Table.of(draft, was.by, was.table).rows if was and list(was.by) == table.by else []
        )
        kept = dict(zip(map(tuple, rows_shown), opened.get("table", ()), strict=False))
        return {"by": table.by, "table": table.to_data(draft, kept)}
    if opened:
        return {"range": form.ends()}
    typed = form.rows("term", "value")
    terms = {term.strip(): {"singleton": number(at, f"Term “{term}”")} for term, at in typed}
    if len(terms) < len(typed) or "" in terms:
        raise refusal("give each term a name of its own")
    return {"terms": terms}
