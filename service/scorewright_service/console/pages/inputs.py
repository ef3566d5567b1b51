"""Adding, changing and removing inputs."""

from typing import Any

from fastapi import Response

from scorewright.document.inputs import CategoryInput, DateInput, NumberInput
from scorewright.errors import suggest
from scorewright_service.console.edit_forms import Base, number, optional_number, refusal, rows
from scorewright_service.console.editing import back_to, draft_of, form_page, name_to_save, save
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import NotFound
from scorewright_service.governance.edits import Edit

router = pages()

_TYPES: dict[str, type[NumberInput | CategoryInput | DateInput]] = {
    "number": NumberInput,
    "category": CategoryInput,
    "date": DateInput,
}


@router.get("/inputs")
def page(context: TheContext, name: str, input: str = "", new: bool = False) -> Response:
    selected = selected_model(context, name)
    document = selected.document
    input = "" if new else input or next(iter(document.scored_inputs or document.inputs))
    if input and input not in document.inputs:
        raise NotFound(f"the model has no input `{input}`{suggest(input, document.inputs)}")
    return form_page(context, "inputs.html", selected, ("inputs", input), input=input)


@router.post("/inputs")
def save_input(context: TheContext, name: str) -> Response:
    draft, base = draft_of(context, name), Base.sent(context)
    input = name_to_save(context, "input", draft.inputs)
    opened, typed = base.section("inputs", input), _typed(context)
    if opened.get("type") != typed["type"]:
        keys = _TYPES[typed["type"]].model_fields
        typed = {key: None for key in opened if key not in keys or key == "terms"} | typed
    changes = base.changes_in(("inputs", input), typed)
    return save(context, draft, Edit(changes), back_to(context, name, "inputs", input=input))


@router.post("/inputs/delete")
def delete(context: TheContext, name: str) -> Response:
    draft, path = draft_of(context, name), ("inputs", context.text("input"))
    edit = Edit(Base.sent(context).changes(path, None))
    return save(context, draft, edit, back_to(context, name, "inputs"), deletes=True)


def _typed(context: RequestContext) -> dict[str, Any]:
    """The form offers a formula as a type of its own. Fields that do not apply are not sent."""
    kind = context.text("type")
    if kind not in (*_TYPES, "formula"):
        raise refusal("choose the input's type")
    texts = ("label", "path", "unit", "monotone", "decimal_separator", "unreadable", "formula")
    typed: dict[str, Any] = {"type": "number" if kind == "formula" else kind}
    typed |= {key: context.text(key).strip() for key in texts}
    typed |= {key: bool(context.text(key)) for key in ("changeable", "percent")}
    typed |= {key: optional_number(context, key) for key in ("min", "max")}
    typed["marks"] = context.text("marks")
    typed["stress_codes"] = context.fields.getlist("stress_codes")
    typed["special"] = _special_codes(context)
    if kind != "formula":
        typed["optional"] = not context.text("required")
    elif not typed["formula"]:
        raise refusal("write the formula")
    if kind == "category":
        typed["values"] = [line for line in context.text("values").splitlines() if line.strip()]
        typed["stress_value"] = context.text("stress_value").strip()
    else:
        typed["stress_value"] = optional_number(context, "stress_value")
    return typed


def _special_codes(context: RequestContext) -> dict[str, float]:
    typed = rows(context, "code_name", "code")
    codes = {name: number(code, f"Special code “{name}”") for name, code in typed if name.strip()}
    if len(codes) < len(typed):
        raise refusal("give each special code a name of its own")
    return codes
