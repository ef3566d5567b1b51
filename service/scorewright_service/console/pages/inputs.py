"""Adding, changing and removing inputs."""

from typing import Any

from fastapi import Response

from scorewright.document.inputs import CategoryInput, DateInput, NumberInput
from scorewright_service.console.edit_forms import number, refusal
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm
from scorewright_service.console.guard import pages
from scorewright_service.console.sweeps import known_name
from scorewright_service.governance.edits import Edit

router = pages()

_TYPES: dict[str, type[NumberInput | CategoryInput | DateInput]] = {
    "number": NumberInput,
    "category": CategoryInput,
    "date": DateInput,
}


@router.get("/inputs")
def page(form: TheForm, input: str = "", new: bool = False) -> Response:
    document = form.selected.document
    first = next(iter(document.scored_inputs or document.inputs))
    input = "" if new else known_name("input", input or first, document.inputs)
    return form.show("inputs.html", ("inputs", input), input=input)


@router.post("/inputs")
def save_input(form: TheDraftForm) -> Response:
    input = form.name_to_save("input", form.draft.inputs)
    opened, typed = form.base.section("inputs", input), _typed(form)
    if opened.get("type") != typed["type"]:
        keys = _TYPES[typed["type"]].model_fields
        typed = {key: None for key in opened if key not in keys or key == "terms"} | typed
    changes = form.base.changes_in(("inputs", input), typed)
    return form.save(Edit(changes), form.back_to("inputs", input=input))


@router.post("/inputs/delete")
def delete(form: TheDraftForm) -> Response:
    edit = Edit(form.base.changes(("inputs", form.text("input")), None))
    return form.save(edit, form.back_to("inputs"), deletes=True)


def _typed(form: EditForm) -> dict[str, Any]:
    """The form offers a formula as a type of its own. Fields that do not apply are not sent."""
    kind = form.text("type")
    if kind not in (*_TYPES, "formula"):
        raise refusal("choose the input's type")
    texts = ("label", "path", "unit", "monotone", "decimal_separator", "unreadable", "formula")
    typed: dict[str, Any] = {"type": "number" if kind == "formula" else kind}
    typed |= {key: form.text(key).strip() for key in texts}
    typed |= {key: bool(form.text(key)) for key in ("changeable", "percent")}
    typed |= {key: form.optional_number(key) for key in ("min", "max")}
    typed["marks"] = form.text("marks")
    typed["stress_codes"] = form.fields.getlist("stress_codes")
    typed["special"] = _special_codes(form)
    if kind != "formula":
        typed["optional"] = not form.text("required")
    elif not typed["formula"]:
        raise refusal("write the formula")
    if kind == "category":
        typed["values"] = [line for line in form.text("values").splitlines() if line.strip()]
        typed["stress_value"] = form.text("stress_value").strip()
    else:
        typed["stress_value"] = form.optional_number("stress_value")
    return typed


def _special_codes(form: EditForm) -> dict[str, float]:
    typed = form.rows("code_name", "code")
    codes = {name: number(code, f"Special code “{name}”") for name, code in typed if name.strip()}
    if len(codes) < len(typed):
        raise refusal("give each special code a name of its own")
    return codes
