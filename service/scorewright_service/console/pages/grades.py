"""The grades, each with its lowest score."""

import math
from string import ascii_uppercase
from typing import NamedTuple

from fastapi import Response

from scorewright.document import Document
from scorewright_service.console.edit_forms import Entry, number
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm, preview_route
from scorewright_service.console.guard import pages
from scorewright_service.governance.edits import Edit

router = pages()

_APPROVED_GRADES = 4  # In a proposal.


class _Band(NamedTuple):
    """Scores from `low` to under `high`, and the probabilities of default at those two."""

    name: str
    low: float
    high: float | None
    riskiest: float
    safest: float | None
    decisions: list[str]


@router.get("/grades")
def page(form: TheForm, propose: bool = False) -> Response:
    document = form.selected.document
    grades = document.grades or (_proposed(document) if propose else {})
    bands = _bands(document, grades)
    return form.show("grades.html", ("grades",), grades=grades, bands=bands)


@router.post("/grades/preview")
@preview_route
def preview(form: TheForm) -> Response:
    changed = form.previewed(_edit(form))
    return form.fragment("parts/grade_bands.html", bands=_bands(changed, changed.grades))


@router.post("/grades")
def save_grades(form: TheDraftForm) -> Response:
    return form.save(_edit(form), form.back_to("grades"))


def _edit(form: EditForm) -> Edit:
    grades = [
        Entry(was, grade.strip(), number(lowest, f"The lowest score of grade “{grade}”"))
        for was, grade, lowest in form.rows("was", "grade", "lowest")
    ]
    return form.base.with_entries(("grades",), grades, "grade")


def _proposed(document: Document) -> dict[str, float]:
    """Even steps from the cut-off to the best tenth of training, and a grade for the referred."""
    policy, pdo = document.policy, document.scale.pdo
    start = policy.approve_from if policy else document.scale.points - 2 * pdo
    seen = document.training and document.training.score
    top = seen.edges[-1] if seen and seen.edges else start
    step = max(round(2 * (top - start) / (_APPROVED_GRADES - 1) / pdo), 1) * pdo / 2
    scores = [round(start + n * step, 2) for n in reversed(range(_APPROVED_GRADES))]
    if policy and policy.decline_below is not None and policy.decline_below < start:
        scores.append(policy.decline_below)
    return dict(zip(ascii_uppercase, scores, strict=False))


def _bands(document: Document, grades: dict[str, float]) -> list[_Band]:
    line, policy = document.scale.line.inverse, document.policy
    approve = policy.approve_from if policy else math.inf
    decline = policy.decline_below if policy and policy.decline_below is not None else -math.inf
    zones = {"approve": (approve, math.inf), "refer": (decline, approve)}
    zones["decline"] = (-math.inf, decline)

    def probability(score: float) -> float:
        return (1 + math.tanh((line.intercept + line.slope * score) / 2)) / 2

    return [
        _Band(
            name,
            low,
            None if high == math.inf else high,
            probability(low),
            None if high == math.inf else probability(high),
            [zone for zone, (start, end) in zones.items() if max(start, low) < min(end, high)],
        )
        for (name, low), high in zip(grades.items(), [math.inf, *grades.values()], strict=False)
    ]
