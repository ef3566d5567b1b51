"""The routes of monitoring and the validation report."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from scorewright_service.access import MODEL_READERS
from scorewright_service.api.files import TAKES_FILE, TheFile
from scorewright_service.api.routing import TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed, VersionNumber, VersionPeriod
from scorewright_service.usecases import monitoring
from scorewright_service.web.problems import documented
from scorewright_service.web.reports import report_response

router = resource("/models/{name}", "Monitoring")


class Columns(Closed):
    version: VersionNumber | None = None
    target: str = Field(description="The column that holds the outcome.")
    bad: list[str] = Field([], description="The values that mean a default.")
    good: list[str] = Field([], description="The values that mean a repayment.")
    protected: list[str] = Field([], description="Columns by which to compare approval rates.")
    encoding: str | None = None


@router.get(
    "/monitoring",
    summary="Monitor a version over a period",
    responses=returns(monitoring.Monitored, 404, 409),
    openapi_extra=for_roles(MODEL_READERS),
)
def monitor(
    service: TheService, caller: TheCaller, name: str, period: Annotated[VersionPeriod, Query()]
) -> Response:
    """By default the active version, over its whole life."""
    return answer(monitoring.monitor_version(service, caller, name, **dict(period)))


@router.get(
    "/report",
    summary="Write the validation report from the log",
    response_class=HTMLResponse,
    responses=documented(404, 409),
    openapi_extra=for_roles(MODEL_READERS),
)
def report_on_log(
    service: TheService, caller: TheCaller, name: str, period: Annotated[VersionPeriod, Query()]
) -> Response:
    """On the version's logged decisions, and the outcomes that are known."""
    return report_response(monitoring.report_on_log(service, caller, name, **dict(period)))


@router.post(
    "/report",
    summary="Write the validation report from a file",
    response_class=HTMLResponse,
    responses=documented(404, 409, 413),
    openapi_extra=for_roles(MODEL_READERS, **TAKES_FILE),
)
def report_on_file(
    service: TheService,
    caller: TheCaller,
    name: str,
    file: TheFile,
    columns: Annotated[Columns, Query()],
) -> Response:
    """As `scorewright report`, with the table as the body. The file is not kept."""
    return report_response(
        monitoring.report_on_file(service, caller, name, file=file, **dict(columns))
    )
