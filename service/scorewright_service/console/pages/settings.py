"""The base points, the scale, the network's say, and the model's other settings."""

from typing import Any

from fastapi import Response

from scorewright.document import Document
from scorewright.document.decision import Blend, Scale
from scorewright_service.console.edit_forms import Base, ends, refusal, required_number
from scorewright_service.console.editing import back_to, draft_of, form_page, save
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import Conflict
from scorewright_service.governance.edits import Edit, PartChange

router = pages()

_PARTS = (
    *((section,) for section in ("description", "other_fields", "base_points", "scale", "blend")),
    *(("network", "limit"), ("output", "range"), ("output", "higher_is")),
)


@router.get("/settings")
def page(context: TheContext, name: str) -> Response:
    return form_page(context, "settings.html", selected_model(context, name), *_PARTS)


@router.post("/settings")
def save_settings(context: TheContext, name: str) -> Response:
    draft = draft_of(context, name)
    return save(context, draft, _edit(context, draft), back_to(context, name, "settings"))


@router.post("/settings/network/delete")
def remove_network(context: TheContext, name: str) -> Response:
    draft = draft_of(context, name)
    if draft.network and draft.network.digest != context.text("network"):
        raise Conflict("the network has changed since this page was loaded; load it again")
    data = draft.to_data()
    edit = Edit([PartChange(("network",), data.get("network"), None)])
    return save(context, draft, edit, back_to(context, name, "settings"))


def _edit(context: RequestContext, draft: Document) -> Edit:
    base, sent = Base.sent(context), context.fields
    typed: dict[str, Any] = {
        "description": "\n".join(context.text("description").splitlines()),
        "other_fields": context.text("other_fields"),
    }
    if typed["description"].strip() == str(base.at("description")).strip():
        del typed["description"]
    if "base_points" in sent:
        typed["base_points"] = required_number(context, "base_points")
    changes = base.changes_in((), typed, {"other_fields": "refuse"})
    scale = {key: required_number(context, key) for key in Scale.model_fields}
    changes += base.changes_in(("scale",), scale, Scale().model_dump())
    if "limit" in sent:
        changes += base.changes(("network", "limit"), required_number(context, "limit"))
    if any(change.path[0] == "network" for change in changes) and not draft.network_limit:
        raise refusal("the draft no longer has a network with a limit; load the page again")
    if "network_share" in sent:
        if not 0 <= (percent := required_number(context, "network_share")) <= 100:
            raise refusal("the network's share runs from 0% to 100%")
        share = {"network_share": round(percent / 100, 12)}
        changes += base.changes_in(("blend",), share, Blend().model_dump())
    if "higher_is" in sent:
        output = {"range": ends(context), "higher_is": context.text("higher_is")}
        changes += base.changes_in(("output",), output, {"higher_is": "riskier"})
    return Edit(changes)
