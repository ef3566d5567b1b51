"""The score against one or two inputs, for one applicant."""

from contextlib import suppress
from typing import Any

from fastapi import Response

from scorewright.errors import ApplicationError
from scorewright_service.console import charts
from scorewright_service.console.applicant_form import ApplicantForm
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import TheContext
from scorewright_service.console.selected_model import SelectedModel
from scorewright_service.console.sweeps import Axis, Cell, axis_of, first_input, sweep

router = pages()

_GRID_POINTS = 13  # Each cell shows its score, and this many fit across a tablet.
_CATEGORIES_ACROSS = 4  # As many names fit across a telephone. A longer list goes down.


@router.get("/plot")
@router.post("/plot")
def page(context: TheContext, name: str) -> Response:
    form = ApplicantForm(context, name)
    document = form.selected.document
    across, down = context.text("across") or first_input(document), context.text("down")
    if down and down != across:
        axes = [axis_of(document, each, _GRID_POINTS) for each in (down, across)]
        axes.sort(key=lambda axis: -max(len(axis.categories), _CATEGORIES_ACROSS))
    else:
        axes = [axis_of(document, across)]
    shown = {"form": form, "selected": form.selected, "across": across, "down": down}
    try:
        shown |= {"errors": [], **_picture(form, axes)}
    except ApplicationError as error:
        shown |= {"errors": error.errors}
    if context.wants_fragment:
        return context.fragment("parts/plot.html", **shown)
    return context.page("plot.html", name, **shown)


def _picture(form: ApplicantForm, axes: list[Axis]) -> dict[str, Any]:
    def cells(side: SelectedModel) -> list[Cell]:
        application = form.application(side.document)
        results.append(side.model.score(application, reasons=False, as_of=form.as_of))
        return sweep(side.model, application, *axes, as_of=form.as_of)

    results: list[Any] = []
    curves = {form.title(form.selected): cells(form.selected)}
    if form.other:
        with suppress(ApplicationError):  # The page says that it has no line.
            curves[form.title(form.other)] = cells(form.other)
    chart = charts.score_curves(form.selected.document, axes[0], curves) if len(axes) == 1 else None
    shown = {"axes": axes, "curves": list(curves.values()), "results": results, "chart": chart}
    return shown | {"categories_across": _CATEGORIES_ACROSS}
