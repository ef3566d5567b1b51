"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from scorewright_service import api
from scorewright_service.api import openapi, problems
from scorewright_service.api.gate import Gate
from scorewright_service.console.app import mount_console
from scorewright_service.logs import JsonLog
from scorewright_service.runtime.service import Service


def create_app(service: Service, request_log: JsonLog | None = None) -> FastAPI:
    """An application that runs the service for as long as it is served."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        with service.running():
            yield {"service": service}

    app = FastAPIOffline(
        title="Scorewright",
        version=version("scorewright"),
        description=openapi.DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        redirect_slashes=False,
        # Swagger UI would send the document's address to a validator on the internet.
        swagger_ui_parameters={"validatorUrl": None},
        # These hooks would hand addresses and error messages to any exporter that is installed.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            HTTPException: problems.handle,
            RequestValidationError: problems.handle,
        },
    )
    app.add_middleware(Gate, request_log)
    for found in iter_modules(api.__path__):
        if router := getattr(import_module(f"{api.__name__}.{found.name}"), "router", None):
            app.include_router(router)
    mount_console(app)
    generated = app.openapi
    app.openapi = cache(lambda: openapi.complete(deepcopy(generated())))  # type: ignore[method-assign]
    return app
