"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from copy import deepcopy
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from scorewright_service.api import openapi
from scorewright_service.api.middleware import RequestMiddleware
from scorewright_service.api.routes import (
    activation,
    datasets,
    decisions,
    draft_parts,
    drafts,
    erasure,
    events,
    health,
    history,
    jobs,
    metrics,
    models,
    monitoring,
    outcomes,
    reviews,
    scoring,
    versions,
)
from scorewright_service.console.app import mount_console
from scorewright_service.logs import JsonLog
from scorewright_service.runtime.service import Service
from scorewright_service.usecases.alarms import AlarmWatch
from scorewright_service.web import problems

# In the order of the OpenAPI document.
_RESOURCES = (
    scoring,
    decisions,
    reviews,
    outcomes,
    monitoring,
    erasure,
    events,
    models,
    drafts,
    draft_parts,
    versions,
    activation,
    history,
    datasets,
    jobs,
)


def create_app(service: Service, request_log: JsonLog | None = None) -> FastAPI:
    """An application that runs the service for as long as it is served."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        with service.running(), closing(AlarmWatch(service)) as alarms:
            alarms.start()
            yield {"service": service}

    app = FastAPIOffline(
        title="Scorewright",
        version=version("scorewright"),
        description=openapi.DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        redirect_slashes=False,
        # Swagger UI would send the document's URL to a validator on the internet.
        swagger_ui_parameters={"validatorUrl": None},
        # These hooks would hand URLs and error messages to any exporter that is installed.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            HTTPException: problems.handle,
            RequestValidationError: problems.handle,
        },
    )
    app.add_middleware(RequestMiddleware, request_log, service.settings.root_path)
    for resource in _RESOURCES:
        app.include_router(resource.routes.router)
    app.include_router(health.router)
    app.include_router(metrics.routes.router)
    mount_console(app)
    generated = app.openapi
    app.openapi = cache(lambda: openapi.complete(deepcopy(generated())))  # type: ignore[method-assign]
    return app
