"""The base points, the scale, the network's say, and the model's other settings."""

from typing import Any

from fastapi import Response

from scorewright.document import Document
from scorewright.document.decision import Blend, Scale
from scorewright_service.console.edit_forms import refusal
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm
from scorewright_service.console.guard import pages
from scorewright_service.errors import Conflict
from scorewright_service.governance.edits import Edit, PartChange

router = pages()

_PARTS = (
    *((section,) for section in ("description", "other_fields", "base_points", "scale", "blend")),
    *(("network", "limit"), ("output", "range"), ("output", "higher_is")),
)


@router.get("/settings")
def page(form: TheForm) -> Response:
    return form.show("settings.html", *_PARTS)


@router.post("/settings")
def save_settings(form: TheDraftForm) -> Response:
    return form.save(_edit(form, form.draft), form.back_to("settings"))


@router.post("/settings/network/delete")
def remove_network(form: TheDraftForm) -> Response:
    draft = form.draft
    if draft.network and draft.network.digest != form.text("network"):
        raise Conflict("the network has changed since this page was loaded; load it again")
    edit = Edit([PartChange(("network",), draft.to_data().get("network"), None)])
    return form.save(edit, form.back_to("settings"))


def _edit(form: EditForm, draft: Document) -> Edit:
    base, sent = form.base, form.fields
    typed: dict[str, Any] = {
        "description": "\n".join(form.text("description").splitlines()),
        "other_fields": form.text("other_fields"),
    }
    if typed["description"].strip() == str(base.at("description")).strip():
        del typed["description"]
    if "base_points" in sent:
        typed["base_points"] = form.required_number("base_points")
    changes = base.changes_in((), typed, {"other_fields": "refuse"})
    scale = {key: form.required_number(key) for key in Scale.model_fields}
    changes += base.changes_in(("scale",), scale, Scale().model_dump())
    if "limit" in sent:
        changes += base.changes(("network", "limit"), form.required_number("limit"))
    if any(change.path[0] == "network" for change in changes) and not draft.network_limit:
        raise refusal("the draft no longer has a network with a limit; load the page again")
    if "network_share" in sent:
        if not 0 <= (percent := form.required_number("network_share")) <= 100:
            raise refusal("the network's share runs from 0% to 100%")
        share = {"network_share": round(percent / 100, 12)}
        changes += base.changes_in(("blend",), share, Blend().model_dump())
    if "higher_is" in sent:
        output = {"range": form.ends(), "higher_is": form.text("higher_is")}
        changes += base.changes_in(("output",), output, {"higher_is": "riskier"})
    return Edit(changes)
