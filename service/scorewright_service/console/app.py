"""Adding the console to the service's application."""

from pathlib import Path

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from scorewright_service.console.links import STATIC
from scorewright_service.console.pages import (
    cutoffs,
    decisions,
    factors,
    grades,
    home,
    inference,
    inputs,
    monitoring,
    offers,
    plot,
    reasons,
    release,
    rules,
    settings,
    sign_in,
    terms,
    train,
    trial,
    undo,
)

_EDITING = rules, factors, inputs, terms, inference, settings, cutoffs, grades, offers, reasons
# `home` comes last, because it answers for every URL that the others do not know.
_PAGES = trial, *_EDITING, undo, plot, release, train, decisions, monitoring, sign_in, home


def mount_console(app: FastAPI) -> None:
    """Serve the console's first page at `/`, and the others under `/console`."""
    app.mount(STATIC, StaticFiles(directory=Path(__file__).with_name("static")))
    for page in _PAGES:
        app.include_router(page.router)
