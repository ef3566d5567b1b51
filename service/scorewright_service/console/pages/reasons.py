"""The lender's own texts and codes for the reasons that an applicant is given."""

from dataclasses import replace
from typing import Any, NamedTuple

from fastapi import Response

from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.document.syntax import CrispRule
from scorewright.scoring.reasons import input_reasons
from scorewright_service.console.editing import TheDraftForm, TheForm
from scorewright_service.console.formatting import anchor
from scorewright_service.console.guard import pages
from scorewright_service.governance.edits import Edit, PartChange

router = pages()

_KEYS = ("reason_if_low", "reason_if_high", "reason", "reason_if_missing")


class _Wording(NamedTuple):
    key: str
    code: str
    text: str
    default: str  # What is said while `text` is empty.


@router.get("/reasons")
def page(form: TheForm) -> Response:
    document, crisp = form.selected.document, _crisp_rules(form.selected.document)
    parts = [("inputs", input, key) for input in document.scored_inputs for key in _KEYS]
    return form.show(
        "reasons.html",
        *parts,
        *(("rules", id) for id in crisp),
        wordings={n: _wordings(n, document.inputs[n]) for n in document.scored_inputs},
        crisp=crisp,
    )


@router.post("/reasons")
def save_reasons(form: TheDraftForm) -> Response:
    draft, base, changes = form.draft, form.base, list[PartChange]()
    for input in draft.inputs:
        for key in _KEYS:
            field = f"{anchor(input)}.{key}"
            if f"{field}.text" in form.fields:
                code, text = (form.text(f"{field}.{part}").strip() for part in ("code", "text"))
                if (code, text) != _code_and_text(base.at("inputs", input, key)):
                    coded = {"code": code} | ({"text": text} if text else {})
                    changes += base.changes(("inputs", input, key), coded if code else text or None)
    for id, rule in _crisp_rules(draft).items():
        typed, opened = (form.text(f"{anchor(id)}.{part}").strip() for part in ("text", "was"))
        if typed != opened:
            changes += base.changes(("rules", id), str(replace(rule, because=typed or None)))
    return form.save(Edit(changes), form.back_to("reasons"))


def _crisp_rules(document: Document) -> dict[str, CrispRule]:
    """Those that are off too."""
    return {id: r for id, r in document.parsed_rules.items() if isinstance(r, CrispRule)}


def _wordings(name: str, spec: Input) -> list[_Wording]:
    """Those that can be given for this input, and any other that it has."""
    given = spec.model_dump(mode="json", include=set(_KEYS), exclude_none=True)
    blank = spec.model_copy(update=dict.fromkeys(given.keys() - {"reason"}))
    low, high, missing, *others = (reason.text for reason in input_reasons(name, blank))
    defaults = {"reason": "" if spec.type == "number" else others[-1]}
    defaults |= {"reason_if_low": low, "reason_if_high": high, "reason_if_missing": missing}
    applies = {
        "reason_if_low": spec.type == "number" and spec.monotone != "riskier",
        "reason_if_high": spec.type == "number" and spec.monotone != "safer",
        "reason": spec.type != "number",
        "reason_if_missing": not spec.is_required or bool(spec.special),
    }
    return [
        _Wording(key, *_code_and_text(given.get(key)), defaults[key])
        for key in _KEYS
        if applies[key] or key in given
    ]


def _code_and_text(given: Any) -> tuple[str, str]:
    wording = given if isinstance(given, dict) else {"text": given}
    return str(wording.get("code") or "").strip(), str(wording.get("text") or "").strip()
