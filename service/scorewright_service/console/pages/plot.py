"""The score against one or two inputs."""

from fastapi import Response

from scorewright_service.console import charts
from scorewright_service.console.examples import example, examples
from scorewright_service.console.guard import pages
from scorewright_service.console.subject import subject_of
from scorewright_service.console.sweeps import axis_of, first_input, sweep
from scorewright_service.console.visit import TheVisit

router = pages()

_GRID_POINTS = 13  # Each cell shows its score, and this many fit across a tablet.


@router.get("/plot")
def page(visit: TheVisit, name: str, across: str = "", down: str = "") -> Response:
    subject = subject_of(visit, name)
    model, document = subject.model, subject.document
    across, application = across or first_input(document), example(model, visit.text("example"))
    if down and down != across:
        rows, columns = (axis_of(document, each, _GRID_POINTS) for each in (down, across))
        cells = sweep(model, application, rows, columns)
        picture: dict[str, object] = {"rows": rows, "columns": columns, "cells": cells}
    else:
        axis = axis_of(document, across)
        curve = {"Score": sweep(model, application, axis)}
        picture = {"chart": charts.score_curves(document, axis, curve)}
    context = {"subject": subject, "across": across, "down": down, **picture}
    if visit.wants_fragment:
        return visit.fragment("parts/plot.html", **context)
    return visit.page("plot.html", name, examples=examples(model), **context)
