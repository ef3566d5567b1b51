"""The score against one or two inputs."""

from fastapi import Response

from scorewright_service.console import charts
from scorewright_service.console.examples import example, examples
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import axis_of, first_input, sweep

router = pages()

_GRID_POINTS = 13  # Each cell shows its score, and this many fit across a tablet.


@router.get("/plot")
def page(context: TheContext, name: str, across: str = "", down: str = "") -> Response:
    selected = selected_model(context, name)
    model, document = selected.model, selected.document
    across, application = across or first_input(document), example(model, context.text("example"))
    if down and down != across:
        rows, columns = (axis_of(document, each, _GRID_POINTS) for each in (down, across))
        cells = sweep(model, application, rows, columns)
        picture: dict[str, object] = {"rows": rows, "columns": columns, "cells": cells}
    else:
        axis = axis_of(document, across)
        curve = {"Score": sweep(model, application, axis)}
        picture = {"chart": charts.score_curves(document, axis, curve)}
    shown = {"selected": selected, "across": across, "down": down, **picture}
    if context.wants_fragment:
        return context.fragment("parts/plot.html", **shown)
    return context.page("plot.html", name, examples=examples(model), **shown)
