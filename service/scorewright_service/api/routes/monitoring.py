"""The routes of monitoring and the validation report."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse
from pydantic import Field

from scorewright_service.access import MODEL_READERS
from scorewright_service.api.parameters import TAKES_FILE, TheFile
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Closed, VersionNumber, VersionPeriod
from scorewright_service.usecases import monitoring
from scorewright_service.web.reports import report_response

routes = Routes("/v1/models/{name}", "Monitoring")


class Columns(Closed):
    version: VersionNumber | None = None
    target: str = Field(description="The column that holds the outcome.")
    bad: list[str] = Field([], description="The values that mean a default.")
    good: list[str] = Field([], description="The values that mean a repayment.")
    protected: list[str] = Field([], description="Columns by which to compare groups.")
    weight: str | None = Field(None, description="The column of how many loans a row stands for.")
    date: str | None = Field(None, description="The column of dates, for figures by vintage.")
    compare: str | None = Field(None, description="The column of an incumbent score or grade.")
    by: list[str] = Field([], description="Columns by which to give ranking and calibration.")
    encoding: str | None = None


@routes.get("/monitoring", "Monitor a version over a period", MODEL_READERS, 409)
def monitor(
    context: Context, name: str, period: Annotated[VersionPeriod, Query()]
) -> monitoring.Monitored:
    """By default the active version, over its whole life."""
    return monitoring.monitor_version(*context, name, period)


@routes.get("/report", "Write the validation report from the log", MODEL_READERS, 409)
def report_on_log(
    context: Context, name: str, period: Annotated[VersionPeriod, Query()]
) -> HTMLResponse:
    """On the version's logged decisions, and the outcomes that are known."""
    return report_response(monitoring.report_on_log(*context, name, period))


@routes.post(
    "/report", "Write the validation report from a file", MODEL_READERS, 409, 413, takes=TAKES_FILE
)
def report_on_file(
    context: Context, name: str, file: TheFile, columns: Annotated[Columns, Query()]
) -> HTMLResponse:
    """As `scorewright report`, with the table as the body. The file is not kept."""
    return report_response(monitoring.report_on_file(*context, name, file, **dict(columns)))
