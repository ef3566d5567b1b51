"""Adding the console to the service's application."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from scorewright_service.console import pages
from scorewright_service.console.links import STATIC

# `home` comes last, because it answers for every URL that the others do not know.
_FOUND = sorted(iter_modules(pages.__path__), key=lambda found: found.name == "home")
_PAGES = [import_module(f"{pages.__name__}.{found.name}") for found in _FOUND]


def mount_console(app: FastAPI) -> None:
    """Serve the console's first page at `/`, and the others under `/console`."""
    app.mount(STATIC, StaticFiles(directory=Path(__file__).with_name("static")))
    for page in _PAGES:
        app.include_router(page.router)
